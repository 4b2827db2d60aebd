"""Answer each 3-D question again, from its words and from what was handed to the renderer."""

import base64
import math
import re
from collections import Counter
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from provise.benchmarks.polygons import filled
from provise.benchmarks.synth import arranging, interaction, understanding
from provise.benchmarks.synth.arranging import name_of
from provise.benchmarks.synth.package import make_item
from provise.benchmarks.synth.render import render

ANSWERS = {
    "counting": 8, "depth": 2, "orientation": 8, "size": 3, "relationship": 2, "perspective": 8,
    "mental_modeling": 3, "multihop": 4, "navigation": 4,
}  # fmt: skip
SAMPLES = {"size": 12, "relationship": 16, "affordance": 9, "mental_modeling": 6}
CLOCKWISE = [
    "front",
    "front right",
    "right",
    "back right",
    "back",
    "back left",
    "left",
    "front left",
]


@cache
def samples(task):
    """Each item, with the scene, cameras and masks of the renders that it shows."""
    found, shots = [], []

    def recorded(scene, camera):
        shots.append((scene, camera, render(scene, camera)))
        return shots[-1][2]

    with pytest.MonkeyPatch.context() as patch:
        for module in (arranging, understanding, interaction):
            patch.setattr(module, "render", recorded)
        for index in range(SAMPLES.get(task, 8)):
            item = make_item(11, task, index)
            shown = shots[-len(item.views) - len(item.pictures) :]
            scene, camera, frame = shown[0]
            sample = SimpleNamespace(
                item=item,
                things=scene.things,
                named={name_of(thing): thing for thing in scene.things},
                camera=camera,
                scenes=[shot[0] for shot in shown],
                cameras=[shot[1] for shot in shown],
                instances=[shot[2].instances for shot in shown],
                depth=frame.depth,
                chosen=item.choices[item.answer] if item.choices else None,
                geometry=item.evaluation.get("geometry"),
            )
            found.append(sample)
            shots.clear()
    return found


def at(image, point):
    return image[int(point[1] * image.shape[0]), int(point[0] * image.shape[1])]


def seen_from(origin, degrees, place):
    """How far a place lies ahead and to the right of someone at `origin`."""
    x, y = np.subtract(place, origin)[:2]
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos + y * sin, x * sin - y * cos


def direction(ahead, right):
    eighths = math.atan2(right, ahead) / (math.pi / 4)
    assert abs(eighths - round(eighths)) < 0.15
    return CLOCKWISE[round(eighths) % 8]


@pytest.mark.parametrize("task", ANSWERS)
@pytest.mark.slow
def test_answers_are_balanced(task):
    counts = Counter(sample.item.answer for sample in samples(task))
    assert len(counts) == ANSWERS[task]
    assert len(set(counts.values())) == 1


@pytest.mark.parametrize("task", [*ANSWERS, "grounding", "affordance"])
def test_scenes_are_colourful_and_free_of_mark_colours(task):
    marks = [(0, 255, 0), (0, 255, 255), (0, 0, 255), (255, 0, 255), (255, 0, 0)]
    for sample in samples(task):
        image = sample.item.views[0]
        assert cv2.cvtColor(image, cv2.COLOR_RGB2HSV)[..., 1].mean() > 60
        for mark in np.array(marks[:4] if task == "depth" else marks):
            assert not cv2.inRange(image, mark - 50, mark + 50).any()


@pytest.mark.parametrize("task", sorted({*ANSWERS, "grounding"} - {"mental_modeling"}))
def test_every_thing_is_plain_to_see(task):
    for sample in samples(task):
        instances = sample.instances[0]
        assert min((instances == i).sum() for i in range(len(sample.things))) > 150
        assert (instances[[0, -1]] == -1).all()
        assert (instances[:, [0, -1]] == -1).all()


def test_counting():
    for s in samples("counting"):
        name = re.fullmatch(r"How many (.+)s are there\?", s.item.question)[1]
        matching = [i for i, thing in enumerate(s.things) if name_of(thing) == name]
        assert s.item.answer == len(matching) < len(s.things)
        assert sorted(at(s.instances[0], point) for point in s.geometry["points"]) == matching
        for index, region in zip(matching, s.geometry["instances"], strict=True):
            drawn = filled([np.multiply(part, (512, 384)) for part in region], (512, 384))
            mask = s.instances[0] == index
            assert (drawn & mask).sum() > 0.75 * (drawn | mask).sum()


def test_depth():
    lower_is_nearer = []
    for s in samples("depth"):
        points = s.item.evaluation["coordinates"]
        near, far = points if s.item.answer == "A" else points[::-1]
        assert at(s.depth, far) > 1.2 * at(s.depth, near)
        png = np.frombuffer(base64.b64decode(s.geometry["nearness_png"]), np.uint8)
        nearness = cv2.imdecode(png, cv2.IMREAD_UNCHANGED).astype(int)
        assert at(nearness, near) - at(nearness, far) >= 20
        red = np.argwhere((s.item.views[0] == (255, 0, 0)).all(2))[:, ::-1] + 0.5
        for point in np.array(points) * (512, 384):
            ring = red[np.linalg.norm(red - point, axis=1) < 15]
            assert ring.mean(0) == pytest.approx(point, abs=1)
        lower_is_nearer.append(near[1] > far[1])
    assert np.mean(lower_is_nearer) == 0.5


def test_orientation():
    for s in samples("orientation"):
        thing = s.named[re.search(r"is the (.+) facing\?", s.item.question)[1]]
        turn = math.radians(thing.facing)
        away, right = seen_from((0, 0), s.camera.yaw, (math.cos(turn), math.sin(turn)))
        assert s.chosen == direction(-away, right)


