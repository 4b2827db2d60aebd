"""Affordance, navigation and trajectory."""

from itertools import permutations

import numpy as np

from provise.benchmarks.geometry import outlines
from provise.benchmarks.synth import ink
from provise.benchmarks.synth.arranging import Arrangement, cast, colours, overlooking, toy
from provise.benchmarks.synth.example import Example, Randomness, plain, require
from provise.benchmarks.synth.render import render
from provise.benchmarks.synth.scene import Floats, FurnishedRoom, Pixels, Thing, Viewpoint, heading
from provise.benchmarks.synth.toys import BLOCKS, CHAIR, FRONTED, HAMMER, MUG, PAN, TEAPOT, TRUCK

# A shape, its height in the scene, one of its parts, and the question that asks for that part.
_USES = (
    (MUG, 0.85, "handle", "Which part of the mug is made for holding it?"),
    (TEAPOT, 0.85, "handle", "Which part of the teapot is made for holding it while you pour?"),
    (TEAPOT, 0.85, "spout", "Which part of the teapot does the tea pour out through?"),
    (PAN, 0.31, "handle", "Which part of the frying pan would you hold while cooking?"),
    (HAMMER, 0.27, "handle", "Which part of the hammer would you hold to use it?"),
    (HAMMER, 0.27, "head", "Which part of the hammer is the weight that drives a nail?"),
    (CHAIR, 1.15, "seat", "Which part of the chair would you sit on?"),
    (CHAIR, 1.15, "backrest", "Which part of the chair would you lean back against?"),
    (TRUCK, 0.8, "wheels", "Which parts of the truck does it roll on?"),
)
_SMALLEST_PART = 0.011  # Of the image.

_ORBIT, _STEP = 3.7, 0.95  # Metres: from the camera to the middle, and between two things' rows.

Cell = tuple[int, int]
_COLUMNS, _ROWS, _HEDGE = 5, 4, 22
_CELL = (ink.SIZE - _HEDGE) / (_COLUMNS, _ROWS)
_ROUTE_CELLS, _ROUTE_POINTS = range(6, 10), 20
_THRESHOLD = 0.1  # About half a corridor's width: any line along the right corridors passes.


def affordance(random: Randomness) -> Example:
    shape, height, part, question = random.balanced("use", _USES)
    colour, *other_colours = colours(random)
    arrangement = Arrangement(random, overlooking(random, 30, 2.7))
    # Side on, which shows handles, spouts and wheels whole. A chair turns towards the camera.
    turn = random.layout.pick((-1, 1)) * (145 if shape is CHAIR else 90)
    facing = arrangement.camera.yaw + turn + random.layout.uniform(-25, 25)
    arrangement.scatter([Thing(shape, colour, height, facing=facing)], (2.3, 3))
    blocks = random.layout.shuffled(BLOCKS)[:2]
    arrangement.scatter(
        [toy(random, *pair, 0.45) for pair in zip(blocks, other_colours, strict=False)]
    )
    frame = arrangement.rendered()
    wanted = [index for index, each in enumerate(shape.parts) if each.name == part]
    mask = frame.mask(0) & np.isin(frame.parts, wanted)
    require(mask.mean() > _SMALLEST_PART)
    return Example(question, [frame.rgb], None, "mask", "mask_precision", mask=mask)


