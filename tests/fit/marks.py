"""Marks in many shapes, and the styles in which generators paint them."""

import cv2
import numpy as np

from provise.vision.arrays import blur, side_of, size_of
from tests.fit.scenery import (
    BLACK,
    WHITE,
    around,
    between,
    curve,
    lay,
    lit,
    lump,
    pick,
    place,
    polygon,
    rgb,
    rounded,
    sheet,
    waves,
)


class Covers(list):
    """What each shape gives: the covers of its parts, which may get slightly different shades."""

    def __init__(self, covers, **truth):
        super().__init__(covers)
        self.truth = truth


def _stamps(like, rng, outline, count, radius, width=0):
    covers = [sheet(like), sheet(like)]
    for number in range(count):
        points = outline(place(like, rng), radius * side_of(like) * rng.uniform(0.85, 1.15))
        polygon(covers[number % 2], points, width)
    return Covers(covers[:count], count=count)


def _pen(like, rng):
    return between(rng, 0.002, 0.025) * side_of(like)


def _disc(rng):
    squeeze, wobble = pick(rng, (1, 1, between(rng, 0.65, 1.5))), pick(rng, (0, 0, 0.04))
    turn = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return lambda at, radius: around(at, radius * (1 + wobble * np.sin(3 * turn)), 0, squeeze)


def dot(like, rng):
    return _stamps(like, rng, _disc(rng), pick(rng, (1, 1, 1, 2)), between(rng, 0.008, 0.07))


def dots(like, rng):
    return _stamps(like, rng, _disc(rng), rng.integers(2, 12), between(rng, 0.007, 0.03))


def stars(like, rng):
    radii, width = np.tile([1, rng.uniform(0.38, 0.52)], 5), pick(rng, (0,) * 7 + (2,))

    def star(at, radius):
        return around(at, radius * radii, rng.normal(0, 0.15))

    return _stamps(like, rng, star, rng.integers(1, 10), between(rng, 0.016, 0.06), width)


def ring(like, rng):
    radius = between(rng, 0.015, 0.28)
    width = min(_pen(like, rng), radius * side_of(like) / 3)
    return _stamps(like, rng, _disc(rng), pick(rng, (1, 1, 2)), radius, width)


def _boxes(like, rng, count, width):
    covers = []
    for _ in range(count):
        half = between(rng, 0.02, 0.2) * side_of(like) * np.array([1, between(rng, 0.5, 2)])
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        corners = corners + rng.normal(0, pick(rng, (0, 0, 0, 0.1)), (4, 2))
        covers.append(polygon(sheet(like), place(like, rng, 0.03) + half * corners, width))
    return covers


def square(like, rng):
    return _boxes(like, rng, pick(rng, (1, 1, 1, 2, 3)), 0)


def outlines(like, rng):
    return _boxes(like, rng, pick(rng, (1, 1, 2, 4)), _pen(like, rng) * 0.6)


def line(like, rng):
    """Curved, straight or on a grid; solid or dashed; with or without a head or a dot."""
    points, width, cover = curve(like, rng), _pen(like, rng), sheet(like)
    if (form := rng.random()) < 0.25:
        stops = np.array([place(like, rng) for _ in range(rng.integers(2, 7))])
        points = np.c_[np.repeat(stops[:, 0], 2)[1:], np.repeat(stops[:, 1], 2)[:-1]]
    elif form < 0.5:
        points = np.array([place(like, rng) for _ in range(rng.integers(2, 5))])
    dashed = form >= 0.5 and rng.random() < 0.25
    for run in [points[n : n + 3] for n in range(0, 58, 5)] if dashed else [points]:
        polygon(cover, run, width, close=False)
    end, reach = sheet(like), max(5, width * rng.uniform(1.3, 3.5))
    across, down = points[-1] - points[-2]
    if rng.random() < 0.35:
        polygon(end, around(points[-1], [reach * 1.3] * 3, np.arctan2(across, -down)))
    if rng.random() < 0.3:
        polygon(end, around(points[pick(rng, (0, -1))], [reach] * 30))
    return Covers([cover, end], path=points)


