"""Metrics for counts, quantities, angles and measurements. Errors are in the truth's unit."""

import math
from typing import Annotated

from pydantic import Field

from provise.core.answers import Count, Direction, Quantity, Score
from provise.language.units import converted
from provise.metrics.base import ROUNDING, Fraction, Limit, Verdict, metric

Number = Count | Quantity | Score


def _values(prediction: Number, truth: Number) -> tuple[float, float]:
    given, wanted = getattr(prediction, "unit", None), getattr(truth, "unit", None)
    value = converted(prediction.value, given, wanted) if given and wanted else prediction.value
    return math.inf if value is None else value, truth.value


def _share(error: float, whole: float) -> float:
    """`error` as a share of `whole`. Against a whole of zero, any error is total."""
    return error / whole if whole else float(error > 0)


def _graded(share: float, error: float, tolerance: float) -> Verdict:
    return Verdict(max(0.0, 1 - share), error <= tolerance + ROUNDING, {"error": error})


@metric(version=1)
def smape(prediction: Number, truth: Number, *, tolerance: Limit = 0) -> Verdict:
    """1 − |e| / (|prediction| + |truth|); correct while that ratio is at most `tolerance`."""
    given, wanted = _values(prediction, truth)
    share = _share(abs(given - wanted), abs(given) + abs(wanted))
    return _graded(share, share, tolerance)


@metric(version=1)
def numeric_relative_error(prediction: Number, truth: Number, *, tolerance: Limit = 0) -> Verdict:
    """1 − |e| / |truth|; correct while that ratio is at most `tolerance`."""
    given, wanted = _values(prediction, truth)
    share = _share(abs(given - wanted), abs(wanted))
    return _graded(share, share, tolerance)


@metric(version=1)
def mra(
    prediction: Number, truth: Number, *, threshold: Fraction = 1, tolerance: Limit = 0
) -> Verdict:
    """1 − |e| / |truth|, which is not VSI-Bench's MRA; correct from a score of `threshold`, or
    while the ratio is at most `tolerance`."""
    return numeric_relative_error(prediction, truth, tolerance=max(tolerance, 1 - threshold))


@metric(version=1)
def numeric_absolute_error(prediction: Number, truth: Number, *, tolerance: Limit = 0) -> Verdict:
    """1 − |e| / max(|truth|, 1); correct while |e| is at most `tolerance`."""
    given, wanted = _values(prediction, truth)
    error = abs(given - wanted)
    return _graded(error / max(abs(wanted), 1), error, tolerance)


@metric(version=1)
def qspatial_ratio(
    prediction: Number, truth: Number, *, delta: Annotated[float, Field(gt=1)] = 2
) -> Verdict:
    """1 if the larger of prediction and truth is under `delta` times the smaller, else 0."""
    smaller, larger = sorted(_values(prediction, truth))
    if smaller <= 0:
        return Verdict.of(smaller == larger)
    return Verdict.of(larger / smaller < delta - ROUNDING, ratio=larger / smaller)


@metric(version=1)
def angle_error(prediction: Direction, truth: Direction, *, tolerance: Limit = 15) -> Verdict:
    """1 − e / 180°; correct while e is at most `tolerance` degrees."""
    error = prediction.apart(truth)
    return _graded(error / 180, error, tolerance)


@metric(version=1)
def in_range(prediction: Score, *, low: float | None = None, high: float | None = None) -> Verdict:
    """1 if a measurement is at least `low` and at most `high`, else 0. Needs no truth."""
    value = prediction.value
    return Verdict.of(
        (low is None or value >= low - ROUNDING) and (high is None or value <= high + ROUNDING)
    )