def navigation(random: Randomness) -> Example:
    """Three things stand in three columns, at depths that only the source shows. The candidates
    are one camera's views of four orders of those depths, any of which might have been the source.
    So they differ by parallax alone, and no crop, shift or mirror of the source prefers one."""
    side, sign = random.balanced("side", (("left", -1), ("right", 1)))
    yaw = random.layout.uniform(0, 360)
    before, after = (
        Viewpoint.aimed_at((0, 0, 0.25), distance=_ORBIT, yaw=yaw + turn, pitch=30)
        for turn in (0, 90 * sign)
    )
    shapes = [random.words.pick(FRONTED), *random.words.shuffled(BLOCKS)[:2]]
    things = random.layout.shuffled(cast(random, shapes, 0.62))
    columns, rows = _STEP * (np.arange(3) - 1 + random.layout.uniform(-0.1, 0.1, (2, 3)))
    decor, scenes = int(random.layout.integers(2**32)), []
    for depths in random.layout.shuffled(list(permutations(rows)))[:4]:
        for camera in (before, after):
            arrangement = Arrangement(random, camera)
            for thing, column, depth in zip(things, columns, depths, strict=True):
                arrangement.put(thing, column * heading(yaw - 90) + depth * heading(yaw))
        scenes.append(FurnishedRoom(tuple(arrangement.things), decor))
    answer = random.balanced("answer", range(len(scenes)))
    source, frames = render(scenes[answer], before), [render(scene, after) for scene in scenes]
    return Example.lettered(
        f"The camera walks to its {side}, a quarter of the way around the objects, and keeps "
        "facing them from the same distance and height. What does it see then?",
        [source.rgb],
        [f"view {letter}" for letter in "ABCD"],
        answer,
        pictures=[frame.rgb for frame in frames],
        evaluation={"geometry": {"in_view": [outlines(frames[answer].mask(i)) for i in range(3)]}},
    )


def _maze(random: Randomness) -> dict[Cell, list[Cell]]:
    """The one route from a random start to each cell of a maze without loops."""
    start = int(random.layout.integers(_COLUMNS)), int(random.layout.integers(_ROWS))
    routes, growing = {start: [start]}, [start]
    while growing:
        # Mostly the newest cell, for winding corridors; at times an older one, for forks.
        x, y = cell = growing[-1] if random.layout.random() < 0.7 else random.layout.pick(growing)
        beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        free = [c for c in beside if 0 <= c[0] < _COLUMNS and 0 <= c[1] < _ROWS and c not in routes]
        if free:
            growing.append(random.layout.pick(free))
            routes[growing[-1]] = [*routes[cell], growing[-1]]
        else:
            growing.remove(cell)
    return routes


def _centres(cells: list[Cell]) -> Floats:
    return np.asarray((np.array(cells) + 0.5) * _CELL + _HEDGE / 2)


def _detour(route: Floats) -> float:
    """How far a route strays from the straight line between its ends."""
    offsets, chord = route - route[0], route[-1] - route[0]
    along = np.clip(offsets @ chord / (chord @ chord), 0, 1)
    return float(np.linalg.norm(offsets - along[:, None] * chord, axis=1).max())


def _maze_board(routes: dict[Cell, list[Cell]], start: Floats, goal: Floats) -> Pixels:
    image, half = ink.blank((58, 104, 112)), (_CELL - _HEDGE) / 2
    for route in routes.values():
        ends = _centres(route[-2:])
        ink.block(image, ends.min(0) - half, ends.max(0) + half, (242, 228, 188))
    ink.circle(image, start, 19, (66, 118, 192))
    ink.write(image, "S", start, ink.WHITE, 0.7)
    ink.block(image, goal - 18, goal + 18, (70, 148, 86))
    ink.write(image, "G", goal, ink.WHITE, 0.7)
    return image


def trajectory(random: Randomness) -> Example:
    routes = _maze(random)
    cells = random.layout.pick(list(routes.values()))
    require(len(cells) in _ROUTE_CELLS)
    corners = _centres(cells)
    travelled = np.cumsum(np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1))
    stops = np.linspace(0, travelled[-1], _ROUTE_POINTS)
    route = np.column_stack([np.interp(stops, travelled, axis) for axis in corners.T])
    require(_detour(route / ink.SIZE) > 2 * _THRESHOLD)
    return Example(
        "What is the shortest route along the middle of the pale corridors, from the blue disc S "
        "to the green square G?",
        [_maze_board(routes, route[0], route[-1])],
        plain(route, 1),
        "trajectory",
        "dfd",
        metadata={"start_point": plain(route[0] / ink.SIZE)},
        evaluation={"metric_config": {"threshold": _THRESHOLD}},
    )
