"""Painters whose picture replaces the scene: depth maps, masks and new views."""

import base64

import cv2
import numpy as np

from provise.core.answers import Choice, Mask
from provise.core.errors import InputError
from provise.painters.base import Canvas, painter
from provise.painters.sheets import hinted, option_index, sheet
from provise.vision.arrays import grey, size_of, with_area
from provise.vision.images import RGB, decode, load, resize

LAYER = 40  # Grey levels. The slope between the two points is steeper than this and the floor.


@painter(version=1)
def nearness_map(canvas: Canvas, answer: Choice, *, points: str = "coordinates") -> RGB:
    """The geometry's `nearness_png`, or a slope that is brighter at the chosen point, with steps
    along the scene's outlines.
    """
    image = sheet(canvas)
    height, width = image.shape[:2]
    if encoded := canvas.geometry.get("nearness_png"):
        return resize(decode(base64.b64decode(encoded)), width, height)
    index = option_index(canvas, answer)
    near, far = hinted(canvas, points)[[index, 1 - index]] * size_of(image)
    way, (x, y) = (near - far) / max(((near - far) ** 2).sum(), 1), (near + far) / 2
    along = (np.arange(width) - x) * way[0] + (np.arange(height)[:, None] - y) * way[1]
    floor = np.linspace(-15, 15, height)[:, None] + np.linspace(-5, 5, width)
    shades = cv2.medianBlur(with_area(grey(image), 160), 7)
    layers = resize((shades > np.median(shades)) * np.uint8(LAYER), width, height)
    return np.dstack(
        [(128 + 70 * np.tanh(2 * along) + floor + layers - LAYER / 2).astype(np.uint8)] * 3
    )


@painter(version=1)
def white_on_black(canvas: Canvas, answer: Mask) -> RGB:
    """The mask in white on black."""
    height, width = sheet(canvas).shape[:2]
    return np.dstack([resize(answer.pixels().astype(np.uint8) * 255, width, height)] * 3)


@painter(version=1)
def candidate_view(canvas: Canvas, answer: Choice) -> RGB:
    """The chosen option's own image."""
    image = canvas.question.options[option_index(canvas, answer)].image
    if image is None:
        raise InputError(f"the choice {answer.label!r} has no image. Give each choice one.")
    return load(image.path)
