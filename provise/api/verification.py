"""Checking images that already exist."""

from pathlib import Path
from typing import Any

from provise.api.arguments import Place, name_or_path, optional_path
from provise.core.errors import InputError, unknown
from provise.engine.budget import Budget
from provise.engine.models import frozen_judge, open_judge
from provise.engine.run import Run
from provise.protocols.protocol import load_protocol
from provise.tools.aghi_qa import fitting
from provise.tools.aghi_qa.tool import AghiQa
from provise.verification.inputs import gather
from provise.verification.runs import score_images
from provise.verification.tool import open_tool


def verify(
    tool: str,
    *inputs: Place,
    out: Place | None = None,
    judge: str | None = None,
    perception: str | None = None,
    crop: str | None = None,
    scorer: Place | None = None,
    mask: str | None = None,
    masks: Place | None = None,
    semantic: Place | None = None,
    images: Place | None = None,
    limit: int | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    progress: bool = True,
) -> Run:
    """Score images, folders, tables or runs with `vtl`, `genspace`, `aghi-qa` or a plug-in's tool.

    The result is a run like any other. Its `images` has a row for each image.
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
        raise InputError(f"{scorer or tool} asks no VLM. Leave out --judge.")
    judge = judge or frozen_judge(own)
    judging = open_judge(judge, concurrency, Budget(budget)) if judge else None
    paths = [Path(each).expanduser() for each in inputs]
    found = gather(paths, optional_path(images), [mask_folder] if mask_folder else [])
    supplied = chosen.supply(found)
    protocols = own or chosen.protocols(supplied.benchmark, supplied.hint_names, judged=bool(judge))
    folder = optional_path(out)
    return score_images(
        chosen, supplied, protocols, paths, judging, out=folder, limit=limit, progress=progress
    )


def fit(
    tool: str,
    table: Place,
    *,
    out: Place,
    human: str = "mos_quality",
    correspondence: str | None = None,
    features: str = "classical",
    judge: str | None = None,
    crop: str | None = None,
    keep_prompts: bool = False,
    seed: int = 0,
    images: Place | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Fit an `aghi-qa` scorer to the ratings in a table of images, and save it as `out`.

    Returns its correlations on held-out images, as means over five 80/20 splits.
    """
    if tool != AghiQa.name:
        raise unknown("tool to fit", tool, [AghiQa.name])
    if (correspondence or crop) and not judge:
        raise InputError("only a judge reads the prompt or a crop. Name one with --judge SPEC.")
    return fitting.fit(
        AghiQa(crop=crop, keep_prompts=keep_prompts, seed=seed),
        Path(table).expanduser(),
        optional_path(images),
        {"quality": human} | ({"correspondence": correspondence} if correspondence else {}),
        features,
        open_judge(judge, concurrency, Budget(budget)) if judge else None,
        Path(out).expanduser(),
        progress,
    )
