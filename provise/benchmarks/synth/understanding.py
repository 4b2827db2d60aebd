"""Grounding, relationship, perspective and mental modelling."""

from dataclasses import replace

import numpy as np

from provise.benchmarks.geometry import outlines
from provise.benchmarks.synth import ink
from provise.benchmarks.synth.arranging import (
    Arrangement,
    cast,
    innermost,
    moved,
    name_of,
    overlooking,
)
from provise.benchmarks.synth.example import Example, Randomness, plain, require
from provise.benchmarks.synth.perceiving import DIRECTIONS
from provise.benchmarks.synth.render import render
from provise.benchmarks.synth.scene import WIDTH, FurnishedRoom, Viewpoint, heading
from provise.benchmarks.synth.toys import BLOCKS, DOG, DUCK, FRONTED, TRUCK

_CLEARLY_FARTHER = 0.6  # Metres: more than a floor tile.
# Where the subject lies from the object, in degrees anticlockwise from the camera's heading.
_VIEWER_RELATIONS = {"to the left of": 90, "to the right of": -90, "behind": 0, "in front of": 180}
# Where the subject faces, from the way to the object.
_FACING_RELATIONS = {"facing": 0, "facing away from": 180}
_RING_RADIUS = 2.3  # Wide enough that a view from inside the ring shows only its far object.


def grounding(random: Randomness) -> Example:
    shape, landmark_shape, other = random.words.shuffled((*BLOCKS, DUCK, TRUCK))[:3]
    closest, by_camera = random.balanced(
        "relation", ((True, True), (True, False), (False, True), (False, False))
    )
    arrangement = Arrangement(random, overlooking(random, 32, 3.9))
    arrangement.scatter(cast(random, [shape] * 3 + [landmark_shape, other], 0.55), (2.8, 5.6))
    landmark = arrangement.things[3]
    origin = arrangement.camera.position if by_camera else landmark.position
    places = np.array([thing.position for thing in arrangement.things[:3]])
    distances = np.linalg.norm(places - origin, axis=1) * (1 if closest else -1)
    best, second, _ = np.argsort(distances).tolist()
    require(distances[second] - distances[best] > _CLEARLY_FARTHER)
    from_left = np.argsort(arrangement.camera.project(places)[:, 0])
    require(from_left[random.balanced("answer", range(3))] == best)
    frame = arrangement.rendered()
    return Example(
        f"Where is the {shape.name} that is {'closest to' if closest else 'farthest from'} the "
        f"{'camera' if by_camera else name_of(landmark)}?",
        [frame.rgb],
        [plain(innermost(frame.mask(best)))],
        "points",
        "point_in_mask",
        mask=frame.mask(best),
    )


def relationship(random: Randomness) -> Example:
    true = random.balanced("answer", (True, False))
    relation = random.words.pick([*_VIEWER_RELATIONS, *_FACING_RELATIONS])
    # The object has no front, so "behind" and "left" can only be the camera's.
    shapes = [random.words.pick(FRONTED), *random.words.shuffled(BLOCKS)[:3]]
    subject, landmark, *others = cast(random, shapes, 0.68)
    arrangement = Arrangement(random, overlooking(random, 30, 3.9))
    turn = 0 if true else 180
    if relation in _VIEWER_RELATIONS:
        way = arrangement.camera.yaw + _VIEWER_RELATIONS[relation] + turn
        way += random.layout.uniform(-25, 25)
    else:
        way = random.layout.uniform(0, 360)
        subject = replace(subject, facing=way + 180 + _FACING_RELATIONS[relation] + turn)
    middle = random.layout.uniform(-0.5, 0.5, 2)
    reach = random.layout.uniform(0.6, 1) * heading(way)
    arrangement.put(subject, middle + reach)
    arrangement.put(landmark, middle - reach)
    arrangement.scatter(others)
    frame = arrangement.rendered()
    viewpoint = "Seen from the camera, the" if relation in _VIEWER_RELATIONS else "The"
    caption = f"{viewpoint} {name_of(subject)} is {relation} the {name_of(landmark)}."
    polygons = {"subject": outlines(frame.mask(0))[0], "object": outlines(frame.mask(1))[0]}
    return Example(
        f"Is this statement true or false? {caption}",
        [frame.rgb],
        true,
        "boolean",
        metadata={"subj": name_of(subject), "obj": name_of(landmark), "caption": caption},
        evaluation={"geometry": polygons},
    )


def perspective(random: Randomness) -> Example:
    answer = random.balanced("answer", range(len(DIRECTIONS)))
    shapes = [random.words.pick(FRONTED), *random.words.shuffled(BLOCKS)[:3]]
    viewer, *blocks = cast(random, shapes, 0.42)
    arrangement = Arrangement(random, overlooking(random, 42, 3.9))
    facing = arrangement.camera.yaw + 45 * random.balanced("facing", range(8))
    place = random.layout.uniform(-0.25, 0.25, 2)
    arrangement.put(replace(viewer, height=viewer.height * 1.7, facing=facing), place)
    offset = random.layout.uniform(1.1, 1.5) * heading(facing - 45 * answer)
    arrangement.put(blocks[0], place + offset)
    arrangement.scatter(blocks[1:])
    return Example.lettered(
        f"Imagine that you are the {name_of(viewer)}, facing the way it faces. In which direction "
        f"from you is the {name_of(blocks[0])}?",
        [arrangement.rendered().rgb],
        DIRECTIONS,
        answer,
        evaluation={"geometry": {"bearing": 45 * answer}},
    )


def mental_modeling(random: Randomness) -> Example:
    """Four objects ring a toy. Each view shows one, and the toy's pose ties the views together."""
    shapes = [random.words.pick((DOG, DUCK, TRUCK)), *random.words.shuffled(BLOCKS)]
    middle, *ring = cast(random, shapes, 0.62)
    ring = random.layout.shuffled(ring)
    start = int(random.words.integers(4))
    of_toy = f"of the {middle.shape.name}, as you see it"
    places = (f"to the left {of_toy}", "behind you", f"to the right {of_toy}")
    asked = random.balanced("where", range(len(places)))
    things = [moved(thing, _RING_RADIUS * heading(90 * side)) for side, thing in enumerate(ring)]
    facing = random.layout.pick((0, 90, 180, 270))
    middle = replace(middle, height=middle.height * 0.85, facing=facing)
    scene = FurnishedRoom((middle, *things), decor=int(random.layout.integers(2**32)))
    sides = random.layout.shuffled(range(4))
    views = []
    for number, side in enumerate(sides, 1):
        camera = Viewpoint.aimed_at((0, 0, 0.55), distance=2.2, yaw=90 * side, pitch=22)
        views.append(render(scene, camera).rgb)
        ink.block(views[-1], (WIDTH / 2 - 42, 0), (WIDTH / 2 + 42, 26), ink.SLATE)
        ink.write(views[-1], f"View {number}", (WIDTH / 2, 13), ink.WHITE)
    names = [name_of(thing) for thing in ring]
    # The object in the named view is never the answer, so it is no option.
    around = [names[(sides[start] + turns) % 4] for turns in (1, 2, 3)]
    options, answer = random.options(around.pop(asked), around)
    return Example.lettered(
        f"The four views show the same {name_of(middle)} from four sides, in no particular order. "
        f"One object stands on each side of it. You are where View {start + 1} was taken, looking "
        f"the same way. Which object is {places[asked]}?",
        views,
        options,
        answer,
    )
