"""The room around every scene: a tiled floor that takes shadows, and four unlike walls."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from provise.benchmarks.synth.scene import Floats, FurnishedRoom, Pixels, Rgb, Thing, heading

HALF_WIDTH = 4.0
CEILING = 3.5
TILE = 0.5
SUN = np.array([0.36, -0.27, 0.893])  # A unit vector, high so that shadows stay by their objects.

_TEXELS = 112  # A metre.
_CONTACT = 0.05  # Metres above the floor.
_SIDE = round(2 * HALF_WIDTH * _TEXELS)
_FLOORS = (
    ((208, 170, 124), (186, 146, 104)),
    ((214, 174, 144), (190, 146, 118)),
    ((186, 150, 116), (164, 128, 98)),
)
_WALLS = ((150, 196, 190), (232, 186, 160), (176, 182, 220), (224, 212, 146), (176, 204, 150))
_DESIGNS = 4  # For each colour of wall. Few, since each is drawn once and kept.
_ACCENTS = ((70, 110, 130), (176, 104, 84), (214, 170, 84), (104, 136, 96), (128, 100, 140))
_TRIM, _WOOD, _SKY = (242, 234, 218), (128, 92, 66), (178, 214, 236)


@dataclass(frozen=True, eq=False)
class Face:
    """A rectangle seen from inside. Its RGBA texture starts at `corner` and spans two edges."""

    corner: Floats
    across: Floats
    down: Floats
    texture: Pixels


def _filled(height: int, width: int, colour: Rgb) -> Pixels:
    texel = np.array([*colour, 0], np.uint8).view(np.uint32)[0]
    return np.full((height, width, 1), texel).view(np.uint8)


def _patch(wall: Pixels, left: float, low: float, wide: float, high: float, colour: Rgb) -> None:
    top_left = round(left * _TEXELS), round((CEILING - low - high) * _TEXELS)
    bottom_right = round((left + wide) * _TEXELS), round((CEILING - low) * _TEXELS)
    cv2.rectangle(wall, top_left, bottom_right, colour, cv2.FILLED)


def _door(wall: Pixels, left: float, rng: np.random.Generator) -> None:
    colour = _ACCENTS[rng.integers(len(_ACCENTS))]
    _patch(wall, left, 0, 1.0, 2.0, _TRIM)
    _patch(wall, left + 0.07, 0, 0.86, 1.93, colour)
    for low in (0.15, 1.05):
        _patch(wall, left + 0.22, low, 0.56, 0.7, _TRIM)
        _patch(wall, left + 0.24, low + 0.02, 0.52, 0.66, colour)
    _patch(wall, left + 0.78, 0.92, 0.11, 0.04, _TRIM)


def _window(wall: Pixels, left: float, rng: np.random.Generator) -> None:
    low = rng.uniform(0.3, 0.6)
    _patch(wall, left, low, 1.2, 1.2, _TRIM)
    for x in (0.06, 0.63):
        for z in (0.06, 0.63):
            _patch(wall, left + x, low + z, 0.51, 0.51, _SKY)


def _bookcase(wall: Pixels, left: float, rng: np.random.Generator) -> None:
    shelves = int(rng.integers(2, 5))
    _patch(wall, left, 0, 1.2, 0.4 * shelves + 0.08, _WOOD)
    for low in 0.08 + 0.4 * np.arange(shelves):
        _patch(wall, left + 0.05, low, 1.1, 0.34, (84, 60, 46))
        for book in range(rng.integers(5, 11)):
            colour = (_ACCENTS + _WALLS)[rng.integers(10)]
            _patch(wall, left + 0.07 + 0.105 * book, low, 0.08, rng.uniform(0.2, 0.3), colour)


def _hanging(wall: Pixels, left: float, rng: np.random.Generator) -> None:
    _patch(wall, left, 0.3, 1.1, 1.1, _WOOD)
    for stripe, accent in enumerate(rng.permutation(len(_ACCENTS))):
        _patch(wall, left + 0.05, 0.35 + 0.2 * stripe, 1.0, 0.2, _ACCENTS[accent])


@cache
def _wall(colour: Rgb, design: int) -> Pixels:
    rng = np.random.default_rng([*colour, design])
    wall = _filled(round(CEILING * _TEXELS), _SIDE, colour)
    _patch(wall, 0, 0, 2 * HALF_WIDTH, 0.12, _TRIM)
    for bay, which in enumerate(rng.permutation(4)):
        furnish = (_door, _window, _bookcase, _hanging)[which]
        furnish(wall, 2 * bay + rng.uniform(0.1, 0.7), rng)
    return wall


def _floor(rng: np.random.Generator) -> Pixels:
    count = round(2 * HALF_WIDTH / TILE)
    tones = np.array(_FLOORS[rng.integers(len(_FLOORS))])
    tiles = np.zeros((count, count, 4), np.uint8)
    # No two tiles are quite alike, so that views can be registered by the floor alone.
    shades = rng.uniform(0.95, 1.05, (count, count, 1))
    tiles[..., :3] = tones[np.indices((count, count)).sum(0) % 2] * shades
    side = _SIDE // count
    return tiles.view(np.uint32).repeat(side, 1).repeat(side, 0).view(np.uint8)


def _cast_shadow(floor: Pixels, thing: Thing) -> None:
    hulls = [part.hull() for part in thing.parts()]
    spots = [(h[:, :2] - h[:, 2:] * SUN[:2] / SUN[2] + HALF_WIDTH) * _TEXELS for h in hulls]
    # A dark rim where it touches the floor keeps a thing from seeming to float.
    feet = [(h[h[:, 2] < _CONTACT, :2] + HALF_WIDTH) * _TEXELS for h in hulls]
    every, blur = np.vstack(spots + feet), 7
    left, top = np.clip(every.min(0) - blur, 0, _SIDE - 1).astype(int)
    right, bottom = np.clip(every.max(0) + blur, 1, _SIDE).astype(int)
    light = np.full((bottom - top, right - left), 255, np.uint8)
    for patches, level in ((spots, 176), (feet, 130)):
        for patch in filter(len, patches):
            polygon = cv2.convexHull(np.rint(patch - 0.5 - (left, top)).astype(np.int32))
            cv2.fillConvexPoly(light, polygon, level)
            cv2.polylines(light, [polygon], True, level, 2)
    soft = cv2.cvtColor(cv2.GaussianBlur(light, (blur, blur), 0), cv2.COLOR_GRAY2RGBA)
    under = floor[top:bottom, left:right]
    under[:] = cv2.multiply(under, soft, scale=1 / 255)


@lru_cache(maxsize=4)  # The views of one scene follow one another.
def faces(scene: FurnishedRoom) -> tuple[Face, ...]:
    rng = np.random.default_rng(scene.decor)
    floor = _floor(rng)
    for thing in scene.things:
        _cast_shadow(floor, thing)
    x, y, z = np.diag([2 * HALF_WIDTH, 2 * HALF_WIDTH, CEILING])
    found = [Face(-(x + y) / 2, x, y, floor), Face(z - (x + y) / 2, x, y, _filled(2, 2, _TRIM))]
    for side, paint in enumerate(rng.permutation(len(_WALLS))[:4]):
        out, right = (np.array([*HALF_WIDTH * heading(90 * s), 0]) for s in (side, side - 1))
        wall = _wall(_WALLS[paint], int(rng.integers(_DESIGNS)))
        found.append(Face(out - right + z, 2 * right, -z, wall))
    return tuple(found)
