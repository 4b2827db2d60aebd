import numpy as np
import pytest

from provise.core.answers import (
    Box,
    Boxes,
    Choice,
    Count,
    Direction,
    Mask,
    Points,
    Polyline,
    Quantity,
)
from provise.metrics.sameness import same_answer


def disc(x, radius):
    rows, columns = np.indices((200, 200)) / 200
    return Mask.of(np.hypot(columns - x, rows - 0.5) < radius)


def path(*points):
    return Polyline(points=[(0.1, 0.1), *points])


@pytest.mark.parametrize(
    ("painted", "near", "far"),
    [
        (Count(value=3), Count(value=3), Count(value=4)),
        (Choice(label="3"), Choice(label="3"), Count(value=3)),
        (Direction(degrees=1), Direction(degrees=358), Direction(degrees=9)),
        (Quantity(value=2, unit="m"), Quantity(value=200, unit="cm"), Quantity(value=2, unit="ft")),
        (Quantity(value=2, unit="m"), Quantity(value=2, unit="m"), Quantity(value=2)),
        (Points(points=[(0.5, 0.5)]), Points(points=[(0.51, 0.5)]), Points(points=[(0.54, 0.5)])),
        (Points(points=[(0.5, 0.5)]), Points(points=[(0.5, 0.5)]), Points(points=[(0.5, 0.5)] * 2)),
        (path((0.9, 0.1)), path((0.5, 0.12), (0.9, 0.1)), path((0.5, 0.2), (0.9, 0.1))),
        (
            Box(x1=0.1, y1=0.1, x2=0.9, y2=0.9),
            Box(x1=0.11, y1=0.1, x2=0.9, y2=0.91),
            Box(x1=0.15, y1=0.1, x2=0.9, y2=0.9),
        ),
        (disc(0.5, 0.08), disc(0.512, 0.08), disc(0.5, 0.06)),
        (disc(0.5, 0.3), disc(0.512, 0.3), disc(0.55, 0.3)),
    ],
)
def test_read_right_is_strict(painted, near, far):
    assert same_answer(near, painted)
    assert not same_answer(far, painted)


def _points(*places):
    return Points(points=tuple((x, 0.5) for x in places))


def _boxes(*places):
    return Boxes(boxes=tuple(Box(x1=x, y1=0.2, x2=x + 0.1, y2=0.4) for x in places))


@pytest.mark.parametrize("at", [_points, _boxes])
def test_sets_are_the_same_only_if_they_pair_off_one_to_one(at):
    assert same_answer(at(0.2, 0.21, 0.7), at(0.7, 0.205, 0.2))
    assert not same_answer(at(0.2, 0.21, 0.7), at(0.2, 0.7, 0.71))
    assert not same_answer(at(0.2, 0.21), at(0.2))
