"""Confidence intervals."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev

Interval = tuple[float, float]


def wilson(hits: float, trials: float, confidence: float = 0.95) -> Interval:
    """Wilson's score interval for a proportion. With no trials it is all of 0–1."""
    if not 0 <= hits <= trials:
        raise ValueError(f"{hits} hits in {trials} trials is impossible")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    spread = z * sqrt(z * z + 4 * hits * (trials - hits) / (trials or 1))
    low, high = ((2 * hits + z * z + side * spread) / (2 * (trials + z * z)) for side in (-1, 1))
    return (low if hits else 0.0), (high if hits < trials else 1.0)


def student(values: Sequence[float], confidence: float = 0.95) -> Interval | None:
    """Student's interval for the mean of independent values. One value gives none."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return None
    reach = (
        float(stdtrit(len(values) - 1, (1 + confidence) / 2)) * stdev(values) / sqrt(len(values))
    )
    return fmean(values) - reach, fmean(values) + reach
