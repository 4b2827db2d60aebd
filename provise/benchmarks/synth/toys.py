"""The shapes and colours that scenes are made of."""

from itertools import pairwise

import numpy as np

from provise.benchmarks.synth.scene import Part, Rgb, Shape, Solid, Vector, heading

# Easy to name in light or shade, and well away from the pure colours that answers are drawn in.
COLOURS: dict[str, Rgb] = {
    "red": (196, 68, 62),
    "yellow": (238, 204, 62),
    "green": (70, 148, 86),
    "blue": (66, 118, 192),
    "purple": (136, 84, 172),
    "white": (236, 236, 232),
}
_DARK, _STEEL, _GLASS = (44, 42, 46), (164, 168, 176), (176, 216, 232)
_BEAK, _BROWN, _LAMP = (236, 134, 44), (104, 68, 44), (255, 244, 190)
_SIDES = (-1, 1)


def upright(
    solid: Solid, centre: Vector, half: Vector, colour: Rgb | None = None, name: str = ""
) -> Part:
    """A solid along the shape's own axes, reaching `half` from its centre each way."""
    return Part(solid, np.array(centre, float), np.diag(np.array(half, float)), colour, name)


def _ball(centre: Vector, radius: float, colour: Rgb | None = None, name: str = "") -> Part:
    return upright("sphere", centre, (radius, radius, radius), colour, name)


def _rod(
    start: Vector,
    end: Vector,
    radius: float,
    colour: Rgb | None = None,
    name: str = "",
    solid: Solid = "cylinder",
) -> Part:
    along = (np.array(end) - np.array(start)) / 2
    across = np.linalg.svd(along[None])[2][1:] * radius
    return Part(solid, np.array(start) + along, np.column_stack([*across, along]), colour, name)


def _handle(x: float, z: float, rise: float, reach: float, radius: float) -> list[Part]:
    """A half ring that stands out from (x, z), towards −x."""
    bends = [(x - reach * heading(a)[0], 0, z + rise * heading(a)[1]) for a in range(-90, 91, 30)]
    rods = [_rod(start, end, radius, name="handle") for start, end in pairwise(bends)]
    return rods + [_ball(bend, radius, name="handle") for bend in bends]


def _legs(x: float, y: float, height: float, radius: float) -> list[Part]:
    half = radius, radius, height / 2
    return [upright("cylinder", (i * x, j * y, height / 2), half) for i in _SIDES for j in _SIDES]


def _shape(name: str, *parts: Part) -> Shape:
    return Shape(name, parts)


