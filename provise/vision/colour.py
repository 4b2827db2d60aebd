"""Colours as protocols write them, and how far pixels are from one."""

import colorsys
from functools import cache
from typing import Annotated

import cv2
import numpy as np
from pydantic import StringConstraints

from provise.vision.arrays import (
    SMALL,
    Array,
    Bits,
    chroma,
    every,
    grown,
    largest,
    share,
    with_area,
)
from provise.vision.once import once_per_image

Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9A-Fa-f]{6}$")]

# Levels, of 255, between two colours.
GRAIN = 4  # The fine detail that noise and compression leave on a plain ground.
PLAIN = 11  # The most by which they move that ground.
SAME_SHADE = 30  # The same for a flat, strong colour, which compression keeps less well.
EDGE = 55  # Nobody would take the two for one.
# Chroma: that of a hairline or the faintest wash, of the weakest opaque mark, and of usual paint.
FAINTEST, WEAKEST, VIVID = 32, 60, 120

_HUE_NAMES = {0: "red", 30: "orange", 60: "yellow", 120: "green", 180: "cyan", 240: "blue"}
_HUE_NAMES |= {275: "violet", 300: "magenta", 330: "pink", 360: "red"}


def to_rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


@cache
def colour_name(colour: str) -> str:
    """The everyday word for a colour, for prompts and messages."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in to_rgb(colour)))
    if saturation < 0.2 or value < 0.2:
        return "black" if value < 0.2 else "white" if value > 0.85 else "grey"
    return _HUE_NAMES[min(_HUE_NAMES, key=lambda named: abs(named - hue * 360))]


def hue_of(rgb: Array) -> float:
    return 360 * colorsys.rgb_to_hsv(*rgb.tolist())[0]


def hue_between(first: Array, second: Array) -> float:
    """In degrees, the short way round."""
    return abs((hue_of(first) - hue_of(second) + 180) % 360 - 180)


def apart(pixels: Array, rgb: Array) -> Array:
    """Each pixel's distance from a colour, in the channel where it is greatest."""
    return largest(cv2.absdiff(pixels, np.append(rgb, 0).astype(float).round()))


def like(pixels: Array, rgb: Array, levels: float) -> Bits:
    return np.asarray(cv2.inRange(pixels, rgb - levels, rgb + levels) > 0)


def commonest(pixels: Array) -> Array:
    """Noise and compression mostly keep a flat colour within an eighth of each channel's range."""
    bins = (pixels // 32).astype(int) @ (64, 8, 1)
    return np.asarray(np.median(pixels[bins == np.bincount(bins.ravel()).argmax()], axis=0))


@once_per_image
def _most_vivid(source: Array) -> int:
    """The chroma that nearly all of a picture stays under, or that of usual paint."""
    usual = np.sort(chroma(every(source, 4)), axis=None, kind="stable")
    return max(VIVID, int(usual[-1 - len(usual) // 100]))


def unpainted(source: Array, drawn: Array, most: float) -> Array:
    """A small copy of a drawing, with whatever is more vivid than all of its source smoothed over;
    or the drawing itself, if that is nothing or over the share `most` of it.
    """
    if not 0 < share(vivid := chroma(drawn) > _most_vivid(source)) < most:
        return drawn
    small = with_area(drawn, SMALL)
    clear = ~grown(with_area(vivid.view(np.uint8) * np.uint8(255), SMALL) > 0, 1)
    weighted = cv2.merge([small * clear[..., None], clear.view(np.uint8)]).astype(np.float32)
    sums = cv2.blur(weighted, (7, 7)) + np.array(cv2.mean(weighted), np.float32) / 1000
    return np.where(clear[..., None], small, (sums[..., :3] / sums[..., 3:]).astype(np.uint8))
