"""Multi-hop moves, predicting a bounce, and the feasibility of a fit."""

from itertools import pairwise, product

import cv2
import numpy as np

from provise.benchmarks.synth import ink
from provise.benchmarks.synth.arranging import Arrangement, cast, name_of, overlooking
from provise.benchmarks.synth.example import Example, Randomness, plain, require
from provise.benchmarks.synth.scene import HEIGHT, WIDTH, Floats, Pixels, heading
from provise.benchmarks.synth.toys import BLOCKS, FRONTED

_PLACES = ("leftmost", "second from the left", "second from the right", "rightmost")

_SLOTS = 12
_SLOT_WIDTH, _SLOT_TOP = WIDTH / _SLOTS, 0.82 * HEIGHT
_WALL, _ARROW = 4, 72
# Degrees from upright. Of a few fixed angles, only one would lead from a start to a slot's middle.
_ANGLES = (25, 65)
_SHORTEST_LEG, _LONGEST_PATH = 60, 600  # Pixels. A longer path is too hard to follow by eye.

# Convex and symmetric about their centres, so no placement overlaps more than centre on centre.
_OUTLINES = (
    np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]),
    np.array([(-1, 0), (-0.55, -1), (0.55, -1), (1, 0), (0.55, 1), (-0.55, 1)]),
    np.array([(0, -1), (1, -0.55), (1, 0.55), (0, 1), (-1, 0.55), (-1, -0.55)]),
    np.array([heading(degrees) for degrees in range(0, 360, 10)]),
)
# Pixels, and shares of the piece: clear, not trivial.
_CLEARANCE, _OVERHANG = (9, 22), (0.18, 0.36)
_PIECES = {"yellow": (240, 196, 70), "orange": (236, 146, 62), "purple": (150, 104, 186)}


def multihop(random: Randomness) -> Example:
    """Every move is reversible and the row is shuffled, so the words alone say nothing."""
    things = cast(random, random.words.shuffled(BLOCKS + FRONTED)[:4], 0.56)
    named = [name_of(thing) for thing in things[:2]]
    arrangement = Arrangement(random, overlooking(random, 22, 3.8))
    for place, thing in enumerate(random.layout.shuffled(things)):
        arrangement.put(thing, 0.88 * (place - 1.5) * heading(arrangement.camera.yaw - 90))
    row, moves = [name_of(thing) for thing in arrangement.things], []
    for move in random.words.shuffled(("names", "places", "ends")):
        if move == "ends":
            rightwards = random.words.pick((True, False))
            row = row[1:] + row[:1] if rightwards else row[-1:] + row[:-1]
            start, end = ("left", "right") if rightwards else ("right", "left")
            moves.append(f"Move the {start}most object to the {end} end of the row.")
            continue
        if move == "names":
            i, j = map(row.index, named)
            moves.append(f"Swap the {named[0]} and the {named[1]}.")
        else:
            i, j = sorted(random.words.shuffled(range(4))[:2])
            moves.append(f"Swap the object that is {_PLACES[i]} with the one that is {_PLACES[j]}.")
        row[i], row[j] = row[j], row[i]
    asked = int(random.words.integers(4))
    options, answer = random.options(row.pop(asked), row)
    steps = " ".join(f"({number}) {move}" for number, move in enumerate(moves, 1))
    return Example.lettered(
        "Four objects stand in a row. These moves are made in order, each on the row that the one "
        f"before leaves. {steps} Which object is then {_PLACES[asked]}?",
        [arrangement.rendered().rgb],
        options,
        answer,
    )


def _path_into(slot: int, random: Randomness) -> Floats:
    """A ball's path to the mouth of a slot, traced backwards from there."""
    step = heading(random.layout.uniform(*_ANGLES) * random.layout.pick((-1, 1)) - 90)
    path = [np.array([(slot + 0.5) * _SLOT_WIDTH, _SLOT_TOP])]
    for _ in range(random.layout.pick((1, 2)) + 1):
        ahead = np.where(step > 0, (WIDTH - _WALL, _SLOT_TOP), _WALL)
        reach = (ahead - path[-1]) / step
        path.append(path[-1] + reach.min() * step)
        step[reach.argmin()] *= -1
    path[-1] = path[-2] + (path[-1] - path[-2]) * random.layout.uniform(0.3, 0.9)
    legs = [float(np.linalg.norm(end - start)) for start, end in pairwise(path)]
    require(min(legs) > _SHORTEST_LEG and legs[-1] > _ARROW + 24 and sum(legs) < _LONGEST_PATH)
    require(all(y < _SLOT_TOP - 40 for _, y in path[1:]))
    require(min(*path[-1], WIDTH - path[-1][0]) > 28)
    return np.array(path[::-1])


def _slot_board() -> Pixels:
    image = ink.blank((244, 232, 196))
    ink.grid(image, _SLOT_WIDTH, (222, 206, 164), (0, _SLOT_TOP))
    ink.block(image, (0, 0), (WIDTH, _WALL), ink.SLATE)
    for wall in (0, WIDTH - _WALL):
        ink.block(image, (wall, 0), (wall + _WALL, HEIGHT), ink.SLATE)
    for slot in range(_SLOTS):
        left, tone = slot * _SLOT_WIDTH, ((160, 204, 196), (186, 218, 210))[slot % 2]
        ink.block(image, (left, _SLOT_TOP), (left + _SLOT_WIDTH, HEIGHT), tone)
        ink.write(image, str(slot + 1), (left + _SLOT_WIDTH / 2, HEIGHT - 18), ink.SLATE)
    for x in np.arange(_SLOTS + 1) * _SLOT_WIDTH:
        ink.block(image, (x - 1, _SLOT_TOP), (x + 1, HEIGHT), ink.SLATE)
    return image


def prediction(random: Randomness) -> Example:
    slot = random.balanced("answer", range(_SLOTS))
    path = _path_into(slot, random)
    ball, image = path[0], _slot_board()
    along = (path[1] - ball) / np.linalg.norm(path[1] - ball)
    tip, across = ball + _ARROW * along, np.array([-along[1], along[0]])
    neck = tip - 15 * along
    ink.line(image, [ball, neck], ink.SLATE, 2)
    ink.fill(image, [tip, neck + 6 * across, neck - 6 * across], ink.SLATE)
    ink.circle(image, ball, 9, ink.SLATE)
    ink.circle(image, ball, 7, (240, 176, 56))
    path = np.vstack([path, (path[-1, 0], (_SLOT_TOP + HEIGHT) / 2)]) / ink.SIZE
    return Example(
        "The ball moves in a straight line along the arrow, with no gravity. Treat it as a point "
        "that bounces off the left, right and top walls as light does off a mirror. It drops "
        "straight into the first numbered slot whose top edge it reaches. Which slot is that?",
        [image],
        str(slot + 1),
        choices={str(number): str(number) for number in range(1, _SLOTS + 1)},
        metadata={"start_point": plain(path[0])},
        evaluation={"geometry": {"path": plain(path)}},
    )


def _is_clear(piece: Floats, space: Floats, fits: bool) -> bool:
    inner, outer = piece.astype(np.float32), space.astype(np.float32)
    if fits:
        clearance = min(cv2.pointPolygonTest(outer, point, True) for point in piece.tolist())
        return _CLEARANCE[0] < clearance < _CLEARANCE[1]
    overhang = 1 - cv2.intersectConvexConvex(inner, outer)[0] / cv2.contourArea(inner)
    return _OVERHANG[0] < overhang < _OVERHANG[1]


def feasibility(random: Randomness) -> Example:
    """There are two pieces and two spaces, and each piece fits only its own. One of each is shown,
    so neither the piece nor the space says anything alone, and nor do their areas."""
    answer = random.balanced("answer", (0, 1))
    colour, outline = random.words.pick(list(_PIECES)), random.words.pick(_OUTLINES)
    middle, stretch = random.layout.uniform((40, 40), (66, 92)), random.layout.uniform(1.2, 1.45)
    halves = [middle * (stretch**sign, stretch**-sign) for sign in (1, -1)]
    rooms = [half + random.layout.uniform(10, 30, 2) for half in halves]
    space_outline = random.layout.pick(_OUTLINES)
    require(np.less(rooms, (108, 160)).all())
    for (one, half), (other, room) in product(enumerate(halves), enumerate(rooms)):
        require(_is_clear(outline * half, space_outline * room, fits=one == other))
    shown = random.words.pick((0, 1))
    half, space_half = halves[shown], rooms[shown ^ answer]
    piece, space = outline * half, space_outline * space_half
    slack = ink.SIZE / (4, 2) - np.maximum(half, space_half) - 16
    piece_at, space_at = (
        ink.SIZE * (x, 0.5) + slack * random.layout.uniform(-1, 1, 2)
        for x in random.layout.shuffled((0.25, 0.75))
    )
    image = ink.blank((92, 148, 152))
    ink.fill(image, space + space_at, (246, 238, 214))
    ink.grid(image, 32, (124, 170, 170))
    ink.line(image, space + space_at, ink.SLATE, 1, closed=True)
    ink.fill(image, piece + piece_at, _PIECES[colour])
    ink.line(image, piece + piece_at, ink.SLATE, 1, closed=True)
    return Example.lettered(
        f"The board is seen from above. The {colour} piece may be slid, but not turned. Will it "
        "fit wholly inside the pale empty space?",
        [image],
        ["yes", "no"],
        answer,
        metadata={
            "space": plain((space + space_at) / ink.SIZE),
            "piece": plain((piece + piece_at) / ink.SIZE),
        },
        evaluation={"geometry": {"footprint": plain((piece + space_at) / ink.SIZE)}},
    )
