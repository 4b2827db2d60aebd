"""Components for a protocol's `checks`. Each says what is wrong in words a generator can use."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Points
from provise.core.errors import NoAnswer
from provise.parsers.alignment import SIDE, Scene
from provise.parsers.base import Picture, component
from provise.parsers.lines import Line
from provise.parsers.marks import Share
from provise.parsers.questions import Places
from provise.vision.arrays import Array, Bits, side_of, size_of, with_area
from provise.vision.colour import Colour, apart, to_rgb
from provise.vision.line_pieces import evenly
from provise.vision.shapes import blobs, union

Levels = Annotated[int, Field(ge=1, le=255)]
_BIN = 32  # Levels. Noise and compression mostly keep a flat colour within one such bin.
_END = 0.04  # Of the side: a path's ends lie on markers, which may touch a wall.


@dataclass(frozen=True)
class Passed:
    what: str

    def __str__(self) -> str:
        return self.what


def _place(point: Array) -> str:
    return f"{point[0]:.0%} of the way from the left edge and {point[1]:.0%} from the top"


def _at(bits: Bits, points: Array) -> Bits:
    x, y = (points * size_of(bits)).clip(0, size_of(bits) - 1).astype(int).T
    return np.asarray(bits[y, x])


@component(version=1)
def scene_kept(scene: Scene) -> Passed:
    """A check that the drawing could be laid on its source in detail."""
    if not scene.registered:
        raise NoAnswer("the scene was redrawn, and should be kept exactly as it is")
    return Passed("the scene was kept")


@component(version=1)
def starts_at(line: Line, start: Places, *, within: Share = 0.08) -> Passed:
    """A check that a line begins no farther than `within` from its start, in 0–1."""
    drawn, wanted = line.points[0], start.points[0]
    if np.hypot(*(drawn - wanted)) > within:
        raise NoAnswer(f"the line starts {_place(drawn)}, and should start {_place(wanted)}")
    return Passed("the line leaves its start")


@component(version=1)
def crosses_no_wall(
    line: Line, source: Picture, *, contrast: Levels = 90, shortest_wall: Share = 0.15
) -> Passed:
    """A check, for mazes and maps, that a line keeps to the floor: the colour under most of it. A
    wall differs from that by `contrast` levels and spans `shortest_wall` of the image's side,
    which letters and icons do not.
    """
    rgb = with_area(source.rgb, 2 * SIDE)  # Walls are often thin.
    size, side = size_of(rgb), side_of(rgb)
    steps = 2 * int(np.hypot(*np.diff(line.points * size, axis=0).T).sum()) + 2
    pixels = evenly(line.points * size, steps)
    other = apart(rgb, np.median(_at(rgb, pixels / size), axis=0)) > contrast
    walls = union([b for b in blobs(other) if max(b.bits.shape) >= shortest_wall * side], other)
    from_ends = np.linalg.norm(pixels[:, None] - pixels[[0, -1]], axis=2).min(axis=1)
    points = pixels[from_ends > _END * side] / size
    if (on_wall := _at(walls, points)).any():
        raise NoAnswer(f"the line crosses a wall {_place(points[on_wall.argmax()])}")
    return Passed("the line crosses no wall")


@component(version=1)
def in_free_space(
    points: Points, source: Picture, *, floor: Colour | None = None, contrast: Levels = 60
) -> Passed:
    """A check, for plans and plain tables, that every point lies on the `floor` colour of the
    source, by default its commonest, to within `contrast` levels.
    """
    rgb = with_area(source.rgb, SIDE)
    bins = (rgb // _BIN).astype(int) @ (64, 8, 1)
    commonest = np.median(rgb[bins == np.bincount(bins.ravel()).argmax()], axis=0)
    taken = apart(rgb, np.array(to_rgb(floor)) if floor else commonest) > contrast
    places = np.array(points.points)
    if (on_something := _at(taken, places)).any():
        where = _place(places[on_something.argmax()])
        raise NoAnswer(f"the mark {where} lies on something, and should lie in free space")
    return Passed("every point lies in free space")
