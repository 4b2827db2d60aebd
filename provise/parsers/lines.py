"""Read a drawn line as a path, or by where it ends."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Count, Polyline
from provise.core.errors import NoAnswer
from provise.parsers.base import component
from provise.parsers.marks import Marks, Share
from provise.parsers.questions import Places
from provise.vision import drawing
from provise.vision.arrays import Array, size_of
from provise.vision.images import RGB
from provise.vision.line_pieces import evenly
from provise.vision.paths import follow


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


@component(version=2)
def follow_line(marks: Marks, start: Places) -> Line:
    """Follow the one line among the marks from its end nearest `start`, through bends, crossings,
    dashes and an arrowhead. A fork or a second line is no answer.
    """
    marks.require()
    place, pair = marks.scene.in_drawing(start.points[0]), marks.scene.pair
    roughly = pair.redrawn or not pair.registered
    return Line(marks, follow(marks.bits, place, roughly=roughly, clear=marks.clear))


@component(version=1)
def line_points(line: Line, *, count: Annotated[int, Field(ge=2, le=1000)] = 20) -> Polyline:
    """A line as `count` ordered points in the source, at equal steps along it."""
    size = line.marks.scene.source_size
    return Polyline(points=np.asarray(evenly(line.points * size, count) / size).tolist())


@component(version=1)
def end_column(line: Line, *, columns: Annotated[int, Field(ge=2)], below: Share) -> Count:
    """In which of some equal columns of the source a line ends, counted from 1 at the left. It must
    end lower than `below`.
    """
    x, y = line.points[-1]
    if y < below:
        raise NoAnswer("the line stops before it reaches the bottom")
    return Count(value=min(columns, int(x * columns) + 1))
