"""Find the marks of a colour, and read them as a count, a point or a verdict."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Boolean, Count, Points
from provise.core.errors import NoAnswer
from provise.parsers.alignment import Scene
from provise.parsers.base import component
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, side_of, size_of
from provise.vision.colour import Colour, colour_name
from provise.vision.images import RGB, resize
from provise.vision.likeness import same_layout
from provise.vision.markers import markers
from provise.vision.paint import find_paint
from provise.vision.shapes import Blob, blobs, is_compact, solid_patches, union
from provise.vision.tints import find_tint
from provise.vision.tone import STRONGEST_CAST, colourfulness, own_colour

RIVAL = 0.3  # A second patch with this share of the first one's area contradicts it.
SOLID = 0.6  # The share of its hull that a patch fills, even with scenery showing through.
ALL_BUT_SPECKS = 0.6  # Of some marks, before their corners and lines are taken off.
SMALLEST_DOUBTFUL = 0.0003  # Of the image's area: half the dot that is asked for.
SMALLEST_TINT = 0.002  # Of the image's area.
GREY_GRAIN = 5.0  # The chroma that noise and compression give a grey picture, beyond its cast.
DRAINED = 0.4  # A greyed picture keeps less than this share of the source's colour.

Share = Annotated[float, Field(ge=0, le=1)]


def spotlight(rgb: RGB, bits: Bits) -> RGB:
    """A picture with all but some pixels dimmed."""
    lit = resize(bits.view(np.uint8), rgb.shape[1], rgb.shape[0]).view(bool)
    return np.where(lit[..., None], rgb, rgb // 4)


@dataclass(frozen=True)
class Marks:
    """The pixels that were drawn in one colour. There may be none."""

    scene: Scene
    bits: Bits
    colour: str
    clear: bool = True  # False if they might be scenery, and so must be neatly shaped to count.

    def require(self) -> None:
        if not self.bits.any():
            raise NoAnswer(f"nothing {self.colour} was drawn")

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return f"new {self.colour} covers {self.bits.mean():.2%} of the drawing"


@dataclass(frozen=True)
class Markers:
    """Compact shapes: the x, y and inner radius of each, in the drawing's pixels."""

    marks: Marks
    circles: Array

    def view(self) -> RGB:
        image = self.marks.view()
        for x, y, radius in self.circles:
            ring = drawing.circle(image, (x, y) / size_of(image), radius / side_of(image))
            drawing.stroke(image, ring, "#FFFFFF", 0.005, close=True)
        return image

    def __str__(self) -> str:
        return f"{self.marks.colour} markers: {len(self.circles)}"


@dataclass(frozen=True)
class Patch:
    """One solid shape."""

    marks: Marks
    blob: Blob

    def view(self) -> RGB:
        return spotlight(self.marks.scene.drawn, union([self.blob], self.marks.bits))

    def __str__(self) -> str:
        x, y = self.marks.scene.in_frame(self.blob.points()).mean(axis=0)
        return f"a {self.marks.colour} patch at ({x:.2f}, {y:.2f}) of the drawing"


@dataclass(frozen=True)
class Tint:
    """The regions that were washed with one translucent colour. There may be none."""

    scene: Scene
    bits: Bits
    colour: str

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return f"a {self.colour} tint covers {self.bits.mean():.1%} of the drawing"


@component(version=2)
def find_marks(scene: Scene, *, colour: Colour) -> Marks:
    """What was painted in a vivid colour, in any shade of it. Labels are left out, and so is
    scenery of that colour, whether it is old, moved or new.
    """
    paint = find_paint(scene.pair, colour)
    return Marks(scene, paint.bits, colour_name(colour), paint.clear)


@component(version=2)
def find_markers(marks: Marks, *, min_radius: Share = 0) -> Markers:
    """The stars, dots or rings among the marks, also where they touch. Lines and labels are left
    out, as is any marker whose inner radius is under `min_radius` of the image's side.
    """
    return Markers(marks, markers(marks.bits, min_radius * side_of(marks.bits), clear=marks.clear))


