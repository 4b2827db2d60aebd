from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import COMPASS, Direction, Quantity
from provise.protocols.protocol import load_protocol
from provise.vision.images import resize
from tests.support.drawings import (
    CYAN,
    MAGENTA,
    SIZE,
    asking,
    read_sketch,
    round_trip,
    seeds,
    sizes,
    sketched,
)
from tests.support.packages import scene

few = settings(max_examples=8)
TAIL, TIP = np.array([200, 300]), np.array([440, 120])  # 36.87° above the right.
ANGLE = """
name: angle
marks: {first: "#FF00FF", second: "#00FFFF"}
prompt: "{{ question }}"
parser: angle_between
painter: {use: angle_arms, params: {first: $first, second: $second}}
"""


@pytest.fixture(scope="module")
def angle(tmp_path_factory):
    path = Path(tmp_path_factory.mktemp("protocols"), "angle.yaml")
    path.write_text(ANGLE)
    return path


@few
@given(sizes, seeds, st.floats(0, 360))
def test_an_arrow_comes_back(size, seed, degrees):
    answer = Direction(degrees=degrees)
    assert round_trip("arrow", asking("direction", size=size), answer, seed).apart(answer) < 2


@few
@given(sizes, seeds, st.sampled_from(COMPASS))
def test_a_named_direction_comes_back(size, seed, name):
    answer = Direction.named(name)
    assert round_trip("arrow_compass", asking("direction", size=size), answer, seed) == answer


@few
@given(size=sizes, seed=seeds, degrees=st.floats(0, 180))
def test_an_angle_comes_back(angle, size, seed, degrees):
    read = round_trip(angle, asking("quantity", size=size), Quantity(value=degrees), seed)
    assert read.value == pytest.approx(degrees, abs=2)


def arrow(pen, tail=TAIL, tip=TIP, width=5, head=(34, 17), filled=True):
    way = (tip - tail) / np.hypot(*(tip - tail))
    barbs = [tuple(tip - head[0] * way + side * head[1] * way[::-1] * (1, -1)) for side in (1, -1)]
    pen.line([*tail, *(tip - filled * head[0] * way)], MAGENTA, width)
    if filled:
        pen.polygon([*barbs, tuple(tip)], MAGENTA)
    else:
        pen.line([barbs[0], tuple(tip), barbs[1]], MAGENTA, width, "curve")


@pytest.mark.parametrize(
    "draw",
    [
        arrow,
        lambda pen: arrow(pen, filled=False),
        lambda pen: arrow(pen, width=2, head=(14, 7)),
        lambda pen: arrow(pen, width=50, head=(110, 60)),
        lambda pen: [arrow(pen), pen.circle(tuple(TAIL), 12, MAGENTA)],
        lambda pen: [arrow(pen), pen.text((420, 220), "this way", MAGENTA, font_size=24)],
    ],
)
def test_arrows_as_generators_draw_them(draw):
    reading = read_sketch("arrow", asking("direction"), draw)
    assert reading.answer.degrees == pytest.approx(36.87, abs=2)


def test_an_arrow_in_a_stretched_drawing_is_read_at_the_sources_aspect():
    source = scene(1, SIZE)
    drawn = resize(sketched(source, arrow), 512, 512)
    reading = load_protocol("arrow").read(asking("direction"), source, drawn)
    assert reading.answer.degrees == pytest.approx(36.87, abs=2)


def crossed(pen):
    arrow(pen, np.array([250, 110]), np.array([390, 310]))
    pen.line([*TAIL, *TIP], "white", 18)
    arrow(pen)


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (crossed, "more than one"),
        (lambda pen: [arrow(pen), pen.line([265, 105, 385, 315], MAGENTA, 4)], "more than one"),
        (lambda pen: pen.line([*TAIL, *TIP], MAGENTA, 6), "no arrowhead"),
        (lambda pen: [arrow(pen, (TAIL + TIP) / 2, end) for end in (TAIL, TIP)], "both ways"),
        (lambda pen: [arrow(pen), arrow(pen, TAIL + 70, np.array([560, 330]))], "more than one"),
        (lambda pen: [arrow(pen), arrow(pen, tip=np.array([500, 290]))], "straight"),
        (lambda pen: pen.arc((150, 80, 450, 380), 180, 340, MAGENTA, 6), "straight"),
        (lambda pen: pen.circle((300, 200), 30, MAGENTA), "straight"),
    ],
)
def test_what_is_not_one_arrow_is_no_answer(draw, reason):
    assert reason in read_sketch("arrow", asking("direction"), draw).reason


@pytest.mark.parametrize(
    ("second", "degrees"), [([200, 300, 60, 300], 143.1), ([520, 250, 600, 380], None)]
)
def test_an_angle_is_measured_at_the_vertex(angle, second, degrees):
    def draw(pen):
        pen.line([*TAIL, *TIP], MAGENTA, 5)
        pen.line(second, CYAN, 5)

    answer = read_sketch(angle, asking("quantity"), draw).answer
    assert (answer and answer.value) == pytest.approx(degrees, abs=1.5)
