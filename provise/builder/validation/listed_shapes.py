"""A drawing as data: the shapes that a model lists, and the picture that they make."""

from typing import Literal

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from pydantic import Field

from provise.builder.asking import Strict
from provise.vision import drawing
from provise.vision.arrays import Array, grey, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

MOST_SHAPES, MOST_POINTS, LONGEST_TEXT = 200, 500, 200
_STAR = np.tile((0.5, 0.21), 5)  # The radii of its corners, in widths.
_HEAD = 5  # An arrowhead's length, in widths of its shaft.
_BEYOND = 1  # Of the image: shapes are cut this far outside it, so that pixels fit an integer.

GUIDE = """\
Each shape has a `kind`, a `colour` ("#RRGGBB"), `points` and a `size`. A point has `x` and `y` in
0–1, from the image's top left. A size is a share of the image's width.
- dot, ring, star: one at each point, `size` across.
- line, arrow: through the points in order, `size` thick. An arrow's head is at its last point.
- rectangle: two opposite corners. polygon: its corners. Either is solid if `filled`, and else an
  outline `size` thick. A solid one may be translucent, with an `opacity` under 1.
- text: `text`, centred on the point, in letters `size` high.
- greyscale: turns all that is there so far grey.
Shapes are drawn in order, on the first image. To start afresh, fill a rectangle over all of it."""


class Point(Strict):
    x: float
    y: float


class ListedShape(Strict):
    kind: Literal[
        "dot", "ring", "star", "line", "arrow", "rectangle", "polygon", "text", "greyscale"
    ]
    colour: Colour = "#000000"
    points: list[Point] = Field([], max_length=MOST_POINTS)
    size: float = 0.01
    filled: bool = True
    opacity: float = 1
    text: str | None = None


def _arrow(image: RGB, points: Array, colour: str, width: float) -> None:
    size = size_of(image)
    tip, way = points[-1] * size, (points[-1] - points[-2]) * size
    head = way / max(float(np.hypot(*way)), 1) * _HEAD * width * side_of(image)
    base, aside = tip - head, 0.45 * head[::-1] * (1, -1)
    drawing.stroke(image, np.vstack([points[:-1], base / size]), colour, width)
    drawing.fill(image, np.array([tip, base + aside, base - aside]) / size, colour)


def _write(image: RGB, centre: Array, text: str, colour: str, height: float) -> None:
    picture, font = Image.fromarray(image), ImageFont.load_default(max(1, height * side_of(image)))
    x, y = centre * size_of(image)
    ImageDraw.Draw(picture).text((x, y), text[:LONGEST_TEXT], colour, font, anchor="mm")
    image[:] = np.asarray(picture)


def _points(shape: ListedShape) -> Array:
    points = np.reshape([(p.x, p.y) for p in shape.points], (-1, 2)).clip(-_BEYOND, 1 + _BEYOND)
    if shape.kind == "rectangle" and len(points):
        return drawing.box((points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0) / 2)
    return points


def _add(image: RGB, shape: ListedShape) -> None:
    points = _points(shape)
    size = float(np.clip(shape.size, 0, 1)) * image.shape[1] / side_of(image)
    colour, opacity = shape.colour, float(np.clip(shape.opacity, 0, 1))
    match shape.kind:
        case "greyscale":
            image[:] = cv2.cvtColor(grey(image), cv2.COLOR_GRAY2RGB)
        case "dot" | "star":
            radii = size * (_STAR if shape.kind == "star" else np.full(40, 0.5))
            for centre in points:
                drawing.fill(image, drawing.around(image, centre, radii), colour, opacity)
        case "ring":
            for centre in points:
                ring = drawing.circle(image, centre, size / 2)
                drawing.stroke(image, ring, colour, size / 12, close=True)
        case "text" if len(points):
            _write(image, points[0], shape.text or "", colour, size)
        case _ if len(points) < 2:
            pass
        case "arrow":
            _arrow(image, points, colour, size)
        case "rectangle" | "polygon" if shape.filled:
            drawing.fill(image, points, colour, opacity)
        case _:
            drawing.stroke(image, points, colour, size, close=shape.kind != "line")


def drawn(source: RGB, shapes: list[ListedShape]) -> RGB:
    image = source.copy()
    for shape in shapes[:MOST_SHAPES]:
        _add(image, shape)
    return image
