"""Connected regions, their shapes, and the solid patches among them."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from provise.vision.amounts import BOLD, LARGER, MOST, MUCH, SMALLEST_SHAPE
from provise.vision.arrays import (
    Array,
    Bits,
    closed,
    depth_inside,
    grown,
    hull_of,
    opened,
    side_of,
    square,
    window_of,
    without_holes,
)

MAX_BLOBS = 400  # Bounds the work on a noisy image.
SHORTEST_LINE, WIDEST_LINE = LARGER * BOLD, 2 * BOLD
LINE_LENGTH = 4  # In widths. No dot or square is drawn, or stretched, as long as this.
LONGEST_MARKER = 2.3  # In widths: a disc that lies on the ground, in a picture that was stretched.


@dataclass(frozen=True)
class Blob:
    """A connected region, cut out along its bounding box."""

    left: int
    top: int
    bits: Bits
    area: int

    def window(self, margin: int = 0) -> tuple[slice, slice]:
        height, width = self.bits.shape
        rows = slice(max(0, self.top - margin), self.top + height + margin)
        return rows, slice(max(0, self.left - margin), self.left + width + margin)

    def within(self, image: Array, margin: int) -> Bits:
        """The region on the grid of `image[self.window(margin)]`."""
        bits = np.zeros(image[self.window(margin)].shape[:2], bool)
        top, left = min(margin, self.top), min(margin, self.left)
        bits[top : top + self.bits.shape[0], left : left + self.bits.shape[1]] = self.bits
        return bits

    def touches(self, bits: Bits) -> bool:
        return bool((bits[self.window()] & self.bits).any())

    def is_at_edge(self, image: Array) -> bool:
        return self.within(image, 1).shape != (self.bits.shape[0] + 2, self.bits.shape[1] + 2)

    def points(self) -> Array:
        """The (x, y) centre of every pixel."""
        return np.asarray(np.argwhere(self.bits)[:, ::-1] + (self.left + 0.5, self.top + 0.5))

    @cached_property
    def outline(self) -> Array:
        found, _ = cv2.findContours(
            self.bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        return max(found, key=len)

    def corners(self) -> Array:
        """Its outline, as (x, y) in the image's pixels."""
        return np.asarray(self.outline[:, 0] + (self.left + 0.5, self.top + 0.5))

    def filled(self) -> "Blob":
        return self._with(without_holes(self.bits))

    def smoothed(self) -> "Blob":
        """Filled, and without the ragged edge that compression gives it."""
        whole = np.pad(self.filled().bits, 2).view(np.uint8)
        parts = blobs(cv2.medianBlur(whole, 5).view(bool))
        return parts[0] if parts and parts[0].area > MOST * self.area else self

    def hull(self) -> "Blob":
        return self._with(hull_of(self.bits))

    def solidity(self) -> float:
        return self.area / self.hull().area

    def sides(self) -> tuple[float, float]:
        """The short and the long side of the smallest box around it, at any angle."""
        short, long = sorted(cv2.minAreaRect(self.outline)[1])
        return short + 1, long + 1

    def _with(self, bits: Bits) -> "Blob":
        return Blob(self.left, self.top, bits, int(np.count_nonzero(bits)))


def blobs(bits: Bits, min_area: float = 1) -> list[Blob]:
    """The connected regions, largest first."""
    # Tracing their outlines is several times as quick as labelling every pixel.
    rows, columns = window_of(bits, 1)
    part, corner = bits[rows, columns].view(np.uint8), (columns.start, rows.start)
    edges, tree = cv2.findContours(part, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE, offset=corner)
    outer = [edges[n] for n in np.flatnonzero(tree[0, :, 3] < 0)[::-1]] if edges else []
    boxes, found = [(*cv2.boundingRect(edge), *edge[0, 0].tolist()) for edge in outer], []
    for left, top, width, height, x, y in sorted(boxes, key=lambda b: -b[2] * b[3])[:MAX_BLOBS]:
        if width * height >= min_area:
            own = bits[top : top + height, left : left + width].astype(np.uint8)
            area = cv2.floodFill(own, None, (x - left, y - top), [2], flags=8)[0]
            found.append(Blob(left, top, own == 2, area))
    return sorted((blob for blob in found if blob.area >= min_area), key=lambda blob: -blob.area)


