"""Where GenSpace's own code departs from its rules, we follow the rules."""

import math

import pytest

from provise.core.errors import NoAnswer
from provise.tools.genspace.geometry.lifting import lift
from provise.tools.genspace.geometry.measuring import measure
from provise.tools.genspace.geometry.scene import Camera, SceneObject, Size, TypedScene
from provise.tools.genspace.geometry.task_types import RULES
from tests.support.rendering import front, render, seen, sightings, standing

EMPTY = TypedScene(objects=[])


def fox_at(x, y, z, camera=None, **fields):
    fox = SceneObject(name="fox", position=(x, y, z), **fields)
    return TypedScene(objects=[fox], camera=camera or Camera())


def score(key, scene, original=None):
    names = [each.name for each in (original or scene).objects]
    return measure(RULES[key], names, scene, original).score


def dog_off_fox(bearing, dog_faces=0):
    x, _, z = front(bearing)
    return seen([standing("fox", 0, 4), standing("dog", x, 4 + z, dog_faces)])


@pytest.mark.parametrize("metres", [1, 3])
def test_undershoot_earns_what_overshoot_does(metres):
    assert score("t2i/25", fox_at(0, 0, metres)) == pytest.approx(0.5)


@pytest.mark.parametrize(("key", "way"), [("imageedit/25", 1), ("imageedit/26", -1)])
def test_a_perfect_sideways_camera_move_passes(key, way):
    original = fox_at(0, 0, 4)
    assert score(key, fox_at(way, 0, 4), original) == 1
    assert score(key, fox_at(1.5 * way, 0, 4), original) == pytest.approx(0.5)
    assert score(key, fox_at(-way, 0, 4), original) == 0


def test_one_failing_factor_does_not_penalise_the_others():
    assert score("t2i/32", dog_off_fox(90, dog_faces=35)) == pytest.approx(2 / 3)
    assert score("t2i/8", dog_off_fox(125, dog_faces=35)) == pytest.approx(2 / 3)


@pytest.mark.parametrize(("key", "ahead"), [("t2i/10", 0), ("t2i/11", 180)])
def test_a_bearing_is_in_degrees(key, ahead):
    assert score(key, dog_off_fox(ahead + 79, dog_faces=180)) == 0
    assert score(key, dog_off_fox(ahead + 37.5, dog_faces=180)) == pytest.approx(0.5)


def test_equal_volumes_fail():
    assert score("t2i/28", seen([standing("fox", -1, 4), standing("fox", 1, 4)])) == 0
    assert score("imageedit/28", *[seen([standing("fox", 0, 4)])] * 2) == 0


def test_sizes_are_aligned_about_the_vertical():
    scene = seen([standing("crate", 0, 3.5, 90, (0.5, 0.8, 1.4))])
    image = render(scene)
    size = lift(sightings(scene, image.masks), image.depth, image.depth.shape).objects[0].size
    assert (size.width, size.height, size.length) == pytest.approx((0.5, 0.8, 1.4), rel=0.1)


def test_an_image_without_the_objects_is_no_answer_and_not_skipped():
    with pytest.raises(NoAnswer, match="0 of 'fox', not 1"):
        measure(RULES["t2i/0"], ["fox"], EMPTY)


CUBE = Size(width=1, height=1, length=1)


# At 60 degrees, the frame reaches 0.577 z from its centre.
@pytest.mark.parametrize(
    ("key", "original"),
    [
        ("imageedit/20", fox_at(0, 0, 0.8)),
        ("imageedit/24", fox_at(0, 1, 2.5)),
        ("imageedit/20", fox_at(0, 0.7, 2.5, Camera(aspect=1.5))),
        ("imageedit/22", fox_at(-0.5, 0, 2)),
        ("imageedit/26", fox_at(-0.5, 0, 2)),
        ("imageedit/23", fox_at(1.1, 0, 2, size=CUBE)),
    ],
)
def test_an_object_moved_out_of_frame_scores_one(key, original):
    assert score(key, EMPTY, original) == 1


@pytest.mark.parametrize(
    ("key", "original"),
    [
        ("imageedit/22", fox_at(0, 0, 2)),
        ("imageedit/20", fox_at(0, 0.7, 2.5)),
        ("imageedit/21", fox_at(0, 0, 0.8)),
        ("imageedit/23", fox_at(-0.5, 0, 2)),
        ("imageedit/22", fox_at(-0.5, 0, 2, Camera(fov=90))),
        ("imageedit/22", fox_at(-0.5, 0, 2, size=CUBE)),
        ("imageedit/22", fox_at(-5, 0, 2)),
        ("imageedit/29", fox_at(0, 0, 0.8, size=CUBE)),
    ],
)
def test_any_other_vanished_object_is_no_answer(key, original):
    with pytest.raises(NoAnswer):
        score(key, EMPTY, original)


def test_a_doubled_object_has_not_left_the_frame():
    original = fox_at(0, 0, 0.8)
    with pytest.raises(NoAnswer, match="2 of 'fox'"):
        score("imageedit/20", TypedScene(objects=original.objects * 2), original)


@pytest.mark.parametrize("old_bearing", [125, -125])
def test_the_rear_sector_is_symmetric(old_bearing):
    found = score("imageedit_CR/0", dog_off_fox(180), dog_off_fox(old_bearing))
    assert found == pytest.approx(2 / 3)


def test_facings_are_levelled_with_positions():
    # A camera that looks 40 degrees down sees a level front point down the image.
    facing = (0, math.sin(math.radians(40)), -math.cos(math.radians(40)))
    assert score("t2i/0", fox_at(0, 0, 3, Camera(pitch=-40), facing=facing)) == 1
    assert score("t2i/0", fox_at(0, 0, 3, facing=facing)) == pytest.approx(1 / 6)


def test_lifting_adds_no_noise():
    scene = seen([standing("fox", 0, 3, 30)])
    image = render(scene)
    found = sightings(scene, image.masks)
    assert lift(found, image.depth, (320, 320)) == lift(found, image.depth, (320, 320))
