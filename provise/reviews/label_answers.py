"""Read the answer that a label gives, and say when two readings of a drawing are the same."""

from contextlib import suppress
from typing import Any

import numpy as np

from provise.benchmarks.importer.values import unpacked
from provise.benchmarks.truth import Context, read_answer
from provise.core.answers import OVERHANG, Answer, Kind, Mask, from_plain, run_length_pixels
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.options import as_asked
from provise.metrics.sameness import BY_HAND, same_answer
from provise.vision.drawing import region
from provise.vision.images import MAX_PIXELS


def read_drawn(value: Any, question: Question, kind: Kind) -> Answer:
    """`kind` is what the protocol draws, which may be something that is not among the choices."""
    size = next(((image.width, image.height) for image in question.images), (1, 1))
    value, context = unpacked(value), Context(question.options, size)
    if question.kind == "mask":
        return _mask(value, size)
    if kind != question.kind and isinstance(value, str):
        with suppress(InputError):
            return read_answer(question.kind, value, context)
    return as_asked(read_answer(kind, value, context), question)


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


def same(first: Any, second: Any, kind: Kind) -> bool:
    """Are two plain answers the same, as nearly as a person can enter one?"""
    if first == second or None in (first, second):
        return bool(first == second)
    return same_answer(from_plain(first, kind), from_plain(second, kind), BY_HAND)
