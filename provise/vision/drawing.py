"""Draw shapes with smooth edges. Points are (x, y) in 0–1, and the image is changed in place."""

import cv2
import numpy as np

from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import to_rgb
from provise.vision.images import RGB

_SHIFT = 4  # OpenCV takes fractions of a pixel as this many binary places.


def _fixed(image: Array, points: Array) -> Array:
    return np.asarray(np.rint((points * size_of(image) - 0.5) * 2**_SHIFT), np.int32)


def fill(image: RGB, polygon: Array, colour: str, opacity: float = 1) -> None:
    layer = image if opacity == 1 else image.copy()
    cv2.fillPoly(layer, [_fixed(image, polygon)], to_rgb(colour), cv2.LINE_AA, _SHIFT)
    if opacity != 1:
        cv2.addWeighted(layer, opacity, image, 1 - opacity, 0, dst=image)


def stroke(image: RGB, points: Array, colour: str, width: float, *, close: bool = False) -> None:
    """`width` is a share of the image's side."""
    pixels = max(1, round(width * side_of(image)))
    cv2.polylines(
        image, [_fixed(image, points)], close, to_rgb(colour), pixels, cv2.LINE_AA, _SHIFT
    )


def around(image: Array, centre: Array, radii: Array) -> Array:
    """A polygon with a corner at each radius, a share of the image's side, starting upwards."""
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    offsets = np.c_[np.sin(angles), -np.cos(angles)] * radii[:, None]
    return np.asarray(centre + offsets * side_of(image) / size_of(image))


def circle(image: Array, centre: Array, radius: float) -> Array:
    return around(image, centre, np.full(40, radius))


def box(centre: Array, half: Array) -> Array:
    return np.asarray(centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half)


def region(polygon: Array, like: Array) -> Array:
    """The pixels of an image that a polygon covers."""
    sheet = np.zeros(like.shape[:2], np.uint8)
    return cv2.fillPoly(sheet, [_fixed(like, polygon)], 1, cv2.LINE_8, _SHIFT).view(bool)


def crossed(points: Array, like: Array) -> Array:
    """The pixels of an image that a path runs over. It cannot slip between two that touch."""
    size = size_of(like)
    pixels = (points * size).clip(0, size - 1).astype(np.int32)
    sheet = np.zeros(like.shape[:2], np.uint8)
    return cv2.polylines(sheet, [pixels], False, 1, 1, cv2.LINE_4).view(bool)
