"""Means of scores that come in groups, such as the repeats and the questions of one image."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from provise.stats.intervals import Interval, wilson

Array = NDArray[np.float64]
Weights = Mapping[str, float]

RESAMPLES = 2000  # A standard error is then within about 2% of its limit.
_CHUNK = 50  # Resamples at a time, so that memory does not grow with a run.
_SEED = 0
_LARGEST_SPREAD = 0.5  # The standard deviation of a score in 0–1 is at most this.


@dataclass(frozen=True)
class _Task:
    """For each group that a task touches: its number, its share of the task, and its mean."""

    groups: NDArray[np.intp]
    shares: Array
    means: Array
    mean: float
    size: int

    @classmethod
    def of(cls, groups: Sequence[int], scores: Sequence[float]) -> "_Task":
        touched, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        means = np.bincount(places, scores) / sizes
        return cls(touched, sizes / len(scores), means, float(np.mean(scores)), len(scores))

    def deviations(self, weights: Array) -> Array:
        """How far the mean moves under each column of weights on all the groups."""
        own = weights[self.groups]
        if len(own) == 1:  # One group says nothing of the spread, so assume the worst.
            return np.asarray((own[0] - 1) * _LARGEST_SPREAD)
        moved = np.einsum("g,gr->r", self.shares * (self.means - self.mean), own)
        size = 1 / (self.shares**2).sum()
        # Resampling n groups understates the variance of their mean by (n − 1) / (n + 1).
        correction = np.sqrt((size + 1) / (size - 1))
        return np.asarray(correction * moved / np.einsum("g,gr->r", self.shares, own))


class GroupedScores:
    """Each task's scores in 0–1, as (group, score). A group may reach across tasks.

    A figure is a weighted mean of task means, named by its weights, which sum to 1.
    """

    def __init__(self, tasks: Mapping[str, Sequence[tuple[str, float]]], repeats: int = 1) -> None:
        names = sorted({group for scores in tasks.values() for group, _ in scores})
        numbers = {name: number for number, name in enumerate(names)}
        self._size, self._repeats = len(names), repeats
        self._tasks = {
            task: _Task.of([numbers[group] for group, _ in scores], [score for _, score in scores])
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
        return "wilson" if independent and np.isin(own.means, (0, 1)).all() else "bootstrap"

    def interval(self, weights: Weights) -> Interval:
        """Wilson's 95% interval, at the number of independent trials that the scores are worth."""
        trials = self.trials(weights)
        return wilson(self.mean(weights) * trials, trials)

    def trials(self, weights: Weights) -> float:
        """How many independent trials a figure is worth.

        The percentiles of a bootstrap are too close for small tasks, and coincide where every
        answer is right. So the bootstrap gives only the variance, and that gives the trials.
        """
        mean, groups = self.mean(weights), self._groups(weights)
        if len(weights) == 1 and self.method(next(iter(weights))) == "wilson":
            return groups
        moves = sum(weight * self._deviations[task] for task, weight in weights.items())
        results = 1 / sum(weight**2 / self._tasks[task].size for task, weight in weights.items())
        asked = max(groups, results / self._repeats)
        # One more question, of the widest spread, allows for what a few of them fail to show.
        variance = (asked * float(np.var(moves)) + _LARGEST_SPREAD**2 / asked) / (asked + 1)
        # At worst, each group is one trial that is wholly right or wrong.
        return max(groups, mean * (1 - mean) / variance)

    def _groups(self, weights: Weights) -> float:
        """Kish's effective number of groups, which is fewer where their weights differ."""
        shares = np.zeros(self._size)
        for task, weight in weights.items():
            shares[self._tasks[task].groups] += weight * self._tasks[task].shares
        return float(1 / (shares**2).sum())

    @cached_property
    def _deviations(self) -> dict[str, Array]:
        """Rubin's bootstrap: a group has one random weight in all its tasks, so none is emptied."""
        rng = np.random.default_rng(_SEED)
        moves = {name: np.empty(RESAMPLES) for name in self._tasks}
        for start in range(0, RESAMPLES, _CHUNK):
            weights = rng.standard_exponential((self._size, _CHUNK))
            for name, task in self._tasks.items():
                moves[name][start : start + _CHUNK] = task.deviations(weights)
        return moves


def equally(tasks: Sequence[str]) -> dict[str, float]:
    """The weights under which each task counts once, whatever its size."""
    return {task: 1 / len(tasks) for task in tasks}
