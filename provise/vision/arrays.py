"""Array types, and the few OpenCV operations that every reader of pixels needs."""

from functools import lru_cache
from math import log2
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.vision.amounts import TRACE
from provise.vision.images import resize
from provise.vision.once import once_per_image

Array = NDArray[Any]  # OpenCV's annotations say no more than this of what it returns.
Bits = NDArray[Any]  # Height × width, boolean.
SMALL = 112  # The side of a thumbnail that keeps a scene's things, and loses its texture.


@once_per_image
def with_area(image: Array, side: int, *, enlarge: bool = False) -> Array:
    """Scale to about `side`² pixels. Bounding the area keeps a panorama's short side readable."""
    height, width = image.shape[:2]
    scale = side / side_of(image)
    if not enlarge:  # Halving is much the quickest ratio, so it is taken if it comes close.
        halvings = 2.0 ** round(log2(scale))
        scale = min(1, halvings if abs(halvings / scale - 1) < TRACE else scale)
    return resize(image, max(1, round(width * scale)), max(1, round(height * scale)))


def every(image: Array, step: int) -> Array:
    """Every so many pixels. OpenCV copies them many times faster than NumPy."""
    size = [-(-length // step) for length in image.shape[1::-1]]
    return cv2.resize(image.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(image.dtype)


def size_of(image: Array) -> Array:
    """Width and height, to scale (x, y) points by."""
    return np.array(image.shape[1::-1], float)


def side_of(image: Array) -> float:
    """The side of a square of the same area: the unit for lengths that scale with an image."""
    return float((image.shape[0] * image.shape[1]) ** 0.5)


def share(bits: Bits) -> float:
    """Ten times as quick as their mean."""
    return float(np.count_nonzero(bits) / bits.size)


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


@once_per_image
def grey(rgb: Array) -> Array:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def lab(rgb: Array) -> Array:
    """CIELAB in bytes: lightness runs to 255, and 128 is neutral on the other two axes."""
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)


@once_per_image
def chroma(rgb: Array) -> Array:
    """The largest channel less the smallest: 0 for grey, 255 for a pure colour."""
    red, green, blue = cv2.split(rgb)
    return cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))


def largest(rgb: Array) -> Array:
    """Each pixel's largest channel."""
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green), blue)


@lru_cache(64)
def square(radius: float) -> Array:
    return np.ones((2 * round(radius) + 1,) * 2, np.uint8)


def roughness(rgb: Array, radius: int = 1) -> Array:
    """By how many levels the colours within some radius of each pixel differ."""
    return largest(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, square(radius)))


def grown(bits: Bits, radius: float) -> Bits:
    return cv2.dilate(bits.view(np.uint8), square(radius)).view(bool)


def shrunk(bits: Bits, radius: float) -> Bits:
    return cv2.erode(bits.view(np.uint8), square(radius)).view(bool)


def opened(bits: Bits, radius: float) -> Bits:
    """Without whatever is thinner than twice the radius."""
    return grown(shrunk(bits, radius), radius)


def closed(bits: Bits, radius: float) -> Bits:
    """Without gaps that are narrower than twice the radius."""
    return shrunk(grown(bits, radius), radius)


def without_holes(bits: Bits) -> Bits:
    edges, _ = cv2.findContours(bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(np.zeros(bits.shape, np.uint8), edges, -1, 1, cv2.FILLED).view(bool)


def hull_of(bits: Bits) -> Bits:
    edges, _ = cv2.findContours(bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.convexHull(np.vstack(edges))
    return cv2.fillPoly(np.zeros(bits.shape, np.uint8), [corners], 1).view(bool)


def depth_inside(bits: Bits) -> Array:
    """Each pixel's distance to the nearest one outside. The image's edge counts as outside."""
    padded = cv2.copyMakeBorder(bits.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    return cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_5)[1:-1, 1:-1]


def window_of(bits: Bits, margin: int) -> tuple[slice, slice]:
    """The rows and columns that hold some pixels, with a margin."""
    x, y, width, height = cv2.boundingRect(bits.view(np.uint8))
    rows = slice(max(0, y - margin), y + height + margin)
    return rows, slice(max(0, x - margin), x + width + margin)


def correlation(first: Array, second: Array) -> float:
    """Pearson's correlation, or 0 where either side is constant."""
    if first.size < 2:
        return 0.0
    first, second = (first - first.mean()).ravel(), (second - second.mean()).ravel()
    scale = float(first @ first) * float(second @ second)
    return float(first @ second) / scale**0.5 if scale > 1e-6 else 0.0
