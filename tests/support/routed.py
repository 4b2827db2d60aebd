"""Simulated pairs of models, to count how often the routed score's interval holds the truth."""

from types import SimpleNamespace

import numpy as np

from provise.stats.combined import FOLDS, RoutedScores
from provise.stats.grouped import equally

# For each: the tasks, their size, and the most by which the two models differ in a task.
WORLDS = {
    "14 tasks of 33, gaps of up to 40 points": (14, 33, 0.4),
    "14 tasks of 33, equal models": (14, 33, 0),
    "one task of 33, gaps of up to 40 points": (1, 33, 0.4),
    "one task of 33, equal models": (1, 33, 0),
    "4 tasks of 8, gaps of up to 40 points": (4, 8, 0.4),
}


def _truth(chances, size, rng):
    """What routing scores on new samples, when it chooses on as many as one fold leaves."""
    first, second = rng.binomial(round(size * (1 - 1 / FOLDS)), chances, (2000, 2)).T
    chosen = np.mean(np.sign(first - second) + 1) / 2
    return chosen * chances[0] + (1 - chosen) * chances[1]


def _run(tasks, size, gap, rng):
    chances = rng.uniform(0.25, 0.75, (tasks, 1)) + rng.uniform(-gap, gap, (tasks, 1)) * [0.5, -0.5]
    rights = rng.random((tasks, size, 2)) < chances[:, None]
    scores = {str(t): [(f"{t} {n}", own) for n, own in enumerate(rights[t])] for t in range(tasks)}
    value, (low, high) = RoutedScores(scores).of(equally(list(scores)))
    truth = np.mean([_truth(own, size, rng) for own in chances])
    return low <= truth <= high, value - truth, rights.mean(axis=1).max(axis=1).mean() - truth


def simulate(world, runs):
    """`naive_bias` is that of choosing on the very samples that are scored."""
    rng = np.random.default_rng(0)
    means = np.mean([_run(*world, rng) for _ in range(runs)], axis=0)
    return SimpleNamespace(**dict(zip(("covers", "bias", "naive_bias"), means, strict=True)))
