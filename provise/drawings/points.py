"""Points: dots on places, read as coordinates or as a part of the picture."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Choice, Points
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.alignment import SIDE, Scene
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import states
from provise.drawings.marks import Markers, Patch
from provise.drawings.painting import DOT, sheet, stamp
from provise.language.bearings import Parts, picture_parts
from provise.language.choice_words import unlisted
from provise.language.directions import described
from provise.language.forms import named
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, size_of, with_area
from provise.vision.colour import Colour, apart, commonest, to_rgb
from provise.vision.images import RGB

BEYOND = 0.02  # How far outside the source registration can put a mark on its edge.
Levels = Annotated[int, Field(ge=1, le=255)]
_MIDDLE_THIRD = 1 / 6  # How far it reaches from the centre, as a share of each side.
_TIE = 0.01  # Of a side: less than a dot's radius.


def in_scene(scene: Scene, pixels: Array) -> Array:
    points = scene.in_source(pixels)
    within = np.abs(points - 0.5).max(axis=1) <= 0.5 + BEYOND
    if not within.any():
        raise NoAnswer("the mark lies outside the source's scene")
    return np.asarray(points[within].clip(0, 1))


@component(version=1)
def patch_centre(patch: Patch) -> Points:
    """The centre of a patch, as a point in the source."""
    centre = patch.blob.points().mean(axis=0, keepdims=True)
    return Points(points=in_scene(patch.marks.scene, centre).tolist())


@states(patch_centre)
def _patch_centre_words(patch: str) -> str:
    return f"Draw exactly one {patch} centred on the place that is asked for."


@component(version=1)
def marker_points(markers: Markers) -> Points:
    """The centre of every marker, as points in the source, from left to right."""
    if not len(markers.circles):
        raise markers.lack(f"no {markers.marks.colour} marker was drawn")
    return Points(points=sorted(in_scene(markers.marks.scene, markers.circles[:, :2]).tolist()))


@states(marker_points)
def _marker_points_words(markers: str) -> str:
    return f"Centre one {markers} on each place that is asked for, none touching another."


@dataclass(frozen=True)
class Passed:
    what: str

    def __str__(self) -> str:
        return self.what


def place_words(point: Array) -> str:
    return f"{point[0]:.0%} of the way from the left edge and {point[1]:.0%} from the top"


def values_at(bits: Bits, points: Array) -> Bits:
    x, y = (points * size_of(bits)).clip(0, size_of(bits) - 1).astype(int).T
    return np.asarray(bits[y, x])


@component(version=1)
def scene_kept(scene: Scene) -> Passed:
    """A check that the drawing could be laid on its source in detail."""
    if not scene.registered:
        raise NoAnswer("the scene was redrawn, and should be kept exactly as it is")
    return Passed("the scene was kept")


@component(version=1)
def in_free_space(
    points: Points, source: Picture, *, floor: Colour | None = None, contrast: Levels = 60
) -> Passed:
    """A check, for plans and plain tables, that every point lies on the `floor` colour of the
    source, by default its commonest, to within `contrast` levels.
    """
    rgb = with_area(source.rgb, SIDE)
    taken = apart(rgb, np.array(to_rgb(floor)) if floor else commonest(rgb)) > contrast
    places = np.array(points.points)
    if (on_something := values_at(taken, places)).any():
        where = place_words(places[on_something.argmax()])
        raise NoAnswer(f"the mark {where} lies on something, and should lie in free space")
    return Passed("every point lies in free space")


@painter(version=1)
def dots(canvas: Canvas, answer: Points, *, colour: Colour) -> RGB:
    """A dot on each point."""
    image = sheet(canvas)
    stamp(image, [drawing.circle(image, np.array(p), DOT) for p in answer.points], colour)
    return image


@component(version=1)
def option_parts(question: Question) -> Parts:
    """The part of the picture that each option names: a side, a corner or the middle."""
    return picture_parts(question.options)


@component(version=1)
def part_choice(patch: Patch, parts: Parts) -> Choice:
    """The middle, if it is offered and the dot is in the middle third both ways. Otherwise the side
    or corner towards which the dot lies farthest from the centre."""
    offset = np.array(patch_centre(patch).points[0]) - 0.5
    if parts.middle and np.abs(offset).max() < _MIDDLE_THIRD:
        return Choice(label=parts.middle)
    reach = {label: float(offset @ way) for label, way in parts.ways.items()}
    best, second = sorted(reach, key=reach.__getitem__, reverse=True)[:2]
    if reach[best] < -_TIE:
        return unlisted(described((offset[0], 0, -offset[1])), None)
    if reach[best] - max(reach[second], 0) < _TIE / 2:
        raise NoAnswer(f"the dot fits both {best} and {second}")
    return Choice(label=best)


@states(part_choice)
def _part_choice_words(question: Question, patch: str) -> str:
    thing = named(question, "subject", "the thing whose place is asked for")
    return f"Draw exactly one {patch} on the centre of {thing}, where it really is."


@painter(version=1)
def dot_in_part(canvas: Canvas, answer: Choice, *, colour: Colour) -> RGB:
    """A dot in the part of the picture that the choice names."""
    way = np.array(picture_parts(canvas.question.options).ways.get(answer.label, (0, 0)))
    x, y = 0.5 + 0.35 * way + canvas.rng.uniform(-0.03, 0.03, 2)
    return dots(canvas, Points(points=((x, y),)), colour=colour)
