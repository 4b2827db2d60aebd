"""Counting, depth, orientation and size."""

import base64
from dataclasses import replace
from itertools import combinations
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.benchmarks.geometry import outlines
from provise.benchmarks.synth import ink
from provise.benchmarks.synth.arranging import (
    Arrangement,
    cast,
    colours,
    innermost,
    name_of,
    normalised,
    overlooking,
    toy,
)
from provise.benchmarks.synth.example import Example, Randomness, plain, require
from provise.benchmarks.synth.render import Frame
from provise.benchmarks.synth.scene import Floats, Pixels, Thing, Viewpoint, bearing, heading
from provise.benchmarks.synth.toys import BLOCKS, COLOURS, CONE, CUBE, CYLINDER, DUCK, FRONTED

DIRECTIONS = (
    "front", "front right", "right", "back right", "back", "back left", "left", "front left",
)  # fmt: skip

_COUNTS = range(8)
_COUNTED_APART = 0.09  # Of the image, so that a mark on each instance stays separate.
_DEPTH_RATIO = 1.25
_COARSE_MAP, _NEARNESS_GAP = (192, 144), 24  # The two points differ even on a blurred map.
_TIGHTLY = (cv2.IMWRITE_PNG_COMPRESSION, 6)
_RING, _RING_RED = 9, (255, 0, 0)
# Plain to a person who allows for distance, yet perspective can hide it.
_HEIGHT_RATIO = (1.35, 1.6)


def counting(random: Randomness) -> Example:
    count = random.balanced("answer", _COUNTS)
    shape, *other_shapes = random.words.shuffled((*BLOCKS, DUCK))
    colour, *other_colours = colours(random)
    things = [toy(random, shape, colour, 0.42) for _ in range(count)]
    # The total says nothing of the count, and most distractors share the shape or the colour.
    for i in range(random.words.integers(9, 12) - count):
        its_shape = shape if i % 3 == 0 else random.layout.pick(other_shapes)
        its_colour = colour if i % 3 == 1 else random.layout.pick(other_colours)
        things.append(toy(random, its_shape, its_colour, 0.42))
    arrangement = Arrangement(random, overlooking(random, 33, 3.9))
    arrangement.scatter(things, (2.8, 5.6))
    frame = arrangement.rendered()
    points = [innermost(frame.mask(i)) for i in range(count)]
    require(all(np.hypot(*p - q) > _COUNTED_APART for p, q in combinations(points, 2)))
    instances = [outlines(frame.mask(i)) for i in range(count)]
    return Example(
        f"How many {name_of(Thing(shape, colour, 1))}s are there?",
        [frame.rgb],
        count,
        "integer",
        "exact_count",
        evaluation={"geometry": {"points": plain(points), "instances": instances}},
    )


def _spots_on(frame: Frame, index: int, random: Randomness) -> NDArray[np.intp]:
    """Some pixels (column, row) around which a ring lies wholly on one thing."""
    core = cv2.erode(frame.mask(index).view(np.uint8), np.ones((2 * _RING + 1,) * 2, np.uint8))
    found = cv2.findNonZero(core)
    require(found is not None)
    return random.layout.choice(found.reshape(-1, 2).astype(np.intp), 24)


def _circle_point(image: Pixels, point: Floats, label: str) -> None:
    centre = point * ink.SIZE
    ink.circle(image, centre, _RING, ink.WHITE, 4)
    ink.circle(image, centre, _RING, _RING_RED, 2)
    tag = centre + np.array([0, -25 if centre[1] > 40 else 25])
    ink.block(image, tag - 10, tag + 10, ink.WHITE)
    ink.write(image, label, tag, (20, 20, 20))


def _nearness(depths: NDArray[Any]) -> Pixels:
    return np.asarray(np.rint(255 * (depths.max() - depths) / np.ptp(depths)), np.uint8)


