"""Find the points that a question circles and letters on its own picture.

A small convolutional network, fitted on generated pictures by `python -m tests.fit ring`, gives
each place its chance of being the middle of a ring, of an A and of a B. They are then paired.
"""

from itertools import permutations, product
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from provise.core.errors import InputError
from provise.core.hashing import digest_bytes
from provise.vision.amounts import LARGER, LITTLE, MOST, MOST_PARTS, SHORT, SMALLEST_SHAPE
from provise.vision.arrays import Array, chroma, grey, size_of, square, with_area
from provise.vision.blink_marks import blink_marks
from provise.vision.colour import colour_name, to_rgb
from provise.vision.images import RGB, resize
from provise.vision.networks import CELL, chance, convolved
from provise.vision.shapes import blobs

SIDE = 800
REACH = SHORT * SIDE  # From a ring to its letter.
RESIZED = np.geomspace(0.35, 1.45, 30)  # Scales that may bring a BLINK picture back to its size.
# A source is searched when the run is planned, and is asked about again when its reply is read.
_found: dict[tuple[object, ...], Array] = {}


class _Peak(NamedTuple):
    chance: float
    at: Array


def strength_of(rgb: RGB, colour: str) -> Array:
    """Each pixel's chroma, fading to nothing 40° from the colour's hue."""
    hue = int(cv2.cvtColor(np.array([[to_rgb(colour)]], np.uint8), cv2.COLOR_RGB2HSV)[0, 0, 0])
    apart = np.abs((np.arange(256) - hue + 90) % 180 - 90)
    weights = ((20 - apart) / 15).clip(0, 1).astype(np.float32)
    return np.asarray(weights[cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)[..., 0]] * chroma(rgb))


def seen(light: Array, strength: Array, halvings: int) -> Array:
    """The network's input: lightness and the rings' colour, in whole cells of its output."""
    size = CELL * np.ceil(size_of(light) / 2**halvings / CELL).astype(int)
    strength = cv2.dilate(strength, square(halvings))  # Or a thin ring would fade.
    return resize(np.dstack([light - np.float32(128), strength]) / 128, *size)


def _peaks(chances: Array) -> list[_Peak]:
    peaks = []
    for blob in blobs(chances > 1 / 2)[:MOST_PARTS]:
        own = chances[blob.window()][blob.bits]
        peaks.append(_Peak(float(own.max()), np.average(blob.points(), 0, own - 1 / 2)))
    return peaks


def _rings_and_letters(light: Array, strength: Array) -> list[list[_Peak]]:
    """The likely rings, As and Bs, of any size."""
    chances = np.zeros((*light.shape, 3), np.float32)
    for halvings in range(3):
        cells = convolved("ring", seen(light, strength, halvings))
        coarser = chance(cv2.resize(cells, light.shape[::-1]))
        # The finest size at which a thing is clear gives its place best.
        chances = np.maximum(chances, coarser * (cv2.dilate(chances, square(4 * CELL)) < MOST))
    ring, a, b = cv2.split(chances)
    # Marks are of one ink, so a ring that is far fainter than another is scenery.
    ink = cv2.dilate(strength, square(REACH / 2))
    ring *= ink > ink[ring > MOST].max(initial=0) / 2
    return [_peaks(chances) for chances in (ring, a * (a > b), b * (b > a))]


def _paired(rings: list[_Peak], letters: list[list[_Peak]], size: Array) -> Array | None:
    """The two rings that are clearly the closest to an A and a B, and lettered most alike."""
    sure = [sum(peak.chance > MOST for peak in peaks) for peaks in (rings, *letters)]
    pairings = []
    second = min(sorted(ring.chance for ring in rings)[-2:], default=0)
    for pair in permutations(rings, 2):
        offsets = [
            [_Peak(x.chance, x.at - ring.at) for x in own if dist(x.at, ring.at) < REACH]
            for own, ring in zip(letters, pair, strict=True)
        ]
        # Of only two rings, one may lack its letter because that lies across the picture's edge.
        if sure in ([2, 0, 1], [2, 1, 0]) and min(ring.chance for ring in pair) > MOST:
            lacking = sure.index(0) - 1
            for _, offset in offsets[1 - lacking]:
                if np.minimum(at := pair[lacking].at + offset, size - at).min() < SMALLEST_SHAPE:
                    offsets[lacking].append(_Peak(0, offset))
        for a, b in product(*offsets):
            short, long = sorted(np.hypot(*x.at) for x in (a, b))
            # A doubtful letter will not do if a much surer ring is passed over for it.
            is_sure = (
                min(a.chance, b.chance) > MOST or min(x.chance for x in pair) > second - LITTLE / 2
            )
            if is_sure and long < LARGER * short + SMALLEST_SHAPE:
                spread = (short + long + dist(a.at, b.at)) / REACH
                pairings.append((sum(x.chance for x in (*pair, a, b)) - spread, pair))
    best = max((worth for worth, _ in pairings), default=0)
    rivals = {
        tuple(tuple(x.at / size) for x in pair) for worth, pair in pairings if worth > best - LITTLE
    }
    return np.array(rivals.pop()) if len(rivals) == 1 else None


def _search(small: RGB, colour: str) -> Array:
    light, strength = grey(small), strength_of(small, colour)
    if (centres := blink_marks(light, strength, [1])) is not None:
        return centres
    rings, *letters = _rings_and_letters(light, strength)
    centres = _paired(rings, letters, size_of(small))
    centres = blink_marks(light, strength, RESIZED) if centres is None else centres
    if centres is not None:
        return centres
    marks = f"{colour_name(colour)} rings lettered A and B"
    fix = "Give the record the two points as `coordinates`, or name another protocol with --route."
    if not any(ring.chance > MOST for ring in rings):
        raise InputError(f"the source shows no two {marks}. {fix}")
    raise InputError(f"it is not clear which of the source's marks are the {marks}. {fix}")


def circled_points(rgb: RGB, colour: str, letters: str = "AB") -> Array:
    """The centres, in 0–1, of the rings lettered A and B, in the order of `letters`."""
    key = digest_bytes(rgb.tobytes()), rgb.shape, colour
    if key not in _found:
        _found[key] = _search(with_area(rgb, SIDE), colour)
    return _found[key][["AB".index(letter) for letter in letters]]
