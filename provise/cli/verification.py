"""The commands that check images which already exist."""

from pathlib import Path
from shlex import quote
from typing import Annotated, Any

from typer import Argument, Option

import provise
from provise.cli import options as shared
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
        finished = provise.verify(
            tool,
            *inputs,
            out=out,
            name=name,
            judge=judge,
            perception=perception,
            crop=crop,
            scorer=scorer,
            mask=mask,
            masks=masks,
            semantic=semantic,
            images=images,
            limit=limit,
            concurrency=concurrency,
            budget=budget,
        )
        finish(finished, as_json)


def fit(
    tool: Annotated[str, Argument(metavar="aghi-qa", help="The tool whose scorer is fitted.")],
    table: Annotated[Path, Argument(metavar="TABLE", help="Images with their ratings.")],
    out: Annotated[Path, Option(metavar="FILE", help="The scorer, as YAML.")],
    human: Annotated[str, Option(metavar="COLUMN", help="The ratings of quality.")] = "mos_quality",
    correspondence: Annotated[
        str | None, Option(metavar="COLUMN", help="With --judge: fit these ratings too.")
    ] = None,
    features: Annotated[
        str, Option(metavar="classical|learned", help="learned adds a vision transformer's.")
    ] = "classical",
    judge: Annotated[
        str | None, Option(metavar="SPEC", help="A VLM whose ratings are features too.")
    ] = None,
    crop: Crop = None,
    keep_prompts: Annotated[
        bool, Option("--keep-prompts", help="No 80/20 split divides a prompt's images.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="The seed of the splits.")] = 0,
    images: Images = None,
    concurrency: shared.Concurrency = None,
    budget: shared.Budget = None,
    as_json: shared.Json = False,
) -> None:
    """Fit a scorer of image quality to your own ratings."""
    with interruptible():
        result = provise.fit(
            tool,
            table,
            out=out,
            human=human,
            correspondence=correspondence,
            features=features,
            judge=judge,
            crop=crop,
            keep_prompts=keep_prompts,
            seed=seed,
            images=images,
            concurrency=concurrency,
            budget=budget,
        )
    (print_json if as_json else _show_fit)(result)


def _show_fit(result: dict[str, Any]) -> None:
    from provise.cli.display import console, new_table, say
    from provise.cli.output import printable
    from provise.tools.aghi_qa.baseline import BASELINE
    from provise.verification.agreement.tables import fixed

    names = ("srcc", "plcc", "krcc")
    table = new_table(["ratings"], ["images", *map(str.upper, names)])
    for name, found in (("quality", result), ("correspondence", result["correspondence"])):
        if found:
            cells = (
                "–" if found[n] is None else f"{found[n]:.3f} ± {found[f'{n}_spread']:.3f}"
                for n in names
            )
            table.add_row(name, str(found["rated"]), *cells)
            if baseline := found["generator_baseline"]:
                table.add_row(f"  {BASELINE}", "", *(fixed(baseline[n], 3) for n in names))
            for maker, own in found["generators"].items():
                table.add_row(
                    printable(f"  within {maker}"),
                    str(own["n"]),
                    *(fixed(own[n], 3) for n in names),
                )
    console().print(table)
    say("On held-out images: the mean ± standard deviation of five 80/20 splits.")
    alone = (result["generator_baseline"] or {}).get("srcc")
    if alone is not None and alone >= (result["srcc"] or 0):
        say("This scorer ranks images no better than their generators' names do.", "yellow")
    if result["unrated"] or result["not_measured"]:
        say(f"Left out: {result['unrated']} with no rating, {result['not_measured']} blank.")
    say("The saved scorer is fitted to all the rest. To use it:")
    say(f"  provise verify aghi-qa IMAGES --scorer {quote(result['scorer'])}", "bold")
