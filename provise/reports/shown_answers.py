"""An answer for the page: in words, and as a shape to lay over the source."""

import json
from typing import Any

import cv2
import numpy as np

from provise.core.answers import run_length_pixels
from provise.core.samples import Question, given_places

_MASK_SIDE = 200  # Outlines are traced at this size, which keeps the page small.
_SMOOTHING = 0.7  # Pixels at that size.


def _outlines(pixels: np.ndarray) -> list[np.ndarray]:
    size = (_MASK_SIDE, _MASK_SIDE)
    small = cv2.resize(pixels * 255, size, interpolation=cv2.INTER_AREA)
    found, _ = cv2.findContours((small > 63).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [(cv2.approxPolyDP(line, _SMOOTHING, True)[:, 0] + 0.5) / _MASK_SIDE for line in found]


def shape(kind: str, *lines: Any) -> dict[str, Any]:
    """Coordinates are thousandths of the source's width and height."""
    return {
        "kind": kind,
        "lines": [np.rint(np.multiply(ln, 1000)).astype(int).tolist() for ln in lines],
    }


def shown(plain: Any, question: Question) -> dict[str, Any] | None:
    """`plain` is an answer in the form that `results.jsonl` has."""
    match plain:
        case None:
            return None
        case {"counts": _}:
            pixels = run_length_pixels(plain)
            words = f"a region, {pixels.mean():.1%} of the image"
            return {"words": words, "shape": shape("area", *_outlines(pixels))}
        case [[x, y], *rest] if question.kind == "polyline":
            words = f"a path from {_place(x, y)} to {_place(*plain[-1])}"
            return {"words": words, "shape": shape("path", plain)}
        case [[x, y], *rest]:
            words = f"{len(plain)} points" if rest else f"the point {_place(x, y)}"
            return {"words": words, "shape": shape("points", plain)}
        case [] | [[_, _, _, _], *_]:
            words = "1 box" if len(plain) == 1 else f"{len(plain) or 'no'} boxes"
            return {"words": words, "shape": shape("area", *map(_corners, plain))}
        case [x1, y1, x2, y2]:
            words = f"a box from {_place(x1, y1)} to {_place(x2, y2)}"
            return {"words": words, "shape": shape("area", _corners(plain))}
        case _:
            return {"words": _words(plain, question)}


def _corners(box: list[float]) -> list[list[float]]:
    x1, y1, x2, y2 = box
    return [[x1, y1], [x2, y1], [x2, y2], [x1, y2]]


def _place(x: float, y: float) -> str:
    return f"({x:.2f}, {y:.2f})"


def _words(plain: Any, question: Question) -> str:
    if isinstance(plain, bool):
        return "yes" if plain else "no"
    if isinstance(plain, dict) and "unit" in plain:
        return f"{plain['value']:g} {plain['unit']}"
    if (words := question.words_of(plain)) and words != plain:
        return f"{plain}. {words}"
    if isinstance(plain, float):
        return f"{plain:g}" + ("°" if question.kind == "direction" else "")
    return plain if isinstance(plain, str) else json.dumps(plain)


def given_points(metadata: dict[str, Any]) -> list[list[Any]]:
    """The places that a question is about, as [label, x, y] in thousandths."""
    return [[label, round(1000 * x), round(1000 * y)] for label, (x, y) in given_places(metadata)]


def findings(found: list[tuple[str, Any, str]]) -> list[list[str]]:
    """Those that fit on a line, as [label, words, what it means]."""

    def words(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return ", ".join(map(words, value)) or "none"
        return f"{value:z.3f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)

    return [
        [label, words(value), note] for label, value, note in found if not isinstance(value, dict)
    ]
