"""Fit one head of a scorer, and measure it on images that it was not fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from provise.core.errors import InputError, within
from provise.stats.correlation import MEASURES
from provise.stats.grouped import Array
from provise.stats.splits import Indices, group_numbers, splits
from provise.tools.aghi_qa import baseline
from provise.tools.aghi_qa.body_parts import auc, label_figures, majority
from provise.tools.aghi_qa.ridge import Ridge, fit_ridge

_FOLDS = 10
# What each kind of head reads. A body part's head also reads that part's own blocks.
_BLOCKS = {
    "quality": {"classical", "judge", "image", "detail", "texture"},
    "correspondence": {"judge", "prompt"},
    "part": {"judge", "image"},
}
VotesById = Mapping[str, Sequence[Any]]  # What each rater says of each image.


def block_of(feature: str) -> str:
    block, named, _ = feature.partition(":")
    return block if named else "judge" if feature.startswith("judge_") else "classical"


@dataclass(frozen=True)
class Measured:
    """The features of the images by their ids, and how the images may be split."""

    features: Mapping[str, Mapping[str, float]]
    groups: Mapping[str, str]
    generators: Mapping[str, str]
    seed: int


class _Problem:
    def __init__(self, measured: Measured, votes: VotesById, blocks: set[str]) -> None:
        if not (names := sorted(votes.keys() & measured.features.keys())):
            raise InputError("none of the rated images could be measured. Check if they are blank.")
        read = [name for name in measured.features[names[0]] if block_of(name) in blocks]
        self.rows = [{key: measured.features[name][key] for key in read} for name in names]
        self.votes = [list(votes[name]) for name in names]
        self.truth = np.array([fmean(own) for own in self.votes])
        self.groups = [measured.groups[name] for name in names]
        self.makers = np.array([measured.generators.get(name, "") for name in names])

    def fit(self, part: Indices, *, centred: bool = False) -> Ridge:
        truth = self.truth[part] - centred * self.truth[part].mean()
        rows, groups = [self.rows[n] for n in part], [self.groups[n] for n in part]
        return fit_ridge(rows, truth.tolist(), groups, block_of)

    def predicted(self, train: Indices, test: Indices) -> Array:
        """Less the training part's mean, which is low just where the test part's is high."""
        if np.ptp(self.truth[train]) == 0:
            return np.zeros(len(test))
        with within("with some images held out"):
            head = self.fit(train, centred=True)
        return np.array([head.predict(self.rows[n]) for n in test])

    def folds(self) -> list[tuple[Indices, Indices]]:
        numbers = group_numbers(len(self.rows), self.groups) % _FOLDS
        return [(np.flatnonzero(numbers != n), np.flatnonzero(numbers == n)) for n in set(numbers)]


def rating_head(measured: Measured, votes: VotesById, name: str) -> tuple[Ridge, dict[str, Any]]:
    """The head from all the images, and how heads from four fifths of them rank the rest."""
    problem = _Problem(measured, votes, _BLOCKS[name])
    truth, trials = problem.truth, []
    whole = problem.fit(np.arange(len(truth)))
    parts = splits(len(truth), problem.groups, measured.seed)
    sums, times = np.zeros((2, len(truth)))
    for train, test in parts:
        predicted = problem.predicted(train, test)
        trials.append({key: measure(predicted, truth[test]) for key, measure in MEASURES.items()})
        sums[test] += predicted
        times[test] += 1
    figures: dict[str, Any] = {"rated": len(truth), "penalty": whole.penalty}
    for key in MEASURES:
        figures[key], figures[f"{key}_spread"] = baseline.mean_and_sd(trials, key)
    held_out = np.where(times, sums / times.clip(1), np.nan)
    return whole, figures | {
        "generator_baseline": baseline.generator_baseline(truth, problem.makers, parts),
        "generators": baseline.within_generators(held_out, truth, problem.makers),
        "raters": baseline.rater_ceiling(problem.votes),
        "splits": trials,
    }


def label_head(measured: Measured, votes: VotesById, part: str) -> tuple[Ridge, dict[str, Any]]:
    """Its score is above 0 where a label is likelier than usual, which balances the two errors.

    Every image is held out once, since a fifth of them may well share one label.
    """
    problem = _Problem(measured, votes, _BLOCKS["part"] | {part, f"{part}_boxes"})
    truth, makers = problem.truth, problem.makers
    whole = problem.fit(np.arange(len(truth)), centred=True)  # First, since it checks the data.
    scores, by_name = np.zeros((2, len(truth)))
    for train, test in problem.folds():
        scores[test] = problem.predicted(train, test)
        for maker in set(makers[train]):
            usual = truth[train][makers[train] == maker].mean() - truth[train].mean()
            by_name[test[makers[test] == maker]] = usual
    figures = label_figures(problem.votes, (scores > 0).tolist(), scores.tolist())
    alone = auc(list(zip(map(majority, problem.votes), by_name, strict=True)))
    figures["generator_baseline"] = {"auc": alone} if len(set(makers)) > 1 else None
    return whole, figures
