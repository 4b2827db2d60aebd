"""Drawings to scale: bars that compare sizes, and a footprint laid in a space."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from provise.core.answers import Boolean, Choice
from provise.core.errors import NoAnswer
from provise.parsers.alignment import Scene
from provise.parsers.base import component
from provise.parsers.marks import Patch, find_marks, spotlight
from provise.parsers.questions import Extreme, Options, Places
from provise.vision import drawing
from provise.vision.arrays import Bits, closed, depth_inside, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import blobs, union

EQUAL_BARS = 0.004  # Of the image's side: what two blurred ends can add.
RIVAL_BAR = 0.5  # A second shape with this share of a bar's area is a second bar, not a label.
OVERHANG = 0.008  # Of the image's side: what registration and a soft edge can add.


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


@component(version=2)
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


@component(version=1)
def extreme_bar(bars: Bars, wanted: Extreme) -> Choice:
    """The option with the longest bar, or the shortest."""
    first, second, *_ = sorted(bars.lengths, key=bars.lengths.__getitem__, reverse=wanted.largest)
    if abs(bars.lengths[first] - bars.lengths[second]) < EQUAL_BARS:
        raise NoAnswer(f"the bars of {first} and {second} are equally long")
    return Choice(label=first)


@component(version=1)
def patch_inside(patch: Patch, space: Places) -> Boolean:
    """Whether a patch lies wholly inside a polygon of the source."""
    scene = patch.marks.scene
    free = drawing.region(scene.in_drawing(space.points) / size_of(scene.drawn), scene.drawn)
    margin = round(2 * OVERHANG * side_of(free)) + 2
    beyond = depth_inside(np.pad(~free, margin, constant_values=True))[
        margin:-margin, margin:-margin
    ]
    overhang = beyond[patch.blob.window()][patch.blob.bits]
    return Boolean(value=bool((overhang > max(1.5, OVERHANG * side_of(free))).mean() < 0.002))
