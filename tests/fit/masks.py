"""Generated masks of markers, and of the labels, lines and scenery that come with them."""

import string

import cv2
import numpy as np

from provise.vision.arrays import blur, grown, size_of
from provise.vision.images import resize
from provise.vision.line_pieces import evenly, unit
from tests.fit import scenery
from tests.fit.lettered import type_set
from tests.fit.scenery import around, between, curve, lump, pick, polygon, sheet, waves

SIDE = 192
NO_LETTERS = (
    "oOQD0lIiJjL1CcUuVvXx7"  # Alone, these may as well be rings, dashes, corners or arrowheads.
)
STAR, SOLID, RING = range(3)
DOUBTFUL = 0.55  # The chance that a triangle or a pin was meant as a marker.


def _write(cover, text, centre, height, rng, level=255):
    glyphs = type_set(text, rng)
    glyphs = resize(glyphs, *np.ceil(size_of(glyphs) * height / len(glyphs)).astype(int))
    shift = np.c_[np.eye(2), np.rint(centre - size_of(glyphs) / 2)]
    alpha = cv2.warpAffine(glyphs, shift, cover.shape[::-1]) / np.float32(200)
    cover[:] = cover + alpha.clip(0, 1) * (level - np.float32(cover))
    return size_of(glyphs)


def _words(rng):
    letters = pick(rng, (string.ascii_lowercase, string.ascii_uppercase, string.digits))
    return "".join(rng.choice([*letters], rng.integers(2, 8)))


def _shape(rng):
    """The radii of a marker's corners, its kind, and how surely it is one."""
    turn, form = np.linspace(0, 2 * np.pi, 48, endpoint=False), rng.random()
    if form < 0.4:
        points = pick(rng, (5,) * 9 + (4, 6, 6, 8))
        return np.tile([1, rng.uniform(0.35, 0.6)], points), STAR, 1
    if form < 0.83:
        return 0.7 + rng.uniform(0, 0.035) * np.sin(rng.integers(2, 5) * turn), SOLID, 1
    if form < 0.96:
        return np.full(pick(rng, (4, 4, 4, 6)), 0.85), SOLID, 1
    pin = 0.55 + 0.5 * np.exp(-3 * np.abs(turn - np.pi))
    return pick(rng, (np.ones(3), pin)), SOLID, DOUBTFUL


def _centres(radius, least, stretch, joined, rng):
    """No closer than `least`. The first may lie so near the edge that its marker is cut."""
    count, centres = pick(rng, (1, 1, 1, 2, 2, 2, 3, 4, 5)), [rng.uniform(0.35, 0.65, 2) * SIDE]
    if rng.random() < 0.15:
        edge = radius * rng.uniform(0.1, 0.8)
        centres[0][rng.integers(2)] = pick(rng, (edge, SIDE - edge))
    for way in rng.uniform(0, 7, 3 * count):
        step = least * rng.uniform(1, 5 if joined else 2.1)
        at = pick(rng, centres) + step * np.array([np.cos(way) * stretch, np.sin(way)])
        is_apart = all(np.hypot(*(at - x) / (stretch, 1)) >= least for x in centres)
        if len(centres) < count and is_apart and min(*at, *SIDE - at) > radius / 2:
            centres.append(at)
    return centres


def _markers(cover, writing, rng):
    """One or a few of one design. They may overlap, be joined by lines, and be labelled."""
    (radii, kind, sureness), radius = _shape(rng), between(rng, 5, 36)
    stretch = pick(rng, (1, 1, between(rng, 0.65, 1.55), between(rng, 0.5, 2)))
    width = between(rng, 1.5, max(2, radius / 4)) if radius > 9 and rng.random() < 0.3 else 0
    numbered, joined = radius > 9 and rng.random() < 0.3, rng.random() < 0.1
    centres = _centres(
        radius, radius * (0.85 if kind == STAR else 1.15 * radii.max()), stretch, joined, rng
    )
    if joined:
        ends = [*centres, *rng.uniform(0, SIDE, (rng.integers(len(centres) == 1, 2), 2))]
        polygon(cover, ends, between(rng, 1, max(1.5, radius / 3)), close=rng.random() < 0.3)
    upright, parted = rng.random() < 0.6, rng.random() < 0.25
    for centre in centres:
        turn = rng.normal(np.pi / 4 * (len(radii) == 4), 0.1) if upright else rng.uniform(0, 7)
        own = radius * rng.uniform(0.88, 1.12)
        corners = around(
            centre,
            own * radii * rng.normal(1, 0.035 * (len(radii) < 20), len(radii)),
            turn,
            stretch,
        )
        if parted:  # By an outline of another colour.
            cover &= ~polygon(sheet(cover), corners, 3)
        polygon(cover, corners, width)
        if numbered:
            height = own * radii.min() * rng.uniform(0.9, 1.5)
            _write(cover, str(rng.integers(1, 13)), centre, height, rng, 255 * bool(width))
        elif rng.random() < 0.2:  # A highlight, or the middle of a target.
            spot = centre + (0 if width else rng.normal(0, own / 5, 2))
            spot = polygon(sheet(cover), lump(rng, spot, own * rng.uniform(0.08, 0.25), 0.1))
            cover[:] = cover | spot if width else cover & ~spot
        if rng.random() < 0.08:  # Something lies over a part of it.
            cover &= ~polygon(
                sheet(cover), lump(rng, pick(rng, corners), own * rng.uniform(0.1, 0.35))
            )
    if rng.random() < 0.4:
        height, way = (
            between(rng, 8, 22),
            np.array(pick(rng, [(0, 1), (0, -1), (1, 0), (0.8, -0.8)])),
        )
        text = pick(rng, (_words(rng), str(rng.integers(1, 10))))
        gap = radius * radii.max() * np.array([stretch, 1]) + height * np.array(
            [0.35 * len(text), 0.5]
        )
        _label(writing, text, centres[0] + way * (gap + rng.uniform(-1, 10)), height, rng)
    kind, inner = RING if width and kind == SOLID else kind, radius * radii.min() * min(1, stretch)
    return [(kind, sureness, at, inner) for at in centres]