def depth(random: Randomness) -> Example:
    answer = random.balanced("answer", (0, 1))
    nearer_is_higher = random.balanced("higher", (False, True))
    paints = random.layout.shuffled([rgb for name, rgb in COLOURS.items() if name != "red"])
    near_height, far_height = (1.0, 0.6) if nearer_is_higher else (0.55, 1.0)
    camera = overlooking(random, 13, 3.7)
    arrangement = Arrangement(random, camera)
    for height, depths in ((near_height, (2.9, 3.7)), (far_height, (4.6, 6.2))):
        shape = random.layout.pick(BLOCKS)
        size = height * random.layout.uniform(0.9, 1.3)
        arrangement.scatter([toy(random, shape, paints.pop(), size)], depths)
    bystander = toy(random, random.layout.pick(BLOCKS + FRONTED), paints.pop(), 0.6)
    arrangement.scatter([bystander], (2.9, 6.5))
    frame = arrangement.rendered()
    near, far = _spots_on(frame, 0, random), _spots_on(frame, 1, random)
    rise = (far[:, 1] - near[:, 1]) * (1 if nearer_is_higher else -1)
    usable = np.flatnonzero((rise > _RING) & (np.hypot(*(far - near).T) > 8 * _RING))
    require(usable.size)
    pixels = np.array([near[usable[0]], far[usable[0]]])
    points, depths_seen = normalised(pixels, frame.rgb), frame.depth[pixels[:, 1], pixels[:, 0]]
    ranges = np.linalg.norm(camera.back_project(points, depths_seen) - camera.position, axis=1)
    require(min(depths_seen[1] / depths_seen[0], ranges[1] / ranges[0]) > _DEPTH_RATIO)
    coarse = _nearness(cv2.resize(frame.depth, _COARSE_MAP, interpolation=cv2.INTER_AREA))
    bright, dim = (int(coarse[y, x]) for x, y in (points * _COARSE_MAP).astype(int))
    require(bright - dim >= _NEARNESS_GAP)
    points = points[::-1] if answer else points
    for letter, point in zip("AB", points, strict=True):
        _circle_point(frame.rgb, point, letter)
    _, encoded = cv2.imencode(".png", _nearness(frame.depth), _TIGHTLY)
    png = base64.b64encode(encoded.tobytes()).decode()
    return Example.lettered(
        "Two points are circled in red and lettered A and B. Which is closer to the camera?",
        [frame.rgb],
        ["A is closer", "B is closer"],
        answer,
        evaluation={"coordinates": plain(points), "geometry": {"nearness_png": png}},
    )


def orientation(random: Randomness) -> Example:
    answer = random.balanced("answer", range(len(DIRECTIONS)))
    subject, *others = cast(random, random.words.shuffled(FRONTED)[:3], 0.62)
    camera = overlooking(random, 28, 3.1)
    # Near the middle, "towards the camera" and "towards the image's bottom" are the same way.
    place = heading(camera.yaw - 90) * random.layout.uniform(-0.2, 0.2) - 0.2 * heading(camera.yaw)
    facing = bearing(place, camera.position) + 45 * answer
    arrangement = Arrangement(random, camera)
    arrangement.put(replace(subject, height=subject.height * 1.45, facing=facing), place)
    arrangement.scatter(others)
    return Example.lettered(
        f"Which way is the {name_of(subject)} facing? Front is towards the camera, back is away "
        "from it, and left and right are those of the image.",
        [arrangement.rendered().rgb],
        DIRECTIONS,
        answer,
    )


def _apparent_height(thing: Thing, camera: Viewpoint) -> float:
    x, y, _ = thing.position
    return float(np.ptp(camera.project([(x, y, 0), (x, y, thing.height)])[:, 1]))


def size(random: Randomness) -> Example:
    answer = random.balanced("answer", range(3))
    tallest = random.balanced("compare", (True, False))
    misleading = random.balanced("misleading", (True, False))
    shape = random.words.pick((CYLINDER, CONE, CUBE))
    sign = 1 if tallest else -1
    ratios = random.layout.uniform(*_HEIGHT_RATIO, 3) ** -sign
    ratios[answer] = 1
    heights = ratios / ratios.max() * random.layout.uniform(0.55, 0.75)
    things = [
        Thing(shape, colour, height, facing=random.layout.uniform(0, 360))
        for colour, height in zip(colours(random), heights.tolist(), strict=False)
    ]
    arrangement = Arrangement(random, overlooking(random, 17, 3.7))
    for thing in things:
        arrangement.scatter([thing], random.layout.pick(((2.6, 3.4), (3.4, 4.6), (4.6, 6))))
    apparent = [sign * _apparent_height(thing, arrangement.camera) for thing in arrangement.things]
    require((np.argmax(apparent) != answer) == misleading)
    return Example.lettered(
        f"Allowing for their distance from the camera, which {shape.name} is really the "
        f"{'tallest' if tallest else 'shortest'}?",
        [arrangement.rendered().rgb],
        [name_of(thing) for thing in things],
        answer,
        metadata={"compare": "largest" if tallest else "smallest"},
        evaluation={"geometry": {"lengths": plain(heights)}},
    )
