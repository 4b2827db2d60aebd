"""Polygons and run lengths, as the pixels that they cover."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.core.answers import run_length_pixels

_SUBPIXEL_BITS = 4


def filled(polygons: Sequence[NDArray[np.float64]], size: tuple[int, int]) -> NDArray[np.bool_]:
    """Corners are in pixels, from the image's edge."""
    pixels = np.zeros(size[::-1], np.uint8)
    for polygon in polygons:  # One at a time, since OpenCV leaves overlaps empty.
        corners = np.rint((polygon - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(pixels, [corners], (1,), shift=_SUBPIXEL_BITS)
    return pixels.astype(bool)


def from_runs(counts: Any, size: tuple[int, int]) -> NDArray[np.bool_]:
    """Runs go down the columns, and start with the background."""
    runs = _unpacked_runs(counts) if isinstance(counts, str) else counts
    if sum(runs) != size[0] * size[1] or min(runs) < 0:
        raise ValueError("its runs do not cover the image")
    return run_length_pixels({"size": size[::-1], "counts": runs}).astype(bool)


def _unpacked_runs(text: str) -> list[int]:
    """Five bits a character, signed; from the fourth on, each is relative to the one two back."""
    runs: list[int] = []
    value = shift = 0
    for code in (ord(character) - 48 for character in text):
        value, shift = value | (code & 0x1F) << shift, shift + 5
        if not code & 0x20:
            value -= (1 << shift) if code & 0x10 else 0
            runs.append(value + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs
