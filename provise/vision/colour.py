"""Colours as protocols write them, and how far pixels are from one."""

import colorsys
from typing import Annotated

import cv2
import numpy as np
from pydantic import StringConstraints

from provise.vision.arrays import Array, Bits, largest

Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9A-Fa-f]{6}$")]

_HUE_NAMES = {0: "red", 30: "orange", 60: "yellow", 120: "green", 180: "cyan", 240: "blue"}
_HUE_NAMES |= {275: "violet", 300: "magenta", 330: "pink", 360: "red"}


def to_rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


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
    return largest(cv2.absdiff(pixels, np.append(rgb, 0).astype(float)))


def like(pixels: Array, rgb: Array, levels: float) -> Bits:
    return np.asarray(cv2.inRange(pixels, rgb - levels, rgb + levels) > 0)
