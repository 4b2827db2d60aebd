"""Scoring images that already exist, and measuring scorers against people."""

from pathlib import Path
from typing import Any

from provise.api.arguments import (
    AnyImages,
    FilePath,
    Names,
    as_files,
    checked,
    flattened,
    listed,
    name_or_path,
    optional_path,
)
from provise.api.finished import Run
from provise.api.runs import display_name
from provise.core.errors import InputError, unknown
from provise.core.tables import folded
from provise.engine.calls.budget import Budget
from provise.engine.calls.open_models import frozen_judge, open_judge
from provise.protocols.protocol import load_protocol
from provise.tools.aghi_qa import fitting
from provise.tools.aghi_qa.tool import AghiQa
from provise.verification.agreement.study import Study
from provise.verification.agreement.tool import RatedTool
from provise.verification.inputs import gather, telling_name
from provise.verification.runs import score_images
from provise.verification.tool import all_tools, checked_options, open_tool
from provise.vision.in_memory import is_in_memory


@checked
def verify(
    tool: str,
    *inputs: AnyImages,
    out: FilePath | None = None,
    name: str | None = None,
    judge: str | None = None,
    perception: str | None = None,
    crop: str | None = None,
    scorer: FilePath | None = None,
    mask: str | None = None,
    masks: FilePath | None = None,
    semantic: FilePath | None = None,
    images: FilePath | None = None,
    limit: int | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    progress: bool = True,
) -> Run:
    """Score images that exist already, with a verification tool.

    Args:
        tool: `vtl`, `genspace`, `aghi-qa`, or a plug-in's.
        *inputs: Images, folders, tables or runs. An image may be a PIL image, an array or bytes.
        out: The run's folder. By default, one under `runs/`.
        name: What tables and plots call the run. By default, the name of its folder of images.
        judge: The VLM that scores, for `genspace` and `aghi-qa`.
        perception: For `genspace`, the local models that measure the images.
        crop: For `aghi-qa`, `local` to show the judge a crop of the person too.
        scorer: A scorer of your own, such as one that `fit` saved.
        mask: For `vtl`, how the subject is found.
        masks: For `vtl`, a folder of your own masks.
        semantic: For `vtl`, a table of scores to correlate with.
        images: The folder that holds the table's images.
        limit: The most images to take from each task.
        concurrency: Simultaneous requests: 8 by default, or 1 for a function that is not async.
        budget: The most to spend, in US dollars.
        progress: Whether to show progress.

    Returns:
        A run like any other. Its `images` has a row for each image.

    Example:
        ```python
        provise.verify("vtl", photo).images[0]["delta_x"]
        ```
    """
    mask_folder, table = optional_path(masks), optional_path(semantic)
    chosen = open_tool(
        tool, perception=perception, crop=crop, mask=mask, masks=mask_folder, semantic=table
    )
    if scorer and (perception or crop or mask):
        raise InputError("--scorer says how to score. Leave out --perception, --crop and --mask.")
    own = [load_protocol(name_or_path(scorer))] if scorer else []
    if own:
        chosen.check_scorer(own[0], scorer)
    if judge and not (own[0] if own else chosen.default_protocol()).parser.needs_judge:
        raise InputError(f"{scorer or tool} does not use a VLM. Leave out --judge.")
    judge = judge or frozen_judge(own)
    judging = open_judge(judge, concurrency, Budget(budget)) if judge else None
    given = flattened(inputs)
    with as_files(given) as files:
        paths = list(map(Path, files))
        found = gather(paths, optional_path(images), [mask_folder] if mask_folder else [])
        supplied, folder = chosen.supply(found), optional_path(out)
        own = own or [
            *chosen.protocols(supplied.benchmark, supplied.hint_names, judged=bool(judge))
        ]
        on_disk = not any(map(is_in_memory, given))
        name = display_name(name) or (telling_name(paths, found) if on_disk else None)
        path = score_images(
            chosen,
            supplied,
            own,
            paths,
            judging,
            out=folder,
            limit=limit,
            name=name,
            progress=progress,
        )
    return Run(path)


