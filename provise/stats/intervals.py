"""Confidence intervals."""

from math import sqrt
from statistics import NormalDist

Interval = tuple[float, float]


def wilson(hits: float, trials: float, confidence: float = 0.95) -> Interval:
    """Wilson's score interval for a proportion. With no trials it is all of 0–1."""
    if not 0 <= hits <= trials:
        raise ValueError(f"{hits} hits in {trials} trials is impossible")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    spread = z * sqrt(z * z + 4 * hits * (trials - hits) / (trials or 1))
    low, high = ((2 * hits + z * z + side * spread) / (2 * (trials + z * z)) for side in (-1, 1))
    return (low if hits else 0.0), (high if hits < trials else 1.0)
