"""Propose the regions that may have been painted in some colour.

There are three kinds. A region of one flat shade parts a mark from scenery that it touches. A
region of any new shade holds a hairline or a shaded mark. A wash is translucent, and is known by
how it moved the source's colours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import radians, tan

import cv2
import numpy as np

from provise.vision.amounts import LITTLE, NEAR, SPECK
from provise.vision.arrays import (
    Array,
    Bits,
    chroma,
    every,
    grown,
    opened,
    roughness,
    share,
    square,
    window_of,
)
from provise.vision.colour import EDGE, FAINTEST, SAME_SHADE, VIVID, WEAKEST, apart, like
from provise.vision.comparison import Comparison
from provise.vision.images import RGB
from provise.vision.shapes import Blob, blobs

HUE_TOLERANCE = 28  # Degrees. Just under half the way to the next primary or secondary colour.
SMALLEST = 0.0003  # Of the image: half the dot that protocols ask for.
SHADES = 4  # The most flat shades that are tried.
COARSE = 3  # Pixels between the samples of a region's wider surroundings.


def _inner_blobs(bits: Bits, least_area: float) -> list[Blob]:
    """Without the coloured fringe that scaling can leave along a picture's edge."""
    return [b for b in blobs(bits, least_area) if min(b.bits.shape) > 2 or not b.is_at_edge(bits)]