def _label(cover, text, centre, height, rng):
    if len(text) < 3 or rng.random() < 0.65:
        return _write(cover, text, centre, height, rng)
    half = _write(sheet(cover), text, centre, height, rng) / 2 + height * rng.uniform(0.1, 0.5)
    polygon(cover, centre + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return _write(cover, text, centre, height * 0.9, rng, 0)


def _line(cover, writing, rng):
    """Solid or dashed, and perhaps with an arrowhead."""
    points, width = curve(cover, rng)[: rng.integers(10, 60)], between(rng, 1.5, 14)
    points = points[:: pick(rng, (1, 1, 9, len(points) - 1))]
    if (extent := np.hypot(*np.ptp(points, axis=0))) < 2.2 * width:
        return
    if rng.random() < 0.35 and (dashes := int(extent / (width * between(rng, 4, 9)))) > 1:
        for dash in np.array_split(evenly(points, 12 * dashes), dashes):
            polygon(cover, dash[: rng.integers(6, 9)], width, close=False)
    else:
        polygon(cover, points, width, close=False)
    if rng.random() < 0.4:
        way = unit(points[-1] - points[-2]) * (2 * width + 5)
        side = way[::-1] * (0.6, -0.6)
        barbs = points[-1] + [-way + side, way / 3, -way - side]
        polygon(cover, barbs, pick(rng, (0, width)), close=False)
    if rng.random() < 0.3:
        _label(
            writing, _words(rng), pick(rng, points) + rng.normal(0, 25, 2), between(rng, 7, 20), rng
        )


def _boxes(cover, writing, rng):
    """Too long to be markers. They may overlap, and have a word above."""
    low = rng.uniform(0.2, 0.5, 2) * SIDE
    for _ in range(pick(rng, (1, 1, 2, 3))):
        size = between(rng, 7, 40) * rng.permutation([1, rng.uniform(2.4, 4)])
        corner = low + rng.normal(0, 0.3, 2) * size
        polygon(cover, corner + size * [(0, 0), (1, 0), (1, 1), (0, 1)], between(rng, 1, 4))
    if rng.random() < 0.5:
        height = between(rng, 7, 18)
        _label(writing, _words(rng), np.add(corner, (height, -height)), height, rng)


def _text(_cover, writing, rng):
    single = pick(rng, [x for x in string.ascii_letters + string.digits * 3 if x not in NO_LETTERS])
    text = pick(rng, (_words(rng), _words(rng), _words(rng), single))
    _label(writing, text, rng.uniform(0.2, 0.8, 2) * SIDE, between(rng, 7, 30), rng)


def _scenery(cover, _writing, rng):
    centre = rng.uniform(0.2, 0.8, 2) * SIDE
    if rng.random() < 0.35:
        outline = lump(rng, centre, between(rng, 9, 40), rng.uniform(0.35, 0.9))
        polygon(cover, outline, pick(rng, (0, 0, 0, 3)))
    else:
        piece = blur(scenery.photo(rng, np.array([SIDE, SIDE]), 0)[..., rng.integers(3)], 0.8)
        within = polygon(sheet(cover), lump(rng, centre, between(rng, 12, 70)))
        cover |= within * (piece > np.quantile(piece[within > 0], rng.uniform(0.3, 0.7)))


def masked(seed):
    """A mask; its writing; and the kind, sureness, place and inner radius of each marker."""
    rng, (cover, writing) = np.random.default_rng(seed), np.zeros((2, SIDE, SIDE), np.uint8)
    draw = pick(rng, [_markers] * 14 + [_text, _scenery] * 3 + [_line, _line, _boxes])
    places = draw(cover, writing, rng) or []
    both = cover | writing
    if rng.random() < 0.3:  # Compression keeps colour at half the size.
        both = resize(resize(both, SIDE // 2, SIDE // 2), SIDE, SIDE)
    noise = waves(both.shape, rng, int(between(rng, 25, 120))) * between(rng, 3, 60)
    bits = blur(both, between(rng, 0.4, 1.3)) + noise > rng.uniform(90, 150)
    return bits, grown(writing > 0, 2) & (cover == 0), places
