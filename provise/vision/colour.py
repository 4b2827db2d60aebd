"""Colours as protocols write them."""

import colorsys
from typing import Annotated

from pydantic import StringConstraints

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
