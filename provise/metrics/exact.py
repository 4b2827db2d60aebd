"""Metrics for answers that are right or wrong."""

from provise.core.answers import Boolean, Choice, Count, Direction
from provise.metrics.base import ROUNDING, Limit, Verdict, metric

Discrete = Choice | Boolean | Count | Direction


@metric(version=1, name="exact_match")
@metric(version=1)
def accuracy(prediction: Discrete, truth: Discrete) -> Verdict:
    """1 if the prediction equals the truth, else 0."""
    if isinstance(prediction, Direction) and isinstance(truth, Direction):
        return Verdict.of(prediction.apart(truth) <= ROUNDING)
    return Verdict.of(prediction == truth)


@metric(version=1)
def exact_count(
    prediction: Count | Choice, truth: Count | Choice, *, tolerance: Limit = 0
) -> Verdict:
    """1 if the count is off by at most `tolerance`, else 0."""
    if isinstance(prediction, Count) and isinstance(truth, Count):
        error = abs(prediction.value - truth.value)
        return Verdict.of(error <= tolerance, error=error)
    return accuracy(prediction, truth)


@metric(version=1)
def state_similarity(prediction: Choice, truth: Choice) -> Verdict:
    """1 if the candidate that the drawing matched is the right one, else 0."""
    return accuracy(prediction, truth)
