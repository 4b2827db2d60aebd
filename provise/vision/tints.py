"""Find translucent colour, by the way in which it moves the source's pixels."""

import cv2
import numpy as np

from provise.vision.arrays import SMALL, Array, Bits, blur, opened, with_area
from provise.vision.colour import FAINTEST, to_rgb
from provise.vision.comparison import Comparison, new_in

TINT_OPACITY = 0.22
TINT_DIRECTION = 0.68  # The cosine between a pixel's change and the way to the colour.
TINT_GAIN = 22  # Levels by which the colour's own channels must gain on the others.


def pulled(now: Array, before: Array, colour: Array, opacity: float, cosine: float) -> Bits:
    """Which pixels went at least a share of the way to a colour, and about straight towards it?"""
    start = before.astype(np.float32)
    change, way = now - start, colour - start
    along, distance, size = (
        np.einsum("...k,...k->...", a, b) for a, b in ((change, way), (way, way), (change, change))
    )
    return np.asarray(
        (size > FAINTEST**2)
        & (along > opacity * distance)
        & (along**2 > cosine**2 * distance * size)
    )


def find_tint(pair: Comparison, colour: str) -> Bits:
    """Regions washed with a translucent colour, on a small grid."""
    drawn, source, expected = (
        with_area(image, SMALL) for image in (pair.drawn, pair.source, pair.expected)
    )
    known = pair.known_at(SMALL)
    if new_in(drawn, expected, 1)[known].sum() < 0.002 * known.sum():
        return np.zeros(known.shape, bool)  # One change of tone explains the whole picture.
    now, before = (blur(image.astype(np.float32), 1) for image in (drawn, source))
    ink = np.array(to_rgb(colour), np.float32)
    axis = (ink - ink.mean()) / np.abs(ink - ink.mean()).sum() * 2
    reach = np.ones((3, 3) if pair.registered else (15, 15), np.uint8)
    gained = now @ axis - cv2.dilate(before @ axis, reach) > TINT_GAIN
    return opened(pulled(now, before, ink, TINT_OPACITY, TINT_DIRECTION) & gained & known, 1)
