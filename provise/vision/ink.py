"""Find what was drawn in some colour: of that hue, new against the source, and not just moved."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, blur, chroma, grown, lab, opened, side_of, with_area
from provise.vision.colour import to_rgb
from provise.vision.images import RGB
from provise.vision.shapes import Blob, blobs, union
from provise.vision.tone import magnitude, match_tone, novelty

HUE_TOLERANCE = 28  # Degrees. Just under half the way to the next primary or secondary colour.
FAINTEST = 60  # The chroma, of 255, at the blurred edge of a faint mark.
WEAKEST_INK = 90  # The chroma of a pure colour at 35% opacity.
WEAKEST_INK_REDRAWN = 125  # With no source to compare place by place, colour must say more.
SAME_INK = 0.6  # The marks of one drawing are at least this share of its strongest in chroma.
NEW = 11.0  # The ΔE from the source that compression and re-rendering stay under.
SAME_COLOUR = np.array([30, 11, 11])  # In `lab` bytes: one surface, with its shading.
JITTER = 0.006  # How far re-rendering moves an edge, as a share of the image's side.
DRIFT = 0.2  # How far redrawing moves an object.
SPECK = 6  # Pixels.


@dataclass(frozen=True)
class Comparison:
    """A drawing beside its source, on one grid."""

    drawn: RGB
    source: RGB
    inside: Bits  # Not a bar.
    known: Bits  # Not a bar, and shown by the source too.
    registered: bool

    @cached_property
    def expected(self) -> RGB:
        """What the drawing would be had nothing been drawn."""
        return match_tone(self.source, self.drawn, self.known) if self.registered else self.source

    @cached_property
    def labs(self) -> tuple[Array, Array]:
        return lab(self.drawn), lab(self.expected)

    @cached_property
    def new(self) -> Bits:
        return np.asarray(novelty(*self.labs, max(1, JITTER * side_of(self.drawn))) > NEW)

    @cached_property
    def chroma(self) -> Array:
        return chroma(self.drawn)

    @cached_property
    def hue(self) -> Array:
        return cv2.extractChannel(cv2.cvtColor(self.drawn, cv2.COLOR_RGB2HSV), 0)


def _of_hue(pair: Comparison, colour: RGB) -> Bits:
    hue = int(cv2.cvtColor(colour, cv2.COLOR_RGB2HSV)[0, 0, 0])  # In steps of 2°.
    near = (np.abs((np.arange(256) - hue + 90) % 180 - 90) <= HUE_TOLERANCE / 2).astype(np.uint8)
    return np.asarray(cv2.LUT(pair.hue, near).view(bool) & (pair.chroma >= FAINTEST) & pair.inside)


def _like(pixels: Array, colour: Array, slack: float = 1) -> Bits:
    low, high = (np.clip(colour + side * slack * SAME_COLOUR, 0, 255) for side in (-1, 1))
    return np.asarray(cv2.inRange(pixels, low, high) > 0)


@dataclass(frozen=True)
class _Stroke:
    blob: Blob
    colour: Array  # In `lab` bytes.
    chroma: float


def _stroke(pair: Comparison, blob: Blob) -> _Stroke:
    """A region with the colour of its purer half, since its edge is mixed with the scene."""
    step = 1 + blob.area // 2000
    strength = pair.chroma[blob.window()][blob.bits][::step]
    purer = np.argsort(strength, kind="stable")[len(strength) // 2 :]
    colour = np.median(pair.labs[0][blob.window()][blob.bits][::step][purer], axis=0)
    return _Stroke(blob, colour, float(strength[purer[len(purer) // 2]]))


def _is_scenery(pair: Comparison, stroke: _Stroke, candidates: Bits) -> bool:
    """Did the source have this colour nearby, in something that has since moved or grown?"""
    drawn, expected = pair.labs
    blob, around = stroke.blob, stroke.blob.window(round(DRIFT * side_of(drawn)))
    own = (_like(drawn[blob.window()], stroke.colour) & blob.bits).sum()
    was = _like(expected[around], stroke.colour)
    if was.sum() < 0.3 * own:
        return False
    if not pair.registered or pair.known[blob.window()][blob.bits].mean() < 0.5:
        return True
    gone = was & pair.new[around] & ~grown(candidates[around], 4)
    near, shape = blob.window(12), blob.within(drawn, 12)
    ring = grown(shape, 12) & ~grown(candidates[near] | shape, 5)
    return bool(gone.sum() > 0.3 * own or pair.new[near][ring].sum() > 0.25 * ring.sum())


def find_ink(pair: Comparison, colour: str) -> Bits:
    """The pixels that were painted in about this colour."""
    asked = np.array([[to_rgb(colour)]], np.uint8)
    coloured = _of_hue(pair, asked)
    purity = int(chroma(asked)[0, 0]) / 255
    weakest = purity * (WEAKEST_INK if pair.registered else WEAKEST_INK_REDRAWN)
    if np.count_nonzero(coloured & (pair.chroma >= weakest)) < SPECK:
        return np.zeros_like(coloured)
    fresh = coloured & pair.new
    strokes = _strokes(pair, fresh, weakest)
    if not strokes:
        return _outlined(pair, lab(asked)[0, 0], np.zeros_like(fresh))
    large = [stroke for stroke in strokes if stroke.blob.area * 20 >= strokes[0].blob.area]
    ink = max(large, key=lambda stroke: stroke.chroma)
    if ink.chroma * SAME_INK > FAINTEST:
        # Again at the ink's own strength, which parts a mark from weaker things that it touches.
        coloured &= pair.chroma >= SAME_INK * ink.chroma
        strokes = _strokes(pair, coloured & fresh, SAME_INK * ink.chroma)
    marks = union([stroke.blob for stroke in strokes], fresh)
    return _outlined(pair, ink.colour, _completed(pair, ink.colour, marks, coloured))


def _strokes(pair: Comparison, fresh: Bits, weakest: float) -> list[_Stroke]:
    strong = [b for b in blobs(fresh, SPECK) if pair.chroma[b.window()][b.bits].max() >= weakest]
    strokes = [_stroke(pair, blob) for blob in strong]
    return [s for s in strokes if s.chroma >= weakest and not _is_scenery(pair, s, fresh)]


def _completed(pair: Comparison, ink: Array, marks: Bits, coloured: Bits) -> Bits:
    """Add the parts of the marks that lie beside scenery of their colour, and so seemed old."""
    drawn, expected = pair.labs
    doubtful = coloured & ~marks & grown(marks, 4 * JITTER * side_of(drawn))
    now, before = drawn[doubtful][None].astype(np.int16), expected[doubtful][None]
    if now.size:
        to_ink = magnitude(now - ink)
        doubtful[doubtful] = ((to_ink < 1.5 * NEW) & (2 * to_ink < magnitude(now - before)))[0]
    whole = blobs(marks | doubtful)
    return union([blob for blob in whole if (marks[blob.window()] & blob.bits).any()], marks)


def _outlined(pair: Comparison, ink: Array, marks: Bits) -> Bits:
    """Add shapes on scenery of exactly their colour, which only a new outline sets apart."""
    if not pair.registered:
        return marks
    inky = _like(pair.labs[0], ink) & pair.inside
    if np.count_nonzero(inky & ~marks) < 3 * SPECK:
        return marks
    for blob in blobs(inky, 3 * SPECK):
        near, shape = blob.window(3), blob.within(marks, 3)
        edge = shape & grown(~shape, 1)
        if edge.any() and grown(pair.new[near], 2)[edge].mean() > 0.9:
            # A new outline adds a colour; scenery that was painted over around it does too.
            rim = grown(shape, 3) & ~shape
            if not (rim & marks[near]).sum() > 0.5 * rim.sum() and _is_kept(pair, blob):
                marks[near] |= shape
    return marks


def _is_kept(pair: Comparison, blob: Blob) -> bool:
    """Is some of it unchanged, with the scene unchanged again beyond its outline?"""
    near, shape = blob.window(14), blob.within(pair.new, 14)
    beyond = grown(shape, 14) & ~grown(shape, 7)
    steady = pair.new[near][beyond].sum() <= 0.4 * beyond.sum()
    return bool(steady and pair.new[near][shape].mean() < 0.97)


TINT_SIDE = 128  # Tints cover whole objects, and at this size texture does not disturb them.
TINT_OPACITY = 0.22
TINT_DIRECTION = 0.75  # The cosine between a pixel's change and the way to the colour.
TINT_GAIN = 22  # Levels by which the colour's own channels must gain on the others.


def find_tint(pair: Comparison, colour: str) -> Bits:
    """Regions washed with a translucent colour, on a small grid."""
    drawn, source, expected = (
        with_area(image, TINT_SIDE) for image in (pair.drawn, pair.source, pair.expected)
    )
    now, before = (blur(image.astype(np.float32), 1) for image in (drawn, source))
    ink = np.array(to_rgb(colour), np.float32)
    change, way = now - before, ink - before
    along, distance, size = (
        np.einsum("ijk,ijk->ij", a, b) for a, b in ((change, way), (way, way), (change, change))
    )
    pulled = (along > TINT_OPACITY * distance) & (along**2 > TINT_DIRECTION**2 * distance * size)
    axis = (ink - ink.mean()) / np.abs(ink - ink.mean()).sum() * 2
    reach = np.ones((3, 3) if pair.registered else (15, 15), np.uint8)
    gained = now @ axis - cv2.dilate(before @ axis, reach) > TINT_GAIN
    known = with_area(pair.known.view(np.uint8) * np.uint8(255), TINT_SIDE) == 255
    if (novelty(lab(drawn), lab(expected), 1)[known] > NEW).sum() < 0.002 * known.sum():
        return np.zeros_like(known)  # One change of tone explains the whole picture.
    return opened(pulled & gained & known, 1)
