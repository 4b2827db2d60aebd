"""The tables of one leaderboard: for people as on the page, and for programs with numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from provise.reports.breakdown import Breakdown
from provise.reports.formats import dollars, number, span
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.score_rows import MARKS, OUTCOMES, SHARES, ScoreRow, used_marks
from provise.reports.system_notes import OPTIMISTIC
from provise.reports.table_formats import Cell, Export, Table

_Lines = Sequence[Sequence[ScoreRow]]  # For each figure, every run's row.


def _written(row: ScoreRow) -> str:
    return number(row.score) + row.marks + (f" ({span(row.interval)})" if row.interval else "")


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def with_ends(figures: Mapping[str, Any], key: str) -> list[float | None]:
    """A figure, and the two ends of its interval."""
    return list(map(rounded, (figures[key], *(figures.get(f"{key}_interval") or (None, None)))))


def drawn_share(rows: Sequence[ScoreRow]) -> str:
    """Of one figure. Runs with different routes may differ in it."""
    shares = (row.shares.get("state_share") for row in rows)
    return " / ".join(dict.fromkeys(f"{share:.0f}" for share in shares if share is not None))


def _leaderboard(board: Leaderboard) -> Table:
    columns, shares = board.rows("overall", "official", "level"), board.shares
    table: Table = [["model", "kind", *(row.name for row in columns), *shares.values()]]
    systems = any(run.is_system for run in board.runs)
    for run in board.runs:
        scores = (_written(run.like(column)) for column in columns)
        table += [[run.label, run.role, *scores, *(number(run.overall.shares[k]) for k in shares)]]
        table[-1] += _as_system(run) if systems else []
    table[0] += ["first round", "cost"] if systems else []
    floors = ["floor", "", *(number(row.floor) for row in columns)]
    return [*table, [*floors, *[""] * (len(table[0]) - len(floors))]]


def _as_system(run: ReportedRun) -> list[str]:
    first = number(run.summary["first_round_overall"]) if run.is_system else ""
    return [first, dollars(run.summary["cost"])]


def _by_task(board: Leaderboard, lines: _Lines) -> Table:
    table = _side_by_side(board, "task", lines)
    if heading := board.shares.get("state_share"):
        for row, share in zip(table, [heading, *map(drawn_share, lines)], strict=True):
            row.append(share)
    return table


def _side_by_side(board: Leaderboard, heading: str, lines: _Lines) -> Table:
    table: Table = [[heading, "floor", *(f"{run.label} ({run.role})" for run in board.runs)]]
    return table + [[rows[0].name, number(rows[0].floor), *map(_written, rows)] for rows in lines]


def _figures(board: Leaderboard, lines: _Lines, field: str | None = None) -> Table:
    """One line for each model and figure, with numbers as numbers."""
    table: Table = [["model", "kind", "figure", "name", "score", "low", "high", "floor"]]
    table[0] += [*OUTCOMES, "notes", *SHARES, "prompt_check"]
    for place, run in enumerate(board.runs):
        for row in (rows[place] for rows in lines):
            figures = map(rounded, (row.score, *(row.interval or (None, None)), row.floor))
            counts = (row.counts[outcome] for outcome in OUTCOMES)
            notes = ". ".join(MARKS[mark] for mark in row.marks)
            table += [[run.label, run.role, field or row.kind, row.name, *figures, *counts, notes]]
            table[-1] += [*(rounded(row.shares.get(key)) for key in SHARES), row.prompt_check]
    return table


def costs(runs: Sequence[ReportedRun], money: Callable[[float | None], Cell]) -> Table:
    counted = "results", "cost (USD)", "median latency (s)", "errors"
    table: Table = [["model", "kind", *counted]]
    for run in runs:
        summary = run.summary
        figures = money(summary["cost"]), rounded(summary["median_latency"])
        table += [[run.label, run.role, summary["results"], *figures, summary["error"]]]
    return table


def _notes(board: Leaderboard, lines: Iterable[Sequence[ScoreRow]]) -> list[str]:
    marks = used_marks(row for rows in lines for row in rows)
    notes = [f"{board.record.benchmark}: scores in 0–100, with 95% intervals."]
    notes += board.record.origin.notes() if board.record.origin else []
    notes += [OPTIMISTIC] if any(run.summary.get("optimistic") for run in board.runs) else []
    return notes + [f"{mark} {meaning}." for mark, meaning in marks.items()]


def board_tables(board: Leaderboard, suffix: str) -> Iterator[Export]:
    headline = board.lines(board.rows("overall", "official", "level"))
    yield Export(
        f"leaderboard{suffix}",
        _leaderboard(board),
        _figures(board, headline),
        [*_notes(board, headline), *(SHARES[key][1] for key in board.shares)],
        words=2,
    )
    every = board.lines(board.all_rows)
    yield Export(
        f"tasks{suffix}",
        _by_task(board, every),
        _figures(board, board.lines(board.rows("task"))),
        [*_notes(board, every), *(SHARES[key][1] for key in board.shares if key == "state_share")],
        totals={number for number, row in enumerate(board.all_rows, 1) if row.kind != "task"},
    )
    raw_costs = costs(board.runs, lambda cost: "unknown" if cost is None else cost)
    yield Export(f"costs{suffix}", costs(board.runs, dollars), raw_costs, words=2)


def breakdown_table(board: Leaderboard, breakdown: Breakdown, suffix: str) -> Export:
    table = _side_by_side(board, breakdown.field, breakdown.lines)
    for row, size in zip(table, ["n", *map(str, breakdown.sizes.values())], strict=True):
        row.insert(1, size)
    notes = [*_notes(board, breakdown.lines), "Each is a mean of the tasks that have the value."]
    figures = _figures(board, breakdown.lines, breakdown.field)
    return Export(breakdown.name + suffix, table, figures, notes)
