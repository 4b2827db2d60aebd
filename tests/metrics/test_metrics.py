"""Every expected value here was worked out on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.answers import (
    Boolean,
    Box,
    Boxes,
    Choice,
    Count,
    Direction,
    Mask,
    Points,
    Polyline,
    Quantity,
    Score,
)
from provise.core.errors import InputError
from provise.core.samples import Target
from provise.metrics.base import METRICS, UNVERIFIED, check_target, score


def n(value):
    return Count(value=value)


def q(value, unit=None):
    return Quantity(value=value, unit=unit)


def deg(degrees):
    return Direction(degrees=degrees)


def at(*points):
    return Points(points=points)


def path(*points):
    return Polyline(points=points)


def box(x1, y1, x2, y2):
    return Box(x1=x1, y1=y1, x2=x2, y2=y2)


def boxes(*edges):
    return Boxes(boxes=[box(*each) for each in edges])


def columns(first, last, size=10):
    pixels = np.zeros((size, size))
    pixels[:, first:last] = 1
    return Mask.of(pixels)


A, B = Choice(label="A"), Choice(label="B")
ACROSS = path((0, 0), (1, 0))
LEFT, RIGHT = (0, 0, 0.4, 0.4), (0.6, 0, 1, 0.4)
CASES = [
    ("accuracy", {}, A, A, 1, True),
    ("accuracy", {}, A, B, 0, False),
    ("accuracy", {}, Direction.named("left"), B, 0, False),
    ("accuracy", {}, Direction.named("front"), deg(-90), 1, True),
    ("exact_match", {}, Boolean(value=False), Boolean(value=False), 1, True),
    ("exact_match", {}, n(2), n(3), 0, False),
    ("exact_count", {}, n(0), n(0), 1, True),
    ("exact_count", {}, n(7), n(8), 0, False),
    ("exact_count", {"tolerance": 1}, n(7), n(8), 1, True),
    ("state_similarity", {}, B, B, 1, True),
    ("state_similarity", {}, A, B, 0, False),
    ("smape", {}, n(6), n(10), 0.75, False),
    ("smape", {"threshold": 0.25}, n(6), n(10), 0.75, True),
    ("smape", {}, n(0), n(0), 1, True),
    ("numeric_relative_error", {}, q(12), q(10), 0.8, False),
    ("numeric_relative_error", {"tolerance": 0.2}, q(120, "cm"), q(1, "m"), 0.8, True),
    ("numeric_relative_error", {}, q(30), q(10), 0, False),
    ("numeric_relative_error", {}, q(1), q(0), 0, False),
    ("numeric_relative_error", {}, q(450, "kPa"), q(5, "bar"), 0.9, False),
    ("numeric_relative_error", {}, q(5, "m"), q(5, "bar"), 0, False),
    ("numeric_relative_error", {}, q(5), q(5, "bar"), 0, False),
    ("numeric_relative_error", {}, q(5, "rpm"), q(5, "rpm"), 1, True),
    ("numeric_absolute_error", {}, q(212, "°F"), q(100, "°C"), 1, True),
    ("mra", {}, q(9), q(10), 0.9, False),
    ("mra", {"threshold": 0.9}, q(9), q(10), 0.9, True),
    ("numeric_absolute_error", {}, q(0.75), q(0.5), 0.75, False),
    ("numeric_absolute_error", {"tolerance": 1}, q(5), q(4), 0.75, True),
    ("qspatial_ratio", {}, q(199, "cm"), q(1, "m"), 1, True),
    ("qspatial_ratio", {}, q(2, "m"), q(100, "cm"), 0, False),
    ("qspatial_ratio", {}, q(0.5, "m"), q(1, "m"), 0, False),
    ("qspatial_ratio", {"delta": 1.25}, q(1, "ft"), q(10, "in"), 1, True),
    ("qspatial_ratio", {}, q(0), q(1), 0, False),
    ("angle_error", {}, deg(350), deg(5), 1 - 15 / 180, True),
    ("angle_error", {}, deg(90), deg(0), 0.5, False),
    ("point_in_mask", {}, at((0.45, 0.5)), columns(0, 5), 1, True),
    ("point_in_mask", {}, at((0.5, 0.5)), columns(0, 5), 0, False),
    ("point_in_mask", {}, at((-0.01, 0.5)), columns(0, 10), 0, False),
    ("point_in_mask", {}, at((1, 1)), columns(0, 10), 1, True),
    ("point_in_mask", {}, at((0.9, 0), (0.1, 0)), box(0, 0, 0.2, 0.2), 0.5, True),
    ("point_in_mask", {"aggregation": "any"}, at((0.9, 0), (0.1, 0)), columns(0, 5), 1, True),
    ("point_in_mask", {"aggregation": "mean"}, at((0.1, 0), (0.6, 0), (0.7, 0), (0.8, 0)),
     columns(0, 5), 0.25, False),
    ("point_in_mask", {"aggregation": "first"}, at((0.9, 0), (0.1, 0)), columns(0, 5), 0, False),
    ("point_in_mask", {"aggregation": "first"}, at((0.1, 0), (0.9, 0)), columns(0, 5), 1, True),
    ("point_distance", {}, at((0.53, 0.54)), at((0.5, 0.5)), 1, True),
    ("point_distance", {}, at((0.56, 0.5)), at((0.5, 0.5)), 0, False),
    ("point_distance", {}, at((0.5, 0.5)), at((0.5, 0.5), (0.9, 0.9)), 0, False),
    ("bbox_iou", {}, box(0, 0, 0.4, 0.4), box(0.2, 0.2, 0.6, 0.6), 1 / 7, False),
    ("bbox_iou", {}, box(0, 0, 0.2, 0.4), box(0, 0, 0.4, 0.4), 0.5, True),
    ("bbox_iou", {}, box(0, 0, 0.1, 0.1), box(0.5, 0.5, 1, 1), 0, False),
    ("box_f1", {}, boxes(RIGHT, LEFT), boxes(LEFT, RIGHT), 1, True),
    ("box_f1", {}, boxes(LEFT), boxes(LEFT, RIGHT), 2 / 3, False),
    ("box_f1", {}, boxes(LEFT, (0, 0, 0.4, 0.39)), boxes(LEFT), 2 / 3, False),
    ("box_f1", {"threshold": 0.6}, boxes((0, 0, 0.2, 0.4)), boxes(LEFT), 0, False),
    ("box_f1", {"threshold": 0}, boxes(RIGHT), boxes(LEFT), 0, False),
    # Pairing the best two first would leave the other two unpaired.
    ("box_f1", {}, boxes((0.1, 0, 0.5, 1), (0, 0, 0.4, 1)),
     boxes((0.1, 0, 0.5, 1), (0.2, 0, 0.6, 1)), 1, True),
    ("box_f1", {}, boxes(), boxes(), 1, True),
    ("box_f1", {}, boxes(), boxes(LEFT), 0, False),
    ("box_f1", {}, boxes(LEFT), boxes(), 0, False),
    ("mask_precision", {}, columns(2, 6), columns(0, 5), 0.75, True),
    ("mask_precision", {}, columns(0, 0), columns(0, 5), 0, False),
    ("mask_iou", {}, columns(4, 14, size=20), columns(0, 5), 3 / 7, False),
    ("mask_iou", {"tolerance": 0.4}, columns(2, 7), columns(0, 5), 3 / 7, True),
    ("dfd", {}, path((0, 0.3), (1, 0.3)), ACROSS, 1, True),
    ("dfd", {}, path((0, 0.4), (1, 0.4)), ACROSS, 0, False),
    ("dfd", {}, path((1, 0), (0, 0)), ACROSS, 0, False),
    ("dfd", {"threshold": 0.001}, path((0, 0), (0.1, 0), (0.5, 0), (1, 0)), ACROSS, 1, True),
    ("avoids_walls", {}, path((0, 0), (0.5, 0.9), (1, 0.08)), ACROSS, 1, True),
    ("avoids_walls", {}, path((0, 0), (0.9, 0)), ACROSS, 0, False),
    ("genspace_score", {}, Score(value=100), None, 1, True),
    ("genspace_score", {}, Score(value=99), None, 0.99, False),
    ("in_range", {"low": 0.1}, Score(value=0.3 - 0.2), None, 1, True),
    ("in_range", {"low": 0.1}, Score(value=-0.2), None, 0, False),
    ("in_range", {"low": 1, "high": 3}, Score(value=3.5), None, 0, False),
]  # fmt: skip


@pytest.mark.parametrize(("name", "settings", "prediction", "truth", "points", "passed"), CASES)
def test_worked_values(name, settings, prediction, truth, points, passed):
    verdict = score(prediction, Target(answer=truth, metric=name, settings=settings))
    assert (verdict.score, verdict.passed) == (pytest.approx(points), passed)


def test_every_metric_has_a_worked_value():
    ours = {m.name for m in METRICS if not m.function.__module__.startswith("provise.paper.")}
    assert {case[0] for case in CASES} | {UNVERIFIED} == ours


def test_unverified_gives_no_verdict():
    assert score(A, Target(answer=None, metric=UNVERIFIED)) is None


def test_dfd_keeps_the_distance():
    # Three points each: (0,0) (.5,.5) (1,0) against (0,0) (.5,0) (1,0).
    target = Target(answer=ACROSS, metric="dfd", settings={"num_points": 3})
    assert score(path((0, 0), (0.5, 0.5), (1, 0)), target).details == {"distance": 0.5}


paths = st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=2, max_size=8)


@given(paths, paths)
def test_dfd_is_symmetric_and_no_less_than_the_gap_at_the_ends(first, second):
    def distance(a, b):
        return score(path(*a), Target(answer=path(*b), metric="dfd")).details["distance"]

    assert distance(first, second) == distance(second, first)
    assert distance(first, second) >= np.linalg.norm(np.subtract(first[-1], second[-1])) - 1e-9
    assert distance(first, first) == 0


@pytest.mark.parametrize(
    ("target", "kind", "message"),
    [
        (Target(answer=A, metric="acuracy"), "choice", "Did you mean 'accuracy'"),
        (Target(answer=A, metric="dfd"), "choice", "scores polyline"),
        (Target(answer=at((0, 0)), metric="point_in_mask"), "points", "mask_path"),
        (Target(answer=None, metric="accuracy"), "choice", "unverified"),
        (Target(answer=ACROSS, metric="dfd", settings={"limit": 1}), "polyline", "`limit`"),
        (Target(answer=columns(0, 1), metric="mask_iou", settings={"threshold": 50}), "mask", "50"),
    ],
)
def test_a_target_that_cannot_be_scored_is_refused(target, kind, message):
    with pytest.raises(InputError, match=message):
        check_target(target, kind)
