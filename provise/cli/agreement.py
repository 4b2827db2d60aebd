"""The command that measures a scorer against people."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
from provise.cli.output import print_json, printable

if TYPE_CHECKING:
    from provise.verification.figures import ToolTable

KeepPrompts = Annotated[
    bool | None,
    Option(
        "--keep-prompts/--split-prompts",
        help="aghi-qa: whether a prompt's images stay on one side of a split. By default they do.",
    ),
]


def _column(help: str, *flag: str) -> Any:
    return Option(*flag, metavar="COLUMN", help=help)


def agree(
    benchmark: Annotated[
        str, Argument(metavar="genspace|aghi-qa", help="Agreement of categories, or correlation.")
    ],
    table: Annotated[
        Path,
        Argument(metavar="TABLE", help="CSV, Excel, JSON, Parquet, or a `verify` run folder."),
    ],
    score: Annotated[list[str] | None, _column("A scorer's scores; may be repeated.")] = None,
    human: Annotated[str | None, _column("The human ratings.")] = None,
    ratings: Annotated[
        Path | None, Option(metavar="FILE", help="A second table, that holds the human columns.")
    ] = None,
    id_column: Annotated[
        str | None,
        _column("What to join by. By default id, image, name, file or the like.", "--id"),
    ] = None,
    by: Annotated[
        str | None, _column("Split the result by this. By default sub_domain, or generator.")
    ] = None,
    prompt: Annotated[str | None, _column("aghi-qa: the prompts. By default, prompt.")] = None,
    keep_prompts: KeepPrompts = None,
    seed: Annotated[int, Option(metavar="N", help="aghi-qa: the seed of the splits.")] = 0,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="aghi-qa: write a scatter plot, as SVG.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Measure how well a scorer agrees with human ratings."""
    result = provise.agree(
        benchmark,
        table,
        score=score or (),
        human=human,
        ratings=ratings,
        id=id_column,
        by=by,
        prompt=prompt,
        keep_prompts=keep_prompts,
        seed=seed,
        plot=plot,
    )
    (print_json if as_json else _show)(result)
    for warning in result["warnings"]:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _narrow(cell: str) -> str:
    """The interval goes under its figure, so that a table fits in 80 columns."""
    return cell.replace(" [", "\n[").replace(", ", ",").replace("[0.", "[.").replace(",0.", ",.")


def _show(result: Mapping[str, Any]) -> None:
    from provise.api.agreement import rated_tool

    show_tables(rated_tool(result["benchmark"]).agreement_tables(result))
    if result.get("plot"):
        print(printable(f"\nWrote {result['plot']}."))


def show_tables(tables: "Iterable[ToolTable]") -> None:
    from provise.cli.display import console, new_table, say

    for shown in tables:
        heading, *body = rows = [list(map(printable, row)) for row in shown.rows]
        words, width = shown.words, sum(max(map(len, c)) + 2 for c in zip(*rows, strict=True))
        table = new_table(heading[:words], heading[words:])
        for row in body:
            table.add_row(
                *row[:words], *map(_narrow if width >= console().width else str, row[words:])
            )
        say(f"\n{shown.title}", "bold")
        console().print(table)
        for note in shown.notes:
            say(note)
