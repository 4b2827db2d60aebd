"""Means of scores that come in groups, such as the repeats and the questions of one image."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from provise.stats.intervals import Interval, wilson

Array = NDArray[np.float64]
Weights = Mapping[str, float]

LARGEST_VARIANCE = 0.25  # Of a score in 0–1.
# A few groups may agree by chance, so their variance is pooled with that of two imaginary ones.
# With one, tasks of very unequal size are covered in under 94% of simulated runs.
_ADDED_GROUPS = 2


@dataclass(frozen=True)
class _GroupedTask:
    """For each group that a task touches: its number, its share of the task, and its mean."""

    groups: NDArray[np.intp]
    shares: Array
    means: Array
    mean: float
    size: int

    @classmethod
    def of(cls, groups: Sequence[int], scores: Sequence[float]) -> "_GroupedTask":
        touched, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        means = np.bincount(places, scores) / sizes
        return cls(touched, sizes / len(scores), means, float(np.mean(scores)), len(scores))

    @property
    def effective_groups(self) -> float:
        """Kish's effective number, which is lower where the groups differ in size."""
        return float(1 / (self.shares**2).sum())

    def residuals(self) -> Array:
        """What each group adds to the error of the mean, with Bell and McCaffrey's correction."""
        if len(self.groups) == 1:  # One group says nothing of the spread, so assume the worst.
            return np.full(1, LARGEST_VARIANCE**0.5)
        return np.asarray(self.shares * (self.means - self.mean) / np.sqrt(1 - self.shares))


class GroupedScores:
    """Each task's scores in 0–1, as (group, score). A group may reach across tasks.

    A figure is a weighted mean of task means, named by its weights, which sum to 1.
    `usual_variance` is what to expect of a group where there are too few to tell.
    """

    def __init__(
        self,
        tasks: Mapping[str, Sequence[tuple[str, float]]],
        *,
        usual_variance: float = LARGEST_VARIANCE,
    ) -> None:
        names = sorted({group for scores in tasks.values() for group, _ in scores})
        numbers = {name: number for number, name in enumerate(names)}
        self._size, self._usual_variance = len(names), usual_variance
        self._tasks = {
            task: _GroupedTask.of(
                [numbers[group] for group, _ in scores], [score for _, score in scores]
            )
            for task, scores in tasks.items()
            if scores
        }

    def covers(self, weights: Weights) -> bool:
        """Has every task of this figure a score?"""
        return bool(weights) and weights.keys() <= self._tasks.keys()

    def mean(self, weights: Weights) -> float:
        total = sum(weight * self._tasks[task].mean for task, weight in weights.items())
        return total / sum(weights.values())

    def by_group(self, weights: Weights, centre: float) -> Array:
        """What each group adds to the figure's distance from `centre`."""
        parts = np.zeros(self._size)
        for name, weight in weights.items():
            task = self._tasks[name]
            parts[task.groups] += weight * task.shares * (task.means - centre)
        return parts

    def method(self, task: str) -> str:
        own = self._tasks[task]
        independent = len(own.groups) == own.size
        return "wilson" if independent and np.isin(own.means, (0, 1)).all() else "korn-graubard"

    def interval(self, weights: Weights) -> Interval:
        """Wilson's 95% interval, at the number of independent trials that the scores are worth.

        No variance reveals a rare kind of group that the sample missed, so the interval also
        allows for as many of them as may go unseen, with a score of 0 or of 1.
        """
        mean, trials = self.mean(weights), self.trials(weights)
        low, high = wilson(mean * trials, trials)
        unseen = wilson(0, self._effective_groups(weights), 0.9)[1]  # One-sided, so 95%.
        return min(low, mean * (1 - unseen)), max(high, mean + (1 - mean) * unseen)

    def trials(self, weights: Weights) -> float:
        """Korn and Graubard's effective sample size: how many independent trials have the figure's
        variance, reduced where that variance is estimated from few groups."""
        groups, mean = self._effective_groups(weights), self.mean(weights)
        if len(weights) == 1 and self.method(next(iter(weights))) == "wilson":
            return groups
        from scipy.special import ndtri, stdtrit

        residuals = np.zeros(self._size)
        for name, weight in weights.items():
            residuals[self._tasks[name].groups] += weight * self._tasks[name].residuals()
        seen = min(self._degrees_of_freedom(weights), max(groups - 1, 1))
        added = _ADDED_GROUPS * self._usual_variance / groups
        variance = (seen * float(residuals @ residuals) + added) / (seen + _ADDED_GROUPS)
        doubt = float(stdtrit(seen + _ADDED_GROUPS, 0.975) / ndtri(0.975)) ** 2
        # At worst, each group is one trial that is wholly right or wrong.
        return max(groups, mean * (1 - mean) / variance / doubt)

    def _effective_groups(self, weights: Weights) -> float:
        shares = np.zeros(self._size)
        for name, weight in weights.items():
            shares[self._tasks[name].groups] += weight * self._tasks[name].shares
        return float(1 / (shares**2).sum())

    def _degrees_of_freedom(self, weights: Weights) -> float:
        """Satterthwaite's, from the tasks' sizes alone, so that a small task counts as uncertain
        even when its scores happen to agree."""
        sizes = np.array([self._tasks[task].effective_groups for task in weights])
        parts = np.array(list(weights.values())) ** 2 / sizes
        return float(parts.sum() ** 2 / (parts**2 / np.maximum(sizes - 1, 1)).sum())


def equally(tasks: Sequence[str]) -> dict[str, float]:
    """The weights under which each task counts once, whatever its size."""
    return {task: 1 / len(tasks) for task in tasks}
