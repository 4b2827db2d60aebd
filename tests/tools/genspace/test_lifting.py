"""Back-projection, against rendered depth and masks."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from provise.core.answers import Box
from provise.core.errors import InputError
from provise.tools.genspace.geometry.lifting import Sighting, lift
from provise.tools.genspace.geometry.measuring import measure
from provise.tools.genspace.geometry.scene import Camera
from provise.tools.genspace.geometry.task_types import RULES
from tests.support.rendering import broken, obeyed, render, seen, sightings, standing

WHOLE = Box(x1=0, y1=0, x2=1, y2=1)
CRATE = (0.8, 0.9, 1.2)
CAMERAS = [Camera(pitch=p, roll=r, aspect=4 / 3) for p, r in ((-10, 0), (-20, 5), (-30, -8))]
AZIMUTHS = (0, 30, 90, 135, 200, 300)


def lifted(scene, size=160):
    image = render(scene, size)
    return lift(sightings(scene, image.masks), image.depth, image.depth.shape, scene.camera.fov)


@cache
def crate(camera=CAMERAS[1], azimuth=30):
    scene = seen([standing("crate", 0.5, 3.5, azimuth, CRATE)], camera)
    return scene, render(scene, 512)


def errors(camera, azimuth, noise=0.0, dilation=0, blur=0.0):
    """Errors as shares of the truth, and then errors in degrees."""
    scene, image = crate(camera, azimuth)
    depth = cv2.GaussianBlur(image.depth, (0, 0), blur) if blur else image.depth
    depth = depth * (1 + noise * np.random.default_rng(7).standard_normal(depth.shape, np.float32))
    mask = cv2.dilate(image.masks[0].view(np.uint8), np.ones((2 * dilation + 1,) * 2)) > 0
    found = lift(sightings(scene, [mask]), depth, depth.shape)
    (box,), (surface,) = found.objects, image.surfaces
    shares = {name: got / true - 1 for (name, got), true in zip(box.size, CRATE, strict=True)}
    shares["position"] = np.linalg.norm(box.position - surface) / np.linalg.norm(surface)
    return shares, {
        "pitch": found.camera.pitch - camera.pitch,
        "roll": found.camera.roll - camera.roll,
        "facing": (box.facing - azimuth + 180) % 360 - 180,
    }


@pytest.mark.parametrize(("noise", "dilation"), [(0, 0), (0.01, 2), (0.02, 2)])
@pytest.mark.parametrize("azimuth", AZIMUTHS)
@pytest.mark.parametrize("camera", CAMERAS, ids=lambda camera: f"pitch{camera.pitch:g}")
def test_sizes_and_position_are_within_a_tenth(camera, azimuth, noise, dilation):
    shares, degrees = errors(camera, azimuth, noise, dilation)
    assert shares == pytest.approx(dict.fromkeys(shares, 0), abs=0.1)
    assert degrees == pytest.approx(dict.fromkeys(degrees, 0), abs=2)


@pytest.mark.parametrize("key", RULES)
@pytest.mark.slow
def test_a_rendered_scene_gets_the_right_verdict(key):
    for case in (obeyed(key), broken(key)):
        size = 256 if "size" in RULES[key].needs else 160
        original = case.original and lifted(case.original, size)
        found = measure(RULES[key], case.names, lifted(case.scene, size), original)
        assert found.score == case.score


def test_from_straight_ahead_the_length_is_unseen_and_the_position_is_the_front_face():
    (box,) = lifted(seen([standing("wardrobe", 0, 4, 0, (1, 2, 0.8))], Camera()), 320).objects
    assert (box.size.width, box.size.height) == pytest.approx((1, 2), rel=0.05)
    assert (box.size.length < 0.01, box.unseen) == (True, ("length",))
    assert box.position == pytest.approx((0, 0.5, 3.6), abs=0.02)


def test_with_no_facing_sizes_follow_the_level_camera():
    scene, image = crate(azimuth=90)
    (sighting,) = sightings(scene, image.masks)
    (box,) = lift([replace(sighting, facing=None)], image.depth, image.depth.shape).objects
    assert box.facing is None
    assert (box.size.width, box.size.height) == pytest.approx((1.2, 0.9), rel=0.05)
    assert box.box == tuple(pytest.approx(edge, abs=1e-4) for edge in sighting.box.plain())


def test_another_lens_and_a_tall_image():
    camera = Camera(pitch=-15, fov=35, aspect=0.6)
    found = lifted(seen([standing("crate", 0.2, 4, 40, CRATE)], camera), 240)
    assert (found.camera.pitch, found.camera.aspect) == pytest.approx((-15, 0.6), rel=0.01)
    assert [metres for _, metres in found.objects[0].size] == pytest.approx(CRATE, rel=0.1)


def test_background_and_unknown_depth_within_a_mask_are_dropped():
    mask, depth = np.zeros((200, 200), bool), np.full((200, 200), 9, np.float32)
    mask[50:150, 50:150], depth[50:150, 50:150] = True, 3
    depth[80:120, 80:120] = 9
    depth[60:64, 60:140], depth[136:140, 60:140], depth[70, 70:73] = np.nan, np.inf, (0, -1, 1e9)
    (box,) = lift([Sighting("frame", WHOLE, mask)], depth, (200, 200), fov=90).objects
    assert box.position == pytest.approx((0, 0, 3), abs=0.02)
    assert (box.size.width, box.size.height) == pytest.approx((3, 3), rel=0.02)


def test_thin_legs_count_towards_height():
    mask = np.zeros((400, 400), bool)
    mask[100:200, 100:300] = mask[200:300, 100:102] = mask[200:300, 298:300] = True
    depth = np.where(mask, 2, 8).astype(np.float32)
    (table,) = lift([Sighting("table", WHOLE, mask)], depth, (400, 400), fov=90).objects
    assert table.size.height == pytest.approx(2, rel=0.1)


def test_with_no_clear_ground_the_camera_is_level():
    rng = np.random.default_rng(3)
    clutter = cv2.resize(rng.uniform(2, 8, (12, 12)).astype(np.float32), (200, 200))
    wall = np.full((200, 200), 5, np.float32)
    for depth in (clutter, wall, wall * rng.normal(1, 0.02, wall.shape), wall * np.nan):
        assert lift([], depth, (200, 200)).camera == Camera()


def test_a_slice_through_upright_things_is_not_ground():
    """Hedges and houses, each row of them farther off than the one below."""
    rows = np.array([12, 8, 6, 4.8], np.float32).repeat(100)
    for depth in (np.tile(rows[:, None], 400), np.tile(rows[:, None] / 4 + 5, 400)):
        assert lift([], depth, (400, 400)).camera == Camera()


def test_the_top_of_a_detected_object_is_not_ground():
    depth = render(seen([]), 100).depth
    assert lift([], depth, (100, 100)).camera.pitch == pytest.approx(-20, abs=0.1)
    covering = Sighting("ramp", WHOLE, np.ones((100, 100), bool))
    assert lift([covering], depth, (100, 100)).camera.pitch == 0


def test_with_no_depth_positions_are_mask_centroids_or_box_centres():
    mask = np.zeros((100, 200), bool)
    mask[0:50, 0:100] = True
    right = Box(x1=1.2, y1=0.5, x2=0.5, y2=1)
    found = [Sighting("fox", WHOLE, mask), Sighting("dog", right, facing=0)]
    scene = lift(found, None, (100, 200), fov=90)
    fox, dog = scene.objects
    assert (scene.metric, fox.size, dog.box) == (False, None, (0.5, 0.5, 1, 1))
    assert (*fox.position, *dog.position) == pytest.approx((-0.5, -0.25, 1, 0.5, 0.25, 1))
    assert dog.facing == pytest.approx(26.565, abs=0.01)
    assert measure(RULES["t2i/18"], ["fox", "dog"], scene).score == 1


def test_a_box_alone_gives_a_position_and_no_size():
    scene, image = crate()
    (sighting,) = sightings(scene, image.masks)
    (box,) = lift([replace(sighting, mask=None)], image.depth, image.depth.shape).objects
    assert box.size is None
    assert box.position == pytest.approx(image.surfaces[0], abs=0.3)


@pytest.mark.parametrize("depth", [None, np.full((60, 60), 2, np.float32)])
@pytest.mark.parametrize(("pixels", "kept"), [(0, 0), (24, 0), (25, 1)])
def test_a_mask_needs_twenty_five_pixels(depth, pixels, kept):
    mask = np.zeros((60, 60), bool)
    mask[30, :pixels] = True
    assert len(lift([Sighting("wire", WHOLE, mask)], depth, (60, 60)).objects) == kept


def test_arrays_of_another_shape_are_refused():
    with pytest.raises(InputError, match=r"shape \(30, 40\)"):
        lift([], np.ones((30, 40), np.float32), (40, 30))


@given(
    arrays(bool, (12, 16)),
    arrays(np.float32, (12, 16), elements=st.floats(0.5, 9, width=32) | st.floats(width=32)),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_mask_and_depth_give_a_valid_scene(mask, depth):
    scene = lift([Sighting("fox", WHOLE, mask, 10), Sighting("dog", WHOLE, ~mask)], depth, (12, 16))
    assert all(1e-3 <= each.position[2] <= 1e3 for each in scene.objects)
