"""Find the marks of a colour, and the shapes among them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.errors import NoAnswer
from provise.drawings.alignment import Scene
from provise.drawings.base import component
from provise.drawings.conventions import colour_words, states
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, side_of, size_of
from provise.vision.colour import Colour, colour_name
from provise.vision.images import RGB, resize
from provise.vision.likeness import same_layout
from provise.vision.markers import markers
from provise.vision.paint import find_paint
from provise.vision.paint_regions import SMALLEST
from provise.vision.shapes import Blob, is_compact, solid_patches, union
from provise.vision.tints import find_tint

RIVAL = 0.3  # A second patch with this share of the first one's area contradicts it.
SOLID = 0.6  # The share of its hull that a patch fills, even with scenery showing through.
ALL_BUT_SPECKS = 0.6  # The share of some doubtful marks that must be neat patches.
RING_ROOM = 3  # A ring goes round a thing, so it may cover this many times what a dot may.
Share = Annotated[float, Field(ge=0, le=1)]
_DOT_AREA = 0.1  # A patch that may be no larger than this is asked for as a dot.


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
    new: Bits | None = None  # All that is new in the colour, scenery included, if anything is.
    moved: bool = False  # They are shapes of the source's own, in new places.

    def lack(self, otherwise: str) -> NoAnswer:
        """Why there is no mark to read."""
        if self.new is not None:
            return NoAnswer(f"something {self.colour} is new, but it looks like part of the scene")
        return NoAnswer(otherwise)

    def require(self) -> None:
        if not self.bits.any():
            raise self.lack(f"nothing {self.colour} was drawn")

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return f"new {self.colour} covers {self.bits.mean():.2%} of the drawing"


@dataclass(frozen=True)
class Markers:
    """Compact shapes: the x, y and inner radius of each, in the drawing's pixels."""

    marks: Marks
    circles: Array

    def lack(self, otherwise: str) -> NoAnswer:
        """Why there is no marker to read."""
        if self.marks.bits.any():
            return NoAnswer(f"none of the {self.marks.colour} marks is shaped like a marker")
        return self.marks.lack(otherwise)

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

    @property
    def shade(self) -> Array:
        """The usual colour of its pixels."""
        pixels = resize(self.scene.drawn, *self.bits.shape[::-1])[self.bits]
        return np.asarray(np.median(pixels, axis=0))

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return f"a {self.colour} tint covers {self.bits.mean():.1%} of the drawing"


@component(version=7)
def find_marks(scene: Scene, *, colour: Colour) -> Marks:
    """What was painted in a vivid colour, in any shade of it. It may be shaded or translucent.
    Labels and scenery of that colour are left out. If all else is unchanged, whatever is new in the
    colour is the mark.
    """
    paint = find_paint(scene.pair, colour)
    return Marks(scene, paint.bits, colour_name(colour), paint.clear, paint.new, paint.moved)


@states(find_marks)
def _find_marks_words(colour: str) -> str:
    return colour_words(colour)


@component(version=4)
def find_markers(marks: Marks, *, min_radius: Share = 0) -> Markers:
    """The stars, dots or rings among the marks, also where they touch. Lines and labels are left
    out, as is any marker whose inner radius is under `min_radius` of the image's side.
    """
    return Markers(marks, markers(marks.bits, min_radius * side_of(marks.bits), clear=marks.clear))


@states(find_markers)
def _find_markers_words(marks: str, min_radius: float) -> str:
    if min_radius:
        return f"large {marks} ring, over {min(1, 5 * min_radius):.0%} of the image's width across"
    return f"small, solid {marks} dot or star"


@component(version=5)
def find_patch(
    marks: Marks, *, thickness: Share = 0.008, max_area: Share = 0.3, min_solidity: Share = SOLID
) -> Patch:
    """The one solid shape among the marks: a dot, square or cell, filled or outlined. Lines under
    `thickness` of the image's side are ignored. Two such shapes are no answer, as is one that
    covers under `min_solidity` of its own convex hull, or over `max_area` of the image (three times
    that for a ring).
    """
    marks.require()
    patches = solid_patches(marks.bits, thickness)
    found = [patch for patch in patches if patch.filled().solidity() >= min_solidity]
    if not marks.clear and min_solidity >= SOLID:
        found = [patch for patch in found if is_compact(patch.filled())]
        ink = max(int(marks.bits.sum()), sum(patch.area for patch in patches))
        least = max(ALL_BUT_SPECKS * ink, SMALLEST * marks.bits.size)
        found = found if sum(patch.area for patch in found) >= least else []
    if not found or found[0].area < RIVAL * patches[0].area:
        raise NoAnswer(f"no {marks.colour} mark is a solid shape")
    if rivals := [other for other in found[1:] if other.area >= RIVAL * found[0].area]:
        raise NoAnswer(f"{len(rivals) + 1} {marks.colour} marks conflict")
    patch = found[0].filled()
    inked = np.count_nonzero(marks.bits[patch.window()] & patch.bits)
    area = patch.area / RING_ROOM if inked < patch.area / 2 else patch.area
    if area > max_area * np.count_nonzero(marks.scene.pair.inside):
        raise NoAnswer(f"the {marks.colour} mark is too large to mean one place")
    return Patch(marks, patch)


@states(find_patch)
def _find_patch_words(marks: str, max_area: float) -> str:
    if max_area <= _DOT_AREA:
        return f"solid {marks} dot, about 3% of the image's width across,"
    return f"solid {marks} shape"


@component(version=6)
def find_tints(scene: Scene, *, colour: Colour) -> Tint:
    """The regions under a translucent wash of some colour."""
    pair, bits = scene.pair, find_tint(scene.pair, colour)
    # A tint shows only against the source, so a loose resemblance will not do.
    if bits.any() and not pair.registered and not same_layout(scene.source, pair.drawn):
        raise NoAnswer("the scene was redrawn too freely for a tint to be told from it")
    return Tint(scene, bits, colour_name(colour))


@states(find_tints)
def _find_tints_words(colour: str) -> str:
    return f"half-transparent {colour_words(colour)}"
