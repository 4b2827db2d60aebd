"""Find what was drawn in some colour: of that hue, new against the source, and not just moved."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from provise.vision.arrays import (
    Array,
    Bits,
    blur,
    chroma,
    grown,
    lab,
    opened,
    shrunk,
    side_of,
    with_area,
)
from provise.vision.colour import to_rgb
from provise.vision.images import RGB
from provise.vision.shapes import Blob, blobs, union, without_writing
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
PURE = 200  # A chroma that photos seldom reach.
FLAT = 0.75  # The share of a painted shape, its edge aside, that is of one colour.
UNSTEADY = 0.2  # The share of a region's surroundings that is new where the scene was redrawn.
EDGED = 0.85  # The share of a mark's edge that has another colour beside it.
SMALLEST_DULL = 0.015  # Of the image's side. Compression alone makes smaller flecks of dull colour.
SPECK = 6  # Pixels.
REPLACED_SIDE = 96  # At this size labels, outlines and grid lines all but vanish.
SLIP = 0.025  # Of the image's side: how far scenery may lie from where bending expects it.


@dataclass(frozen=True)
class Comparison:
    """A drawing beside its source, on one grid."""

    drawn: RGB
    source: RGB
    inside: Bits  # Not a bar.
    known: Bits  # Not a bar, and shown by the source too.
    registered: bool
    redrawn: bool = False  # Its parts had to be moved to match, so it differs all over.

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


def replaced_share(pair: Comparison) -> float:
    """How much of the scene, paint aside, shows something other than the source has near there."""
    drawn, *sources = (
        with_area(i, REPLACED_SIDE) for i in (pair.drawn, pair.source, pair.expected)
    )
    strength, now = chroma(drawn), lab(drawn)
    paint = (strength >= WEAKEST_INK) | (
        (strength >= FAINTEST) & (strength > drawn.max(axis=2) / 2)
    )
    known = with_area(pair.known.view(np.uint8) * np.uint8(255), REPLACED_SIDE) == 255
    replaced = bare = known & ~grown(paint, 1)
    # A tint over most of the picture is taken for its tone, so either version may explain a place.
    for before in map(lab, sources):
        replaced = replaced & (np.maximum(novelty(now, before, 3), novelty(before, now, 3)) > NEW)
    return float(replaced.sum() / max(bare.sum(), known.sum() / 3, 1))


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
    """Did the source have this colour nearby, in something that has since moved or changed?"""
    drawn, expected = pair.labs
    blob, around = stroke.blob, stroke.blob.window(round(DRIFT * side_of(drawn)))
    own = (_like(drawn[blob.window()], stroke.colour) & blob.bits).sum()
    # Paint is flat or pure. Other colour is believed only where nothing around it has changed.
    flat = own >= FLAT * shrunk(np.pad(blob.bits, 1), 1).sum() and own >= FLAT * blob.area / 2
    painted = flat and stroke.chroma >= PURE
    plausible = flat or stroke.chroma >= PURE
    if not (plausible or pair.registered) or not _stands_out(pair, stroke):
        return True
    comparable = pair.registered and (plausible or not pair.redrawn)
    steady = comparable and _is_steady(pair, blob, candidates)
    was = _like(expected[around], stroke.colour, 1 if steady or painted else 2)
    if was.sum() < 0.3 * own:
        return False
    if pair.redrawn and _is_fringe(pair, stroke):
        return True
    gone = was & pair.new[around] & ~grown(candidates[around], 4)
    return bool(not steady or gone.sum() > 0.3 * own)


def _is_fringe(pair: Comparison, stroke: _Stroke) -> bool:
    """Is it the edge of scenery of its colour, which was redrawn a little off its place?"""
    drawn, expected = pair.labs
    reach = round(SLIP * side_of(drawn))
    near, shape = stroke.blob.window(reach), stroke.blob.within(drawn, reach)
    was = _like(expected[near], stroke.colour)
    still = grown(was, JITTER * side_of(drawn)) & _like(drawn[near], stroke.colour) & ~shape
    return bool((grown(shape, 1) & still).any() and grown(was, reach)[shape].mean() > 0.9)


def _stands_out(pair: Comparison, stroke: _Stroke) -> bool:
    """Is it far from what was there, or does it end at an edge? A change of light fades out."""
    drawn, expected = pair.labs
    before = np.median(expected[stroke.blob.window()][stroke.blob.bits][::5], axis=0)
    if pair.registered and magnitude((stroke.colour - before)[None, None]).item() > 4 * NEW:
        return True
    near, shape = stroke.blob.window(4), stroke.blob.within(drawn, 4)
    alike = _like(drawn[near], stroke.colour, 1.2)
    # Something else within reach is enough: an outline may have scenery of the colour beyond it.
    edge = shape & grown(~shape, 1)
    return bool(grown(~alike & ~shape, 3)[edge].sum() >= EDGED * edge.sum())


def _is_steady(pair: Comparison, blob: Blob, candidates: Bits) -> bool:
    """Is the scene as the source has it around a region, beyond any outline?"""
    near, shape = blob.window(12), blob.within(candidates, 12)
    ring = grown(shape, 12) & ~grown(candidates[near] | shape, 5)
    shown = pair.known[near][shape].mean() > 0.5
    return bool(shown and pair.new[near][ring].sum() <= UNSTEADY * ring.sum())


def find_ink(pair: Comparison, colour: str) -> Bits:
    """The pixels that were painted in about this colour."""
    asked = np.array([[to_rgb(colour)]], np.uint8)
    coloured = _of_hue(pair, asked)
    purity = int(chroma(asked)[0, 0]) / 255
    weakest = purity * (WEAKEST_INK if pair.registered else WEAKEST_INK_REDRAWN)
    if np.count_nonzero(coloured & (pair.chroma >= weakest)) < SPECK:
        return np.zeros_like(coloured)
    fresh = coloured & pair.new
    strokes = _strokes(pair, fresh, weakest, purity * PURE)
    if not strokes:
        return _outlined(pair, lab(asked)[0, 0], np.zeros_like(fresh))
    large = [stroke for stroke in strokes if stroke.blob.area * 20 >= strokes[0].blob.area]
    ink = max(large, key=lambda stroke: stroke.chroma)
    if ink.chroma * SAME_INK > FAINTEST:
        # Again at the ink's own strength, which parts a mark from weaker things that it touches.
        coloured &= pair.chroma >= SAME_INK * ink.chroma
        strokes = _strokes(pair, coloured & fresh, SAME_INK * ink.chroma, 0.85 * ink.chroma)
    marks = union([stroke.blob for stroke in strokes], fresh)
    marks = _completed(pair, ink.colour, marks, asked)
    exact = ink.colour if ink.chroma >= PURE else lab(asked)[0, 0]
    return without_writing(_outlined(pair, exact, marks))


def _strokes(pair: Comparison, fresh: Bits, weakest: float, weakest_fleck: float) -> list[_Stroke]:
    fleck, strokes = (SMALLEST_DULL * side_of(fresh)) ** 2, []
    for blob in blobs(fresh, SPECK):
        needed = weakest if blob.area >= fleck else weakest_fleck
        if pair.chroma[blob.window()][blob.bits].max() >= needed:
            stroke = _stroke(pair, blob)
            if stroke.chroma >= needed and not _is_scenery(pair, stroke, fresh):
                strokes.append(stroke)
    return strokes


def _completed(pair: Comparison, ink: Array, marks: Bits, asked: RGB) -> Bits:
    """Add what scenery hid of the marks: beside its own colour ink seems old, and where it is
    translucent another colour turns its hue.
    """
    drawn, expected = pair.labs
    beside = grown(marks, 4 * JITTER * side_of(drawn)) & ~marks & pair.inside
    places = np.nonzero(beside)
    if not len(places[0]):
        return marks
    now, before = drawn[places][None].astype(np.int16), expected[places][None]
    to_ink = magnitude(now - ink)[0]
    beside[places] = (to_ink < 1.5 * NEW) & (2 * to_ink < magnitude(now - before)[0])
    if pair.registered:
        beside[places] |= _pulled(
            pair.drawn[places], pair.expected[places], asked[0, 0], 0.45, 0.97
        )
    whole = blobs(marks | beside)
    return union([blob for blob in whole if (marks[blob.window()] & blob.bits).any()], marks)


def _pulled(now: Array, before: Array, colour: Array, opacity: float, cosine: float) -> Bits:
    """Which pixels went at least a share of the way to a colour, and about straight towards it?"""
    start = before.astype(np.float32)
    change, way = now - start, colour - start
    along, distance, size = (
        np.einsum("...k,...k->...", a, b) for a, b in ((change, way), (way, way), (change, change))
    )
    moved = size > (3 * NEW) ** 2
    return np.asarray(
        moved & (along > opacity * distance) & (along**2 > cosine**2 * distance * size)
    )


def _outlined(pair: Comparison, ink: Array, marks: Bits) -> Bits:
    """Add shapes on scenery of exactly their colour, which only a new outline sets apart."""
    inky = _like(pair.labs[0], ink) & pair.inside
    if not pair.registered or np.count_nonzero(inky & ~marks) < 3 * SPECK:
        return marks
    found = marks.copy()
    for blob in blobs(inky, 3 * SPECK):
        near, shape = blob.window(3), blob.within(marks, 3)
        edge, rim = shape & grown(~shape, 1), grown(shape, 3) & ~shape
        ringed = edge.any() and grown(pair.new[near], 2)[edge].mean() > 0.9
        # Scenery that a mark encloses also has a new edge, but one of the mark's own colour.
        if ringed and marks[near][rim].mean() < 0.5 and pair.new[near][shape].mean() < 0.97:
            found[near] |= shape & _is_steady(pair, blob, marks)
    return found


TINT_SIDE = 128  # Tints cover whole objects, and at this size texture does not disturb them.
TINT_OPACITY = 0.22
TINT_DIRECTION = 0.68  # The cosine between a pixel's change and the way to the colour.
TINT_GAIN = 22  # Levels by which the colour's own channels must gain on the others.


def find_tint(pair: Comparison, colour: str) -> Bits:
    """Regions washed with a translucent colour, on a small grid."""
    drawn, source, expected = (
        with_area(image, TINT_SIDE) for image in (pair.drawn, pair.source, pair.expected)
    )
    now, before = (blur(image.astype(np.float32), 1) for image in (drawn, source))
    ink = np.array(to_rgb(colour), np.float32)
    pulled = _pulled(now, before, ink, TINT_OPACITY, TINT_DIRECTION)
    axis = (ink - ink.mean()) / np.abs(ink - ink.mean()).sum() * 2
    reach = np.ones((3, 3) if pair.registered else (15, 15), np.uint8)
    gained = now @ axis - cv2.dilate(before @ axis, reach) > TINT_GAIN
    known = with_area(pair.known.view(np.uint8) * np.uint8(255), TINT_SIDE) == 255
    if (novelty(lab(drawn), lab(expected), 1)[known] > NEW).sum() < 0.002 * known.sum():
        return np.zeros(known.shape, bool)  # One change of tone explains the whole picture.
    return opened(pulled & gained & known, 1)
