import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from provise.core.answers import Count
from tests.drawings.pictures import (
    BLUE,
    CYAN,
    GREEN,
    MAGENTA,
    answer,
    dot,
    padded,
    paint,
    photo,
    redrawn,
    refusal,
    turned,
)


def starred(image, centres, radius=26, colour=GREEN, hollow=False):
    angles = np.arange(10) * np.pi / 5
    star = np.c_[np.sin(angles), -np.cos(angles)] * np.tile([radius, 0.42 * radius], 5)[:, None]
    image = image.copy()
    for shape in (np.rint(star + centre).astype(np.int32) for centre in centres):
        cv2.polylines(image, [shape], True, colour, 3 if hollow else 1)
        if not hollow:
            cv2.fillPoly(image, [shape], colour)
    return image


def boxed(image, left, top, right, bottom, colour=MAGENTA, thickness=-1):
    return cv2.rectangle(image.copy(), (left, top), (right, bottom), colour, thickness)


def captioned(image, colour):
    """With Pillow, since OpenCV 4 and 5 have different fonts."""
    sheet = Image.fromarray(image)
    ImageDraw.Draw(sheet).text((120, 10), "Answer: 8 shown", colour, font_size=22, stroke_width=0.4)
    return np.array(sheet)


@pytest.mark.parametrize("gap", [48, 40, 32])
def test_touching_stars_are_counted_apart(gap):
    row = [(100 + gap * n, 100) for n in range(5)]
    block = [(150 + gap * x, 220 + gap * y) for x in range(2) for y in range(2)]
    assert answer("counting", photo(), starred(photo(), row + block)) == 9


def test_touching_dots_are_counted_apart():
    drawn = photo()
    for x in (100, 126, 152, 300, 324):
        drawn = dot(drawn, x, 200, GREEN, 14)
    assert answer("counting", photo(), drawn) == 5


def test_hollow_numbered_translucent_and_dull_stars_count():
    source, centres = photo(), [(80, 90), (200, 200), (380, 280)]
    numbered = starred(source, centres, 34)
    for x, y in centres:
        cv2.putText(numbered, "8", (x - 5, y + 5), 0, 0.5, (0, 0, 0), 2)
    for drawn in (
        numbered,
        starred(source, centres, hollow=True),
        starred(source, centres, colour=(40, 180, 70)),
        cv2.addWeighted(starred(source, centres), 0.6, source, 0.4, 0),
    ):
        assert answer("counting", source, drawn) == 3


def test_writing_and_lines_are_not_markers():
    drawn = cv2.line(
        captioned(starred(photo(), [(200, 200)]), GREEN), (30, 320), (400, 300), GREEN, 6
    )
    assert answer("counting", photo(), drawn) == 1
    drawn = captioned(dot(photo(), 240, 180), CYAN)
    assert answer("grounding", photo(), drawn) == [pytest.approx([0.5, 0.5], abs=0.005)]


def test_scenery_of_the_colour_is_not_counted_even_if_it_moved():
    source, moved = dot(photo(), 100, 100, GREEN, 18), dot(photo(), 145, 120, GREEN, 18)
    assert refusal("counting", source, moved)
    assert answer("counting", source, starred(moved, [(350, 250), (400, 90)])) == 2


def test_a_redrawn_green_scene_is_counted_by_its_stars_alone():
    source = turned(photo("astronaut.png"), 105)
    assert refusal("counting", source, redrawn(source))
    assert answer("counting", source, starred(redrawn(source), [(130, 270), (220, 300)])) == 2


def test_stars_and_the_zero_mark_conflict():
    drawn = starred(paint("counting", photo(), Count(value=0)), [(50, 50)])
    assert "conflict" in refusal("counting", photo(), drawn)


def test_a_ring_is_a_point_and_two_dots_are_none():
    ring = dot(photo(), 120, 90, radius=15, thickness=3)
    assert answer("grounding", photo(), ring) == [pytest.approx([0.25, 0.25], abs=0.005)]
    assert "conflict" in refusal("grounding", photo(), dot(dot(photo(), 99, 99), 300, 200))


def test_grid_lines_in_the_cells_colour_are_ignored():
    drawn = photo()
    drawn[118:122] = drawn[238:242] = drawn[:, 158:162] = drawn[:, 318:322] = BLUE
    assert refusal("orientation", photo(), drawn)
    assert answer("orientation", photo(), boxed(drawn, 320, 120, 480, 240, BLUE)) == "A"


@pytest.mark.parametrize(
    ("name", "box", "reason"),
    [
        ("orientation", (160, 120, 320, 240, BLUE), "centre"),
        ("orientation", (0, 0, 320, 120, BLUE), "more than one cell"),
        ("orientation", (20, 20, 50, 50, BLUE), "too small"),
        ("multihop", (210, 10, 260, 60), "not in a corner"),
        ("prediction", (45, 100, 75, 130), "bottom"),
        ("prediction", (65, 320, 95, 350), "more than one slot"),
    ],
)
def test_a_misplaced_code_is_no_answer(name, box, reason):
    assert reason in refusal(name, photo(), boxed(photo(), *box))


def test_slots_are_counted_inside_the_bars_and_among_outlined_slots():
    drawn = boxed(photo(), 45, 320, 75, 350)
    assert answer("prediction", photo(), padded(drawn, 0, 100, (0, 0, 0))) == "B"
    for slot in range(12):
        drawn = boxed(drawn, 40 * slot + 4, 318, 40 * slot + 36, 352, thickness=2)
    assert answer("prediction", photo(), drawn) == "B"


@pytest.mark.parametrize("count", [2, 3, 4])
def test_heavily_overlapping_stars_are_counted(count):
    heap = [(150 + 20 * n, 150 + 7 * n) for n in range(count)]
    assert answer("counting", photo(), starred(photo(), [*heap, (380, 280)])) == count + 1


def test_slots_are_counted_inside_blurred_bars():
    drawn = boxed(photo(), 45, 320, 75, 350)
    barred = cv2.GaussianBlur(cv2.resize(drawn, (640, 360)), (0, 0), 20)
    barred[:, 80:560] = drawn
    assert answer("prediction", photo(), barred) == "B"
