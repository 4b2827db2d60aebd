"""A drawing beside its source: what in it is new?"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from provise.vision.amounts import JITTER, MOST
from provise.vision.arrays import (
    SMALL,
    Array,
    Bits,
    chroma,
    grown,
    largest,
    share,
    side_of,
    square,
    with_area,
)
from provise.vision.colour import VIVID, WEAKEST
from provise.vision.images import RGB
from provise.vision.tone import match_tone

NEW = 30.0, 14.0, 14.0  # The levels of Y, Cr and Cb that compression and re-rendering stay under.
PAPER = 180  # White under any cast.


def new_in(image: RGB, other: RGB, reach: float) -> Bits:
    """Where an image has a colour beyond those that the other has within `reach` of that place."""
    now, before = (cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in (image, other))
    above = cv2.subtract(now, cv2.dilate(before, square(reach)))
    beyond = cv2.max(above, cv2.subtract(cv2.erode(before, square(reach)), now))
    return np.asarray(largest(cv2.subtract(beyond, np.array([*NEW, 0]))) > 0)


@dataclass(frozen=True)
class Comparison:
    """A drawing beside its source, on one grid."""

    drawn: RGB
    source: RGB
    inside: Bits  # Not a bar.
    known: Bits  # Not a bar, and shown by the source too.
    registered: bool
    redrawn: bool = False  # Its parts had to be moved to match, so it differs all over.

    @cached_property
    def expected(self) -> RGB:
        """What the drawing would be had nothing been drawn."""
        return match_tone(self.source, self.drawn, self.known) if self.registered else self.source

    @property
    def jitter(self) -> float:
        return max(1, JITTER * side_of(self.drawn))

    @cached_property
    def source_detail(self) -> float:
        """The share of the source that is not flat: little of a diagram, and most of a photo."""
        green = self.source[::4, ::4, 1]
        return share(cv2.absdiff(green[1:], green[:-1]) > 1)

    @cached_property
    def is_sheet(self) -> bool:
        """Is it a new picture on white, such as a plan?"""
        sample = self.drawn[::4, ::4]
        return not self.registered and share(sample.min(axis=2) > PAPER) > MOST

    @cached_property
    def new(self) -> Bits:
        return new_in(self.drawn, self.expected, self.jitter)

    @cached_property
    def smooth(self) -> RGB:
        """The drawing without its grain."""
        return np.asarray(cv2.medianBlur(self.drawn, 3))

    @cached_property
    def chroma(self) -> Array:
        return chroma(self.drawn)

    def known_at(self, side: int) -> Bits:
        return np.asarray(with_area(self.known.view(np.uint8) * np.uint8(255), side) == 255)


def replaced_share(pair: Comparison) -> float:
    """How much of the scene, paint aside, shows something other than the source has near there."""
    drawn, *sources = (with_area(i, SMALL) for i in (pair.drawn, pair.source, pair.expected))
    strength = chroma(drawn)
    paint = (strength >= VIVID) | (cv2.subtract(strength, chroma(sources[0])) >= WEAKEST)
    known = pair.known_at(SMALL)
    replaced = bare = known & ~grown(paint, 1)
    # A tint over most of the picture is taken for its tone, so either version may explain a place.
    for source in sources:
        replaced = replaced & (new_in(drawn, source, 3) | new_in(source, drawn, 3))
    return float(replaced.sum() / max(bare.sum(), known.sum() / 3, 1))
