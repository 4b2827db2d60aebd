"""Points, boxes, paths and polygons, as replies write them."""

import re

import cv2
import numpy as np

from provise.core.answers import Answer, Box, Boxes, Mask, Points, Polyline
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.language.replies.coordinates import Array, lists_of_points
from provise.language.replies.passages import Passage

_MASK_GRID = 512
_SUBPIXEL_BITS = 4
_NO_BOXES = re.compile(r"(?:\[\s*\]|(?:there (?:is|are) )?none)\.?\s*(?:\n|\Z)", re.IGNORECASE)


def read(passage: Passage, question: Question, scale: tuple[float, float]) -> Answer | None:
    if not (runs := lists_of_points(passage, question, scale)):
        none = question.kind == "boxes" and _NO_BOXES.match(passage.text)
        return Boxes(boxes=()) if none else None
    points = np.concatenate(runs)
    if question.kind == "points":
        return Points(points=tuple(dict.fromkeys(map(tuple, points.tolist()))))
    if question.kind == "polyline":
        if len(points) < 2:
            raise NoAnswer("the reply's path has only one point")
        return Polyline(points=points.tolist())
    if question.kind == "boxes":
        if any(len(run) % 2 for run in runs):
            raise NoAnswer("a box in the reply lacks a corner")
        return Boxes(boxes=tuple(dict.fromkeys(map(_box, points.reshape(-1, 2, 2)))))
    return _box(points) if question.kind == "box" else _mask(runs)


def _box(points: Array) -> Box:
    boxes = {tuple(corners) for corners in points.reshape(-1, 4)} if len(points) % 2 == 0 else ()
    if len(boxes) != 1:
        raise NoAnswer("the reply does not give exactly one box")
    ((x1, y1, x2, y2),) = boxes
    if x1 >= x2 or y1 >= y2:
        raise NoAnswer("the reply's box is not [x1, y1, x2, y2] from its top left corner")
    return Box(x1=x1, y1=y1, x2=x2, y2=y2)


def _mask(polygons: list[Array]) -> Mask:
    if min(map(len, polygons)) < 3:
        raise NoAnswer("a polygon in the reply has fewer than three points")
    pixels = np.zeros((_MASK_GRID, _MASK_GRID), np.uint8)
    for polygon in polygons:
        corners = np.rint((polygon * _MASK_GRID - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(pixels, [corners], (1,), shift=_SUBPIXEL_BITS)
    return Mask.of(pixels)


def outlines(mask: Mask) -> list[Array]:
    """Polygons in 0–1 that cover a mask. A cut through each hole opens it to the outside."""
    pixels = mask.pixels().astype(np.uint8)
    contours, nesting = cv2.findContours(pixels, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for contour, (*_, parent) in zip(contours, nesting[0] if contours else (), strict=True):
        if parent >= 0:
            x, y = contour[contour[:, 0, 1].argmin(), 0]
            pixels[: y + 2, x] = 0
    contours, _ = cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    size = (mask.width, mask.height)
    return [(contour[:, 0] + 0.5) / size for contour in contours if len(contour) > 2]
