"""Marks in a protocol's own colours that answer nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from provise.protocols.prompt_marks import COLOUR_CODES, colours_in, colours_set_in
from provise.protocols.protocol import Protocol
from provise.vision import drawing
from provise.vision.arrays import Array, grey, side_of, size_of
from provise.vision.images import RGB, resize

# One mark for a rule that asks for exactly one, or every shape for a rule that asks for any.
STYLES = ("clutter", "dot", "box", "line")
COPIES = 2  # Of each shape in a clutter, so that no one of them can be the answer.
_RADIUS, _WIDTH = 0.045, 0.008  # Of the image's side.
_GRID = 8  # Each mark has a cell to itself, while cells last.
_PLAINEST = 12  # A lone mark takes one of this many cells, so that it singles out no object.
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_ARROW = np.array([(-1, 0), (1, 0), (0.5, 0.4), (1, 0), (0.5, -0.4)])


def _round(radii: Array) -> Array:
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.asarray(np.c_[np.sin(angles), -np.cos(angles)] * radii[:, None])


def _turned(points: Array, rng: np.random.Generator) -> Array:
    cos, sin = np.cos(angle := rng.uniform(0, 2 * np.pi)), np.sin(angle)
    return np.asarray(points @ np.array([(cos, -sin), (sin, cos)]))


# Each gives points within about 1 of its centre.
_SOLIDS: dict[str, Callable[[np.random.Generator], Array]] = {
    "dot": lambda rng: _round(np.full(24, 0.45)),
    "square": lambda rng: 0.6 * _SQUARE,
    "star": lambda rng: _round(np.tile((0.8, 0.35), 5)),
}
_STROKES: dict[str, Callable[[np.random.Generator], Array]] = {
    "box": lambda rng: 0.8 * _SQUARE[[0, 1, 2, 3, 0]],
    "ring": lambda rng: _round(np.full(24, 0.9))[[*range(24), 0]],
    "line": lambda rng: _turned(_ARROW[:2], rng),
    "arrow": lambda rng: _turned(_ARROW, rng),
    "squiggle": lambda rng: rng.uniform(-1, 1, (6, 2)),
}


@dataclass(frozen=True)
class Scribble:
    """`centres` holds the (x, y) of each mark, and `counts` each fair way to count them."""

    image: RGB
    centres: Array
    counts: frozenset[int]


def _colours(protocol: Protocol) -> list[str]:
    """Its marks, and any other colour that its steps name, as a judge's rule does."""
    marks = list(dict.fromkeys(protocol.spec.marks.values()))
    others = colours_set_in(protocol.parser.steps) - colours_in(" ".join(marks))
    return [*marks, *(COLOUR_CODES[name] for name in sorted(others))] or [COLOUR_CODES["magenta"]]


def _cells(source: RGB, rng: np.random.Generator) -> Array:
    """The centres of a grid's cells: the plainest in any order, and then the rest."""
    light = resize(grey(source), 16 * _GRID, 16 * _GRID)
    edges = np.abs(cv2.Laplacian(light, cv2.CV_32F)).reshape(_GRID, 16, _GRID, 16)
    order = np.argsort(edges.sum(axis=(1, 3)).T.ravel(), kind="stable")
    order = np.r_[rng.permutation(order[:_PLAINEST]), rng.permutation(order[_PLAINEST:])]
    return np.asarray((np.column_stack(np.divmod(order, _GRID)) + 0.5) / _GRID)


def scribble(protocol: Protocol, source: RGB, style: str, rng: np.random.Generator) -> Scribble:
    """The source with marks of one of the `STYLES`, in each of the protocol's colours."""
    shapes = [*_SOLIDS, *_STROKES] * COPIES if style == "clutter" else [style]
    marks = [(shape, colour) for shape in shapes for colour in _colours(protocol)]
    image, centres = source.copy(), np.resize(_cells(source, rng), (len(marks), 2))
    scale = _RADIUS * side_of(image) / size_of(image)
    for (shape, colour), centre in zip(marks, centres, strict=True):
        if shape in _SOLIDS:
            drawing.fill(image, centre + scale * _SOLIDS[shape](rng), colour)
        else:
            drawing.stroke(image, centre + scale * _STROKES[shape](rng), colour, _WIDTH)
    counts = {shapes.count(shapes[0]), len(shapes), len(marks)}
    return Scribble(image, centres, frozenset(counts))
