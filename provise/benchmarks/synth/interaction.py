"""Affordance, navigation and trajectory."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from provise.benchmarks.synth import ink, room
from provise.benchmarks.synth.arranging import Arrangement, cast, colours, overlooking, toy
from provise.benchmarks.synth.item import (
    Item,
    Randomness,
    letter,
    lettered,
    pick,
    plain,
    require,
    shuffled,
)
from provise.benchmarks.synth.render import render
from provise.benchmarks.synth.scene import Camera, Floats, Pixels, Thing, heading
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

_VIEWS_DIFFER = 16  # Mean difference in colour between thumbnails, of 255.

Cell = tuple[int, int]
_COLUMNS, _ROWS, _HEDGE = 5, 4, 22
_CELL = (ink.SIZE - _HEDGE) / (_COLUMNS, _ROWS)
_ROUTE_CELLS, _ROUTE_POINTS = range(6, 10), 20
_THRESHOLD = 0.1  # About half a corridor's width: any line along the right corridors passes.


def affordance(random: Randomness) -> Item:
    shape, height, part, question = random.balanced("use", _USES)
    colour, *other_colours = colours(random)
    arrangement = Arrangement(random, overlooking(random, 30, 2.7))
    # Side on, which shows handles, spouts and wheels whole. A chair turns towards the camera.
    turn = pick(random.layout, (-1, 1)) * (145 if shape is CHAIR else 90)
    facing = arrangement.camera.yaw + turn + random.layout.uniform(-25, 25)
    arrangement.scatter([Thing(shape, colour, height, facing=facing)], (2.3, 3))
    blocks = shuffled(random.layout, BLOCKS)[:2]
    arrangement.scatter(
        [toy(random, *pair, 0.45) for pair in zip(blocks, other_colours, strict=False)]
    )
    frame = arrangement.rendered()
    wanted = [index for index, each in enumerate(shape.parts) if each.name == part]
    mask = frame.mask(0) & np.isin(frame.parts, wanted)
    require(mask.mean() > _SMALLEST_PART)
    return Item(question, [frame.rgb], None, "mask", "mask_precision", mask=mask)


def _stepped(camera: Camera, way: float, metres: float) -> Camera:
    x, y = np.array(camera.position[:2]) + metres * heading(camera.yaw + way)
    return replace(camera, position=(x, y, camera.position[2]))


def _circled(camera: Camera, degrees: float) -> Camera:
    x, y = -np.hypot(*camera.position[:2]) * heading(camera.yaw + degrees)
    return replace(camera, position=(x, y, camera.position[2]), yaw=camera.yaw + degrees)


def _moves(camera: Camera, random: Randomness) -> dict[str, Camera]:
    """Two opposed pairs of moves. A turn never meets a sidestep, which looks much like it."""
    sides = (("left", 1), ("right", -1))
    turns = {
        f"turns 25 degrees to its {side}, on the spot": replace(camera, yaw=camera.yaw + 25 * sign)
        for side, sign in sides
    }
    sidesteps = {
        f"moves 1 metre to its {side}, without turning": _stepped(camera, 90 * sign, 1)
        for side, sign in sides
    }
    steps = {
        f"moves 1 metre {way}, without turning": _stepped(camera, degrees, 1)
        for way, degrees in (("forward", 0), ("backward", 180))
    }
    circles = {
        f"walks to its {side}, a quarter of the way around the objects, and keeps facing them": (
            _circled(camera, -90 * sign)
        )
        for side, sign in sides
    }
    return pick(random.words, (turns, sidesteps)) | pick(random.words, (steps, circles))


def navigation(random: Randomness) -> Item:
    """The candidates are fixed before one is asked for, so likeness to the source says nothing."""
    yaw = 90 * random.layout.integers(4) + random.layout.uniform(
        20, 70
    )  # A corner leaves room to back.
    arrangement = Arrangement(
        random, Camera.aimed_at((0, 0, 0.45), distance=3.4, yaw=yaw, pitch=18)
    )
    shapes = [pick(random.words, FRONTED), *shuffled(random.words, BLOCKS)[:2]]
    first = random.layout.uniform(0, 360)
    for index, thing in enumerate(cast(random, shapes, 0.62)):
        arrangement.put(thing, random.layout.uniform(0.7, 1) * heading(first + 120 * index))
    moves = shuffled(random.words, list(_moves(arrangement.camera, random).items()))
    cameras = [arrangement.camera, *(camera for _, camera in moves)]
    require(all(max(map(abs, camera.position)) < room.HALF_WIDTH for camera in cameras))
    scene = arrangement.scene()
    views = [render(scene, camera).rgb for camera in cameras]
    thumbnails = [cv2.resize(view, (64, 48), interpolation=cv2.INTER_AREA) for view in views]
    require(all(cv2.absdiff(*pair).mean() > _VIEWS_DIFFER for pair in combinations(thumbnails, 2)))
    answer = random.balanced("answer", range(len(moves)))
    return Item(
        f"The floor tiles are half a metre wide. The camera {moves[answer][0]}. "
        "What does it see then?",
        views[:1],
        letter(answer),
        choices=lettered([f"view {letter(index)}" for index in range(len(moves))]),
        pictures=views[1:],
    )


def _maze(random: Randomness) -> dict[Cell, list[Cell]]:
    """The one route from a random start to each cell of a maze without loops."""
    start = int(random.layout.integers(_COLUMNS)), int(random.layout.integers(_ROWS))
    routes, growing = {start: [start]}, [start]
    while growing:
        # Mostly the newest cell, for winding corridors; at times an older one, for forks.
        x, y = cell = growing[-1] if random.layout.random() < 0.7 else pick(random.layout, growing)
        beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        free = [c for c in beside if 0 <= c[0] < _COLUMNS and 0 <= c[1] < _ROWS and c not in routes]
        if free:
            growing.append(pick(random.layout, free))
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


def trajectory(random: Randomness) -> Item:
    routes = _maze(random)
    cells = pick(random.layout, list(routes.values()))
    require(len(cells) in _ROUTE_CELLS)
    corners = _centres(cells)
    travelled = np.cumsum(np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1))
    stops = np.linspace(0, travelled[-1], _ROUTE_POINTS)
    route = np.column_stack([np.interp(stops, travelled, axis) for axis in corners.T])
    require(_detour(route / ink.SIZE) > 2 * _THRESHOLD)
    return Item(
        "What is the shortest route along the middle of the pale corridors, from the blue disc S "
        "to the green square G?",
        [_maze_board(routes, route[0], route[-1])],
        plain(route, 1),
        "trajectory",
        "dfd",
        metadata={"start_point": plain(route[0] / ink.SIZE)},
        evaluation={"metric_config": {"threshold": _THRESHOLD}},
    )