def union(parts: list[Blob], like: Array) -> Bits:
    bits = np.zeros(like.shape[:2], bool)
    for part in parts:
        bits[part.window()] |= part.bits
    return bits


def solid_patches(bits: Bits, thickness: float) -> list[Blob]:
    """Filled shapes without the lines that touch them; failing those, outlined shapes, filled."""
    radius = max(1, thickness * side_of(bits) / 2)
    joined = closed(bits, 1)
    # Scraps of a thick outline survive the opening too, but only just.
    thick = blobs(opened(joined, radius))
    solid = [b for b in thick if depth_inside(b.bits).max() >= 2 * radius + 1]
    if patches := [patch for blob in solid for patch in _without_strokes(blob, side_of(bits))]:
        return patches
    outlined = blobs(opened(union([_whole(blob) for blob in blobs(joined)], bits), radius))
    return [patch for blob in outlined for patch in _without_strokes(blob, side_of(bits))]


def _without_strokes(blob: Blob, side: float) -> list[Blob]:
    """A shape as it is; or, if it is mostly a bold line, whatever swells out of that line."""
    depth = depth_inside(blob.filled().bits)
    half_width = float(np.median(depth[(depth >= cv2.dilate(depth, square(1))) & (depth > 0)]))
    if 2 * half_width > WIDEST_LINE * side or blob.area < LINE_LENGTH * (2 * half_width) ** 2:
        return [blob]
    return swellings(blob.filled(), LARGER * half_width)


def swellings(blob: Blob, radius: float) -> list[Blob]:
    """The parts of a shape that a disc of some radius fits into."""
    centres = depth_inside(blob.bits) > radius
    if not centres.any():
        return []
    reached = cv2.distanceTransform((~centres).view(np.uint8), cv2.DIST_L2, 5) <= radius + 0.5
    return [
        replace(part, left=part.left + blob.left, top=part.top + blob.top)
        for part in blobs(reached & blob.bits)
    ]


def _whole(blob: Blob) -> Blob:
    """An outline, filled. A ring may be broken."""
    hull = blob.hull()
    (short, long), rim = hull.sides(), depth_inside(hull.bits) == 1
    # A disc fills 0.79 of its box.
    is_round = long < LONGEST_MARKER * short and hull.area < MOST * short * long
    is_ring = is_round and short >= SMALLEST_SHAPE and grown(blob.bits, 1)[rim].mean() > MOST
    return hull if is_ring else blob.filled()


def is_marker(blob: Blob) -> bool:
    """Is it the same when turned upside down, as a disc or a box is, or a five-pointed star?"""
    turned = (blob.bits & blob.bits[::-1, ::-1]).sum() / blob.area
    return bool(turned >= MOST and blob.solidity() > MOST) or is_star(blob, 5)


def is_disc(blob: Blob) -> bool:
    radius = cv2.minEnclosingCircle(blob.outline)[1] + 0.5
    return bool(blob.area > MUCH * np.pi * radius**2)  # A square fills 0.64 of its circle.


def is_compact(blob: Blob) -> bool:
    """Is it a dot or a square, though drawn freehand or stretched?"""
    short, long = blob.sides()
    return long < LONGEST_MARKER * short and (is_marker(blob) or is_marker(blob.smoothed()))


def is_star(blob: Blob, points: int) -> bool:
    x, y = (blob.outline[:, 0] - np.argwhere(blob.bits).mean(axis=0)[::-1]).T
    reach, angle = np.hypot(x, y), np.arctan2(y, x)
    swing = reach - reach.mean()
    return bool(abs((swing * np.exp(1j * points * angle)).mean()) > 0.5 * swing.std())
