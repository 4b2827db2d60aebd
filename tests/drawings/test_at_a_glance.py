"""Drawings that break the convention in ways that a person sees past at a glance."""

import cv2
import numpy as np
import pytest

from provise.vision.arrays import blur
from provise.vision.images import decode, encode
from provise.vision.line_pieces import evenly
from tests.drawings.pictures import (
    BLUE,
    CYAN,
    GREEN,
    MAGENTA,
    PHOTOS,
    RED,
    answer,
    dot,
    padded,
    photo,
    protocol,
    question,
    read,
    refusal,
    zoomed,
)
from tests.fit import marks
from tests.fit.scenery import BLACK, WHITE, around, lay, lit, lump, polygon, sheet

SIZE = np.array([480, 360])
MASK, BOX = question("mask"), question("box")
each_photo = pytest.mark.parametrize("seed", range(len(PHOTOS)))


def setting(seed):
    return photo(PHOTOS[seed % len(PHOTOS)]), np.random.default_rng(seed)


def returned(image):
    return decode(encode(image, ".jpg", 90))


def painted(source, cover, ink, style, rng):
    style(drawn := source.copy(), cover, np.float32(ink), rng)
    return returned(drawn)


def dark(image, cover, ink, rng):
    lay(image, cover, 0.4 * ink + 10)


def page():
    image = np.full((360, 480, 3), 255, np.uint8)
    image[::40] = image[:, ::40] = 200
    return image


def near(place, slack=0.015):
    return [pytest.approx(place / SIZE, abs=slack)]


def overlap(source, drawn, cover):
    reading = read("mask_overlay", source, drawn, MASK)
    assert reading.answer is not None, reading.reason
    found = cv2.resize(reading.answer.pixels().view(np.uint8), SIZE) > 0
    return (found & (cover > 127)).sum() / (found | (cover > 127)).sum()


@each_photo
@pytest.mark.parametrize("style", [marks.glossy, marks.bevelled, marks.graded, dark])
def test_shaded_paint_on_an_untouched_photo_is_read(seed, style):
    source, rng = setting(seed)
    place = rng.uniform(0.2, 0.8, 2) * SIZE
    disc = polygon(sheet(source), around(place, [rng.uniform(8, 20)] * 40))
    assert answer("grounding", source, painted(source, disc, CYAN, style, rng)) == near(place)
    square = cv2.rectangle(sheet(source), (420, 300), (465, 345), 255, -1)
    assert answer("multihop", source, painted(source, square, MAGENTA, style, rng)) == "D"
    path = np.array([(96, 108), (240, 60), (420, 120)])
    stroke = polygon(sheet(source), path, 9, close=False)
    found = answer("trajectory", source, painted(source, stroke, RED, style, rng))
    assert np.abs(found - evenly(path.astype(float), 20) / SIZE).max() < 0.04


@each_photo
@pytest.mark.parametrize("opacity", [0.35, 0.6, 1])
@pytest.mark.parametrize("most", [False, True])
def test_an_overlay_is_read_whole(seed, opacity, most):
    source, rng = setting(seed)
    cover = polygon(sheet(source), lump(rng, SIZE / 2, 215 if most else 70, 0.2))
    lay(drawn := source.copy(), cover, MAGENTA, opacity)
    assert overlap(source, returned(drawn), cover) > 0.9


@pytest.mark.parametrize("ground", [BLACK, WHITE, (30, 120, 200)])
def test_a_flat_segmentation_map_is_read_if_it_follows_the_scene(ground):
    source, rng = setting(4)
    things = [
        polygon(sheet(source), lump(rng, np.array(at), 60)) for at in ((130, 150), (350, 220))
    ]
    drawn = np.full_like(source, ground)
    for thing, own, mapped in zip(
        things, ((200, 180, 90), (60, 70, 60)), (MAGENTA, GREEN), strict=True
    ):
        lay(source, thing, lit(np.float32(own), rng, 0.4, texture=0.1))
        lay(drawn, thing, mapped)
    assert overlap(source, returned(drawn), things[0]) > 0.9
    assert refusal("mask_overlay", photo("coffee.png"), returned(drawn), MASK)


@pytest.mark.parametrize("seed", range(4))
def test_a_line_is_followed_under_the_sources_dots(seed):
    rng = np.random.default_rng(seed)
    stops = np.array(
        [(96, 108), (96, 145), (130, 145), (420, 60), (200, 200), (440, 300), (405, 320)]
    )
    stops[3:5] += rng.integers(-20, 20, (2, 2))
    source, drawn = page(), cv2.polylines(page(), [stops], False, RED, 2 + seed, cv2.LINE_AA)
    for x, y in stops.tolist():
        source, drawn = (dot(image, x, y, BLUE, 9 + seed) for image in (source, drawn))
    found = answer("trajectory", source, returned(drawn))
    assert np.abs(found - evenly(stops.astype(float), 20) / SIZE).max() < 0.06


