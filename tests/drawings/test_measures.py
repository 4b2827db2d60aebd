import cv2
import numpy as np
import pytest

from provise.vision.images import resize
from tests.drawings.pictures import GREEN, MAGENTA, RED, answer, photo, question, refusal, zoomed

SOURCE = photo("rocket.jpg")
PAIR = question("choice", ["the tower", "the rocket"])


def barred(*bars):
    image = SOURCE.copy()
    for start, end, colour in bars:
        cv2.line(image, start, end, colour, 8)
    return image


def test_bars_are_measured_at_any_angle_in_the_sources_proportions():
    drawn = barred(((40, 300), (240, 300), RED), ((400, 40), (400, 210), GREEN))
    assert answer("size_bars", SOURCE, resize(drawn, 500, 600), PAIR) == "A"
    smaller = question("choice", ["the tower", "the rocket"], "Which is shorter?")
    assert answer("size_bars", SOURCE, drawn, smaller) == "B"
    hinted = question("choice", ["the tower", "the rocket"], compare="smallest")
    assert answer("size_bars", SOURCE, drawn, hinted) == "B"


@pytest.mark.parametrize(
    ("bars", "reason"),
    [
        ([], "nothing green"),
        ([((40, 250), (240, 250), GREEN)], "equally long"),
        ([((40, 250), (140, 250), GREEN), ((40, 100), (130, 100), GREEN)], "more than one green"),
    ],
)
def test_missing_equal_or_repeated_bars_are_no_answer(bars, reason):
    assert reason in refusal("size_bars", SOURCE, barred(((40, 300), (240, 300), RED), *bars), PAIR)


@pytest.mark.parametrize(("right", "fits"), [(335, True), (346, False)])
def test_a_footprint_fits_up_to_the_edge_of_the_space(right, fits):
    ell = np.array([(150, 120), (190, 120), (190, 200), (right, 200), (right, 240), (150, 240)])
    drawn = zoomed(cv2.fillPoly(SOURCE.copy(), [ell], MAGENTA), 1.05, (0.03, 0))
    assert answer("feasibility_footprint", SOURCE, drawn) is fits
