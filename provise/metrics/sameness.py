"""How far apart two answers are, and whether they are the same, whatever a metric would allow.

Votes, audits and validation all ask this, each with its own `Tolerance`.
"""

import math
from dataclasses import dataclass
from typing import Any, assert_never

import numpy as np

from provise.core.answers import (
    Answer,
    Boolean,
    Box,
    Boxes,
    Choice,
    Count,
    Direction,
    Mask,
    Point,
    Points,
    Polyline,
    Quantity,
    Score,
)
from provise.language.units import converted
from provise.metrics.base import ROUNDING
from provise.metrics.places import bbox_iou, box_f1, dfd, mask_iou, most_pairs, point_distance
from provise.vision.arrays import depth_inside
from provise.vision.boxes import corners
from provise.vision.images import resize

_STRAYS = 0.01  # Of a mask: what may differ farther than `place` from its outline.
_GRID = 256


@dataclass(frozen=True)
class Tolerance:
    """Distances are in the source's 0–1 frame, and numbers go by their share of the larger."""

    place: float  # Of a point, or a box's corner.
    path: float
    degrees: float
    measure: float  # Of a number with a unit.
    number: float
    mask_iou: float
    shifted_mask_iou: float = 1  # This will do if the masks differ only near their outline.
    box_iou: float | None = None  # If given, boxes go by this and not by their corners.


# A vote cannot use a metric's own limits, since those come with the truth.
BETWEEN_VOTES = Tolerance(
    place=0.05, path=0.1, degrees=22.5, measure=0.1, number=0.1, mask_iou=0.5, box_iou=0.5
)
# A person clicks within a dot's width, cuts a curve's corners, and rounds after a change of unit.
BY_HAND = Tolerance(place=0.04, path=0.1, degrees=10, measure=0.01, number=0.01, mask_iou=0.8)
# A redrawn scene is warped. A length is written, and so read exactly, while an angle is measured.
AS_PAINTED = Tolerance(
    place=0.025,
    path=0.04,
    degrees=5,
    measure=0.005,
    number=0.03,
    mask_iou=0.9,
    shifted_mask_iou=0.75,
)


def compared(first: Answer, second: Answer, within: Tolerance) -> tuple[float, bool]:
    """Their distance, which is infinite if they cannot be compared, and whether they agree."""
    if first.kind != second.kind:
        return math.inf, False
    other: Any = second  # The type checker cannot know that it is of the first one's type.
    match first:
        case Choice() | Boolean():
            return _within(0 if first == other else math.inf, 0)
        case Count() | Quantity() | Score():
            return _numbers(first, other, within)
        case Direction():
            gap, same = _within(first.apart(other), within.degrees)
            return math.inf if first.name and other.name and gap else gap, same
        case Points():
            near = [[_same_point(a, b, within) for a in first.points] for b in other.points]
            same = len(first.points) == len(other.points) and _all_paired(near)
            return point_distance(first, other).details["distance"], same
        case Polyline():
            return _within(dfd(first, other).details["distance"], within.path)
        case Box():
            return 1 - bbox_iou(first, other).score, _same_box(first, other, within)
        case Boxes():
            near = [[_same_box(a, b, within) for a in first.boxes] for b in other.boxes]
            same = len(first.boxes) == len(other.boxes) and _all_paired(near)
            return 1 - box_f1(first, other).score, same
        case Mask():
            overlap = mask_iou(first, other).score
            shifted = within.shifted_mask_iou <= overlap and _only_shifted(first, other, within)
            return 1 - overlap, overlap + ROUNDING >= within.mask_iou or shifted
    assert_never(first)


def same_answer(first: Answer, second: Answer, within: Tolerance = AS_PAINTED) -> bool:
    return compared(first, second, within)[1]


def _within(distance: float, limit: float) -> tuple[float, bool]:
    return distance, distance <= limit + ROUNDING


def _numbers(first: Count | Quantity | Score, second: Any, within: Tolerance) -> tuple[float, bool]:
    if not isinstance(first, Quantity):
        limit = within.number * max(abs(first.value), abs(second.value))
        return _within(abs(first.value - second.value), limit if first.kind == "score" else 0)
    # Lengths are compared in metres, so that the distances of one vote can be added up.
    unit = "m" if converted(1, first.unit, "m") else first.unit
    one, other = (converted(each.value, each.unit, unit) for each in (first, second))
    if one is None or other is None:
        return math.inf, False
    share = within.measure if unit else within.number
    return _within(abs(one - other), share * max(abs(one), abs(other)))


def _same_box(first: Box, second: Box, within: Tolerance) -> bool:
    if within.box_iou is not None:
        return bbox_iou(first, second, threshold=within.box_iou).passed
    return bool(np.hypot(*(corners(first) - corners(second)).T).max() <= within.place)


def _same_point(first: Point, second: Point, within: Tolerance) -> bool:
    return math.dist(first, second) <= within.place + ROUNDING


def _all_paired(near: list[list[bool]]) -> bool:
    return not near or most_pairs(np.array(near)) == len(near)


def _only_shifted(first: Mask, second: Mask, within: Tolerance) -> bool:
    one, other = (resize(m.pixels() * np.uint8(255), _GRID, _GRID) > 127 for m in (first, second))
    from_outline = np.maximum(depth_inside(other), depth_inside(~other)) / _GRID
    return bool((from_outline[one != other] > within.place).sum() <= _STRAYS * other.sum())
