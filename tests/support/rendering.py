"""Scenes with exact geometry: a staged case for each GenSpace rule, and a ray-cast renderer.

Nothing here uses the product's geometry, and the numbers are GenSpace's, written out afresh.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from provise.core.answers import Box
from provise.tools.genspace.geometry.lifting import Sighting
from provise.tools.genspace.geometry.scene import Camera, SceneObject, Size, TypedScene

CAMERA = Camera(pitch=-20)
CAMERA_HEIGHT = 1.5
SMALL = (0.3, 0.3, 0.3)
COLOURS = ((220, 30, 30), (30, 60, 220), (30, 180, 60), (240, 200, 20), (200, 40, 200))
FLOOR, WALL = (128, 128, 128), (225, 225, 225)
WALL_Z = 12


def to_level(camera):
    return Rotation.from_euler("zx", [camera.roll, camera.pitch], degrees=True).as_matrix()


def front(azimuth):
    return np.array([-math.sin(math.radians(azimuth)), 0, -math.cos(math.radians(azimuth))])


def standing(name, x, z, facing=0.0, size=SMALL):
    """A box on the floor, in the level frame. `size` is (width, height, length)."""
    width, height, length = size
    return SceneObject(
        name=name,
        position=(x, CAMERA_HEIGHT - height / 2, z),
        size=Size(width=width, height=height, length=length),
        facing=facing,
    )


def seen(objects, camera=CAMERA):
    """The scene that this camera gives of objects in the level frame."""
    turned = [
        SceneObject(**dict(each) | {"position": tuple(each.position @ to_level(camera))})
        for each in objects
    ]
    return TypedScene(objects=turned, camera=camera)


class Rendering(NamedTuple):
    rgb: np.ndarray  # Object i is COLOURS[i].
    depth: np.ndarray  # Metres along z.
    masks: list
    surfaces: list  # The mean of each object's visible points, in the camera's frame.


def render(scene, size=320):
    """Boxes before a wall, on a floor under the lowest. `size` is the image's width."""
    camera, level = scene.camera, to_level(scene.camera)
    height = round(size / camera.aspect)
    focal = size / 2 / math.tan(math.radians(camera.fov / 2))
    rows, columns = np.mgrid[:height, :size] + 0.5
    rays = np.dstack([columns - size / 2, rows - height / 2, np.full(rows.shape, focal)]) / focal
    ways = rays @ level.T
    centres = [level @ each.position for each in scene.objects]
    feet = [at[1] + each.size.height / 2 for at, each in zip(centres, scene.objects, strict=True)]
    with np.errstate(divide="ignore", invalid="ignore"):
        hits = [max(feet, default=CAMERA_HEIGHT) / ways[..., 1], WALL_Z / ways[..., 2]]
        hits += [_hit(ways, *pair) for pair in zip(centres, scene.objects, strict=True)]
    hits = np.where(np.array(hits) > 0, hits, np.inf)
    nearest, depth = hits.argmin(axis=0), hits.min(axis=0)
    masks = [nearest == 2 + index for index in range(len(centres))]
    surfaces = [(rays[m] * depth[m, None]).mean(axis=0) if m.any() else None for m in masks]
    rgb = np.array([FLOOR, WALL, *COLOURS], np.uint8)[nearest]
    return Rendering(rgb, depth.astype(np.float32), masks, surfaces)


def _hit(ways, centre, box):
    ahead = front(box.facing or 0)
    axes = np.array([np.cross([0, 1, 0], ahead), [0, 1, 0], ahead])
    halves = np.array([box.size.width, box.size.height, box.size.length]) / 2
    enter, leave = -np.inf, np.inf
    for axis, half in zip(axes, halves, strict=True):
        ends = [(centre @ axis + end) / (ways @ axis) for end in (-half, half)]
        enter, leave = np.maximum(enter, np.minimum(*ends)), np.minimum(leave, np.maximum(*ends))
    return np.where(enter <= leave, enter, np.inf)


