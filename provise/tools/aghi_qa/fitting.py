"""Fit a scorer to a user's ratings, measure it on held-out images, and freeze it."""

import logging
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from statistics import fmean
from typing import Any, cast

from provise.benchmarks.own_images import is_table
from provise.core.errors import IncompleteError, InputError, unknown
from provise.core.files import check_replaceable, read_bytes, write_keeping
from provise.core.hashing import digest_bytes
from provise.core.yaml_files import yaml_text
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import judge_name
from provise.metrics.base import MEASURING_METRICS
from provise.models.local.perception import MATCHER, TOOL_DETECTOR
from provise.models.local.weights import Weights, has_local, require_local
from provise.protocols.digests import sealed
from provise.protocols.freezing import frozen_data
from provise.store.run_folder import RunFolder
from provise.tools.aghi_qa.baseline import FEWEST_PROMPTS
from provise.tools.aghi_qa.body_parts import LIMB, LIMBS, columns_of, labels_in, majority
from provise.tools.aghi_qa.components import PARTS, SCORES
from provise.tools.aghi_qa.heads import Measured, VotesById, label_head, rating_head
from provise.tools.aghi_qa.ridge import FEWEST_ROWS, Ridge
from provise.tools.aghi_qa.scorers import Link, chained, judging
from provise.tools.aghi_qa.tool import AghiQa
from provise.verification.agreement.missing_codes import ratings_in
from provise.verification.agreement.raters import by_image
from provise.verification.agreement.sheet import Sheet
from provise.verification.figures import Figures
from provise.verification.inputs import InputImage, gather
from provise.verification.runs import score_images

log = logging.getLogger(__name__)
NAME = "fitted_scorer"
QUALITY, CORRESPONDENCE = "mos_quality", "mos_correspondence"  # The usual columns.
_FEATURES = ("classical", "learned")
_MEASURING = "The features of each image, for fitting a scorer."
_FEWEST = 2 * FEWEST_ROWS  # So that a training part can be fitted, and a test part ranked.


def fit(
    tool: AghiQa,
    table: Path,
    images: Path | None,
    human: str,
    correspondence: str | None,
    features: str | None,
    judge: Caller | None,
    out: Path,
    progress: bool,
) -> dict[str, Any]:
    check_replaceable(out, f"name: {NAME}")
    if features not in (None, *_FEATURES):
        raise unknown("--features", features, _FEATURES)
    learned = features == "learned" if features else has_local()
    if correspondence and not (learned or judge):
        raise InputError(
            "classical features do not read the prompt. Use --features learned, or --judge SPEC."
        )
    listed = {each.entry.place: each for each in listed_in(table, images)}
    sheet = by_image(Sheet.read(table))
    if again := [row.place for row in sheet.rows if row.place not in listed]:
        raise InputError(
            f"{again[0]} has an earlier row's image, under another name, generator or repeat. "
            "Make those cells the same for each image, or remove their column."
        )
    given = [listed[row.place] for row in sheet.rows]
    if (learned or judge) and all(each.prompt() for each in given):
        correspondence = correspondence or sheet.find([CORRESPONDENCE])
    votes = _votes(sheet, given, human, correspondence, with_parts=learned or bool(judge))
    rated = [each for each in given if any(each.entry.id in known for known in votes.values())]
    prompted = "--correspondence" if correspondence else None
    check_prompts(rated, "--keep-prompts" if tool.keep_prompts else prompted, judged=bool(judge))
    if (keep_prompts := tool.keep_prompts) is None:
        keep_prompts = len({each.prompt() for each in rated} - {""}) >= FEWEST_PROMPTS

    links = learned_links(votes.keys()) if learned else [("classical_features", {})]
    links += judging(tool.crop) if judge else ()
    any_feature = "image:0" if learned else "exposure"  # A protocol needs an answer.
    protocol = chained("scorer_features", _MEASURING, [*links, ("kept_features", {})], any_feature)
    path = score_images(tool, tool.supply(rated), [protocol], [table], judge, progress=progress)
    found, makers = _features_of(RunFolder(path)), {e.entry.id: e.generator for e in rated}
    measured = Measured(found, groups_of(rated, keep_prompts=keep_prompts), makers, tool.seed)
    heads, figures = fitted_heads(measured, votes)
    data = frozen_scorer(links, heads, judge_name(judge.record) if judge else None, figures)
    write_keeping(out, yaml_text(data))
    return {
        "scorer": str(out),
        "digest": data["frozen"]["digest"],
        **figures,
        "features": "learned" if learned else "classical",
        "keep_prompts": keep_prompts,
        "unrated": len(given) - len(rated),
        "not_measured": len(rated) - len(found),
        "run": str(path),
    }


def fitted_heads(
    measured: Measured, votes: Mapping[str, VotesById]
) -> tuple[dict[str, Ridge], dict[str, Any]]:
    """The figures of quality are top-level keys."""
    heads: dict[str, Ridge] = {}
    figures: dict[str, Any] = dict.fromkeys(("srcc", "plcc", "krcc", "generator_baseline"))
    figures |= {"correspondence": None, "parts": {}}
    for name, known in votes.items():
        if name in SCORES:
            heads[name], own = rating_head(measured, known, name)
            figures |= own if name == "quality" else {name: own}
        else:
            part, state = name.split("_")
            heads[name], own = label_head(measured, known, part)
            figures["parts"].setdefault(part, {})[state] = own
    return heads, figures


