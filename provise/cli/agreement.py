"""The command that measures a scorer against people."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

import provise
from provise.cli import options as shared
from provise.cli.display import show_table, warn
from provise.cli.output import print_json, printable

KeepPrompts = Annotated[
    bool | None,
    Option(
        "--keep-prompts/--split-prompts",
        help="aghi-qa: whether a prompt's images stay on one side of a split. By default they do.",
    ),
]


def _column(help: str) -> Any:
    return Option(metavar="COLUMN", help=help)


def agree(
    context: Context,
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
    id: Annotated[
        str | None, _column("What to join by. By default id, image, name, file or the like.")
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
    result = provise.agree(**shared.arguments(context))
    (print_json if as_json else _show)(result)
    warn(result["warnings"])


def _show(result: Mapping[str, Any]) -> None:
    from provise.api.agreement import rated_tool

    for table in rated_tool(result["benchmark"]).agreement_tables(result):
        show_table(table)
    if result.get("plot"):
        print(printable(f"\nWrote {result['plot']}."))
