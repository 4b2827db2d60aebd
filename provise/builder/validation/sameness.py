"""Whether a reading is the answer that was painted, whatever a benchmark's metric would allow."""

import numpy as np

from provise.core.answers import (
    Answer,
    Box,
    Boxes,
    Direction,
    Mask,
    Points,
    Polyline,
    Quantity,
    Score,
)
from provise.metrics.numbers import numeric_relative_error
from provise.metrics.places import dfd, mask_iou, point_distance
from provise.vision.arrays import depth_inside
from provise.vision.images import resize

# Distances are in the source's 0–1 frame, and leave room for the warp of a redrawn scene.
PLACE = 0.025
PATH = 0.04
MASK_IOU = 0.9
SMALL_MASK_IOU = 0.75  # That warp alone costs a small mask more, so its outline counts too.
STRAYS = 0.01  # Of the mask: what may differ farther than `PLACE` from its outline.
DEGREES = 5
LENGTH = 0.005  # Of the value. A length is written, so it is read exactly or misread.
UNITLESS = 0.03  # Of the value. An angle or a ratio is measured on the drawing.
SCORE = 0.02
_GRID = 256


def _same_mask(read: Mask, painted: Mask) -> bool:
    overlap = mask_iou(read, painted).score
    if not SMALL_MASK_IOU <= overlap < MASK_IOU:
        return overlap >= MASK_IOU
    given, wanted = (
        resize(m.pixels() * np.uint8(255), _GRID, _GRID) > 127 for m in (read, painted)
    )
    from_outline = np.maximum(depth_inside(wanted), depth_inside(~wanted)) / _GRID
    return bool((from_outline[given != wanted] > PLACE).sum() <= STRAYS * wanted.sum())


def same_answer(read: Answer, painted: Answer) -> bool:
    match read, painted:
        case Points() as first, Points() as second:
            near = point_distance(first, second, threshold=PLACE).passed
            return near and len(first.points) == len(second.points)
        case Polyline() as first, Polyline() as second:
            return dfd(first, second, threshold=PATH).passed
        case Box() as first, Box() as second:
            edges = [(box.x1, box.y1, box.x2, box.y2) for box in (first, second)]
            return bool(np.ptp(edges, axis=0).max() <= PLACE)
        case Boxes() as first, Boxes() as second:
            alike = np.array([[same_answer(a, b) for a in first.boxes] for b in second.boxes], bool)
            found = not alike.size or (alike.any(axis=0).all() and alike.any(axis=1).all())
            return bool(found) and len(first.boxes) == len(second.boxes)
        case Mask() as first, Mask() as second:
            return _same_mask(first, second)
        case Direction() as first, Direction() as second:
            return first.apart(second) <= DEGREES
        case Quantity() as first, Quantity() as second:
            tolerance = LENGTH if second.unit else UNITLESS
            near = numeric_relative_error(first, second, tolerance=tolerance).passed
            return near and bool(first.unit) == bool(second.unit)
        case Score() as first, Score() as second:
            return abs(first.value - second.value) <= SCORE
    return read == painted
