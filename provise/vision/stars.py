"""Take a heap of overlapping stars apart, by covering it with stars of one size."""

from itertools import combinations, product
from math import dist

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.amounts import LITTLE, MOST, MOST_PARTS, NEAR, NEARLY_ALL
from provise.vision.arrays import Array, Bits, depth_inside
from provise.vision.shapes import Blob, is_star

DEPTH = 12  # A heap is scaled to this inner radius in pixels, which bounds the work.
RADII = DEPTH * np.geomspace(2.9, 1.3, 15)  # Overlap can double the inner radius of a star.
WAISTS = (0.39, 0.49)  # Inner over outer radius: a pentagram, and a plump star.
NEARLY = 0.8  # The IoU of a heap and its stars under which they do not explain it.
PER_STAR = 0.01  # What a further star must add to that.


def _tips(bits: Bits, inner_radius: float) -> int:
    """How many sharp points a shape has."""
    edges, _ = cv2.findContours(bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    edge, step = max(edges, key=len)[:, 0].astype(float), max(3, round(0.4 * inner_radius))
    before, after = (np.roll(edge, way * step, axis=0) - edge for way in (1, -1))
    outward = before[:, 0] * after[:, 1] >= before[:, 1] * after[:, 0]
    sharp = outward & ((before * after).sum(axis=1) > -0.1 * step**2)
    # A blunt point has two corners close together, and is still one point.
    follows = np.any([np.roll(sharp, gap) for gap in range(1, step + 2)], axis=0)
    return int((sharp & ~follows).sum())


def _star(radius: float, waist: float, turn: float) -> Array:
    angles, middle = turn + np.arange(10) * np.pi / 5, int(radius) + 1
    corners = np.c_[np.sin(angles), -np.cos(angles)] * np.tile([1, waist], 5)[:, None] * radius
    sheet = np.zeros((2 * middle + 1,) * 2, np.uint8)
    return cv2.fillPoly(sheet, [np.rint(corners + middle).astype(np.int32)], 1)


def _cover(heap: Array, radius: float, waist: float) -> tuple[float, list[tuple[int, int]]]:
    """The centres of stars of one form that cover a heap, and how well they do."""
    places = []
    for star in (_star(radius, waist, turn) for turn in np.radians(range(0, 72, 8))):
        fit = cv2.matchTemplate(heap, star, cv2.TM_CCORR) / star.sum()
        peaks = (fit >= NEARLY_ALL) & (fit >= cv2.dilate(fit, np.ones((5, 5), np.uint8)))
        places += [(fit[y, x], x, y, star) for y, x in np.argwhere(peaks).tolist()]
    if not 0 < len(places) <= MOST_PARTS:  # Small stars fit anywhere, and say nothing.
        return 0, []
    covered, centres = np.zeros_like(heap), list[tuple[int, int]]()
    while True:
        gains = [
            (star & (heap > covered)[y : y + len(star), x : x + len(star)]).sum() / star.sum()
            for _, x, y, star in places
        ]
        if max(gains) < LITTLE:
            return float((covered & heap).sum() / (covered | heap).sum()), centres
        _, x, y, star = places[int(np.argmax(gains))]
        covered[y : y + len(star), x : x + len(star)] |= star
        # A star that is drawn unevenly takes two turns of the form to cover.
        centre = x + len(star) // 2, y + len(star) // 2
        if all(dist(centre, other) > radius * waist for other in centres):
            centres.append(centre)


def heaped_stars(blob: Blob, seen: list[tuple[float, float]]) -> list[Array]:
    """The x, y and inner radius of each star in a shape, if it has one more than was `seen`."""
    bits, margin = blob.bits, 3 * DEPTH
    scale = DEPTH / (thickest := float(depth_inside(bits).max()))
    points = _tips(bits, thickest) if thickest >= NEAR else 0
    is_one = points <= 5 or is_star(blob, points) or is_star(blob, 5)
    if is_one or max(bits.shape) * scale > 30 * DEPTH:
        return []
    small = cv2.resize(bits.view(np.uint8) * np.uint8(255), None, fx=scale, fy=scale) > 100
    heap = np.pad(small, margin).view(np.uint8)
    covers = [(*_cover(heap, *form), form[0] * form[1]) for form in product(RADII, WAISTS)]
    overlap, centres, inner = max(covers, key=lambda cover: cover[0] - PER_STAR * len(cover[1]))
    is_crowded = any(dist(*pair) < 2 * thickest for pair in combinations(seen, 2))
    if overlap < MOST or len(centres) != len(seen) + 1:
        # Stars that a line joins, or that writing touches, are not covered well either.
        if (is_crowded and overlap < NEARLY) or (len(centres) > len(seen) and overlap >= NEARLY):
            raise NoAnswer("the stars overlap too much to be counted")
        return []
    return [
        np.array([x - margin, y - margin, inner]) / scale + (blob.left, blob.top, 0)
        for x, y in centres
    ]
