"""Metrics for points, boxes, regions and paths. Distances are in the source's 0–1 frame."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from provise.core.answers import Box, Boxes, Mask, Point, Points, Polyline
from provise.metrics.base import ROUNDING, Fraction, Limit, Verdict, metric
from provise.vision.drawing import crossed
from provise.vision.line_pieces import evenly

Array = NDArray[np.float64]

NEAR_PATH = 0.1  # A path that keeps this near another takes the same way. The paper's 0.4 need not.


def _ratio(part: float, whole: float, threshold: float) -> Verdict:
    ratio = min(1.0, float(part / whole)) if whole else 0.0
    return Verdict(ratio, ratio >= threshold - ROUNDING)


def _distances(first: Array, second: Array) -> Array:
    return np.asarray(np.linalg.norm(first[:, None] - second[None], axis=2))


def most_pairs(fits: NDArray[np.bool_]) -> int:
    """How many rows can each have a column of their own that fits them."""
    from scipy.optimize import linear_sum_assignment

    return int(fits[linear_sum_assignment(fits, maximize=True)].sum())


def _inside(points: tuple[Point, ...], region: Mask | Box) -> list[bool]:
    if isinstance(region, Box):
        return [region.x1 <= x <= region.x2 and region.y1 <= y <= region.y2 for x, y in points]
    pixels, width, height = region.pixels(), region.width, region.height
    return [
        0 <= x <= 1
        and 0 <= y <= 1
        and bool(pixels[min(int(y * height), height - 1), min(int(x * width), width - 1)])
        for x, y in points
    ]


@metric(version=2)
def point_in_mask(
    prediction: Points,
    truth: Mask | Box,
    *,
    aggregation: Literal["any", "mean", "first", "first_two"] = "mean",
    threshold: Fraction = 0.5,
) -> Verdict:
    """The share of the points that lie in the true region, correct from `threshold`; with `any`,
    1 if any does; with `first`, if the first does; with `first_two`, if either of those does."""
    hits = _inside(prediction.points, truth)
    if aggregation == "mean":
        return _ratio(sum(hits), len(hits), threshold)
    return Verdict.of(any(hits[: {"first": 1, "first_two": 2}.get(aggregation)]))


@metric(version=1)
def point_distance(prediction: Points, truth: Points, *, threshold: Limit = 0.05) -> Verdict:
    """1 if every point, predicted or true, is within `threshold` of one of the other set."""
    apart = _distances(np.array(prediction.points), np.array(truth.points))
    distance = float(max(apart.min(axis=0).max(), apart.min(axis=1).max()))
    return Verdict.of(distance <= threshold + ROUNDING, distance=distance)


@metric(version=1)
def bbox_iou(prediction: Box, truth: Box, *, threshold: Fraction = 0.5) -> Verdict:
    """Intersection over union of two boxes; correct from `threshold`."""
    width = min(prediction.x2, truth.x2) - max(prediction.x1, truth.x1)
    height = min(prediction.y2, truth.y2) - max(prediction.y1, truth.y1)
    shared = max(width, 0) * max(height, 0)
    areas = sum((box.x2 - box.x1) * (box.y2 - box.y1) for box in (prediction, truth))
    return _ratio(shared, areas - shared, threshold)


@metric(version=1)
def box_f1(prediction: Boxes, truth: Boxes, *, threshold: Fraction = 0.5) -> Verdict:
    """The F1 of boxes that are paired one to one with true ones, at an intersection over union of
    `threshold` or more; correct if none is missed and none is extra."""
    given, wanted = prediction.boxes, truth.boxes
    verdicts = [bbox_iou(box, true, threshold=threshold) for box in given for true in wanted]
    hits = np.reshape([v.passed and v.score > 0 for v in verdicts], (len(given), len(wanted)))
    paired = most_pairs(hits)
    missed, extra = len(wanted) - paired, len(given) - paired
    f1 = 2 * paired / (len(given) + len(wanted)) if missed or extra else 1.0
    return Verdict(f1, f1 == 1, {"paired": paired, "missed": missed, "extra": extra})


def on_one_grid(prediction: Mask, truth: Mask) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    rows = ((np.arange(truth.height) + 0.5) * prediction.height / truth.height).astype(int)
    columns = ((np.arange(truth.width) + 0.5) * prediction.width / truth.width).astype(int)
    return prediction.pixels()[rows][:, columns], truth.pixels()


@metric(version=1)
def mask_precision(prediction: Mask, truth: Mask, *, threshold: Fraction = 0.5) -> Verdict:
    """The share of the predicted region that lies in the true one; correct from `threshold`."""
    given, wanted = on_one_grid(prediction, truth)
    return _ratio(int((given & wanted).sum()), int(given.sum()), threshold)


@metric(version=1)
def mask_iou(prediction: Mask, truth: Mask, *, threshold: Fraction = 0.5) -> Verdict:
    """Intersection over union of two regions; correct from `threshold`."""
    given, wanted = on_one_grid(prediction, truth)
    return _ratio(int((given & wanted).sum()), int((given | wanted).sum()), threshold)


@metric(version=1)
def dfd(
    prediction: Polyline,
    truth: Polyline,
    *,
    threshold: Limit = 0.4,
    num_points: Annotated[int, Field(ge=2, le=500)] = 20,
) -> Verdict:
    """1 if the discrete Fréchet distance is under `threshold`, else 0.

    Both paths are first sampled evenly along their length. Otherwise a perfect drawing of a truth
    that lists only its corners would be far from it.
    """
    apart = _distances(*(evenly(np.array(path.points), num_points) for path in (prediction, truth)))
    previous = [0.0] + [np.inf] * num_points
    for row in apart.tolist():
        leash = [np.inf]
        for column, gap in enumerate(row):
            leash.append(max(gap, min(previous[column], previous[column + 1], leash[-1])))
        previous = leash
    return Verdict.of(previous[-1] < threshold - ROUNDING, distance=previous[-1])


@metric(version=1)
def avoids_walls(
    prediction: Polyline, truth: Polyline, walls: Mask | None, *, threshold: Limit = 0.08
) -> Verdict:
    """1 if a path crosses no wall, and starts and ends within `threshold` of where the true one
    does, with no wall between; else 0. Any such way counts, and not only the true one."""
    points, ends = np.array(prediction.points), np.array(truth.points)[[0, -1]]
    distance = float(np.linalg.norm(points[[0, -1]] - ends, axis=1).max())
    whole = np.vstack([ends[0], points, ends[1]])
    is_clear = walls is None or not (pixels := walls.pixels())[crossed(whole, pixels)].any()
    passed = is_clear and distance <= threshold + ROUNDING
    return Verdict.of(passed, distance=distance, crosses_wall=float(not is_clear))
