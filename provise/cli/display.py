"""What the commands print. Text from a benchmark or a model is never taken as markup."""

import json
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Importing rich would slow `--help` down.
    from rich.console import Console

    from provise.verification.figures import ToolTable

WIDE = 120  # Columns. Output that is piped gets this many.
LISTED = 15  # The most rows of a list of samples. `--json` has them all.


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2))


def print_json_with(document: Mapping[str, object], key: str, rows: Iterable[object]) -> None:
    """With a last key whose list is written a row at a time, and so is never held whole."""
    print(json.dumps({**document, key: []}, indent=2).removesuffix("]\n}"), end="")
    for number, row in enumerate(rows):
        print("," * bool(number), "\n    ", json.dumps(row), sep="", end="")
    print("\n  ]\n}")


def printable(text: object) -> str:
    """Without the control characters that would let data drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(text))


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


def print_table(
    rows: Sequence[Sequence[str]], words: int = 1, totals: Collection[int] = (), leading: int = 0
) -> None:
    """The first row is the heading, and the first `words` columns hold words and not figures.

    The rows at the places in `totals` are bold. `leading` blank lines stand between rows.
    """
    from rich import box
    from rich.table import Column, Table

    heading, *body = (list(map(printable, row)) for row in rows)
    columns = [Column(name, overflow="fold") for name in heading[:words]]
    columns += [Column(name, justify="right", no_wrap=True) for name in heading[words:]]
    table = Table(
        *columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, leading=leading
    )
    for place, row in enumerate(body, 1):
        table.add_row(*row, style="bold" if place in totals else None)
    console().print(table)


def show_samples(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        more = f" (--json lists all {len(rows)})" if len(rows) > LISTED else ""
        say(f"\n{title}{more}", "bold")
        print_table([headings, *rows[:LISTED]], words=len(headings))


def show_table(table: "ToolTable") -> None:
    """Where it is too wide, headings break at spaces and an interval goes under its figure."""
    heading, *body = rows = [list(map(printable, row)) for row in table.rows]
    words = table.words
    if sum(max(map(len, column)) + 2 for column in zip(*rows, strict=True)) >= console().width:
        heading[words:] = [name.replace(" ", "\n") for name in heading[words:]]
        for row in body:
            row[words:] = map(_broken, row[words:])
    say(f"\n{table.title}", "bold")
    print_table(rows, words, table.totals)
    for note in table.notes:
        say(note)


def _broken(cell: str) -> str:
    """`0.63 [0.58, 0.67]` becomes `0.63` over `[.58,.67]`, so that a table fits in 80 columns."""
    return re.sub(r"(?<=[\[,])0\.", ".", re.sub(r" (?=[(\[±])", "\n", cell).replace(", ", ","))
