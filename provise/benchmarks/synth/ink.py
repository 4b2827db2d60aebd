"""Smooth 2-D drawing, in pixels measured from the image's top left corner."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from provise.benchmarks.synth.scene import HEIGHT, WIDTH, Pixels, Rgb

SIZE = np.array([WIDTH, HEIGHT], np.float64)
WHITE, SLATE = (255, 255, 255), (48, 62, 84)
_SHIFT = 4  # OpenCV takes fractions of a pixel as this many bits.


def _fixed(points: ArrayLike) -> NDArray[np.int32]:
    return np.asarray(np.rint((np.asarray(points) - 0.5) * 2**_SHIFT), np.int32)


def blank(colour: Rgb) -> Pixels:
    return np.tile(np.array(colour, np.uint8), (1, WIDTH, 1)).repeat(HEIGHT, 0)


def fill(image: Pixels, polygon: ArrayLike, colour: Rgb) -> None:
    cv2.fillPoly(image, [_fixed(polygon)], colour, cv2.LINE_AA, _SHIFT)


def block(image: Pixels, corner: ArrayLike, opposite: ArrayLike, colour: Rgb) -> None:
    (left, top), (right, bottom) = np.rint(np.array([corner, opposite])).astype(int).tolist()
    cv2.rectangle(image, (left, top), (right - 1, bottom - 1), colour, cv2.FILLED)


def line(image: Pixels, points: ArrayLike, colour: Rgb, width: int, closed: bool = False) -> None:
    cv2.polylines(image, [_fixed(points)], closed, colour, width, cv2.LINE_AA, _SHIFT)


def circle(image: Pixels, centre: ArrayLike, radius: int, colour: Rgb, width: int = -1) -> None:
    """A disc, or a ring if it has a width."""
    cv2.circle(image, _fixed(centre).tolist(), radius << _SHIFT, colour, width, cv2.LINE_AA, _SHIFT)


def write(image: Pixels, text: str, centre: ArrayLike, colour: Rgb, scale: float = 0.6) -> None:
    """Text centred by its ink, since the font's metrics differ between versions of OpenCV."""
    sheet = np.zeros((48, 32 * len(text)), np.uint8)
    cv2.putText(sheet, text, (4, 34), cv2.FONT_HERSHEY_SIMPLEX, scale, 255, 2, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(sheet)
    cover = sheet[y : y + height, x : x + width, None] / 255
    left, top = np.rint(np.asarray(centre) - (width / 2, height / 2)).astype(int)
    under = image[top : top + height, left : left + width]
    under[:] = np.rint(under * (1 - cover) + np.array(colour) * cover)


def grid(image: Pixels, step: float, colour: Rgb, origin: tuple[float, float] = (0, 0)) -> None:
    image[:, np.arange(origin[0] % step, WIDTH - 1, step).round().astype(int)] = colour
    image[np.arange(origin[1] % step, HEIGHT - 1, step).round().astype(int)] = colour