@each_photo
@pytest.mark.parametrize("shade", [1, 0.55])
def test_a_dot_at_the_end_of_a_line_is_the_point(seed, shade):
    source = page() if seed % 2 else setting(seed)[0]
    drawn = cv2.line(source.copy(), (60, 300), (300, 120), CYAN, 2 + seed, cv2.LINE_AA)
    drawn = dot(drawn, 300, 120, (0, 255 * shade, 255 * shade), 8 + seed)
    assert answer("grounding", source, returned(drawn)) == near(np.array([300, 120]))


@pytest.mark.parametrize("ground", [page, photo])
@pytest.mark.parametrize("to", [(140, 120), (400, 280)])
def test_a_marker_that_was_moved_is_the_point(ground, to):
    source, drawn = dot(ground(), 100, 100, radius=12), dot(ground(), *to, radius=12)
    assert answer("grounding", source, returned(drawn)) == near(np.array(to))


@pytest.mark.parametrize("axes", [(30, 30), (90, 90), (110, 60)])
@pytest.mark.parametrize(("width", "degrees"), [(2, 360), (6, 360), (4, 330)])
def test_a_ring_round_an_option_is_its_point(axes, width, degrees):
    source = cv2.putText(dot(page(), 250, 170, BLACK, 14, 2), "B", (243, 177), 0, 0.6, BLACK, 2)
    drawn = cv2.ellipse(
        source.copy(), (250, 170), axes, 0, 20, 20 + degrees, CYAN, width, cv2.LINE_AA
    )
    assert answer("grounding", source, returned(drawn)) == near(np.array([250, 170]), 0.02)


@pytest.mark.parametrize("left", [40, 125])
def test_an_open_outline_contradicts_a_closed_one(left):
    source = photo("rocket.jpg")
    colour = protocol("box").spec.marks["box"]
    ink = tuple(bytes.fromhex(colour[1:]))
    drawn = cv2.rectangle(source.copy(), (280, 80), (420, 240), ink, 3)
    pointed_at = cv2.line(drawn.copy(), (100, 320), (270, 245), ink, 3)
    assert answer("box", source, pointed_at, BOX) == pytest.approx(
        [0.583, 0.222, 0.875, 0.667], abs=0.03
    )
    corners = np.array([(0, 100), (0, 260), (140, 280), (140, 200)]) + np.array([left, 0])
    cv2.polylines(drawn, [corners], False, ink, 3)
    assert "more than one" in refusal("box", source, drawn, BOX)


@pytest.mark.parametrize("form", ["loops", "zigzag", "tangle"])
def test_a_scribble_is_no_path(form):
    source, along = photo("rocket.jpg"), np.linspace(0, 1, 400)[:, None]
    turns = 16 * np.pi * along
    points = {
        "loops": along * (300, 120) + 30 * np.c_[np.cos(turns) - 1, np.sin(turns)],
        "zigzag": np.c_[np.arange(14) * 16, np.arange(14) % 2 * 130],
        "tangle": np.r_[[(0, 0)], np.random.default_rng(1).uniform(20, 220, (14, 2))],
    }[form]
    lay(
        drawn := source.copy(),
        polygon(sheet(source), points + np.array([96, 108]), 3, close=False),
        RED,
    )
    assert refusal("trajectory", source, drawn)


@each_photo
@pytest.mark.parametrize("bar", [BLACK, WHITE])
def test_a_zoom_is_found_between_bars_that_stayed_still(seed, bar):
    inner, rng = setting(seed)
    if seed % 2:  # A few things on a plain ground, beside which the bars are most of the detail.
        light = blur(inner, 4)[..., :1]
        inner = np.where(light > np.percentile(light, 85), inner, np.uint8(120))
    zoom, place = rng.uniform(1.1, 1.5), np.array([300, 130])
    drawn = dot(zoomed(inner, zoom), *np.rint((place - SIZE / 2) * zoom + SIZE / 2).astype(int))
    source, drawn = (padded(image, 0, 110, bar) for image in (inner, drawn))
    drawn = blur(cv2.putText(drawn, "video", (600, 330), 0, 0.9, (128, 128, 128), 2), 1)
    drawn[:, -1] = 90
    expected = pytest.approx((place + np.array([110, 0])) / (700, 360), abs=0.012)
    assert answer("grounding", source, returned(drawn)) == [expected]


@each_photo
def test_a_cast_over_the_whole_picture_is_no_overlay(seed):
    source, _ = setting(seed)
    assert refusal("mask_overlay", source, (source * (1, 0.7, 1)).astype(np.uint8), MASK)


def test_a_reason_says_whether_anything_was_drawn():
    source, rng = setting(3)
    assert refusal("trajectory", source, source) == "nothing red was drawn"
    drawn = source.copy()
    for at, colour in (((150, 200), (190, 50, 40)), ((350, 100), (200, 190, 60))):
        lay(
            drawn,
            polygon(sheet(source), lump(rng, np.array(at), 50)),
            lit(np.float32(colour), rng, 0.7, 0.3, 0.2),
        )
    assert "looks like part of the scene" in refusal("trajectory", source, drawn)