@dataclass(frozen=True, eq=False)
class Search:
    """The search for one colour in one drawing."""

    pair: Comparison
    asked: Array

    @cached_property
    def _along(self) -> Array:
        """Its product with a colour is that colour's chroma in the direction of the hue."""
        way = self.asked - self.asked.mean()
        return np.asarray(way * np.ptp(way) / (way @ way))

    def _along_and_across(self, image: RGB) -> Sequence[Array]:
        """Half of each colour's chroma along the hue and across it, with 128 for none."""
        x, y, z = (self._along / 2).tolist()
        across = np.array([y - z, z - x, x - y]) / 3**0.5
        axes = np.array([(x, y, z, 128), (*across, 128), (0, 0, 0, 0)])
        return cv2.split(cv2.transform(image, axes))[:2]

    @cached_property
    def _chromas(self) -> Sequence[Array]:
        return self._along_and_across(self.pair.drawn)

    @cached_property
    def coloured(self) -> Bits:
        """All of the drawing that has about the hue."""
        along, across = self._chromas
        slope = tan(radians(HUE_TOLERANCE))
        widest = cv2.addWeighted(along, slope, along, 0, -128 * slope)
        strong = self.pair.chroma >= round(FAINTEST * np.ptp(self.asked) / 255)
        off = cv2.absdiff(across, np.full(4, 128.0))
        return np.asarray((off < widest) & strong & self.pair.inside)

    @cached_property
    def fresh(self) -> Bits:
        return np.asarray(self.coloured & self.pair.new)

    @cached_property
    def vivid(self) -> Bits:
        """What is strong in the hue, and new or next to something new."""
        strong = self.coloured & (self.pair.chroma >= round(WEAKEST * np.ptp(self.asked) / 255))
        if np.count_nonzero(strong) < SPECK:  # Most drawings are spared the comparison.
            return np.zeros(strong.shape, bool)
        return np.asarray(strong & grown(self.pair.new, NEAR))

    @cached_property
    def washed(self) -> Bits:
        """Where colours have moved towards the hue, by at least half as much as any nearby.

        The source's tone is not matched first, since a large wash would pass for a cast.
        """
        washed: Bits = np.zeros_like(self.coloured)
        if self.pair.redrawn or not self.pair.registered:
            return washed
        (now, aside), (before, was_aside) = self._chromas, self._along_and_across(self.pair.source)
        gain = cv2.subtract(now, cv2.dilate(before, square(1)))
        if np.count_nonzero(gained := gain >= FAINTEST // 2) < SPECK:
            return washed
        window = window_of(gained, NEAR)
        aside, was_aside = aside[window], was_aside[window]
        # Paint takes a pixel's other colour towards grey, but does not add to it.
        added = cv2.max(
            cv2.subtract(aside, np.maximum(was_aside, 128)),
            cv2.subtract(np.minimum(was_aside, 128), aside),
        )
        gain = cv2.subtract(now[window], before[window])
        opacity = cv2.divide(gain, cv2.bitwise_not(before[window]), scale=255)
        strong = (opacity > cv2.dilate(opacity, square(NEAR - 1)) // 2) & (gain >= FAINTEST // 3)
        found = strong & (added < gain // 2) & self.pair.known[window] & grown(gained[window], NEAR)
        washed[window] = cv2.blur(found.view(np.uint8), (5, 5)).view(bool)  # Rounded, so a vote.
        return washed

    @cached_property
    def changed(self) -> Bits:
        """What is new in the drawing, away from all that may be paint."""
        return np.asarray(self.pair.new & self.pair.known & ~grown(self.fresh | self.washed, NEAR))

    @cached_property
    def other_paint(self) -> Bits:
        """Around whatever is new and vivid in another hue, as a drawing's other marks are."""
        return grown(self.pair.new & (self.pair.chroma >= VIVID) & ~self.coloured, NEAR)

    @cached_property
    def changed_share(self) -> float:
        return share(self.changed)

    @cached_property
    def more_was_added(self) -> bool:
        """Is there a solid new thing that is neither in the hue nor other paint?"""
        other = self.pair.new & self.pair.known & ~grown(self.fresh, NEAR)
        return share(other) > SMALLEST and share(opened(other & ~self.other_paint, 2)) > SMALLEST

    @cached_property
    def coarse(self) -> list[Array]:
        """The drawing, its source, and what is new and fresh, on a coarse grid."""
        pair = self.pair
        return [every(x, COARSE) for x in (pair.drawn, pair.expected, pair.new, self.fresh)]

    def flat_shades(self) -> Iterator[Array]:
        """The shades that most often lie flat right up to a new edge, the purer first."""
        if not self.vivid.any():
            return
        window = window_of(self.vivid, NEAR)
        smooth = self.pair.smooth[window]
        rough, edged = roughness(smooth), roughness(smooth, NEAR)
        flat = (edged > EDGE) & (rough < EDGE) & (chroma(smooth) >= FAINTEST)
        places = np.flatnonzero(self.vivid[window] & flat)
        at = np.divmod(places[:: 1 + len(places) // 2000], rough.shape[1])
        colours = smooth[at].T.astype(np.float32, order="C")
        impurity = EDGE + np.abs(colours - self.asked[:, None]).sum(axis=0)
        votes = (self.pair.chroma[window][at] / (3.0 + rough[at]) / impurity) ** 2
        bins = np.ravel_multi_index(colours.astype(int) // 16, (16, 16, 16))
        for _ in range(SHADES):
            if np.count_nonzero(votes) < SPECK:
                return
            shade = colours[:, bins == np.bincount(bins, votes).argmax()].mean(axis=1)
            away = np.abs(colours - shade[:, None]).max(axis=0)
            yield np.average(colours, axis=1, weights=votes * (away < SAME_SHADE / 2))
            votes = votes * (away > SAME_SHADE)

    def in_shade(self, shade: Array, levels: float = SAME_SHADE) -> list[Blob]:
        """The regions of one shade, less what the source had of it, unless a new edge rings it."""
        pair = self.pair
        alike = like(pair.smooth, shade, levels) & self.coloured
        if (old := alike & ~pair.new).any():
            near = window_of(old, round(pair.jitter))
            old[near] &= grown(like(pair.expected[near], shade, levels), pair.jitter)
        if old.any():
            near_new = grown(pair.new, NEAR - 1)
            for blob in self._touching(alike, self.vivid, most=20) if pair.registered else ():
                x, y = blob.outline[:, 0].T
                if near_new[y + blob.top, x + blob.left].mean() > 1 - LITTLE:
                    old[blob.window()] &= ~blob.bits
        return self._touching(alike & ~old, self.vivid)

    def in_any_shade(self, taken: Bits) -> list[Blob]:
        """New regions of the hue, out to where they have half of their strength."""
        strength = self.pair.chroma * self.fresh
        strong = strength > cv2.dilate(strength, square(2)) // 2
        return self._touching(strong & ~taken, self.vivid)

    @cached_property
    def washes(self) -> list[Blob]:
        """Not where a cast explains the change, or where the opposite colour was only taken off."""
        found = []
        for blob in _inner_blobs(self.washed, SMALLEST * self.washed.size):
            window, mask = blob.window(), blob.bits.view(np.uint8)
            colour = np.array(cv2.mean(self.pair.drawn[window], mask)[:3])
            is_new = np.count_nonzero(self.pair.new[window] & blob.bits) > blob.area / 3
            if is_new and (colour @ self._along > FAINTEST / 2 or blob.touches(self.vivid)):
                found.append(blob)
        return found

    @staticmethod
    def _touching(bits: Bits, wanted: Bits, most: int | None = None) -> list[Blob]:
        found = _inner_blobs(bits, SPECK)[:most]
        return [blob for blob in found if blob.touches(wanted)]

    def to_its_edge(self, blob: Blob, colour: Array) -> Bits:
        """A flat region, taken out to halfway between its colour and the scene's. It is on the grid
        of `blob.window(NEAR)`.
        """
        pair, near, shape = self.pair, blob.window(NEAR), blob.within(self.coloured, NEAR)
        away, before = (apart(image[near], colour) for image in (pair.drawn, pair.expected))
        edge = (away < np.minimum(cv2.dilate(away, square(3)) // 2, before)) & pair.inside[near]
        edge &= pair.chroma[near] > round(np.ptp(colour) / 4)
        for _ in range(2):
            shape |= grown(shape, 1) & edge
        return shape
