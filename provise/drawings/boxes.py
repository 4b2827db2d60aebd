"""Boxes: rectangles around things, read as one box, a set of boxes or the option there."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Box, Boxes, Choice, Count
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import THICK, states
from provise.drawings.counts import stars
from provise.drawings.marks import Markers, Marks, Patch
from provise.drawings.painting import DOT, RIM, WHITE, option_index, outline_box, sheet, stamp
from provise.drawings.questions import choices
from provise.drawings.ranking import clear_winner
from provise.vision import boxes, drawing
from provise.vision.arrays import Array, side_of, size_of, with_area
from provise.vision.boxes import corners
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.outlines import bounds, enclosed
from provise.vision.rectangles import rectangles

SAME_BOX = 0.3  # The IoU from which an outline is around an option's box.
CLEAR_LEAD = 1.15  # The best option's IoU, or nearness, over the next one's.
NEAR_POINT = 0.12  # Of the image's side: how far from an option's point its mark may be.
BOX_WIDTH, BOXES_SIDE = 0.005, 640  # A thin line parts small boxes, and needs pixels to show.


@component(version=4)
def find_outline(marks: Marks) -> Patch:
    """The region inside the one outline among the marks, of any form and size. It may be filled,
    dashed, crossed by other lines or cut by the image's edge. Two outlines are no answer.
    """
    marks.require()
    return Patch(marks, enclosed(marks.bits, marks.scene.pair.inside))


@states(find_outline)
def _find_outline_words(marks: str) -> str:
    return f"closed {marks} outline, {THICK},"


def box_of(patch: Patch) -> Array:
    corners = patch.marks.scene.in_source(bounds(patch.blob, patch.marks.bits)).clip(0, 1)
    if not boxes.area(corners):
        raise NoAnswer("the mark lies outside the source's scene")
    return np.asarray(corners)


@component(version=1)
def patch_box(patch: Patch) -> Box:
    """The upright box of a patch, in the source. An outline counts from the middle of its line,
    and a tag on a straight side is left out.
    """
    (x1, y1), (x2, y2) = box_of(patch).tolist()
    return Box(x1=x1, y1=y1, x2=x2, y2=y2)


@states(patch_box)
def _patch_box_words(patch: str) -> str:
    return f"Draw exactly one {patch} as the tightest upright rectangle around what is asked for."


@painter(version=1)
def box_outline(canvas: Canvas, answer: Box, *, colour: Colour) -> RGB:
    """The outline of the box."""
    image = sheet(canvas)
    outline_box(image, np.array([(answer.x1, answer.y1), (answer.x2, answer.y2)]), colour)
    return image


def _as_drawn(marks: Marks) -> Array:
    rows, columns = marks.scene.placement.frame.window(marks.bits)
    pixels = rectangles(marks.bits[rows, columns].copy()) + np.array([columns.start, rows.start])
    return marks.scene.in_source(pixels.reshape(-1, 2)).reshape(-1, 2, 2)


def _as_on_source(marks: Marks) -> Array:
    bits = marks.scene.bits_in_source(marks.bits, side_of(marks.bits))
    return np.asarray(rectangles(bits) / size_of(bits))


def _fewest_boxes(marks: Marks) -> Array:
    """Lines may be straight in the drawing, or bend with its scene. Seen the wrong way, a side
    breaks up into the sides of several boxes.
    """
    readings = []
    for read in (_as_drawn, _as_on_source) if marks.scene.bend else (_as_drawn,):
        try:
            readings.append(read(marks))
        except NoAnswer as error:
            failure = error
    if not readings:
        raise failure
    return min(readings, key=len)


@component(version=3)
def outlined_boxes(marks: Marks, zero: Markers) -> Boxes:
    """Every upright rectangle among the marks, also where they overlap or nest, from left to right.
    None at all needs a mark of its own, given as `zero`. Lines that make no boxes are no answer.
    """
    none, found = zero.marks.colour, _fewest_boxes(marks)
    if len(found) and len(zero.circles):
        raise NoAnswer(f"{marks.colour} boxes conflict with the {none} mark for none")
    if not len(found) and not len(zero.circles):
        if marks.bits.any():
            raise NoAnswer(f"none of the {marks.colour} marks is a box")
        raise marks.lack(f"no {marks.colour} box was drawn, nor the {none} mark for none")
    edges = sorted(found.reshape(-1, 4).clip(0, 1).tolist())
    return Boxes(boxes=tuple(Box(x1=x1, y1=y1, x2=x2, y2=y2) for x1, y1, x2, y2 in edges))


@states(outlined_boxes)
def _outlined_boxes_words(marks: str, zero: str) -> str:
    return (
        "Draw one upright rectangle around each thing that is asked for, as tightly as will hold "
        "all of it. Draw all four sides of each, also where rectangles overlap, as an unbroken "
        f"{marks} line about 0.5% of the image's width thick. One that lies inside another may "
        f"touch it on one side at most. If there is no such thing, draw only one {zero}."
    )


@painter(version=1)
def box_outlines(canvas: Canvas, answer: Boxes, *, colour: Colour, zero: Colour) -> RGB:
    """The outline of each box, or a ring in the middle for none. One too small to be hollow is
    filled.
    """
    if not answer.boxes:
        return stars(canvas, Count(value=0), colour=colour, zero=zero)
    image = with_area(canvas.source, max(BOXES_SIDE, round(side_of(canvas.source))), enlarge=True)
    image, pairs = image.copy(), [corners(box) for box in answer.boxes]
    shapes = [drawing.box((low + high) / 2, (high - low) / 2) for low, high in pairs]
    for shape in shapes:
        drawing.stroke(image, shape, WHITE, BOX_WIDTH + RIM, close=True)
    for shape in shapes:
        if (np.ptp(shape, axis=0) * size_of(image)).min() < 3 * BOX_WIDTH * side_of(image):
            drawing.fill(image, shape, colour)
        else:
            drawing.stroke(image, shape, colour, BOX_WIDTH, close=True)
    return image


@dataclass(frozen=True)
class OptionPlaces:
    """Each option's label, and its box in the source. A point is a box of no size."""

    labels: tuple[str, ...]
    boxes: Array

    def __str__(self) -> str:
        centres = zip(self.labels, self.boxes.mean(axis=1), strict=True)
        return ", ".join(f"{label} at ({x:.2f}, {y:.2f})" for label, (x, y) in centres)


