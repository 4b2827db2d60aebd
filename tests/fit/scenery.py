"""Scenes, and the things in them that have a mark's colour. None of it is paint."""

import colorsys
from functools import cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from provise.benchmarks.synth.package import TASKS, make_item
from provise.vision.arrays import blur, depth_inside, side_of, size_of, with_area
from provise.vision.images import load, resize

PHOTOS = (
    *("astronaut.png", "coffee.png", "motorcycle_left.png") * 3,
    *("chelsea.png", "rocket.jpg") * 2,
    *("ihc.png", "retina.jpg", "hubble_deep_field.jpg", "camera.png", "brick.png"),
)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def pick(rng, items):
    return items[rng.integers(len(items))]


def between(rng, low, high):
    """Evenly on a log scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def rgb(hue, saturation, value):
    return 255 * np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value), np.float32)


def waves(shape, rng, knots):
    """A smooth random field, from about -1 to 1."""
    field = rng.uniform(-1, 1, (knots, knots)).astype(np.float32)
    return cv2.resize(field, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def sheet(like):
    return np.zeros(like.shape[:2], np.uint8)


def place(like, rng, margin=0.08):
    return rng.uniform(margin, 1 - margin, 2) * size_of(like)


def polygon(cover, points, width=0, *, close=True):
    """Filled, or outlined with a line of some width."""
    fixed = [np.rint(np.asarray(points) * 16).astype(np.int32)]
    if width:
        return cv2.polylines(cover, fixed, close, 255, max(1, round(width)), cv2.LINE_AA, 4)
    return cv2.fillPoly(cover, fixed, 255, cv2.LINE_AA, 4)


def around(centre, radii, turn=0.0, squeeze=1.0):
    angles = turn + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return centre + np.c_[np.sin(angles) * squeeze, -np.cos(angles)] * np.asarray(radii)[:, None]


def lump(rng, centre, radius, roughness=0.3):
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    bumps = sum(
        rng.uniform(0, 2 * roughness / n) * np.sin(n * turn + rng.uniform(0, 7))
        for n in (2, 3, 4, 6, 9)
    )
    return around(centre, radius * (1 + bumps).clip(0.2), squeeze=between(rng, 0.6, 1.6))


def curve(like, rng, start=None):
    start, end = place(like, rng) if start is None else start, place(like, rng)
    along = np.linspace(0, 1, 60)[:, None]
    sway = sum(rng.uniform(-0.3, 0.3) / n * np.sin(n * np.pi * along) for n in (1, 2, 3))
    return start + (end - start) * along + (end - start)[::-1] * (1, -1) * sway


def lay(image, cover, colour, opacity=1.0):
    """Blend in place. `colour` may be a function of the cover and the scene, in their window."""
    x, y, width, height = cv2.boundingRect(cover)
    if width:
        window = np.s_[y : y + height, x : x + width]
        under = image[window].astype(np.float32)
        over = colour(cover[window], under) if callable(colour) else np.float32(colour)
        alpha = cover[window][..., None] * np.float32(opacity / 255)
        image[window] = (under + alpha * (over - under)).clip(0, 255)


def rounded(cover, rng, reach=None):
    """How a raised shape faces a lamp, from -1 to 1. With a `reach`, only its rim slopes."""
    depth = depth_inside(cover > 127)
    depth = (depth / max(1.0, reach or float(depth.max()))).clip(0, 1)
    height = blur(np.pad(np.sqrt(1 - (1 - depth) ** 2), 1), 1)
    down, across = (slope[1:-1, 1:-1] for slope in np.gradient(height))
    angle = float(rng.uniform(0, 2 * np.pi))
    facing = across * np.float32(np.cos(angle)) + down * np.float32(np.sin(angle))
    return (facing / (np.percentile(np.abs(facing), 90) + 1e-3)).clip(-1, 1), height[1:-1, 1:-1]


def lit(colour, rng, shadow, gloss=0.0, texture=0.0):
    """The colouring of a rounded thing."""

    def colouring(cover, _under):
        facing, height = rounded(cover, rng)
        light = (0.55 * height + 0.45 * (facing + 1) / 2 + 0.2).clip(0, 1)
        shine = gloss * 255 * (height * (1 - np.abs(facing - 0.35))).clip(0, 1) ** 14
        light = 1 - shadow * (1 - light)
        for knots in (4, max(5, len(cover) // 5)) if texture else ():
            light = light * (1 + texture * waves(cover.shape, rng, knots))
        return light[..., None] * colour + shine[..., None]

    return colouring


@cache
def _photo(name):
    return load(Path(str(files("skimage.data"))) / name)


@cache
def _room(number):
    return make_item(900, TASKS[number % len(TASKS)], number).views[0]


def recoloured(image, rng, hue):
    """Turned so that one of its vivid parts has about this hue."""
    hues, saturation, value = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2HSV))
    vividness = (saturation[::8, ::8] / 255 * value[::8, ::8]).ravel() ** 2 + 1e-3
    own = rng.choice(hues[::8, ::8].ravel(), p=vividness / vividness.sum())
    turn = (np.arange(256) - int(own) + round(hue / 2 + rng.normal(0, 5))) % 180
    saturation = cv2.convertScaleAbs(saturation, alpha=rng.uniform(0.7, 1.5))
    turned = cv2.merge([cv2.LUT(hues, turn.astype(np.uint8)), saturation, value])
    return cv2.cvtColor(turned, cv2.COLOR_HSV2RGB)


def _cut(image, rng, size, least=0.45):
    full = size_of(image)
    width, height = (size * (full / size).min() * rng.uniform(least, 1)).astype(int).clip(2)
    x, y = (rng.random(2) * (full - (width, height))).astype(int)
    return resize(image[y : y + height, x : x + width][:, :: pick(rng, (1, -1))].copy(), *size)


def photo(rng, size, hue):
    image = _cut(_photo(pick(rng, PHOTOS)), rng, size)
    return recoloured(image, rng, hue if rng.random() < 0.25 else rng.uniform(0, 360))


def room(rng, size, hue):
    image = _cut(_room(int(rng.integers(28))), rng, size, 0.8)
    return recoloured(image, rng, hue) if rng.random() < 0.4 else image


def diagram(rng, size, hue):
    """A grid, a maze or a figure, with flat shapes and letters, some in the mark's colour."""
    grounds = [WHITE] * 4 + [BLACK, rgb(rng.uniform(0, 360), rng.random(), rng.uniform(0.5, 1))]
    ground = pick(rng, grounds)
    image = np.full((size[1], size[0], 3), ground, np.uint8)
    ink = (int(rng.uniform(0, 170) if np.mean(ground) > 110 else rng.uniform(150, 255)),) * 3
    step, width = round(size.max() / between(rng, 4, 24)), round(between(rng, 1, 6))
    kept = pick(rng, (0, 0.5, 0.5, 1))
    for x, y, way in np.ndindex(size[0] // step + 1, size[1] // step + 1, 2):
        if rng.random() < kept:
            end = (x + way) * step, (y + 1 - way) * step
            cv2.line(image, (x * step, y * step), end, ink, width)
    for _ in range(rng.integers(3, 12)):
        centre, radius = place(image, rng), between(rng, 0.012, 0.07) * side_of(image)
        own = hue if rng.random() < 0.15 else rng.uniform(0, 360)
        colour = pick(rng, (ink, rgb(own, rng.uniform(0.6, 1), rng.uniform(0.6, 1))))
        outline = around(centre, [radius] * pick(rng, (3, 4, 6, 40, 40)), np.pi / 4)
        lay(image, polygon(sheet(image), outline, pick(rng, (0, 0, 2))), colour)
        if rng.random() < 0.4:
            at = (centre + np.array([-5, 5])).astype(int).tolist()
            cv2.putText(image, pick(rng, "ABCDE"), at, 0, 0.5, ink, 1, cv2.LINE_AA)
    return image


def scene(rng, side, hue):
    aspect = pick(rng, (1, 1, 4 / 3, 3 / 2, 16 / 9, 3 / 4))
    size = np.rint(side * np.array([aspect**0.5, aspect**-0.5])).astype(int)
    return pick(rng, (photo,) * 6 + (room, diagram, diagram))(rng, size, hue).copy()


def _natural(rng, hue):
    return rgb(hue + rng.normal(0, 11), rng.uniform(0.45, 1), rng.uniform(0.4, 1))


def _outline_of_a_thing(image, rng):
    centre, radius = place(image, rng, 0), between(rng, 0.01, 0.16) * side_of(image)
    return polygon(sheet(image), lump(rng, centre, radius, rng.uniform(0.15, 0.6)))


def lumpy_thing(image, rng, hue):
    colouring = lit(
        _natural(rng, hue), rng, rng.uniform(0.2, 0.9), rng.random() ** 3, between(rng, 0.02, 0.25)
    )
    lay(image, blur(_outline_of_a_thing(image, rng), between(rng, 0.4, 1.5)), colouring)


def photographed_thing(image, rng, hue):
    """The parts of a piece of a photo that have the hue, with their own outlines and light."""
    size = np.rint(size_of(image) * rng.uniform(0.2, 0.7, 2)).astype(int)
    piece = recoloured(_cut(_photo(pick(rng, PHOTOS[:13])), rng, size, 0.25), rng, hue)
    hues, saturation, _ = cv2.split(cv2.cvtColor(piece, cv2.COLOR_RGB2HSV))
    own = (np.abs((2.0 * hues - hue + 180) % 360 - 180) < 25) & (saturation > rng.uniform(90, 190))
    cover = cv2.dilate(cv2.medianBlur(own * np.uint8(255), 5), None, iterations=rng.integers(3))
    cover &= polygon(sheet(piece), lump(rng, size / 2, size.min() / 2.2))
    x, y = (rng.random(2) * (size_of(image) - size)).astype(int)
    window = np.s_[y : y + size[1], x : x + size[0]]
    alpha = blur(cover, 0.7).astype(np.float32) / 255
    image[window] = cv2.blendLinear(piece, image[window], alpha, 1 - alpha)


def rod(image, rng, hue):
    """A straw, a rail or a cable."""
    points = curve(image, rng)[: rng.integers(8, 50)]
    points = points if rng.random() < 0.3 else points[[0, -1]]
    cover = polygon(sheet(image), points, between(rng, 2, 22), close=False)
    colouring = lit(_natural(rng, hue), rng, rng.uniform(0.3, 0.8), rng.random(), 0.15)
    lay(image, blur(cover, between(rng, 0.4, 1.3)), colouring)


def panel(image, rng, hue):
    """A wall, a sign or the side of a box: smooth, but never evenly lit."""
    half = np.array([between(rng, 0.015, 0.25) for _ in "xy"]) * side_of(image)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) + rng.normal(0, 0.3, (4, 2))
    cover = polygon(sheet(image), place(image, rng, 0) + half * corners)
    for _ in range(rng.integers(4)):
        cover &= ~_outline_of_a_thing(image, rng)
    colour, uneven = _natural(rng, hue), between(rng, 0.08, 0.35)

    def colouring(cover, _under):
        light = 1 + uneven * (waves(cover.shape, rng, 3) + 0.25 * waves(cover.shape, rng, 20))
        return light[..., None] * colour

    lay(image, blur(cover, between(rng, 0.4, 1.3)), colouring)


