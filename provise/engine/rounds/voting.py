"""Combine several answers to one question, by one rule: take the one nearest to all the others.

That is the commonest choice, the median number, and the most central point, path or box. Only
masks are merged, pixel by pixel.
"""

from collections.abc import Sequence
from math import fsum

import cv2
import numpy as np

from provise.core.answers import (
    Answer,
    Box,
    Boxes,
    Count,
    Direction,
    Mask,
    Points,
    Polyline,
    Quantity,
)
from provise.language.units import METRES
from provise.metrics.places import bbox_iou, box_f1, dfd, mask_iou, point_distance

# How far apart two answers may be and still agree. They are fixed, since a metric's own limits
# come with the truth.
SAME_POINT = 0.05  # In the source's 0–1 frame, as for paths.
SAME_PATH = 0.1
SAME_ANGLE = 22.5  # Half the step between two compass directions.
SAME_AMOUNT = 0.1  # As a share of the larger.
SAME_REGION = 0.5  # One less the intersection over union.
_INCOMPARABLE = 1e9  # Farther than any two answers that can be compared.


def _apart(first: Answer, second: Answer) -> tuple[float, float]:
    """The distance between two answers, and the most at which they agree."""
    match first, second:
        case Count(), Count():
            return abs(first.value - second.value), 0
        case Quantity(), Quantity() if amounts := _in_one_unit(first, second):
            return abs(amounts[0] - amounts[1]), SAME_AMOUNT * max(map(abs, amounts))
        case Direction(name=None), Direction(name=None):
            return first.apart(second), SAME_ANGLE
        case Points(), Points():
            return point_distance(first, second).details["distance"], SAME_POINT
        case Polyline(), Polyline():
            return dfd(first, second).details["distance"], SAME_PATH
        case Box(), Box():
            return 1 - bbox_iou(first, second).score, SAME_REGION
        case Boxes(), Boxes():
            return 1 - box_f1(first, second, threshold=1 - SAME_REGION).score, 0
        case Mask(), Mask():
            return 1 - mask_iou(first, second).score, SAME_REGION
    return 0 if first == second else _INCOMPARABLE, 0


def _in_one_unit(first: Quantity, second: Quantity) -> tuple[float, float] | None:
    if first.unit in METRES and second.unit in METRES:
        return first.value * METRES[first.unit], second.value * METRES[second.unit]
    return (first.value, second.value) if first.unit == second.unit else None


def most_central(answers: Sequence[Answer]) -> int:
    """Its place. Of equals the earliest is taken, so that a tie favours no label."""
    if len(answers) == 1:
        return 0
    totals = [round(fsum(_apart(one, other)[0] for other in answers), 6) for one in answers]
    return totals.index(min(totals))


def combined(answers: Sequence[Answer], central: Answer) -> Answer:
    """The vote's answer: the most central one, or for masks what over half of them cover."""
    if not isinstance(central, Mask) or len(answers) == 1:
        return central
    size = (central.width, central.height)
    masks = [answer.pixels().view(np.uint8) for answer in answers if isinstance(answer, Mask)]
    grids = [cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST_EXACT) for mask in masks]
    majority = 2 * np.sum(grids, axis=0) > len(masks)
    return Mask.of(majority) if majority.any() else central


def agreement(answer: Answer | None, votes: Sequence[Answer | None]) -> float:
    """The share of the votes that agree with an answer. One that was unreadable does not."""
    pairs = (_apart(answer, vote) for vote in votes if answer and vote)
    return round(sum(distance <= limit + 1e-9 for distance, limit in pairs) / len(votes), 9)
