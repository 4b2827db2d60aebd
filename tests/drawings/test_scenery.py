"""Generators bring new things in the marks' colours, and write beside their marks."""

import cv2
import numpy as np
import pytest

from provise.vision.line_pieces import evenly
from provise.vision.redrawing import with_labels, with_scenery
from tests.drawings.pictures import (
    GREEN,
    PHOTOS,
    RED,
    answer,
    dot,
    photo,
    protocol,
    question,
    read,
    refusal,
)
from tests.drawings.test_marks import starred
from tests.support.packages import scene as textured

PATH = np.array([(96, 108), (240, 200), (420, 220)])


def lit(image, shape, colour):
    """A thing of some colour, lit from its left."""
    columns = np.flatnonzero(shape.any(axis=0))
    light = np.interp(np.arange(image.shape[1]), columns[[0, -1]], (1, 0.35))
    return np.where(shape[..., None] > 0, light[:, None] * colour, image).astype(np.uint8)


def sheet():
    return np.zeros((360, 480), np.uint8)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.slow
def test_new_things_are_no_marks_and_do_not_conflict_with_them(seed):
    source, rng = photo(PHOTOS[seed % 5]), np.random.default_rng(seed)
    scene = with_scenery(source, rng, ["#00FFFF", "#00FF00", "#FF0000"])
    for name in ("grounding", "counting", "trajectory"):
        assert refusal(name, source, scene)
    assert answer("grounding", source, dot(scene, 240, 180)) == [
        pytest.approx([0.5, 0.5], abs=0.01)
    ]
    assert answer("counting", source, starred(scene, [(90, 90), (250, 200), (400, 290)])) == 3


def test_a_straw_is_no_dot_even_where_it_touches_one():
    source = photo("coffee.png")
    straw = cv2.line(source.copy(), (200, 30), (250, 300), (10, 170, 200), 13)
    assert refusal("grounding", source, straw)
    found = answer("grounding", source, dot(straw, 262, 280, radius=12))
    assert found == [pytest.approx([262 / 480, 280 / 360], abs=0.012)]


def test_a_lit_ball_is_a_dot_only_where_nothing_else_is_new():
    source, ball = photo("coffee.png"), cv2.circle(sheet(), (240, 180), 22, 1, -1)
    found = answer("grounding", source, lit(source, ball, (30, 200, 220)))
    assert found == [pytest.approx([0.5, 0.5], abs=0.01)]
    scene = with_scenery(source, np.random.default_rng(0), ["#00FFFF", "#FFFF00"])
    assert refusal("grounding", source, lit(scene, ball, (30, 200, 220)))


def test_a_red_thing_does_not_swallow_the_line_that_crosses_it():
    source = photo("rocket.jpg")
    hull = cv2.fillPoly(sheet(), [np.array([(170, 160), (340, 170), (310, 250), (200, 240)])], 1)
    scene = lit(source, hull, (205, 45, 40))
    assert refusal("trajectory", source, scene)
    found = answer("trajectory", source, cv2.polylines(scene, [PATH], False, RED, 5, cv2.LINE_AA))
    assert np.abs(found - evenly(PATH.astype(float), 20) / (480, 360)).max() < 0.02


def test_shaded_stars_are_still_stars():
    source, drawn = photo(), photo()
    for centre in [(90, 90), (250, 200), (400, 290)]:
        drawn = lit(drawn, starred(0 * source, [centre], 32)[..., 1], (20, 255, 30))
    assert answer("counting", source, drawn) == 3


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("joined", [False, True])
def test_labelled_dots_are_counted_right_or_not_at_all(seed, joined):
    source, rng = photo(width=960, height=720), np.random.default_rng(seed)
    places = np.c_[np.linspace(80, 800, 9), rng.uniform(80, 640, 9)].astype(np.int32)
    drawn = source.copy()
    for x, y in places.tolist():
        drawn = dot(drawn, x, y, GREEN, 14)
    drawn = with_labels(drawn, rng, (drawn != source).any(axis=2), "#00FF00")
    if joined:
        drawn = cv2.polylines(drawn, [places], False, GREEN, 4, cv2.LINE_AA)
    counted = read("counting", source, drawn).answer
    assert (joined and counted is None) or counted.value == 9


def test_lumpy_things_beside_another_new_thing_are_seldom_taken_for_dots():
    points, asked = protocol("points"), question("points")
    edited = [with_scenery(textured(n), np.random.default_rng(n), ["#00FFFF"]) for n in range(30)]
    read = [points.read(asked, textured(n), drawn).answer for n, drawn in enumerate(edited)]
    assert sum(answer is not None for answer in read) <= 1
