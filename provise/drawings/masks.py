"""Masks: a region painted on the scene, or in white on black."""

import cv2
import numpy as np

from provise.core.answers import Mask
from provise.core.errors import NoAnswer
from provise.drawings.alignment import SIDE
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import states
from provise.drawings.depth import VIVID
from provise.drawings.marks import Marks, Patch, Tint
from provise.drawings.painting import RIM, WHITE, sheet
from provise.vision.arrays import (
    Bits,
    chroma,
    closed,
    correlation,
    grey,
    grown,
    share,
    shrunk,
    side_of,
    size_of,
    with_area,
)
from provise.vision.badges import without_badges
from provise.vision.colour import Colour, to_rgb
from provise.vision.frames import WHOLE, Rect, centred, content, presumed_frame, same_aspect
from provise.vision.images import RGB, resize
from provise.vision.likeness import is_blank
from provise.vision.registration import outlines, warp
from provise.vision.shapes import blobs, union
from provise.vision.tints import SMALLEST_TINT

SMALLEST_REGION = 0.0003  # Of the source's area.
LEAST_PART = 0.4  # Of a new area of the colour. Paint that is less of it is not the whole mask.
MASK_SIDE = 640
MASK_CONTRAST = 100  # Grey levels between a mask's black and its white.
DARK = 96  # The lightest grey that still passes for a mask's black.
BETTER_FIT = 0.18  # The lead in outlines shared with the source that overrules a stretch.
MASK_STRAYS = 0.04  # The share of pixels that may be neither, away from the region's edge.


@component(version=2)
def region_mask(region: Marks | Tint | Patch) -> Mask:
    """All that some marks, a tint or a patch cover, as a mask of the source."""
    marks = region.marks if isinstance(region, Patch) else region
    if isinstance(region, Marks):
        region.require()
        _require_whole(region)
    bits = union([region.blob], marks.bits) if isinstance(region, Patch) else closed(marks.bits, 1)
    pixels = marks.scene.bits_in_source(bits, SIDE)
    if pixels.mean() < SMALLEST_REGION:
        raise NoAnswer(f"too little of the scene is {marks.colour} to be a region")
    return Mask.of(pixels)


def _require_whole(marks: Marks) -> None:
    """Never give a small part of a painted region, or a speck beside it, as the answer."""
    area = np.count_nonzero(marks.bits)
    for other in blobs(marks.new, area / LEAST_PART) if marks.new is not None else ():
        if area < SMALLEST_TINT * marks.bits.size or other.touches(marks.bits):
            raise NoAnswer(f"only a small part of the new {marks.colour} looks like paint")


@states(region_mask)
def _region_mask_words(region: str) -> str:
    return f"Cover the whole region that is asked for, and nothing else, with this: {region}."


@painter(version=1)
def overlay(canvas: Canvas, answer: Mask, *, colour: Colour) -> RGB:
    """The mask in a solid colour on the scene."""
    image = sheet(canvas)
    region = resize(answer.pixels().astype(np.uint8) * 255, image.shape[1], image.shape[0]) > 127
    image[grown(region, RIM * side_of(image))] = to_rgb(WHITE)
    image[region] = to_rgb(colour)
    return image


