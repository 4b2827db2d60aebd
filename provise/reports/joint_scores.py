"""Where runs differ: who wins, how far they make up for each other, and routing between them."""

from collections.abc import Sequence
from typing import Any

from provise.engine.summary import figure, percent
from provise.reports.reported_run import ReportedRun, answered_by_all
from provise.stats.combined import RoutedScores, independent_union
from provise.stats.grouped import GroupedScores, Weights
from provise.stats.intervals import Interval

Figure = dict[str, Any]


def _figure(key: str, value: float | None = None, interval: Interval | None = None) -> Figure:
    return {
        key: None if value is None else percent(value),
        f"{key}_interval": interval and list(map(percent, interval)),
    }


class JointScores:
    """On the samples that all of these runs answered."""

    def __init__(self, runs: Sequence[ReportedRun]) -> None:
        self._runs, samples = [str(run.folder.path) for run in runs], answered_by_all(runs)
        scores = {t: [(g, [s.score for s in own]) for g, own in ln] for t, ln in samples.items()}
        self._rights = {
            t: [(g, [s.right for s in own]) for g, own in ln] for t, ln in samples.items()
        }
        self._alone = [
            GroupedScores({t: [(g, own[place]) for g, own in ln] for t, ln in scores.items()})
            for place in range(len(runs))
        ]
        self._union = GroupedScores(
            {t: [(g, any(own)) for g, own in ln] for t, ln in self._rights.items()}
        )
        self._routed = RoutedScores(scores)

    def of(self, weights: Weights) -> Figure:
        """A figure is null if one of its tasks has no such sample."""
        known = self._union.covers(weights)
        scores = [percent(own.mean(weights)) if known else None for own in self._alone]
        best = max(score or 0 for score in scores)
        return {
            "scores": scores,
            "winner": self._runs[scores.index(best)] if scores.count(best) == 1 else None,
            **figure("union", self._union, weights),
            "union_by_chance": self._by_chance(weights) if known else None,
            **(self._rescues(weights) if len(self._runs) == 2 else {}),
            **(_figure("routed", *self._routed.of(weights)) if known else _figure("routed")),
        }

    def _by_chance(self, weights: Weights) -> float:
        unions = {t: independent_union([own for _, own in self._rights[t]]) for t in weights}
        return percent(sum(weight * unions[task] for task, weight in weights.items()))

    def _rescues(self, weights: Weights) -> Figure:
        """Of all the other's misses. This is no mean of tasks, as a task may have none."""
        samples = [sample for task in weights for sample in self._rights[task]]
        found: Figure = {}
        for key, own, other in (("a_rescues_b", 0, 1), ("b_rescues_a", 1, 0)):
            misses = [(group, right[own]) for group, right in samples if not right[other]]
            found |= figure(key, GroupedScores({"misses": misses}), {"misses": 1})
        return found
