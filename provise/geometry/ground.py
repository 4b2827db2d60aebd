"""The camera's pitch and roll, from the ground in a depth map."""

import math

import numpy as np

from provise.geometry.frames import Vector

# Planes tried. If a third of the points are ground, all miss it about once in 15,000 images.
_TRIES = 256
# Of its depth, how far off the plane a point may lie: wide to find it, then narrow to shed the
# foot of a wall.
_TOLERANCES = (0.04, 0.02, 0.01)
# Less of the image than this could be a slice through clutter.
_LEAST_SHARE = 0.15
# A plane that would need a steeper camera is more likely to be a wall.
_STEEPEST_PITCH_DEG, _STEEPEST_ROLL_DEG = 60, 30


def tilt(points: Vector, sampled: int) -> tuple[float, float]:
    """Pitch and roll in degrees, or level where no ground is clear.

    `points` are those that lie on no object, out of `sampled` spread evenly over the image.
    """
    enough = max(3, _LEAST_SHARE * sampled)
    if len(points) < enough:
        return 0.0, 0.0
    # A plane is the vector p with p . point = 1, so a residual is a share of the point's depth.
    triples = points[np.random.default_rng(0).integers(len(points), size=(_TRIES, 3))]
    planes = [plane for plane in np.linalg.pinv(triples).sum(axis=2) if _could_be_ground(plane)]
    if not planes:
        return 0.0, 0.0
    plane = max(planes, key=lambda each: np.count_nonzero(abs(points @ each - 1) < _TOLERANCES[0]))
    for tolerance in _TOLERANCES:
        ground = points[abs(points @ plane - 1) < tolerance]
        plane = np.linalg.lstsq(ground, np.ones(len(ground)))[0]
    clear = np.count_nonzero(abs(points @ plane - 1) < _TOLERANCES[0]) >= enough
    return _angles(plane) if clear and _could_be_ground(plane) else (0.0, 0.0)


def _angles(down: Vector) -> tuple[float, float]:
    x, y, z = down
    return math.degrees(math.atan2(-z, math.hypot(x, y))), math.degrees(math.atan2(x, y))


def _could_be_ground(plane: Vector) -> bool:
    pitch, roll = _angles(plane)
    return abs(pitch) <= _STEEPEST_PITCH_DEG and abs(roll) <= _STEEPEST_ROLL_DEG