@component(version=4)
def white_region(source: Picture, drawn: Picture) -> Mask:
    """Check that the drawing is a white region on black, and give it as a mask of the source."""
    before, after = with_area(source.rgb, SIDE), with_area(drawn.rgb, MASK_SIDE)
    if is_blank(after) and np.ptp(after) < MASK_CONTRAST:
        raise NoAnswer("the image is blank")
    after = without_badges(after[_mask_frame(before, after)])
    light = cv2.medianBlur(grey(after), 3)
    threshold, _ = cv2.threshold(light, 0, 1, cv2.THRESH_OTSU)
    white = light > threshold
    if white.all() or not white.any():
        raise NoAnswer("the image is blank")
    black, peak = int(np.median(light[~white][::7])), int(np.percentile(light[white], 75))
    white, span, strength = light > (black + peak) // 2, peak - black, chroma(after)
    settled = shrunk(white, 0.012 * side_of(white)) | ~grown(white, 0.012 * side_of(white))
    off = cv2.absdiff(light, white * np.uint8(span) + np.uint8(black))
    cast = np.ptp(cv2.mean(after, white.view(np.uint8))[:3]).clip(0, VIVID)
    strays = ((off > round(0.15 * span)) & settled) | (strength > round(VIVID + cast))
    two_toned = span >= MASK_CONTRAST and black < DARK and share(settled) > 0.5
    # Dark things on a plain light ground are two tones too, but a mask's black has no colour.
    coloured = share(~white & (strength > VIVID // 2)) > share(~white) / 2
    if not two_toned or coloured or share(strays) > MASK_STRAYS:
        raise NoAnswer("the image is not a white region on black")
    small = with_area(light, 64)
    if correlation(small, resize(grey(before), small.shape[1], small.shape[0])) > 0.98:
        raise NoAnswer("the image is the source, unchanged")
    return Mask.of(_placed(white, before))


@states(white_region)
def _white_region_words() -> str:
    return (
        "Answer with a mask in the image's own framing: the region that is asked for in pure "
        "white, exactly where it lies, and everything else in pure black."
    )


def _placed(white: Bits, source: RGB) -> Bits:
    """A mask of another aspect is stretched, unless its outline lies clearly better on the
    source's as a mask in black bars, or as one of the source's middle.
    """
    if same_aspect(WHOLE.aspect(white), WHOLE.aspect(source)):
        return white
    barred, middle = centred(WHOLE.aspect(source), white), centred(WHOLE.aspect(white), source)
    size = np.rint(size_of(source) * side_of(white) / side_of(source))
    cropped = warp(white.view(np.uint8), WHOLE.onto(middle), size, cv2.BORDER_CONSTANT).view(bool)
    rivals = [cropped]
    if white[barred.window(white)].sum() >= 0.995 * white.sum():
        rivals.append(white[barred.window(white)])
    edges = outlines(with_area(grey(source), 160).astype(np.float32))

    def fit(bits: Bits) -> float:
        shape = resize(bits * np.uint8(255), edges.shape[1], edges.shape[0])
        own = outlines(shape.astype(np.float32))
        return float((own * edges).sum() / ((own * own).sum() + 1e-6))

    best = max(rivals, key=fit)
    return best if fit(best) > max(fit(white), 0) + BETTER_FIT else white


def _has_caption_strip(mask: RGB, top: int) -> bool:
    """Does a light band start at a row, and run across the whole foot of the picture?"""
    light = (grey(mask) > DARK).mean(axis=1)
    return bool(light[top - 3] < 0.5 and light[min(top + 2, len(mask) - 1)] == light[-1] == 1)


def _mask_frame(source: RGB, mask: RGB) -> tuple[slice, slice]:
    """A mask less its bars. Black is its own background, so a black band is left in."""
    rows = round(mask.shape[1] / WHOLE.aspect(source))
    if 0.75 * len(mask) < rows < 0.97 * len(mask) and _has_caption_strip(mask, rows):
        return slice(rows), slice(None)
    inner = content(mask)
    rows, columns = mask.shape[0] // 2, mask.shape[1] // 2
    edges = np.array([mask[rows, 0], mask[0, columns], mask[rows, -1], mask[-1, columns]])
    inner = Rect(*np.where(edges.max(axis=1) > 48, inner, WHOLE))
    return presumed_frame(source, WHOLE, mask, inner).window(mask)


@painter(version=1)
def white_on_black(canvas: Canvas, answer: Mask) -> RGB:
    """The mask in white on black."""
    height, width = sheet(canvas).shape[:2]
    return np.dstack([resize(answer.pixels().astype(np.uint8) * 255, width, height)] * 3)
