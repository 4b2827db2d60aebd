"""Bring a drawing to its source's size and place."""

from typing import Annotated, Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import Field, NonNegativeInt, PositiveFloat

from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Picture, component
from provise.drawings.marks import Share
from provise.vision.images import RGB, load

_MOTIONS = {
    "translation": cv2.MOTION_TRANSLATION,
    "euclidean": cv2.MOTION_EUCLIDEAN,
    "affine": cv2.MOTION_AFFINE,
}
_LUMA = np.array([9797, 19234, 3737])  # In 32,768ths.


def file_grey(rgb: RGB) -> NDArray[np.uint8]:
    """Grey as OpenCV reads it from a colour PNG: rounded down, where `cvtColor` rounds off."""
    return np.asarray((rgb @ _LUMA) >> 15, np.uint8)


@component(version=1)
def paper_resized(drawn: Picture, source: Picture) -> Picture:
    """The drawing, stretched to the source's size with Lanczos. Bars are stretched with it."""
    height, width = source.rgb.shape[:2]
    image = Image.fromarray(drawn.rgb).resize((width, height), Image.Resampling.LANCZOS)
    return Picture(np.asarray(image))


@component(version=1)
def paper_input(question: Question, *, index: NonNegativeInt) -> Picture:
    """One of the question's images, counted from 0."""
    if index >= len(question.images):
        raise InputError(f"it needs {index + 1} input images")
    return Picture(load(question.images[index].path))


@component(version=1)
def paper_aligned(
    image: Picture,
    reference: Picture,
    *,
    motion: Literal["translation", "euclidean", "affine"] = "euclidean",
    iterations: Annotated[int, Field(ge=1, le=5000)] = 100,
    epsilon: PositiveFloat = 1e-5,
) -> Picture:
    """A picture laid on a reference by ECC on their greys, or only resized if that fails."""
    image = paper_resized(image, reference)
    fixed, moving = (cv2.cvtColor(each.rgb, cv2.COLOR_RGB2GRAY) for each in (reference, image))
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, iterations, epsilon)
    unmoved = np.eye(2, 3, dtype=np.float32)
    try:
        _, warp = cv2.findTransformECC(fixed, moving, unmoved, _MOTIONS[motion], until)
    except cv2.error:
        return image
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, fixed.shape[::-1]
    laid = cv2.warpAffine(image.rgb, warp, size, flags=flags, borderMode=cv2.BORDER_REFLECT)
    return Picture(np.asarray(laid))


@component(version=1)
def paper_changed(
    image: Picture, source: Picture, *, min_share: Share = 0.002, min_change: NonNegativeInt = 12
) -> Picture:
    """A resized drawing, if `min_share` of its pixels differ from the source's by `min_change`."""
    if (cv2.absdiff(image.rgb, source.rgb).max(axis=2) >= min_change).mean() < min_share:
        raise NoAnswer(f"under {min_share:.1%} of the image changed")
    return image
