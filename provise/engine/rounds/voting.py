"""Combine several answers to one question, by one rule: take the one nearest to all the others.

That is the commonest choice, the median number, and the most central point, path or box. Only
masks are merged, pixel by pixel.
"""

from collections.abc import Sequence
from math import fsum

import cv2
import numpy as np

from provise.core.answers import Answer, Mask
from provise.metrics.sameness import BETWEEN_VOTES, compared, same_answer

_INCOMPARABLE = 1e9  # Farther than any two answers that can be compared.


def _distance(first: Answer, second: Answer) -> float:
    return min(compared(first, second, BETWEEN_VOTES)[0], _INCOMPARABLE)


def most_central(answers: Sequence[Answer]) -> int:
    """Its place. Of equals the earliest is taken, so that a tie favours no label."""
    if len(answers) == 1:
        return 0
    totals = [round(fsum(_distance(one, other) for other in answers), 6) for one in answers]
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
    agreeing = sum(same_answer(answer, vote, BETWEEN_VOTES) for vote in votes if answer and vote)
    return round(agreeing / len(votes), 9)
