"""Each drawing's ceiling: the score of a stand-in that draws from geometry and never from a label.

The truths here come from the scene by the benchmarks' own definitions, and use no parser's code.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import provise
from provise.benchmarks.package import read_package
from provise.benchmarks.synth import arranging, toys
from provise.benchmarks.synth.example import Randomness, UnclearError, require
from provise.benchmarks.synth.render import render
from provise.benchmarks.synth.scene import FurnishedRoom, bearing
from provise.protocols.routes import route_tasks
from provise.vision.images import encode, load
from tests.support.obedient import Obedient, marks_in, outline
from tests.support.packages import lettered, record, write_package

FOUR = ("front", "left", "back", "right")  # Anticlockwise, from above.
EIGHT = ("front", "front-left", "left", "back-left", "back", "back-right", "right", "front-right")
AROUND = ("in front of", "left of", "behind", "right of")
CLEAR = 8  # Degrees from a sector's edge. People who label a benchmark skip closer cases.


def sector(degrees, names):
    width = 360 / len(names)
    place = round(degrees / width)
    require(abs(degrees - place * width) < width / 2 - CLEAR)
    return names, names[place % len(names)]


def towards(one, other):
    return bearing(one.position, other.position)


def on_screen(thing, camera):
    return arranging.screen_box(thing, camera).mean(axis=0)


def across(offset, names):
    """`names` go anticlockwise from the right."""
    require(np.hypot(*offset) > 0.1 and max(abs(offset)) > 2 * min(abs(offset)))
    return sector(bearing((0, 0), offset * (1, -1)), names)


def least(things, amount):
    first, second, *_ = sorted(things, key=amount)
    require(amount(second) - amount(first) > 0.2)
    return [arranging.name_of(thing) for thing in things], arranging.name_of(first)


def along_the_floor(one, other):
    return np.hypot(*np.subtract(one.position, other.position)[:2])


def is_behind(a, b, camera):
    _, side = sector(towards(b, a) - camera.yaw, ("yes", "no"))
    return ("yes", "no"), side


REAL_3D = "Consider the real-world 3D locations of the objects. "
FAMILIES = {
    "position": (
        "Where is the {a} in the photo?",
        lambda a, b, c, eye: across(on_screen(a, eye) - 0.5, ("right", "top", "left", "bottom")),
    ),
    "relation_choice": (
        "Where is the {a} in relation to the {b} from camera's perspective?",
        lambda a, b, c, eye: across(
            on_screen(a, eye) - on_screen(b, eye), ("right", "above", "left", "below")
        ),
    ),
    "plan_view, for the camera": (
        "Where is the {a} located relative to the {b} in the image?",
        lambda a, b, c, eye: sector(towards(b, a) - eye.yaw, ("behind", *AROUND[1::-1], AROUND[3])),
    ),
    "plan_view, for a thing": (
        "If you were the {b} in the image, where would the {a} be located relative to you?",
        lambda a, b, c, eye: sector(towards(b, a) - b.facing, AROUND),
    ),
    "plan_view, standing": (
        "If you stand at {b} facing {c}, where is {a}?",
        lambda a, b, c, eye: sector(towards(b, a) - towards(b, c), EIGHT),
    ),
    "arrow_choice": (
        "Which direction is the {a} facing?",
        lambda a, b, c, eye: sector(a.facing - eye.yaw, ("back", "left", "front", "right")),
    ),
    "plan_heading": (
        "With the camera's viewpoint as the front, which direction is the {a} facing in the image?",
        lambda a, b, c, eye: sector(a.facing - eye.yaw, EIGHT),
    ),
    "plan_side, to the camera": (
        "Which side of the {a} is facing the camera?",
        lambda a, b, c, eye: sector(towards(a, eye) - a.facing, FOUR),
    ),
    "plan_side, to a thing": (
        "Which side of the {a} is facing the {b}?",
        lambda a, b, c, eye: sector(towards(a, b) - a.facing, FOUR),
    ),
    "heights": (
        REAL_3D + "Which object has a higher location?",
        lambda a, b, c, eye: least((a, b), lambda thing: -thing.position[2] - thing.height / 2),
    ),
    "plan_distances, from the camera": (
        "Which object is closer to the camera taking this photo, the {a} or the {b}?",
        lambda a, b, c, eye: least((a, b), lambda thing: along_the_floor(thing, eye)),
    ),
    "plan_distances, from a thing": (
        REAL_3D + "Which is further away from the {c}, the {a} or the {b}?",
        lambda a, b, c, eye: least((a, b), lambda thing: -along_the_floor(thing, c)),
    ),
    "plan_relation": ("Is the {a} behind the {b}?", lambda a, b, c, eye: is_behind(a, b, eye)),
}


def scenes(family):
    wording, truth = FAMILIES[family]
    for seed in count():
        random = Randomness(0, family, seed, 0)
        room = arranging.Arrangement(random, camera := arranging.overlooking(random, 30))
        with suppress(UnclearError):
            room.scatter(things := arranging.cast(random, toys.FRONTED[:3], 0.45))
            things = room.things
            if family == "heights":
                lifts = random.layout.uniform(0, 1, (3, 1)) * (0, 0, 1)
                lifted = zip(things, lifts, strict=True)
                things = [replace(t, position=tuple(t.position + lift)) for t, lift in lifted]
            names = dict(zip("abc", map(arranging.name_of, things), strict=True))
            yield wording.format(**names), *truth(*things, camera), things, camera


def score(bench, drawers):
    """The protocols that the router took, and the score of what each id's drawer makes of them."""
    Path("drawn").mkdir()
    for route in route_tasks(read_package(Path(bench)), {}).values():
        for item in route.items:
            drawing = drawers[name := item.sample.question.id](item.request(0).prompt)
            Path("drawn", f"{name}.png").write_bytes(encode(drawing))
    run = provise.run(bench, "folder:drawn")
    return {result["protocol"] for result in run.results}, run.overall


def ceiling(family, size):
    records, drawers = [], {}
    (folder := Path("bench/assets")).mkdir(parents=True)
    for n, (text, choices, truth, things, camera) in zip(range(size), scenes(family), strict=False):
        photo = render(FurnishedRoom(tuple(things), decor=n), camera).rgb
        (folder / f"s{n}.png").write_bytes(encode(photo))
        fields = {"choices": lettered(*choices), "answer": chr(65 + choices.index(truth))}
        shown = {"media": [{"path": f"assets/s{n}.png"}]}
        records.append(record(f"s{n}", task="mixed", question=text, input=shown, **fields))
        drawers[f"s{n}"] = Obedient(things, camera, photo).draw
    return score(write_package("bench", records), drawers)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.slow
def test_an_obedient_drawing_of_the_scene_is_scored_right(family):
    assert ceiling(family, 6) == ({family.partition(",")[0]}, 100)


@pytest.mark.slow
def test_exact_boxes_on_real_maps_are_read_by_their_signs(shared):
    def drawer(row):
        def draw(prompt):
            image = load(shared / "data/vsp" / row["image"]).copy()
            for colour, words in marks_in(prompt):
                cell = np.array(row[re.search(r"the (player|goal)", words)[1] + "_cell"][::-1])
                corners = (cell - [[0.92], [0.08]]) * image.shape[1::-1] / 8
                outline(image, colour, corners)
            return image

        return draw

    rows = map(json.loads, (shared / "data/vsp/questions.jsonl").read_text().splitlines())
    provise.import_(shared / "data/vsp", out="vsp")
    assert score("vsp", {row["id"]: drawer(row) for row in rows}) == ({"relation_choice"}, 100)
