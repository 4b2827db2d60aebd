import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Box, Choice, Count, Mask, Points
from provise.core.errors import InputError
from provise.metrics.places import bbox_iou, mask_iou, point_distance
from provise.protocols.protocol import load_protocol
from tests.support.drawings import MAGENTA, SIZE, asking, read_sketch, round_trip, seeds, sizes

few = settings(max_examples=8)
BOX = (160, 100, 400, 300)
NESTED = [[0.1, 0.1, 0.6, 0.9], [0.2, 0.3, 0.35, 0.6], [0.7, 0.2, 0.95, 0.7]]


@few
@given(sizes, seeds, st.sets(st.integers(0, 15), min_size=1, max_size=8))
def test_points_come_back(size, seed, cells):
    answer = Points(points=[(0.1 + cell % 4 * 0.26, 0.1 + cell // 4 * 0.26) for cell in cells])
    read = round_trip("points", asking("points", size=size), answer, seed)
    assert len(read.points) == len(cells)
    assert point_distance(read, answer, threshold=0.01).passed


@few
@given(sizes, seeds, st.floats(0, 0.4), st.floats(0.06, 0.6))
def test_a_box_comes_back(size, seed, corner, extent):
    answer = Box(x1=corner, y1=0.4 - corner, x2=corner + extent, y2=1 - corner)
    read = round_trip("box", asking("box", size=size), answer, seed)
    assert read.plain() == pytest.approx(answer.plain(), abs=0.01)


@few
@given(sizes, seeds)
def test_an_overlay_comes_back_with_its_hole(size, seed):
    apart = np.hypot(*(np.indices((200, 200)) - np.array([90, 120])[:, None, None]))
    answer = Mask.of((apart > 20) & (apart < 60))
    read = round_trip("mask_overlay", asking("mask", size=size), answer, seed)
    assert mask_iou(read, answer).score > 0.95


@few
@given(sizes, seeds, st.integers(0, 12))
def test_a_count_with_hidden_things_comes_back(size, seed, count):
    answer = Count(value=count)
    assert round_trip("counting_hidden", asking("count", size=size), answer, seed) == answer


@few
@given(sizes, seeds, st.sampled_from("ABC"), st.sampled_from([NESTED, [b[:2] for b in NESTED]]))
def test_a_marked_object_comes_back(size, seed, label, places):
    question = asking("choice", "table", "cup", "door", size=size, option_places=places)
    assert round_trip("marked_object", question, Choice(label=label), seed).label == label


def dashed(pen):
    left, top, right, bottom = BOX
    for step in np.arange(0, 1, 0.1):
        x, y = left + step * (right - left), top + step * (bottom - top)
        for edge in (top, bottom):
            pen.line([x, edge, x + 14, edge], MAGENTA, 4)
        for edge in (left, right):
            pen.line([edge, y, edge, y + 12], MAGENTA, 4)


def tagged(pen):
    pen.rectangle(BOX, outline=MAGENTA, width=4)
    pen.rectangle((160, 76, 230, 100), MAGENTA)
    pen.text((166, 78), "chair", "white", font_size=18)


def captioned(pen):
    pen.rectangle(BOX, outline=MAGENTA, width=3)
    pen.text((450, 40), "the chair", MAGENTA, font_size=22)


@pytest.mark.parametrize(
    "draw",
    [
        lambda pen: pen.rectangle(BOX, outline=MAGENTA, width=2),
        lambda pen: pen.rectangle(BOX, MAGENTA),
        lambda pen: pen.ellipse(BOX, outline=MAGENTA, width=5),
        lambda pen: pen.rounded_rectangle(BOX, 25, outline=MAGENTA, width=5),
        dashed,
        tagged,
        captioned,
    ],
)
def test_boxes_as_generators_draw_them(draw):
    read = read_sketch("box", asking("box"), draw).answer
    assert bbox_iou(read, Box(x1=0.25, y1=0.25, x2=0.625, y2=0.75)).score > 0.93


def test_the_images_edge_closes_a_box():
    reading = read_sketch(
        "box", asking("box"), lambda pen: pen.rectangle((320, 200, 700, 450), None, MAGENTA, 4)
    )
    assert reading.answer.plain() == pytest.approx([0.5, 0.5, 1, 1], abs=0.015)


@pytest.mark.parametrize("other", [(450, 60, 600, 200), (300, 180, 520, 360), (220, 150, 340, 250)])
def test_two_boxes_apart_crossing_or_nested_are_no_answer(other):
    reading = read_sketch(
        "box", asking("box"), lambda pen: [pen.rectangle(b, None, MAGENTA, 4) for b in (BOX, other)]
    )
    assert "more than one" in reading.reason


@pytest.mark.parametrize("line", [[100, 80, 500, 300], [100, 80, 100, 300, 400, 300]])
def test_an_open_line_is_no_box(line):
    reading = read_sketch("box", asking("box"), lambda pen: pen.line(line, MAGENTA, 4))
    assert "enclose nothing" in reading.reason


@pytest.mark.parametrize(
    ("place", "label"),
    [((175, 180), "B"), ((320, 300), "A"), ((520, 150), "C"), ((420, 380), None)],
)
def test_a_dot_picks_the_smallest_box_that_holds_it(place, label):
    in_pixels = dict(zip("ABC", (np.array(NESTED) * (SIZE * 2)).tolist(), strict=True))
    question = asking("choice", "table", "cup", "door", option_places=in_pixels)
    reading = read_sketch("marked_object", question, lambda pen: pen.circle(place, 9, MAGENTA))
    assert (reading.answer and reading.answer.label) == label


def test_a_dot_between_two_points_is_no_answer():
    question = asking("choice", "cup", "mug", option_places=[[0.45, 0.5], [0.55, 0.5]])
    reading = read_sketch("marked_object", question, lambda pen: pen.circle((320, 200), 9, MAGENTA))
    assert "fits both" in reading.reason


@pytest.mark.parametrize(
    "places",
    ["cup", [[0.1, 0.2]], NESTED, [[0.1, 0.2], [0.1, 0.2]], [[900, 5], [5, 5]], {"A": [0, 0]}],
)
def test_places_that_do_not_fit_the_choices_are_refused(places):
    with pytest.raises(InputError, match="option_places"):
        load_protocol("marked_object").check(asking("choice", "cup", "mug", option_places=places))
