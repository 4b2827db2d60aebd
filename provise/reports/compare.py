"""Runs on the same data, two at a time and sample by sample."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from provise.core.errors import InputError
from provise.engine.summary import (
    counts_in_score,
    groups_of,
    level_weights,
    official_weights,
    percent,
    scored_tasks,
)
from provise.reports.figures import Kind, checked_summary, protocol_notes
from provise.stats.grouped import GroupedScores, Weights, equally
from provise.stats.paired import PairedScores, holm
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder

_WHO = {
    (True, True): "both_right",
    (True, False): "only_a_right",
    (False, True): "only_b_right",
    (False, False): "neither_right",
}


@dataclass(frozen=True)
class _SampleScore:
    """A model on one sample, over its repeats. It is right if it was in most of them."""

    score: float
    right: bool


class _Side:
    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.record, self.summary = self.folder.record(), checked_summary(self.folder)
        self.errors: defaultdict[str, set[str]] = defaultdict(set)
        tries: defaultdict[tuple[str, str], list[tuple[float, bool]]] = defaultdict(list)
        for result in self.folder.results():
            if counts_in_score(result):
                tries[result.task, result.id].append(
                    (result.score or 0, result.outcome == "correct")
                )
            elif result.outcome == "error":
                self.errors[result.task].add(result.id)
        self.scores: defaultdict[str, dict[str, _SampleScore]] = defaultdict(dict)
        for (task, name), own in tries.items():
            score, right = map(fmean, zip(*own, strict=True))
            self.scores[task][name] = _SampleScore(score, right > 0.5)

    @cached_property
    def groups(self) -> dict[str, str]:
        return groups_of(self.folder.benchmark())

    def described(self) -> dict[str, Any]:
        facts = {key: self.summary[key] for key in ("model", "answer", "control", "complete")}
        notes = list(protocol_notes(self.summary))
        named = {"name": self.record.name} if self.record.name else {}
        return {"run": str(self.folder.path), **named, **facts, "notes": notes}


class _Comparison:
    def __init__(self, a: _Side, b: _Side) -> None:
        groups = a.groups
        self._pairs: dict[str, list[tuple[str, _SampleScore, _SampleScore]]] = {}
        self._left_out: dict[str, int] = {}
        for task in scored_tasks(a.record):
            first, second = a.scores[task], b.scores[task]
            paired = sorted(first.keys() & second.keys())
            self._pairs[task] = [(groups[name], first[name], second[name]) for name in paired]
            self._left_out[task] = len((a.errors[task] | b.errors[task]).difference(paired))
        scores = {t: [(g, x.score, y.score) for g, x, y in p] for t, p in self._pairs.items()}
        self._paired = PairedScores(scores)
        self._alone = {
            key: GroupedScores({t: [(g, pick(x, y)) for g, x, y in p] for t, p in scores.items()})
            for key, pick in (("a", _first), ("b", _second), ("together", max))
        }

    def of(self, weights: Weights) -> dict[str, Any]:
        found = self._paired.difference(weights)
        pairs = [pair for task in weights for pair in self._pairs.get(task, ())]
        who = [_WHO[x.right, y.right] for _, x, y in pairs]
        return {
            "difference": found and percent(found.difference),
            "interval": found and list(map(percent, found.interval)),
            "p_value": found and found.p_value,
            "test": found and found.test,
            **{key: found and percent(own.mean(weights)) for key, own in self._alone.items()},
            "together_interval": found
            and list(map(percent, self._alone["together"].interval(weights))),
            "pairs": len(pairs),
            "left_out": sum(self._left_out.get(task, 0) for task in weights),
            **{name: who.count(name) for name in _WHO.values()},
        }


def _first(a: float, b: float) -> float:
    return a


def _second(a: float, b: float) -> float:
    return b


def compare(paths: Sequence[Path]) -> dict[str, Any]:
    """Of two runs, their comparison. Of more, that of every pair."""
    pairs = compare_pairs(paths)
    if len(pairs) == 1:
        return pairs[0]
    return {
        "format": "provise.comparisons.v1",
        "benchmark": pairs[0]["benchmark"],
        "runs": [pairs[0]["a"], *(pair["b"] for pair in pairs[: len(paths) - 1])],
        "pairs": pairs,
        "warnings": [
            f"{pair['a']['run']} and {pair['b']['run']}: {warning}"
            for pair in pairs
            for warning in pair["warnings"]
        ],
    }


def compare_pairs(paths: Sequence[Path]) -> list[dict[str, Any]]:
    """In the order of `itertools.combinations`. Several get Holm's p for their overall scores."""
    sides = list(map(_Side, paths))
    for side in sides[1:]:
        _check_same_data(sides[0], side)
    pairs = [_pair(a, b) for a, b in combinations(sides, 2)]
    if len(pairs) > 1:
        _add_holm([pair["overall"] for pair in pairs])
    return pairs


def _add_holm(figures: Sequence[dict[str, Any]]) -> None:
    tested = {str(n): f["p_value"] for n, f in enumerate(figures) if f["p_value"] is not None}
    adjusted = holm(tested)
    for number, figure in enumerate(figures):
        figure["p_value_holm"] = adjusted.get(str(number))


def _check_same_data(a: _Side, b: _Side) -> None:
    first, second = a.folder.path, b.folder.path
    if a.record.data_digest != b.record.data_digest:
        raise InputError(
            f"these runs are on different data: {first} has {a.record.samples} samples of "
            f"{a.record.benchmark}, and {second} has {b.record.samples} of {b.record.benchmark}, "
            "with another digest. Run both on one benchmark, with the same --task and --limit."
        )


def _pair(a: _Side, b: _Side) -> dict[str, Any]:
    if not (names := scored_tasks(a.record)):
        raise InputError("these runs have no scored task, so there is nothing to compare.")
    comparison = _Comparison(a, b)
    tasks = {name: comparison.of({name: 1}) for name in names}
    _add_holm(list(tasks.values()))
    overall, official = comparison.of(equally(names)), {}
    if a.record.official:
        figure = comparison.of(official_weights(a.record))
        official = {"official": figure, "official_name": a.record.official.name}
    return {
        "format": "provise.comparison.v1",
        "benchmark": a.record.benchmark,
        "a": a.described(),
        "b": b.described(),
        "overall": overall,
        **official,
        "levels": {name: comparison.of(w) for name, w in level_weights(a.record).items()},
        "tasks": tasks,
        "warnings": list(_warnings(a.record, b.record, overall["left_out"])),
    }


def compared_figures(pair: Mapping[str, Any]) -> Iterator[tuple[Kind, str, Mapping[str, Any]]]:
    """Each figure of one comparison, with its kind and name."""
    yield from (("task", name, task) for name, task in pair["tasks"].items())
    yield from (("level", name, level) for name, level in pair["levels"].items())
    yield "overall", "overall", pair["overall"]
    if "official" in pair:
        yield "official", f"official: {pair['official_name']}", pair["official"]


def _warnings(a: RunRecord, b: RunRecord, left_out: int) -> Iterator[str]:
    if a.answer != b.answer:
        yield "One run drew its answers and the other wrote them, so their protocols differ."
    elif other := [name for name, task in a.tasks.items() if task.digest != b.tasks[name].digest]:
        yield (
            f"The runs used different protocols or judges for {', '.join(other)}. A difference "
            "there may come from the protocol and not from the model."
        )
    if left_out:
        yield f"Samples left out, for an error on either side: {left_out}."
