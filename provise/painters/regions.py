"""Painters of boxes, overlays, marked objects, pairs of objects and zones."""

import numpy as np

from provise.core.answers import Boolean, Box, Choice, Mask
from provise.painters.base import Canvas, painter
from provise.painters.sheets import RIM, WHITE, option_index, sheet, stamp, trace
from provise.vision import boxes, drawing, relations
from provise.vision.arrays import Array, grown, side_of, size_of
from provise.vision.colour import Colour, to_rgb
from provise.vision.images import RGB, resize
from provise.vision.relations import Relation

OUTLINE = 0.008  # Of the image's side.
DOT = 0.018
_OPPOSITES = {"left": "right", "above": "below", "inside": "apart", "around": "apart"}
_OPPOSITES |= {"right": "left", "below": "above", "overlapping": "apart", "apart": "overlapping"}


def _outline(image: RGB, box: Array, colour: str) -> None:
    """A box too small to be hollow is filled."""
    corners = drawing.box(box.mean(axis=0), (box[1] - box[0]) / 2)
    if ((box[1] - box[0]) * size_of(image)).min() < 6 * OUTLINE * side_of(image):
        stamp(image, [corners], colour)
    else:
        trace(image, corners, colour, OUTLINE, close=True)


@painter(version=1)
def box_outline(canvas: Canvas, answer: Box, *, colour: Colour) -> RGB:
    """The outline of the box."""
    image = sheet(canvas)
    _outline(image, np.array([(answer.x1, answer.y1), (answer.x2, answer.y2)]), colour)
    return image


@painter(version=1)
def overlay(canvas: Canvas, answer: Mask, *, colour: Colour) -> RGB:
    """The mask in a solid colour on the scene."""
    image = sheet(canvas)
    region = resize(answer.pixels().astype(np.uint8) * 255, image.shape[1], image.shape[0]) > 127
    image[grown(region, RIM * side_of(image))] = to_rgb(WHITE)
    image[region] = to_rgb(colour)
    return image


@painter(version=1)
def option_mark(canvas: Canvas, answer: Choice, *, colour: Colour, places: str) -> RGB:
    """An outline on the chosen option's box in the hint `places`, or a dot on its point."""
    image = sheet(canvas)
    box = boxes.option_boxes(canvas.question, places)[option_index(canvas, answer)]
    if boxes.area(box):
        _outline(image, box, colour)
    else:
        stamp(image, [drawing.circle(image, box[0], DOT)], colour)
    return image


def _invented_pair(canvas: Canvas, relation: Relation) -> list[Array]:
    """Two boxes, of which the first has that relation to the second."""
    rng, size = canvas.rng, size_of(canvas.source)
    centre, halves = rng.uniform(0.45, 0.55, 2), rng.uniform(0.09, 0.13, (2, 2))
    if (way := relations.heading(relation)).any():
        # A corner is at 45° in pixels, whatever the aspect.
        offset = 0.22 * (way / size) / np.abs(way / size).max()
    elif relation & {"inside", "around"}:
        offset = np.zeros(2)
        halves[int("inside" in relation)] += 0.2
    else:
        offset = rng.choice([-1, 1], 2) * (0.22 if "apart" in relation else 0.055)
    centres = centre + offset, centre - offset
    return [np.array([c - half, c + half]) for c, half in zip(centres, halves, strict=True)]


@painter(version=1)
def related_boxes(
    canvas: Canvas,
    answer: Choice | Boolean,
    *,
    first: Colour,
    second: Colour,
    relation: str = "relation",
) -> RGB:
    """Boxes on the geometry's `subject` and `object`, or two that lie as the choice says. For a
    boolean they bear out the hint `relation`, or belie it.
    """
    if isinstance(answer, Choice):
        shown = list(relations.offered(canvas.question).values())[option_index(canvas, answer)]
    else:
        shown = relations.stated(canvas.question, relation)
        shown = shown if answer.value else frozenset(_OPPOSITES[name] for name in shown)
    image, invented = sheet(canvas), _invented_pair(canvas, shown)
    for name, box, colour in zip(("subject", "object"), invented, (first, second), strict=True):
        points = np.array(canvas.geometry.get(name, box), float).reshape(-1, 2)
        _outline(image, np.array([points.min(axis=0), points.max(axis=0)]), colour)
    return image


@painter(version=1)
def zone_and_dot(canvas: Canvas, answer: Boolean, *, zone: Colour, dot: Colour) -> RGB:
    """The geometry's `zone` and `point`, or an outline with a dot inside it or outside."""
    image, rng = sheet(canvas), canvas.rng
    centre = 0.5 + rng.choice([-1, 1], 2) * rng.uniform(0.12, 0.18, 2)
    angles = np.linspace(0, 2 * np.pi, 7, endpoint=False) + rng.uniform(0, 1)
    outline = centre + np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(0.18, 0.25, (7, 1))
    point = (centre if answer.value else 1 - centre) + rng.uniform(-0.03, 0.03, 2)
    trace(image, np.array(canvas.geometry.get("zone", outline), float), zone, OUTLINE, close=True)
    point = np.array(canvas.geometry.get("point", point), float)
    stamp(image, [drawing.circle(image, point, DOT)], dot)
    return image
