"""Metrics that judge a measurement of an image by itself, with no truth."""

from provise.core.answers import Score
from provise.metrics.base import ROUNDING, Verdict, metric


@metric(version=1)
def in_range(prediction: Score, *, low: float | None = None, high: float | None = None) -> Verdict:
    """1 if a measurement is at least `low` and at most `high`, else 0. Needs no truth."""
    value = prediction.value
    return Verdict.of(
        (low is None or value >= low - ROUNDING) and (high is None or value <= high + ROUNDING)
    )
