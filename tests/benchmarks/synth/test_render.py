import math

import numpy as np
import pytest

from provise.benchmarks.synth import room
from provise.benchmarks.synth.render import render
from provise.benchmarks.synth.scene import FurnishedRoom, Thing, Viewpoint
from provise.benchmarks.synth.toys import BALL, CONE, CUBE, CYLINDER, DUCK

BLUE = (40, 80, 200)
LEVEL = Viewpoint((-3, 0, 0.5), yaw=0, pitch=0, fov=90, width=201, height=151)
FOCAL = 100.5


def world_points(frame, camera):
    rows, columns = np.indices(frame.depth.shape)
    points = np.dstack([(columns + 0.5) / camera.width, (rows + 0.5) / camera.height])
    return camera.back_project(points, frame.depth)


def test_projection_follows_the_pinhole_formula():
    # Looking along +x, the image's right is -y.
    expected = [0.5 + FOCAL * (1 / 4) / 201, 0.5 - FOCAL * (0.5 / 4) / 151]
    assert LEVEL.project((1, -1, 1)) == pytest.approx(expected)
    assert LEVEL.back_project(expected, 4) == pytest.approx([1, -1, 1])


def test_an_aimed_camera_centres_its_target():
    camera = Viewpoint.aimed_at((1, -1, 0.3), distance=2, yaw=130, pitch=30)
    assert camera.back_project((0.5, 0.5), 2) == pytest.approx([1, -1, 0.3])
    assert camera.position[2] == pytest.approx(1.3)


def test_a_ball_has_the_depth_and_outline_of_a_sphere():
    frame = render(FurnishedRoom((Thing(BALL, BLUE, 1),)), LEVEL)
    assert frame.depth[75, 100] == pytest.approx(2.5, abs=1e-5)
    radius = FOCAL * math.tan(math.asin(0.5 / 3))
    assert frame.mask(0).sum() == pytest.approx(math.pi * radius**2, rel=0.02)
    assert np.argwhere(frame.mask(0)).mean(0) == pytest.approx([75, 100], abs=0.01)


def test_the_room_has_true_depth():
    frame = render(FurnishedRoom(()), LEVEL)
    assert frame.depth[75, 100] == pytest.approx(3 + room.HALF_WIDTH)
    assert frame.depth[125] == pytest.approx(0.5 * FOCAL / 50, rel=1e-5)
    assert (frame.instances == -1).all()


def box_distance(x, y, z):
    turn = math.radians(25)
    along, across = x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn)
    return np.abs([along, across, z - 0.5]).max(0) - 0.5


@pytest.mark.parametrize("pitch", [5, 40, 88])
@pytest.mark.parametrize(
    ("shape", "distance"),
    [
        (BALL, lambda x, y, z: np.sqrt(x**2 + y**2 + (z - 0.5) ** 2) - 0.5),
        (CUBE, box_distance),
        (CYLINDER, lambda x, y, z: np.maximum(np.hypot(x, y) - 0.28, np.abs(z - 0.5) - 0.5)),
        (CONE, lambda x, y, z: np.maximum(np.hypot(x, y) - 0.4 * (1 - z), -z)),
    ],
)
def test_pixels_back_project_to_the_first_surface_on_their_ray(shape, distance, pitch):
    camera = Viewpoint.aimed_at((0.5, -0.2, 0.4), distance=2.6, yaw=70, pitch=pitch)
    camera = Viewpoint(camera.position, camera.yaw, camera.pitch, width=96, height=72)
    place = np.array([0.4, -0.3, 0])
    frame = render(FurnishedRoom((Thing(shape, BLUE, 1, tuple(place), facing=25),)), camera)
    points, eye = world_points(frame, camera) - place, camera.position - place
    assert frame.mask(0).sum() > 100
    assert np.abs(distance(*points[frame.mask(0)].T)).max() < 1e-3
    for share in np.linspace(0.3, 0.999, 40):
        assert distance(*(eye + share * (points - eye)).T).min() > -1e-4


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_nearer_thing_hides_the_farther(order):
    things = [Thing(BALL, BLUE, 1, (-1, 0, 0)), Thing(CUBE, BLUE, 2, (2, 0, 0))]
    frame = render(FurnishedRoom(tuple(things[i] for i in order)), LEVEL)
    assert frame.instances[75, 100] == order.index(0)
    assert frame.instances[42, 100] == order.index(1)


def test_a_thing_behind_the_camera_is_not_drawn():
    camera = Viewpoint((0, 0, 0.5), yaw=0, pitch=0, width=64, height=48)
    assert not render(FurnishedRoom((Thing(BALL, BLUE, 1, (-0.6, 0, 0)),)), camera).mask(0).any()


@pytest.mark.parametrize(("facing", "side"), [(90, -1), (270, 1)])
def test_a_ducks_beak_leads_the_way_it_faces(facing, side):
    frame = render(FurnishedRoom((Thing(DUCK, BLUE, 1.5, facing=facing),)), LEVEL)
    beak = frame.mask(0) & (frame.rgb[..., 0] > 2 * frame.rgb[..., 2].astype(int))
    assert side * (np.argwhere(beak)[:, 1].mean() - 100) > 20


def test_a_shadow_falls_away_from_the_sun_where_geometry_puts_it():
    camera = Viewpoint.aimed_at((0, 0, 0), distance=3, yaw=0, pitch=50)
    bare, shaded = (
        render(FurnishedRoom(s), camera) for s in ((), (Thing(BALL, BLUE, 0.4, (0, 0, 1.2)),))
    )
    dark = (shaded.rgb[..., 0] < 0.85 * bare.rgb[..., 0]) & ~shaded.mask(0)
    centre = world_points(bare, camera)[dark].mean(0)
    assert centre == pytest.approx([0, 0, 1.4] - 1.4 * room.SUN / room.SUN[2], abs=0.025)


def test_the_room_covers_every_pixel_from_any_pose():
    rng = np.random.default_rng(0)
    for _ in range(12):
        position = (*rng.uniform(-3.9, 3.9, 2), rng.uniform(0.1, 3.4))
        camera = Viewpoint(position, rng.uniform(0, 360), rng.uniform(-90, 90), 100, 96, 72)
        assert render(FurnishedRoom(()), camera).rgb.max(2).min() >= 80


def test_a_camera_outside_the_room_is_refused():
    with pytest.raises(ValueError, match="outside the room"):
        render(FurnishedRoom(()), Viewpoint((9, 0, 1), 180, 0))
