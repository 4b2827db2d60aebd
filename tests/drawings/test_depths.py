"""Any number of places, compared on a depth map."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Choice
from provise.core.errors import InputError
from provise.drawings.base import Canvas
from provise.drawings.depth import nearness_map
from provise.language.comparatives import wants_farthest
from tests.drawings.pictures import answer, photo, protocol, refusal
from tests.support.drawings import asking, round_trip, seeds

POINTS = [[0.2, 0.5], [0.5, 0.5], [0.8, 0.5], [0.5, 0.2], [0.55, 0.8]]
BOXES = [[x - 0.1, 0.3, x + 0.1, 0.7] for x, _ in POINTS[:3]]


def asked(places, text="Which is closest to the camera?", **hints):
    return asking("choice", *"pqrst"[: len(places)], text=text, coordinates=places, **hints)


def pillars(*greys):
    depth = np.full((360, 480, 3), 40, np.uint8)
    for (x, _), level in zip(POINTS, greys, strict=False):
        depth[80:300, round(480 * x) - 35 : round(480 * x) + 35] = level
    return depth


@pytest.mark.parametrize("places", [POINTS[:3], BOXES], ids=["points", "boxes"])
def test_the_wording_says_whether_the_brightest_or_the_darkest_wins(places):
    depth = pillars(150, 230, 90)
    assert answer("depth_points", photo(), depth, asked(places)) == "B"
    assert answer("depth_points", photo(), depth, asked(places, "Which is farthest?")) == "C"


def test_only_a_tie_for_the_rank_that_is_asked_for_is_no_answer():
    depth = pillars(230, 230, 90)
    assert "A and B are equally bright" in refusal("depth_points", photo(), depth, asked(BOXES))
    assert answer("depth_points", photo(), depth, asked(BOXES, "?", compare="farthest")) == "C"


@pytest.mark.parametrize(
    "text",
    [
        "Which is closest to the door?",
        "Which is nearest the window?",
        "Which is farthest away from the cup?",
        "Which is the second closest to the camera?",
        "Which is not the closest?",
        "Which is largest?",
    ],
)
def test_a_question_that_a_depth_map_cannot_settle_is_unfit(text):
    with pytest.raises(InputError, match="hint `compare`"):
        wants_farthest(asked(BOXES, text))


def test_each_choice_needs_its_own_place():
    three = asked(POINTS[:3]).model_copy(update={"hints": {"coordinates": POINTS[:2]}})
    with pytest.raises(InputError, match="each of the 3 choices"):
        protocol("depth_points").check(three)


@settings(max_examples=8)
@given(count=st.integers(2, 5), far=st.booleans(), seed=seeds)
def test_any_choice_is_read_back(count, far, seed):
    chosen = Choice(label="ABCDE"[seed % count])
    question = asked(POINTS[:count], "Which is further from you?" if far else "Which is nearer?")
    assert round_trip("depth_points", question, chosen, seed) == chosen


def test_the_painter_for_points_draws_more_than_two():
    question = asked(POINTS[:3])
    for label in "ABC":
        canvas = Canvas(photo(), question, np.random.default_rng(0))
        drawn = nearness_map(canvas, Choice(label=label))
        assert answer("depth_points", photo(), drawn, question) == label
