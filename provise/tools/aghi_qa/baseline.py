"""What to set a scorer's correlation beside: the generator's name alone, and the raters."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.stats.correlation import MEASURES
from provise.stats.grouped import Array
from provise.stats.splits import Indices
from provise.verification.agreement.raters import against_others, rated_twice
from provise.verification.figures import Figures

FEWEST_TESTED = 3  # Any two points lie on a line.
FEWEST_PROMPTS = 3  # To keep prompts together: one is tested, and a fit needs two.
BASELINE = "the generator's name alone"
Names = NDArray[np.str_]


def correlated(scores: Array, ratings: Array) -> dict[str, float | None]:
    """Each kind of correlation, or None for too few images."""
    if len(scores) < FEWEST_TESTED:
        return dict.fromkeys(MEASURES)
    return {name: measure(scores, ratings) for name, measure in MEASURES.items()}


def mean_and_sd(splits: Sequence[Figures], name: str) -> tuple[float | None, float | None]:
    """Undefined if any split's figure is: the rest would be a chosen few."""
    values = [split[name] for split in splits]
    return (fmean(values), stdev(values)) if values and None not in values else (None, None)


def generator_baseline(
    ratings: Array, generators: Names, parts: Sequence[tuple[Indices, Indices]]
) -> dict[str, float | None] | None:
    """Mean correlations over the splits, of scoring each image by its generator's mean rating in
    the training part. None with one generator.
    """
    names, numbers = np.unique(generators, return_inverse=True)
    if len(names) < 2:
        return None
    tested = []
    for train, test in parts:
        if not len(train):
            return dict.fromkeys(MEASURES)
        counts = np.bincount(numbers[train], minlength=len(names))
        sums = np.bincount(numbers[train], ratings[train], len(names))
        means = np.where(counts, sums / counts.clip(1), ratings[train].mean())
        tested.append(correlated(means[numbers[test]], ratings[test]))
    return {name: mean_and_sd(tested, name)[0] for name in MEASURES}


def rater_ceiling(votes: Sequence[Sequence[float]]) -> dict[str, Any] | None:
    """How one rater's ratings correlate with the mean of the others. None with one rater."""
    if (count := rated_twice(votes)) < FEWEST_TESTED:
        return None
    others, own = np.transpose(list(against_others(votes, fmean)))
    return correlated(own, others) | {"n": count}


def within_generators(scores: Array, ratings: Array, generators: Names) -> dict[str, Any]:
    """Correlations among each generator's own images. Empty with one generator."""
    figures: dict[str, Any] = {}
    for name in sorted(set(generators.tolist())):
        own = (generators == name) & ~np.isnan(scores)
        figures[name] = {"n": int(own.sum())} | correlated(scores[own], ratings[own])
    return figures if len(figures) > 1 else {}
