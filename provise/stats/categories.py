"""Agreement between two labellings, from their confusion matrix. Undefined figures are None."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.stats.intervals import wilson

Confusion = NDArray[np.intp]  # A row for each true label, and a column for each predicted one.


def confusion(pairs: Iterable[tuple[int, int]], labels: int) -> Confusion:
    """From (truth, prediction) pairs of labels numbered from 0."""
    counts = np.zeros((labels, labels), np.intp)
    for truth, prediction in pairs:
        counts[truth, prediction] += 1
    return counts


def percent(name: str, hits: float, trials: float) -> dict[str, Any]:
    """A share under `name`, with Wilson's 95% interval beside it."""
    if not trials:
        return {name: None, f"{name}_interval": None}
    interval = [100 * end for end in wilson(float(hits), float(trials))]
    return {name: float(100 * hits / trials), f"{name}_interval": interval}


def majority_floor(counts: Confusion) -> float | None:
    """The percent that always giving the commonest true label would get right."""
    return float(100 * counts.sum(axis=1).max() / counts.sum()) if counts.any() else None


def kappa(counts: Confusion) -> dict[str, Any]:
    """Cohen's kappa, unweighted. Its interval is that of the agreement, with chance held fixed."""
    n, hits = int(counts.sum()), int(counts.trace())
    expected = int(counts.sum(axis=0) @ counts.sum(axis=1))
    if expected == n * n:  # Both sides give one label only, or there are no rows.
        return {"kappa": None, "kappa_interval": None}
    chance = expected / (n * n)
    value, *interval = (
        max(-1.0, (p - chance) / (1 - chance)) for p in (hits / n, *wilson(hits, n))
    )
    return {"kappa": value, "kappa_interval": interval}


def f1(counts: Confusion) -> dict[str, Any]:
    """F1 of label 1 in percent, beside the best that a constant gets, which is by always saying 1.

    F1 is 2J / (1 + J), where J is the share of hits among the rows that either side labels 1.
    """
    n, hits, true = int(counts.sum()), int(counts[1, 1]), int(counts[1].sum())
    if not (either := n - int(counts[0, 0])):
        return {"f1": None, "f1_interval": None, "f1_floor": None}
    value, *interval = (200 * j / (1 + j) for j in (hits / either, *wilson(hits, either)))
    return {"f1": value, "f1_interval": interval, "f1_floor": 200 * true / (n + true)}
