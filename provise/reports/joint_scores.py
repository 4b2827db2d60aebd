"""Where runs differ: who wins, how far they make up for each other, and routing between them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

from provise.engine.summary import figure, percent, scored_tasks
from provise.reports.reported_run import ReportedRun
from provise.stats.combined import RoutedScores, Scores, independent_union
from provise.stats.grouped import GroupedScores, Weights
from provise.stats.paired import PairedScores

Figure = dict[str, Any]
ByTask = Mapping[str, Sequence[Scores]]

_WHO = {
    (True, True): "both_right",
    (True, False): "only_a_right",
    (False, True): "only_b_right",
    (False, False): "neither_right",
}


def _picked(tasks: ByTask, pick: Callable[[Sequence[float]], float]) -> GroupedScores:
    """With one score for each sample, which `pick` takes from those of the runs."""
    return GroupedScores(
        {task: [(group, pick(own)) for group, own in samples] for task, samples in tasks.items()}
    )


class JointScores:
    """On the samples that all of these runs answered. A figure is null if a task of it has none."""

    def __init__(self, runs: Sequence[ReportedRun]) -> None:
        self._runs = runs
        self._scores: dict[str, list[Scores]] = {task: [] for task in scored_tasks(runs[0].record)}
        self._rights: dict[str, list[Scores]] = {task: [] for task in self._scores}
        for task in self._scores:
            for name in sorted(set.intersection(*(set(run.scores[task]) for run in runs))):
                group, answers = runs[0].groups[name], [run.scores[task][name] for run in runs]
                self._scores[task].append((group, [answer.score for answer in answers]))
                self._rights[task].append((group, [answer.right for answer in answers]))
        errors = {(r.task, r.id) for run in runs for r in run.results if r.outcome == "error"}
        self._left_out = Counter(
            task for task, name in errors if any(name not in run.scores[task] for run in runs)
        )
        self._alone = [_picked(self._scores, itemgetter(place)) for place in range(len(runs))]
        self._best, self._union = _picked(self._scores, max), _picked(self._rights, any)

    @cached_property
    def _paired(self) -> PairedScores:
        return PairedScores(
            {task: [(g, a, b) for g, (a, b) in own] for task, own in self._scores.items()}
        )

    @cached_property
    def _routed(self) -> RoutedScores:
        """Its resampling is slow, and a report's table of differences does not need it."""
        return RoutedScores(self._scores)

    def _means(self, weights: Weights) -> list[float | None]:
        return [percent(own.mean(weights)) if own.covers(weights) else None for own in self._alone]

    def _rights_in(self, weights: Weights) -> list[Scores]:
        """A benchmark's official figure may weigh a task that is not scored."""
        return [sample for task in weights for sample in self._rights.get(task, ())]

    def difference(self, weights: Weights) -> Figure:
        """Of two runs: the paired test, and who is right on how many samples."""
        found, (a, b) = self._paired.difference(weights), self._means(weights)
        who = Counter(tuple(rights) for _, rights in self._rights_in(weights))
        return {
            "difference": found and percent(found.difference),
            "interval": found and list(map(percent, found.interval)),
            "p_value": found and found.p_value,
            "test": found and found.test,
            "a": a,
            "b": b,
            **figure("together", self._best, weights),
            "pairs": who.total(),
            "left_out": sum(self._left_out[task] for task in weights),
            **{name: who[rights] for rights, name in _WHO.items()},
        }

    def combined(self, weights: Weights) -> Figure:
        """Who wins, and what the runs reach together."""
        known, scores = self._union.covers(weights), self._means(weights)
        best = max(score or 0 for score in scores)
        winner = self._runs[scores.index(best)] if scores.count(best) == 1 else None
        routed = self._routed.of(weights) if known else None
        return {
            "scores": scores,
            "winner": winner and str(winner.folder.path),
            **figure("union", self._union, weights),
            "union_by_chance": self._by_chance(weights) if known else None,
            **(self._rescues(weights) if len(self._runs) == 2 else {}),
            "routed": routed and percent(routed[0]),
            "routed_interval": routed and list(map(percent, routed[1])),
        }

    def _by_chance(self, weights: Weights) -> float:
        unions = {t: independent_union([own for _, own in self._rights[t]]) for t in weights}
        return percent(sum(weight * unions[task] for task, weight in weights.items()))

    def _rescues(self, weights: Weights) -> Figure:
        """Of all the other's misses. This is no mean of tasks, as a task may have none."""
        samples, found = self._rights_in(weights), Figure()
        for key, own, other in (("a_rescues_b", 0, 1), ("b_rescues_a", 1, 0)):
            misses = [(group, right[own]) for group, right in samples if not right[other]]
            found |= figure(key, GroupedScores({"misses": misses}), {"misses": 1})
        return found
