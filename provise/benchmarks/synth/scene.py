"""What the renderer draws. Lengths are in metres, z is up, and the floor is z = 0.

Angles are degrees anticlockwise from +x, seen from above. Image points are (x, y) in 0–1, so the
centre of the pixel in column i is at x = (i + 0.5) / width.
"""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Pixels = NDArray[np.uint8]
Rgb = tuple[int, int, int]
Vector = tuple[float, float, float]
Solid = Literal["box", "sphere", "cylinder", "cone"]

WIDTH, HEIGHT = 512, 384
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float64)


def heading(degrees: float) -> Floats:
    """The unit vector along the floor in a direction."""
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def bearing(start: ArrayLike, end: ArrayLike) -> float:
    """The direction along the floor from one place to another."""
    step = np.asarray(end)[:2] - np.asarray(start)[:2]
    return math.degrees(math.atan2(step[1], step[0]))


def _ring(z: float, radius: float = 1) -> Floats:
    return np.array([[*radius * heading(degrees), z] for degrees in range(0, 360, 20)])


# Points on each unit solid whose convex hull is nearly the solid.
_HULLS: dict[Solid, Floats] = {
    "box": CORNERS,
    "sphere": np.vstack([_ring(*heading(degrees)) for degrees in range(0, 181, 30)]),
    "cylinder": np.vstack([_ring(-1), _ring(1)]),
    "cone": np.vstack([_ring(-1), [[0, 0, 1]]]),
}


@dataclass(frozen=True, eq=False)
class Part:
    """A solid that fills −1..1 along its own axes, which are the columns of `axes`.

    Cylinders and cones run along the third axis. With no colour, it takes that of its thing.
    """

    solid: Solid
    centre: Floats
    axes: Floats
    colour: Rgb | None = None
    name: str = ""

    def hull(self) -> Floats:
        return _HULLS[self.solid] @ self.axes.T + self.centre


@dataclass(frozen=True, eq=False)
class Shape:
    """A kind of object, at any scale: it stands on z = 0 and faces +x."""

    name: str
    parts: tuple[Part, ...]

    @cached_property
    def hull(self) -> Floats:
        return np.vstack([part.hull() for part in self.parts])

    @cached_property
    def height(self) -> float:
        return float(self.hull[:, 2].max())

    @cached_property
    def radius(self) -> float:
        return float(np.hypot(self.hull[:, 0], self.hull[:, 1]).max())


@dataclass(frozen=True)
class Thing:
    """An object in the world. `position` is the middle of its base."""

    shape: Shape
    colour: Rgb
    height: float
    position: Vector = (0, 0, 0)
    facing: float = 0

    @property
    def radius(self) -> float:
        """How far it reaches from its position, along the floor."""
        return self.shape.radius * self.height / self.shape.height

    def _to_world(self) -> Floats:
        cos, sin = heading(self.facing)
        turn: Floats = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return turn * (self.height / self.shape.height)

    def hull(self) -> Floats:
        return self.shape.hull @ self._to_world().T + _floats(self.position)

    def parts(self) -> list[Part]:
        """Its parts, coloured and in world coordinates."""
        turn, shift = self._to_world(), np.array(self.position)
        return [
            Part(p.solid, turn @ p.centre + shift, turn @ p.axes, p.colour or self.colour, p.name)
            for p in self.shape.parts
        ]


@dataclass(frozen=True)
class FurnishedRoom:
    """Things inside a room. `decor` seeds the room's colours and furnishings."""

    things: tuple[Thing, ...]
    decor: int = 0


@dataclass(frozen=True)
class Viewpoint:
    """A pinhole that looks along `yaw`, `pitch` degrees below level. `fov` is horizontal."""

    position: Vector
    yaw: float
    pitch: float
    fov: float = 56
    width: int = WIDTH
    height: int = HEIGHT

    @classmethod
    def aimed_at(cls, target: Vector, *, distance: float, yaw: float, pitch: float) -> Self:
        back, up = distance * heading(pitch)
        x, y = np.array(target[:2]) - back * heading(yaw)
        return cls((x, y, target[2] + up), yaw, pitch)

    @cached_property
    def matrix(self) -> Floats:
        """Takes a world offset from the camera to (x × depth, y × depth, depth)."""
        level, dip = heading(self.pitch)
        ahead = np.array([*level * heading(self.yaw), -dip])
        right = np.array([*heading(self.yaw - 90), 0])
        focal = 0.5 / math.tan(math.radians(self.fov / 2))
        lens = np.array([[focal, 0, 0.5], [0, focal * self.width / self.height, 0.5], [0, 0, 1]])
        return _floats(lens @ np.array([right, np.cross(ahead, right), ahead]))

    @cached_property
    def rays(self) -> Floats:
        """Takes (x, y, 1) to the world offset of the point seen there at a depth of 1."""
        return _floats(np.linalg.inv(self.matrix))

    def homogeneous(self, points: ArrayLike) -> Floats:
        return (_floats(points) - _floats(self.position)) @ self.matrix.T

    def project(self, points: ArrayLike) -> Floats:
        """World points in front of the camera, as image points."""
        seen = self.homogeneous(points)
        return seen[..., :2] / seen[..., 2:]

    def back_project(self, points: ArrayLike, depth: ArrayLike) -> Floats:
        """The world points seen at image points, at depths along the optical axis."""
        offsets = _floats(points) @ self.rays[:, :2].T + self.rays[:, 2]
        return offsets * _floats(depth)[..., None] + _floats(self.position)
