"""Find the stars, dots and rings among some marks, apart from their labels and joining lines."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.arrays import Array, Bits, depth_inside, square
from provise.vision.captions import without_tags
from provise.vision.shapes import (
    CONVEX,
    LONGEST_MARKER,
    Blob,
    as_one,
    blobs,
    is_compact,
    is_star,
    swellings,
    union,
)
from provise.vision.stars import heaped_stars, tips

SMALLEST_MARKER = 2.0  # Inner radius in pixels; below it a shape cannot be told.
LETTER_SIZED = 4.0  # The same for the bowl of a letter, or a star whose points are lost.
# A star's area is up to 3 times that of its inner circle; a stroke's or a letter's is far more.
MARKER_SPREAD = 4.5
MARKER_SPACING = 1.6  # In inner radii: nearer centres belong to one marker.
TOUCHING_RATIO = 0.6  # Where arms overlap they are thinner than this share of a marker's body.
NECK = 1.5  # Pixels by which a body is thicker than its neck. A line's width wavers by less.
SIZE_RANGE = 4.0  # Neat markers may shrink this much with distance; smaller things are specks.
ROUGH_SIZES = 1.5  # The factor by which a marker that is not neat may differ from those that are.
LEAST_SHARE = 0.4  # Of the ink. Letter-sized markers are believed only if they are much of it.
_NONE = np.empty((0, 3))


@dataclass(frozen=True, eq=False)
class _Shape:
    blob: Blob
    circles: Array  # The x, y and inner radius of each marker that it may hold.

    @property
    def radius(self) -> float:
        return float(self.circles[:, 2].max(initial=0))

    @cached_property
    def is_star(self) -> bool:
        return len(self.circles) == 1 and is_star(self.blob.filled(), 5)


def markers(bits: Bits, smallest: float = 0, *, clear: bool = True) -> Array:
    """The x, y and inner radius of each compact shape, also where they touch or are hollow. Marks
    that are not `clear` paint must be little else than neat markers.
    """
    parts = blobs(without_tags(bits), np.pi * SMALLEST_MARKER**2)
    found = ((part, _markers_in(part)) for part in parts)
    shapes = [_Shape(part, circles[circles[:, 2] >= smallest]) for part, circles in found]
    if not (neat := _neatest(shapes)):
        return _NONE
    surest = np.vstack([shape.circles for shape in neat])
    radius = float(np.median(surest[:, 2]))
    counted = {}
    for shape in shapes:
        # A marker that is cut off or smudged is known by having the size of the neat ones.
        sized = np.abs(np.log(shape.circles[:, 2] / radius)) < np.log(ROUGH_SIZES)
        single = len(shape.circles) == 1 and shape.radius >= LETTER_SIZED
        sure = shape in neat and (shape.is_star or single)
        counted[shape] = shape.circles if sure else shape.circles[sized]
    every = _apart(np.vstack(list(counted.values())), 1)  # What lies inside a ring is part of it.
    every = every[every[:, 2] * SIZE_RANGE >= every[:, 2].max(initial=0)]
    if all(shape.is_star for shape in neat) or not len(every):
        return np.asarray(every)
    others = [shape.blob for shape, circles in counted.items() if not len(circles)]
    own_ink = np.pi * (every[:, 2] ** 2).sum()
    thick_ink = sum(part.area for other in others for part in swellings(other, radius / 2))
    if thick_ink > (1 if clear else 0.3) * own_ink or 2 * len(surest) < len(every):
        return _NONE  # These are only the round parts of some scenery.
    if radius < LETTER_SIZED and own_ink < LEAST_SHARE * np.count_nonzero(bits):
        raise NoAnswer("the markers cannot be told from the lines and writing among them")
    return np.asarray(every)


def _neatest(shapes: list[_Shape]) -> list[_Shape]:
    """Those that are surely markers: the stars, or else the solid ones, or else the rings. A small
    letter can pass for any of these.
    """
    singles = [shape for shape in shapes if len(shape.circles) == 1]
    areas = np.array([shape.blob.area for shape in singles])
    uniform = len(singles) > 2 and areas.max() < ROUGH_SIZES**2 * areas.min()
    if uniform and areas.sum() > 0.9 * sum(shape.blob.area for shape in shapes):
        return singles  # However compression has smudged them, scenery is not so uniform.
    neat = [shape for shape in shapes if shape.is_star or _is_neat(shape.blob, shape.circles)]
    largest = max((shape.radius for shape in neat), default=0)
    stars = [shape for shape in neat if shape.is_star]
    solid = [shape for shape in neat if len(shape.circles) > 1 or shape.blob.solidity() > CONVEX]
    for kind in (stars, solid):
        if kind and max(shape.radius for shape in kind) >= min(LETTER_SIZED, largest / ROUGH_SIZES):
            return kind
    return neat


def _is_neat(blob: Blob, circles: Array) -> bool:
    """Is each of its markers a disc, a box or a star?"""
    if not len(circles):
        return False
    shape = as_one(blob)
    if len(circles) == 1 and (is_compact(shape) or any(is_star(shape, n) for n in (4, 6))):
        return True
    discs = np.zeros(shape.bits.shape, np.uint8)
    for x, y, radius in circles - (blob.left, blob.top, 0):
        cv2.circle(discs, (int(x), int(y)), round(radius + 1), 1, cv2.FILLED)
    # Touching discs are all body, but for their lines or writing. Touching stars have points.
    stout = union(swellings(replace(shape, left=0, top=0), 0.5 * circles[:, 2].min()), shape.bits)
    if discs[stout].mean() > (0.85 if len(circles) > 1 else 0.95):
        return True
    inner = float(circles[:, 2].max())
    return (
        inner >= LETTER_SIZED
        and tips(shape.filled().bits, inner) >= 2 * len(circles) + 2
        and shape.area < MARKER_SPREAD * np.pi * (circles[:, 2] ** 2).sum()
    )


def _markers_in(blob: Blob) -> Array:
    shape = as_one(blob)
    bodies = _bodies(shape)
    if len(bodies) and shape.area >= MARKER_SPREAD * np.pi * (bodies[:, 2] ** 2).sum():
        # Markers that a line joins, or that writing touches.
        parts = swellings(shape, max(SMALLEST_MARKER, 0.5 * bodies[:, 2].max()))
        return np.vstack([_NONE, *(_placed(_bodies(part), part) for part in parts)])
    return _placed(heaped_stars(shape.bits, bodies) if _is_heap(shape.filled()) else bodies, blob)


def _placed(circles: Array, blob: Blob) -> Array:
    return np.asarray(circles + np.array([blob.left + 0.5, blob.top + 0.5, 0]))


def _is_heap(blob: Blob) -> bool:
    """Does it have more points than one star, and not evenly around one centre?"""
    inner = float(depth_inside(blob.bits).max())
    points = tips(blob.bits, inner) if inner >= LETTER_SIZED else 0
    return points > 5 and not is_star(blob, points) and not is_star(blob, 5)


def _bodies(blob: Blob) -> Array:
    """Circles inscribed where the shape swells. A bar or a line has a ridge instead, and none."""
    depth = depth_inside(blob.bits)
    deepest = float(depth.max())
    peaks = depth >= cv2.dilate(depth, square(2))
    rows, columns = np.nonzero(peaks & (depth >= max(SMALLEST_MARKER, TOUCHING_RATIO * deepest)))
    bodies = _apart(np.c_[columns, rows, depth[rows, columns]], MARKER_SPACING)
    smallest = bodies[:, 2].min(initial=deepest)
    cores = blobs(depth > min(0.7 * smallest, smallest - NECK))
    if len(bodies) > 2 * len(cores):
        return bodies[:0]
    if len(bodies) == 1 or (len(bodies) == 2 and smallest < 2 * NECK):
        short, long = blob.sides()
        is_dash = long >= LONGEST_MARKER * short and blob.solidity() > CONVEX
        return bodies[: 0 if is_dash else 1]
    return bodies


def _apart(circles: Array, spacing: float) -> Array:
    """Drop each circle whose centre is within `spacing` radii of a larger one's."""
    left, kept = circles[np.argsort(-circles[:, 2], kind="stable")], []
    while len(left):
        kept.append(left[0])
        left = left[np.hypot(*(left[:, :2] - left[0, :2]).T) > spacing * left[0, 2]]
    return np.array(kept).reshape(-1, 3)
