"""Points, boxes, paths and polygons, as replies write them."""

import re

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.core.answers import Answer, Box, Kind, Mask, Points, Polyline
from provise.core.errors import NoAnswer
from provise.parsers.text.passages import Passage

Array = NDArray[np.float64]
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_NAMED = re.compile(
    rf"""[({{]?\s*["']?\bx_?\w{{0,3}}["']?\s*[:=]\s*["']?({_NUMBER})["']?[\s,]*"""
    rf"""["']?y_?\w{{0,3}}["']?\s*[:=]\s*["']?({_NUMBER})["']?\s*[)}}]?""",
    re.IGNORECASE,
)
_GROUP = re.compile(rf"[(\[]\s*({_NUMBER}(?:\s*,\s*{_NUMBER})+)[\s,]*[)\]](\s*,?\s*[)\]])?")
_MASK_GRID = 512
_SUBPIXEL_BITS = 4


def _runs(passage: Passage) -> list[Array]:
    """The lists of points in the last paragraph that has any."""
    text = _NAMED.sub(r"(\1, \2)", re.sub(r"<(point|box)>([^<(\[]*)</\1>", r"[\2]", passage.text))
    if passage.declared and _GROUP.search(text.split("\n")[0]):
        text = re.split(r"\n(?=[A-Za-z])", text)[0]  # What follows in words is comment.
    if passage.declared and re.fullmatch(rf"{_NUMBER}(?:\s*,\s*{_NUMBER})+\.?", text):
        text = f"[{text.rstrip('.')}]"
    paragraphs = [part for part in text.split("\n\n") if _GROUP.search(part)]
    runs: list[list[float]] = [[]]
    for group in _GROUP.finditer(paragraphs[-1] if paragraphs else ""):
        numbers = [float(number) for number in group[1].split(",")]
        if len(numbers) % 2:
            raise NoAnswer("the reply's coordinates are not (x, y) pairs")
        runs[-1] += numbers
        if group[2] or len(numbers) > 2:
            runs.append([])
    return [np.reshape(run, (-1, 2)) for run in runs if run]


def read(passage: Passage, kind: Kind, scale: tuple[float, float]) -> Answer | None:
    if not (runs := [run / scale for run in _runs(passage)]):
        return None
    points = np.concatenate(runs)
    if not ((points >= 0) & (points <= 1)).all():
        stated = f"0–{scale[0]:g} by 0–{scale[1]:g}"
        raise NoAnswer(f"the reply's coordinates are outside the stated range, {stated}")
    if scale != (1, 1) and (points * scale < 1).all() and points.any():
        raise NoAnswer("the reply's coordinates are fractions, which is not the stated convention")
    if kind == "points":
        return Points(points=tuple(dict.fromkeys(map(tuple, points.tolist()))))
    if kind == "polyline":
        if len(points) < 2:
            raise NoAnswer("the reply's path has only one point")
        return Polyline(points=points.tolist())
    return _box(points) if kind == "box" else _mask(runs)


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
