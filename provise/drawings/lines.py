"""Routes: one line from a start, read as a path or by where it ends, and its checks."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Count, Polyline
from provise.core.errors import InputError, NoAnswer
from provise.drawings.alignment import SIDE
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import THICK, states
from provise.drawings.marks import Marks, Patch, Share
from provise.drawings.painting import LINE_WIDTH, hinted, sheet, trace
from provise.drawings.points import Levels, Passed, patch_centre, place_words, values_at
from provise.drawings.questions import Places
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of, with_area
from provise.vision.colour import Colour, apart
from provise.vision.images import RGB
from provise.vision.line_following import follow, joined_under_dots
from provise.vision.line_pieces import evenly
from provise.vision.shapes import blobs, union

_END = 0.04  # Of the side: a path's ends lie on markers, which may touch a wall.


@dataclass(frozen=True)
class Line:
    """A line's pixels in the drawing, from its start to its end."""

    marks: Marks
    pixels: Array

    @property
    def points(self) -> Array:
        return self.marks.scene.in_source(self.pixels).clip(0, 1)

    def view(self) -> RGB:
        image = self.marks.view()
        points = self.pixels / size_of(image)
        drawing.stroke(image, points, "#FFFFFF", 0.003)
        drawing.fill(image, drawing.circle(image, points[0], 0.012), "#FFFFFF")
        return image

    def __str__(self) -> str:
        (x1, y1), (x2, y2) = self.points[[0, -1]]
        return f"a line from ({x1:.2f}, {y1:.2f}) to ({x2:.2f}, {y2:.2f})"


@component(version=5)
def follow_line(marks: Marks, start: Places | Patch) -> Line:
    """Follow the one line among the marks from its end nearest `start`, which is given or is a dot
    of another colour. It goes through bends, crossings, dashes, dots that cover it and an
    arrowhead. A fork, a second line or a scribble is no answer.
    """
    points = patch_centre(start).points if isinstance(start, Patch) else start.points
    marks.require()
    place, pair = marks.scene.in_drawing(np.array(points[0])), marks.scene.pair
    roughly = pair.redrawn or not pair.registered
    pixels = follow(joined_under_dots(marks.bits, pair), place, roughly=roughly, clear=marks.clear)
    # A dot may hide the line's start.
    if isinstance(start, Patch) and np.hypot(*(pixels[0] - place)) < 1.5 * start.blob.sides()[1]:
        pixels = np.vstack([place, pixels])
    return Line(marks, pixels)


@states(follow_line)
def _follow_line_words(marks: str, start: Places | str | None) -> str:
    line = f"unbroken {marks} line with no branch, {THICK},"
    if isinstance(start, str):
        return f"{line} which leaves one {start} at the start,"
    if start is None:
        return f"{line} from the marked start,"
    return f"{line} starting {place_words(start.points[0])},"


@component(version=1)
def line_points(line: Line, *, count: Annotated[int, Field(ge=2, le=1000)] = 20) -> Polyline:
    """A line as `count` ordered points in the source, at equal steps along it."""
    size = line.marks.scene.source_size
    return Polyline(points=np.asarray(evenly(line.points * size, count) / size).tolist())


@states(line_points)
def _line_points_words(line: str) -> str:
    return f"Draw exactly one {line} along the whole path that is asked for."


@component(version=1)
def end_column(line: Line, *, columns: Annotated[int, Field(ge=2)], below: Share) -> Count:
    """In which of some equal columns of the source a line ends, counted from 1 at the left. It must
    end lower than `below`.
    """
    x, y = line.points[-1]
    if y < below:
        raise NoAnswer("the line stops before it reaches the bottom")
    return Count(value=min(columns, int(x * columns) + 1))


@states(end_column)
def _end_column_words(line: str, columns: int, below: float) -> str:
    return (
        f"Draw exactly one {line} along the whole path. Think of the image as {columns} columns of "
        "equal width, numbered from 1 at the left. End the line in the column whose number is the "
        f"answer, within the image's bottom {1 - below:.0%}."
    )


@component(version=1)
def starts_at(line: Line, start: Places, *, within: Share = 0.08) -> Passed:
    """A check that a line begins no farther than `within` from its start, in 0–1."""
    drawn, wanted = line.points[0], start.points[0]
    if np.hypot(*(drawn - wanted)) > within:
        raise NoAnswer(
            f"the line starts {place_words(drawn)}, and should start {place_words(wanted)}"
        )
    return Passed("the line leaves its start")


@component(version=1)
def crosses_no_wall(
    line: Line, source: Picture, *, contrast: Levels = 90, shortest_wall: Share = 0.15
) -> Passed:
    """A check, for mazes and maps, that a line keeps to the floor: the colour under most of it. A
    wall differs from that by `contrast` levels and spans `shortest_wall` of the image's side,
    which letters and icons do not.
    """
    rgb = with_area(source.rgb, 2 * SIDE)  # Walls are often thin.
    size, side = size_of(rgb), side_of(rgb)
    steps = 2 * int(np.hypot(*np.diff(line.points * size, axis=0).T).sum()) + 2
    pixels = evenly(line.points * size, steps)
    other = apart(rgb, np.median(values_at(rgb, pixels / size), axis=0)) > contrast
    walls = union([b for b in blobs(other) if max(b.bits.shape) >= shortest_wall * side], other)
    from_ends = np.linalg.norm(pixels[:, None] - pixels[[0, -1]], axis=2).min(axis=1)
    points = pixels[from_ends > _END * side] / size
    if (on_wall := values_at(walls, points)).any():
        raise NoAnswer(f"the line crosses a wall {place_words(points[on_wall.argmax()])}")
    return Passed("the line crosses no wall")


@painter(version=1)
def line(canvas: Canvas, answer: Polyline, *, colour: Colour) -> RGB:
    """A line along the path."""
    image = sheet(canvas)
    trace(image, np.array(answer.points), colour, LINE_WIDTH)
    return image


@painter(version=1)
def bounced_line(
    canvas: Canvas, answer: Count, *, colour: Colour, columns: int, start: str = "start_point"
) -> RGB:
    """The geometry's `path`, or one from the start, off a side wall, to the foot of that column."""
    if not 1 <= answer.value <= columns:
        raise InputError(f"column {answer.value} cannot be drawn. Give one from 1 to {columns}.")
    (x, y), end = hinted(canvas, start)[0], (answer.value - 0.5) / columns
    wall = (0.05 if x + end > 1 else 0.95, min(y, 0.4) + canvas.rng.uniform(0.15, 0.25))
    path = np.array(canvas.geometry.get("path", [(x, y), wall, (end, 0.84), (end, 0.93)]), float)
    return line(canvas, Polyline(points=path.tolist()), colour=colour)
