"""Find two lettered rings when one is cut by the picture's edge, or lies on its own colour.

Neither part of such a mark need be clear alone. But a benchmark makes both marks alike, so the A
and the B are of one size and lie the same way from their rings, and that is searched for.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from provise.vision.arrays import Array, blur, side_of, square
from provise.vision.writing import lettering

HEIGHTS = 12.5 * 1.13 ** np.arange(10)  # Of a letter, in pixels: 12 to 38.
WIDTHS = (0.75, 0.95)  # Of a letter, over its height.
REACH = 0.07  # Of the side: how far from its ring a letter is looked for.
SLACK = 2  # Pixels by which the centre of a faint or cut ring may be misplaced.
SOFTNESS = 1.2  # Pixels of blur, under which typefaces differ little.
ALIKE = 0.75  # The correlation from which what is in view of a letter is that letter.
FAINTEST = 25.0  # The spread of levels in a letter and its ground, below which it is texture.
IN_VIEW = 0.2  # With less of it in the picture, a letter or a ring is not expected to show.
CLEAR_RING = 0.25  # What a clear ring adds to a mark's worth, of which a whole letter adds up to 1.
LEAST_WORTH = 1.15  # Two clear rings and a letter, or one clear ring and most of two letters.
CLEAR_LEAD = 0.06  # Over any pairing that gives other points.


class Pairing(NamedTuple):
    worth: float
    rings: tuple[int, int]  # That of the A, then that of the B.


def _template(name: str, height: float, width: float) -> Array:
    size = round(height * width), round(height)
    glyph = cv2.resize(lettering(name, 64).astype("f4"), size, interpolation=cv2.INTER_AREA)
    return blur(np.pad(glyph, round(height / 8)), 1.3 * SOFTNESS)


def _evidence(light: Array, inside: Array, template: Array) -> Array:
    """For a letter at each pixel: its correlation, weighed by how much of it is in the picture.

    It is 0 where the letter would be out of view, and minus infinity where something else shows.
    """

    def total(image: Array, kernel: Array) -> Array:
        return np.asarray(cv2.filter2D(image, -1, kernel, borderType=cv2.BORDER_CONSTANT))

    def box(image: Array) -> Array:
        return np.asarray(cv2.boxFilter(image, -1, template.shape[::-1], normalize=False))

    count, levels, ink = box(inside).clip(1), box(light), total(inside, template)
    spread = (box(light**2) - levels**2 / count).clip(1)
    own_spread = (total(inside, template**2) - ink**2 / count).clip(1)
    likeness = np.abs(total(light, template) - levels * ink / count) / np.sqrt(spread * own_spread)
    seen = ink.clip(0) / template.sum()
    legible = (likeness >= ALIKE) & (spread >= FAINTEST**2 * count) & (seen >= IN_VIEW / 2)
    unseen = np.where(seen < IN_VIEW, np.float32(0), np.float32(-np.inf))
    return np.where(legible, likeness.clip(0, 1) * seen**0.5, unseen)


def _pairings(light: Array, centres: Array, clear: Array) -> Iterator[Pairing]:
    reach = round(REACH * side_of(light))
    padded, inside = (np.pad(each, reach) for each in (blur(light, SOFTNESS), np.ones_like(light)))
    for height, width in product(HEIGHTS, WIDTHS):
        worths = []
        for name in "AB":
            found = _evidence(padded, inside, _template(name, height, width))
            found = cv2.dilate(found, square(SLACK))
            near = np.array([found[y : y + 2 * reach, x : x + 2 * reach] for x, y in centres])
            near = near.reshape(len(centres), -1)
            # A faint ring is believed only for its letter.
            worths.append(np.where(clear[:, None], near + CLEAR_RING, near - 9 * (near < ALIKE)))
        first, second = worths
        for ring in np.argsort(-first.max(axis=1))[:4]:
            joint = (first[ring] + second).max(axis=1)
            joint[np.hypot(*(centres - centres[ring]).T) < height / 2] = -np.inf
            for other in np.argsort(-joint)[:3]:
                yield Pairing(float(joint[other]), (int(ring), int(other)))


def lettered_pair(light: Array, centres: Array, clear: Array) -> tuple[int, int] | None:
    """Which of some possible rings have the A and the B. `clear` says which are plainly rings."""
    centres = centres.astype(int)
    pairings = list(_pairings(light.astype(np.float32), centres, clear)) if len(centres) > 1 else []
    if not pairings or (best := max(pairings)).worth < LEAST_WORTH:
        return None
    for worth, rings in pairings:
        elsewhere = np.abs(centres[list(rings)] - centres[list(best.rings)]).max() > 4 * SLACK
        if elsewhere and worth > best.worth - CLEAR_LEAD:
            return None
    return best.rings