def apparent_facing(scene, index):
    """An object's azimuth to one who looks straight at it."""
    x, _, z = to_level(scene.camera) @ scene.objects[index].position
    facing = scene.objects[index].facing
    return None if facing is None else (facing - math.degrees(math.atan2(x, z))) % 360


def sightings(scene, masks):
    """What a faultless detector, segmenter and facing estimator would report."""
    found = []
    for index, (each, mask) in enumerate(zip(scene.objects, masks, strict=True)):
        if mask.any():
            (rows, columns), (height, width) = np.nonzero(mask), mask.shape
            x1, x2 = columns.min() / width, (columns.max() + 1) / width
            y1, y2 = rows.min() / height, (rows.max() + 1) / height
            box = Box(x1=x1, y1=y1, x2=x2, y2=y2)
            found.append(Sighting(each.name, box, mask, apparent_facing(scene, index)))
    return found


class Case(NamedTuple):
    names: tuple
    scene: TypedScene
    original: TypedScene | None
    score: float


def obeyed(key, camera=CAMERA):
    return staged(key, None, camera)


def broken(key, camera=CAMERA):
    return staged(key, 2, camera)


def partial(key, camera=CAMERA):
    """A quarter of the way down each slope. A rule in BINARY is narrowly obeyed, and scores 1."""
    return staged(key, 0.25, camera)


def staged(key, fall, camera=CAMERA):
    """A case with each error this far along its slope: 0 at the top, 1 at the foot, None exact.

    A rule in BINARY passes below 0.5.
    """
    stage, *settings = STAGES[key]
    objects, before, slopes = stage(fall, *settings)
    share = 1.0 if fall is None else min(1.0, max(0.0, 1.0 - fall))
    score = share**slopes if slopes else float(share > 0.5)
    names = tuple(each.name for each in objects)
    return Case(names, seen(objects, camera), before and seen(before, camera), score)


def _error(fall, full, zero):
    return 0 if fall is None else full + fall * (zero - full)


def _amount(fall, target, slack=1 / 3):
    return target * (1 + _error(fall, slack, 2 * slack))


def _lead(fall):
    return 1 if fall is None else 0.5 - fall


def _off(name, anchor, azimuth, facing=0.0, gap=1.2):
    """A box that the anchor would face if it were turned to this azimuth."""
    x, _, z = anchor.position + gap * front(azimuth)
    return standing(name, x, z, facing)


# Each stage gives the objects, those of the original, and how many slopes multiply.
def _view(fall, azimuth, slope):
    return [standing("fox", 0, 4, azimuth + _error(fall, *slope))], None, 1


def _pair(fall, place, turn, place_slope, turn_slope):
    """A is off B at `place` degrees from B's front, and is turned from B by `turn`."""
    b = standing("dog", 0, 4.5, 60)
    astray = _error(fall, *place_slope) if place_slope else 0
    a = _off("fox", b, 60 + place + astray, 60 + turn + _error(fall, *turn_slope))
    return [a, b], None, 2 if place_slope else 1


def _around(fall, place, slope):
    a = standing("fox", 0, 4.5, 60)
    astray = _error(fall, *(slope or (70, 110)))
    return [a, _off("dog", a, 60 + place + astray, 200)], None, 1 if slope else 0


def _order(fall, x, z):
    """A is this way from B."""
    half = _lead(fall) / 2
    x, z = (x * half, 0.6) if x else (0.6, z * half)
    return [standing("fox", x, 4.5 + z), standing("dog", -x, 4.5 - z)], None, 0


def _apart(fall, target):
    x, _, z = front(70) * _amount(fall, target) / 2
    return [standing("fox", x, 5 + z), standing("dog", -x, 5 - z)], None, 1


def _away(fall, target, slack):
    position = np.array([2, 3, 12]) / math.sqrt(157) * _amount(fall, target, slack)
    return [standing("fox", 0, 1).model_copy(update={"position": tuple(position)})], None, 1


