"""Read the answer that a label gives, and say when two readings of a drawing are the same."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from provise.benchmarks.importer.values import unpacked
from provise.benchmarks.truth import OVERHANG, Context, read_answer
from provise.core.answers import (
    Answer,
    Direction,
    Kind,
    Mask,
    Points,
    Polyline,
    Quantity,
    run_length_pixels,
)
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.options import as_asked
from provise.metrics.numbers import numeric_relative_error
from provise.metrics.places import dfd, mask_iou, point_distance
from provise.vision.drawing import region
from provise.vision.images import MAX_PIXELS

PLACES = ("points", "box", "polyline")
# How far a person's entry may lie from a right reading. Distances are in the source's 0–1 frame.
NEAR = 0.04  # A little more than the width of a drawn dot.
NEAR_PATH = 0.1  # A few clicks cut the corners of a curve.
NEAR_DEGREES = 10  # A short arrow, traced by hand.
NEAR_NUMBER = 0.01  # Rounding, after a change of unit.
NEAR_MASK = 0.8  # The IoU of two tracings of one region.


def read_drawn(value: Any, question: Question, kind: Kind) -> Answer:
    """`kind` is what the protocol draws, which may be something that is not among the choices."""
    size = next(((image.width, image.height) for image in question.images), (1, 1))
    value, context = unpacked(value), Context(question.options, size)
    if question.kind == "mask":
        return _mask(value, size)
    if kind != question.kind and isinstance(value, str):
        with suppress(InputError):
            return read_answer(question.kind, value, context)
    if kind in PLACES:
        value = _held_to_the_edges(value)
    return as_asked(read_answer(kind, value, context), question)


def _held_to_the_edges(value: Any) -> Any:
    """Just over 1 is a place at the edge, and must not turn the whole answer into pixels."""
    with suppress(ValueError, TypeError):
        if 1 < (numbers := np.array(value, float)).max() <= 1 + OVERHANG:
            return np.minimum(numbers, 1).tolist()
    return value


def _mask(value: Any, size: tuple[int, int]) -> Mask:
    with suppress(ValueError, TypeError, KeyError, OverflowError):
        if isinstance(value, dict):
            height, width = value["size"]
            if min(value["counts"]) >= 0 < sum(value["counts"]) == height * width <= MAX_PIXELS:
                return Mask.of(run_length_pixels(value))
        elif polygons := [np.array(corners, float) for corners in value]:
            outlines = all(p.shape[1:] == (2,) and len(p) >= 3 for p in polygons)
            if outlines and all((np.abs(p - 0.5) <= 0.5 + OVERHANG).all() for p in polygons):
                sheet = np.empty(size[::-1], np.uint8)
                return Mask.of(np.any([region(polygon, sheet) for polygon in polygons], axis=0))
    raise InputError(
        f"{value!r:.60} is not a mask. Write it as `prediction` has it, with `size` and `counts`; "
        "or as polygons in 0–1, [[[x, y], …]]."
    )


def _same_points(first: Any, second: Any) -> bool:
    near = point_distance(Points(points=first), Points(points=second), threshold=NEAR).passed
    return near and len(first) == len(second)


def _same_box(first: Any, second: Any) -> bool:
    return bool(np.linalg.norm(np.subtract(first, second).reshape(2, 2), axis=1).max() <= NEAR)


def _same_boxes(first: Any, second: Any) -> bool:
    near = np.array([[_same_box(one, other) for one in first] for other in second])
    return len(first) == len(second) and bool(near.any(axis=0).all() and near.any(axis=1).all())


def _same_path(first: Any, second: Any) -> bool:
    return dfd(Polyline(points=first), Polyline(points=second), threshold=NEAR_PATH).passed


def _same_mask(first: Any, second: Any) -> bool:
    one, other = (Mask.of(run_length_pixels(runs)) for runs in (first, second))
    return mask_iou(one, other, threshold=NEAR_MASK).passed


def _same_direction(first: Any, second: Any) -> bool:
    one, other = (
        Direction.named(way) if isinstance(way, str) else Direction(degrees=way)
        for way in (first, second)
    )
    return one.apart(other) <= NEAR_DEGREES


def _same_number(first: Any, second: Any) -> bool:
    one, other = (
        Quantity(**number) if isinstance(number, dict) else Quantity(value=number)
        for number in (first, second)
    )
    near = numeric_relative_error(one, other, tolerance=NEAR_NUMBER).passed
    return near and bool(one.unit) == bool(other.unit)


_SAME: dict[Kind, Callable[[Any, Any], bool]] = {
    "points": _same_points,
    "box": _same_box,
    "boxes": _same_boxes,
    "polyline": _same_path,
    "mask": _same_mask,
    "direction": _same_direction,
    "quantity": _same_number,
    "score": _same_number,
}


def same(first: Any, second: Any, kind: Kind) -> bool:
    """Are two plain answers the same, as nearly as a person can enter one?"""
    if first == second:
        return True
    return None not in (first, second) and kind in _SAME and _SAME[kind](first, second)
