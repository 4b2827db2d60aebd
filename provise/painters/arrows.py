"""Painters of arrows, angles and dimension lines."""

import numpy as np

from provise.core.answers import Direction, Quantity
from provise.core.errors import InputError
from provise.painters.base import Canvas, painter
from provise.painters.sheets import WHITE, sheet, stamp, trace
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.writing import lettering

WIDTH = 0.01  # Of the image's side.
TEXT_SIZE = 0.055
# From tail to tip, in lengths of the arrow, with a head wide enough to see at a glance.
_ARROW = np.array([(-0.5, 0.025), (0.24, 0.025), (0.24, 0.11), (0.5, 0)])


def _turned(image: RGB, points: Array, degrees: float) -> Array:
    """Offsets in lengths of the image's shorter side, turned anticlockwise, as offsets in 0–1."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    size = size_of(image)
    return np.asarray(points @ np.array([(cos, -sin), (sin, cos)]) * size.min() / size)


@painter(version=1)
def arrow(canvas: Canvas, answer: Direction, *, colour: Colour) -> RGB:
    """A straight arrow that points that way."""
    image, rng = sheet(canvas), canvas.rng
    shape = np.vstack([_ARROW, _ARROW[-2::-1] * (1, -1)]) * rng.uniform(0.4, 0.55)
    stamp(image, [rng.uniform(0.35, 0.65, 2) + _turned(image, shape, answer.degrees)], colour)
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
        aside = side * 1.5 * WIDTH * side_of(image) / size_of(image).min()
        arm = _turned(image, np.array([(0, aside), (0.38, aside)]), degrees)
        trace(image, vertex + arm, colour, WIDTH)
    return image


def _label(image: RGB, text: str, centre: Array) -> None:
    size = TEXT_SIZE * side_of(image)
    size *= min(1, 0.7 * image.shape[1] / lettering(text, size).shape[1])
    tag = (
        255 - np.pad(lettering(text, size), round(0.55 * size))[: image.shape[0], : image.shape[1]]
    )
    room = size_of(image) - size_of(tag)
    left, top = (centre * size_of(image) - size_of(tag) / 2).clip(0, room).astype(int)
    image[top : top + tag.shape[0], left : left + tag.shape[1]] = tag[..., None]


@painter(version=1)
def dimension_line(canvas: Canvas, answer: Quantity, *, colour: Colour) -> RGB:
    """A line with a tick at each of the geometry's `ends`, and the value on a white label. A value
    with no unit is given metres.
    """
    image, rng = sheet(canvas), canvas.rng
    half = _turned(image, np.array([(-1, 0), (1, 0)]) * rng.uniform(0.2, 0.3), rng.uniform(0, 180))
    ends = np.array(canvas.geometry.get("ends", rng.uniform(0.38, 0.62, 2) + half), float)
    x, y = (ends[1] - ends[0]) * size_of(image)
    normal = np.array([y, -x]) / np.hypot(x, y)
    unit = side_of(image) / size_of(image)
    normal *= 1 if normal @ (0.5 - ends.mean(axis=0)) > 0 else -1
    text = f"{np.format_float_positional(answer.value, trim='-')} {answer.unit or 'm'}"
    clearance = 0.025 + np.abs(normal) @ (TEXT_SIZE * np.array([0.3 * len(text) + 0.55, 0.95]))
    _label(image, text, ends.mean(axis=0) + normal * clearance * unit)
    tick = np.outer([-1, 1], normal * 0.018 * unit)
    for shade, width in ((WHITE, 2 * WIDTH), (colour, WIDTH)):
        for points in (ends, ends[0] + tick, ends[1] + tick):
            drawing.stroke(image, points, shade, width)
    return image