@checked
def fit(
    tool: str,
    table: FilePath,
    *,
    out: FilePath,
    human: str = "mos_quality",
    correspondence: str | None = None,
    features: str | None = None,
    judge: str | None = None,
    crop: str | None = None,
    keep_prompts: bool | None = None,
    seed: int = 0,
    images: FilePath | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Fit a scorer to people's ratings of images, and save it.

    Args:
        tool: `aghi-qa`.
        table: A table with a row for each image, or for each rater of each image. Columns such
            as `hand_distorted` are fitted too.
        out: The scorer's file.
        human: The column of quality ratings.
        correspondence: The column of ratings of how well each image fits its prompt. By default,
            `mos_correspondence` if there is one.
        features: `classical` or `learned`. By default, `learned` if the `local` extra is installed.
        judge: A VLM whose ratings are further features.
        crop: `local` to show the judge a crop of the person too.
        keep_prompts: Keep the images of one prompt on one side of each split. That is the
            default where there are at least three prompts.
        seed: The random seed.
        images: The folder that holds the table's images.
        concurrency: Simultaneous requests: 8 by default, or 1 for a function that is not async.
        budget: The most to spend, in US dollars.
        progress: Whether to show progress.

    Returns:
        Its correlations on held-out images, as means over five 80/20 splits.

    Example:
        ```python
        provise.fit("aghi-qa", "ratings.csv", out="scorer.yaml")
        ```
    """
    if tool != AghiQa.name:
        raise unknown("tool to fit", tool, [AghiQa.name])
    if crop and not judge:
        raise InputError("only a judge sees a crop. Name one with --judge SPEC.")
    return fitting.fit(
        AghiQa(crop=crop, keep_prompts=keep_prompts, seed=seed),
        Path(table).expanduser(),
        optional_path(images),
        human,
        correspondence,
        features,
        open_judge(judge, concurrency, Budget(budget)) if judge else None,
        Path(out).expanduser(),
        progress,
    )


def rated_tool(name: str, **options: object) -> RatedTool:
    tools = {folded(tool.name): tool for tool in all_tools() if isinstance(tool, RatedTool)}
    if (tool := tools.get(folded(name))) is None:
        raise unknown("benchmark", name, (tool.name for tool in tools.values()))
    return type(tool)(**checked_options(tool.name, **options))


@checked
def agree(
    benchmark: str,
    table: FilePath,
    *,
    score: Names = (),
    human: str | None = None,
    ratings: FilePath | None = None,
    id: str | None = None,
    by: str | None = None,
    prompt: str | None = None,
    keep_prompts: bool | None = None,
    seed: int = 0,
    plot: FilePath | None = None,
) -> dict[str, Any]:
    """Measure scorers against people's ratings, as `genspace` or `aghi-qa` does.

    Args:
        benchmark: `genspace` or `aghi-qa`.
        table: A table with a row for each image, or a run.
        score: The columns of scores.
        human: The column of people's ratings.
        ratings: A second table that holds the ratings.
        id: The column that joins the two.
        by: A column to give the figures by, such as the generator.
        prompt: For `aghi-qa`, the column that names each image's prompt.
        keep_prompts: For `aghi-qa`, keep the images of one prompt on one side of each split.
            That is the default where there are at least three prompts.
        seed: The random seed.
        plot: For `aghi-qa`, a file for the scatter plot.

    Returns:
        The document that `provise agree --json` prints. Read its `warnings`.

    Example:
        ```python
        provise.agree("aghi-qa", "scores.csv", score="clip", human="mos")
        ```
    """
    options = {"prompt": prompt or None, "keep_prompts": keep_prompts, "seed": seed or None}
    if folded(benchmark) == "genspace" and not keep_prompts:  # It has no splits.
        del options["keep_prompts"]
    tool = rated_tool(benchmark, **options, plot=optional_path(plot))
    study = Study.read(Path(table).expanduser(), optional_path(ratings), id)
    scores = list(dict.fromkeys(listed(score)))
    return {"benchmark": tool.name, **tool.agreement(study, scores, human, by)}
