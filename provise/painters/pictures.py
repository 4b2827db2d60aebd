"""Painters whose picture replaces the scene: depth maps, masks and new views."""

import base64

import cv2
import numpy as np

from provise.core.answers import Choice, Mask
from provise.core.errors import InputError
from provise.language.nearness import wants_farthest
from provise.painters.base import Canvas, painter
from provise.painters.sheets import hinted, option_index, sheet
from provise.vision.arrays import Array, Bits, size_of, with_area
from provise.vision.boxes import option_boxes
from provise.vision.colour import apart
from provise.vision.images import RGB, decode, load, resize

LAYER = 40  # Grey levels. The slope between two points is steeper than this and the floor.
RAISED = 0.25  # The share of the scene that is a layer nearer than the rest.


def _rise(chosen: Array, others: Array, width: int, height: int) -> Array:
    """For each pixel, a height that is 0.5 at the chosen place and at most −0.5 at the others: a
    slope where there is one other, and else a hill.
    """
    x, y = np.arange(width) - chosen[0], np.arange(height)[:, None] - chosen[1]
    ways = others - chosen
    if len(ways) == 1:
        way = ways[0] / max((ways[0] ** 2).sum(), 1)
        return np.asarray(0.5 - x * way[0] - y * way[1])
    return np.asarray(0.5 - np.hypot(x, y) / max(np.hypot(*ways.T).min(), 1))


def _standing_out(image: RGB) -> Bits:
    """What differs most from the scene's usual colour: objects, more than a floor's pattern."""
    shades = cv2.medianBlur(with_area(image, 160), 7)
    unusual = apart(shades, np.median(shades, axis=(0, 1)))
    return np.asarray(unusual > np.quantile(unusual, 1 - RAISED))


def depth_picture(canvas: Canvas, places: Array, chosen: int, *, farthest: bool = False) -> RGB:
    """The geometry's `nearness_png`, or a map on which one of some (x, y) places is the nearest or
    the farthest, with steps along the scene's outlines.
    """
    image = sheet(canvas)
    height, width = image.shape[:2]
    if encoded := canvas.geometry.get("nearness_png"):
        return resize(decode(base64.b64decode(encoded)), width, height)
    pixels = places * size_of(image)
    rise = _rise(pixels[chosen], np.delete(pixels, chosen, axis=0), width, height)
    slope = 70 * np.tanh(-2 * rise if farthest else 2 * rise)
    floor = np.linspace(-15, 15, height)[:, None] + np.linspace(-5, 5, width)
    layers = resize(_standing_out(image) * np.uint8(LAYER), width, height)
    return np.dstack([(128 + slope + floor + layers - LAYER / 2).astype(np.uint8)] * 3)


@painter(version=1)
def nearness_map(canvas: Canvas, answer: Choice, *, points: str = "coordinates") -> RGB:
    """The geometry's `nearness_png`, or a map that is brightest at the chosen one of the hinted
    points, with steps along the scene's outlines.
    """
    return depth_picture(canvas, hinted(canvas, points), option_index(canvas, answer))


@painter(version=1)
def depth_of_places(canvas: Canvas, answer: Choice, *, places: str = "coordinates") -> RGB:
    """As `nearness_map`, for a point or a box for each option in the hint `places`. The chosen one
    is the nearest or the farthest, as the question asks.
    """
    centres = option_boxes(canvas.question, places).mean(axis=1)
    farthest = wants_farthest(canvas.question)
    return depth_picture(canvas, centres, option_index(canvas, answer), farthest=farthest)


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
