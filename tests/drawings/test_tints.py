import numpy as np
import pytest

from provise.core.answers import Boolean
from tests.drawings.pictures import (
    BLUE,
    GREEN,
    answer,
    paint,
    photo,
    redrawn,
    refusal,
    turned,
)

LEFT, RIGHT = np.s_[60:200, 50:170], np.s_[150:300, 300:420]


def covered(image, window, colour, opacity=0.5):
    image = image.copy()
    image[window] = (1 - opacity) * image[window] + opacity * np.array(colour)
    return image


def grey(image):
    return paint("relationship", image, Boolean(value=False))


def test_one_mask_or_a_grey_source_gives_no_verdict():
    source = photo()
    one = covered(source, LEFT, GREEN)
    assert refusal("relationship", source, one) == "only the green mask was drawn"
    assert refusal("relationship", grey(source), grey(source))
    assert refusal("relationship", photo("astronaut.png"), grey(source))


def test_stronger_greens_and_blues_are_not_masks():
    source = turned(photo("astronaut.png"), 105)
    source[:120] = photo("rocket.jpg")[:120]
    light = source.mean(axis=2, keepdims=True)
    stronger = (light + 1.5 * (source - light)).clip(0, 255).astype("u1")
    assert refusal("relationship", source, stronger)


@pytest.mark.parametrize("gains", [(1.15, 1, 0.72), (0.78, 0.97, 1.18), (0.88, 1.08, 0.85)])
def test_grey_under_a_strong_cast_is_false(gains):
    source = photo()
    drained, unchanged = ((x * gains).clip(0, 255).astype("u1") for x in (grey(source), source))
    assert answer("relationship", source, drained) is False
    assert refusal("relationship", source, unchanged)


def test_one_new_thing_between_green_and_blue_is_not_two_masks():
    source = covered(photo(), LEFT, (240, 240, 240), 1)
    drawn = covered(source, LEFT, (0, 170, 180), 1)
    assert "one colour" in refusal("relationship", source, drawn)


def test_a_black_thing_on_a_yellow_ground_is_no_blue_mask():
    source = covered(photo(), RIGHT, (250, 220, 90), 1)
    drawn = covered(covered(source, LEFT, GREEN), RIGHT, (30, 30, 30), 1)
    assert refusal("relationship", source, drawn) == "only the green mask was drawn"


def test_scenery_that_was_uncovered_is_no_mask():
    drawn = covered(photo(), np.s_[:, 180:220], (60, 170, 50), 1)
    drawn = covered(drawn, np.s_[:, 260:300], (40, 60, 200), 1)
    source = covered(drawn, np.s_[150:210, 160:320], (235, 235, 235), 1)
    assert "no masks" in refusal("relationship", source, drawn)


def test_masks_are_read_on_scenery_of_their_own_colours():
    source = covered(photo(), np.s_[:, :240], (60, 150, 50), 0.8)
    source = covered(source, np.s_[:, 240:], (70, 110, 210), 0.8)
    drawn = covered(covered(source, LEFT, GREEN), RIGHT, BLUE)
    assert answer("relationship", source, drawn) is True


def test_a_scene_of_one_hue_is_not_grey_for_losing_its_only_other_colour():
    drawn = (grey(photo()) * (1, 0.85, 0.55)).astype("u1")
    source = covered(drawn, np.s_[100:260, 150:330], (220, 40, 60), 0.7)
    assert "not turned grey" in refusal("relationship", source, drawn)


def test_grey_needs_no_match_with_the_source_but_masks_do():
    source = photo("coffee.png")
    drawn = redrawn(source, 45)
    assert answer("relationship", source, grey(drawn)) is False
    masked = covered(covered(drawn, LEFT, GREEN), RIGHT, BLUE)
    assert "too freely" in refusal("relationship", source, masked)
