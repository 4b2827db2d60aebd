"""The report's tables as CSV, Markdown and LaTeX. Text from a run stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from provise.reports.boards import Board, ShownRun
from provise.reports.figures import MARKS, Row
from provise.reports.formats import dollars, number, span
from provise.store.records import Outcome

Cell = str | float | None
Table = list[list[Cell]]  # The first row is the heading.

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # At the start of a row, these two would be arguments of the `\\` before it.
    "*": "{*}",
    "–": "--",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "≈": r"$\approx$",
    "±": r"$\pm$",
    "Δ": r"$\Delta$",
    "ρ": r"$\rho$",
    "μ": r"$\mu$",
}


def _one_line(cell: Cell) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", "" if cell is None else str(cell)).strip()


def _for_spreadsheet(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    # Some locales split at a semicolon, so a formula could also start after one.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", _one_line(cell))


def as_csv(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_for_spreadsheet, row) for row in table)
    return text.getvalue()


def _markdown(cell: Cell) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~$!#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", _one_line(cell))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(table: Table, notes: Sequence[str] = ()) -> str:
    heading, *body = ("| " + " | ".join(map(_markdown, row)) + " |" for row in table)
    lines = [heading, "|" + "---|" * len(table[0]), *body]
    return "\n".join([*lines, *(f"\n{_markdown(note)}" for note in notes)]) + "\n"


def _latex(cell: Cell) -> str:
    return "".join(_LATEX.get(character, character) for character in _one_line(cell))


def as_latex(table: Table, notes: Sequence[str] = ()) -> str:
    heading, *body = (" & ".join(map(_latex, row)) + r" \\" for row in table)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}",
        *(r"\toprule", heading, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        *(rf"\par{{\footnotesize {_latex(note)}}}" for note in notes),
    ]
    return "\n".join(lines) + "\n"


def _written(row: Row) -> str:
    return number(row.score) + row.marks + (f" ({span(row.interval)})" if row.interval else "")


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _leaderboard(board: Board) -> Table:
    columns = board.rows("overall", "official", "level")
    table: Table = [["model", "kind", *(row.name for row in columns)]]
    table += [[e.label, e.role, *(_written(e.like(c)) for c in columns)] for e in board.runs]
    return [*table, ["floor", "", *(number(row.floor) for row in columns)]]


def _tasks(board: Board) -> Table:
    table: Table = [["task", "floor", *(f"{e.label} ({e.role})" for e in board.runs)]]
    for row in board.all_rows:
        table += [[row.name, number(row.floor), *(_written(e.like(row)) for e in board.runs)]]
    return table


def _figures(board: Board, rows: Sequence[Row]) -> Table:
    """One line for each model and figure, with numbers as numbers."""
    outcomes = get_args(Outcome)
    table: Table = [
        ["model", "kind", "figure", "name", "score", "low", "high", "floor", *outcomes, "notes"]
    ]
    for run in board.runs:
        for row in map(run.like, rows):
            tasks = [run.summary["tasks"][task] for task in row.tasks]
            figures = map(_rounded, (row.score, *(row.interval or (None, None)), row.floor))
            counts = (sum(task[outcome] for task in tasks) for outcome in outcomes)
            notes = ". ".join(MARKS[mark] for mark in row.marks)
            table += [[run.label, run.role, row.kind, row.name, *figures, *counts, notes]]
    return table


def costs(runs: Sequence[ShownRun], money: Callable[[float | None], Cell]) -> Table:
    counted = "results", "cost (USD)", "median latency (s)", "errors", "registered (%)"
    table: Table = [["model", "kind", *counted]]
    for run in runs:
        summary = run.summary
        share = _rounded(summary.get("registered_share"))
        figures = money(summary["cost"]), _rounded(summary["median_latency"])
        table += [[run.label, run.role, summary["results"], *figures, summary["error"], share]]
    return table


def exports(board: Board) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    notes = [f"{board.record.benchmark}: scores in 0–100, with 95% intervals."]
    notes += [f"{mark} {meaning}." for mark, meaning in board.marks.items()]
    headline = board.rows("overall", "official", "level")
    raw_costs = costs(board.runs, lambda cost: "unknown" if cost is None else cost)
    for name, for_people, for_programs, below in (
        ("leaderboard", _leaderboard(board), _figures(board, headline), notes),
        ("tasks", _tasks(board), _figures(board, board.rows("task")), notes),
        ("costs", costs(board.runs, dollars), raw_costs, []),
    ):
        yield f"{name}.csv", as_csv(for_programs)
        yield f"{name}.md", as_markdown(for_people, below)
        yield f"{name}.tex", as_latex(for_people, below)
