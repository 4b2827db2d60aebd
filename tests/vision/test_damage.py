import colorsys

import numpy as np
import pytest
from numpy.random import default_rng

from provise.vision import damage
from provise.vision.colour import to_rgb
from provise.vision.frames import Rect
from tests.support.packages import scene

EFFECTS = "resized stretched barred cropped zoomed warped drifted blurred grainy compressed worn"


@pytest.mark.parametrize("name", [*EFFECTS.split(), "blank", "unrelated"])
@pytest.mark.parametrize("size", [(320, 240), (90, 700)])
def test_damage_is_seeded_and_changes_only_a_copy(name, size):
    image, effect = scene(size=size), getattr(damage, name)
    image.flags.writeable = False
    first, again = (effect(image, default_rng(1)) for _ in range(2))
    assert (first.dtype, first.shape[2]) == (np.uint8, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, image)
    assert any(not np.array_equal(first, effect(image, default_rng(seed))) for seed in (2, 3, 4))


@pytest.mark.parametrize("move", [damage.cropped, damage.zoomed])
def test_a_move_keeps_what_it_is_told_to(move):
    image = np.zeros((200, 200, 3), np.uint8)
    image[4:10, 4:10] = 255

    def least_left(*keep):
        return min((move(image, default_rng(seed), *keep) > 127).sum() for seed in range(30))

    assert least_left(Rect(0.01, 0.01, 0.06, 0.06)) >= 0.8 * (image > 0).sum()
    assert least_left() == 0


def test_a_warp_moves_things_only_a_little():
    image = np.zeros((400, 400, 3), np.uint8)
    image[118:122, 278:282] = 255
    spots = [np.argwhere(damage.warped(image, default_rng(s))[..., 0]).mean(0) for s in range(20)]
    assert 2 < np.abs(np.array(spots) - (119.5, 279.5)).max() < 1.4 * damage.MOST_WARP * 400


def test_bars_can_be_told_from_the_picture():
    mask = np.zeros((120, 160, 3), np.uint8)
    assert all(damage.barred(mask, default_rng(seed))[0, 0, 0] > 100 for seed in range(20))


@pytest.mark.parametrize("colour", ["#FF0000", "#00FF00", "#FF00FF"])
def test_an_off_shade_is_still_that_colour(colour):
    asked = colorsys.rgb_to_hsv(*to_rgb(colour))[0]
    for seed in range(20):
        shade = damage.off_shade(colour, default_rng(seed))
        hue, saturation, _ = colorsys.rgb_to_hsv(*to_rgb(shade))
        assert shade != colour
        assert abs((hue - asked + 0.5) % 1 - 0.5) < 11 / 360
        assert saturation > 0.75
