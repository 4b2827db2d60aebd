"""Connected regions, and the markers and solid patches among them."""

from dataclasses import dataclass

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, closed, depth_inside, opened, side_of
from provise.vision.stars import heaped_stars, tips

MAX_BLOBS = 400  # Bounds the work on a noisy image.
SMALLEST_MARKER = 2.0  # Inner radius in pixels; below it a shape cannot be told.
# A star's area is up to 3 times that of its inner circle; a stroke's or a letter's is far more.
MARKER_SPREAD = 4.5
SMALLEST_HEAPED = 4.0  # Inner radius in pixels; below it the points of a star are lost.
MARKER_SPACING = 1.6  # In inner radii: nearer centres belong to one marker.
TOUCHING_RATIO = 0.6  # Where arms overlap they are thinner than this share of a marker's body.
SIZE_RANGE = 4.0  # Markers may shrink this much with distance; smaller things are specks.
TALLEST_LETTER, BOLDEST_LETTER = 0.09, 0.008  # Height and half a stroke, as shares of the side.
CONVEX = 0.85  # The share of its hull that a disc or a box fills, however wobbly.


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

    def points(self) -> Array:
        """The (x, y) centre of every pixel."""
        return np.asarray(np.argwhere(self.bits)[:, ::-1] + (self.left + 0.5, self.top + 0.5))

    def outline(self) -> Array:
        found, _ = cv2.findContours(
            self.bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        return max(found, key=len)

    def filled(self) -> "Blob":
        return self._with(cv2.fillPoly(np.zeros(self.bits.shape, np.uint8), [self.outline()], 1))

    def solidity(self) -> float:
        hull = cv2.convexHull(self.outline())
        return self.area / int(cv2.fillPoly(np.zeros(self.bits.shape, np.uint8), [hull], 1).sum())

    def _with(self, pixels: Array) -> "Blob":
        return Blob(self.left, self.top, pixels.view(bool), int(pixels.sum()))


def blobs(bits: Bits, min_area: float = 1) -> list[Blob]:
    """The connected regions, largest first."""
    x, y, width, height = cv2.boundingRect(bits.view(np.uint8))
    if not width:
        return []
    part = np.ascontiguousarray(bits[y : y + height, x : x + width]).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(part)
    found = []
    for label in np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MAX_BLOBS] + 1:
        left, top, width, height, area = stats[label].tolist()
        if area >= min_area:
            own = labels[top : top + height, left : left + width] == label
            found.append(Blob(x + left, y + top, own, area))
    return found


def union(parts: list[Blob], like: Array) -> Bits:
    bits = np.zeros(like.shape[:2], bool)
    for part in parts:
        bits[part.window()] |= part.bits
    return bits


def without_writing(bits: Bits) -> Bits:
    """Without rows of letters: small, thin shapes side by side that are not dashes or markers."""
    side = side_of(bits)
    small = [blob for blob in blobs(bits) if blob.bits.shape[0] < TALLEST_LETTER * side]
    weights = [(blob, float(depth_inside(blob.bits).max())) for blob in small]
    thin = [blob for blob, weight in weights if weight <= BOLDEST_LETTER * side]
    letters = [
        blob
        for blob, weight in weights
        if weight <= min(BOLDEST_LETTER * side, blob.bits.shape[0] / 4)
        and blob.area > 0.3 * blob.bits.size
        and blob.solidity() < 0.8
        and not _is_one_shape(blob.filled())
    ]
    if len(letters) < 2:
        return bits
    height = max(letter.bits.shape[0] for letter in letters)
    strokes, kept = union(thin, bits), bits.copy()
    for row in blobs(cv2.dilate(strokes.view(np.uint8), np.ones((3, height), np.uint8)).view(bool)):
        inside = union([row], bits)
        count = sum(inside[letter.window()][letter.bits].all() for letter in letters)
        if count >= 2 and row.bits.shape[0] < 2 * height:
            kept &= ~(inside & strokes)
    return kept


def solid_patches(bits: Bits, thickness: float) -> list[Blob]:
    """Filled shapes without the lines that touch them; failing those, outlined shapes, filled."""
    radius = max(1, thickness * side_of(bits) / 2)
    joined = closed(bits, 1)
    # Scraps of a thick outline survive the opening too, but only just.
    solid = [
        b for b in blobs(opened(joined, radius)) if depth_inside(b.bits).max() >= 2 * radius + 1
    ]
    return solid or blobs(opened(union([blob.filled() for blob in blobs(joined)], bits), radius))


def _is_one_shape(blob: Blob) -> bool:
    """Is it convex, or a five-pointed star?"""
    return blob.solidity() > CONVEX or _is_star(blob, 5)


def _is_star(blob: Blob, points: int) -> bool:
    x, y = (blob.outline()[:, 0] - np.argwhere(blob.bits).mean(axis=0)[::-1]).T
    reach, angle = np.hypot(x, y), np.arctan2(y, x)
    swing = reach - reach.mean()
    return bool(abs((swing * np.exp(1j * points * angle)).mean()) > 0.5 * swing.std())


def markers(bits: Bits) -> Array:
    """The x, y and inner radius of each compact shape, also where they touch or are hollow."""
    found: list[Array] = []
    for blob in blobs(bits, np.pi * SMALLEST_MARKER**2):
        whole = blob.filled()
        # A hole is part of one shape, but the gap that several enclose is not.
        shape = whole if whole.area == blob.area or _is_one_shape(whole) else blob
        bodies = _bodies(shape.bits)
        if _is_heap(whole):
            bodies = heaped_stars(shape.bits, bodies)
        if len(bodies) and shape.area < MARKER_SPREAD * np.pi * (bodies[:, 2] ** 2).sum():
            found.extend(bodies + np.array([blob.left + 0.5, blob.top + 0.5, 0]))
    every = _apart(np.array(found).reshape(-1, 3), 1)  # What lies inside a ring is part of it.
    return np.asarray(every[every[:, 2] * SIZE_RANGE >= every[:, 2].max(initial=0)])


def _is_heap(blob: Blob) -> bool:
    """Does it have more points than one star, and not evenly around one centre?"""
    inner = float(depth_inside(blob.bits).max())
    points = tips(blob.bits, inner) if inner >= SMALLEST_HEAPED else 0
    return points > 5 and not _is_star(blob, points)


def _bodies(bits: Bits) -> Array:
    """Circles inscribed where the shape swells. A bar or a line has a ridge instead, and none."""
    depth = depth_inside(bits)
    deepest = float(depth.max())
    peaks = depth >= cv2.dilate(depth, np.ones((5, 5), np.uint8))
    rows, columns = np.nonzero(peaks & (depth >= max(SMALLEST_MARKER, TOUCHING_RATIO * deepest)))
    bodies = _apart(np.c_[columns, rows, depth[rows, columns]], MARKER_SPACING)
    swellings = blobs(depth > 0.7 * bodies[:, 2].min(initial=deepest))
    if len(bodies) > 2 * len(swellings):
        return bodies[:0]
    return bodies[:1] if len(bodies) == 2 and _is_convex(bits) else bodies


def _is_convex(bits: Bits) -> bool:
    return Blob(0, 0, bits, int(bits.sum())).solidity() > 0.95


def _apart(circles: Array, spacing: float) -> Array:
    """Drop each circle whose centre is within `spacing` radii of a larger one's."""
    left, kept = circles[np.argsort(-circles[:, 2], kind="stable")], []
    while len(left):
        kept.append(left[0])
        left = left[np.hypot(*(left[:, :2] - left[0, :2]).T) > spacing * left[0, 2]]
    return np.array(kept).reshape(-1, 3)
