"""One comparison for each kind of drawn state. Each gives None for a match.

The limits allow for a generator that redraws the scene and places its marks by eye. Distances are
shares of the image's side, which is the square root of its area.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from provise.metrics.places import most_pairs
from provise.store.records import Flaw
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, lab, side_of
from provise.vision.images import RGB, resize
from provise.vision.line_pieces import evenly

Region = Sequence[Array]  # Polygons.

ON_INSTANCE = 0.025  # How far off a thing the centre of a small star may be, and still cover it.
NEAR_POINT = (0.05, 0.2)  # The least and most that a thing known by one point may reach from it.
ON_PATH = 0.06  # And twice that at its ends, where a line may stop short or run on.
SAME_REGION = 0.5  # The usual intersection over union.
SAME_SHAPE = 0.75  # The same, for two shapes on one centre. It allows sides 13% too short.
WELL_PLACED = 0.8  # Of the share of a piece that the best placement has inside the space.
SAME_RATIO = 1.2  # By how much the ratio of two bars may be off.
CLEARLY_NEARER = 0.15  # Of the scene's range of depths.
SIDE_BY_SIDE = 0.1  # Of the image's width.
IN_ORDER = 0.8  # The share of such pairs of places that a depth map must have in order.
IN_VIEW = 0.06  # How far a thing may be from its place in a new view.
SAME_COLOUR = 20  # A distance in OpenCV's 8-bit Lab, with lightness at a third.
SAME_BEARING = 30  # Degrees: an hour of the clock.
SAME_PLAN = 0.25  # How far a dot may be off, in the things' mean distance from their centre.
_PATH_POINTS = 100
_FEWEST_PAIRS = 20
_SHEET = np.empty((384, 384), bool)  # Regions are compared on this grid.


@dataclass(frozen=True)
class Mismatch:
    """`nearness` is from 0 to 1. It stays 0 wherever a drawing made blind could raise it."""

    flaw: Flaw
    nearness: float = 0


def _distance(point: Array, region: Region) -> float:
    """0 inside it."""
    depths = (cv2.pointPolygonTest(np.float32(part), point.tolist(), True) for part in region)  # type: ignore[call-overload]
    return float(max(0, -max(depths)))


def _one_each(fits: Bits) -> Mismatch | None:
    """`fits` has a row for each mark, and a column for each thing."""
    marks, things = fits.shape
    paired = most_pairs(fits)
    if paired == marks == things:
        return None
    flaw: Flaw = "missed" if paired == marks else "extra" if paired == things else "misplaced"
    # A stray mark cancels a good one, or marking everything would pay.
    return Mismatch(flaw, max(0, paired - (marks - paired)) / max(things, 1))


def on_instances(marks: Array, instances: Sequence[Region]) -> Mismatch | None:
    """Each mark is on a thing of its own, and each thing has one."""
    fits = [_distance(mark, region) <= ON_INSTANCE for mark in marks for region in instances]
    return _one_each(np.array(fits, bool).reshape(len(marks), len(instances)))


def _reach(points: Array) -> Array:
    """A thing of unknown size is taken to reach halfway to its nearest neighbour."""
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * len(points))
    return np.asarray(np.clip(gaps.min(axis=1, initial=np.inf) / 2, *NEAR_POINT))


def on_points(marks: Array, points: Array, *, in_order: bool = False) -> Mismatch | None:
    """As `on_instances`, for things that are known by a point each."""
    fits = np.linalg.norm(marks[:, None] - points, axis=2) <= _reach(points)
    return _one_each(fits & np.eye(len(points), dtype=bool) if in_order else fits)


def along_path(drawn: Array, true: Array, within: float = ON_PATH) -> Mismatch | None:
    """Both can be walked from start to end without parting by more than `within`."""
    drawn, true = evenly(drawn, _PATH_POINTS), evenly(true, _PATH_POINTS)
    apart = np.linalg.norm(drawn[:, None] - true, axis=2)
    near = apart <= within
    for edge in (np.s_[[0, -1], :], np.s_[:, [0, -1]]):
        near[edge] = apart[edge] <= 2 * within
    _, parts = cv2.connectedComponents(near.astype(np.uint8))
    walked = near & (parts == parts[0, 0])
    if walked[-1, -1]:
        return None
    # The start is given, so the first stretch is free, and a first leg can be guessed.
    followed = np.flatnonzero((walked & (apart <= within)).any(axis=0)).max(initial=0)
    return Mismatch("wrong_path", max(0, 2 * float(followed) / _PATH_POINTS - 1))


def _covered(region: Region, like: Array = _SHEET) -> Bits:
    return np.asarray(np.any([drawing.region(part, like) for part in region], axis=0))


def _box_of(shape: Array) -> Array:
    low, high = shape.min(axis=0), shape.max(axis=0)
    return drawing.box((low + high) / 2, (high - low) / 2)


def _overlap(first: Bits, second: Bits) -> float:
    return float((first & second).sum() / max((first | second).sum(), 1))


def same_region(drawn: Bits, true: Bits) -> Mismatch | None:
    """One that lies mostly within the other, or around it, has the wrong scale."""
    if (overlap := _overlap(drawn, true)) >= SAME_REGION:
        return None
    is_nested = (drawn & true).sum() > 0.75 * min(drawn.sum(), true.sum())
    return Mismatch("wrong_scale" if is_nested else "misplaced", overlap)


def on_thing(drawn: Region, true: Array) -> Mismatch | None:
    """An outline or a tint may follow the thing's own outline, or its box."""
    shapes = true, _box_of(true)
    marked = _covered(drawn)
    as_outline, as_box = (same_region(marked, _covered([shape])) for shape in shapes)
    return as_outline and as_box and Mismatch(as_outline.flaw)


