from pathlib import Path
from typing import get_args

import cv2
import numpy as np
import pytest
import skimage
from hypothesis import example, given
from hypothesis import strategies as st

from provise.tools.vtl.composition import composition
from provise.tools.vtl.subject import MaskMethod, subject_and_clutter
from provise.vision.images import decode, encode, load

Y, X = (np.mgrid[:320, :320] + 0.5) / 320 - 0.5
RED, WHITE = (200, 30, 40), (255, 255, 255)
GROUNDS = {
    "plain": np.full_like(X, 128),
    "noisy": np.random.default_rng(0).normal(128, 8, X.shape),
    "gradient": 128 + 120 * X + 60 * Y,
    "vignette": 180 / (1 + X**2 + Y**2) ** 2,
    "glow": 100 + 60 * np.exp(-((X - 0.1) ** 2 + (Y + 0.1) ** 2) / 0.2),
}


def subject_mask(rgb, method="contrast"):
    return subject_and_clutter(rgb, method)[0]


def disc(x, y, radius):
    return np.hypot(X - x, Y - y) < radius


SUBJECTS = {
    "small": disc(0.25, -0.2, 0.06),
    "large": disc(0, 0, 0.47),
    "cut by a side": disc(0.45, 0, 0.3),
    "in a corner": disc(-0.5, 0.5, 0.4),
    "bust": disc(0, -0.1, 0.18) | disc(0, 0.45, 0.4),
}


def picture(ground, *layers):
    rgb = np.dstack([np.rint(ground).astype(np.uint8)] * 3)
    for mask, colour in layers:
        rgb[mask] = colour
    return rgb


def overlap(mask, truth):
    mask = cv2.resize(mask.astype(np.float32), truth.shape[::-1]) > 0.5
    return (mask & truth).sum() / (mask | truth).sum()


def values(rgb):
    found = composition(subject_mask(rgb))
    shape = found.void_ratio, found.packing_density, found.cohesion
    return np.array([found.delta_x, found.delta_y, *shape, found.peripheral_pull])


@pytest.mark.parametrize(("ground", "level"), [(255, 0), (20, 230), (120, 132)])
@pytest.mark.parametrize(
    ("width", "height", "x", "y", "radius"),
    [
        (256, 256, 0.5, 0.5, 0.05),
        (256, 256, 0.502, 0.502, 0.05),
        (256, 256, 0.942, 0.4, 0.05),
        (256, 256, 0.5, 0.5, 0.45),
        (333, 517, 0.3, 0.7, 0.1),
        (1023, 575, 0.75, 0.5, 0.2),
        (2048, 2048, 0.4, 0.5, 0.25),
    ],
)
def test_a_disc_gives_its_closed_form(width, height, x, y, radius, ground, level):
    radius *= min(width, height)
    ys, xs = np.ogrid[:height, :width]
    inside = (xs + 0.5 - x * width) ** 2 + (ys + 0.5 - y * height) ** 2 < radius**2
    rgb = np.dstack([np.where(inside, np.uint8(level), np.uint8(ground))] * 3)
    void, density = 1 - np.pi * radius**2 / (width * height), np.pi / 4
    spread = radius / 18**0.5 / (np.hypot(width, height) / 2)
    pull = 0.4 * abs(x - 0.5) + 0.3 * void + 0.2 * (1 - density) + 0.1 * spread
    assert values(rgb) == pytest.approx(
        [x - 0.5, y - 0.5, void, density, 1 - spread, pull], abs=0.03
    )


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_subject_is_found_on_any_smooth_ground(subject, ground):
    rgb = picture(GROUNDS[ground], (SUBJECTS[subject], RED))
    assert overlap(subject_mask(rgb), SUBJECTS[subject]) > 0.93


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_a_bare_ground_has_no_subject(ground, suffix):
    assert not subject_mask(decode(encode(picture(GROUNDS[ground]), suffix, 60))).any()


def test_heavy_noise_is_no_subject():
    assert not subject_mask(picture(np.random.default_rng(0).integers(0, 256, (512, 512)))).any()


def test_a_glow_is_no_part_of_a_faint_subject():
    subject = disc(-0.2, 0.1, 0.12)
    rgb = picture(200 - 160 * np.hypot(X, Y) + 20 * subject)
    assert overlap(subject_mask(rgb), subject) > 0.93


def test_colour_alone_makes_a_subject():
    rgb = picture(GROUNDS["plain"], (disc(0.1, 0, 0.2), (170, 107, 126)))
    assert np.ptp(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)) == 0
    assert overlap(subject_mask(rgb), disc(0.1, 0, 0.2)) > 0.95


