"""Text and tables for people. Text from a benchmark or a model is never taken as markup."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from provise.cli.output import printable

if TYPE_CHECKING:  # Importing rich would slow `--help` down.
    from rich.console import Console
    from rich.table import Table

    from provise.verification.figures import ToolTable

WIDE = 120  # Columns. Output that is piped gets this many.
LISTED = 15  # The most rows of a list of samples. `--json` has them all.


def console() -> "Console":
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = WIDE
    return console


def say(text: str = "", style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def warn(warnings: Iterable[str], prefix: str = "Warning: ") -> None:
    for warning in warnings:
        print(printable(prefix + warning), file=sys.stderr)


def new_table(words: Sequence[str], figures: Sequence[str] = ()) -> "Table":
    from rich import box
    from rich.table import Column, Table

    columns = [Column(name, overflow="fold") for name in words]
    columns += [Column(name, justify="right", no_wrap=True) for name in figures]
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def show_samples(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    table = new_table(headings)
    for row in rows[:LISTED]:
        table.add_row(*map(printable, row))
    more = f" (--json lists all {len(rows)})" if len(rows) > LISTED else ""
    say(f"\n{title}{more}", "bold")
    console().print(table)


def show_table(shown: "ToolTable") -> None:
    """Where it is too wide, headings break at spaces and an interval goes under its figure."""
    heading, *body = rows = [list(map(printable, row)) for row in shown.rows]
    width = sum(max(map(len, column)) + 2 for column in zip(*rows, strict=True))
    words, gap = shown.words, "\n" if width >= console().width else " "
    table = new_table(heading[:words], [name.replace(" ", gap) for name in heading[words:]])
    for place, row in enumerate(body, 1):
        figures = (_broken(cell) if gap == "\n" else cell for cell in row[words:])
        table.add_row(*row[:words], *figures, style="bold" if place in shown.totals else None)
    say(f"\n{shown.title}", "bold")
    console().print(table)
    for note in shown.notes:
        say(note)


def _broken(cell: str) -> str:
    """`0.63 [0.58, 0.67]` becomes `0.63` over `[.58,.67]`, so that a table fits in 80 columns."""
    return re.sub(r"(?<=[\[,])0\.", ".", re.sub(r" (?=[(\[±])", "\n", cell).replace(", ", ","))
