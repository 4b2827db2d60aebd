"""Painters of orders and of moves."""

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import InputError
from provise.language.moves import STEPS, Leg, cell_width, listed_moves, revisits
from provise.language.orders import WAYS, listed_orders, order_way
from provise.painters.base import Canvas, painter
from provise.painters.marks import LINE_WIDTH
from provise.painters.regions import DOT
from provise.painters.sheets import option_index, sheet, stamp, trace
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

ROOM = 0.8  # The share of the image's width and height that an invented route may span.
LARGEST_CELL = 0.2  # Of the image's side.
TRIES = 200  # At an order that no option gives.


def _order(canvas: Canvas, answer: Choice) -> tuple[str, ...]:
    """The choice's order; or for "none of the above", one that no option gives."""
    options = canvas.question.options
    orders, label = listed_orders(options), options[option_index(canvas, answer)].label
    if label in orders:
        return orders[label]
    for _ in range(TRIES):
        order = tuple(canvas.rng.permutation(next(iter(orders.values()))).tolist())
        if order not in orders.values():
            return order
    raise InputError(f"the choice {label} cannot be drawn, as the others give every order.")


@painter(version=1)
def ordered_dots(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """A dot for each thing, at the geometry's `places` for its name, or in the choice's order."""
    image, rng, order = sheet(canvas), canvas.rng, _order(canvas, answer)
    way = np.array(WAYS[order_way(canvas.question)])
    along = ROOM * ((np.arange(len(order)) + rng.uniform(0.3, 0.7, len(order))) / len(order) - 0.5)
    invented = 0.5 + np.outer(along, way) + np.outer(rng.uniform(-0.3, 0.3, len(order)), way[::-1])
    given = {name.lower(): place for name, place in canvas.geometry.get("places", {}).items()}
    for thing, colour in zip(sorted(order), colours, strict=False):
        place = np.array(given.get(thing.lower(), invented[order.index(thing)]), float)
        stamp(image, [drawing.circle(image, place.reshape(-1, 2).mean(axis=0), DOT)], colour)
    return image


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
