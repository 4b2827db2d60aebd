"""Tell what a shape in a mask is, from a close-up in which it has a standard thickness.

A small convolutional network, fitted on generated masks by `python -m tests.fit shapes`, gives each
place its chance of being the middle of each kind of marker, and of being writing.
"""

from math import ceil

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, size_of
from provise.vision.networks import CELL, chance, convolved
from provise.vision.shapes import Blob

RADIUS = 6  # Pixels: a shape's inner radius in its close-up.
LEAST_SIDE = 8 * RADIUS  # So that a letter shows within its word.
KINDS = "star", "solid", "ring", "writing"


class CloseUp:
    """Two planes: the shape, and what lies around it. What is beyond the mask is -1 there."""

    def __init__(self, bits: Bits, blob: Blob, radius: float) -> None:
        self.blob, self.radius = blob, radius
        # A long line is not enlarged, as that would take long.
        scale = min(RADIUS / radius, max(1, 2 * LEAST_SIDE / max(blob.bits.shape)))
        margin = ceil(max(LEAST_SIDE / 4, (LEAST_SIDE - scale * min(blob.bits.shape)) / 2) / scale)
        near, own = bits[blob.window(margin)], blob.within(bits, margin)
        self.corner = np.array([blob.left, blob.top]) - margin
        left, top = (-self.corner).clip(0)
        right, bottom = np.add(blob.bits.shape[::-1], 2 * margin) - near.shape[::-1] - (left, top)
        planes: Array = np.dstack([near & own, near & ~own]).astype(np.float32)
        planes = cv2.copyMakeBorder(
            planes, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(0, -1)
        )
        size = CELL * np.ceil(size_of(planes) * scale / CELL).astype(int)
        way = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        self.planes = cv2.resize(planes, size.tolist(), interpolation=way)
        self.step = 2 * size_of(planes) / size  # In the mask's pixels, from one chance to the next.

    def chances(self) -> Array:
        """Of each kind. A cell speaks for its four quarters, to part markers that overlap."""
        cells = convolved("shapes", self.planes)
        quarters = cells.reshape(*cells.shape[:2], 2, 2, -1).swapaxes(1, 2)
        return chance(quarters.reshape(2 * len(cells), -1, len(KINDS)))
