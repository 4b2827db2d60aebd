"""Straight lines and arrows, measured by how wide they are along their axis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.amounts import HAIRLINE, LARGER, MINOR, MOST, MOST_PARTS, MUCH, SPECK, TRACE
from provise.vision.arrays import Array, Bits, closed, side_of
from provise.vision.shapes import LINE_LENGTH, SHORTEST_LINE, blobs


@dataclass(frozen=True)
class Stroke:
    """Pixels, seen along the axis that fits them best."""

    points: Array
    centre: Array
    way: Array

    @classmethod
    def of(cls, points: Array) -> "Stroke":
        """Fit to all, then to the nearest: writing that touches a line would tilt it."""
        near = points
        for _ in range(3):
            centre = near.mean(axis=0)
            way = np.linalg.eigh((near - centre).T @ (near - centre))[1][:, 1]
            stroke = cls(points, centre, way)
            off = np.abs(stroke.across(points))
            near = points[off <= max(LARGER * stroke.thickness, off.min()) + 1]
        return stroke

    def across(self, points: Array) -> Array:
        return np.asarray((points - self.centre) @ (-self.way[1], self.way[0]))

    @cached_property
    def along(self) -> Array:
        return np.asarray((self.points - self.centre) @ self.way)

    @cached_property
    def _steps(self) -> Array:
        # Steps of √2 pixels leave none empty on a diagonal.
        return np.asarray(((self.along - self.along.min()) / 2**0.5).astype(int))

    @cached_property
    def widths(self) -> Array:
        """From side to side, at each step."""
        low, high = np.full((2, self._steps.max() + 1), [[np.inf], [-np.inf]])
        np.minimum.at(low, self._steps, self.across(self.points))
        np.maximum.at(high, self._steps, self.across(self.points))
        return np.asarray(np.maximum(high - low + 1, 0))

    @cached_property
    def thickness(self) -> float:
        return float(np.percentile(self.widths[self.widths > 0], 30))

    @property
    def length(self) -> float:
        return float(np.ptp(self.along))

    @property
    def ends(self) -> Array:
        return np.asarray(self.centre + np.outer([self.along.min(), self.along.max()], self.way))

    def is_straight(self) -> bool:
        on_axis = np.abs(self.across(self.points)) <= (HAIRLINE + TRACE * self.length) / 2
        covered = len(np.unique(self._steps[on_axis])) / np.count_nonzero(self.widths)
        return bool(covered >= MOST and self.length >= LINE_LENGTH * self.thickness)

    def lines_up_with(self, points: Array) -> bool:
        off = self.across(points)
        slack = self.thickness + TRACE * float(np.hypot(*(points.mean(axis=0) - self.centre)))
        return bool(abs(off.mean()) <= slack and np.abs(off).max() <= 6 * self.thickness + slack)


def _joined(first: Stroke, parts: list[Stroke]) -> tuple[Stroke, list[Stroke]]:
    """A stroke with the parts that continue it, and the parts that do not."""
    line, others = first, []
    for part in sorted(parts, key=lambda part: float(np.hypot(*(part.centre - first.centre)))):
        if not line.lines_up_with(part.points):
            others.append(part)
        elif part is not first:
            line = Stroke.of(np.vstack([line.points, part.points]))
    return line, others


def straight_stroke(bits: Bits) -> Stroke:
    """The one straight line in a mask, joined across dashes or a label that breaks it."""
    parts = [Stroke.of(blob.points()) for blob in blobs(closed(bits, 1), SPECK)[:MOST_PARTS]]
    straight = [part for part in parts if part.is_straight()]
    if not straight:
        raise NoAnswer("no mark is a straight line")
    longest = max(straight, key=lambda part: part.length)
    line, others = _joined(longest, [part for part in parts if part is not longest])
    if line.length < SHORTEST_LINE * side_of(bits) or not line.is_straight():
        raise NoAnswer("no mark is a straight line")
    # A second line that passes under the first is in pieces.
    rivals = [_joined(part, others)[0] for part in others if part.length > line.length / 4]
    # One that crosses it and merges with it is what lies off its axis.
    astray = line.points[np.abs(line.across(line.points)) > line.thickness + 1]
    if len(astray) > SPECK and (crossing := Stroke.of(astray)).is_straight():
        rivals.append(crossing)
    for rival in rivals:
        # Two ticks may line up too, so a rival is measured by its ink.
        inked = np.count_nonzero(rival.widths) * 2**0.5
        if inked > line.length / (2 if rival.is_straight() else 1):
            raise NoAnswer("there is more than one line")
    return line


def _has_head(widths: Array, shaft: float) -> bool:
    """Does a stroke start with a point that widens into a head?"""
    half = widths[: len(widths) // 2 + 1]
    widest = float(half.max())
    reach = int(np.argmax(half >= widest - 1))
    # A tick is widest at once, and up to there a dot has 0.79 of that width on average.
    pointed = reach * 2**0.5 >= MINOR * widest and half[: reach + 1].mean() <= MUCH * widest
    # Seen from its tail, a long head is a shaft and then a step.
    gradual = half[2 * reach // 3] >= max(0.45 * widest, 1.25 * shaft)
    return bool(widest >= LARGER * shaft and pointed and gradual)


def tail_and_tip(stroke: Stroke) -> Array:
    """The ends of an arrow, whose head may be filled or open, and whose tail may be a dot."""
    first, last = (_has_head(stroke.widths[::way], stroke.thickness) for way in (1, -1))
    if first == last:
        raise NoAnswer("the arrow points both ways" if first else "the line has no arrowhead")
    return stroke.ends[::-1] if first else stroke.ends
