"""Painters of cells, corners and slots."""

import numpy as np

from provise.core.answers import Boolean, Choice, Count, Direction
from provise.core.errors import InputError
from provise.painters.base import Canvas, painter
from provise.painters.sheets import option_index, sheet, stamp
from provise.vision import drawing
from provise.vision.arrays import side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB


@painter(version=1)
def grid_cell(canvas: Canvas, answer: Direction, *, colour: Colour) -> RGB:
    """A 3×3 grid with the cell in that direction filled."""
    image, angle = sheet(canvas), np.radians(45 * round(answer.degrees / 45))
    for third in (1 / 3, 2 / 3):
        line = np.array([(third, 0), (third, 1)])
        for points in (line, line[:, ::-1]):
            drawing.stroke(image, points, "#202020", 0.003)
    centre = 0.5 + np.rint([np.cos(angle), -np.sin(angle)]) / 3
    stamp(image, [drawing.box(centre, np.full(2, 1 / 6))], colour)
    return image


@painter(version=1)
def corner_square(canvas: Canvas, answer: Choice, *, colour: Colour) -> RGB:
    """A square in the corner that stands for the choice."""
    image, index = sheet(canvas), option_index(canvas, answer)
    half = 0.07 * size_of(image).min() / size_of(image)
    centre = np.abs(np.array([index % 2, index // 2]) - 1.4 * half)
    stamp(image, [drawing.box(centre, half)], colour)
    return image


@painter(version=1)
def slot_square(
    canvas: Canvas, answer: Count | Choice | Boolean, *, colour: Colour, slots: int = 2
) -> RGB:
    """A square in a slot along the bottom: a number's of `slots`, a choice's, or left for true."""
    if isinstance(answer, Choice):
        index, slots = option_index(canvas, answer), len(canvas.question.options)
    else:
        index = answer.value - 1 if isinstance(answer, Count) else int(not answer.value)
    if not 0 <= index < slots:
        raise InputError(f"slot {index + 1} cannot be drawn. Give one from 1 to {slots}.")
    image = sheet(canvas)
    half = np.minimum(0.05 * side_of(image) / size_of(image), (0.36 / slots, 0.07))
    stamp(image, [drawing.box(np.array([(index + 0.5) / slots, 0.91]), half)], colour)
    return image
