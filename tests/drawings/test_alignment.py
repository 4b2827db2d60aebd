from itertools import permutations

import cv2
import numpy as np
import pytest

from provise.benchmarks.sources import open_benchmark
from provise.core.answers import Choice
from provise.vision.images import encode, inspect_image, load, resize
from provise.vision.redrawing import repainted
from tests.drawings.pictures import (
    FOUR,
    MAGENTA,
    PHOTOS,
    answer,
    dot,
    other_detail,
    padded,
    paint,
    photo,
    read,
    redrawn,
    refusal,
    turned,
    zoomed,
)


def point(source, drawn):
    (found,) = answer("grounding", source, drawn)
    return np.array(found) * source.shape[1::-1] - 0.5


def test_a_two_percent_zoom_is_undone():
    source = photo(width=1024, height=1024)
    drawn = dot(zoomed(source, 1.02), 920, 512, radius=14)
    assert point(source, drawn) == pytest.approx((912, 512), abs=1.5)


def test_a_widened_and_cropped_edit_is_registered_not_stretched():
    source = photo(width=1024, height=858)
    drawn = resize(dot(source, 300, 700, radius=14), 1152, 965)[:896]
    assert point(source, drawn) == pytest.approx((300, 700), abs=2)
    assert "y 0.00 to 0.93" in str(read("grounding", source, drawn).steps["scene"]).replace("-", "")


def test_a_scene_that_is_redrawn_at_another_aspect_is_read_and_flagged():
    source = photo("coffee.png")
    loose = other_detail(source)
    reading = read("grounding", source, resize(dot(loose, 300, 140), 400, 400))
    assert reading.answer.plain() == [pytest.approx([300 / 480, 140 / 360], abs=0.02)]
    assert reading.registered is False
    assert read("grounding", source, dot(source, 300, 140)).registered is True
    assert read("affordance", source, source).registered is None


@pytest.mark.parametrize("seed", range(4))
def test_paint_is_read_on_a_scene_in_another_light_and_colour(seed):
    source = photo(PHOTOS[seed])
    scene = turned(repainted(source, np.random.default_rng(seed)), 60 * seed)
    assert refusal("grounding", source, scene)
    assert point(source, dot(scene, 300, 140)) == pytest.approx((300, 140), abs=8)


def test_a_diagram_is_not_bent():
    source = np.full((360, 480, 3), 255, np.uint8)
    source[:, :20] = source[:20] = source[-20:] = source[:, -20:] = source[230:250, :330] = 0
    for step in range(0, 480, 24):
        source[120:123, step : step + 12] = source[step : step + 12, 160:163] = 150
    drawn = zoomed(source, 1.0, (0.004, 0))
    drawn[120:123] = np.roll(drawn[120:123], 12, axis=1)
    drawn[:, 160:166] = np.roll(drawn[:, 160:166], 12, axis=0)
    path = np.array([(96, 108), (400, 108), (400, 300)])
    reading = read("trajectory", source, cv2.polylines(drawn, [path], False, (255, 0, 0), 3))
    assert reading.steps["scene"].bend is None
    assert reading.answer.plain()[-1] == pytest.approx((400 / 480, 300 / 360), abs=0.02)


def test_a_colour_shift_is_not_a_mark():
    source = photo("astronaut.png")
    assert refusal("trajectory", source, cv2.add(source, (12, 0, 0, 0))) == "nothing red was drawn"


@pytest.mark.parametrize(
    "reframe",
    [
        lambda image: image[40:300, 90:450],
        lambda image: zoomed(image, 1.4, (0.08, -0.05)),
        lambda image: zoomed(image, 0.75, (-0.1, 0.05)),
        lambda image: padded(resize(image[20:], 640, 400), 0, 90, (20, 40, 110)),
        lambda image: resize(image, 3840, 2160),
        redrawn,
    ],
)
def test_points_are_given_in_the_sources_frame(reframe):
    source = photo()
    assert point(source, reframe(dot(source, 300, 140))) == pytest.approx((300, 140), abs=4)


def test_a_line_on_a_bare_scene_does_not_pull_the_scene_towards_it():
    source = np.full((400, 400, 3), 230, np.uint8)
    source[40:360, 330:345] = source[100:115, 40:250] = 60
    drawn = cv2.polylines(
        source.copy(), [np.array([(80, 120 + 15), (310, 135), (310, 350)])], False, (255, 0, 0), 5
    )
    assert answer("trajectory", source, drawn)[-1] == pytest.approx((0.776, 0.876), abs=0.008)


@pytest.mark.parametrize(("own", "other"), list(permutations(PHOTOS, 2)))
def test_a_mark_on_another_photo_is_no_point_and_no_count(own, other):
    assert "scene" in refusal("grounding", photo(own), dot(photo(other), 99, 99))
    assert "scene" in refusal("counting", photo(own), dot(photo(other), 99, 99, (0, 255, 0)))


def test_a_code_is_read_on_any_view_or_a_collage(tmp_path):
    first, second = photo(), photo("coffee.png")
    second[10:60, 10:60] = MAGENTA
    for name, view in (("a.png", first), ("b.png", second)):
        (tmp_path / name).write_bytes(encode(view))
    views = tuple(inspect_image(tmp_path / name) for name in ("a.png", "b.png"))
    asked = FOUR.model_copy(update={"images": views})
    assert refusal("mental_modeling", first, second, asked)
    for base in (second, np.hstack([first, photo("chelsea.png")])):
        drawn = paint("mental_modeling", base, Choice(label="D"))
        assert answer("mental_modeling", first, drawn, asked) == "D"


def test_another_room_of_the_same_style_is_not_the_scene():
    with open_benchmark("synth,per_task=6,seed=1", ["relationship"]) as benchmark:
        rooms = [load(sample.question.images[0].path) for sample in benchmark.samples]
    for source, other in permutations(rooms[2:], 2):
        assert "scene" in refusal("relationship", source, other)
