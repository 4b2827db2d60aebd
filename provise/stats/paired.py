"""Two models on the same samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from provise.stats.grouped import LARGEST_VARIANCE, Array, GroupedScores, Weights
from provise.stats.intervals import Interval

PERMUTATIONS = 19_999
_MOST_ENUMERATED = 16  # Groups up to which every permutation is tried.
_CHUNK = 500
_SEED = 0
_ROUNDING = 1e-12

Pair = tuple[str, float, float]  # The group, and each model's score in 0–1.


@dataclass(frozen=True)
class Difference:
    difference: float
    interval: Interval
    p_value: float
    test: str


class PairedScores:
    def __init__(self, tasks: Mapping[str, Sequence[Pair]]) -> None:
        self._tasks = tasks
        # A difference lies in −1 to 1. Moved into 0–1, it is a score like any other.
        self._moved = GroupedScores(
            {task: [(g, (a - b + 1) / 2) for g, a, b in pairs] for task, pairs in tasks.items()},
            usual_variance=LARGEST_VARIANCE / 4,  # That of a score, since the move halves it.
        )

    def difference(self, weights: Weights) -> Difference | None:
        """The first model's figure less the second's; None if one of its tasks has no pair."""
        if not self._moved.covers(weights):
            return None
        low, high = self._moved.interval(weights)
        return Difference(
            2 * self._moved.mean(weights) - 1,
            (2 * low - 1, 2 * high - 1),
            sign_flip_test(self._moved.by_group(weights, centre=0.5)),
            "mcnemar" if self._is_mcnemar(weights) else "permutation",
        )

    def _is_mcnemar(self, weights: Weights) -> bool:
        pairs = [pair for task in weights for pair in self._tasks[task]]
        return (
            len({group for group, _, _ in pairs}) == len(pairs)
            and all(a in (0, 1) and b in (0, 1) for _, a, b in pairs)
            and _all_equal(np.array([w / len(self._tasks[task]) for task, w in weights.items()]))
        )


def _all_equal(values: Array) -> bool:
    return bool(np.ptp(values) <= _ROUNDING)


def sign_flip_test(differences: Array) -> float:
    """The two-sided p-value of their sum, if each were as likely to have had the other sign.

    Where all that are not zero have one size, this is McNemar's exact test.
    """
    from scipy.stats import binomtest

    values = differences[np.abs(differences) > _ROUNDING]
    if not (size := len(values)):
        return 1.0
    if _all_equal(np.abs(values)):
        return float(binomtest(int((values > 0).sum()), size).pvalue)

    def as_extreme(kept: np.ndarray) -> int:
        sums = 2 * (kept @ values) - values.sum()
        return int((np.abs(sums) >= abs(values.sum()) - _ROUNDING).sum())

    if size <= _MOST_ENUMERATED:
        return float(as_extreme(np.arange(2**size)[:, None] >> np.arange(size) & 1) / 2**size)
    rng = np.random.default_rng(_SEED)
    found = sum(
        as_extreme(rng.integers(0, 2, (min(_CHUNK, left), size), dtype=bool))
        for left in range(PERMUTATIONS, 0, -_CHUNK)
    )
    return (found + 1) / (PERMUTATIONS + 1)


def holm(p_values: Mapping[str, float]) -> dict[str, float]:
    """Holm's correction, which bounds the chance of any false finding among the tests."""
    adjusted, highest = {}, 0.0
    for rank, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[name] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[name]))
    return adjusted
