"""Codes: the zone of the picture that holds most of a colour stands for a label."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pydantic import NonNegativeInt

from provise.core.answers import Boolean, Choice, Count, Direction
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import component
from provise.drawings.marks import Share
from provise.language.options import find_option
from provise.paper.components.masks import Pixels

Layout = Literal["grid8", "corners4", "hstrip", "top2"]
Span = tuple[int, int]
_CAPACITY = {"grid8": 8, "corners4": 4, "top2": 2}
CORNER_SIDE, CORNER_INSET = 0.24, 0.04


@dataclass(frozen=True)
class Zones:
    layout: Layout
    labels: tuple[str, ...]
    strip_ratio: float

    def spans(self, width: int, height: int) -> list[tuple[Span, Span]]:
        """Each zone's rows and columns, in reading order."""
        if self.layout == "hstrip":
            edges = [width * n // len(self.labels) for n in range(len(self.labels) + 1)]
            strip = (int(height * (1 - self.strip_ratio)), height)
            return [(strip, slot) for slot in pairwise(edges)]
        if self.layout == "top2":
            return [((0, height // 4), half) for half in ((0, width // 2), (width // 2, width))]
        parts = _thirds if self.layout == "grid8" else _ends
        cells = [(rows, columns) for rows in parts(height) for columns in parts(width)]
        return cells[:4] + cells[5:] if self.layout == "grid8" else cells

    def __str__(self) -> str:
        return f"{self.layout} for {', '.join(self.labels)}"


def _thirds(length: int) -> list[Span]:
    third = length // 3
    return [(0, third), (third, 2 * third), (2 * third, 3 * third)]


def _ends(length: int) -> list[Span]:
    inset, side = int(length * CORNER_INSET), int(length * CORNER_SIDE)
    return [(inset, inset + side), (length - inset - side, length - inset)]


@dataclass(frozen=True)
class Label:
    text: str

    def __str__(self) -> str:
        return f"the zone for {self.text}"


@component(version=1)
def paper_zones(
    question: Question,
    *,
    layout: Layout,
    labels: tuple[str, ...] | None = None,
    strip_ratio: Share = 0.18,
) -> Zones:
    """A zone for each of `labels`, or else for each option: the outer cells of a 3×3 grid, corners,
    slots along the bottom, or the halves of the top quarter.
    """
    labels = labels or tuple(option.label for option in question.options)
    if not labels:
        raise InputError("it needs choices")
    if len(labels) > _CAPACITY.get(layout, len(labels)):
        raise InputError(f"{layout} can show {_CAPACITY[layout]} labels, not {len(labels)}")
    return Zones(layout, labels, strip_ratio)


@component(version=1)
def paper_fullest_zone(mask: Pixels, zones: Zones, *, min_pixels: NonNegativeInt = 30) -> Label:
    """The zone that holds most of a mask, and at least `min_pixels`. The first wins a tie."""
    spans = zones.spans(*mask.bits.shape[::-1])[: len(zones.labels)]
    counts = [int(mask.bits[slice(*rows), slice(*columns)].sum()) for rows, columns in spans]
    if max(counts) < max(min_pixels, 1):
        raise NoAnswer(f"no zone has {min_pixels} pixels of its colour")
    return Label(zones.labels[counts.index(max(counts))])


@component(version=1)
def paper_label_choice(label: Label, question: Question) -> Choice:
    """A zone's label as a choice. One that is no option is a wrong answer."""
    option = find_option(label.text, question.options)
    return Choice(label=option.label if option else label.text)


@component(version=1)
def paper_label_number(label: Label) -> Count:
    """A zone's label as a whole number."""
    return Count(value=int(label.text))


@component(version=1)
def paper_label_verdict(label: Label) -> Boolean:
    """Whether a zone's label is `true`."""
    return Boolean(value=label.text == "true")


@component(version=1)
def paper_label_direction(label: Label) -> Direction:
    """A zone's label as one of the eight directions."""
    return Direction.named(label.text)
