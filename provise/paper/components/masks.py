"""Pixels by fixed bounds of colour, and the algebra of such masks."""

from dataclasses import dataclass
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import Field

from provise.core.answers import Boolean, Mask
from provise.drawings.base import Picture, component
from provise.drawings.marks import Share, spotlight
from provise.paper.components.pictures import file_grey
from provise.vision.arrays import Bits
from provise.vision.images import RGB

Level = Annotated[int, Field(ge=0, le=255)]
Hsv = tuple[Level, Level, Level]
_OPERATIONS = {
    "dilate": cv2.MORPH_DILATE,
    "erode": cv2.MORPH_ERODE,
    "open": cv2.MORPH_OPEN,
    "close": cv2.MORPH_CLOSE,
}
_SHAPES = {"square": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE}


@dataclass(frozen=True)
class Pixels:
    """Some of a picture's pixels. There may be none."""

    picture: Picture
    bits: Bits

    def view(self) -> RGB:
        return spotlight(self.picture.rgb, self.bits)

    def __str__(self) -> str:
        return f"{self.bits.sum():,} pixels, {self.bits.mean():.2%} of the image"


@component(version=1)
def paper_hsv_mask(image: Picture, *, lower: Hsv, upper: Hsv) -> Pixels:
    """The pixels whose hue, saturation and value lie within bounds, scenery included."""
    hsv = cv2.cvtColor(image.rgb, cv2.COLOR_RGB2HSV)
    return Pixels(image, cv2.inRange(hsv, np.array(lower), np.array(upper)) > 0)


@component(version=1)
def paper_bright_mask(image: Picture, *, above: Level = 127) -> Pixels:
    """The pixels whose grey is over `above`."""
    return Pixels(image, file_grey(image.rgb) > above)


@component(version=1)
def paper_reddened_mask(image: Picture, source: Picture) -> Pixels:
    """The reddish pixels that changed from the source, and became redder or are plainly red."""
    hue, saturation, value = cv2.split(cv2.cvtColor(image.rgb, cv2.COLOR_RGB2HSV))
    red = image.rgb[..., 0].astype(int)
    lead = red - image.rgb[..., 1:].max(axis=2)
    reddish = (((hue <= 15) | (hue >= 170)) & (saturation >= 50) & (value >= 60)) | (lead >= 20)
    changed = cv2.cvtColor(cv2.absdiff(image.rgb, source.rgb), cv2.COLOR_RGB2GRAY) >= 18
    a_now, a_before = (cv2.cvtColor(p.rgb, cv2.COLOR_RGB2LAB)[..., 1] for p in (image, source))
    redder = (red - source.rgb[..., 0] >= 12) | (a_now.astype(int) - a_before >= 8)
    return Pixels(image, reddish & changed & (redder | (lead >= 35)))


@component(version=1)
def paper_subtract(mask: Pixels, other: Pixels) -> Pixels:
    """The pixels of one mask that are not in another."""
    return Pixels(mask.picture, mask.bits & ~other.bits)


@component(version=1)
def paper_morphology(
    mask: Pixels,
    *,
    operation: Literal["dilate", "erode", "open", "close"],
    kernel_size: Annotated[int, Field(ge=1, le=255)] = 3,
    iterations: Annotated[int, Field(ge=1, le=50)] = 1,
    shape: Literal["square", "ellipse"] = "square",
) -> Pixels:
    """A mask, dilated, eroded, opened or closed."""
    kernel = cv2.getStructuringElement(_SHAPES[shape], (kernel_size, kernel_size))
    bits = cv2.morphologyEx(
        mask.bits.view(np.uint8), _OPERATIONS[operation], kernel, iterations=iterations
    )
    return Pixels(mask.picture, bits > 0)


@component(version=1)
def paper_either_covers(first: Pixels, second: Pixels, *, over: Share = 0.005) -> Boolean:
    """Whether either mask covers more than a share of the image. It always answers."""
    return Boolean(value=bool(max(first.bits.mean(), second.bits.mean()) > over))


@component(version=1)
def paper_mask_answer(mask: Pixels) -> Mask:
    """A mask as the answer, even an empty one."""
    return Mask.of(mask.bits)
