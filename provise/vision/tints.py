"""Find translucent colour, by the way in which it moves the source's pixels."""

import cv2
import numpy as np

from provise.vision.arrays import SMALL, Array, Bits, blur, opened, with_area
from provise.vision.colour import FAINTEST, PLAIN, SAME_SHADE, like, to_rgb
from provise.vision.comparison import Comparison, new_in
from provise.vision.shapes import Blob, blobs, union

SMALLEST_TINT = 0.002  # Of the image's area.
TINT_OPACITY = 0.22


def _pulled(now: Array, before: Array, colour: Array) -> Bits:
    """Which pixels went some of the way to a colour, and within 45° of straight towards it?"""
    change, way = now - before, colour - before
    along, distance, size = (
        np.einsum("...k,...k->...", a, b) for a, b in ((change, way), (way, way), (change, change))
    )
    return np.asarray(
        (size > FAINTEST**2) & (along > TINT_OPACITY * distance) & (along**2 > distance * size / 2)
    )


def _is_tint(blob: Blob, now: Array, before: Array, axis: Array) -> bool:
    """Pixels also move towards a colour if its opposite was taken off, which leaves none of it, or
    if scenery was uncovered, which the source shows close by and as strong.
    """
    colour, near = np.median(now[blob.window()][blob.bits], axis=0), blob.window(SMALL // 10)
    alike = like(before[near], colour, SAME_SHADE) & ((colour - before[near]) @ axis < PLAIN)
    return bool(colour @ axis > PLAIN and alike.sum() < blob.area / 2)


def find_tint(pair: Comparison, colour: str) -> Bits:
    """Regions washed with a translucent colour, on a small grid."""
    drawn, source, expected = (
        with_area(image, SMALL) for image in (pair.drawn, pair.source, pair.expected)
    )
    known = pair.known_at(SMALL)
    if new_in(drawn, expected, 1)[known].sum() < SMALLEST_TINT * known.sum():
        return np.zeros(known.shape, bool)  # One change of tone explains the whole picture.
    now, before = (blur(image.astype(np.float32), 1) for image in (drawn, source))
    ink = np.array(to_rgb(colour), np.float32)
    axis = (ink - ink.mean()) / np.abs(ink - ink.mean()).sum() * 2
    reach = np.ones((3, 3) if pair.registered else (15, 15), np.uint8)
    gained = now @ axis - cv2.dilate(before @ axis, reach) > 2 * PLAIN
    moved = blobs(opened(_pulled(now, before, ink) & gained & known, 1), SMALLEST_TINT * known.size)
    return union([blob for blob in moved if _is_tint(blob, now, before, axis)], known)
