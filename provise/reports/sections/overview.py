"""The report's opening: who is best, how sure that is, where each fails, and what to doubt."""

from collections.abc import Iterator

from provise.baselines.controls import CONTROLS
from provise.reports.formats import is_clear, number, span
from provise.reports.leaderboard import MOST_COMPARED, Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.score_rows import CAVEAT, NEAR_FLOOR, WRONG, ScoreRow, used_marks
from provise.reports.section import Section, counted, listed, sentence
from provise.reports.sections.differences import lead
from provise.reports.sections.parser_audit import audit_finding
from provise.reports.table import Cell

_WEAKEST_SHOWN = 2
_MANY_UNREAD = 0.1  # Of a run's replies. Beyond this, a fault of the parser could move its rank.


def overview(board: Leaderboard) -> list[Section]:
    runs = (board.models or board.runs)[:MOST_COMPARED]
    doubts = list(_doubts(board))
    verdict = f"Check {counted(len(doubts), 'thing')} before you publish these scores."
    if not board.models:
        verdict = "Not as scores of models: these runs are controls, which test ProVisE itself."
    elif not doubts:
        verdict = "No request failed, and our checks found no reason to doubt these scores."
    audits = [audit_finding(run, run.audit) for run in board.runs if run.audit]
    specs = {run.record.model.spec.partition(",")[0] for run in board.runs}
    controls = [
        f"The control “{name}” {does}."
        for name, does in CONTROLS.items()
        if f"control:{name}" in specs
    ]
    return [
        _best(board),
        _certainty(board),
        Section("Where does each fail?", "", points=list(map(_failures, runs))),
        Section("Can the scores be trusted?", verdict, points=[*doubts, *audits, *controls]),
    ]


def _score(run: ReportedRun, row: ScoreRow) -> Cell:
    return Cell(number(row.score), run.link(**{row.kind: row.name}))


def _best(board: Leaderboard) -> Section:
    best, *others = board.contenders
    if best.overall.score is None:
        return Section("Who is best?", "There is no overall score, since a task has no score.")
    tied = [run for run in board.contenders if run.overall.score == best.overall.score]
    words = "{} has the highest score, {} of 100." if others else "{} scores {} of 100."
    finding = sentence(
        words if len(tied) == 1 else "{} share the highest score, {} of 100.",
        listed(sentence("<b>{}</b>", run.full_label) for run in tied),
        _score(best, best.overall),
    )
    next_best = [run for run in others if run not in tied][:1]
    beside = {"Next is {}, with {}.": next_best}
    beside["With several attempts at each question, {} scores {}."] = [
        run for run in board.models or board.runs if run.is_system and not best.is_system
    ][:1]
    beside["A person, {}, scores {}."] = [
        run for run in board.runs if run.role == "person" and run not in board.contenders
    ]
    points = [
        sentence(words, run.full_label, _score(run, run.overall))
        for words, runs in beside.items()
        for run in runs
        if run.overall.score is not None
    ]
    return Section("Who is best?" if others else "How good is it?", finding, points=points)


def _certainty(board: Leaderboard) -> Section:
    best, *others = board.contenders
    if not (row := best.overall).interval:
        return Section("How sure is that?", "It cannot be told without an overall score.")
    points = [
        sentence(
            "From {}, the 95% interval of its score is {}.",
            Cell(counted(board.record.samples, "sample"), best.link()),
            span(row.interval),
        )
    ]
    if row.floor is not None:
        points.append(
            sentence(
                "It is {} above {}, the floor that can be scored without understanding the image.",
                "not clearly" if NEAR_FLOOR in row.marks else "clearly",
                number(row.floor),
            )
        )
    pairs = [pair for pair in board.pairs if pair.a is best and pair.b in others]
    pairs = [pair for pair in pairs if pair.found["overall"]["p_value"] is not None]
    if not pairs:
        return Section("How sure is that?", points[0], points=points[1:])
    close = [p.b.full_label for p in pairs[1:] if not is_clear(p.found["overall"])]
    if close:
        points.insert(0, sentence("Its lead over {} could be chance.", listed(close)))
    return Section("How sure is that?", lead(pairs[0]), points=points)


def _failures(run: ReportedRun) -> str:
    name, counts = sentence("<b>{}</b>", run.full_label), run.overall.counts
    if not (wrong := run.summary["wrong"]):
        if lucky := run.summary.get("right_by_luck"):
            link = Cell(f"{lucky:,} are right by luck", run.link(outcome="lucky"))
            return sentence("{} has no wrong answers, but {}.", name, link)
        return sentence("{} has no {} answers.", name, "wrong" if counts["correct"] else "scored")
    total = Cell(f"{wrong:,}", run.link(outcome="wrong"))
    words = sentence("{} gets {} of {:,} wrong", name, total, wrong + counts["correct"])
    if unanswered := [outcome for outcome in ("no_answer", "refused") if counts[outcome]]:
        parts = (
            sentence(
                "{} {}", Cell(f"{counts[outcome]:,}", run.link(outcome=outcome)), WRONG[outcome]
            )
            for outcome in unanswered
        )
        words = sentence("{} ({})", words, listed(parts))
    tasks = [row for row in run.rows.values() if row.kind == "task" and row.score is not None]
    if len({row.score for row in tasks}) < 2:
        return sentence("{}.", words)
    tasks.sort(key=lambda row: row.score or 0)
    weakest = [row for row in tasks[:_WEAKEST_SHOWN] if row.score != tasks[-1].score]
    named = (sentence("{} ({})", row.name, _score(run, row)) for row in weakest)
    return sentence("{}, and is weakest on {}.", words, listed(named))


def _doubts_about(run: ReportedRun) -> Iterator[str]:
    if errors := run.summary["error"]:
        yield sentence(
            "{} of {} ended in an error. The scores leave errors out, so run its command again.",
            Cell(counted(errors, "result"), run.link(outcome="error")),
            run.full_label,
        )
    if run.record.shard:
        yield f"{run.label} covers only shard {run.summary['shard']} of its benchmark."
    if run.summary.get("optimistic"):
        yield f"The score of {run.label} is optimistic: its scorer also gave it feedback."
    share = run.overall.no_answer_rate or 0
    if share > _MANY_UNREAD and run.role != "control" and not run.audit:
        yield sentence(
            "No answer could be read in {} of the replies of {}. They count as wrong, so look at "
            "a few.",
            Cell(f"{share:.0%}", run.link(outcome="no_answer")),
            run.label,
        )


def _doubts(board: Leaderboard) -> Iterator[str]:
    for run in board.runs:
        yield from _doubts_about(run)
    drawn = [run.record.tasks for run in board.runs if run.record.answer == "image"]
    if mixed := [name for name in board.record.tasks if len({t[name].digest for t in drawn}) > 1]:
        yield sentence(
            "The runs used different protocols or judges for {}. A difference there may come from "
            "the protocol.",
            listed(mixed),
        )
    if caveat := used_marks(run.overall for run in board.models).get(CAVEAT):
        yield f"{caveat}."
    if board.record.origin:
        yield from board.record.origin.notes()
    unchecked = [r.label for r in board.models if r.role == "generator" and not r.audit]
    if board.record.tool:
        yield "An automatic scorer gave these scores. Its limits are stated with its tables, below."
    elif unchecked:
        yield sentence(
            "Nobody has checked that the parser reads the drawings of {} correctly. Label 50 of "
            "them with <code>provise review</code>.",
            listed(unchecked),
        )
