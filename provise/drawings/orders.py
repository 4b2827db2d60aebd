"""Orders: a dot on each of some things, read as the order in which they stand."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.alignment import Scene
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import colour_words, states, wordless
from provise.drawings.marks import find_marks, find_patch, spotlight
from provise.drawings.painting import DOT, option_index, sheet, stamp
from provise.drawings.points import patch_centre
from provise.drawings.questions import Positive
from provise.language.choice_words import any_other, unlisted
from provise.language.orders import WAYS, listed_orders, order_way
from provise.vision import drawing
from provise.vision.arrays import Array, Bits
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import union

LEVEL = 0.008  # Of the source: what registration can move one mark against another.
ROOM = 0.8  # The share of the image's width and height that an invented route may span.
TRIES = 200  # At an order that no option gives.


@dataclass(frozen=True)
class OrderOptions:
    """Each label's order, the way that they run, and the label of "none of the above"."""

    orders: dict[str, tuple[str, ...]]
    way: str
    other: str | None

    @property
    def things(self) -> list[str]:
        """By the alphabet, so that their colours favour no option."""
        return sorted(next(iter(self.orders.values())))

    def coloured(self, colours: list[str]) -> dict[str, str]:
        if len(self.things) > len(colours):
            raise InputError(f"it has {len(colours)} colours for {len(self.things)} things")
        return dict(zip(self.things, colours, strict=False))

    def __str__(self) -> str:
        return f"orders of {', '.join(self.things)}, from {self.way}"


@dataclass(frozen=True)
class MarkedThings:
    """Where each thing was marked, in the source."""

    scene: Scene
    bits: Bits
    places: dict[str, Array]

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return ", ".join(f"{name} at ({x:.2f}, {y:.2f})" for name, (x, y) in self.places.items())


@component(version=1)
def order_options(question: Question, *, at_most: Positive = 6) -> OrderOptions:
    """Options that list the same things, at most `at_most`, in different orders: `cup, cat, car`,
    `cup -> cat -> car`, `BCA`. The wording, or the hint `order`, says which way the order runs:
    left to right, right to left, top to bottom or bottom to top.
    """
    orders = listed_orders(question.options)
    options = OrderOptions(orders, order_way(question), any_other(question.options))
    if len(options.things) > at_most:
        raise InputError(f"it can order at most {at_most} things, not {len(options.things)}")
    return options


@component(version=4)
def marked_things(
    scene: Scene, options: OrderOptions, *, colours: Annotated[list[Colour], Field(min_length=2)]
) -> MarkedThings:
    """One dot on each of the things that the options list. The first colour is for the first thing
    by the alphabet. A missing or a second dot is no answer.
    """
    patches = {
        thing: find_patch(find_marks(scene, colour=colour))
        for thing, colour in options.coloured(colours).items()
    }
    places = {thing: np.array(patch_centre(patch).points[0]) for thing, patch in patches.items()}
    return MarkedThings(scene, union([p.blob for p in patches.values()], scene.drawn), places)


@states(marked_things)
def _marked_things_words(options: OrderOptions, colours: list[str]) -> str:
    coloured = options.coloured(colours).items()
    return (
        "Draw exactly one solid dot, about 3% of the image's width across, on the centre of each "
        "of these, where it really is:"
    ) + "".join(f"\n- {colour_words(colour)} on: {thing}" for thing, colour in coloured)


@component(version=1)
@wordless
def order_choice(things: MarkedThings, options: OrderOptions) -> Choice:
    """The option that lists the things as their marks lie. Two marks that are level are no answer,
    and an order that is not offered is a wrong one.
    """
    along = {name: float(place @ WAYS[options.way]) for name, place in things.places.items()}
    order = tuple(sorted(along, key=along.__getitem__))
    gaps = np.diff(sorted(along.values()))
    if gaps.min() < LEVEL:
        first, second, *_ = order[gaps.argmin() :]
        raise NoAnswer(f"the marks on {first} and {second} are level")
    labels = {listed: label for label, listed in options.orders.items()}
    if order not in labels:
        return unlisted(", ".join(order), options.other)
    return Choice(label=labels[order])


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
