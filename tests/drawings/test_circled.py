import json

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.benchmarks.sources import open_benchmark
from provise.core.answers import Choice
from provise.core.errors import InputError
from provise.drawings.base import Canvas
from provise.protocols.protocol import load_protocol
from provise.vision.circled import circled_points
from provise.vision.images import decode, encode, load, resize
from provise.vision.writing import lettering
from tests.drawings.pictures import photo
from tests.support.drawings import SIZE, asking, seeds, sizes
from tests.support.packages import scene

RED, BLACK, WHITE = (255, 0, 0), (0, 0, 0), (255, 255, 255)
POINTS = np.array([(0.7, 0.45), (0.3, 0.7)])


def circled(
    image, letters="AB", ink=WHITE, tag=BLACK, radius=7, font=cv2.FONT_HERSHEY_SIMPLEX, at=POINTS
):
    image = image.copy()
    cv2.circle(image, (40, 40), 14, RED, cv2.FILLED)
    cv2.circle(image, (image.shape[1] - 30, 30), radius, RED, 2)
    for letter, point in zip(letters, at * image.shape[1::-1], strict=True):
        x, y = point.astype(int).tolist()
        cv2.circle(image, (x, y), radius, RED, 2, cv2.LINE_AA)
        if tag:
            cv2.rectangle(image, (x - 12, y - radius - 30), (x + 12, y - radius - 5), tag, -1)
        cv2.putText(image, letter, (x - 7, y - radius - 10), font, 0.7, ink, 2, cv2.LINE_AA)
    return decode(encode(image, ".jpg", 85))


@pytest.mark.parametrize(
    "style",
    [
        {"radius": 5},
        {"ink": BLACK, "tag": WHITE, "radius": 16},
        {"ink": RED, "tag": None, "font": cv2.FONT_HERSHEY_COMPLEX},
    ],
)
def test_lettered_rings_are_found_among_other_red_things(style):
    found = circled_points(circled(scene(2, SIZE), **style), "#FF0000")
    assert found == pytest.approx(POINTS, abs=0.006)


def test_faint_lettered_scenery_does_not_stand_in_for_a_clear_ring_with_no_letter():
    plain = np.full((*SIZE[::-1], 3), 128, np.uint8)
    marked = circled(plain).copy()  # It has a third ring, in a corner.
    x, y = (POINTS[0] * SIZE).astype(int)
    ring = np.s_[y - 10 : y + 11, x - 10 : x + 11]
    marked[ring] = cv2.addWeighted(marked[ring], 0.3, plain[ring], 0.7, 0)
    with pytest.raises(InputError, match="not clear which"):
        circled_points(marked, "#FF0000")


@pytest.mark.parametrize("place", [(0.3, 0.05), (0.004, 0.6)], ids=["letter", "ring"])
@pytest.mark.slow
def test_a_mark_that_the_edge_cuts_is_found(place):
    points, plain = np.array([(0.7, 0.45), place]), scene(2, SIZE)
    marked = circled(plain, at=points).copy()
    marked[:50, -50:] = plain[:50, -50:]  # With a third ring, it would be in doubt.
    found = circled_points(marked, "#FF0000")
    assert found == pytest.approx(points, abs=0.008)


@pytest.mark.parametrize(
    "places",
    [[(200, 250), (330, 240)], [(200, 8), (2, 150)], [(200, 150), (212, 172)]],
    ids=["on red", "cut", "close"],
)
@pytest.mark.parametrize("scale", [1, pytest.param(1.5, marks=pytest.mark.slow)])
def test_blinks_own_marks_are_found_where_little_of_them_shows(places, scale):
    image = photo("coffee.png", 500, 375)
    for letter, (x, y) in zip("AB", places, strict=True):
        cv2.circle(image, (x, y), 5, RED, 2)
        sheet = np.pad(image, ((40, 0), (40, 0), (0, 0)))
        sheet[y + 9 : y + 24, x + 34 : x + 48] = 0
        sheet[y + 12 : y + 23, x + 36 : x + 45] = resize(lettering(letter, 16), 9, 11)[..., None]
        image = np.ascontiguousarray(sheet[40:, 40:])
    image = resize(image, round(500 * scale), round(375 * scale))
    found = circled_points(decode(encode(image, ".jpg", 80)), "#FF0000")
    assert found * (500, 375) == pytest.approx(np.array(places), abs=2)


@settings(max_examples=5)
@given(sizes, seeds, st.sampled_from("AB"))
def test_the_nearer_point_comes_back(size, seed, label):
    protocol, question = load_protocol("depth_circled"), asking("choice", "A", "B", size=size)
    source = circled(scene(seed, size))
    drawn = protocol.paint(Canvas(source, question, np.random.default_rng(0)), Choice(label=label))
    assert protocol.read(question, source, drawn).answer.label == label
    assert protocol.read(question, source, source).answer is None


def test_an_option_goes_by_the_letter_that_it_names():
    question, source = asking("choice", "B is closer", "A is closer"), circled(scene(2, SIZE))
    brighter_right = np.dstack([np.tile(np.arange(SIZE[0]) // 80 * 35, (SIZE[1], 1))] * 3)
    reading = load_protocol("depth_circled").read(question, source, brighter_right.astype(np.uint8))
    assert reading.answer.label == "B"


@pytest.mark.parametrize("letters", ["AA", "CD"])
@pytest.mark.slow
def test_a_source_without_the_rings_is_an_error_and_not_the_models_fault(letters):
    source = circled(scene(2, SIZE), letters)
    with pytest.raises(InputError, match="coordinates"):
        load_protocol("depth_circled").read(asking("choice", "A", "B"), source, source)


def test_choices_that_name_no_letter_are_unfit():
    with pytest.raises(InputError, match="names the point A"):
        load_protocol("depth_circled").check(asking("choice", "table", "lamp"))


def test_synths_rings_are_found():
    with open_benchmark("synth,per_task=3", ["depth"]) as benchmark:
        for sample in benchmark.samples:
            found = circled_points(load(sample.question.images[0].path), "#FF0000")
            assert found == pytest.approx(np.array(sample.metadata["coordinates"]), abs=0.005)


def test_the_rings_of_a_real_question_are_found(shared):
    folder = shared / "data/paper-examples"
    records = map(json.loads, (folder / "data.jsonl").read_text().splitlines())
    truth = next(r for r in records if r["task"] == "depth")["evaluation"]["coordinates"]
    found = circled_points(load(folder / "assets/depth.png"), "#FF0000")
    assert found == pytest.approx(np.array(truth), abs=0.005)


@pytest.mark.parametrize("radius", [6, 11])
def test_a_red_tag_is_not_taken_for_the_ring(radius):
    marked = circled(scene(2, SIZE), tag=RED, radius=radius)
    assert circled_points(marked, "#FF0000") == pytest.approx(POINTS, abs=0.006)
