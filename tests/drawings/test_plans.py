"""Plans from above, as other code than our painter draws them."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.answers import Choice
from provise.drawings.base import Canvas
from provise.protocols.protocol import load_protocol
from tests.golden import fingerprints as golden
from tests.support.drawings import SIZE, asking, seeds
from tests.support.packages import scene

SIDES = ("front", "back", "left", "right")
CYAN, MAGENTA, GREEN = (0, 255, 255), (255, 0, 255), (0, 255, 0)


def read(subject, tail, tip, reference=(320, 200)):
    plan = np.full((SIZE[1], SIZE[0], 3), 255, np.uint8)
    cv2.rectangle(plan, (150, 120), (230, 180), (140, 140, 140), 2)
    cv2.arrowedLine(plan, tail, tip, GREEN, 7, tipLength=0.35)
    for place, colour in ((reference, CYAN), (subject, MAGENTA)):
        cv2.circle(plan, place, 8, colour, cv2.FILLED)
    reading = load_protocol("plan_view").read(asking("choice", *SIDES), scene(0, SIZE), plan)
    return reading.answer and SIDES["ABCD".index(reading.answer.label)]


@pytest.mark.parametrize(
    ("subject", "side"),
    [((320, 30), "left"), ((320, 375), "right"), ((610, 200), "front"), ((40, 200), "back")],
)
def test_a_viewer_who_is_the_reference_has_their_own_sides(subject, side):
    assert read(subject, (335, 200), (425, 200)) == side


@pytest.mark.parametrize(("subject", "side"), [((320, 40), "back"), ((520, 150), "right")])
def test_for_a_viewer_who_looks_at_both_the_front_is_nearer(subject, side):
    assert read(subject, (320, 385), (320, 305), reference=(320, 150)) == side


def test_a_drawing_between_two_choices_is_no_answer():
    assert read((440, 80), (335, 200), (425, 200)) is None


@given(seeds, st.sampled_from("ABCD"))
@pytest.mark.slow
def test_what_is_painted_comes_back_with_heights(seed, label):
    question = asking("choice", "front-down", "above", "back-left", "front-up")
    protocol, source = load_protocol("plan_view"), scene(seed, SIZE)
    canvas = Canvas(source, question, np.random.default_rng(seed))
    drawn = protocol.paint(canvas, Choice(label=label))
    assert protocol.read(question, source, drawn).answer == Choice(label=label)


def test_dull_dots_on_a_small_blurred_plan_are_all_found():
    case = golden.recorded_cases(golden.DATA)["plan_distances"]
    source, drawings = golden.pictures(case, golden.DATA)
    question = golden.question_of(case, golden.DATA)
    assert golden.parser_of(case).read(question, source, drawings["combined"]).answer
