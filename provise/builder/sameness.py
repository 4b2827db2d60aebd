"""Whether a reading is the answer that was painted, whatever a benchmark's metric would allow."""

import numpy as np

from provise.core.answers import Answer, Box, Direction, Mask, Points, Polyline, Quantity, Score
from provise.metrics.numbers import numeric_relative_error
from provise.metrics.places import dfd, mask_iou, point_distance

# Distances are in the source's 0–1 frame, and leave room for the warp of a redrawn scene.
PLACE = 0.025
PATH = 0.04
MASK_IOU = 0.9
DEGREES = 5
QUANTITY = 0.005  # Of the value: a written number is read exactly or misread.
SCORE = 0.02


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
        case Mask() as first, Mask() as second:
            return mask_iou(first, second, threshold=MASK_IOU).passed
        case Direction() as first, Direction() as second:
            return first.apart(second) <= DEGREES
        case Quantity() as first, Quantity() as second:
            return numeric_relative_error(first, second, tolerance=QUANTITY).passed
        case Score() as first, Score() as second:
            return abs(first.value - second.value) <= SCORE
    return read == painted
