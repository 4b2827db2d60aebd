"""A ray caster: a scene and a camera in; colour, metric depth and instance masks out.

Each solid is intersected exactly, and only inside its box on the screen. Rays are cast on a grid
twice as fine as the image. Its even rows and columns pass through the pixels' centres, so colour
is anti-aliased while depth and masks are true at those centres.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.benchmarks.synth import room
from provise.benchmarks.synth.scene import (
    CORNERS,
    Floats,
    FurnishedRoom,
    Part,
    Pixels,
    Rgb,
    Solid,
    Viewpoint,
)

Grid = NDArray[np.floating[Any]]
Span = tuple[Grid, Grid]
Triple = list[Grid]

_NEAR = 0.01
_AMBIENT, _SUNLIGHT, _HEADLIGHT = 0.48, 0.38, 0.3  # The headlight keeps every view legible.
_LEVELS = np.linspace(0, _AMBIENT + _SUNLIGHT + _HEADLIGHT, 256)


def _slab(start: Grid, step: Grid) -> Span:
    """Where rays enter and leave the space between −1 and 1 on one axis."""
    one, other = (-1 - start) / step, (1 - start) / step
    return np.minimum(one, other), np.maximum(one, other)


def _roots(a: Grid, half_b: Grid, c: Grid) -> Span:
    root = np.sqrt(half_b * half_b - a * c)  # NaN for a miss, which fails every comparison.
    return (-half_b - root) / a, (root - half_b) / a


def _overlap(one: Span, other: Span) -> Span:
    return np.maximum(one[0], other[0]), np.minimum(one[1], other[1])


def _box(o: Triple, d: Triple) -> Span:
    return _overlap(_overlap(_slab(o[0], d[0]), _slab(o[1], d[1])), _slab(o[2], d[2]))


def _sphere(o: Triple, d: Triple) -> Span:
    (x, y, z), (u, v, w) = o, d
    return _roots(u * u + v * v + w * w, x * u + y * v + z * w, x * x + y * y + z * z - 1)


def _cylinder(o: Triple, d: Triple) -> Span:
    (x, y, z), (u, v, w) = o, d
    return _overlap(_roots(u * u + v * v, x * u + y * v, x * x + y * y - 1), _slab(z, w))


def _cone(o: Triple, d: Triple) -> Span:
    (x, y, z), (u, v, w) = o, d
    radius, growth = (1 - z) / 2, w / -2
    a = u * u + v * v - growth * growth
    enter, leave = _roots(a, x * u + y * v - radius * growth, x * x + y * y - radius * radius)
    # A ray steeper than the side crosses both halves of the double cone: keep the lower half.
    steep = a < 0
    enter[steep & (w > 0)] = -np.inf
    leave[steep & (w < 0)] = np.inf
    return _overlap((enter, leave), _slab(z, w))


_SPANS: dict[Solid, Callable[[Triple, Triple], Span]] = {
    "box": _box,
    "sphere": _sphere,
    "cylinder": _cylinder,
    "cone": _cone,
}


def _normals(solid: Solid, points: Grid) -> Grid:
    """Outward directions at points (3 × n) on a unit solid."""
    if solid == "sphere":
        return points
    if solid == "box":
        reach = np.abs(points)
        return np.asarray(points * (reach == reach.max(0)))
    x, y, z = points
    radius = np.sqrt(x * x + y * y)
    if solid == "cylinder":
        side = radius > np.abs(z)
        return np.array([x * side, y * side, z * ~side])
    side = z + 1 > np.abs(radius - (1 - z) / 2)
    return np.array([x * side, y * side, np.where(side, radius / 2 + 1e-6, -1)])


class _Raster:
    """The fine grid: RGBA colour, the nearest depth so far, and the part that is there."""

    def __init__(self, camera: Viewpoint) -> None:
        self.camera = camera
        self.size = np.array([2 * camera.width, 2 * camera.height])
        shape = 2 * camera.height, 2 * camera.width
        self.colour = np.zeros((*shape, 4), np.uint8)
        self.depth = np.full(shape, np.inf, np.float32)
        self.part = np.full(shape, -1, np.int16)
        self.xs, self.ys = (np.arange(1, n + 1, dtype=np.float32) / int(n) for n in self.size)

    def _window(self, points: Floats) -> tuple[slice, slice] | None:
        """The rows and columns that hold some image points."""
        left, top = np.clip(points.min(0) * self.size - 2, 0, self.size).astype(int)
        right, bottom = np.clip(points.max(0) * self.size + 1, 0, self.size).astype(int)
        return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None

    def draw_face(self, face: room.Face) -> None:
        edges = np.array([face.across, face.down])
        corners = face.corner + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ edges
        seen = _in_view(self.camera.homogeneous(corners))
        outline = seen[:, :2] / seen[:, 2:]
        if len(outline) < 3 or not (window := self._window(outline)):
            return
        rows, columns = window
        shift = np.array([columns.start + 1, rows.start + 1])
        to_window = np.vstack([np.column_stack([np.diag(self.size), -shift]), [0, 0, 1]])
        texels = edges / np.array(face.texture.shape[1::-1])[:, None]
        first = face.corner + texels.sum(0) / 2 - np.array(self.camera.position)
        warp = to_window @ self.camera.matrix @ np.column_stack([*texels, first])
        target = self.colour[window]
        size = target.shape[1], target.shape[0]
        painted = cv2.warpPerspective(face.texture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        inside = np.zeros(target.shape[:2], np.uint8)
        polygon = np.rint(outline * self.size - shift).astype(np.int32)
        cv2.fillConvexPoly(inside, polygon, 1)
        cv2.polylines(inside, [polygon], True, 1, 2)  # Faces overlap a little, to leave no seam.
        cv2.copyTo(painted, inside, target)

    def draw_part(self, part: Part, number: int) -> None:
        camera = self.camera
        seen = camera.homogeneous(CORNERS @ part.axes.T + part.centre)
        if (_margins(seen) < 0).all(0).any():
            return
        whole = seen[:, 2].min() < _NEAR
        window = self._window(np.eye(2) if whole else seen[:, :2] / seen[:, 2:])
        if not window:
            return
        to_local = np.linalg.inv(part.axes)
        # Rays start level with the part's centre, or float32 would lose small, distant solids.
        level = float(seen[:, 2].mean())
        eye = to_local @ (np.array(camera.position) - part.centre)
        xs, ys = self.xs[window[1]], self.ys[window[0], None]
        steps = [a * xs + (b * ys + c) for a, b, c in (to_local @ camera.rays).tolist()]
        starts = [o + level * step for o, step in zip(eye.tolist(), steps, strict=True)]
        with np.errstate(invalid="ignore", divide="ignore"):
            enter, leave = _SPANS[part.solid](starts, steps)
            met = [o + enter * d for o, d in zip(starts, steps, strict=True)]
        depth = enter + level
        hit = (enter <= leave) & (depth > _NEAR) & (depth < self.depth[window])
        np.copyto(self.depth[window], depth, where=hit)
        np.copyto(self.part[window], number, where=hit)
        points = np.array([coordinate[hit] for coordinate in met])
        normals = to_local.T.astype(np.float32) @ _normals(part.solid, points)
        self.colour.view(np.uint32)[..., 0][window][hit] = _shaded(part, normals, camera)


@lru_cache(maxsize=64)
def _tones(colour: Rgb) -> NDArray[np.uint32]:
    """A colour at each level of light, as packed RGBA."""
    tones: Pixels = np.minimum(np.outer(_LEVELS, [*colour, 0]), 255).astype(np.uint8)
    return tones.view(np.uint32)


def _shaded(part: Part, normals: Grid, camera: Viewpoint) -> NDArray[np.uint32]:
    """Packed RGBA for each of a part's normals (3 × n)."""
    to_eye = np.array(camera.position) - part.centre
    lamps = np.array([_SUNLIGHT * room.SUN, _HEADLIGHT * to_eye / np.linalg.norm(to_eye)])
    sun, head = np.maximum(lamps.astype(np.float32) @ normals, 0)
    light = _AMBIENT + (sun + head) / np.sqrt((normals * normals).sum(0))
    return np.asarray(_tones(part.colour).take((light * float(255 / _LEVELS[-1])).astype(np.uint8)))


