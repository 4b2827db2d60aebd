"""Generated pictures that are crowded with red rings, letters, and things that look like them."""

import string

import cv2
import numpy as np

from provise.vision import damage
from provise.vision.arrays import blur, size_of, window_of
from provise.vision.images import decode, encode, resize
from provise.vision.writing import lettering
from tests.fit import scenery
from tests.fit.scenery import BLACK, WHITE, around, between, lay, pick, polygon, rgb, sheet

SIDE, MARKS = 256, 13
OTHERS = "CDEFHKMNPRSTVX2348&#aeb"
RING, LETTERS = 0, {"A": 1, "B": 2}


def _red(rng):
    return pick(rng, ((255, 0, 0), rgb(rng.normal(0, 6), rng.uniform(0.7, 1), rng.uniform(0.7, 1))))


def _strokes(letter, rng):
    """An A or a B of any proportions, since few fonts can be counted on."""
    bar, top, foot = rng.uniform(0.55, 0.75), rng.uniform(0, 0.08), pick(rng, (0, 0, 0.16))
    if letter == "A":
        strokes = [[(0, 1), (0.5 - top, 0), (0.5 + top, 0), (1, 1)]]
        strokes += [[(0.5 - bar / 2, bar), (0.5 + bar / 2, bar)]]
        strokes += [[(x - foot, 1), (x + foot, 1)] for x in (0, 1)]
    else:
        waist, turn, bow = bar - 0.18, np.linspace(0, np.pi, 9), rng.uniform(0.15, 0.45)
        strokes = [[(0, 0), (0, 1)]]
        for low, high, wide in ((0, waist, rng.uniform(0.75, 0.9)), (waist, 1, 0.9)):
            bowl = np.c_[
                wide - bow + bow * np.sin(turn), low + (high - low) * (1 - np.cos(turn)) / 2
            ]
            strokes += [[(-foot * (low == 0), low), *bowl, (-foot * (high == 1), high)]]
    return strokes


def type_set(text, rng):
    """In Pillow's font or one of OpenCV's, in any weight, and cut close to its ink."""
    if rng.random() < 0.5:
        return lettering(text, 64, pick(rng, (0, 0, 1, 2, 4)))
    glyphs, face = np.zeros((120, 70 * len(text) + 40), np.uint8), pick(rng, (0, 1, 2, 3, 4))
    cv2.putText(glyphs, text, (20, 80), face, 2, 255, pick(rng, (1, 3, 5, 8)), cv2.LINE_AA)
    return glyphs[window_of(glyphs > 0, 0)]


def _glyphs(text, height, rng):
    font = rng.integers(3 if text in LETTERS else 2)
    if height < 15 and rng.random() < 0.45:  # Small type is often one pixel wide, and not smoothed.
        if font < 2:
            return np.uint8(255) * (lettering(text, height * 1.4) > rng.uniform(70, 120))
        size = np.array([round(height * rng.uniform(0.6, 0.85)), round(height) - 1])
        strokes = [np.rint(np.multiply(x, size)).astype(np.int32) + 2 for x in _strokes(text, rng)]
        return cv2.polylines(np.zeros(size[::-1] + 5, np.uint8), strokes, False, 255)[1:-1, 1:-1]
    glyph = type_set(text, rng)
    if font == 2:
        glyph, weight = np.zeros((110, 110), np.uint8), rng.uniform(4, 15)
        for stroke in _strokes(text, rng):
            width = weight * rng.uniform(0.7, 1)
            polygon(glyph, np.multiply(stroke, (50, 60)) + 25, width, close=False)
    x, y, across, down = cv2.boundingRect(glyph)
    size = max(3, round(height * across / down * between(rng, 0.85, 1.2))), round(height)
    small = cv2.resize(glyph[y : y + down, x : x + across], size, interpolation=cv2.INTER_AREA)
    return cv2.convertScaleAbs(small, alpha=255 / max(small.max(), 1))


