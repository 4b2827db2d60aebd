from itertools import permutations

import cv2
import numpy as np
import pytest

from provise.benchmarks.sources import open_benchmark
from provise.core.answers import Choice
from provise.vision.images import encode, inspect_image, load, resize
from tests.parsers.pictures import (
    FOUR,
    MAGENTA,
    answer,
    dot,
    padded,
    paint,
    photo,
    read,
    redrawn,
    refusal,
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


def test_an_aspect_change_that_cannot_be_registered_gives_no_point():
    source = photo("coffee.png")
    shuffled = np.vstack([np.hstack(np.split(row, 8, axis=1)[::-1]) for row in np.split(source, 6)])
    assert "another aspect" in refusal("grounding", source, dot(shuffled[::-1][:300], 200, 150))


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


def test_a_mark_on_another_photo_is_no_point_and_no_count():
    assert "scene" in refusal("grounding", photo(), dot(photo("astronaut.png"), 99, 99))
    assert "scene" in refusal("counting", photo(), dot(photo("coffee.png"), 99, 99, (0, 255, 0)))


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
