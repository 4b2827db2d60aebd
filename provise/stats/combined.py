"""What several models reach together on the same samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from provise.stats.grouped import Array, GroupedScores, Weights
from provise.stats.intervals import Interval, wilson

FOLDS = 5  # Each choice is then made on four fifths of its task.
RESAMPLES = 500  # A standard error is then within about 3% of its limit.
_CHUNK = 50
_SEED = 0
_ROUNDING = 1e-9

Scores = tuple[str, Sequence[float]]  # A sample's group, and each model's score in 0–1.


@dataclass(frozen=True)
class _FoldedTask:
    """For each sample: its group's number, its fold, and a score for each model."""

    groups: np.ndarray
    folds: np.ndarray
    scores: Array

    @classmethod
    def of(cls, samples: Sequence[Scores], numbers: Mapping[str, int]) -> "_FoldedTask":
        groups = np.array([numbers[group] for group, _ in samples])
        touched, places = np.unique(groups, return_inverse=True)
        folds = np.random.default_rng(_SEED).permutation(len(touched)) % FOLDS
        return cls(groups, folds[places], np.array([scores for _, scores in samples], float))

    def routed(self, weights: Array) -> Array:
        """Each sample's score by the model that leads in the other folds; their mean in a tie.

        `weights` and the result have a row for each sample, and a column for each resample.
        """
        routed = np.empty(weights.shape)
        for fold in range(FOLDS):
            held = self.folds == fold
            totals = self.scores[~held].T @ weights[~held]
            best = totals >= totals.max(axis=0) - _ROUNDING
            routed[held] = self.scores[held] @ (best / best.sum(axis=0))
        return routed


class RoutedScores:
    """Each task goes to its best model, which is chosen on other groups than it is scored on."""

    def __init__(self, tasks: Mapping[str, Sequence[Scores]]) -> None:
        names = sorted({group for samples in tasks.values() for group, _ in samples})
        numbers = {name: number for number, name in enumerate(names)}
        own = {name: _FoldedTask.of(samples, numbers) for name, samples in tasks.items() if samples}
        once = {name: task.routed(np.ones((len(task.groups), 1))) for name, task in own.items()}
        self._scores = GroupedScores(
            {n: list(zip(map(str, own[n].groups), once[n][:, 0], strict=True)) for n in own}
        )
        rng, self._resampled = np.random.default_rng(_SEED), {n: np.empty(RESAMPLES) for n in own}
        for start in range(0, RESAMPLES, _CHUNK):
            of_groups = rng.standard_exponential((len(names), _CHUNK))
            for name, task in own.items():
                weights = of_groups[task.groups]
                means = np.average(task.routed(weights), axis=0, weights=weights)
                self._resampled[name][start : start + _CHUNK] = means

    def of(self, weights: Weights) -> tuple[float, Interval]:
        """Between close models the choice is itself noisy, so each resample chooses again."""
        mean, trials = self._scores.mean(weights), self._scores.trials(weights)
        variance = float(np.var(sum(w * self._resampled[task] for task, w in weights.items())))
        if variance > _ROUNDING:
            trials = min(trials, mean * (1 - mean) / variance or trials)
        return mean, wilson(mean * trials, trials)


def independent_union(rights: Sequence[Sequence[float]]) -> float:
    """The share that any model would get right, if each were right as often, but at random."""
    return float(1 - np.prod(1 - np.mean(rights, axis=0)))
