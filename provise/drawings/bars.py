"""Bars: one for each option, whose lengths compare sizes."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.drawings.alignment import Scene
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import colour_words, listed, states
from provise.drawings.marks import find_marks, spotlight
from provise.drawings.painting import option_index, sheet, stamp
from provise.drawings.questions import Extreme, Options
from provise.drawings.ranking import clear_winner
from provise.language.comparatives import wants_largest
from provise.vision import drawing
from provise.vision.arrays import Bits, closed, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import blobs, union

EQUAL_BARS = 0.004  # Of the image's side: what two blurred ends can add.
RIVAL_BAR = 0.5  # A second shape with this share of a bar's area is a second bar, not a label.


@dataclass(frozen=True)
class Bars:
    """The length of each option's bar, as a share of the source's side."""

    scene: Scene
    bits: Bits
    lengths: dict[str, float]

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return "bars: " + ", ".join(f"{label} {size:.3f}" for label, size in self.lengths.items())


@component(version=6)
def measure_bars(
    scene: Scene, options: Options, *, colours: Annotated[list[Colour], Field(min_length=2)]
) -> Bars:
    """Measure one straight bar for each option, at any angle. The first colour is the first
    option's.
    """
    to_source = scene.placement.to_source[:2, :2] / size_of(scene.drawn)
    scale = scene.source_size / np.sqrt(scene.source_size.prod())
    bars, lengths = [], {}
    for option, colour in zip(options.options, colours, strict=False):
        marks = find_marks(scene, colour=colour)
        marks.require()
        bar, *others = blobs(closed(marks.bits, 1))
        if others and others[0].area > RIVAL_BAR * bar.area:
            raise NoAnswer(f"there is more than one {marks.colour} bar")
        points = (bar.points() @ to_source.T * scale).astype(np.float32)
        lengths[option.label] = max(cv2.minAreaRect(points)[1])
        bars.append(bar)
    return Bars(scene, union(bars, scene.drawn), lengths)


@states(measure_bars)
def _measure_bars_words(options: Options, colours: list[str]) -> str:
    return listed(map(colour_words, colours), options)


@component(version=1)
def extreme_bar(bars: Bars, wanted: Extreme) -> Choice:
    """The option with the longest bar, or the shortest."""
    tie = "the bars of {} are equally long"
    return clear_winner(bars.lengths, tie, by=EQUAL_BARS, least=not wanted.largest)


@states(extreme_bar)
def _extreme_bar_words(bars: str) -> str:
    return (
        "Draw one straight, solid bar for each choice, none touching another. Its length shows the "
        f"amount that the question compares, with one scale for all. The colours are:{bars}"
    )


@painter(version=1)
def bars(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """A bar for each option, of the geometry's `lengths` or with the choice's as the extreme."""
    image, count = sheet(canvas), len(canvas.question.options)
    invented = canvas.rng.uniform(0.45, 0.7, count)
    invented[option_index(canvas, answer)] = 1 if wants_largest(canvas.question) else 0.25
    lengths = np.array(canvas.geometry.get("lengths", invented), float)
    half_height = min(0.015 * side_of(image) / image.shape[0], 0.03)
    for index, (length, colour) in enumerate(zip(lengths / lengths.max(), colours, strict=False)):
        half = np.array([0.4 * length, half_height])
        centre = np.array([0.1 + half[0], 0.9 - 4 * half_height * (count - 1 - index)])
        stamp(image, [drawing.box(centre, half)], colour)
    return image
