"""Runs on the same data, sample by sample."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from provise.engine.summary import percent, scored_tasks
from provise.reports.combined import Combined
from provise.reports.sides import (
    Figure,
    SampleScore,
    Side,
    answered_by_all,
    compared_figures,
    every_figure,
    load_sides,
)
from provise.stats.grouped import GroupedScores, Weights
from provise.stats.paired import PairedScores, holm
from provise.store.records import RunRecord

_WHO = {
    (True, True): "both_right",
    (True, False): "only_a_right",
    (False, True): "only_b_right",
    (False, False): "neither_right",
}


class _Comparison:
    def __init__(self, a: Side, b: Side) -> None:
        groups = a.groups
        self._pairs: dict[str, list[tuple[str, SampleScore, SampleScore]]] = {}
        self._left_out: dict[str, int] = {}
        for task in scored_tasks(a.record):
            first, second = a.scores[task], b.scores[task]
            paired = answered_by_all((a, b), task)
            self._pairs[task] = [(groups[name], first[name], second[name]) for name in paired]
            self._left_out[task] = len((a.errors[task] | b.errors[task]).difference(paired))
        scores = {t: [(g, x.score, y.score) for g, x, y in p] for t, p in self._pairs.items()}
        self._paired = PairedScores(scores)
        self._alone = {
            key: GroupedScores({t: [(g, pick(x, y)) for g, x, y in p] for t, p in scores.items()})
            for key, pick in (("a", _first), ("b", _second), ("together", max))
        }

    def of(self, weights: Weights) -> Figure:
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
    """Of two runs, their comparison. Of more, that of every pair, and what they reach together."""
    sides = load_sides(paths)
    pairs = tested_pairs(sides)
    for pair, two in zip(pairs, combinations(sides, 2), strict=True):
        add_combined(pair, *two)
    if len(pairs) == 1:
        return pairs[0]
    return {
        "format": "provise.comparisons.v1",
        "benchmark": pairs[0]["benchmark"],
        "runs": [side.described() for side in sides],
        **every_figure(sides[0].record, Combined(sides).of),
        "pairs": pairs,
        "warnings": [
            f"{pair['a']['run']} and {pair['b']['run']}: {warning}"
            for pair in pairs
            for warning in pair["warnings"]
        ],
    }


def tested_pairs(sides: Sequence[Side]) -> list[dict[str, Any]]:
    """In the order of `itertools.combinations`. Several get Holm's p for their overall scores."""
    pairs = [tested_pair(a, b) for a, b in combinations(sides, 2)]
    if len(pairs) > 1:
        _add_holm([pair["overall"] for pair in pairs])
    return pairs


def tested_pair(a: Side, b: Side) -> dict[str, Any]:
    figures = every_figure(a.record, _Comparison(a, b).of)
    _add_holm(list(figures["tasks"].values()))
    return {
        "format": "provise.comparison.v1",
        "benchmark": a.record.benchmark,
        "a": a.described(),
        "b": b.described(),
        **figures,
        "warnings": list(_warnings(a.record, b.record, figures["overall"]["left_out"])),
    }


def add_combined(pair: dict[str, Any], a: Side, b: Side) -> dict[str, Any]:
    combined = compared_figures(every_figure(a.record, Combined((a, b)).of))
    for (*_, figure), (*_, more) in zip(compared_figures(pair), combined, strict=True):
        figure.update(more)
    return pair


def _add_holm(figures: Sequence[dict[str, Any]]) -> None:
    tested = {str(n): f["p_value"] for n, f in enumerate(figures) if f["p_value"] is not None}
    adjusted = holm(tested)
    for number, figure in enumerate(figures):
        figure["p_value_holm"] = adjusted.get(str(number))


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