def test_size():
    misled = []
    for s in samples("size"):
        best = max if "tallest" in s.item.question else min
        assert s.item.metadata["compare"] == {max: "largest", min: "smallest"}[best]
        heights = {name: s.named[name].hull()[:, 2].max() for name in s.item.choices.values()}
        assert s.geometry["lengths"] == pytest.approx(list(heights.values()), abs=1e-4)
        winner = heights.pop(s.chosen)
        assert all(best(winner, other) == winner for other in heights.values())
        assert all(abs(winner - other) > 0.2 * max(winner, other) for other in heights.values())
        rows = {name: (s.instances[0] == i).any(1).sum() for i, name in enumerate(s.named)}
        misled.append(best(rows, key=rows.get) != s.chosen)
    assert 0.3 < np.mean(misled) < 0.7


def test_grounding():
    for s in samples("grounding"):
        pattern = r"Where is the (\w+) that is (closest to|farthest from) the (.+)\?"
        shape, relation, landmark = re.fullmatch(pattern, s.item.question).groups()
        origin = (s.camera if landmark == "camera" else s.named[landmark]).position
        ranked = sorted(
            (math.dist(origin, thing.position), index)
            for index, thing in enumerate(s.things)
            if thing.shape.name == shape
        )
        wanted = ranked[0 if relation == "closest to" else -1][1]
        assert (s.item.mask == (s.instances[0] == wanted)).all()
        assert at(cv2.erode(s.item.mask.view(np.uint8), np.ones((9, 9))), s.item.answer[0])


def test_relationship():
    for s in samples("relationship"):
        hints = s.item.metadata
        subject, other = s.named[hints["subj"]], s.named[hints["obj"]]
        relation = re.search(f"{hints['subj']} is (.+) the {hints['obj']}", s.item.question)[1]
        beyond, right = seen_from(other.position, s.camera.yaw, subject.position)
        ahead, _ = seen_from(subject.position, subject.facing, other.position)
        metres = {
            "to the right of": right, "to the left of": -right, "behind": beyond,
            "in front of": -beyond, "facing": ahead, "facing away from": -ahead,
        }[relation]  # fmt: skip
        assert abs(metres) > 1
        assert s.item.answer == (metres > 0)
        for role, thing in (("subject", subject), ("object", other)):
            polygon = np.int32(np.array(s.geometry[role]) * (512, 384))
            drawn = cv2.fillPoly(np.zeros((384, 512), np.uint8), [polygon], 1) > 0
            mask = s.instances[0] == s.things.index(thing)
            assert (drawn & mask).sum() > 0.75 * (drawn | mask).sum()


def test_perspective():
    for s in samples("perspective"):
        names = re.search(r"you are the (.+?),.* is the (.+)\?", s.item.question).groups()
        viewer, other = (s.named[name] for name in names)
        assert s.chosen == direction(*seen_from(viewer.position, viewer.facing, other.position))


def test_mental_modeling():
    for s in samples("mental_modeling"):
        camera = s.cameras[int(re.search(r"View (\d)", s.item.question)[1]) - 1]
        ahead, right = seen_from(camera.position, camera.yaw, s.named[s.chosen].position)
        where = "to the right" if right > 1 else "to the left" if right < -1 else "behind you"
        assert where in s.item.question
        assert (ahead < 0) == (where == "behind you")
        seen = name_of(s.things[s.instances[s.cameras.index(camera)].max()])
        assert seen not in s.item.choices.values()
        shown = sorted(np.unique(instances).tolist() for instances in s.instances)
        assert shown == [[-1, 0, index] for index in (1, 2, 3, 4)]


def test_multihop():
    places = ["leftmost", "second from the left", "second from the right", "rightmost"]
    for s in samples("multihop"):
        columns = {n: np.nonzero(s.instances[0] == i)[1].mean() for i, n in enumerate(s.named)}
        row = sorted(columns, key=columns.get)
        moves = re.findall(r"\(\d\) (.+?)\.", s.item.question)
        assert len(moves) == 3
        for move in moves:
            if move.startswith("Move the leftmost"):
                row.append(row.pop(0))
            elif move.startswith("Move the rightmost"):
                row.insert(0, row.pop())
            else:
                i, j = (k for k in range(4) if row[k] in move or places[k] in move)
                row[i], row[j] = row[j], row[i]
        assert s.chosen == row[places.index(re.search(r"is then (.+)\?", s.item.question)[1])]


def test_affordance_is_a_sizeable_part_of_the_named_thing():
    for s in samples("affordance"):
        (index,) = (i for i, t in enumerate(s.things) if t.shape.name in s.item.question)
        whole = s.instances[0] == index
        assert whole[s.item.mask].all()
        assert 0.01 * whole.size <= s.item.mask.sum() < 0.75 * whole.sum()


def test_navigation():
    for s in samples("navigation"):
        (after,) = set(s.cameras[1:])  # So the candidates differ in nothing but the things' places.
        ahead, right = seen_from(s.camera.position, s.camera.yaw, after.position)
        assert ("right" if right > 0 else "left") in s.item.question
        assert (abs(right), after.yaw - s.camera.yaw) == pytest.approx((ahead, 90 * np.sign(right)))
        source, *candidates = s.scenes
        assert [k for k, c in zip("ABCD", candidates, strict=True) if c == source] == [
            s.item.answer
        ]
        places = np.array(
            [[seen_from(0, s.camera.yaw, t.position) for t in c.things] for c in candidates]
        )
        assert np.ptp(places[..., 1], axis=0).max() < 1e-9  # The source's columns tell nothing.
        assert len({tuple(np.argsort(depths)) for depths in places[..., 0]}) == 4
