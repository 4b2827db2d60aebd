"""Confidence intervals."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import fsum, sqrt
from statistics import NormalDist, fmean

Interval = tuple[float, float]


def wilson(hits: float, trials: float, confidence: float = 0.95) -> Interval:
    """Wilson's score interval for a proportion. With no trials it is all of 0–1."""
    if not 0 <= hits <= trials:
        raise ValueError(f"{hits} hits in {trials} trials is impossible")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    spread = z * sqrt(z * z + 4 * hits * (trials - hits) / (trials or 1))
    low, high = ((2 * hits + z * z + side * spread) / (2 * (trials + z * z)) for side in (-1, 1))
    return (low if hits else 0.0), (high if hits < trials else 1.0)


def student(values: Sequence[float], groups: Sequence[Hashable]) -> Interval | None:
    """Student's 95% interval for a mean. A group's values may be alike. One group gives none."""
    from scipy.special import stdtrit

    if (count := len(set(groups))) < 2:
        return None
    mean, sums = fmean(values), defaultdict[Hashable, float](float)
    for value, group in zip(values, groups, strict=True):
        sums[group] += value - mean
    error = sqrt(count / (count - 1) * fsum(each**2 for each in sums.values())) / len(values)
    reach = float(stdtrit(count - 1, 0.975)) * error
    return mean - reach, mean + reach