def listed_in(table: Path, images: Path | None) -> list[InputImage]:
    if table.exists() and not is_table(table):
        raise InputError(f"{table} is not a table. Name a CSV, Excel, JSON or Parquet file.")
    return gather([table], images)


def _votes(
    sheet: Sheet,
    images: Sequence[InputImage],
    human: str,
    correspondence: str | None,
    *,
    with_parts: bool,
) -> dict[str, VotesById]:
    """What the raters said, for each head that the table can train."""

    def by_id(votes: Sequence[Sequence[Any]]) -> VotesById:
        return {image.entry.id: own for image, own in zip(images, votes, strict=True) if own}

    found: dict[str, VotesById] = {}
    for part in PARTS:
        columns = columns_of(sheet, part, "human")
        columns = columns or (columns_of(sheet, LIMB, "human") if part in LIMBS else {})
        for state, votes in labels_in(sheet, columns, []).items():
            labels = [majority(own) for own in votes if own]
            if not with_parts:
                log.warning("`%s` needs --features learned or a judge.", columns[state])
            elif len(labels) < _FEWEST or len(set(labels)) == 1:
                log.warning("`%s` has too few labels that differ, so is left out.", columns[state])
            else:
                found[f"{part}_{state}"] = by_id(votes)
    needed = not found or human != QUALITY or sheet.find([human])
    for name, column in (("quality", needed and human), ("correspondence", correspondence)):
        if column:
            found[name] = by_id(ratings_in(sheet, column))
            values = [fmean(own) for own in found[name].values()]
            if len(values) < _FEWEST or len(set(values)) == 1:
                raise InputError(
                    f"{sheet.path} has {len(values)} ratings in `{column}`, of {len(set(values))} "
                    f"different values. A fit needs at least {_FEWEST} that are not all the same."
                )
    return found


def check_prompts(images: Sequence[InputImage], needed_by: str | None, *, judged: bool) -> None:
    """A judge rates correspondence only where there is a prompt, and a fit needs it everywhere."""
    bare = [given for given in images if not given.prompt()]
    if bare and (needed_by or (judged and len(bare) < len(images))):
        raise InputError(
            f"{bare[0].entry.place} has no `prompt`, which {needed_by or 'the judge'} needs. Add "
            "it, or remove the row."
        )


def groups_of(images: Sequence[InputImage], *, keep_prompts: bool) -> dict[str, str]:
    """The images that no split may divide: copies of one file, and if asked, one prompt's."""
    from scipy.cluster.hierarchy import DisjointSet

    alike: DisjointSet[str] = DisjointSet()
    for given in images:
        links = [digest_bytes(read_bytes(given.entry.path))]
        if keep_prompts and given.prompt():
            links.append(given.prompt())
        for link in (image := f"id {given.entry.id}", *links):
            alike.add(link)
            alike.merge(image, link)
    names = {link: name for group in alike.subsets() for name in [min(group)] for link in group}
    return {given.entry.id: names[f"id {given.entry.id}"] for given in images}


def learned_links(heads: Set[str]) -> list[Link]:
    """Each model is held at one revision, since a head means nothing on other features."""
    require_local()
    matcher = {"model": str(Weights.find(MATCHER))}
    links: list[Link] = [("matched_features", matcher)]
    if "quality" in heads:
        links.append(("detail_features", matcher))
    if heads - set(SCORES):
        links.append(("part_features", {"detector": str(Weights.find(TOOL_DETECTOR))}))
    return links


def _features_of(run: RunFolder) -> dict[str, Mapping[str, float]]:
    if not (summary := run.summary())["complete"]:
        cause = summary["error_causes"][0]
        raise IncompleteError(
            f"{summary['error']} images could not be measured, so nothing was fitted. The "
            f"first, {cause['first_id']}: {cause['reason']} Run the same command again to retry "
            "them."
        )
    return {
        result.id: cast(dict[str, float], result.findings["features"])
        for result in run.results()
        if "features" in result.findings
    }


def frozen_scorer(
    links: Sequence[Link], heads: Mapping[str, Ridge], judge: str | None, figures: Figures
) -> dict[str, Any]:
    """A frozen protocol, with the weights in it as plain numbers."""
    params = {"heads": {name: head.model_dump() for name, head in heads.items()}}
    description = "A ridge head on image features, fitted to a user's ratings."
    answer = next((name for name in SCORES if name in heads), f"{next(iter(heads))}_score")
    protocol = chained(NAME, description, [*links, ("fitted_ratings", params)], answer)
    data = frozen_data(protocol, "people", MEASURING_METRICS, judge)
    rationale = f"Fitted to people's ratings of {', '.join(heads)}."
    if figures["srcc"] is not None:
        rationale += f" SRCC of quality on held-out images: {figures['srcc']:.3f}."
    if (baseline := (figures["generator_baseline"] or {}).get("srcc")) is not None:
        rationale += f" The generator's name alone gives {baseline:.3f}."
    return sealed(data | {"frozen": {"rationale": rationale, **data["frozen"]}})
