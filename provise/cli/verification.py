"""The commands that check images which already exist."""

from pathlib import Path
from shlex import quote
from typing import Annotated, Any

from typer import Argument, Context, Option

import provise
from provise.cli import options as shared
from provise.cli.agreement import KeepPrompts
from provise.cli.display import say, show_table
from provise.cli.output import interruptible, print_json
from provise.cli.runs import finish

Judge = Annotated[str | None, Option(metavar="SPEC", help="The VLM that rates the images.")]
Crop = Annotated[
    str | None,
    Option(metavar="local", help="aghi-qa: the judge also sees a crop; local[,detector=REPO]."),
]
Images = Annotated[
    Path | None,
    Option(metavar="DIR", help="Where a table's paths start. By default, beside the table."),
]


def verify(
    context: Context,
    tool: Annotated[str, Argument(metavar="TOOL", help="vtl, genspace, aghi-qa or a plug-in's.")],
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Images, folders, tables of images, or runs.")
    ],
    out: shared.RunFolder = None,
    name: Annotated[
        str | None, Option(metavar="LABEL", help="What tables and plots call this run.")
    ] = None,
    judge: Judge = None,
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
    with interruptible():
        finish(
            provise.verify(tool, *inputs, **shared.arguments(context, "tool", "inputs")), as_json
        )


def fit(
    context: Context,
    tool: Annotated[str, Argument(metavar="aghi-qa", help="The tool whose scorer is fitted.")],
    table: Annotated[Path, Argument(metavar="TABLE", help="Images with their ratings.")],
    out: Annotated[Path, Option(metavar="FILE", help="The scorer, as YAML.")],
    human: Annotated[str, Option(metavar="COLUMN", help="The ratings of quality.")] = "mos_quality",
    correspondence: Annotated[
        str | None, Option(metavar="COLUMN", help="The ratings of the fit to the prompt.")
    ] = None,
    features: Annotated[
        str | None,
        Option(metavar="classical|learned", help="learned, if the `local` extra is installed."),
    ] = None,
    judge: Annotated[
        str | None, Option(metavar="SPEC", help="A VLM whose ratings are features too.")
    ] = None,
    crop: Crop = None,
    keep_prompts: KeepPrompts = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the splits.")] = 0,
    images: Images = None,
    concurrency: shared.Concurrency = None,
    budget: shared.Budget = None,
    as_json: shared.Json = False,
) -> None:
    """Fit a scorer of quality, correspondence and body parts to your own ratings."""
    with interruptible():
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
