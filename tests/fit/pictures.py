"""Generated pairs of a source and a drawing, with the truth of which pixels are paint."""

from typing import NamedTuple

import cv2
import numpy as np

from provise.vision import damage, redrawing
from provise.vision.arrays import blur, largest, size_of
from provise.vision.images import decode, encode
from tests.fit import marks, scenery
from tests.fit.scenery import between, pick, waves

HUES = (0, 0, 0, 120, 120, 180, 180, 240, 240, 300, 300, 60, 30, 210, 275)
FAINTEST = 50  # Levels. Nobody could be sure of a mark that changes the picture by less.


class Picture(NamedTuple):
    source: np.ndarray
    drawn: np.ndarray  # It lies on the source, as well as registration could lay it.
    paint: np.ndarray
    colour: str
    registered: bool
    truth: dict | None  # A `count` or a `path`; empty if nothing was drawn; None if it is unclear.


def _displaced(image, rng, pixels):
    height, width = image.shape[:2]
    x = np.arange(width, dtype=np.float32) + pixels * waves(image.shape, rng, 5)
    y = np.arange(height, dtype=np.float32)[:, None] + pixels * waves(image.shape, rng, 5)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _add_things(image, rng, hue, count):
    for _ in range(count):
        pick(rng, scenery.THINGS)(image, rng, hue if rng.random() < 0.7 else rng.uniform(0, 360))


def _move_a_thing(source, drawn, rng, hue):
    """It may be as flat and neat as a mark."""
    thing = np.zeros_like(source)
    if rng.random() < 0.5:
        marks.paint(thing, rng, hue, pick(rng, (marks.dot, marks.square)), marks.flat)
    else:
        scenery.lumpy_thing(thing, rng, hue)
    for image in (source, drawn):
        own = cv2.erode(cv2.compare(cv2.cvtColor(thing, cv2.COLOR_RGB2GRAY), 4, cv2.CMP_GT), None)
        cv2.copyTo(thing, own, image)
        shift = np.c_[np.eye(2), rng.normal(0, 0.06, 2) * size_of(thing)]
        thing = cv2.warpAffine(thing, shift, thing.shape[1::-1])


def _relit(image, rng, hue):
    """More vivid, or in a light of the mark's colour."""
    vivid = rng.uniform(1, 1.7)
    light = scenery.rgb(hue + rng.normal(0, 15), rng.uniform(0, 0.6), 1) / 255
    matrix = (vivid * np.eye(3) + (1 - vivid) / 3) * light[:, None] * rng.uniform(0.8, 1.3)
    return cv2.transform(image, matrix)


def _as_a_map(image, rng, hue):
    """Flat colours in place of the scene."""
    image = np.full_like(image, pick(rng, (0, 0, 255, rng.integers(256))))
    for _ in range(rng.integers(5)):
        marks.paint(image, rng, hue + rng.uniform(60, 300), marks.region, marks.flat)
    return image


def _compressed(image, rng):
    if rng.random() < 0.3:
        return image
    return decode(encode(image, ".jpg", round(100 - between(rng, 3, 45))))


def _changed(source, rng, hue, change):
    """The scene as a generator returns it. A thing that it moves is put in the source too."""
    drawn = source.copy()
    if change != "kept":
        _add_things(drawn, rng, hue, rng.integers(1, 6))
        if rng.random() < 0.85:  # An edit seldom brings one colour alone.
            pick(rng, scenery.THINGS)(drawn, rng, hue + rng.uniform(60, 300))
    if rng.random() < (0.03 if change == "kept" else 0.2):
        _move_a_thing(source, drawn, rng, hue)
    if change in ("redrawn", "reinvented"):
        drawn = _displaced(drawn, rng, between(rng, *((1, 8) if change == "redrawn" else (8, 40))))
        drawn = _relit(drawn, rng, hue) if rng.random() < 0.5 else drawn
        drawn = redrawing.repainted(drawn, rng) if rng.random() < 0.25 else drawn
    elif rng.random() < 0.4:
        drawn = damage.drifted(_displaced(drawn, rng, rng.uniform(0, 2)), rng)
    return drawn


def plan(seed):
    """Plain marks on a new sheet, or on a scene that was too plain to be registered."""
    rng = np.random.default_rng([8, seed])
    hue, side = pick(rng, HUES), pick(rng, (288, 352, 448))
    source = scenery.scene(rng, side, hue)
    drawn = np.full_like(source, rng.uniform(215, 255, 3) if rng.random() < 0.8 else 20)
    if rng.random() < 0.3:
        drawn = cv2.convertScaleAbs(_displaced(source, rng, 20), alpha=rng.uniform(0.6, 1))
    for _ in range(rng.integers(4)):
        shape = pick(rng, (marks.dot, marks.outlines, marks.line))
        marks.paint(drawn, rng, hue + rng.uniform(60, 300), shape, marks.flat)
    paint, truth = marks.paint(drawn, rng, hue, pick(rng, (marks.dot, *marks.SHAPES)), marks.flat)
    drawn = _compressed(blur(drawn, rng.uniform(0.3, 1.2)), rng)
    return Picture(source, drawn, paint > 100, _colour(hue), rng.random() < 0.15, truth)


def _colour(hue):
    return "#" + damage.as_bytes(scenery.rgb(hue, 1, 1)).tobytes().hex().upper()


def picture(seed):
    rng = np.random.default_rng([7, seed])
    hue = pick(rng, HUES)
    source = scenery.scene(rng, pick(rng, (224, 288, 352, 448, 448, 448, 576)), hue)
    _add_things(source, rng, hue, pick(rng, (0, 0, 1, 3)))
    change = pick(rng, ("kept",) * 4 + ("edited",) * 3 + ("redrawn",) * 2 + ("reinvented",) * 2)
    drawn = _changed(source, rng, hue, change)
    if is_map := change == "reinvented" and rng.random() < 0.15:
        drawn = _as_a_map(drawn, rng, hue)
    paint, truth = scenery.sheet(drawn), {}
    if rng.random() < (0.95 if change == "kept" else 0.6):
        shape = pick(
            rng, (marks.region, marks.region, *marks.SHAPES[::4]) if is_map else marks.SHAPES
        )
        style = pick(rng, marks.STYLES if change == "kept" else marks.PLAIN_STYLES)
        style = marks.translucent if shape is marks.region and rng.random() < 0.45 else style
        style = marks.flat if is_map else style
        bare = drawn.copy()
        paint, truth = marks.paint(drawn, rng, hue, shape, style)
        seen = largest(cv2.absdiff(drawn, bare))[paint > 200]
        if not seen.size or np.median(seen) < FAINTEST:
            return picture(seed + 10**6)
    if rng.random() < 0.15:
        drawn = blur(drawn, rng.uniform(0.5, 1.3))
    if rng.random() < 0.12:
        drawn = damage.grainy(drawn, rng)
    drawn = _compressed(drawn, rng)
    # Registration also fails where paint hides much of a scene, or the scene has little detail.
    registered = change != "reinvented" and rng.random() < 0.93
    return Picture(source, drawn, paint > 100, _colour(hue), registered, truth)