def region(like, rng):
    """The mask of one thing or several, from a small part of the picture to most of it."""
    cover = sheet(like)
    if rng.random() < 0.2:
        return [~polygon(cover, lump(rng, place(like, rng), rng.uniform(0.15, 0.4) * len(like)))]
    for _ in range(pick(rng, (1, 1, 2, 3))):
        centre, radius = place(like, rng), between(rng, 0.04, 0.5) * side_of(like)
        polygon(cover, lump(rng, centre, radius, rng.uniform(0.1, 0.6)))
        for _ in range(pick(rng, (0, 0, 4))):
            limb = [centre, centre + rng.normal(0, radius, 2)]
            polygon(cover, limb, radius / 6, close=False)
    return [cover]


SHAPES = (dot, dot, dots, stars, stars, ring, square, outlines, line, line, line, *[region] * 3)

# Each style paints a cover in an ink.


def flat(image, cover, ink, rng):
    lay(image, cover, ink)


def translucent(image, cover, ink, rng):
    lay(image, cover, ink, rng.uniform(0.3, 0.85))


def highlighter(image, cover, ink, rng):
    """Dark lines and shadows show through it."""
    lay(image, cover, lambda _, under: ink * (under.max(axis=2, keepdims=True) / 200).clip(0.15, 1))


def graded(image, cover, ink, rng):
    depth = rng.uniform(0.08, 0.3)
    lay(image, cover, lambda own, _: (1 - depth * (1 + waves(own.shape, rng, 2)))[..., None] * ink)


def glossy(image, cover, ink, rng):
    lay(image, cover, lit(ink, rng, rng.uniform(0.3, 0.8), rng.uniform(0.2, 1)))


def bevelled(image, cover, ink, rng):
    def colouring(own, _under):
        facing = 0.5 * rounded(own, rng, rng.uniform(2, 7))[0][..., None]
        return ink + facing * np.where(facing > 0, 255 - ink, ink)

    lay(image, cover, colouring)


def crayon(image, cover, ink, rng):
    grain = 1 - 0.2 * (1 + waves(cover.shape, rng, 150)).clip(0, 2)
    lay(image, (cover * grain).astype(np.uint8), ink)


def glowing(image, cover, ink, rng):
    lay(image, blur(cover, rng.uniform(3, 6)), ink, 0.7)
    lay(image, cover, ink)


PLAIN_STYLES = (*[flat] * 12, translucent, graded)
STYLES = (*[flat] * 6, translucent, highlighter, graded, glossy, glossy, bevelled, crayon, glowing)


def ink_for(rng, hue):
    """Pure, a little off, dark or pale."""
    saturation, value = pick(
        rng,
        [(1, 1)] * 3
        + [rng.uniform(0.72, 1, 2)] * 5
        + [(rng.uniform(0.75, 1), rng.uniform(0.3, 0.7)), (rng.uniform(0.5, 0.75), 0.95)],
    )
    return rgb(hue + rng.normal(0, 6) * (value < 1), saturation, value)


def paint(image, rng, hue, shape, style):
    """Paint in place, and give how much of each pixel was covered, and what is to be read."""
    covers, ink = shape(image, rng), ink_for(rng, hue)
    truth = getattr(covers, "truth", None)  # A box or a region may pass for a marker, or not.
    if rng.random() < 0.15:
        covers, truth = covers + pick(rng, (dot, line, outlines))(image, rng), None
    whole = np.maximum.reduce(covers)
    if rng.random() < 0.2:
        rim = cv2.dilate(whole, None, iterations=rng.integers(1, 4)) & ~whole
        lay(image, rim, pick(rng, (WHITE, WHITE, BLACK, (ink + 255) / 2 - 90)))
    softness = pick(rng, (0.4, 0.5, 0.6, 0.8, rng.uniform(0.8, 1.8)))
    for cover in covers if rng.random() < 0.3 else [whole]:
        style(image, blur(cover, softness), ink, rng)
        ink = ink * rng.uniform(0.8, 1)
    if shape in (dot, dots, square) and rng.random() < 0.2:
        for centre in cv2.connectedComponentsWithStats(whole)[3][1:]:
            at = (centre + np.array([-4, 4])).clip(0, size_of(image)).astype(int).tolist()
            cv2.putText(image, "B", at, 0, 0.4, pick(rng, (WHITE, BLACK)), 1, cv2.LINE_AA)
    return whole, truth
