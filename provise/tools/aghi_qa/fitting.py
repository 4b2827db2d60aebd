"""Fit a scorer to a user's ratings, measure it on held-out images, and freeze it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, cast

import numpy as np

from provise.benchmarks.own_images import is_table
from provise.core.errors import IncompleteError, InputError, unknown, within
from provise.core.files import check_replaceable, read_bytes, write_keeping
from provise.core.hashing import digest_bytes
from provise.core.tables import read_table
from provise.core.yaml_files import yaml_text
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import judge_name
from provise.metrics.base import MEASURING_METRICS
from provise.models.local.weights import require_local
from provise.protocols.digests import sealed
from provise.protocols.freezing import frozen_data
from provise.protocols.protocol import Protocol
from provise.stats.correlation import MEASURES
from provise.stats.splits import splits
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.tools.aghi_qa.baseline import generator_baseline, within_generators
from provise.tools.aghi_qa.quality import quality_features
from provise.tools.aghi_qa.ridge import FEWEST_ROWS, Ridge, fit_ridge
from provise.tools.aghi_qa.scorers import Link, chained, judging
from provise.tools.aghi_qa.tool import AghiQa
from provise.verification.agreement.missing_codes import refuse_codes
from provise.verification.figures import Figures
from provise.verification.inputs import InputImage, gather
from provise.verification.runs import score_images

NAME = "fitted_scorer"
_FEATURES = {
    "classical": ["classical_features"],
    "learned": ["classical_features", "learned_features"],
}
_FEWEST = 2 * FEWEST_ROWS  # So that a training part can be fitted, and a test part ranked.
Ratings = dict[str, float]  # By the image's id.


def fit(
    tool: AghiQa,
    table: Path,
    images: Path | None,
    columns: Mapping[str, str],
    features: str,
    judge: Caller | None,
    out: Path,
    progress: bool,
) -> dict[str, Any]:
    """`columns` names the table's ratings of `quality`, and any of `correspondence`."""
    check_replaceable(out, f"name: {NAME}")
    given = listed_in(table, images)
    ratings = {name: ratings_of(table, column, given) for name, column in columns.items()}
    rated = [each for each in given if any(each.entry.id in known for known in ratings.values())]
    prompted = "--correspondence" if "correspondence" in columns else None
    check_prompts(rated, "--keep-prompts" if tool.keep_prompts else prompted, judged=bool(judge))
    groups = groups_of(rated, keep_prompts=tool.keep_prompts)
    links = [*feature_links(features), *(judging(tool.crop) if judge else ())]
    path = score_images(
        tool, tool.supply(rated), [measuring(links)], [table], judge, progress=progress
    )
    summary = (run := RunFolder(path)).summary()
    if not summary["complete"]:
        cause = summary["error_causes"][0]
        raise IncompleteError(
            f"{summary['error']} images could not be measured, so nothing was fitted. The "
            f"first, {cause['first_id']}: {cause['reason']} The same command tries them again."
        )
    measured = features_in(run.results())
    heads, figures, makers = {}, {}, {each.entry.id: each.generator for each in rated}
    for name, known in ratings.items():
        heads[name], figures[name] = fitted(measured, known, groups, tool.seed, makers)
    named = judge_name(judge.record) if judge else None
    data = frozen_scorer(links, heads, named, figures["quality"])
    write_keeping(out, yaml_text(data))
    return {
        "scorer": str(out),
        "digest": data["frozen"]["digest"],
        **figures["quality"],
        "correspondence": figures.get("correspondence"),
        "unrated": len(given) - len(rated),
        "not_measured": len(rated) - len(measured),
        "run": str(run.path),
    }


def listed_in(table: Path, images: Path | None) -> list[InputImage]:
    if table.exists() and not is_table(table):
        raise InputError(f"{table} is no table. Name a CSV, Excel, JSON or Parquet file.")
    return gather([table], images)


