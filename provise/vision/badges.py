"""The half-opaque badge that some generators stamp in a corner of whatever they draw."""

import cv2
import numpy as np

from provise.vision.arrays import Array, grey
from provise.vision.images import RGB

_CORNER = 0.3  # Of each side: how far a badge reaches in from its corner.
_STRIP = (0.5, 0.15)  # The same for a line of words, along its edge and across it.
_VISIBLE = 0.12  # Of the way from the mask's black to its white. Less is compression.
_OPAQUE = 0.87  # Of the same. A region that the generator meant gets there somewhere.


def without_badges(mask: RGB) -> RGB:
    """A mask of white on black, less whatever lies apart in a corner and is nowhere white."""
    light = cv2.medianBlur(grey(mask), 3).astype(np.float32)
    black = float(np.percentile(light[::4, ::4], 5))
    span = float(light.max()) - black
    lit = (light > black + _VISIBLE * span).view(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(lit)
    faint = np.bincount(labels[light > black + _OPAQUE * span], minlength=count) == 0
    badges = faint & _in_a_corner(boxes[:, :4] / np.tile(light.shape[::-1], 2))
    badges[0] = False
    if not badges.any():
        return mask
    return np.where(badges[labels][..., None], np.uint8(black), mask)


def _in_a_corner(boxes: Array) -> Array:
    """Each is a left, top, width and height in 0–1."""
    reach = np.minimum(boxes[:, :2] + boxes[:, 2:], 1 - boxes[:, :2])
    return np.asarray((reach <= _CORNER).all(axis=1) | (reach <= _STRIP).all(axis=1))
