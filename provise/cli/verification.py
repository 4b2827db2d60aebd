"""The commands that score images which already exist, and measure scorers against people."""

from collections.abc import Mapping
from pathlib import Path
from shlex import quote
from typing import Annotated, Any

from typer import Argument, Context, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, printable, say, show_table, warn
from provise.cli.runs import finish

ImageJudge = Annotated[str | None, Option(metavar="SPEC", help="The VLM that rates the images.")]
Crop = Annotated[
    str | None,
    Option(metavar="local", help="aghi-qa: the judge also sees a crop; local[,detector=REPO]."),
]
KeepPrompts = Annotated[
    bool | None,
    Option(
        "--keep-prompts/--split-prompts",
        help="aghi-qa: whether a prompt's images stay on one side of a split. By default they do.",
    ),
]
Seed = Annotated[int, Option(metavar="N", help="aghi-qa: the seed of the splits.")]
Images = Annotated[
    Path | None,
    Option(metavar="DIR", help="Where a table's paths start. By default, beside the table."),
]


def _column(help: str) -> Any:
    return Option(metavar="COLUMN", help=help)


def verify(
    context: Context,
    tool: Annotated[str, Argument(metavar="TOOL", help="vtl, genspace, aghi-qa or a plug-in's.")],
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Images, folders, tables of images, or runs.")
    ],
    out: shared.RunOut = None,
    name: shared.RunName = None,
    judge: ImageJudge = None,
    perception: shared.Perception = None,
    crop: Crop = None,
    scorer: Annotated[
        str | None,
        Option(metavar="FILE", help="A protocol to score with, such as one from `provise fit`."),
    ] = None,
    mask: Annotated[
        str | None,
        Option(metavar="METHOD", help="vtl: contrast (default), saliency, edges or dark."),
    ] = None,
    masks: Annotated[
        Path | None, Option(metavar="DIR", help="vtl: your own masks, named as the images are.")
    ] = None,
    semantic: shared.Semantic = None,
    images: Images = None,
    limit: shared.Limit = None,
    concurrency: shared.Concurrency = None,
    budget: shared.Budget = None,
    as_json: shared.Json = False,
) -> None:
    """Score images with VTL, GenSpace or AGHI-QA."""
    finish(provise.verify(tool, *inputs, **shared.arguments(context, "tool", "inputs")), as_json)


def fit(
    context: Context,
    tool: Annotated[str, Argument(metavar="aghi-qa", help="The tool whose scorer is fitted.")],
    table: Annotated[Path, Argument(metavar="TABLE", help="Images with their ratings.")],
    out: Annotated[Path, Option(metavar="FILE", help="The scorer, as YAML.")],
    human: Annotated[str, _column("The ratings of quality.")] = "mos_quality",
    correspondence: Annotated[str | None, _column("The ratings of the fit to the prompt.")] = None,
    features: Annotated[
        str | None,
        Option(metavar="classical|learned", help="learned, if the `local` extra is installed."),
    ] = None,
    judge: Annotated[
        str | None, Option(metavar="SPEC", help="A VLM whose ratings are features too.")
    ] = None,
    crop: Crop = None,
    keep_prompts: KeepPrompts = None,
    seed: Seed = 0,
    images: Images = None,
    concurrency: shared.Concurrency = None,
    budget: shared.Budget = None,
    as_json: shared.Json = False,
) -> None:
    """Fit a scorer of quality, correspondence and body parts to your own ratings."""
    result = provise.fit(**shared.arguments(context))
    (print_json if as_json else _show_fit)(result)


def _show_fit(result: dict[str, Any]) -> None:
    from provise.tools.aghi_qa.agreement_tables import fit_tables

    for table in fit_tables(result):
        show_table(table)
    alone = (result["generator_baseline"] or {}).get("srcc")
    if alone is not None and alone >= (result["srcc"] or 0):
        say("This scorer ranks images no better than their generators' names do.", "yellow")
    for part, states in result["parts"].items():
        for state in (state for state, own in states.items() if (own["auc"] or 0) <= 0.5):
            say(f"Its label {part}_{state} is no better than chance.", "yellow")
    if result["unrated"] or result["not_measured"]:
        say(f"Left out: {result['unrated']} with no rating, {result['not_measured']} blank.")
    say(f"The saved scorer has {result['features']} features, fitted to all the images:")
    say(f"  provise verify aghi-qa IMAGES --scorer {quote(result['scorer'])}", "bold")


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
    seed: Seed = 0,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="aghi-qa: write a scatter plot, as SVG.")
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Measure how well a scorer agrees with human ratings."""
    result = provise.agree(**shared.arguments(context))
    (print_json if as_json else _show_agreement)(result)
    warn(result["warnings"])


def _show_agreement(result: Mapping[str, Any]) -> None:
    from provise.api.verification import rated_tool

    for table in rated_tool(result["benchmark"]).agreement_tables(result):
        show_table(table)
    if result.get("plot"):
        print(printable(f"\nWrote {result['plot']}."))
