"""Checking images that already exist: GenSpace, AGHI-QA and VTL."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from provise.api.arguments import Place, name_or_path, optional_path
from provise.api.tools import addendum, only_for, warn_if_unscorable
from provise.core.errors import IncompleteError, InputError, unknown
from provise.core.files import write_whole, yaml_text
from provise.engine.budget import Budget
from provise.engine.calls import Caller
from provise.engine.models import frozen_judge, judge_name, open_judge
from provise.engine.plan import make_plan
from provise.engine.run import Addendum, Run, describe, execute
from provise.protocols.protocol import Protocol, load_protocol
from provise.store.run_folder import RunFolder
from provise.verifiers.aghi_qa import fitting
from provise.verifiers.aghi_qa import scorers as aghi_qa
from provise.verifiers.genspace import samples as genspace
from provise.verifiers.genspace.scorers import LocalPerception, no_scorer
from provise.verifiers.inputs import Given, gather
from provise.verifiers.supplied import Supply, serving, supplier
from provise.verifiers.tools import TOOLS
from provise.verifiers.vtl import samples as vtl
from provise.vision.subject import MaskMethod

_Scoring = tuple[Supply, Sequence[Protocol]]


def _genspace(
    given: Sequence[Given], own: Protocol | None, perception: str | None, *, judged: bool
) -> _Scoring:
    supply = genspace.supply(given)
    if perception:
        local = LocalPerception.parse(perception, judged=judged)
        protocols = local.protocols(supply.benchmark)
        local.load()
        return supply, protocols
    if not (own or judged or any("scene" in supply.hints(name) for name in supply.images)):
        raise no_scorer(scenes=True)
    return supply, [own or load_protocol("genspace_judge" if judged else "genspace_scenes")]


def _aghi_qa(
    given: Sequence[Given], own: Protocol | None, crop: str | None, *, judged: bool
) -> _Scoring:
    if not (own or judged):
        raise InputError(
            "AGHI-QA needs a scorer. Name a VLM with --judge SPEC, or make one from your own "
            "ratings with `provise fit aghi-qa` and pass it as --scorer FILE."
        )
    return aghi_qa.supply(given), [own or aghi_qa.judged(crop)]


def _vtl(
    given: Sequence[Given], own: Protocol | None, mask: str | None, masks: Path | None
) -> _Scoring:
    if mask is not None and mask not in get_args(MaskMethod):
        raise InputError(f"{unknown('--mask', mask, get_args(MaskMethod))} For your own: --masks.")
    supply, masked = vtl.supply(given, masks)
    return supply, [own or vtl.protocol(mask, masked=masked)]


def _scorer(place: Place, tool: str, *, masked: bool) -> Protocol:
    protocol = load_protocol(name_or_path(place))
    if not any(step.component.output is TOOLS[tool].step for step in protocol.parser.steps):
        raise InputError(f"{place} uses none of {tool}'s components. Name a scorer that does.")
    if masked and "subject_mask" not in protocol.spec.hints:
        raise InputError(f"{place} reads no `subject_mask`. Leave out --masks, or --scorer.")
    return protocol


def _execute(
    scoring: _Scoring,
    paths: Sequence[Path],
    judge: Caller | None,
    out: Path | None,
    limit: int | None,
    progress: bool,
    figures: Addendum,
) -> Run:
    supply, protocols = scoring
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1. Leave it out to check everything.")
    tasks = supply.benchmark.by_task()
    samples = tuple(sample for part in tasks.values() for sample in part[:limit])
    benchmark = supply.benchmark.model_copy(update={"samples": samples})
    own = [serving(protocols[0], list(tasks))] if len(protocols) == 1 else protocols
    try:
        plan = make_plan(benchmark, own=own, judge=judge_name(judge.record) if judge else None)
    except InputError as error:  # The router goes on to name options that only `run` has.
        raise type(error)(str(error).splitlines()[0]) from None
    reason = "chosen by the options of `provise verify`"
    plan = replace(
        plan, tasks={n: t.model_copy(update={"reason": reason}) for n, t in plan.tasks.items()}
    )
    warn_if_unscorable(plan)
    caller = supplier(supply, paths, judge.budget if judge else Budget())
    return execute(plan, describe(plan, caller, judge, 1), caller, judge, out, progress, figures)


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
    """Score images, folders, tables or runs with `vtl`, `genspace` or `aghi-qa`.

    The result is a run like any other. Its `images` has a row for each image.
    """
    if tool not in TOOLS:
        raise unknown("tool", tool, TOOLS)
    only_for("genspace", tool, perception=perception)
    only_for("aghi-qa", tool, crop=crop)
    only_for("vtl", tool, mask=mask, masks=masks, semantic=semantic)
    if scorer and (perception or crop or mask):
        raise InputError("--scorer says how to score. Leave out --perception, --crop and --mask.")
    own = _scorer(scorer, tool, masked=masks is not None) if scorer else None
    if judge and not (own.parser.needs_judge if own else tool != "vtl"):
        raise InputError(f"{scorer or tool} asks no VLM. Leave out --judge.")
    judge = judge or frozen_judge([own] if own else [])
    judging = open_judge(judge, concurrency, Budget(budget)) if judge else None
    figures, mask_folder = addendum(optional_path(semantic)), optional_path(masks)
    paths = [Path(each).expanduser() for each in inputs]
    given = gather(paths, optional_path(images), [mask_folder] if mask_folder else [])
    if tool == "genspace":
        scoring = _genspace(given, own, perception, judged=bool(judge))
    elif tool == "aghi-qa":
        scoring = _aghi_qa(given, own, crop, judged=bool(judge))
    else:
        scoring = _vtl(given, own, mask, mask_folder)
    return _execute(scoring, paths, judging, optional_path(out), limit, progress, figures)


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
    if tool != "aghi-qa":
        raise unknown("tool to fit", tool, ["aghi-qa"])
    if (correspondence or crop) and not judge:
        raise InputError("only a judge reads the prompt or a crop. Name one with --judge SPEC.")
    if seed < 0:
        raise InputError(f"--seed is {seed}. Give 0 or more.")
    path, file = Path(table).expanduser(), Path(out).expanduser()
    fitting.check_replaceable(file)
    given = fitting.listed_in(path, optional_path(images))
    columns = {"quality": human} | ({"correspondence": correspondence} if correspondence else {})
    ratings = {name: fitting.ratings_of(path, column, given) for name, column in columns.items()}
    rated = [each for each in given if any(each.entry.id in known for known in ratings.values())]
    prompted = "--keep-prompts" if keep_prompts else "--correspondence" if correspondence else None
    fitting.check_prompts(rated, prompted, judged=bool(judge))
    groups = fitting.groups_of(rated, keep_prompts=keep_prompts)
    judging = open_judge(judge, concurrency, Budget(budget)) if judge else None
    links = [*fitting.feature_links(features), *(aghi_qa.judging(crop) if judge else ())]
    scoring = aghi_qa.supply(rated), [fitting.measuring(links)]
    run = _execute(scoring, [path], judging, None, None, progress, addendum(None))
    for cause in run.summary["error_causes"][:1]:
        raise IncompleteError(
            f"{run.summary['error']} images could not be measured, so nothing was fitted. The "
            f"first, {cause['first_id']}: {cause['reason']} The same command tries them again."
        )
    measured = fitting.features_in(RunFolder(run.path).results())
    heads, figures = {}, {}
    for name, known in ratings.items():
        heads[name], figures[name] = fitting.fitted(measured, known, groups, seed)
    named = judge_name(judging.record) if judging else None
    data = fitting.frozen_scorer(links, heads, named, figures["quality"])
    write_whole(file, yaml_text(data))
    return {
        "scorer": str(file),
        "digest": data["frozen"]["digest"],
        **figures["quality"],
        "correspondence": figures.get("correspondence"),
        "unrated": len(given) - len(rated),
        "not_measured": len(rated) - len(measured),
        "run": str(run.path),
    }
