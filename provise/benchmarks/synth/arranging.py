"""Choosing things, and setting them where each is wholly in view."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from provise.benchmarks.synth import room
from provise.benchmarks.synth.example import Randomness, UnclearError, require
from provise.benchmarks.synth.render import Frame, render
from provise.benchmarks.synth.scene import Floats, FurnishedRoom, Rgb, Shape, Thing, Viewpoint
from provise.benchmarks.synth.toys import COLOURS

_COLOUR_NAMES = {rgb: name for name, rgb in COLOURS.items()}
_BORDER, _GAP = 0.025, 0.012  # Of the image: around the things, and between any two.
_TRIES = 30


def name_of(thing: Thing) -> str:
    return f"{_COLOUR_NAMES[thing.colour]} {thing.shape.name}"


def toy(random: Randomness, shape: Shape, colour: Rgb, size: float) -> Thing:
    """A thing turned at random, of about the bulk of a cylinder `size` tall."""
    height = size * random.layout.uniform(0.92, 1.08) / max(1, 0.45 + shape.radius / shape.height)
    return Thing(shape, colour, height, facing=random.layout.uniform(0, 360))


def colours(random: Randomness) -> list[Rgb]:
    return random.words.shuffled(list(COLOURS.values()))


def cast(random: Randomness, shapes: Sequence[Shape], size: float) -> list[Thing]:
    """A toy of each shape, no two of one colour."""
    return [toy(random, *pair, size) for pair in zip(shapes, colours(random), strict=False)]


def overlooking(random: Randomness, pitch: float, distance: float = 3.6) -> Viewpoint:
    """A camera on the middle of the room, from any side and at about this pitch."""
    yaw, pitch = random.layout.uniform(0, 360), pitch + random.layout.uniform(-2, 2)
    return Viewpoint.aimed_at((0, 0, 0.3), distance=distance, yaw=yaw, pitch=pitch)


def moved(thing: Thing, place: ArrayLike) -> Thing:
    x, y = np.asarray(place, float)[:2].tolist()
    return replace(thing, position=(x, y, 0))


def apart(one: Thing, other: Thing) -> float:
    return float(np.linalg.norm(np.subtract(one.position, other.position)))


def screen_box(thing: Thing, camera: Viewpoint) -> Floats:
    """Its top left and bottom right corners in the image."""
    points = np.ascontiguousarray(camera.project(thing.hull()).T)
    return np.array([points.min(1), points.max(1)])


class Arrangement:
    """Things that a camera sees whole, with none hiding or touching another."""

    def __init__(self, random: Randomness, camera: Viewpoint) -> None:
        self.camera = camera
        self.things: list[Thing] = []
        self.boxes: list[Floats] = []
        self._rng = random.layout

    def _admit(self, thing: Thing) -> bool:
        if max(map(abs, thing.position)) + thing.radius > room.HALF_WIDTH - room.TILE:
            return False
        if any(apart(thing, other) < thing.radius + other.radius for other in self.things):
            return False
        box = screen_box(thing, self.camera)
        if box.min() < _BORDER or box.max() > 1 - _BORDER:
            return False
        if any((box[0] < b[1] + _GAP).all() and (b[0] < box[1] + _GAP).all() for b in self.boxes):
            return False
        self.things.append(thing)
        self.boxes.append(box)
        return True

    def put(self, thing: Thing, place: ArrayLike) -> None:
        require(self._admit(moved(thing, place)))

    def scatter(self, things: Sequence[Thing], depths: tuple[float, float] = (2.4, 5.4)) -> None:
        """Put each thing anywhere on the floor in view, between two depths."""
        for thing in things:
            if not any(self._admit(moved(thing, self._spot(depths))) for _ in range(_TRIES)):
                raise UnclearError

    def _spot(self, depths: tuple[float, float]) -> Floats:
        x, depth = self._rng.uniform(0.08, 0.92), self._rng.uniform(*depths)
        top, bottom = self.camera.back_project([[x, 0], [x, 1]], depth)
        return np.asarray(top + (bottom - top) * top[2] / (top[2] - bottom[2]))

    def scene(self) -> FurnishedRoom:
        return FurnishedRoom(tuple(self.things), decor=int(self._rng.integers(2**32)))

    def rendered(self) -> Frame:
        return render(self.scene(), self.camera)


def normalised(pixels: ArrayLike, image: NDArray[np.generic]) -> Floats:
    """The centres of pixels (column, row), in 0–1."""
    return (np.asarray(pixels, np.float64) + 0.5) / np.array(image.shape[1::-1], np.float64)


def innermost(mask: NDArray[np.bool_]) -> Floats:
    """The point of a region that is farthest from its edge."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    crop = np.pad(mask[top : top + height, left : left + width], 1).view(np.uint8)
    inset = cv2.distanceTransform(crop, cv2.DIST_L2, 5)
    column, row = cv2.minMaxLoc(cv2.GaussianBlur(inset, (5, 5), 0))[3]
    return normalised((left + column - 1, top + row - 1), mask)