def test_a_light_subject_does_not_hide_a_fainter_dark_one():
    light, dark = disc(-0.22, 0, 0.2), disc(0.25, 0.1, 0.15)
    rgb = picture(GROUNDS["plain"] - 48, (light, WHITE), (dark, (30, 30, 30)))
    assert overlap(subject_mask(rgb), light | dark) > 0.95


def test_an_outline_is_filled():
    rgb = picture(GROUNDS["plain"], (disc(0, 0, 0.3) & ~disc(0, 0, 0.29), RED))
    assert overlap(subject_mask(rgb), disc(0, 0, 0.3)) > 0.95


def test_a_thin_stroke_is_a_subject():
    rgb = picture(GROUNDS["plain"], ((abs(X - 0.2) < 0.002) & (abs(Y) < 0.15), WHITE))
    assert values(rgb)[:2] == pytest.approx([0.2, 0], abs=0.005)


@pytest.mark.parametrize(
    "clutter",
    [
        pytest.param((Y > 0.15, (60, 110, 50)), id="floor"),
        pytest.param((disc(0.4, -0.4, 0.02), WHITE), id="speck"),
        pytest.param((disc(0.1, 0.2, 0.2), (113, 113, 113)), id="shadow"),
        pytest.param((np.maximum(abs(X), abs(Y)) > 0.495, (0, 0, 0)), id="hairline frame"),
    ],
)
def test_clutter_is_not_the_subject(clutter):
    subject = disc(-0.1, 0.05, 0.2)
    rgb = picture(GROUNDS["plain"], clutter, (subject, RED))
    assert values(rgb) == pytest.approx(values(picture(GROUNDS["plain"], (subject, RED))), abs=0.01)


def test_a_subject_as_wide_as_the_frame_is_no_horizon():
    subject = np.hypot(X / 0.6, Y / 0.3) < 1
    assert overlap(subject_mask(picture(GROUNDS["plain"], (subject, RED))), subject) > 0.95


def test_a_band_is_the_subject_if_nothing_else_is():
    assert overlap(subject_mask(picture(GROUNDS["plain"], (Y > 0.2, RED))), Y > 0.2) > 0.95


@example(997, 611, 0)
@given(st.integers(1, 700), st.integers(1, 700), st.integers(0, 99))
def test_a_mirrored_picture_has_the_mirrored_mask(width, height, seed):
    patches = np.random.default_rng(seed).integers(0, 256, (60, 60, 3), np.uint8)
    rgb = cv2.resize(patches, (width, height), interpolation=cv2.INTER_CUBIC)
    assert np.array_equal(subject_mask(rgb[:, ::-1]), subject_mask(rgb)[:, ::-1])


def assert_steady(paths):
    moves = []
    for rgb in map(load, paths):
        for photo in (rgb, rgb[:, 1:]):
            assert values(photo[:, ::-1])[0] == -values(photo)[0]
        half = cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        moves.append(abs(values(half) - values(rgb)))
    assert np.median(moves, axis=0).max() < 0.02


def test_bundled_photos_survive_mirroring_and_halving():
    names = ("astronaut.png", "camera.png", "chelsea.png", "coffee.png", "rocket.jpg")
    assert_steady(Path(skimage.data_dir) / name for name in names)


def test_coco_photos_survive_mirroring_and_halving(shared):
    assert_steady((shared / "data/coco/images").glob("*.jpg"))


@pytest.mark.parametrize("method", get_args(MaskMethod))
@pytest.mark.parametrize("level", [0, 128, 255])
@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 2), (90, 120)])
def test_no_method_finds_a_subject_in_a_flat_image(method, level, shape):
    mask = subject_mask(picture(np.full(shape, level)), method)
    assert mask.dtype == bool
    assert not mask.any()


def test_the_dark_mask_takes_the_dark_side_even_if_that_is_the_ground():
    subject = disc(0.1, 0, 0.2)
    assert np.array_equal(subject_mask(picture(GROUNDS["plain"], (subject, RED)), "dark"), subject)
    light = picture(GROUNDS["plain"], (subject, WHITE))
    assert np.array_equal(subject_mask(light, "dark"), ~subject)


def test_the_edge_mask_is_filled_and_four_pixels_wider():
    mask = subject_mask(picture(GROUNDS["plain"], (disc(0, 0, 0.2), WHITE)), "edges")
    assert mask[disc(0, 0, 0.2)].all()
    assert mask.any(axis=0).sum() == pytest.approx(0.4 * 320 + 2 * 4, abs=1)


def test_the_saliency_mask_lies_on_what_is_unusual():
    mask = subject_mask(picture(GROUNDS["noisy"], (disc(0.25, -0.2, 0.03), WHITE)), "saliency")
    assert mask[disc(0.25, -0.2, 0.03)].all()
    assert not mask[~disc(0.25, -0.2, 0.12)].any()
