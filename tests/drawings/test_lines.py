import cv2
import numpy as np
import pytest

from provise.vision.line_pieces import evenly, length
from tests.drawings.pictures import RED, answer, dot, photo, question, refusal

SOURCE, SIZE = photo("rocket.jpg"), np.array([480, 360])
TURN = np.linspace(0, 1, 200)
WAVE = np.c_[96 + 300 * TURN, 108 + 90 * np.sin(5 * TURN)]
LOOP = np.c_[96 + 260 * TURN + 90 * np.sin(6.3 * TURN), 108 + 80 * (1 - np.cos(6.3 * TURN))]
PATHS = {
    "wave": WAVE,
    "loop": LOOP,
    "hook that ends near its start": [(96, 108), (400, 100), (400, 200), (100, 150)],
    "way round a wall": [(96, 108), (96, 260), (300, 260), (300, 30), (190, 30)],
    "to a wall's far side": [(96, 108), (96, 30), (300, 30), (300, 300), (96, 300), (96, 200)],
    "sharp bounces": [(96, 108), (440, 150), (40, 210), (440, 260), (200, 330)],
    "bounces that cross": [(96, 108), (440, 250), (400, 40), (60, 300), (250, 340)],
    "shallow crossing": [(96, 108), (430, 200), (430, 130), (60, 190)],
}


def lined(*paths, width=5):
    lines = [np.rint(path).astype(np.int32) for path in paths]
    return cv2.polylines(SOURCE.copy(), lines, False, RED, width, cv2.LINE_AA)


def error(drawn, path):
    found = np.array(answer("trajectory", SOURCE, drawn))
    return np.abs(found - evenly(np.array(path, float), 20) / SIZE).max()


@pytest.mark.parametrize("width", [2, 7])
@pytest.mark.parametrize("name", PATHS)
def test_a_line_is_followed_in_order(name, width):
    assert error(lined(PATHS[name], width=width), PATHS[name]) < 0.04


@pytest.mark.parametrize(("on", "period"), [(9, 16), (2, 8)])
def test_dashes_and_dots_are_joined(on, period):
    points = evenly(WAVE, 15 * 16 + on)
    assert error(lined(*(points[n : n + on] for n in range(0, 241, period)), width=4), WAVE) < 0.03


@pytest.mark.parametrize("filled", [True, False])
def test_an_arrow_ends_at_its_tip(filled):
    path, head = [(96, 108), (200, 250), (400, 250)], np.array([(372, 234), (400, 250), (372, 266)])
    drawn = dot(lined(path, head), 96, 108, RED, 11)
    assert error(cv2.fillPoly(drawn, [head], RED) if filled else drawn, path) < 0.02


def test_the_hint_decides_which_end_is_the_start():
    asked = question("polyline", start_point=[0.8, 0.1])
    points = answer("trajectory", SOURCE, lined(WAVE), asked)
    assert points[-1] == pytest.approx([0.2, 0.3], abs=0.01)


@pytest.mark.parametrize(
    ("paths", "reason"),
    [
        ([[(96, 108), (400, 60)], [(96, 108), (100, 330)]], "two directions"),
        ([[(96, 108), (400, 60)], [(96, 108), (400, 190)]], "two directions|forks"),
        ([[(96, 108), (250, 150), (400, 60)], [(250, 150), (400, 300)]], "forks"),
        ([[(96, 108), (400, 60)], [(96, 300), (400, 250)]], "more than one"),
        ([[(96, 108), (98, 108)]], "spot"),
        ([[(350, 300), (390, 310)]], "no line leaves the start"),
    ],
)
def test_what_is_not_one_line_is_no_answer(paths, reason):
    found = refusal("trajectory", SOURCE, lined(*paths))
    assert any(words in found for words in reason.split("|"))


def test_a_bounced_path_must_reach_the_bottom():
    assert answer("prediction_path", SOURCE, lined([(192, 54), (470, 200), (180, 330)])) == "E"
    assert "stops before" in refusal("prediction_path", SOURCE, lined([(192, 54), (470, 200)]))


@pytest.mark.parametrize(("on", "period"), [(14, 26), (1, 13)])
@pytest.mark.parametrize("name", ["loop", "bounces that cross", "sharp bounces"])
def test_dashes_and_dots_are_followed_through_crossings_and_bounces(name, on, period):
    path = np.array(PATHS[name], float)
    points = evenly(path, round(length(path)))
    dashes = (points[n : n + on + 1] for n in range(0, len(points) - 1, period))
    assert error(lined(*dashes, width=4), path) < 0.06


@pytest.mark.parametrize("name", ["wave", "sharp bounces"])
def test_a_hairline_in_a_large_drawing_is_a_line(name):
    page = np.full((1080, 1440, 3), 245, np.uint8)
    page[900:915, 100:1300] = page[100:900, 1380:1395] = 30
    points = np.rint(3 * np.array(PATHS[name])).astype(np.int32)
    drawn = cv2.polylines(page.copy(), [points], False, (220, 20, 30), 1, cv2.LINE_AA)
    found = np.array(answer("trajectory", page, drawn))
    assert np.abs(found - evenly(np.array(PATHS[name], float), 20) / SIZE).max() < 0.04


def arrows(*paths):
    drawn = lined(*paths)
    for path in paths:
        tip, way = np.array(path[-1]), np.sign(np.subtract(path[-1], path[-2]))
        head = [tip, tip - 20 * way + 11 * way[::-1], tip - 20 * way - 11 * way[::-1]]
        cv2.fillPoly(drawn, [np.array(head, np.int32)], RED)
    return drawn


def arc(x, y, radius, start, end):
    turns = np.radians(np.linspace(start, end, 60))
    return np.c_[x + radius * np.cos(turns), y + radius * np.sin(turns)]


@pytest.mark.parametrize(
    "drawn",
    [
        arrows([(96, 108), (230, 108)], [(420, 300), (420, 108), (250, 108)]),
        arrows([(96, 108), (380, 108)], [(96, 136), (380, 136)]),
        arrows([(96, 108), (96, 280), (370, 280)], [(400, 40), (400, 262)]),
        lined(arc(196, 108, 100, 180, 530)),
        lined(arc(196, 108, 100, 190, 470)),
        lined(arc(196, 108, 100, 185, 350), arc(196, 108, 100, 5, 170)),
        lined(*(arc(96 + 60 * n, 108, 22, 40 * n, 300 + 40 * n) for n in range(4)), width=3),
    ],
    ids=["head on", "side by side", "to one goal", "loop", "open loop", "halves", "broken rings"],
)
def test_two_arrows_a_loop_and_rings_are_not_one_path(drawn):
    assert refusal("trajectory", SOURCE, drawn)


def test_one_arrow_after_another_is_a_path_and_a_ring_beside_it_is_not_part_of_it():
    legs = [(96, 108), (240, 108)], [(255, 108), (400, 108), (400, 250)]
    drawn = dot(arrows(*legs), 400, 290, RED, 22, 3)
    assert error(drawn, [(96, 108), (400, 108), (400, 250)]) < 0.03
