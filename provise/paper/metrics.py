"""The authors' metrics, where ours differ. Each scores as their table does."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from provise.core.answers import Box, Mask, Points, Polyline
from provise.metrics.base import Fraction, Limit, Verdict, metric
from provise.metrics.numbers import Number, qspatial_ratio
from provise.metrics.places import mask_precision, point_in_mask


@metric(version=1)
def paper_dfd(prediction: Polyline, truth: Polyline, *, threshold: Limit = 0.4) -> Verdict:
    """1 if the discrete Fréchet distance between the points as listed is under `threshold`."""
    apart = np.linalg.norm(np.array(prediction.points)[:, None] - truth.points, axis=2)
    leash = np.full(np.add(apart.shape, 1), np.inf)
    leash[0, 0] = 0
    for (row, column), gap in np.ndenumerate(apart):
        before = min(leash[row, column], leash[row, column + 1], leash[row + 1, column])
        leash[row + 1, column + 1] = max(gap, before)
    distance = float(leash[-1, -1])
    return Verdict.of(distance < threshold, distance=distance, graded=max(0, 1 - distance))


@metric(version=1)
def paper_mask_precision(prediction: Mask, truth: Mask, *, threshold: Fraction = 0.5) -> Verdict:
    """The share of the predicted region that lies in the true one; correct over `threshold`."""
    precision = mask_precision(prediction, truth).score
    return Verdict(precision, precision > threshold)


@metric(version=1)
def paper_point_in_mask(
    prediction: Points,
    truth: Mask | Box,
    *,
    aggregation: Literal["any", "mean"] = "any",
    threshold: Fraction = 1,
) -> Verdict:
    """1 if any point lies in the true region; with `mean`, if a share of `threshold` do."""
    if isinstance(truth, Mask):  # 0 and 1 are the centres of the first and last pixels.
        size = np.array([truth.width, truth.height])
        centres = (np.array(prediction.points) * (size - 1) + 0.5) / size
        prediction = Points(points=centres.tolist())
    share = point_in_mask(prediction, truth, aggregation=aggregation).score
    return Verdict.of(share >= threshold, graded=share)


@metric(version=1)
def paper_qspatial_ratio(
    prediction: Number, truth: Number, *, delta: Annotated[float, Field(gt=1)] = 2
) -> Verdict:
    """As `qspatial_ratio`, with a `graded` detail that falls from 1 to 0 as the ratio nears
    `delta`."""
    verdict = qspatial_ratio(prediction, truth, delta=delta)
    ratio = verdict.details.get("ratio", 1 if verdict.passed else delta)
    graded = max(0, (delta - ratio) / (delta - 1))
    return Verdict.of(verdict.passed, **verdict.details, graded=graded)