def _write(image, text, centre, height, rng, ink=None, tag=None):
    """With no `ink`, it is light, dark or red, on a tag, outlined, or straight on the scene."""
    glyph, cover = _glyphs(text, height, rng), sheet(image)
    shift = np.c_[np.eye(2), np.rint(centre - size_of(glyph) / 2)]
    cover = cv2.warpAffine(glyph, shift, cover.shape[::-1])
    if ink is None:
        under = image[int(centre[1]) % len(image), int(centre[0]) % image.shape[1]].mean()
        plain = BLACK if under > 128 else WHITE
        styles = [(WHITE, BLACK), (BLACK, WHITE), (WHITE, _red(rng)), (_red(rng), WHITE)]
        ink, tag = pick(rng, [*styles, (_red(rng), None), (_red(rng), None), (plain, None)])
    if tag is not None and rng.random() < 0.2:
        lay(image, cv2.dilate(cover, None, iterations=1 + int(height // 12)), tag)
    elif tag is not None:
        half = size_of(glyph) / 2 + height * rng.uniform(0.08, 0.45, 2)
        corners = (
            centre + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)] + rng.normal(0, height / 20, 2)
        )
        lay(image, polygon(sheet(image), corners), tag, pick(rng, (1, 1, 1, 0.7)))
    lay(image, cover, ink)


def _ring(image, centre, radius, width, colour, opacity=1):
    y, x = np.ogrid[: len(image), : image.shape[1]]
    away = np.hypot(np.float32(x + 0.5 - centre[0]), np.float32(y + 0.5 - centre[1]))
    lay(
        image, np.uint8(255 * (width / 2 + 0.5 - np.abs(away - radius)).clip(0, 1)), colour, opacity
    )


def _lookalike(image, centre, scale, rng):
    """A red disc, box, triangle or arc, a faint or a large ring, a word, or a large letter."""
    radius, kind = scale * between(rng, 3, 16), rng.integers(7)
    outline = around(
        centre, [radius] * (40, 4, 3, 40)[kind % 4], pick(rng, (np.pi / 4, rng.random() * 7))
    )
    if kind < 3:
        lay(image, polygon(sheet(image), outline, kind and pick(rng, (0, 2 * scale))), _red(rng))
    elif kind == 3:
        lay(
            image,
            polygon(sheet(image), outline[: rng.integers(8, 22)], 2 * scale, close=False),
            _red(rng),
        )
    elif kind == 4:
        _ring(image, centre, radius, 2.5 * scale, _red(rng), rng.uniform(0.1, 0.35))
    elif kind == 5:
        word = "".join(
            rng.choice([*"AABB", *string.ascii_uppercase.replace("O", "")], rng.integers(3, 7))
        )
        _write(image, word, centre, scale * between(rng, 6, 22), rng)
    else:
        _write(image, pick(rng, "ABB8R"), centre, scale * between(rng, 40, 70), rng)


def _mark(image, centre, scale, rng):
    """A ring with a letter in it or beside it. Gives what the network should find, and where."""
    letter, turn = pick(rng, ("A", "B", "A", "B", pick(rng, OTHERS))), rng.uniform(0, 7)
    radius, height = scale * between(rng, 3.6, 12), scale * between(rng, 8, 24)
    width, style = np.clip(radius * between(rng, 0.12, 0.5), 1.2, 4 * scale), rng.random()
    offset = np.array([np.cos(turn), np.sin(turn)]) * (radius + height * rng.uniform(0.7, 1.5))
    ink = tag = None
    if style < 0.2:  # As BLINK has them.
        radius, width, height = scale * np.array([4.6, 2.2, 9.5]) * rng.uniform(0.9, 1.1, 3)
        offset, ink, tag = scale * np.array([0.5, -23.5]), WHITE, BLACK
    elif style < 0.35:
        radius = scale * between(rng, 7, 13)
        offset, height, width = 0 * offset, radius * rng.uniform(1, 1.3), min(width, 2.5 * scale)
        ground, ink = pick(
            rng, [(WHITE, BLACK), (WHITE, _red(rng)), (_red(rng), WHITE), (None, _red(rng))]
        )
        if ground is not None:
            _ring(image, centre, 0, 2 * radius, ground)
    elif style < 0.45:
        _ring(image, centre, radius, width + 2 * scale, pick(rng, (WHITE, BLACK)))
    elif style < 0.52:
        _ring(image, centre, 0, radius / 2, _red(rng))
    has_ring = not offset.any() or rng.random() < 0.85
    if has_ring:
        _ring(image, centre, radius, width, _red(rng))
    _write(image, letter, centre + offset, height, rng, ink, tag)
    return [(RING, centre)] * has_ring + [
        (LETTERS[x], centre + offset) for x in LETTERS if x == letter
    ]


def lettered(seed):
    """A picture, how often it is to be halved, and the kind and 0–1 place of each thing to find."""
    rng = np.random.default_rng(seed)
    halvings = int(rng.random() < 0.15)
    scale, side = 2**halvings, 2**halvings * SIDE
    tiles = pick(rng, (1, 2, 2, 4))  # Real scenes are busier than our few photos.
    parts = [scenery.scene(rng, SIDE / tiles**0.5, 0) for _ in range(tiles**2)]
    parts = [resize(part, side // tiles, side // tiles) for part in parts]
    image = np.vstack([np.hstack(parts[row::tiles]) for row in range(tiles)])
    for _ in range(rng.integers(4)):
        pick(rng, scenery.THINGS)(image, rng, 0)
    centres = []
    for centre in rng.uniform(0, side, (4 * MARKS, 2)):
        if all(np.hypot(*(centre - other)) > 42 * scale for other in centres):
            centres.append(centre)
    for centre in centres[MARKS:]:
        _lookalike(image, centre, scale, rng)
    places = [x for centre in centres[:MARKS] for x in _mark(image, centre, scale, rng)]
    if rng.random() < 0.5:
        image = decode(encode(image, ".jpg", int(rng.integers(60, 96))))
    stretch = between(rng, 0.8, 1.25) if rng.random() < 0.3 else 1
    size = side * pick(rng, (1, between(rng, 0.78, 1.3))) * np.array([stretch, 1 / stretch])
    image = resize(image, *size.astype(int))
    for spoil in (damage.grainy, damage.compressed, lambda x, _: blur(x, 0.6)):
        image = spoil(image, rng) if rng.random() < 0.3 else image
    return image, halvings, [(kind, at / side) for kind, at in places]
