"""Moves: a line through a grid, read as the option that lists its moves."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states
from provise.drawings.lines import Line
from provise.drawings.orders import ROOM
from provise.drawings.painting import DOT, LINE_WIDTH, option_index, sheet, stamp, trace
from provise.drawings.ranking import clear_winner
from provise.language.choice_words import any_other, unlisted
from provise.language.moves import STEPS, Leg, cell_width, drawable_moves, listed_moves, revisits
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.legs import grid_legs
from provise.vision.line_pieces import length

SHORTEST_LEG = 0.03  # Of the image's side: three widths of the line. Less is a wobble.
JOG = 0.4  # Of a cell: a sidestep that stays inside it.
OFF_CENTRE = 0.5  # Of a cell: a leg that is further off its length ends in another cell.
CLEAR_LEAD = 1.5  # How many times worse the next option must fit.
LARGEST_CELL = 0.2  # Of the image's side.


@dataclass(frozen=True)
class MoveOptions:
    """Each label's legs in cells, a cell's share of the width, and "none of the above"."""

    moves: dict[str, tuple[Leg, ...]]
    cell: float | None
    other: str | None

    @property
    def counts_cells(self) -> bool:
        """`right, down, right` may name only the turns, with legs of any length."""
        lengths = (leg.length for legs in self.moves.values() for leg in legs)
        return self.cell is not None or max(lengths) > 1

    def __str__(self) -> str:
        return "; ".join(
            f"{label} is " + ", ".join(f"{leg.way} {leg.length}" for leg in legs)
            for label, legs in self.moves.items()
        )


@component(version=1)
def move_options(question: Question) -> MoveOptions:
    """Options that are moves on a grid of square cells, in the image's own directions: `RRD`,
    `right 2, down 1`, `east, east, south`. Options that differ only in scale need the hint `cell`,
    a cell's width. Turns and steps forward are unfit.
    """
    return MoveOptions(drawable_moves(question), cell_width(question), any_other(question.options))


def _misfit(points: Array, moves: tuple[Leg, ...], options: MoveOptions, size: Array) -> float:
    """By how many cells the worst leg is off its length. Infinite if the line turns otherwise."""
    shortest, steps = SHORTEST_LEG * np.sqrt(size.prod()), np.array([leg.length for leg in moves])
    cell = options.cell * size[0] if options.cell else length(points) / steps.sum()
    legs = grid_legs(points, max(shortest, JOG * cell) if options.counts_cells else shortest)
    if legs is None or [leg.way for leg in legs] != [leg.way for leg in moves]:
        return np.inf
    lengths = np.array([leg.length for leg in legs])
    cell = cell if options.cell else lengths.sum() / steps.sum()
    return float(np.abs(lengths / cell - steps).max()) if options.counts_cells else 0


@component(version=3)
def moves_choice(line: Line, options: MoveOptions) -> Choice:
    """The option whose moves a line makes: the same turns, and legs of those lengths at one scale.
    A line that runs askew is no answer, and moves that are not offered are a wrong one.
    """
    size = line.marks.scene.source_size
    points = line.points * size
    misfits = {name: _misfit(points, moves, options, size) for name, moves in options.moves.items()}
    if fitting := {label: misfit for label, misfit in misfits.items() if misfit < OFF_CENTRE}:
        return clear_winner(fitting, "the line fits both {}", times=CLEAR_LEAD, least=True)
    if (legs := grid_legs(points, SHORTEST_LEG * np.sqrt(size.prod()))) is None:
        raise NoAnswer("the line does not run along rows and columns")
    return unlisted(", ".join(leg.way for leg in legs), options.other)


@states(moves_choice)
def _moves_choice_words(line: str) -> str:
    return (
        f"Draw the whole route as one {line} and ends at the goal. Go from the centre of each cell "
        "to the centre of the next, only straight up, down, left or right, and through no cell "
        "twice."
    )


def _legs(canvas: Canvas, answer: Choice) -> tuple[Leg, ...]:
    """The choice's legs; or for "none of the above", stairs with more turns than any option."""
    options = canvas.question.options
    moves, label = listed_moves(options), options[option_index(canvas, answer)].label
    turns = max(map(len, moves.values()))
    return moves.get(label) or tuple(Leg(("right", "down")[n % 2], 1) for n in range(turns + 1))


def _invented_route(canvas: Canvas, legs: tuple[Leg, ...]) -> Array:
    if revisits(legs):
        raise InputError("these moves pass through a cell twice, which one line cannot show.")
    size, side = size_of(canvas.source), side_of(canvas.source)
    cells = np.cumsum([(0, 0), *(np.multiply(STEPS[way], steps) for way, steps in legs)], axis=0)
    span, hinted = np.ptp(cells, axis=0), cell_width(canvas.question)
    cell = hinted * size[0] if hinted else min(*ROOM * size / span.clip(1), LARGEST_CELL * side)
    route = (cells - cells.min(axis=0) - span / 2) * cell / size
    slack = (ROOM - np.ptp(route, axis=0)).clip(0) / 2
    return np.asarray(route + 0.5 + canvas.rng.uniform(-slack, slack))


@painter(version=1)
def grid_route(canvas: Canvas, answer: Choice, *, colour: Colour, start: Colour) -> RGB:
    """The geometry's `path`, or a line that makes the choice's moves, with a dot at its start."""
    image = sheet(canvas)
    route = np.array(canvas.geometry.get("path") or _invented_route(canvas, _legs(canvas, answer)))
    trace(image, route, colour, LINE_WIDTH)
    stamp(image, [drawing.circle(image, route[0], DOT)], start)
    return image
