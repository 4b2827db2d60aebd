"""Where each choice's object is, by a record's list of objects or by boxes drawn on its image.

Unless every choice has one clear box there is no result, and the sample takes another protocol.
"""

import re
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from provise.core.samples import Option
from provise.language.choice_words import own_words
from provise.vision.arrays import Array, closed, size_of
from provise.vision.images import RGB

DRAWN = "drawn"
_CHANNELS = ("red", "green", "blue")
_PURE = 90  # Levels by which a line's channel leads the others, even when thin and compressed.
_WIDEST_LINE = 6  # Pixels, of a box's own line or of another that crosses it.
_WHOLE = 0.85  # The share of each side that must be drawn.
_HOLLOW = 0.2  # The share of its inside that may be of the box's colour.


def listed_boxes(objects: Any, options: Sequence[Option]) -> list[Any] | None:
    """`objects` holds a `name` and a `bbox` for each object."""
    named = [
        (" ".join(str(each.get("name")).lower().split()), each.get("bbox"))
        for each in (objects if isinstance(objects, list) else [])
        if isinstance(each, dict)
    ]
    found = [[box for name, box in named if name == own_words(option)] for option in options]
    return [boxes[0] for boxes in found] if all(len(boxes) == 1 for boxes in found) else None


def drawn_boxes(image: RGB, question: str, options: Sequence[Option]) -> list[Any] | None:
    """In 0–1, for a question with such words as "the lamp (highlighted by a red box)"."""
    boxes = []
    for option in options:
        marked = rf"\bthe {re.escape(own_words(option))} \([\w ]*?\b({'|'.join(_CHANNELS)}) box\)"
        colours = set(re.findall(marked, question.lower()))
        if len(colours) != 1 or (box := _box(image, _CHANNELS.index(colours.pop()))) is None:
            return None
        boxes.append(box)
    return boxes


def _box(image: RGB, channel: int) -> list[float] | None:
    lead = image[..., channel].astype(np.int16) - np.delete(image, channel, axis=2).max(axis=2)
    bits = closed(lead > _PURE, _WIDEST_LINE // 2)
    found = [
        np.array([x, y, x + width, y + height]) / np.tile(size_of(image), 2)
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(bits.view(np.uint8))[2][1:]
        if _is_frame(bits[y : y + height, x : x + width])
    ]
    return found[0].tolist() if len(found) == 1 else None


def _is_frame(bits: Array) -> bool:
    line = _WIDEST_LINE
    sides = bits[:line], bits[-line:], bits.T[:line], bits.T[-line:]
    inside = bits[line:-line, line:-line]
    is_whole = all(side.any(axis=0).mean() >= _WHOLE for side in sides)
    return bool(is_whole and inside.size and inside.mean() <= _HOLLOW)
