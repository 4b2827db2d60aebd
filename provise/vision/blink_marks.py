"""Find BLINK's two marks: a small ring, under a black tag with a white A or B.

BLINK stamps them at one size, so each pixel of a mark is known to be black, white or red. A pixel
that is as expected counts for as much as that is rare nearby, and one that is not counts against.
So a mark is still found when some of it is out of view, under the other, or on its own colour.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from provise.vision.amounts import LITTLE
from provise.vision.arrays import Array, Bits, grown, size_of
from provise.vision.images import resize

# In pixels from the ring's centre.
RING, TAG = (3.4, 5.8), ((-6, -31), (7, -17))
STROKES = {
    "A": [(-3, -18), (0, -27), (3, -18), (2, -21), (-2, -21)],
    "B": [(3, -23), (3, -27), (-3, -28), (-3, -18), (3, -19), (3, -23), (-3, -23)],
}
REACH = 32
BLACK, WHITE, RED = 70, 170, 110  # Levels of grey, of grey, and of chroma.
LEAST, BOTH, LEAD = 40, 250, 25  # The evidence for each mark, for both, and over any other pair.


def _evidence(expected: Bits, where: Bits) -> Array:
    nearby = cv2.blur(expected.astype(np.float32), (REACH, REACH))
    # No pixel can say much by itself, for or against.
    each = np.where(expected, -np.log(nearby.clip(LITTLE, 1)), np.float32(-2))
    return cv2.filter2D(each, -1, where.astype(np.float32), borderType=cv2.BORDER_CONSTANT)


def _drawn(points: object, *, fill: bool = False) -> Bits:
    sheet, corners = np.zeros((2 * REACH + 1,) * 2, np.uint8), np.array(points, np.int32) + REACH
    if fill:
        first, last = corners.tolist()
        return np.asarray(cv2.rectangle(sheet, first, last, 1, cv2.FILLED).view(bool))
    return cv2.polylines(sheet, [corners], False, 1).view(bool)


def _peaks(evidence: Array) -> list[tuple[float, Array]]:
    tops = (evidence >= cv2.dilate(evidence, np.ones((9, 9)))) & (evidence > LEAST)
    places = np.argwhere(tops)[np.argsort(-evidence[tops])[:4]]
    return [(float(evidence[y, x]), np.array([x, y])) for y, x in places]


def _pair(light: Array, redness: Array) -> tuple[float, Array] | None:
    """The evidence for both marks, and their centres in 0–1, if the picture clearly has both."""
    off = np.hypot(*np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1])
    red, beyond = redness > RED, (off > RING[1] + 2) & (off < RING[1] + 3)
    ring = _evidence(red, (off > RING[0]) & (off < RING[1]))
    # Scenery may be red too, so red beyond the ring takes away only what the ring gave.
    ring = np.minimum(ring, (ring + _evidence(~red, beyond)).clip(0))
    ring[ring < -LEAST] = -np.inf  # Any dark patch would do for a tag, so the ring must be there.
    found = []
    for letter in map(_drawn, STROKES.values()):
        tag = _evidence(light < BLACK, _drawn(TAG, fill=True) & ~grown(letter, 1))
        found.append(_peaks(ring + tag + _evidence(grown(light > WHITE, 1), letter)))
    pairs = [(a + b, np.array([at, to])) for a, at in found[0] for b, to in found[1]]
    pairs = [pair for pair in pairs if np.abs(np.diff(pair[1], axis=0)).max() > RING[1]]
    pairs.sort(key=lambda pair: -pair[0])
    least = max([BOTH, *(evidence + LEAD for evidence, _ in pairs[1:2])])
    if not pairs or pairs[0][0] < least:
        return None
    return pairs[0][0], (pairs[0][1] + 0.5) / size_of(light)


def blink_marks(light: Array, redness: Array, scales: Iterable[float]) -> Array | None:
    """The centres, in 0–1, of the rings lettered A and B, at the scale that shows them best."""
    sizes = (np.rint(size_of(light) * scale).clip(1).astype(int) for scale in scales)
    pairs = filter(None, (_pair(resize(light, *size), resize(redness, *size)) for size in sizes))
    return max(pairs, key=lambda pair: pair[0], default=(0, None))[1]
