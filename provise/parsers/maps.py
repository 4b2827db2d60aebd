"""Drawings that replace the scene: depth maps and masks."""

from dataclasses import dataclass

import cv2
import numpy as np

from provise.core.answers import Choice, Mask
from provise.core.errors import NoAnswer
from provise.parsers.alignment import SIDE
from provise.parsers.base import Picture, component
from provise.parsers.questions import Options, Places
from provise.vision.arrays import (
    Array,
    Bits,
    blur,
    chroma,
    correlation,
    grey,
    grown,
    shrunk,
    side_of,
    size_of,
    with_area,
)
from provise.vision.badges import without_badges
from provise.vision.frames import WHOLE, Rect, centred, content, presumed_frame, same_aspect
from provise.vision.images import RGB, resize
from provise.vision.likeness import is_blank
from provise.vision.registration import moved, outlines, register, seen_from, warp
from provise.vision.tone import STRONGEST_CAST, colourfulness

MAP_COLOUR = 4.0  # The chroma of a grey map, apart from any cast.
VIVID = 70  # By how much a coloured pixel's channels spread more than a cast makes them.
SAME_PICTURE = 0.9  # The correlation with the source's brightness of a mere grey copy.
ROUGHEST = 0.035  # Typical fine texture over the range of greys. Photos have more; depth less.
CRISP = 1.7  # How much steeper an outline is at a fine scale than at a coarse one. A slope has 1.
OWN_OUTLINES = 0.12  # The agreement with the source's outlines that other scenes stay under.
PROBE = 0.009  # The radius around a point whose median is its depth, as a share of the side.
EQUAL_DEPTH = 1.5  # Grey levels that rounding and compression can make.
MASK_SIDE = 640
MASK_CONTRAST = 100  # Grey levels between a mask's black and its white.
DARK = 96  # The lightest grey that still passes for a mask's black.
BETTER_FIT = 0.18  # The lead in outlines shared with the source that overrules a stretch.
MASK_STRAYS = 0.04  # The share of pixels that may be neither, away from the region's edge.


@dataclass(frozen=True)
class DepthMap:
    """Nearness in the drawing's frame, and the matrix from the source's 0–1 coordinates to it."""

    rgb: RGB
    from_source: Array

    def view(self) -> RGB:
        return self.rgb

    def __str__(self) -> str:
        return f"a depth map with greys from {self.rgb.min()} to {self.rgb.max()}"


@component(version=2)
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


@component(version=1)
def nearest_point(depth: DepthMap, points: Places, options: Options) -> Choice:
    """The option whose point is brightest in a depth map. The first point is the first option."""
    values = [nearness(depth, point) for point in points.points[: len(options.options)]]
    second, first = sorted(values)[-2:]
    if first - second < EQUAL_DEPTH:
        raise NoAnswer("the points are equally bright")
    return Choice(label=options.options[values.index(first)].label)


@component(version=2)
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
    black_level, white_level = np.median(light[~white][::7]), np.percentile(light[white], 75)
    white = light > (black_level + white_level) / 2
    span = white_level - black_level
    settled = shrunk(white, 0.012 * side_of(white)) | ~grown(white, 0.012 * side_of(white))
    off = np.abs(light - np.where(white, np.float32(white_level), np.float32(black_level)))
    strays = ((off > 0.15 * span) & settled) | (
        chroma(after) > VIVID + np.ptp(np.median(after[white][::7], axis=0)).clip(0, VIVID)
    )
    two_toned = span >= MASK_CONTRAST and black_level < DARK and settled.mean() > 0.5
    # Dark things on a plain light ground are two tones too, but a mask's black has no colour.
    coloured = np.median(chroma(after)[~white][::7]) > VIVID / 2
    if not two_toned or coloured or strays.mean() > MASK_STRAYS:
        raise NoAnswer("the image is not a white region on black")
    small = with_area(light, 64)
    if correlation(small, resize(grey(before), small.shape[1], small.shape[0])) > 0.98:
        raise NoAnswer("the image is the source, unchanged")
    return Mask.of(_placed(white, before))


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