def ratings_of(table: Path, column: str, images: Sequence[InputImage]) -> Ratings:
    rows, values = list(read_table(table)), []
    for row in rows:
        with within(row.place):
            values.append(row.number(column))
    refuse_codes(rows, column, values)
    ratings = {i.entry.id: v for i, v in zip(images, values, strict=True) if v is not None}
    if len(ratings) < _FEWEST or len(set(ratings.values())) == 1:
        raise InputError(
            f"{table} has {len(ratings)} ratings in `{column}`, of {len(set(ratings.values()))} "
            f"different values. A fit needs at least {_FEWEST} that are not all the same."
        )
    return ratings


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
        if keep_prompts:
            links.append(given.prompt())
        for link in (image := f"id {given.entry.id}", *links):
            alike.add(link)
            alike.merge(image, link)
    names = {link: name for group in alike.subsets() for name in [min(group)] for link in group}
    return {given.entry.id: names[f"id {given.entry.id}"] for given in images}


def feature_links(features: str) -> list[Link]:
    if features not in _FEATURES:
        raise unknown("--features", features, _FEATURES)
    if features == "learned":
        require_local()
    return [(use, {}) for use in _FEATURES[features]]


def measuring(links: Sequence[Link]) -> Protocol:
    any_feature = next(iter(quality_features(np.zeros((1, 1, 3), np.uint8))))
    description = "The features of each image, for fitting a scorer."
    return chained("scorer_features", description, [*links, ("kept_features", {})], any_feature)


def features_in(results: Iterable[Result]) -> dict[str, Mapping[str, float]]:
    return {
        result.id: cast(dict[str, float], result.findings["features"])
        for result in results
        if "features" in result.findings
    }


def fitted(
    features: Mapping[str, Mapping[str, float]],
    ratings: Ratings,
    groups: Mapping[str, str],
    seed: int,
    generators: Mapping[str, str] = {},
) -> tuple[Ridge, dict[str, Any]]:
    """The head from all the images, and how heads from four fifths of them rank the rest."""
    names = sorted(ratings.keys() & features.keys())

    def head(part: Sequence[str]) -> Ridge:
        rated = [ratings[name] for name in part]
        return fit_ridge([features[name] for name in part], rated, [groups[name] for name in part])

    whole, trials = head(names), []
    parts = splits(len(names), [groups[name] for name in names], seed)
    truth = np.array([ratings[name] for name in names])
    sums, times = np.zeros((2, len(names)))
    for train, test in parts:
        with within("in an 80/20 split"):
            ridge = head([names[n] for n in train])
        predicted = [ridge.predict(features[names[n]]) for n in test]
        trials.append({name: measure(predicted, truth[test]) for name, measure in MEASURES.items()})
        # A training part's mean is low just where its test part's is high, which is no skill.
        sums[test] += predicted - truth[train].mean()
        times[test] += 1
    figures: dict[str, Any] = {"rated": len(names), "penalty": whole.penalty}
    for name in MEASURES:
        values = [value for trial in trials if (value := trial[name]) is not None]
        defined = len(values) == len(trials)
        figures[name] = fmean(values) if defined else None
        figures[f"{name}_spread"] = stdev(values) if defined else None
    makers = np.array([generators.get(name, "") for name in names])
    held_out = np.where(times, sums / times.clip(1), np.nan)
    return whole, figures | {
        "generator_baseline": generator_baseline(truth, makers, parts),
        "generators": within_generators(held_out, truth, makers),
        "splits": trials,
    }


def frozen_scorer(
    links: Sequence[Link], heads: Mapping[str, Ridge], judge: str | None, figures: Figures
) -> dict[str, Any]:
    """A frozen protocol, with the weights in it as plain numbers."""
    params = {"heads": {name: head.model_dump() for name, head in heads.items()}}
    description = "A ridge head on image features, fitted to a user's ratings."
    protocol = chained(NAME, description, [*links, ("fitted_ratings", params)], "quality")
    data = frozen_data(protocol, "people", MEASURING_METRICS, judge)
    held_out = "undefined" if figures["srcc"] is None else f"{figures['srcc']:.3f}"
    rationale = f"Fitted to {figures['rated']} ratings. SRCC on held-out images: {held_out}."
    if (baseline := (figures["generator_baseline"] or {}).get("srcc")) is not None:
        rationale += f" The generator's name alone gives {baseline:.3f}."
    return sealed(data | {"frozen": {"rationale": rationale, **data["frozen"]}})