def _margins(seen: Floats) -> Floats:
    """How far homogeneous points are inside the near plane and just beyond the image's sides."""
    x, y, depth = seen.T
    slack = 0.01 * depth
    return np.array([depth - _NEAR, x + slack, y + slack, depth + slack - x, depth + slack - y]).T


def _in_view(polygon: Floats) -> Floats:
    """Clip a convex polygon of homogeneous points to what the camera sees."""
    for plane in range(5):
        margin, kept = _margins(polygon)[:, plane].tolist(), []
        if min(margin, default=0) >= 0:
            continue
        for i, point in enumerate(polygon):
            if (margin[i - 1] < 0) != (margin[i] < 0):
                share = margin[i] / (margin[i] - margin[i - 1])
                kept.append(point + share * (polygon[i - 1] - point))
            if margin[i] >= 0:
                kept.append(point)
        polygon = np.array(kept).reshape(-1, 3)
    return polygon


def _room_depth(camera: Viewpoint, xs: Grid, ys: Grid) -> Grid:
    low = (-room.HALF_WIDTH, -room.HALF_WIDTH, 0)
    high = (room.HALF_WIDTH, room.HALF_WIDTH, room.CEILING)
    nearness = np.zeros((len(ys), len(xs)), np.float32)
    for axis, (a, b, c) in enumerate(camera.rays.tolist()):
        step = a * xs + (b * ys[:, None] + c)
        for bound in (low[axis], high[axis]):
            np.maximum(nearness, step * float(1 / (bound - camera.position[axis])), out=nearness)
    return 1 / nearness


