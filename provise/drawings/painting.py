"""What the painters share: a sheet to draw on, and shapes that show on any scenery."""

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import unknown
from provise.drawings.base import Canvas
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of, with_area
from provise.vision.images import RGB

SMALLEST_SIDE = 320  # A smaller source is enlarged, or its marks would be a pixel or two wide.
RIM = 0.007  # A white outline, as a share of the side, parts a mark from scenery of its colour.
WHITE = "#FFFFFF"
LINE_WIDTH = 0.01
OUTLINE = 0.008  # Of the image's side.
DOT = 0.018


def sheet(canvas: Canvas) -> RGB:
    """A copy of the source to draw on."""
    if side_of(canvas.source) < SMALLEST_SIDE:
        return with_area(canvas.source, SMALLEST_SIDE, enlarge=True).copy()
    return canvas.source.copy()


def stamp(image: RGB, shapes: list[Array], colour: str) -> None:
    for shape in shapes:
        drawing.stroke(image, shape, WHITE, 2 * RIM, close=True)
    for shape in shapes:
        drawing.fill(image, shape, colour)


def trace(image: RGB, points: Array, colour: str, width: float, *, close: bool = False) -> None:
    drawing.stroke(image, points, WHITE, width + 1.5 * RIM, close=close)
    drawing.stroke(image, points, colour, width, close=close)


def option_index(canvas: Canvas, answer: Choice) -> int:
    labels = [option.label for option in canvas.question.options]
    if answer.label not in labels:
        raise unknown("choice", answer.label, labels)
    return labels.index(answer.label)


def hinted(canvas: Canvas, hint: str) -> Array:
    return np.array(canvas.question.hints[hint], float).reshape(-1, 2)


def outline_box(image: RGB, box: Array, colour: str) -> None:
    """A box too small to be hollow is filled."""
    corners = drawing.box(box.mean(axis=0), (box[1] - box[0]) / 2)
    if ((box[1] - box[0]) * size_of(image)).min() < 6 * OUTLINE * side_of(image):
        stamp(image, [corners], colour)
    else:
        trace(image, corners, colour, OUTLINE, close=True)


def turned(image: RGB, points: Array, degrees: float) -> Array:
    """Offsets in lengths of the image's shorter side, turned anticlockwise, as offsets in 0–1."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    size = size_of(image)
    return np.asarray(points @ np.array([(cos, -sin), (sin, cos)]) * size.min() / size)
