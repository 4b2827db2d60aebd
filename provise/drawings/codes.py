"""Cells, corners and slots. They are codes, not places, and are read in the drawing's own frame."""

from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Boolean, Choice, Count, Direction
from provise.core.errors import InputError, NoAnswer
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import listed, states
from provise.drawings.marks import Patch
from provise.drawings.painting import option_index, sheet, stamp
from provise.drawings.questions import Options
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

CLEAR_MAJORITY = 0.6  # The share of a patch that must lie in one cell.
CELL_FILLED = 0.15  # A generator's grid may be smaller than the picture, but a dot is no cell.
BOXY = 0.6  # The share of its bounding box that a cell fills, even behind an object.
CORNER_REACH = 0.35  # How far from the edges a corner mark's centre may be.
SLOT_TOP = 0.75  # Slots are asked for in the bottom 18%; generators measure loosely.
_GRID = (
    "back-left",
    "back",
    "back-right",
    "left",
    None,
    "right",
    "front-left",
    "front",
    "front-right",
)
_CORNERS = ("top left", "top right", "bottom left", "bottom right")


def _points(patch: Patch) -> Array:
    return patch.marks.scene.in_frame(patch.blob.points())


def _cell(points: Array, columns: int, rows: int, what: str) -> int:
    """The cell that holds most of some points, counted in reading order from 0."""
    column, row = (points.clip(0, 1 - 1e-9) * (columns, rows)).astype(int).T
    counts = np.bincount(row * columns + column)
    if counts.max() < CLEAR_MAJORITY * len(points):
        raise NoAnswer(f"the mark spreads over more than one {what}")
    return int(counts.argmax())


def _slot(patch: Patch, slots: int) -> int:
    points = _points(patch)
    if points[:, 1].mean() < SLOT_TOP:
        raise NoAnswer("the mark is not along the bottom edge")
    return _cell(points, slots, 1, "slot")


@component(version=1)
def grid_direction(patch: Patch) -> Direction:
    """Which outer cell of a 3×3 grid is filled, as a direction: bottom is front, top is back."""
    if patch.blob.area < CELL_FILLED * patch.marks.scene.pair.inside.sum() / 9:
        raise NoAnswer("the mark is too small to be a cell of the grid")
    if patch.blob.area < BOXY * patch.blob.bits.size:
        raise NoAnswer("the mark does not have the shape of a cell")
    if (name := _GRID[_cell(_points(patch), 3, 3, "cell")]) is None:
        raise NoAnswer("the centre cell is filled, and it means no direction")
    return Direction.named(name)


@states(grid_direction)
def _grid_direction_words(patch: str) -> str:
    return (
        "Think of the image as a grid of 3 by 3 equal cells. Draw exactly one "
        f"{patch} that fills the outer cell of the direction that is the answer:\n"
        "- top row: back-left, back, back-right\n"
        "- middle row: left, (the centre, never filled), right\n"
        "- bottom row: front-left, front, front-right"
    )


@component(version=1)
def corner_choice(patch: Patch, options: Options) -> Choice:
    """Which corner holds the patch: top left, top right, bottom left and bottom right are the
    first four options.
    """
    points = _points(patch)
    if np.abs(points.mean(axis=0) - 0.5).min() < 0.5 - CORNER_REACH:
        raise NoAnswer("the mark is not in a corner")
    if (index := _cell(points, 2, 2, "corner")) >= len(options.options):
        raise NoAnswer("the marked corner stands for no choice")
    return Choice(label=options.options[index].label)


@states(corner_choice, code=True)
def _corner_choice_words(patch: str, options: Options) -> str:
    corners = listed((f"{corner} corner" for corner in _CORNERS), options)
    return f"Draw exactly one {patch} within the corner that stands for the answer:{corners}"


@component(version=1)
def slot_number(patch: Patch, *, slots: Annotated[int, Field(ge=2)]) -> Count:
    """Which of some equal slots along the bottom holds the patch, counted from 1 at the left."""
    return Count(value=_slot(patch, slots) + 1)


@states(slot_number, code=True)
def _slot_number_words(patch: str, slots: int) -> str:
    return f"{_slots(patch, slots)} whose number is the answer."


@component(version=1)
def slot_choice(patch: Patch, options: Options) -> Choice:
    """Which slot along the bottom holds the patch, with one slot for each option."""
    return Choice(label=options.options[_slot(patch, len(options.options))].label)


@states(slot_choice, code=True)
def _slot_choice_words(patch: str, options: Options) -> str:
    count = len(options.options)
    slots = listed((f"slot {number + 1}" for number in range(count)), options)
    return f"{_slots(patch, count)} that stands for the answer:{slots}"


@component(version=1)
def slot_verdict(patch: Patch) -> Boolean:
    """True for a patch in the left half of the bottom edge, and false for one in the right."""
    return Boolean(value=_slot(patch, 2) == 0)


@states(slot_verdict, code=True)
def _slot_verdict_words(patch: str) -> str:
    return (
        f"Draw exactly one {patch} within the image's bottom 18%: in the left corner if the answer "
        "is yes or true, and in the right corner if it is no or false."
    )


def _slots(patch: str, slots: int) -> str:
    return (
        f"Think of the image's bottom 18% as {slots} slots of equal width that span it, numbered "
        f"from 1 at the left. Draw exactly one {patch} well inside the slot"
    )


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
