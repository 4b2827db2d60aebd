"""Read a mark on each of some things as the order in which they stand."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.language.choice_words import any_other, unlisted
from provise.language.orders import WAYS, listed_orders, order_way
from provise.parsers.alignment import Scene
from provise.parsers.base import component
from provise.parsers.conventions import colour_words, states
from provise.parsers.marks import find_marks, find_patch, patch_centre, spotlight
from provise.parsers.questions import Positive
from provise.vision.arrays import Array, Bits
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import union

LEVEL = 0.008  # Of the source: what registration can move one mark against another.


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


@component(version=1)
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


@component(version=1)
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


@states(marked_things)
def _dot_words(options: OrderOptions, colours: list[str]) -> str:
    coloured = options.coloured(colours).items()
    return (
        "Draw exactly one solid dot, about 3% of the image's width across, on the centre of each "
        "of these, where it really is:"
    ) + "".join(f"\n- {colour_words(colour)} on: {thing}" for thing, colour in coloured)


@states(order_choice)
def _order_words(things: str) -> str:
    return things
