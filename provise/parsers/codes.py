"""Cells, corners and slots. They are codes, not places, and are read in the drawing's own frame."""

from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Boolean, Choice, Count, Direction
from provise.core.errors import NoAnswer
from provise.parsers.base import component
from provise.parsers.marks import Patch
from provise.parsers.questions import Options
from provise.vision.arrays import Array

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


@component(version=1)
def slot_number(patch: Patch, *, slots: Annotated[int, Field(ge=2)]) -> Count:
    """Which of some equal slots along the bottom holds the patch, counted from 1 at the left."""
    return Count(value=_slot(patch, slots) + 1)


@component(version=1)
def slot_choice(patch: Patch, options: Options) -> Choice:
    """Which slot along the bottom holds the patch, with one slot for each option."""
    return Choice(label=options.options[_slot(patch, len(options.options))].label)


@component(version=1)
def slot_verdict(patch: Patch) -> Boolean:
    """True for a patch in the left half of the bottom edge, and false for one in the right."""
    return Boolean(value=_slot(patch, 2) == 0)
