"""Rectangles of one colour, read as a set of boxes."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings

import provise
from provise.baselines.guesses import random_answer
from provise.metrics.sameness import same_answer
from tests.drawings import pictures
from tests.support.drawings import CYAN, MAGENTA, SIZE, asking, read_sketch, round_trip, seeds
from tests.support.packages import record, write_package

ASKED = asking("boxes")
LAYOUTS = {
    "apart": [(40, 40, 160, 200), (300, 100, 560, 330)],
    "overlapping": [(60, 60, 300, 250), (200, 150, 480, 350), (420, 40, 600, 200)],
    "crossed": [(80, 150, 540, 260), (250, 40, 360, 360)],
    "in a row": [(60, 100, 340, 300), (240, 100, 560, 300)],
    "nested": [(60, 40, 560, 360), (200, 120, 320, 260)],
    "sharing a side": [(80, 80, 260, 300), (260, 120, 480, 340)],
    "small": [(100, 100, 122, 124), (140, 100, 165, 120)],
}


def outlines(boxes):
    def draw(pen):
        for x1, y1, x2, y2 in boxes:
            pen.rectangle((x1 - 2, y1 - 2, x2 + 1, y2 + 1), outline=MAGENTA, width=4)

    return draw


def ring(pen):
    pen.circle((320, 200), 60, outline=CYAN, width=8)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_box_is_found(layout):
    found = read_sketch("boxes", ASKED, outlines(LAYOUTS[layout])).answer
    np.testing.assert_allclose(np.multiply(found.plain(), SIZE * 2), LAYOUTS[layout], atol=3)


@pytest.mark.parametrize("shear", [-0.06, 0.06])
def test_boxes_are_upright_in_a_drawing_that_lies_askew_on_its_source(shear):
    source = pictures.photo(width=640, height=400)
    to_drawing = np.array([(1, 0, 0), (shear, 1, -320 * shear)])
    drawn = cv2.warpAffine(source, to_drawing, (640, 400), borderMode=cv2.BORDER_REPLICATE)
    for box in LAYOUTS["overlapping"]:
        cv2.rectangle(drawn, box[:2], box[2:], pictures.MAGENTA, 4)
    found = pictures.answer("boxes", source, drawn, pictures.question("boxes"))
    corners = np.reshape(LAYOUTS["overlapping"], (-1, 1, 2)).astype(float)
    true = cv2.transform(corners, cv2.invertAffineTransform(to_drawing)).reshape(-1, 4)
    np.testing.assert_allclose(np.multiply(found, (640, 400) * 2), true, atol=5)


def test_none_needs_a_mark_of_its_own():
    assert read_sketch("boxes", ASKED, ring).answer.plain() == []
    assert "nor the cyan mark" in read_sketch("boxes", ASKED, outlines([])).reason
    both = read_sketch("boxes", ASKED, lambda pen: (ring(pen), outlines(LAYOUTS["small"])(pen)))
    assert "conflict" in both.reason


def test_a_scribble_is_no_answer():
    points = np.random.default_rng(0).uniform((40, 40), (600, 360), (2, 2)).ravel().tolist()
    assert read_sketch("boxes", ASKED, lambda pen: pen.line(points, MAGENTA, 4)).answer is None


@settings(max_examples=5)
@given(seed=seeds)
def test_any_boxes_are_read_back(seed):
    boxes = random_answer(ASKED, np.random.default_rng(seed))
    assert same_answer(round_trip("boxes", ASKED, boxes, seed), boxes)


def test_a_package_of_boxes_runs_with_no_route():
    truths = [[[20, 30, 120, 150], [90, 100, 250, 220]], [[0.1, 0.1, 0.4, 0.5]], []]
    records = [
        record(f"q{n}", task="detect", question="Find every cup.", answer=t, answer_type="boxes")
        for n, t in enumerate(truths)
    ]
    records[0]["answer_type"] = "bbox"  # A list of boxes is a set, whatever it is called.
    assert provise.run(write_package("bench", records), "control:oracle").overall == 100


def test_a_true_box_with_its_corners_swapped_is_refused():
    swapped = record(task="detect", answer=[[0.5, 0.5, 0.1, 0.9]], answer_type="boxes")
    with pytest.raises(provise.InputError, match="x1 < x2"):
        provise.run(write_package("bench", [swapped]), "control:oracle")
