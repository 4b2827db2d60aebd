"""Answers that owe nothing to the image: what a model that understands nothing would give."""

import cv2
import numpy as np

from provise.core.answers import (
    COMPASS,
    Answer,
    Boolean,
    Box,
    Boxes,
    Choice,
    Count,
    Direction,
    Mask,
    Point,
    Points,
    Polyline,
    Quantity,
    Score,
)
from provise.core.samples import Question
from provise.language.units import other_unit
from provise.vision.boxes import corners

LARGEST_COUNT = 9
_MARGIN = 0.1  # Places keep off the rim, where a mark would be cut.
_MASK_GRID = 256
_MOST_BOXES, _TRIES_AT_A_BOX = 6, 4
_SMALLEST_OF_SEVERAL, _SIDES_APART = 0.08, 0.03


def every_answer(question: Question, largest_count: int = LARGEST_COUNT) -> list[Answer]:
    """What `random_answer` chooses among, where that can be listed."""
    match question.kind:
        case "choice":
            return [Choice(label=option.label) for option in question.options]
        case "boolean":
            return [Boolean(value=False), Boolean(value=True)]
        case "count":
            return [Count(value=value) for value in range(largest_count + 1)]
        case "direction":
            return [Direction.named(name) for name in COMPASS]
        case _:
            return []


def random_answer(
    question: Question,
    rng: np.random.Generator,
    *,
    largest_count: int = LARGEST_COUNT,
    most_points: int = 1,
    any_angle: bool = False,
    unitless: bool = False,
) -> Answer:
    """A uniformly random answer of the kind that the question asks for."""
    if question.kind == "direction" and any_angle:
        return Direction(degrees=round(rng.uniform(0, 360), 1))
    if listed := every_answer(question, largest_count):
        return listed[rng.integers(len(listed))]
    match question.kind:
        case "points" if most_points > 1:
            return _several_points(int(rng.integers(most_points)) + 1, rng)
        case "quantity" if unitless:
            return Quantity(value=round(rng.uniform(10, 170), 1))  # It may be an angle.
        case "quantity":
            unit = other_unit(question.text) or "m"
            return Quantity(value=round(10 ** rng.uniform(-1, 1), 2), unit=unit)
        case "score":
            return Score(value=rng.random())
        case _:
            return _random_place(question, rng)


def _random_place(question: Question, rng: np.random.Generator) -> Answer:
    if question.kind == "points":
        return Points(points=(_point(rng),))
    if question.kind == "polyline":
        return _path(question.hints.get("start_point") or _point(rng), rng)
    if question.kind == "boxes":
        return _several_boxes(int(rng.integers(_MOST_BOXES + 1)), rng)
    box = _box(rng)
    if question.kind == "box":
        return box
    corner, size = corners(box)[0], np.ptp(corners(box), axis=0)
    pixels = np.zeros((_MASK_GRID, _MASK_GRID), np.uint8)
    centre, axes = (corner + size / 2) * _MASK_GRID, size * _MASK_GRID
    cv2.ellipse(pixels, (centre.tolist(), axes.tolist(), rng.uniform(0, 180)), (1,), cv2.FILLED)
    return Mask.of(pixels)


def _box(rng: np.random.Generator, smallest: float = 0.15) -> Box:
    size = rng.uniform(smallest, 0.45, 2)
    corner = rng.uniform(_MARGIN, 1 - _MARGIN - size)
    (x1, y1), (x2, y2) = corner, corner + size
    return Box(x1=x1, y1=y1, x2=x2, y2=y2)


def _several_boxes(count: int, rng: np.random.Generator) -> Boxes:
    """They may overlap and nest, but no two sides lie along one another, where they would merge."""
    boxes: list[Box] = []
    for _ in range(_TRIES_AT_A_BOX * count):
        box = _box(rng, _SMALLEST_OF_SEVERAL)
        gaps = (np.abs(corners(box)[:, None] - corners(other)).min() for other in boxes)
        if len(boxes) < count and min(gaps, default=1) > _SIDES_APART:
            boxes.append(box)
    return Boxes(boxes=tuple(boxes))


def _point(rng: np.random.Generator) -> Point:
    x, y = rng.uniform(_MARGIN, 1 - _MARGIN, 2)
    return x, y


def _several_points(count: int, rng: np.random.Generator) -> Points:
    """Each in a cell of its own in a grid, so that no two marks merge."""
    side = int(np.ceil(np.sqrt(2 * count)))
    cells = np.column_stack(np.divmod(rng.permutation(side * side)[:count], side))
    places = (cells + rng.uniform(0.25, 0.75, (count, 2))) / side
    return Points(points=(_MARGIN + (1 - 2 * _MARGIN) * places).tolist())


def _path(origin: object, rng: np.random.Generator) -> Polyline:
    """A gentle curve to somewhere well away from the start."""
    start = end = np.array(origin, float)
    while np.linalg.norm(end - start) < 0.3:
        end = np.array(_point(rng))
    sideways = (end - start)[::-1] * (1, -1) * rng.uniform(-0.5, 0.5)
    bend = ((start + end) / 2 + sideways).clip(_MARGIN, 1 - _MARGIN)
    t = np.linspace(0, 1, 20)[:, None]
    return Polyline(points=((1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end).tolist())
