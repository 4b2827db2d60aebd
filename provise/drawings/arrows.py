"""Arrows: straight lines and arrows, read as directions and angles at the source's aspect."""

import numpy as np

from provise.core.answers import COMPASS, Direction, Quantity
from provise.core.errors import InputError, NoAnswer
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import THICK, states
from provise.drawings.lines import Line
from provise.drawings.marks import Marks
from provise.drawings.painting import LINE_WIDTH, sheet, stamp, trace, turned
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.strokes import straight_stroke, tail_and_tip

VERTEX_GAP = 0.5  # How far apart two arms may start, in lengths of the shorter.
# From tail to tip, in lengths of the arrow, with a head wide enough to see at a glance.
_ARROW = np.array([(-0.5, 0.025), (0.24, 0.025), (0.24, 0.11), (0.5, 0)])


def _ends(line: Line) -> Array:
    """In the source's pixels, and not held to its edges, which would turn the line."""
    scene = line.marks.scene
    return np.asarray(scene.in_source(line.pixels[[0, -1]]) * scene.source_size)


def _heading(ends: Array) -> Direction:
    x, y = ends[1] - ends[0]
    return Direction(degrees=float(np.degrees(np.arctan2(-y, x)) % 360))


@component(version=2)
def find_segment(marks: Marks) -> Line:
    """The one straight line among the marks, with its ends in no order. It may have ticks, heads,
    dashes or a label across it. A curve or a second line is no answer.
    """
    marks.require()
    return Line(marks, straight_stroke(marks.bits).ends)


@states(find_segment)
def _find_segment_words(marks: str) -> str:
    return f"straight {marks} line, {THICK},"


@component(version=2)
def find_arrow(marks: Marks) -> Line:
    """The one straight arrow among the marks, as a line from its tail to its tip. No head, two
    heads or a second arrow is no answer.
    """
    marks.require()
    return Line(marks, tail_and_tip(straight_stroke(marks.bits)))


@states(find_arrow)
def _find_arrow_words(marks: str) -> str:
    return f"straight {marks} arrow, with a thin shaft and one clear triangular head,"


@component(version=1)
def line_direction(line: Line, *, compass: bool = False) -> Direction:
    """The way from a line's start to its end, in degrees anticlockwise from the source's right.
    With `compass`, the nearest of the 8 named directions: down is front, and up is back.
    """
    heading = _heading(_ends(line))
    return Direction.named(COMPASS[round(heading.degrees / 45) % 8]) if compass else heading


@states(line_direction)
def _line_direction_words(line: str, compass: bool) -> str:
    named = " Down is front, up is back, and a diagonal is an answer such as front-left."
    return (
        f"Draw exactly one {line} pointing across the picture in the direction that is the "
        f"answer.{named if compass else ''}"
    )


@component(version=1)
def angle_between(first: Line, second: Line) -> Quantity:
    """The angle, from 0 to 180 degrees, between two lines that leave one vertex. Lines whose ends
    do not meet are no answer.
    """
    arms = _ends(first), _ends(second)
    gaps = np.linalg.norm(arms[0][:, None] - arms[1], axis=2)
    if gaps.min() > VERTEX_GAP * min(np.hypot(*(arm[1] - arm[0])) for arm in arms):
        raise NoAnswer("the two lines do not meet at their ends")
    starts = np.unravel_index(gaps.argmin(), gaps.shape)
    one, other = (_heading(arm[::-1] if n else arm) for arm, n in zip(arms, starts, strict=True))
    return Quantity(value=round(one.apart(other), 1))


@states(angle_between)
def _angle_between_words(first: str, second: str) -> str:
    return (
        f"Draw one {first} and one {second} from the same point, so that the angle between them "
        "is the answer."
    )


@painter(version=1)
def arrow(canvas: Canvas, answer: Direction, *, colour: Colour) -> RGB:
    """A straight arrow that points that way."""
    image, rng = sheet(canvas), canvas.rng
    shape = np.vstack([_ARROW, _ARROW[-2::-1] * (1, -1)]) * rng.uniform(0.4, 0.55)
    stamp(image, [rng.uniform(0.35, 0.65, 2) + turned(image, shape, answer.degrees)], colour)
    return image


@painter(version=1)
def angle_arms(canvas: Canvas, answer: Quantity, *, first: Colour, second: Colour) -> RGB:
    """Two lines that leave one vertex, that many degrees apart."""
    if not 0 <= answer.value <= 180:
        raise InputError(f"an angle of {answer.value}° cannot be drawn. Give one from 0 to 180.")
    image, rng = sheet(canvas), canvas.rng
    vertex, start = rng.uniform(0.45, 0.55, 2), rng.uniform(0, 360)
    for colour, degrees, side in ((first, start, 1), (second, start + answer.value, -1)):
        # Each lies just outside the angle, so that at a narrow one neither hides the other.
        aside = side * 1.5 * LINE_WIDTH * side_of(image) / size_of(image).min()
        arm = turned(image, np.array([(0, aside), (0.38, aside)]), degrees)
        trace(image, vertex + arm, colour, LINE_WIDTH)
    return image