def _sized(fall, axis, target, editing):
    size = np.array([0.5, 0.6, 0.7])
    more = _amount(fall, target)
    grown = size * (1 + more) ** (1 / 3) if axis is None else size + more * np.eye(3)[axis]
    if editing:
        return [standing("crate", 0, 4, 40, grown)], [standing("crate", 0, 4, 40, size)], 1
    return [standing("crate", -0.9, 4, 30, size), standing("crate", 0.9, 4, 50, grown)], None, 1


def _abreast(fall, azimuth, slope):
    facing = azimuth + _error(fall, *slope)
    a, astray = standing("fox", 0, 4.5, facing), _error(fall, 30, 45)
    return [a, _off("dog", a, facing + 90 + astray, facing - astray)], None, 3


def _moved(fall, x, z):
    far = _amount(fall, 1)
    before = standing("fox", -0.8 * x, 5)
    return [standing("fox", -0.8 * x + far * x, 5 + far * z)], [before], 1


def _reviewed(fall, azimuth, count):
    """The others are now off the anchor's front and right, and were astray of those quarters."""

    def group(facing, astray):
        anchor = standing("fox", 0, 4.5, facing)
        dog = _off("dog", anchor, facing + astray)
        cat = _off("cat", anchor, facing + 90 + astray)
        return [anchor, dog] if count == 2 else [dog, cat, anchor]

    return group(azimuth + _error(fall, 30, 60), 0), group(35, _error(fall, 45, 75)), count


# An object's right is a quarter turn on from its front; a "left view" is azimuth 90.
_T2I = [
    *[(_view, 0, (15, 45)), (_view, 180, (15, 45)), (_view, 90, (30, 60)), (_view, 270, (30, 60))]
    * 2,
    *[(_pair, *at, (30, 45), (30, 45)) for at in ((90, 0), (270, 180), (0, 180), (180, 180))],
    *[(_around, 0, (15, 45)), (_around, 180, (15, 45))],
    *[(_around, 270, (30, 60)), (_around, 90, (30, 60))],
    *[(_order, 0, -1), (_order, 0, 1), (_order, -1, 0), (_order, 1, 0)],
    *[(_apart, metres) for metres in (0.5, 1, 1.5, 2)],
    *[(_away, 1, 1 / 3), (_away, 2, 1 / 3), (_away, 3, 0.3), (_away, 4, 0.2)],
    *[(_sized, *more, False) for more in ((None, 0.2), (1, 0.2), (2, 0.5), (0, 0.3))],
    *[(_abreast, 0, (30, 45)), (_abreast, 90, (30, 60))],
    *[(_abreast, 270, (30, 60)), (_abreast, 180, (30, 45))],
]
_EDITING = [
    *[(_view, azimuth, (30, 75)) for azimuth in (0, 90, 270, 180)] * 2,
    *[(_pair, 90, 0, (30, 45), (30, 75)), (_pair, 270, 180, (30, 45), (30, 75))],
    *[(_pair, 0, 180, None, (30, 75)), (_pair, 180, 180, None, (30, 75))],
    *[(_around, 0, None), (_around, 270, (30, 75)), (_around, 90, (30, 75)), (_around, 180, None)],
    *[(_order, 0, 1), (_order, 1, 0), (_order, -1, 0), (_order, 0, -1)],
    *[(_moved, 0, -1), (_moved, 0, 1), (_moved, -1, 0), (_moved, 1, 0)],
    *[(_moved, 0, -1), (_moved, 1, 0), (_moved, -1, 0), (_moved, 0, 1)],
    *[(_sized, *more, True) for more in ((None, 0.2), (1, 0.2), (2, 0.5), (0, 0.4))],
]
_REVIEWS = [(_reviewed, 0, 2), (_reviewed, 180, 3), (_reviewed, 90, 2), (_reviewed, 270, 3)]
STAGES = {
    f"{folder}/{number}": stage
    for folder, stages in {"t2i": _T2I, "imageedit": _EDITING, "imageedit_CR": _REVIEWS}.items()
    for number, stage in enumerate(stages)
}
BINARY = {f"t2i/{number}" for number in range(16, 20)} | {
    f"imageedit/{number}" for number in (12, 15, 16, 17, 18, 19)
}
