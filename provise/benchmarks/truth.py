"""Read a record's `answer`, however it is spelt, as a typed answer."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.core.answers import (
    OVERHANG,
    Answer,
    Box,
    Boxes,
    Choice,
    Count,
    Direction,
    Kind,
    Point,
    Points,
    Polyline,
    Quantity,
    Score,
)
from provise.core.errors import InputError, UnsupportedError
from provise.core.samples import Option
from provise.language.numerals import DEGREES, whole_quantity
from provise.language.options import find_option, meaning
from provise.language.units import known_unit, unit_name

_ANSWER_TYPES: dict[Kind, str] = {
    "choice": "choice multiple_choice single_choice",
    "boolean": "boolean bool yes_no",
    "count": "count integer int",
    "quantity": "quantity number numeric float measurement distance",
    "direction": "direction angle orientation",
    "points": "points point",
    "box": "box bbox",
    "boxes": "boxes bboxes",
    "mask": "mask region segmentation",
    "polyline": "polyline trajectory path",
    "score": "score",
}
ANSWER_TYPES = {name: kind for kind, names in _ANSWER_TYPES.items() for name in names.split()}
_KIND_BY_METRIC: dict[str, Kind] = {
    "exact_count": "count",
    "qspatial_ratio": "quantity",
    "angle_error": "direction",
    "point_in_mask": "points",
    "point_distance": "points",
    "bbox_iou": "box",
    "mask_precision": "mask",
    "mask_iou": "mask",
    "box_f1": "boxes",
    "dfd": "polyline",
    "avoids_walls": "polyline",
}


@dataclass(frozen=True)
class Context:
    """What else is needed to read an answer."""

    options: tuple[Option, ...]
    size: tuple[int, int]
    unit: str | None = None
    question: str = ""


def kind_named(answer_type: str | None, metric: str | None = None) -> Kind | None:
    named = ANSWER_TYPES.get((answer_type or "").strip().lower())
    return named or _KIND_BY_METRIC.get(metric or "")


def answer_kind(answer_type: str | None, metric: str | None, value: Any, context: Context) -> Kind:
    """By `answer_type`, else by the metric and choices, else by how the answer is written."""
    kind = kind_named(answer_type)
    if context.options and kind != "boolean" and not (kind and _reads(kind, value, context)):
        return "choice"
    if kind == "box" and _reads("boxes", value, context):
        return "boxes"
    if kind and (kind != "choice" or context.options):
        return kind
    if metric in _KIND_BY_METRIC:
        return _KIND_BY_METRIC[metric]
    guesses: tuple[Kind, ...] = ("boolean", "count", "quantity", "direction")
    for guess in guesses:
        if _reads(guess, value, context):
            return guess
    raise UnsupportedError(
        f"the answer {value!r:.80} is not of a type that can be drawn. Give the record `choices`, "
        f"or an `answer_type` ({', '.join(_ANSWER_TYPES)})."
    )


def _reads(kind: Kind, value: Any, context: Context) -> bool:
    try:
        read_answer(kind, value, context)
    except InputError:
        return False
    return True


def read_answer(kind: Kind, value: Any, context: Context) -> Answer:
    reader, form = _READERS[kind]
    try:
        answer = reader(value, context)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError):
        answer = None
    if answer is None:
        raise InputError(f"the answer {value!r:.80} is not a {kind}. Write it as {form}.")
    return answer


def point_array(value: Any) -> NDArray[np.float64]:
    """A row for each point, on whatever scale they are written. One point may be a pair."""
    try:
        if isinstance(value, str):
            value = json.loads(value.replace("(", "[").replace(")", "]"))
        listed = [value] if isinstance(value, dict) else value
        pairs = [(item["x"], item["y"]) if isinstance(item, dict) else item for item in listed]
        points = np.array(pairs, float)
        if not pairs or points.shape[1:] not in ((), (2,)) or not np.isfinite(points).all():
            raise ValueError
        return points.reshape(-1, 2)
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{value!r:.80} holds no points. Write them as [[x, y], …].") from None


def read_points(value: Any, size: tuple[int, int]) -> tuple[Point, ...]:
    """In 0–1 unless a value is well over 1, else in pixels of `size`."""
    points = point_array(value)
    points = points / size if points.max() > 1 + OVERHANG else points.clip(max=1)
    if points.min() < -OVERHANG or points.max() > 1 + OVERHANG:
        raise InputError(
            f"{value!r:.80} lies outside the {size[0]}×{size[1]} image. Give coordinates in 0–1 "
            "or in its pixels."
        )
    return tuple((x, y) for x, y in points.tolist())


def _choice(value: Any, context: Context) -> Answer:
    whole = isinstance(value, float) and value.is_integer()
    if option := find_option(str(int(value) if whole else value), context.options):
        return Choice(label=option.label)
    listed = ", ".join(f"{option.label} ({option.text})" for option in context.options)
    raise InputError(
        f"the answer {value!r:.80} is not one of its choices: {listed:.400}. Give its label."
    )


def _boolean(value: Any, context: Context) -> Answer | None:
    option = find_option(str(value), context.options)
    return meaning(option.text if option else str(value), "boolean")


def _count(value: Any, context: Context) -> Answer | None:
    if isinstance(value, str):
        number = whole_quantity(value)
        return Count.model_validate({"value": number.value}) if number and not number.unit else None
    return None if isinstance(value, bool) else Count(value=value)


def _quantity(value: Any, context: Context) -> Answer | None:
    text = f"{value['value']} {value.get('unit') or ''}" if isinstance(value, dict) else str(value)
    if (number := whole_quantity(text)) is None:
        return None
    unit = number.unit or (unit_name(context.unit) if context.unit else None)
    # A unit that does not convert is fair only if the model was told it.
    spelt = r"[\s.^]?".join(map(re.escape, unit or ""))
    if unit and not (
        known_unit(unit) or re.search(rf"(?i)(?<!\w){spelt}s?(?!\w)", context.question)
    ):
        raise InputError(
            f"the unit {unit!r} is not known. Use a usual one, such as m, kg, l, s or bar, or name "
            "it in the question."
        )
    return Quantity(value=number.value, unit=unit)


def _direction(value: Any, context: Context) -> Answer | None:
    if (number := whole_quantity(str(value))) and number.unit in (None, DEGREES):
        return Direction(degrees=number.value)
    return meaning(str(value), "direction")


def _box(value: Any, context: Context) -> Answer | None:
    (x1, y1), (x2, y2) = read_points(value, context.size)
    return Box(x1=x1, y1=y1, x2=x2, y2=y2) if x1 < x2 and y1 < y2 else None


def _boxes(value: Any, context: Context) -> Answer | None:
    """All are on one scale, so a small box in pixels is not taken for fractions."""
    listed = json.loads(value) if isinstance(value, str) else value
    if not isinstance(listed, list) or (listed and [*np.shape(listed)[1:]] not in ([4], [2, 2])):
        return None
    corners = read_points(np.reshape(listed, (-1, 2)).tolist(), context.size) if listed else ()
    edges = np.reshape(corners, (-1, 4))
    boxes = tuple(Box(x1=x1, y1=y1, x2=x2, y2=y2) for x1, y1, x2, y2 in edges.tolist())
    return Boxes(boxes=boxes) if (edges[:, :2] < edges[:, 2:]).all() else None


_READERS: dict[Kind, tuple[Callable[[Any, Context], Answer | None], str]] = {
    "choice": (_choice, "a label"),
    "boolean": (_boolean, "true or false"),
    "count": (_count, "a whole number"),
    "quantity": (_quantity, 'a number or "1.5 m"'),
    "direction": (_direction, 'degrees or "front left"'),
    "points": (lambda value, context: Points(points=read_points(value, context.size)), "[[x, y]]"),
    "polyline": (
        lambda value, context: Polyline(points=read_points(value, context.size)),
        "two or more points",
    ),
    "box": (_box, "[x1, y1, x2, y2], with x1 < x2 and y1 < y2"),
    "boxes": (_boxes, "[[x1, y1, x2, y2], …], each with x1 < x2 and y1 < y2"),
    "mask": (lambda value, context: None, "an image, named by `evaluation.mask_path`"),
    "score": (lambda value, context: Score(value=value), "a number"),
}
