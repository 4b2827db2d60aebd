"""Take a heap of overlapping stars apart, by covering it with stars of one size."""

from itertools import product

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.arrays import Array, Bits, depth_inside

DEPTH = 12  # A heap is scaled to this inner radius in pixels, which bounds the work.
RADII = DEPTH * np.geomspace(2.9, 1.3, 15)  # Overlap can double the inner radius of a star.
WAISTS = (0.39, 0.49)  # Inner over outer radius: a pentagram, and a plump star.
TURNS = np.radians(np.arange(0, 72, 8))
FITS = 0.96  # The share of a star that must lie on the heap.
ADDS = 0.08  # The share of a star that no other may cover.
EXPLAINED, NEARLY = 0.87, 0.8  # The IoU of a heap and its stars.
PER_STAR = 0.01  # What a further star must add to that IoU.
MOST_PLACES, WIDEST = 80, 30 * DEPTH


def tips(bits: Bits, inner_radius: float) -> int:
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
    for star in (_star(radius, waist, turn) for turn in TURNS):
        fit = cv2.matchTemplate(heap, star, cv2.TM_CCORR) / star.sum()
        peaks = (fit >= FITS) & (fit >= cv2.dilate(fit, np.ones((5, 5), np.uint8)))
        places += [(fit[y, x], x, y, star) for y, x in np.argwhere(peaks).tolist()]
    if not 0 < len(places) <= MOST_PLACES:  # Small stars fit anywhere, and say nothing.
        return 0, []
    covered, centres = np.zeros_like(heap), list[tuple[int, int]]()
    while True:
        gains = [
            (star & (heap > covered)[y : y + len(star), x : x + len(star)]).sum() / star.sum()
            for _, x, y, star in places
        ]
        if max(gains) < ADDS:
            return float((covered & heap).sum() / (covered | heap).sum()), centres
        _, x, y, star = places[int(np.argmax(gains))]
        covered[y : y + len(star), x : x + len(star)] |= star
        centres.append((x + len(star) // 2, y + len(star) // 2))


def heaped_stars(bits: Bits, bodies: Array) -> Array:
    """The x, y and inner radius of each star in a shape: `bodies`, unless there are more."""
    scale, margin = DEPTH / float(depth_inside(bits).max()), 3 * DEPTH
    if max(bits.shape) * scale > WIDEST:
        return bodies
    small = cv2.resize(bits.view(np.uint8) * np.uint8(255), None, fx=scale, fy=scale) > 100
    heap = np.pad(small, margin).view(np.uint8)
    covers = [(*_cover(heap, *form), form[0] * form[1]) for form in product(RADII, WAISTS)]
    overlap, centres, inner = max(covers, key=lambda cover: cover[0] - PER_STAR * len(cover[1]))
    if overlap < NEARLY or len(centres) <= len(bodies):
        return bodies
    if overlap < EXPLAINED:
        if tips(bits, DEPTH / scale) > 5 * len(bodies):
            raise NoAnswer("the stars overlap too much to be counted")
        return bodies
    return np.asarray(np.c_[np.array(centres) - margin, [inner] * len(centres)] / scale)
