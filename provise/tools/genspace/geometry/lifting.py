"""Build a scene from what was seen in an image: boxes, masks, depth and apparent facings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from provise.core.answers import Box
from provise.core.errors import InputError
from provise.core.schema import validated
from provise.tools.genspace.geometry.axes import Vector, half_frame, levelling, own_axes
from provise.tools.genspace.geometry.ground import tilt
from provise.tools.genspace.geometry.scene import Camera, SceneObject, Size, TypedScene
from provise.tools.genspace.geometry.surfaces import Depth, surface
from provise.vision.arrays import Bits

Shape = tuple[int, int]

_FEWEST_PIXELS = 25  # As in GenSpace.
# Depth models mark the sky and their failures with values outside this range.
_NEAREST_M, _FARTHEST_M = 1e-3, 1e3
# The ground is sought among about this many pixels across the image.
_GROUND_GRID = 64
# The share of points left off each end of an extent: enough to shed strays, and not thin legs.
_TRIM = 0.003
# Within 10° of the line of sight, an axis runs straight away from us, and its far end is hidden.
_END_ON = math.cos(math.radians(10))
# A flat face has no extent along its normal, and a size must be positive.
_THINNEST_M = 1e-3


@dataclass(frozen=True)
class Sighting:
    """An object found in an image.

    `facing` is its azimuth as it appears in its own crop: at 0 we see its front, and at 90 it
    faces image-left.
    """

    name: str
    box: Box
    mask: Bits | None = None
    facing: float | None = None


def lift(
    sightings: Sequence[Sighting], depth: NDArray[np.float32] | None, shape: Shape, fov: float = 60
) -> TypedScene:
    """The scene in an image of this (height, width), whose width spans `fov` degrees.

    `depth` is in metres along z; without it the scene is not metric. An object with no mask gets
    no size, and one with too few usable pixels is left out.
    """
    for given in (depth, *(each.mask for each in sightings)):
        if given is not None and given.shape != tuple(shape):
            raise InputError(f"a depth map or mask has shape {given.shape}, and the image {shape}")
    camera = validated(Camera, {"fov": fov, "aspect": shape[1] / shape[0]})
    masks = [_pixels(each, shape) for each in sightings]
    if depth is not None:
        depth = np.where((depth > _NEAREST_M) & (depth < _FARTHEST_M), depth, 0).astype(np.float32)
        camera = _tilted(camera, depth, masks)
    objects = [
        _described(each, points, camera, sized=depth is not None and each.mask is not None)
        for each, mask in zip(sightings, masks, strict=True)
        if (points := _points(each, mask, depth, camera)) is not None
    ]
    return TypedScene(objects=tuple(objects), camera=camera, metric=depth is not None)


def _corners(box: Box) -> tuple[float, float, float, float]:
    (x1, y1), (x2, y2) = np.sort(np.clip([[box.x1, box.y1], [box.x2, box.y2]], 0, 1), axis=0)
    return x1, y1, x2, y2


def _pixels(sighting: Sighting, shape: Shape) -> Bits:
    """Its mask, or else the middle half of its box each way, which is seldom background."""
    if sighting.mask is not None:
        return np.ascontiguousarray(sighting.mask, bool)
    x1, y1, x2, y2 = _corners(sighting.box)
    across = abs((np.arange(shape[1]) + 0.5) / shape[1] - (x1 + x2) / 2) <= (x2 - x1) / 4
    down = abs((np.arange(shape[0]) + 0.5) / shape[0] - (y1 + y2) / 2) <= (y2 - y1) / 4
    return np.outer(down, across)


def _rays(columns: Vector, rows: Vector, shape: Shape, camera: Camera) -> Vector:
    """Where the centres of these pixels lie on the plane z = 1."""
    across = (np.column_stack([columns, rows]) + 0.5) / shape[::-1] * 2 - 1
    return np.column_stack([across * half_frame(camera), np.ones(len(across))])


def _tilted(camera: Camera, depth: Depth, masks: Sequence[Bits]) -> Camera:
    step = math.ceil(max(depth.shape) / _GROUND_GRID)
    free = depth[::step, ::step] > 0
    for mask in masks:
        free &= ~mask[::step, ::step]
    rows, columns = np.indices(free.shape).reshape(2, -1) * step
    points = _rays(columns, rows, depth.shape, camera) * depth[rows, columns, None]
    pitch, roll = tilt(points.reshape(*free.shape, 3), free)
    return camera.model_copy(update={"pitch": pitch, "roll": roll})


def _points(sighting: Sighting, mask: Bits, depth: Depth | None, camera: Camera) -> Vector | None:
    """Its visible surface in the camera's frame, or with no depth its centre on z = 1."""
    if depth is None and sighting.mask is None:
        x1, y1, x2, y2 = _corners(sighting.box)
        return np.array([[*half_frame(camera) * (x1 + x2 - 1, y1 + y2 - 1), 1]])
    if np.count_nonzero(mask if depth is None else mask & (depth > 0)) < _FEWEST_PIXELS:
        return None
    if depth is None:
        row, column = np.mean(np.nonzero(mask), axis=1, keepdims=True)
        return _rays(column, row, mask.shape, camera)
    columns, rows, z = surface(mask, depth)
    return _rays(columns, rows, mask.shape, camera) * z[:, None]


def _described(sighting: Sighting, points: Vector, camera: Camera, *, sized: bool) -> SceneObject:
    position, level = points.mean(axis=0), levelling(camera)
    facing = size = unseen = None
    if sighting.facing is not None:
        # A crop is seen along the line of sight to it, which is turned from the camera's heading.
        x, _, z = level @ position
        facing = (sighting.facing + math.degrees(math.atan2(x, z))) % 360
    if sized:
        along = own_axes(facing or 0) @ level @ points.T
        low, high = np.quantile(along, [_TRIM, 1 - _TRIM], axis=1)
        width, height, length = np.maximum(high - low, _THINNEST_M)
        size = Size(width=width, height=height, length=length)
        sight = own_axes(facing or 0) @ level @ position / np.linalg.norm(position)
        end_on = zip(Size.model_fields, np.abs(sight) > _END_ON, strict=True)
        unseen = tuple(name for name, hidden in end_on if hidden) or None
    return SceneObject(
        name=sighting.name,
        position=tuple(position),
        size=size,
        unseen=unseen,
        facing=facing,
        box=_corners(sighting.box),
    )