def same_footprint(drawn: Array, true: Array, space: Array | None) -> Mismatch | None:
    """It has the piece's size and shape, and is tried in the space about as well as it can be."""
    shift = _box_of(true).mean(axis=0) - _box_of(drawn).mean(axis=0)
    piece = _covered([true])
    if _overlap(_covered([drawn + shift]), piece) < SAME_SHAPE:
        return Mismatch("wrong_scale")
    tried = _covered([drawn])
    if space is None:
        return None if _overlap(tried, piece) >= SAME_REGION else Mismatch("misplaced")
    free = _covered([space])
    inside, best = (free[shape].sum() / max(shape.sum(), 1) for shape in (tried, piece))
    return None if inside >= WELL_PLACED * best else Mismatch("misplaced")


def to_scale(drawn: Array, true: Array) -> Mismatch | None:
    """Every two lengths have their true ratio."""
    return None if np.ptp(np.log(drawn / true)) <= np.log(SAME_RATIO) else Mismatch("wrong_scale")


def in_depth_order(drawn: Array, true: RGB) -> Mismatch | None:
    """Places that are clearly nearer are brighter. That must also hold for places side by side,
    where things stand out, since a map of any empty room has most of a scene in order."""
    nearness = resize(true[..., 0], *drawn.shape[::-1]).astype(np.float32)
    gap = CLEARLY_NEARER * float(np.ptp(nearness))
    steps = cv2.morphologyEx(nearness, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    nearness[(steps > gap) | np.isnan(drawn)] = np.nan  # An outline may lie a little off.
    maps = np.array([nearness, drawn], np.float32)
    spread = maps[:, ::2, ::2].reshape(2, -1)
    anywhere = (spread[..., None] - spread[:, None]).reshape(2, -1)
    shifts = range(1, round(SIDE_BY_SIDE * drawn.shape[1]) + 1)
    beside = np.hstack([(maps[..., n:] - maps[..., :-n]).reshape(2, -1) for n in shifts])
    for wanted, shown in (anywhere, beside):
        clear = np.abs(wanted) > gap
        pairs, in_order = np.count_nonzero(clear), np.count_nonzero(clear & (wanted * shown > 0))
        if pairs >= _FEWEST_PAIRS and in_order < IN_ORDER * pairs:
            return Mismatch("wrong_order")
    return None


def things_in_view(drawn: RGB, true: RGB, things: Sequence[Region]) -> Mismatch | None:
    """Near where the true view shows a thing, most of its shape has that thing's colours."""
    one, other = (lab(resize(view, *drawn.shape[1::-1])).astype("f4") for view in (drawn, true))
    one -= np.median((one - other)[::2, ::2], axis=(0, 1))  # Another light is no other place.
    steps = np.rint(np.linspace(-IN_VIEW, IN_VIEW, 7) * side_of(drawn)).astype(int)
    shifts = np.array(list(product(steps, repeat=2))).T[..., None]
    for region in things:
        if not (pixels := np.array(np.nonzero(_covered(region, drawn)))).size:
            continue
        moved = np.ravel_multi_index(pixels[:, None] + shifts, drawn.shape[:2], mode="clip")
        difference = one.reshape(-1, 3).take(moved, axis=0) - other[tuple(pixels)]
        alike = difference**2 @ (1 / 9, 1, 1) <= SAME_COLOUR**2
        if alike.mean(axis=1).max() < 0.5:
            return Mismatch("misplaced")
    return None


def same_bearing(drawn: float, true: float) -> Mismatch | None:
    return None if abs((drawn - true + 180) % 360 - 180) <= SAME_BEARING else Mismatch("misplaced")


def same_plan(drawn: Array, true: Array) -> Mismatch | None:
    """The dots are the true places, once the plan is moved, turned and scaled, but not mirrored."""
    dots, places = ((points - points.mean(axis=0)) @ (1, 1j) for points in (drawn, true))
    fitted = dots * np.vdot(dots, places) / np.vdot(dots, dots)
    is_near = np.abs(fitted - places).max() <= SAME_PLAN * np.abs(places).mean()
    return None if is_near else Mismatch("misplaced")
