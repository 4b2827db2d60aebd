"""What generators do to a picture besides answering. Each function returns a new image."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from provise.vision.arrays import Array, blur, side_of, size_of
from provise.vision.colour import EDGE, to_rgb
from provise.vision.frames import Rect
from provise.vision.images import RGB, decode, encode, resize

MIDDLE = Rect(0.4, 0.4, 0.6, 0.6)
LARGEST_SIDE = 1024  # Generators return about a million pixels.
MOST_STRETCH = 1.5  # From a photo's 3:2 to a square.
MOST_CROP = 0.12  # Of each edge: from 4:3 to a square.
MOST_WARP = 0.012  # Of the width and height.
_BARS = (0, 128, 255)


def _scaled(image: RGB, factors: Array | float) -> RGB:
    width, height = np.rint(size_of(image) * factors).clip(1).astype(int).tolist()
    return resize(image, width, height)


def as_bytes(values: Array) -> RGB:
    return np.asarray(np.rint(values).clip(0, 255), np.uint8)


def _either_way(rng: Generator, least: float, most: float) -> float:
    return float(rng.choice((-1, 1)) * rng.uniform(least, most))


def resized(image: RGB, rng: Generator) -> RGB:
    """Another size, from 0.7 to 2 times."""
    largest = float(np.clip(LARGEST_SIDE / side_of(image), 0.9, 2))
    return _scaled(image, 0.7 * (largest / 0.7) ** rng.random())


def stretched(image: RGB, rng: Generator) -> RGB:
    """Another aspect, with nothing cut off."""
    ratio = MOST_STRETCH ** _either_way(rng, 0.25, 1)
    return _scaled(image, np.array([ratio**0.5, ratio**-0.5]))


def barred(image: RGB, rng: Generator) -> RGB:
    """Bars on two sides, or a border on all four.

    They never have the colour of the picture's own edge: nobody could tell that from a stretch.
    """
    edges = [np.median(edge) for edge in (image[0], image[-1], image[:, 0], image[:, -1])]
    seen = [level for level in _BARS if np.abs(np.subtract(edges, level)).min() > EDGE]
    level = int(rng.choice(seen or _BARS))
    thickness = rng.uniform(0.04, 0.16) * side_of(image)
    x, y = (round(share * thickness) for share in [(1, 0), (0, 1), (0.4, 0.4)][rng.integers(3)])
    return np.asarray(cv2.copyMakeBorder(image, y, y, x, x, cv2.BORDER_CONSTANT, value=[level] * 3))


def cropped(image: RGB, rng: Generator, keep: Rect = MIDDLE) -> RGB:
    """Some of each edge cut off, but nothing of `keep`."""
    left, top, right, bottom = rng.random(4) * keep.margins.clip(0, MOST_CROP)
    return image[Rect(left, top, 1 - right, 1 - bottom).window(image)].copy()


def zoomed(image: RGB, rng: Generator, keep: Rect = MIDDLE) -> RGB:
    """Zoomed and shifted at the same size, with `keep` in view. A bared edge is smeared over."""
    extent = max(rng.uniform(0.87, 1.05), *keep.extent)
    origin = (1 - extent) * rng.random(2) + rng.uniform(-0.025, 0.025, 2)
    origin = origin.clip(keep.origin + keep.extent - extent, keep.origin)
    matrix = np.c_[np.eye(2), -origin * size_of(image)] / extent
    size = image.shape[1::-1]
    return np.asarray(cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE))


def warped(image: RGB, rng: Generator, keep: Rect = MIDDLE) -> RGB:
    """As if redrawn: each part lies a little off its place. All stays in view, `keep` included."""
    height, width = image.shape[:2]
    knots = rng.uniform(-MOST_WARP, MOST_WARP, (6, 6, 2)) * size_of(image)
    places = cv2.resize(knots.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    x = places[..., 0] + np.arange(width, dtype=np.float32)
    y = places[..., 1] + np.arange(height, dtype=np.float32)[:, None]
    return np.asarray(cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def drifted(image: RGB, rng: Generator) -> RGB:
    """Another saturation, white balance, contrast and gamma."""
    saturation = rng.uniform(0.8, 1.2)
    mixed = cv2.transform(image, saturation * np.eye(3) + (1 - saturation) / 3)
    levels = np.linspace(0, 1, 256)[:, None] ** rng.uniform(0.85, 1.18)
    gains = rng.uniform(0.86, 1.04) * rng.uniform(0.95, 1.05, 3)
    return np.asarray(cv2.LUT(mixed, as_bytes(255 * levels * gains + rng.uniform(-6, 16))[None]))


def blurred(image: RGB, rng: Generator) -> RGB:
    return blur(image, rng.uniform(0.001, 0.003) * side_of(image))


def grainy(image: RGB, rng: Generator) -> RGB:
    return as_bytes(image + rng.standard_normal(image.shape, np.float32) * rng.uniform(2, 8))


def compressed(image: RGB, rng: Generator) -> RGB:
    """Through JPEG or WebP, at a quality from 45 to 85."""
    suffix = ".webp" if rng.random() < 0.25 else ".jpg"
    return decode(encode(image, suffix, int(rng.integers(45, 86))))


def worn(image: RGB, rng: Generator) -> RGB:
    """Colour drift, another size and compression: the usual damage, which moves nothing."""
    return compressed(resized(drifted(image, rng), rng), rng)


def off_shade(colour: str, rng: Generator) -> str:
    """The colour that a generator might use when it is asked for this one."""
    hue, saturation, value = colorsys.rgb_to_hsv(*np.divide(to_rgb(colour), 255))
    hue = (hue + rng.uniform(-10, 10) / 360) % 1
    paler, darker = rng.uniform(0.78, 0.98, 2)
    shade = colorsys.hsv_to_rgb(hue, saturation * paler, value * darker)
    return "#" + as_bytes(np.multiply(shade, 255)).tobytes().hex().upper()


def blank(like: RGB, rng: Generator) -> RGB:
    """Black, white, grey or any one colour."""
    colours = [*((level,) * 3 for level in _BARS), rng.integers(0, 256, 3)]
    return np.full_like(like, colours[rng.integers(len(colours))])


def unrelated(like: RGB, rng: Generator) -> RGB:
    """A heap of dull discs of all sizes, which has a photo's statistics and shows nothing."""
    image, count = np.full_like(like, 128), 500
    centres = rng.random((count, 2)) * size_of(like)
    radii = 0.2 * side_of(like) / np.sqrt(1 + np.arange(count) / 4)
    colours = rng.uniform(40, 215, (count, 1)) + rng.uniform(-28, 28, (count, 3))
    for centre, radius, colour in zip(centres.astype(int).tolist(), radii, colours, strict=True):
        cv2.circle(image, centre, round(radius), colour.tolist(), cv2.FILLED)
    return blur(image, 0.8)
