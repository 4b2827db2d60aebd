"""Read straight lines and arrows as directions and angles, true to the source's aspect."""

import numpy as np

from provise.core.answers import COMPASS, Direction, Quantity
from provise.core.errors import NoAnswer
from provise.parsers.base import component
from provise.parsers.lines import Line
from provise.parsers.marks import Marks
from provise.vision.arrays import Array
from provise.vision.strokes import straight_stroke, tail_and_tip

VERTEX_GAP = 0.5  # How far apart two arms may start, in lengths of the shorter.


def _ends(line: Line) -> Array:
    """In the source's pixels, and not held to its edges, which would turn the line."""
    scene = line.marks.scene
    return np.asarray(scene.in_source(line.pixels[[0, -1]]) * scene.source_size)


def _heading(ends: Array) -> Direction:
    x, y = ends[1] - ends[0]
    return Direction(degrees=float(np.degrees(np.arctan2(-y, x)) % 360))


@component(version=1)
def find_segment(marks: Marks) -> Line:
    """The one straight line among the marks, with its ends in no order. It may have ticks, heads,
    dashes or a label across it. A curve or a second line is no answer.
    """
    marks.require()
    return Line(marks, straight_stroke(marks.bits).ends)


@component(version=1)
def find_arrow(marks: Marks) -> Line:
    """The one straight arrow among the marks, as a line from its tail to its tip. No head, two
    heads or a second arrow is no answer.
    """
    marks.require()
    return Line(marks, tail_and_tip(straight_stroke(marks.bits)))


@component(version=1)
def line_direction(line: Line, *, compass: bool = False) -> Direction:
    """The way from a line's start to its end, in degrees anticlockwise from the source's right.
    With `compass`, the nearest of the 8 named directions: down is front, and up is back.
    """
    heading = _heading(_ends(line))
    return Direction.named(COMPASS[round(heading.degrees / 45) % 8]) if compass else heading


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