@component(version=2)
def find_patch(
    marks: Marks, *, thickness: Share = 0.008, max_area: Share = 0.3, min_solidity: Share = SOLID
) -> Patch:
    """The one solid shape among the marks: a dot, square or cell, filled or outlined. Lines under
    `thickness` of the image's side are ignored. Two such shapes are no answer, as is one that
    covers over `max_area` of the image or under `min_solidity` of its own convex hull.
    """
    marks.require()
    patches = solid_patches(marks.bits, thickness)
    found = [patch for patch in patches if patch.filled().solidity() >= min_solidity]
    if not marks.clear and min_solidity >= SOLID:
        found = [patch for patch in found if is_compact(patch.filled())]
        least = max(ALL_BUT_SPECKS * marks.bits.sum(), SMALLEST_DOUBTFUL * marks.bits.size)
        found = found if sum(patch.area for patch in found) >= least else []
    if not found or found[0].area < RIVAL * patches[0].area:
        raise NoAnswer(f"no {marks.colour} mark is a solid shape")
    if rivals := [other for other in found[1:] if other.area >= RIVAL * found[0].area]:
        raise NoAnswer(f"{len(rivals) + 1} {marks.colour} marks conflict")
    if found[0].area > max_area * marks.scene.pair.inside.sum():
        raise NoAnswer(f"the {marks.colour} mark is too large to mean one place")
    return Patch(marks, found[0].filled())


@component(version=1)
def count_markers(markers: Markers, zero: Markers) -> Count:
    """How many markers there are. A count of none needs a mark of its own, given as `zero`."""
    counted, none = markers.marks.colour, zero.marks.colour
    if len(markers.circles) and len(zero.circles):
        raise NoAnswer(f"{counted} markers conflict with the {none} mark for zero")
    if not len(markers.circles) and not len(zero.circles):
        raise NoAnswer(f"no {counted} marker was drawn, nor the {none} mark for zero")
    return Count(value=len(markers.circles))


@component(version=1)
def patch_centre(patch: Patch) -> Points:
    """The centre of a patch, as a point in the source."""
    centre = patch.marks.scene.in_source(patch.blob.points().mean(axis=0))
    if np.abs(centre - 0.5).max() > 0.52:
        raise NoAnswer("the mark lies outside the source's scene")
    return Points(points=[centre.clip(0, 1).tolist()])


@component(version=2)
def find_tints(scene: Scene, *, colour: Colour) -> Tint:
    """The regions under a translucent wash of some colour."""
    pair = scene.pair
    # A tint shows only against the source, so a loose resemblance will not do.
    if not pair.registered and not same_layout(scene.source, pair.drawn):
        raise NoAnswer("the scene was redrawn too freely for a tint to be told from it")
    bits = find_tint(pair, colour)
    return Tint(scene, union(blobs(bits, SMALLEST_TINT * bits.size), bits), colour_name(colour))


@component(version=1)
def tinted_or_grey(first: Tint, second: Tint) -> Boolean:
    """True if both tints were laid on the scene, and false if its colour was drained instead."""
    pair, frame = first.scene.pair, first.scene.placement.frame
    window = frame.window(pair.drawn)
    (raw, uncast), (raw_before, uncast_before) = (
        colourfulness(image[window]) for image in (pair.drawn, pair.source)
    )
    drained = raw < DRAINED * raw_before or uncast < DRAINED * uncast_before
    is_grey = raw < STRONGEST_CAST and uncast < GREY_GRAIN and drained
    # Draining purple moves it towards green too, so a tint must also have left some colour.
    tints = [
        tint
        for tint in (first, second)
        if tint.bits.any() and not (is_grey and _is_grey(pair.drawn, tint.bits, window))
    ]
    if len(tints) == 2:
        return Boolean(value=True)
    if tints:
        raise NoAnswer(f"only the {tints[0].colour} mask was drawn")
    if is_grey:
        return Boolean(value=False)
    raise NoAnswer("no masks were drawn, and the scene was not turned grey")


def _is_grey(rgb: RGB, bits: Bits, window: tuple[slice, slice]) -> bool:
    raw, uncast = own_colour(rgb[window])
    region = resize(bits.view(np.uint8), rgb.shape[1], rgb.shape[0])[window]
    within = resize(region * np.uint8(255), raw.shape[1], raw.shape[0]) > 0
    # A tint on a grey picture can pass for part of its cast, but is stronger than the rest.
    beyond = np.maximum(uncast, raw - np.percentile(raw, 90))[within]
    return not beyond.size or bool(np.median(beyond) < 2 * GREY_GRAIN)
