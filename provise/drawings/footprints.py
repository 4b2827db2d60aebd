"""Fitting: a piece drawn at its true size, which stays inside a space or does not."""

import cv2
import numpy as np

from provise.core.answers import Boolean
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states
from provise.drawings.marks import Patch
from provise.drawings.painting import OUTLINE, hinted, sheet, stamp, trace
from provise.drawings.questions import Places, hinted_points
from provise.drawings.relations import relate
from provise.language.forms import named
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, depth_inside, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import blobs

OVERHANG = 0.008  # Of the image's side: what registration and a soft edge can add.
OTHER_SIZE = 2  # A shape with this many times a piece's area, or as many times less, is not it.


@component(version=1)
def at_true_size(patch: Patch, question: Question, *, hint: str = "piece") -> Patch:
    """The same patch, unless it has under half or over twice the area of the piece whose outline
    in the source is in a hint. That is no answer. With no such hint, any size passes.
    """
    if hint not in question.hints:
        return patch
    piece = patch.marks.scene.in_drawing(hinted_points(question, hint=hint, at_least=3).points)
    ratio = patch.blob.area / max(cv2.contourArea(piece.astype(np.float32)), 1)
    if not 1 / OTHER_SIZE <= ratio <= OTHER_SIZE:
        change = "shrunk" if ratio < 1 else "enlarged"
        raise NoAnswer(f"the piece was {change} to {ratio:.0%} of its area")
    return patch


@states(at_true_size)
def _at_true_size_words(patch: str) -> str:
    return patch


@component(version=1)
def patch_inside(patch: Patch, space: Places) -> Boolean:
    """Whether a patch lies wholly inside a polygon of the source."""
    scene = patch.marks.scene
    free = drawing.region(scene.in_drawing(space.points) / size_of(scene.drawn), scene.drawn)
    margin = round(2 * OVERHANG * side_of(free)) + 2
    beyond = depth_inside(np.pad(~free, margin, constant_values=True))[
        margin:-margin, margin:-margin
    ]
    overhang = beyond[patch.blob.window()][patch.blob.bits]
    return Boolean(value=bool((overhang > max(1.5, OVERHANG * side_of(free))).mean() < 0.002))


@states(patch_inside)
def _patch_inside_words(patch: str) -> str:
    return (
        f"Draw the piece as exactly one {patch} at its true size, placed in the free space as well "
        "as it can be. If it does not fit, let it reach over the edge of the space."
    )


@painter(version=1)
def footprint(canvas: Canvas, answer: Boolean, *, colour: Colour, space: str = "space") -> RGB:
    """The geometry's `footprint`; or the hinted `piece`, or else a box, so that it stays inside the
    space or reaches out of it.
    """
    image = sheet(canvas)
    free = drawing.region(hinted(canvas, space), image)
    _, room, _, middle = cv2.minMaxLoc(np.ascontiguousarray(depth_inside(free)))
    centre, half = np.array(middle) + 0.5, np.full(2, 0.55 * room)
    if not answer.value and not free.all():
        outside = depth_inside(~free)
        clear = np.argwhere(outside >= min(0.05 * side_of(image), outside.max()))[:, ::-1]
        reach = clear[np.hypot(*(clear - centre).T).argmin()] - centre
        centre, half = centre + reach / 2, np.abs(reach) / 2 + min(room / 2, 0.03 * side_of(image))
    invented = drawing.box(centre, half) / size_of(image)
    if "piece" in canvas.question.hints:
        invented = _tried(hinted(canvas, "piece"), hinted(canvas, space), free, fits=answer.value)
    stamp(image, [np.array(canvas.geometry.get("footprint", invented), float)], colour)
    return image


def _tried(piece: Array, space: Array, free: Bits, *, fits: bool) -> Array:
    """The piece in the middle of the space and trimmed to it, or else across its edge."""
    piece = piece - piece.mean(axis=0)
    if not fits:
        return np.asarray(piece + space[np.hypot(*(space - 0.5).T).argmin()])
    middle = np.argwhere(free).mean(axis=0)[::-1] / size_of(free)
    parts = blobs(drawing.region(piece + middle, free) & free)
    return parts[0].corners() / size_of(free) if parts else space


@component(version=1)
def fits_within(piece: Patch, space: Patch) -> Boolean:
    """Whether the outline of a piece stays inside the outline of a free space."""
    return Boolean(value="inside" in relate(piece, space).holding)


@states(fits_within)
def _fits_within_words(question: Question, piece: str, space: str) -> str:
    thing = named(question, "subject", "the thing")
    return (
        f"Draw exactly two marks:\n- one {space} around the free space, in the place that the "
        f"question names\n- one {piece} that shows {thing} tried in that space, at the size that "
        "it would really have there. Never shrink it: if it does not fit, let it reach well over "
        "the edge of the space"
    )


@painter(version=1)
def piece_in_space(canvas: Canvas, answer: Boolean, *, piece: Colour, space: Colour) -> RGB:
    """The outline of a space, and that of a piece that stays inside it or reaches out of it."""
    image, rng = sheet(canvas), canvas.rng
    centre, half = rng.uniform(0.42, 0.58, 2), rng.uniform(0.17, 0.22, 2)
    share = rng.permutation([0.55, 0.6 if answer.value else 1.6])
    trace(image, drawing.box(centre, half), space, OUTLINE, close=True)
    trace(image, drawing.box(centre, half * share), piece, OUTLINE, close=True)
    return image
