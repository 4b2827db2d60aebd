from importlib.resources import files

import cv2
import numpy as np
import pytest

from provise.vision.images import resize
from tests.drawings.pictures import answer, dot, padded, photo, question, read, refusal, zoomed


def grey(image):
    return np.dstack([image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)] * 3)


@pytest.fixture(scope="module")
def depth():
    """The measured depth of the motorcycle photo."""
    disparity = np.load(str(files("skimage.data") / "motorcycle_disp.npz"))["arr_0"]
    known = np.isfinite(disparity)
    levels = (np.where(known, disparity, 0) * 4).astype(np.uint8)
    return grey(
        resize(cv2.inpaint(levels, (~known).view(np.uint8), 3, cv2.INPAINT_TELEA), 480, 360)
    )


@pytest.mark.parametrize("zoom", [1, 1.12, 0.88])
def test_a_depth_map_is_registered_by_its_outlines(depth, zoom):
    found = read("depth", photo(), zoomed(depth, zoom, (0.03, 0))).steps["depth"].from_source
    expected = [[zoom, 0, (1 - zoom) / 2 + 0.03], [0, zoom, (1 - zoom) / 2]]
    assert found[:2] == pytest.approx(np.array(expected), abs=0.02)


def test_the_brighter_point_is_nearer_even_under_a_red_ring(depth):
    wheel, shelf = [0.8, 0.72], [0.85, 0.15]
    drawn = dot(depth, 384, 259, (255, 0, 0), 4, 3)
    for points, label in (([wheel, shelf], "A"), ([shelf, wheel], "B")):
        asked = question("choice", "AB", coordinates=points)
        assert answer("depth", photo(), drawn, asked) == label


def test_what_is_not_a_depth_map_is_no_answer():
    assert "colour" in refusal("depth", photo(), photo())
    assert "source in grey" in refusal("depth", photo("rocket.jpg"), grey(photo("rocket.jpg")))
    assert "texture" in refusal("depth", photo("coffee.png"), grey(photo()))
    level = np.full((360, 480, 3), 200, np.uint8)
    level[:90] = 40
    assert "equally" in refusal("depth", photo(), level)


def test_what_is_not_a_mask_is_no_answer():
    assert "white region" in refusal("affordance", photo(), grey(photo()))
    assert "white region" in refusal("affordance", photo(), dot(photo(), 99, 99, (255,) * 3, 60))
    diagram = dot(np.zeros((360, 480, 3), np.uint8), 200, 200, (255,) * 3, 60)
    assert "unchanged" in refusal("affordance", diagram, diagram)


@pytest.mark.parametrize("radius", [6, 60])
@pytest.mark.parametrize("bars", [(0, 0), (60, 0), (18, 18)])
def test_white_bars_are_not_part_of_a_mask(bars, radius):
    mask = dot(np.zeros((360, 480, 3), np.uint8), 120, 270, (255,) * 3, radius)
    pixels = read("affordance", photo(), padded(mask, *bars, (255,) * 3)).answer.pixels()
    assert (np.argwhere(pixels).mean(axis=0) / pixels.shape) == pytest.approx(
        (0.75, 0.25), abs=0.005
    )
    assert pixels.mean() == pytest.approx((mask > 127).mean(), rel=0.1)


def test_a_smooth_picture_of_something_else_is_no_depth_map():
    ramp = grey(np.tile(np.linspace(20, 240, 480).astype(np.uint8), (360, 1)))
    for drawn in (ramp, cv2.GaussianBlur(grey(photo("astronaut.png")), (0, 0), 8)):
        assert "no outline" in refusal("depth", photo(), drawn)


def test_a_depth_map_under_a_strong_cast_is_read(depth):
    asked = question("choice", "AB", coordinates=[[0.8, 0.72], [0.85, 0.15]])
    warm = (depth * (1.15, 1, 0.72)).clip(0, 255).astype(np.uint8)
    assert answer("depth", photo(), warm, asked) == "A"


@pytest.mark.parametrize(
    "reframe",
    [
        lambda mask: padded(mask, 60, 0, (0, 0, 0)),
        lambda mask: resize(mask, 480, 480),
        lambda mask: mask[:, 60:420],
        lambda mask: cv2.putText(padded(mask, 50, 0, (255,) * 3)[50:], "Mask", (99, 395), 0, 1, 0),
    ],
)
def test_a_mask_of_another_aspect_is_laid_on_its_object(reframe):
    source = dot(photo("rocket.jpg"), 130, 270, (250, 220, 40), 50)
    mask = dot(np.zeros_like(source), 130, 270, (255,) * 3, 50)
    pixels = read("affordance", source, reframe(mask)).answer.pixels()
    centre = np.argwhere(pixels).mean(axis=0) / pixels.shape
    assert centre == pytest.approx((270 / 360, 130 / 480), abs=0.005)


def test_dark_coloured_things_on_a_light_ground_are_no_mask():
    source, moved = np.full((2, 300, 400, 3), 225, np.uint8)
    cv2.circle(source, (100, 100), 25, (120, 40, 150), cv2.FILLED)
    cv2.circle(moved, (115, 105), 25, (120, 40, 150), cv2.FILLED)
    assert "not a white region" in refusal("affordance", source, moved)
