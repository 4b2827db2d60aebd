"""Find what was painted in some colour, among scenery of that colour, old and new.

Regions are proposed in two ways. Those of one flat shade part a mark from any scenery that it
touches. Those of any new shade catch hairlines and translucent or shaded marks. The least doubtful
region then shows the ink that was used, and the others are judged beside it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, grown, largest, side_of, square
from provise.vision.colour import apart, hue_of, like, to_rgb
from provise.vision.comparison import JITTER, Comparison
from provise.vision.doubts import EDGE, Region
from provise.vision.labels import without_tags, without_writing
from provise.vision.shapes import Blob, blobs
from provise.vision.tints import pulled

HUE_TOLERANCE = 28  # Degrees. Just under half the way to the next primary or secondary colour.
FAINTEST = 40  # The chroma, of 255, of a hairline or the blurred edge of a faint mark.
WEAKEST = 70  # The chroma that some of a mark must reach.
SAME_SHADE = 30  # Levels by which compression and grain move a flat colour.
EXACT_SHADE = 8  # The same, in a clean picture.
USUAL_SHADES, SHADES = 2, 5  # How many flat shades are tried: always, and until one is paint.
LEAST_VOTES = 0.03  # Less than this share is only the blurred edge of a shade that was tried.
SPECK = 6  # Pixels.
MOST_REGIONS = 120  # Of each shade. Bounds the work on a busy picture.
MOST_DOUBT = 1.45  # One sign of scenery in full, and a second in part.
CLEAR = 0.3  # The doubt under which marks of any shape are believed.
FRAGMENT = 0.8  # What a piece of a broken stroke is doubted for being small and shapeless.
BESIDE_BEST = 1.0  # The marks of one drawing are about as clear as each other.
INK_APART, INK_DOUBT = (8, 50), (-1.0, 0.7)  # Levels from the best region, and the doubt they add.


def _of_hue(pair: Comparison, asked: Array) -> Bits:
    off = np.abs((np.arange(256) * 2 - hue_of(asked) + 180) % 360 - 180)
    near = cv2.LUT(pair.hue, (off <= HUE_TOLERANCE).view(np.uint8)).view(bool)
    return np.asarray(near & (pair.chroma >= FAINTEST * np.ptp(asked) / 255) & pair.inside)


def _flat_shades(pair: Comparison, asked: Array, vivid: Bits) -> Iterator[Array]:
    """The shades that most often lie flat right up to a new edge, the purer first."""
    window = _window(vivid, 5)
    smooth = pair.smooth[window]
    rough, edged = (
        largest(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, square(r))) for r in (1, 4)
    )
    places = np.nonzero(vivid[window] & (edged > EDGE) & (rough < EDGE))
    places = tuple(axis[:: 1 + len(axis) // 4000] for axis in places)
    colours = smooth[places].astype(np.float32)
    impurity = 60 + np.abs(colours - asked).sum(axis=1)
    votes = (pair.chroma[window][places] / (3.0 + rough[places]) / impurity) ** 2
    bins = (colours // 16).astype(int) @ (256, 16, 1)
    least = LEAST_VOTES * votes.sum()
    for _ in range(SHADES):
        if np.count_nonzero(votes) < SPECK or votes.sum() < least:
            return
        shade = colours[bins == np.bincount(bins, votes).argmax()].mean(axis=0)
        away = np.abs(colours - shade).max(axis=1)
        yield np.average(colours, axis=0, weights=votes * (away < SAME_SHADE / 2) + 1e-15)
        votes = votes * (away > SAME_SHADE)


def _window(bits: Bits, margin: int) -> tuple[slice, slice]:
    x, y, width, height = cv2.boundingRect(bits.view(np.uint8))
    rows = slice(max(0, y - margin), y + height + margin)
    return rows, slice(max(0, x - margin), x + width + margin)


def _in_shade(pair: Comparison, shade: Array, levels: float, taken: Bits) -> list[Blob]:
    """The regions of one shade, less what the source had of it, unless a new outline rings that."""
    alike = like(pair.smooth, shade, levels) & pair.inside & ~taken
    had = like(pair.expected, shade, levels)
    if had.any():
        old = grown(had, JITTER * side_of(had)) & ~pair.new
        for blob in blobs(alike, 3 * SPECK)[:MOST_REGIONS] if pair.registered else ():
            near, shape = blob.window(3), blob.within(alike, 3)
            rim = shape & grown(~shape, 1)
            if rim.any() and grown(pair.new[near], 3)[rim].mean() > 0.9:
                old[near] &= ~shape
        alike &= ~old
    return blobs(alike, 2 * SPECK)[:MOST_REGIONS]


def _in_any_shade(pair: Comparison, asked: Array, fresh: Bits, taken: Bits) -> list[Blob]:
    """New regions of the hue, out to where they have half of their strength."""
    if not (fresh & ~taken).any():
        return []
    window, strong = _window(fresh, 12), np.zeros_like(fresh)
    strength = pair.chroma[window] * fresh[window]
    strong[window] = (
        fresh[window] & ~taken[window] & (strength > cv2.dilate(strength, square(2)) // 2)
    )
    if pair.registered:  # Translucent paint takes on the hue of what lies under it.
        places = np.nonzero(grown(strong[window], 12) & ~(fresh | taken)[window] & pair.new[window])
        now, before = pair.drawn[window][places], pair.expected[window][places]
        change = largest(cv2.absdiff(pair.drawn[window], pair.expected[window]))
        no_halo = change[places] > cv2.dilate(change, square(3))[places] // 2
        strong[window][places] = pulled(now, before, asked, 0.25, 0.93) & no_halo
    return blobs(strong, SPECK)[:MOST_REGIONS]


def _add(region: Region, marks: Bits) -> None:
    """A flat region is taken out to halfway between its colour and the scene's."""
    pair, near, shape = region.pair, region.blob.window(6), region.blob.within(marks, 6)
    if region.flat:
        away, before = (apart(image[near], region.colour) for image in (pair.drawn, pair.expected))
        edge = (away < np.minimum(cv2.dilate(away, square(3)) // 2, before)) & pair.inside[near]
        edge &= pair.chroma[near] > np.ptp(region.colour) / 4
        for _ in range(2):
            shape |= grown(shape, 1) & edge
    marks[near] |= shape


class Paint(NamedTuple):
    bits: Bits
    clear: bool = False  # If not, it is believed only in exactly the shape that was asked for.


def find_paint(pair: Comparison, colour: str) -> Paint:
    """The pixels that were painted in about this colour."""
    asked = np.array(to_rgb(colour), np.float32)
    coloured = _of_hue(pair, asked)
    vivid = coloured & (pair.chroma >= WEAKEST * np.ptp(asked) / 255)
    if np.count_nonzero(vivid) >= SPECK:  # Most drawings are spared the comparison.
        vivid &= grown(pair.new, 4)
    marks = np.zeros_like(coloured)
    if np.count_nonzero(vivid) < SPECK:
        return Paint(marks)
    regions = list(_regions(pair, asked, coloured, vivid))
    believed = [region for region in regions if region.doubt(MOST_DOUBT) < MOST_DOUBT]
    if not believed:
        return Paint(marks)
    best = min(believed, key=lambda r: r.doubt(MOST_DOUBT) - 0.1 * np.log(r.blob.area))
    least = best.doubt(MOST_DOUBT)
    own, other = max(0, least) + BESIDE_BEST, min(max(-0.5, least) + BESIDE_BEST, MOST_DOUBT)
    for region in sorted(regions, key=lambda region: region.doubt(MOST_DOUBT)):
        ink = float(np.interp(region.apart_from(best, marks), INK_APART, INK_DOUBT))
        limit = (own if ink < 0 else other) - ink
        limit += FRAGMENT if ink < 0 and region.is_fragment_of(marks) else 0
        if region.doubt(limit) < limit:
            _add(region, marks)
    return Paint(without_writing(without_tags(marks)), least < CLEAR)


def _regions(pair: Comparison, asked: Array, coloured: Bits, vivid: Bits) -> Iterator[Region]:
    """Flat regions, and then whatever is left beside those that are paint."""
    fresh, taken = coloured & pair.new, np.zeros_like(coloured)

    def proposed(found: list[Blob], *, flat: bool) -> list[Region]:
        strong = (blob for blob in found if vivid[blob.window()][blob.bits].any())
        return [Region(pair, asked, coloured, fresh, blob, flat) for blob in strong]

    shades = list(_flat_shades(pair, asked, vivid))
    # Last, the likeliest shade exactly, in case scenery of nearly that shade touches it.
    tries = [
        *((shade, SAME_SHADE) for shade in shades),
        *((shade, EXACT_SHADE) for shade in shades[:1]),
    ]
    for turn, (shade, levels) in enumerate(tries):
        if turn >= min(USUAL_SHADES, len(shades)) and taken.any():
            break
        for region in proposed(_in_shade(pair, shade, levels, grown(taken, 1)), flat=True):
            if region.doubt(MOST_DOUBT) < MOST_DOUBT and not region.is_thin:
                _add(region, taken)
            yield region
    yield from proposed(_in_any_shade(pair, asked, fresh, grown(taken, 1)), flat=False)
