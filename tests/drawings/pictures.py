"""Photos, questions and a generator's kinds of damage, for the tests of reading."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from provise.core.answers import COMPASS
from provise.core.samples import Option, Question
from provise.drawings.base import Canvas
from provise.protocols.protocol import load_protocol
from provise.vision.images import decode, encode, load, resize

protocol = cache(load_protocol)
PHOTOS = ("astronaut.png", "coffee.png", "chelsea.png", "rocket.jpg", "motorcycle_left.png")
GREEN, CYAN, BLUE, MAGENTA, RED = (
    (0, 255, 0),
    (0, 255, 255),
    (0, 0, 255),
    (255, 0, 255),
    (255, 0, 0),
)
SPACE = [[0.3, 0.3], [0.7, 0.3], [0.7, 0.7], [0.3, 0.7]]


@cache
def _photo(name):
    return load(Path(str(files("skimage.data"))) / name)


def photo(name="motorcycle_left.png", width=480, height=360):
    return resize(_photo(name), width, height).copy()


def question(kind, choices=(), text="Which is larger?", **hints):
    options = tuple(Option(label=chr(65 + n), text=words) for n, words in enumerate(choices))
    return Question(id="q", task="t", text=text, kind=kind, options=options, hints=hints)


FOUR = question("choice", ["the cup", "the cat", "the car", "the cow"])
HOLES = question("choice", [f"hole {n}" for n in range(1, 13)], start_point=[0.4, 0.15])
QUESTIONS = {
    "affordance": question("mask"),
    "choice_slots": question("choice", list("pqrstuv")),
    "counting": question("count"),
    "depth": question("choice", ["A", "B"], coordinates=[[0.3, 0.6], [0.7, 0.5]]),
    "feasibility_footprint": question("boolean", space=SPACE),
    "grounding": question("points"),
    "mental_modeling": FOUR,
    "multihop": FOUR,
    "orientation": question("choice", COMPASS),
    "perspective": question("choice", ["left", "right", "in front", "behind"]),
    "prediction": HOLES,
    "prediction_path": HOLES,
    "relationship": question("boolean"),
    "size_bars": FOUR,
    "trajectory": question("polyline", start_point=[0.2, 0.3]),
    "verdict_slots": question("boolean"),
}


def read(name, source, drawn, asked=None):
    return protocol(name).read(asked or QUESTIONS[name], source, np.ascontiguousarray(drawn))


def answer(name, source, drawn, asked=None):
    reading = read(name, source, drawn, asked)
    assert reading.answer is not None, reading.reason
    return reading.answer.plain()


def refusal(name, source, drawn, asked=None):
    reading = read(name, source, drawn, asked)
    assert reading.answer is None, reading.answer
    return reading.reason


def paint(name, source, given, asked=None, seed=0, **geometry):
    canvas = Canvas(source, asked or QUESTIONS[name], np.random.default_rng(seed), geometry)
    return protocol(name).paint(canvas, given)


def dot(image, x, y, colour=CYAN, radius=9, thickness=-1):
    return cv2.circle(image.copy(), (x, y), radius, colour, thickness, cv2.LINE_AA)


def turned(image, degrees):
    """With every hue rotated."""
    hue, saturation, value = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2HSV))
    hue = ((hue.astype(int) + degrees // 2) % 180).astype(np.uint8)
    return cv2.cvtColor(cv2.merge([hue, saturation, value]), cv2.COLOR_HSV2RGB)


def zoomed(image, zoom, shift=(0, 0)):
    size = np.array(image.shape[1::-1])
    matrix = np.c_[np.eye(2) * zoom, (size - 1) * (1 - zoom) / 2 + size * shift]
    return cv2.warpAffine(image, matrix, size.tolist(), borderMode=cv2.BORDER_REPLICATE)


def redrawn(image, pixels=12):
    """With its parts moved by different amounts."""
    y, x = np.indices(image.shape[:2], np.float32)
    across, down = x + pixels * np.sin(y / 70), y + pixels * np.cos(x / 90)
    return cv2.remap(image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def other_detail(image):
    """The same layout and colours, with nothing of its detail."""
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 150, image.shape[:2]), (0, 0), 3)
    return _bytes(cv2.GaussianBlur(image, (0, 0), 14) + grain[..., None])


def padded(image, rows, columns, colour):
    return cv2.copyMakeBorder(
        image, rows, rows, columns, columns, cv2.BORDER_CONSTANT, value=colour
    )


def _bytes(values):
    return np.clip(values, 0, 255).astype(np.uint8)


DAMAGE = {
    "stretch": lambda image: resize(image, 700, 700),
    "bars": lambda image: padded(image, 70, 0, (120, 120, 120)),
    "border": lambda image: padded(image, 20, 20, (255, 255, 255)),
    "small": lambda image: resize(image, image.shape[1] // 2, image.shape[0] // 2),
    "jpeg": lambda image: decode(encode(image, ".jpg", 30)),
    "blur": lambda image: cv2.GaussianBlur(image, (0, 0), 1.5),
    "noise": lambda image: _bytes(image + np.random.default_rng(0).normal(0, 8, image.shape)),
    "cast": lambda image: _bytes(255 * (image / 255) ** 0.8 * (1.04, 0.97, 0.92)),
}
