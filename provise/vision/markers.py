"""Find the stars, dots and rings among some marks, apart from their labels and joining lines."""

from collections.abc import Iterator
from dataclasses import replace
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from provise.vision.amounts import HAIRLINE, LARGER, LITTLE, MINOR, MOST, MUCH, NEAR, NEARLY_ALL
from provise.vision.arrays import Array, Bits, closed, depth_inside, square
from provise.vision.close_ups import KINDS, CloseUp
from provise.vision.shapes import blobs, is_compact, swellings, union
from provise.vision.stars import heaped_stars

SMALLEST_MARKER = 2  # Inner radius in pixels; below it a shape cannot be told.
SIZE_RANGE = 4  # Markers may shrink this much with distance. Smaller things are specks.


class _Marker(NamedTuple):
    x: float
    y: float
    radius: float
    kind: str
    chance: float
    view: CloseUp


def close_ups(bits: Bits) -> Iterator[list[CloseUp]]:
    """A hollow shape is seen at two sizes: it may be a ring, or dots that lines join."""
    for blob in blobs(closed(bits, 1), np.pi * SMALLEST_MARKER**2):
        solid, filled, hull = (
            float(depth_inside(x.bits).max()) for x in (blob, blob.filled(), blob.hull())
        )
        # Its outline may be broken, or cut off.
        filled = hull if filled < MINOR * hull or blob.is_at_edge(bits) else filled
        radii = (filled, solid) if filled > 2 * solid else (filled,)
        yield [CloseUp(bits, blob, radius) for radius in radii if radius >= SMALLEST_MARKER]


def _markers_in(view: CloseUp) -> Iterator[_Marker]:
    if view.radius < HAIRLINE and is_compact(view.blob):  # It is too small to have a shape.
        across, down = view.blob.points().mean(axis=0)
        yield _Marker(across, down, view.radius, "solid", MUCH, view)
        return
    kinds = view.chances()[..., :-1]
    chances = kinds.sum(axis=2)
    for y, x in np.argwhere((chances >= cv2.dilate(chances, square(2))) & (chances > MINOR)):
        # Beside a surer marker, a doubtful one must be solid: else it is a part of a label.
        core = view.planes[2 * y + 1 - NEAR :, 2 * x + 1 - NEAR :, 0][: 2 * NEAR, : 2 * NEAR]
        if chances[y, x] < min(1 / 2, chances.max()) and core.sum() < NEARLY_ALL * core.size:
            continue
        sums = cv2.moments(cv2.getRectSubPix(chances, (5, 5), (float(x), float(y))))
        middle = np.array([sums["m10"], sums["m01"]]) / sums["m00"] + (x, y) - 3 / 2
        across, down = view.corner + middle * view.step
        yield _Marker(across, down, view.radius, KINDS[kinds[y, x].argmax()], chances[y, x], view)


def _best_reading(views: list[CloseUp], bits: Bits) -> list[_Marker]:
    readings = filter(None, ([*_markers_in(view)] for view in views))
    found = max(readings, key=lambda own: sum(x.chance - 1 / 2 for x in own), default=[])
    star = next((marker for marker in found if marker.kind == "star"), None)
    if star is None or (len(found) > 1 and min(marker.chance for marker in found) > MOST):
        return found
    # The network may miss a star that lies deep in a heap.
    blob = star.view.blob
    shape = replace(blob, bits=bits[blob.window()] & blob.bits).filled()
    heap = heaped_stars(shape, [marker[:2] for marker in found])
    return [star._replace(x=x, y=y, radius=radius, chance=1) for x, y, radius in heap] or found


def markers(bits: Bits, smallest: float = 0, *, clear: bool = True) -> Array:
    """The x, y and inner radius of each marker, also where they touch or are hollow. Marks that are
    not `clear` paint must be little else than markers.
    """
    shapes = ([view for view in views if view.radius >= smallest] for views in close_ups(bits))
    found = [marker for views in shapes for marker in _best_reading(views, bits)]
    sure = _surest([marker for marker in found if marker.chance > (1 / 2 if clear else MUCH)])
    areas = [view.blob.area for view in {marker.view for marker in found}]
    is_uniform = len(found) == len(areas) > 2 and max(areas) < LARGER**2 * min(areas)
    if is_uniform and sum(areas) > (1 - LITTLE) * bits.sum():
        sure = found  # However they are shaped or smudged, scenery is not so uniform.
    if not sure:
        return np.empty((0, 3))
    usual, counted = float(np.median([marker.radius for marker in sure])), list[_Marker]()
    # One that is cut off or smudged is known by having the size of the sure ones.
    rough = [marker for marker in found if 1 / LARGER < marker.radius / usual < LARGER]
    for marker in sorted({*sure, *rough}, key=lambda x: (-x.radius, x[:2])):
        # What lies inside a ring is part of it.
        if all(x.view is marker.view or dist(marker[:2], x[:2]) > x.radius for x in counted):
            counted.append(marker)
    if any(marker.kind != "star" for marker in sure):
        others = blobs(bits & ~union([marker.view.blob for marker in counted], bits))
        thick_ink = sum(part.area for other in others for part in swellings(other, usual / 2))
        own_ink = np.pi * sum(marker.radius**2 for marker in counted)
        if thick_ink > (1 if clear else MINOR) * own_ink or 2 * len(sure) < len(counted):
            return np.empty((0, 3))  # These are only the round parts of some scenery.
    return np.array([marker[:3] for marker in counted])


def _surest(found: list[_Marker]) -> list[_Marker]:
    """The stars, or else the solid ones, or else the rings. A small letter can pass for any."""
    largest = max((marker.radius for marker in found), default=0)
    for kind in KINDS:
        own = [x for x in found if x.kind == kind and x.radius * SIZE_RANGE >= largest]
        if large := [x for x in own if x.radius >= min(NEAR, largest / LARGER)]:
            return own if kind == "star" else large
    return []
