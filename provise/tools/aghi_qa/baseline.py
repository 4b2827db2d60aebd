"""What to set a scorer's correlation beside: the generator's name alone, and the raters."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.stats.correlation import MEASURES
from provise.stats.grouped import Array
from provise.stats.splits import Indices
from provise.verification.agreement.raters import against_others, rated_twice

FEWEST_TESTED = 3  # Any two points lie on a line.
FEWEST_PROMPTS = 3  # To keep prompts together: one is tested, and a fit needs two.
BASELINE = "the generator's name alone"
Names = NDArray[np.str_]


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
        if len(test) < FEWEST_TESTED or not len(train):
            return dict.fromkeys(MEASURES)
        counts = np.bincount(numbers[train], minlength=len(names))
        sums = np.bincount(numbers[train], ratings[train], len(names))
        means = np.where(counts, sums / counts.clip(1), ratings[train].mean())
        tested.append((means[numbers[test]], ratings[test]))
    figures: dict[str, float | None] = {}
    for name, measure in MEASURES.items():
        values = [value for pair in tested if (value := measure(*pair)) is not None]
        figures[name] = fmean(values) if values and len(values) == len(tested) else None
    return figures


def rater_ceiling(votes: Sequence[Sequence[float]]) -> dict[str, Any] | None:
    """How one rater's ratings correlate with the mean of the others. None with one rater."""
    if (count := rated_twice(votes)) < FEWEST_TESTED:
        return None
    others, own = zip(*against_others(votes, fmean), strict=True)
    return {name: measure(own, others) for name, measure in MEASURES.items()} | {"n": count}


def within_generators(scores: Array, ratings: Array, generators: Names) -> dict[str, Any]:
    """Correlations among each generator's own images. Empty with one generator."""
    figures: dict[str, Any] = {}
    for name in sorted(set(generators.tolist())):
        own = (generators == name) & ~np.isnan(scores)
        figures[name] = {"n": int(own.sum())} | {
            key: measure(scores[own], ratings[own]) if own.sum() >= FEWEST_TESTED else None
            for key, measure in MEASURES.items()
        }
    return figures if len(figures) > 1 else {}