def glow(image, rng, hue):
    """Coloured light, from a lamp or a neon tube."""
    colour = rgb(hue + rng.normal(0, 10), rng.uniform(0.7, 1), 1)
    tube = polygon(sheet(image), curve(image, rng)[:25], between(rng, 2, 7), close=False)
    lamp = tube if rng.random() < 0.4 else _outline_of_a_thing(image, rng)
    halo = blur(with_area(lamp, 112).astype(np.float32), between(rng, 1.2, 12))
    halo = resize((halo * 255 / (halo.max() + 1)).astype(np.uint8), *image.shape[1::-1])
    lay(image, halo, colour, rng.uniform(0.3, 0.95))
    if lamp is tube:
        lay(image, blur(tube, 1), (colour + 2 * 255) / 3)


def balls(image, rng, hue):
    """Fruit or sweets, of this colour and of others."""
    centre, radius = place(image, rng), between(rng, 0.012, 0.05) * side_of(image)
    for number in range(rng.integers(2, 14)):
        colour = _natural(rng, hue if number % 3 == 1 else rng.uniform(0, 360))
        outline = lump(rng, centre + rng.normal(0, 2 * radius, 2), radius, 0.05)
        lay(image, polygon(sheet(image), outline), lit(colour, rng, 0.7, rng.random(), 0.03))


THINGS = (*[photographed_thing] * 4, lumpy_thing, lumpy_thing, rod, panel, panel, glow, balls)
