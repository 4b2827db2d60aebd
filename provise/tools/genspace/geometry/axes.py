"""The camera's frame, the level frame, and an object's own axes within it.

The level frame has the camera's origin and heading, with y straight down.
"""

import math
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from provise.core.errors import Unscored
from provise.tools.genspace.geometry.scene import Camera, SceneObject, TypedScene

Vector = NDArray[np.float64]
Side = Literal["front", "back", "left", "right"]

RIGHT, DOWN, AWAY = np.eye(3)
# Far above the rounding of a rotation, and far below what any picture shows.
DUST = 1e-6


def levelling(camera: Camera) -> Vector:
    """The rotation that takes vectors in the camera's frame to the level frame."""
    angles = np.radians([camera.pitch, camera.roll])
    (cos_p, cos_r), (sin_p, sin_r) = np.cos(angles), np.sin(angles)
    pitch = np.array([[1, 0, 0], [0, cos_p, -sin_p], [0, sin_p, cos_p]])
    roll = np.array([[cos_r, -sin_r, 0], [sin_r, cos_r, 0], [0, 0, 1]])
    return np.asarray(pitch @ roll)


def half_frame(camera: Camera) -> Vector:
    """Half the image's width and height on the plane z = 1."""
    half_width = math.tan(math.radians(camera.fov / 2))
    return np.array([half_width, half_width / camera.aspect])


def own_axes(azimuth: float) -> Vector:
    """Rows along an upright object's width, height and length: its right, down and front."""
    sin, cos = math.sin(math.radians(azimuth)), math.cos(math.radians(azimuth))
    return np.array([[-cos, 0, sin], DOWN, [-sin, 0, -cos]])


def on_ground(vector: Vector) -> Vector:
    return vector * (RIGHT + AWAY)


def angle(one: Vector, other: Vector) -> float:
    """Degrees between two vectors. One with no direction is as far off as can be."""
    if min(math.hypot(*one), math.hypot(*other)) < DUST:
        return 180.0
    return math.degrees(math.atan2(math.hypot(*np.cross(one, other)), one @ other))


@dataclass(frozen=True)
class Body:
    """A scene's object in the level frame. To ask for what the scene lacks raises `Unscored`."""

    given: SceneObject
    scene: TypedScene
    place: str  # Which scene, for messages.

    @property
    def position(self) -> Vector:
        x, y, z = self.given.position
        return levelling(self.scene.camera) @ (
            (x, y, z) if self.scene.metric else (x / z, y / z, 1)
        )

    def extent(self, dimension: str) -> float:
        if self.given.size is None:
            raise Unscored(f"{self.place} gives no size for {self.given.name!r}")
        if dimension in (self.given.unseen or ()):
            raise Unscored(
                f"{self.place} shows {self.given.name!r} end on, so its {dimension} is hidden"
            )
        return float(getattr(self.given.size, dimension))

    def normal(self, side: Side) -> Vector:
        """The way that one of the object's own sides looks."""
        facing = self.given.facing
        if facing is None:
            raise Unscored(f"{self.place} gives no facing for {self.given.name!r}")
        if isinstance(facing, tuple):
            front = levelling(self.scene.camera) @ (np.array(facing) / math.hypot(*facing))
        else:
            front = own_axes(facing)[2]
        right = np.cross(DOWN, front)
        return np.asarray({"front": front, "back": -front, "left": -right, "right": right}[side])

    def in_frame(self, move: Vector) -> bool:
        """Whether any of it may show after a move. With no size, it is a point."""
        corners = np.zeros((1, 3))
        if size := self.given.size:
            front = -AWAY if self.given.facing is None else self.normal("front")
            axes = own_axes(math.degrees(math.atan2(-front[0], -front[2])))
            halves = np.array(list(product((-0.5, 0.5), repeat=3)))
            corners = halves * (size.width, size.height, size.length) @ axes
        points = (self.position + move + corners) @ levelling(self.scene.camera)
        across, depth = points[:, :2], points[:, 2:]
        reach = depth * half_frame(self.scene.camera)
        beyond = np.hstack([across > reach, across < -reach, depth <= 0])
        return not beyond.all(axis=0).any()
