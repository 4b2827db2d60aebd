import cv2
import numpy as np
import pytest

from provise.vision.images import decode, encode
from tests.drawings.pictures import dot, photo, read


def region(left=200, top=150):
    mask = np.zeros((360, 480, 3), np.uint8)
    mask[top : top + 20, left : left + 30] = 255
    return mask


def overlap(drawn, meant):
    pixels = read("affordance", photo(), drawn).answer.pixels().view(np.uint8)
    found, truth = cv2.resize(pixels * 255, (480, 360)) > 127, meant[..., 0] > 0
    return (found & truth).sum() / (found | truth).sum()


@pytest.mark.parametrize("corner", [(460, 340), (20, 20), (25, 335)])
@pytest.mark.parametrize(("opacity", "radius"), [(0.5, 7), (0.35, 14), (0.75, 12)])
def test_a_half_opaque_badge_in_a_corner_is_no_part_of_a_mask(corner, opacity, radius):
    drawn = dot(region(), *corner, (round(255 * opacity),) * 3, radius)
    assert overlap(decode(encode(drawn, ".jpg")), region()) > 0.95


def test_so_is_a_line_of_faint_words():
    drawn = cv2.putText(region(), "AI generated", (330, 345), 0, 0.7, (150,) * 3, 2)
    assert overlap(drawn, region()) > 0.95


def test_a_white_region_in_a_corner_stays():
    both = region() | region(440, 330)
    assert overlap(both, both) > 0.95