class Frame:
    """One view. All but the colour is worked out on first use."""

    def __init__(self, canvas: _Raster, owners: list[tuple[int, int]]) -> None:
        self._canvas = canvas
        self._instance_of, self._part_of = np.array([*owners, (-1, -1)], np.int16).T
        smooth = cv2.pyrDown(canvas.colour)
        self.rgb: Pixels = np.asarray(cv2.cvtColor(smooth, cv2.COLOR_RGBA2RGB), np.uint8)

    @cached_property
    def depth(self) -> Grid:
        """Metres along the optical axis."""
        canvas = self._canvas
        behind = _room_depth(canvas.camera, canvas.xs[::2], canvas.ys[::2])
        return np.asarray(np.minimum(canvas.depth[::2, ::2], behind))

    @cached_property
    def instances(self) -> NDArray[np.int16]:
        """The index in `scene.things` of what each pixel shows, or −1 on the room."""
        return np.asarray(self._instance_of.take(self._canvas.part[::2, ::2]))

    @cached_property
    def parts(self) -> NDArray[np.int16]:
        """The index of each pixel's part in its thing's shape, or −1 on the room."""
        return np.asarray(self._part_of.take(self._canvas.part[::2, ::2]))

    def mask(self, index: int) -> NDArray[np.bool_]:
        return np.asarray(self.instances == index)


def render(scene: FurnishedRoom, camera: Viewpoint) -> Frame:
    """The view of a scene from a camera. The camera and the things must be inside the room."""
    x, y, z = camera.position
    if max(abs(x), abs(y)) >= room.HALF_WIDTH or not 0 < z < room.CEILING:
        raise ValueError(f"the camera at {camera.position} is outside the room")
    canvas = _Raster(camera)
    for face in room.faces(scene):
        canvas.draw_face(face)
    owners: list[tuple[int, int]] = []
    for index, thing in enumerate(scene.things):
        for part_index, part in enumerate(thing.parts()):
            canvas.draw_part(part, len(owners))
            owners.append((index, part_index))
    return Frame(canvas, owners)
