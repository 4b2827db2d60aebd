"""Depth: a grey depth map, compared at a point or in a box for each option."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from provise.core.answers import Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.alignment import SIDE
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.boxes import OptionPlaces
from provise.drawings.conventions import states
from provise.drawings.painting import option_index, sheet
from provise.drawings.questions import Places
from provise.drawings.ranking import clear_winner
from provise.language.comparatives import wants_farthest
from provise.vision import circled
from provise.vision.arrays import (
    Array,
    Bits,
    blur,
    chroma,
    correlation,
    grey,
    side_of,
    size_of,
    with_area,
)
from provise.vision.boxes import option_boxes
from provise.vision.colour import Colour, apart
from provise.vision.frames import content
from provise.vision.images import RGB, decode, resize
from provise.vision.likeness import is_blank
from provise.vision.registration import moved, outlines, register, seen_from
from provise.vision.tone import STRONGEST_CAST, colourfulness

MAP_COLOUR = 4.0  # The chroma of a grey map, apart from any cast.
VIVID = 70  # By how much a coloured pixel's channels spread more than a cast makes them.
SAME_PICTURE = 0.9  # The correlation with the source's brightness of a mere grey copy.
ROUGHEST = 0.035  # Typical fine texture over the range of greys. Photos have more; depth less.
CRISP = 1.7  # How much steeper an outline is at a fine scale than at a coarse one. A slope has 1.
OWN_OUTLINES = 0.12  # The agreement with the source's outlines that other scenes stay under.
PROBE = 0.009  # The radius around a point whose median is its depth, as a share of the side.
EQUAL_DEPTH = 1.5  # Grey levels that rounding and compression can make.
# Where a box is probed, in shares of its sides: its middle half, as its rim is mostly background.
_PROBES = np.stack(np.meshgrid(*[(0.25, 0.5, 0.75)] * 2), axis=-1).reshape(-1, 2)
LAYER = 40  # Grey levels. The slope between two points is steeper than this and the floor.
RAISED = 0.25  # The share of the scene that is a layer nearer than the rest.


@dataclass(frozen=True)
class DepthMap:
    """Nearness in the drawing's frame, and the matrix from the source's 0–1 coordinates to it."""

    rgb: RGB
    from_source: Array

    def view(self) -> RGB:
        return self.rgb

    def __str__(self) -> str:
        return f"a depth map with greys from {self.rgb.min()} to {self.rgb.max()}"


@component(version=4)
def depth_map(source: Picture, drawn: Picture) -> DepthMap:
    """Check that the drawing is a grey depth map, and not a photo in colour or grey, and register
    it to the source by its outlines.
    """
    before, after = with_area(source.rgb, SIDE), with_area(drawn.rgb, SIDE)
    inner = after[content(after).window(after)]
    if is_blank(after):
        raise NoAnswer("the image is blank")
    cast, colour = colourfulness(inner)
    if cast > STRONGEST_CAST or colour > MAP_COLOUR:
        raise NoAnswer("the image is in colour, so it is not a grey depth map")
    placement = register(before, after, outlines)
    window = placement.frame.window(after)
    depth, photo = (
        with_area(grey(image[window]), 128).astype(np.float32)
        for image in (after, seen_from(after, before, placement))
    )
    texture, photo_texture = (image - blur(image, 2) for image in (depth, photo))
    if abs(correlation(depth, photo)) > SAME_PICTURE and (
        abs(correlation(texture, photo_texture)) > 0.8
    ):
        raise NoAnswer("the image is the source in grey, not a depth map")
    low, high = np.percentile(depth, (1, 99))
    if np.percentile(np.abs(texture), 65) > ROUGHEST * max(high - low, 1):
        raise NoAnswer("the image has a photo's texture, so it is not a depth map")
    # A generator redraws outlines too freely to demand that they match, if they are crisp.
    if placement.agreement < OWN_OUTLINES and _crispness(inner) < CRISP and not is_blank(before):
        raise NoAnswer("the image shows no outline of the scene, so it is not its depth map")
    return DepthMap(after, np.linalg.inv(placement.to_source))


@states(depth_map)
def _depth_map_words() -> str:
    return (
        "Turn the image into its depth map, in shades of grey alone, with no texture, shadow or "
        "text. Keep the framing and every outline where it is."
    )


def _crispness(rgb: RGB) -> float:
    light = resize(grey(rgb), 232, 232)[4:-4, 4:-4].astype(np.float32)
    fine, coarse = (
        float(np.percentile(np.hypot(*np.gradient(blur(light, sigma))), 99.7)) for sigma in (1, 3.3)
    )
    return fine / (coarse + 0.1)


def nearness(depth: DepthMap, point: Array) -> float:
    """The grey level around a point of the source."""
    place = moved(point, depth.from_source)
    if np.abs(place - 0.5).max() > 0.52:
        raise NoAnswer("the depth map is cropped, and leaves out a point")
    size = size_of(depth.rgb)
    x, y = (place * size).clip(0, size - 1).astype(int)
    reach = max(1, round(PROBE * side_of(depth.rgb)))
    cast = float(np.percentile(chroma(with_area(depth.rgb, 32)), 95))
    while True:
        near = depth.rgb[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
        plain = chroma(near) < VIVID + cast  # A generator may keep the ring on a point.
        if plain.mean() > 0.3 or reach > size.max():
            return float(np.median(grey(near)[plain]))
        reach *= 2


@dataclass(frozen=True)
class Letters:
    letters: str

    def __str__(self) -> str:
        return "the options name " + " then ".join(self.letters)


def _named_letters(question: Question) -> str:
    """The letter that each of two options speaks of: `AB`, or `BA`."""
    named = ["".join(set(re.findall(r"\b[AB]\b", option.text))) for option in question.options]
    farthest = False
    if sorted(named) != ["A", "B"]:
        raise InputError("it needs two choices, one that names the point A and one the point B")
    with suppress(InputError):
        farthest = wants_farthest(question)
    if farthest:
        raise InputError("it reads the nearer point, but the farther one is asked for")
    return "".join(named)


@component(version=2)
def option_letters(question: Question) -> Letters:
    """Which of two options names the point A, and which B. Any other question is unfit, as is one
    that asks for the farther point.
    """
    return Letters(_named_letters(question))


@component(version=6)
def circled_points(source: Picture, letters: Letters, *, colour: Colour = "#FF0000") -> Places:
    """The centres of the source's own two rings, lettered A and B, in the options' order. `colour`
    is the benchmark's, not a mark's. Failing to find them is an error, never the model's fault.
    """
    return Places(circled.circled_points(source.rgb, colour, letters.letters))


@dataclass(frozen=True)
class DepthWanted:
    farthest: bool

    def __str__(self) -> str:
        return "the farthest is wanted" if self.farthest else "the nearest is wanted"


@component(version=1)
def wanted_depth(question: Question, *, always_nearest: bool = False) -> DepthWanted:
    """Whether the option nearest to the camera is asked for, or the farthest: by the hint
    `compare`, or else by the wording. "Closest to the door" is unfit.
    """
    return DepthWanted(not always_nearest and wants_farthest(question))


def _place_nearness(depth: DepthMap, box: Array) -> float:
    probes = np.unique(box[0] + _PROBES * (box[1] - box[0]), axis=0)
    return float(np.median([nearness(depth, point) for point in probes]))


@component(version=1)
def depth_choice(
    depth: DepthMap, places: OptionPlaces | Places, wanted: DepthWanted, question: Question
) -> Choice:
    """The nearest or the farthest of any number of options, each a point or a box, by a depth map
    in which nearer is brighter. A tie for that rank is no answer.
    """
    boxes = places.boxes if isinstance(places, OptionPlaces) else np.stack([places.points] * 2, 1)
    placed = zip(question.options, boxes, strict=False)
    values = {option.label: _place_nearness(depth, box) for option, box in placed}
    return clear_winner(values, "{} are equally bright", by=EQUAL_DEPTH, least=wanted.farthest)


@states(depth_choice)
def _depth_choice_words(depth: str) -> str:
    return f"{depth} The nearer a surface is to the camera, the brighter it is."


def _rise(chosen: Array, others: Array, width: int, height: int) -> Array:
    """For each pixel, a height that is 0.5 at the chosen place and at most −0.5 at the others: a
    slope where there is one other, and else a hill.
    """
    x, y = np.arange(width) - chosen[0], np.arange(height)[:, None] - chosen[1]
    ways = others - chosen
    if len(ways) == 1:
        way = ways[0] / max((ways[0] ** 2).sum(), 1)
        return np.asarray(0.5 - x * way[0] - y * way[1])
    return np.asarray(0.5 - np.hypot(x, y) / max(np.hypot(*ways.T).min(), 1))


def _standing_out(image: RGB) -> Bits:
    """What differs most from the scene's usual colour: objects, more than a floor's pattern."""
    shades = cv2.medianBlur(with_area(image, 160), 7)
    unusual = apart(shades, np.median(shades, axis=(0, 1)))
    return np.asarray(unusual > np.quantile(unusual, 1 - RAISED))


@painter(version=1)
def nearness_map(
    canvas: Canvas,
    answer: Choice,
    *,
    points: str = "coordinates",
    rings: Colour | None = None,
    as_asked: bool = False,
) -> RGB:
    """The geometry's `nearness_png`, or a map that is brightest at the chosen option's place in the
    hint `points`, or at the source's own ring in the colour `rings`. With `as_asked` it is darkest
    there if the question asks for the farthest.
    """
    image, question, chosen = sheet(canvas), canvas.question, option_index(canvas, answer)
    height, width = image.shape[:2]
    if encoded := canvas.geometry.get("nearness_png"):
        return resize(decode(base64.b64decode(encoded)), width, height)
    if rings:
        places = circled.circled_points(canvas.source, rings, _named_letters(question))
    else:
        places = option_boxes(question, points).mean(axis=1)
    pixels = places * size_of(image)
    rise = _rise(pixels[chosen], np.delete(pixels, chosen, axis=0), width, height)
    slope = 70 * np.tanh(-2 * rise if as_asked and wants_farthest(question) else 2 * rise)
    floor = np.linspace(-15, 15, height)[:, None] + np.linspace(-5, 5, width)
    layers = resize(_standing_out(image) * np.uint8(LAYER), width, height)
    return np.dstack([(128 + slope + floor + layers - LAYER / 2).astype(np.uint8)] * 3)
