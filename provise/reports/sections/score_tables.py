"""The leaderboard, the scores by task, and the costs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from provise.baselines.floors import FLOORS
from provise.engine.summary import total_cost
from provise.reports.formats import dollars, number, with_span
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun, address, gallery_link
from provise.reports.score_rows import NEAR_FLOOR, SHARES, WRONG, ScoreRow
from provise.reports.section import Plot, Section, counted, highest_and_lowest, listed, sentence
from provise.reports.system_notes import OPTIMISTIC
from provise.reports.table import Cell, Line, Table, name_cell, rounded, score_cell


def score_notes(board: Leaderboard) -> list[str]:
    """Those that go with every table of scores, wherever it is copied to."""
    notes = [f"{board.record.benchmark}: scores from 0 to 100, with 95% intervals."]
    notes += board.record.origin.notes() if board.record.origin else []
    return notes + [OPTIMISTIC] * any(run.summary.get("optimistic") for run in board.runs)


def _scores(board: Leaderboard, row: ScoreRow) -> list[Cell]:
    return [score_cell(run, run.like(row)) for run in board.runs]


def _floor(row: ScoreRow, below: str = "") -> Cell:
    return Cell(number(row.floor), gallery_link(**{row.kind: row.name}), below=below)


def _share(run: ReportedRun, key: str) -> Cell:
    if key == "state_share":
        results = [r for r in run.results if run.record.part(r.task, r.id).shows == "state"]
        only = run.subset("asked for as a drawn answer, not a code", results)
    else:
        only = run.subset("registered to their source", (r for r in run.results if r.registered))
    return Cell(number(run.overall.shares[key]), run.link(only=only))


def _name(run: ReportedRun) -> Cell:
    if not run.is_system:
        return name_cell(run)
    first, cost = number(run.summary["first_round_overall"]), dollars(run.summary["cost"])
    words = f"first round {first}, cost {cost}" + ", optimistic" * run.summary["optimistic"]
    return name_cell(run, f"{run.label} ({run.role}; {words})", words)


def _with_audit(cell: Cell, run: ReportedRun) -> Cell:
    if not (run.audit and run.audit["corrected_overall"] is not None):
        return cell
    whose = f", {run.labelled_by}" if run.audit["model_labelled"] else ""
    corrected = Cell(with_span(run.audit, "corrected_overall"), run.link(outcome="disputed"))
    return replace(cell, below=sentence("corrected to {}{}", corrected, whose))


def leaderboard(board: Leaderboard) -> Iterator[Section]:
    columns = board.rows("overall", "official", "level")
    shares = [key for key in SHARES if any(r.overall.shares[key] is not None for r in board.runs)]
    lines: list[Line] = []
    for run in board.runs:
        overall, *others = (score_cell(run, run.like(column)) for column in columns)
        scores = zip(columns, (_with_audit(overall, run), *others), strict=True)
        lines.append(
            {"model": _name(run)}
            | {Cell(column.name): cell for column, cell in scores}
            | {SHARES[key][0]: _share(run, key) for key in shares}
        )
    if not board.record.tool:
        floors = [Cell("floor", total=True), *map(_floor, columns), *[Cell("")] * len(shares)]
        lines.append(dict(zip(lines[0], floors, strict=True)))
    notes, finding = [*score_notes(board), *(SHARES[key][1] for key in shares)], _range(board)
    overall_panels = [_scores(board, row) for row in board.rows("overall", "official")]
    plots = [
        Plot(f"overall{board.suffix}", "Overall", finding, overall_panels),
        Plot(f"outcomes{board.suffix}", "Why answers are wrong", _why_wrong(board)),
    ]
    about = "The overall score is the mean of the tasks' scores."
    if board.rows("level"):
        plots.append(_plot(board, "level"))
        about += " A level is a group of tasks."
    table = Table(f"leaderboard{board.suffix}", lines, notes)
    yield Section("Leaderboard", finding, table, about, plots=plots)


def _plot(board: Leaderboard, kind: str) -> Plot:
    panels = [_scores(board, row) for row in board.rows(kind)]
    finding = highest_and_lowest(board, panels, kind)
    return Plot(f"{kind}s{board.suffix}", f"By {kind}", finding, panels)


def _range(board: Leaderboard) -> str:
    runs = [run for run in board.models or board.runs if run.overall.score is not None]
    if not runs:
        return "No run has an overall score, since a task has no score."
    runs.sort(key=lambda run: run.overall.score or 0)
    low, high = (Cell(number(run.overall.score), run.link()) for run in (runs[0], runs[-1]))
    above = sum(NEAR_FLOOR not in run.overall.marks for run in runs)
    if len(runs) == 1:
        words = sentence("{} scores {} overall", runs[0].full_label, high)
        who = "which is clearly" if above else "which is not clearly"
    else:
        words = sentence("Overall scores range from {} to {}", low, high)
        who = f"and {above} of the {len(runs)} {'is' if above == 1 else 'are'} clearly"
    if (floor := runs[0].overall.floor) is None:
        return sentence("{}.", words)
    return sentence("{}, {} above the floor of {}.", words, who, number(floor))


def _why_wrong(board: Leaderboard) -> str:
    counts = sum((run.overall.counts for run in board.runs), Counter[str]())
    if not (wrong := sum(counts[outcome] for outcome in WRONG)):
        return "There are no wrong answers."
    parts = (
        sentence("{} {}", Cell(f"{counts[outcome]:,}", gallery_link(outcome=outcome)), words)
        for outcome, words in WRONG.items()
        if counts[outcome]
    )
    total = Cell(counted(wrong, "wrong answer"), gallery_link(outcome="wrong"))
    return sentence("The runs have {}: {}.", total, listed(parts))


def _task_line(board: Leaderboard, row: ScoreRow) -> Line:
    scores = _scores(board, row)
    first, link = board.runs[0], gallery_link(**{row.kind: row.name})
    name, floor = Cell(row.name, total=True), _floor(row)
    if row.kind == "task":
        task, protocols = first.summary["tasks"][row.name], address("protocols", task=row.name)
        size = counted(task["results"] // board.record.repeats, "sample")
        metrics = Cell(", ".join(task["metrics"]), protocols)
        name = Cell(row.name, link, below=sentence("{} · {}", size, metrics))
        highest = max(task["floors"], key=task["floors"].get, default="")
        floor = _floor(row, highest.replace("_", " "))
    else:  # The CSV file of the leaderboard has these.
        scores = [replace(cell, data={}) for cell in scores]
    line: Line = {"task": name, "floor": floor}
    line |= dict(zip(map(name_cell, board.runs), scores, strict=True))
    if any(run.overall.shares["state_share"] is not None for run in board.runs):
        shares = (run.like(row).shares.get("state_share") for run in board.runs)
        # Runs with different routes may differ in it.
        drawn = " / ".join(dict.fromkeys(f"{share:.0f}" for share in shares if share is not None))
        line[SHARES["state_share"][0]] = Cell(drawn, link)
    return line


def by_task(board: Leaderboard) -> Iterator[Section]:
    lines = [_task_line(board, row) for row in board.runs[0].rows.values()]
    notes = score_notes(board)
    heading, meaning = SHARES["state_share"]
    notes += [meaning] * (heading in lines[0])
    if not board.record.tool:
        floors = (f"{name.replace('_', ' ')} ({words})" for name, words in FLOORS.items())
        notes.append(f"A task's floor is the highest of these: {', '.join(floors)}.")
    table, plot = Table(f"tasks{board.suffix}", lines, notes), _plot(board, "task")
    yield Section("By task", plot.finding, table, plots=[plot])


def cost_section(runs: Sequence[ReportedRun], name: str) -> Section:
    lines: list[Line] = []
    for run in runs:
        summary, link = run.summary, run.link()
        cost, latency, errors = summary["cost"], summary["median_latency"], summary["error"]
        each = cost and cost / max(summary["results"] - errors, 1)
        seconds = "–" if latency is None else f"{latency:.2f} s"
        lines.append(
            {
                "model": name_cell(run, below=run.settings),
                "results": Cell(summary["results"], link),
                "cost": Cell(
                    dollars(cost), link, {"cost (USD)": "unknown" if cost is None else cost}
                ),
                "per result": Cell(dollars(each), link, {}),
                "median latency": Cell(seconds, link, {"median latency (s)": rounded(latency)}),
                "errors": Cell(errors, run.link(outcome="error")),
            }
        )
    paid = [run for run in runs if run.role not in ("control", "person")]
    total = dollars(total_cost(run.summary["cost"] for run in paid))
    finding = f"The replies and their judging cost {total} in all."
    if unknown := [run.label for run in paid if run.summary["cost"] is None]:
        finding = sentence("The cost of {} is not known.", listed(unknown))
    elif not paid:
        finding = "No model was asked for an answer in these runs."
    return Section("Cost and latency", finding, Table(name, lines))


def costs(board: Leaderboard) -> Iterator[Section]:
    yield cost_section(board.runs, f"costs{board.suffix}")