BALL = _shape("ball", _ball((0, 0, 0.5), 0.5))
CUBE = _shape("cube", upright("box", (0, 0, 0.5), (0.5, 0.5, 0.5)))
CONE = _shape("cone", upright("cone", (0, 0, 0.5), (0.4, 0.4, 0.5)))
CYLINDER = _shape("cylinder", upright("cylinder", (0, 0, 0.5), (0.28, 0.28, 0.5)))
DUCK = _shape(
    "duck",
    upright("sphere", (-0.05, 0, 0.28), (0.52, 0.33, 0.28)),
    _ball((0.28, 0, 0.72), 0.23),
    upright("sphere", (0.55, 0, 0.68), (0.2, 0.12, 0.05), _BEAK),
    _rod((-0.36, 0, 0.33), (-0.74, 0, 0.62), 0.17, solid="cone"),
    *(_ball((0.43, side * 0.12, 0.81), 0.042, _DARK) for side in _SIDES),
    *(upright("sphere", (-0.1, side * 0.28, 0.33), (0.3, 0.09, 0.15)) for side in _SIDES),
)
DOG = _shape(
    "dog",
    upright("sphere", (0, 0, 0.48), (0.5, 0.22, 0.21)),
    _ball((0.45, 0, 0.77), 0.21),
    upright("sphere", (0.66, 0, 0.72), (0.17, 0.11, 0.095)),
    _ball((0.82, 0, 0.75), 0.05, _DARK),
    _rod((-0.42, 0, 0.54), (-0.7, 0, 0.8), 0.04, _BROWN),
    *_legs(0.28, 0.12, 0.45, 0.065),
    *(_ball((0.6, side * 0.09, 0.86), 0.036, _DARK) for side in _SIDES),
    *(upright("sphere", (0.41, side * 0.21, 0.74), (0.09, 0.05, 0.18), _BROWN) for side in _SIDES),
)
TRUCK = _shape(
    "truck",
    upright("box", (0, 0, 0.32), (0.9, 0.38, 0.13)),
    upright("box", (0.32, 0, 0.7), (0.26, 0.37, 0.26)),
    upright("box", (0.57, 0, 0.74), (0.02, 0.31, 0.16), _GLASS),
    upright("box", (0.34, 0, 0.75), (0.17, 0.38, 0.14), _GLASS),
    upright("box", (0.73, 0, 0.49), (0.17, 0.36, 0.05)),
    upright("box", (0.9, 0, 0.36), (0.015, 0.15, 0.1), _DARK),
    upright("box", (-0.42, 0, 0.45), (0.45, 0.34, 0.01), _BROWN),
    upright("box", (-0.88, 0, 0.52), (0.02, 0.38, 0.07)),
    *(upright("box", (-0.4, side * 0.36, 0.52), (0.46, 0.02, 0.07)) for side in _SIDES),
    *(_ball((0.89, side * 0.27, 0.38), 0.08, _LAMP) for side in _SIDES),
    *(
        _rod((x, side * 0.3, 0.21), (x, side * 0.45, 0.21), 0.21, _DARK, "wheels")
        for x in (-0.52, 0.52)
        for side in _SIDES
    ),
)
CHAIR = _shape(
    "chair",
    upright("box", (0.025, 0, 0.44), (0.235, 0.26, 0.035), name="seat"),
    upright("box", (-0.24, 0, 0.8), (0.03, 0.26, 0.2), name="backrest"),
    *(upright("box", (-0.24, side * 0.22, 0.3), (0.03, 0.03, 0.3)) for side in _SIDES),
    *(upright("box", (0.22, side * 0.22, 0.205), (0.03, 0.03, 0.205)) for side in _SIDES),
)
MUG = _shape(
    "mug",
    upright("cylinder", (0, 0, 0.5), (0.42, 0.42, 0.5)),
    upright("cylinder", (0, 0, 1), (0.36, 0.36, 0.004), _BROWN),
    *_handle(-0.42, 0.5, 0.3, 0.34, 0.075),
)
TEAPOT = _shape(
    "teapot",
    upright("sphere", (0, 0, 0.4), (0.5, 0.5, 0.4)),
    upright("sphere", (0, 0, 0.76), (0.27, 0.27, 0.08), _STEEL),
    _ball((0, 0, 0.88), 0.06, _STEEL),
    _rod((0.36, 0, 0.3), (0.86, 0, 0.76), 0.1, name="spout"),
    _rod((0.86, 0, 0.76), (0.864, 0, 0.7637), 0.07, _DARK, "spout"),
    *_handle(-0.4, 0.42, 0.22, 0.4, 0.065),
)
PAN = _shape(
    "frying pan",
    upright("cylinder", (0.35, 0, 0.09), (0.55, 0.55, 0.09)),
    upright("cylinder", (0.35, 0, 0.18), (0.5, 0.5, 0.004), _DARK),
    _rod((-0.18, 0, 0.12), (-0.95, 0, 0.26), 0.075, _BROWN, "handle"),
)
HAMMER = _shape(
    "hammer",
    _rod((-0.8, 0, 0.09), (0.55, 0, 0.14), 0.085, name="handle"),
    upright("box", (0.62, 0, 0.14), (0.13, 0.2, 0.13), _STEEL, "head"),
    _rod((0.62, 0.2, 0.14), (0.62, 0.42, 0.14), 0.14, _STEEL, "head"),
    _rod((0.62, -0.2, 0.14), (0.62, -0.55, 0.14), 0.13, _STEEL, "head", "cone"),
)

BLOCKS = (BALL, CUBE, CONE, CYLINDER)
FRONTED = (DUCK, DOG, TRUCK, CHAIR)