@component(version=1)
def option_places(question: Question, *, hint: str) -> OptionPlaces:
    """Where each option is in the source, from a hint that lists a point [x, y] or a box
    [x1, y1, x2, y2] for each, in order or by label.
    """
    labels = tuple(option.label for option in choices(question).options)
    return OptionPlaces(labels, boxes.option_boxes(question, hint))


@component(version=1)
def marked_option(patch: Patch, places: OptionPlaces) -> Choice:
    """The option that a patch marks: the box that it outlines, the smallest box that it is a dot
    in, or the point that it is nearest to. A mark on none, or between two, is no answer.
    """
    box, size = box_of(patch), patch.marks.scene.source_size
    centre, areas = box.mean(axis=0), boxes.area(places.boxes)
    if not areas.any():
        apart = np.hypot(*((places.boxes[:, 0] - centre) * size).T) / np.sqrt(size.prod())
        fit = (boxes.holds(box, places.boxes[:, 0]) | (apart < NEAR_POINT)) / (apart + 0.005)
    elif (fit := boxes.overlap(places.boxes, box)).max() < SAME_BOX:
        fit = (boxes.holds(places.boxes, centre) & (areas > boxes.area(box))) / (areas + 1e-9)
    if not fit.any():
        raise NoAnswer("the mark is on none of the choices")
    fits = dict(zip(places.labels, fit.tolist(), strict=True))
    return clear_winner(fits, "the mark fits both {}", times=CLEAR_LEAD)


@states(marked_option)
def _marked_option_words(question: Question, patch: str) -> str:
    things = "".join(f"\n- {option.text}" for option in question.options)
    return f"Draw exactly one {patch} to mark the one of these things that is the answer:{things}"


@painter(version=1)
def option_mark(canvas: Canvas, answer: Choice, *, colour: Colour, places: str) -> RGB:
    """An outline on the chosen option's box in the hint `places`, or a dot on its point."""
    image = sheet(canvas)
    box = boxes.option_boxes(canvas.question, places)[option_index(canvas, answer)]
    if boxes.area(box):
        outline_box(image, box, colour)
    else:
        stamp(image, [drawing.circle(image, box[0], DOT)], colour)
    return image
