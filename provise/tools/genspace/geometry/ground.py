"""The camera's pitch and roll, from the ground in a depth map."""

import math

import cv2
import numpy as np

from provise.tools.genspace.geometry.axes import DUST, Vector
from provise.vision.arrays import Bits

_TRIES = 256  # Places whose own slope is tried as the ground's.
# Of its depth, how far off the plane a point may lie: wide to find it, then narrow to shed the
# foot of a wall.
_TOLERANCES = (0.04, 0.02, 0.01)
# A plane through clutter passes near many points too, but their surfaces lie other ways.
_LIKE_SLOPE = math.cos(math.radians(20))
_SMOOTHING = 1  # In points of the grid: enough to take a slope from noisy depth.
_LEAST_SHARE = 0.15  # Less of the image than this could be a table or a step.
# A plane that would need a steeper camera is more likely to be a wall.
_STEEPEST_PITCH_DEG, _STEEPEST_ROLL_DEG = 45, 30


def _normals(grid: Vector) -> Vector:
    """Unit vectors into the surface. Inverse depth is smoothed, since a plane's is linear."""
    known = grid[..., 2:] > 0
    inverse = np.divide(1, grid[..., 2:], out=np.zeros(known.shape), where=known)
    smooth = cv2.GaussianBlur(inverse, (0, 0), _SMOOTHING)[..., None]
    points = grid * inverse / np.maximum(smooth, DUST)
    down, across = np.gradient(points, axis=(0, 1))
    normals = np.cross(across, down)
    return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-30))


def tilt(grid: Vector, free: Bits) -> tuple[float, float]:
    """Pitch and roll in degrees, or level where no ground is clear.

    `grid` holds points spread evenly over the image, and `free` marks those that lie on no object.
    """
    enough = max(3, _LEAST_SHARE * free.size)
    if min(free.shape) < 2 or free.sum() < enough:
        return 0.0, 0.0
    points, normals = grid[free], _normals(grid)[free]

    def on(plane: Vector, tolerance: float = _TOLERANCES[0]) -> Bits:
        alike = normals @ plane > _LIKE_SLOPE * np.linalg.norm(plane)
        return np.asarray(alike & (abs(points @ plane - 1) < tolerance))

    # A plane is the vector p with p . point = 1, so a residual is a share of the point's depth.
    heights = (normals * points).sum(axis=1)
    slopes = normals[heights > DUST] / heights[heights > DUST, None]
    planes = [plane for plane in slopes if _could_be_ground(plane)]
    if not planes:
        return 0.0, 0.0
    plane = max(planes[:: math.ceil(len(planes) / _TRIES)], key=lambda each: on(each).sum())
    for tolerance in (_TOLERANCES[0], *_TOLERANCES):
        ground = points[on(plane, tolerance)]
        plane = np.linalg.lstsq(ground, np.ones(len(ground)))[0]
    return _angles(plane) if on(plane).sum() >= enough and _could_be_ground(plane) else (0.0, 0.0)


def _angles(down: Vector) -> tuple[float, float]:
    x, y, z = down
    return math.degrees(math.atan2(-z, math.hypot(x, y))), math.degrees(math.atan2(x, y))


def _could_be_ground(plane: Vector) -> bool:
    pitch, roll = _angles(plane)
    return abs(pitch) <= _STEEPEST_PITCH_DEG and abs(roll) <= _STEEPEST_ROLL_DEG
