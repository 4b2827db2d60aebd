"""The connected parts of a mask: choosing, counting and placing them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, NonNegativeInt

from provise.core.answers import Boolean, Count, Points
from provise.core.errors import NoAnswer
from provise.drawings.base import Picture, component
from provise.drawings.marks import Share, spotlight
from provise.paper.components.masks import Pixels
from provise.vision.arrays import Bits, size_of
from provise.vision.images import RGB


@dataclass(frozen=True)
class Blob:
    """The pixels of `picture` that have `number` in `labels`."""

    picture: Picture
    labels: NDArray[np.generic]
    number: int
    left: int
    top: int
    width: int
    height: int
    area: int
    centre: tuple[float, float]

    @property
    def bits(self) -> Bits:
        return np.asarray(self.labels == self.number)

    @property
    def fill(self) -> float:
        return self.area / (self.width * self.height)

    @property
    def compactness(self) -> float:
        return min(self.width, self.height) / max(self.width, self.height)

    def view(self) -> RGB:
        return spotlight(self.picture.rgb, self.bits)

    def __str__(self) -> str:
        return f"{self.area:,} pixels around ({self.centre[0]:.0f}, {self.centre[1]:.0f})"


@dataclass(frozen=True)
class Blobs:
    picture: Picture
    labels: NDArray[np.generic]
    each: tuple[Blob, ...]

    def view(self) -> RGB:
        return spotlight(self.picture.rgb, np.isin(self.labels, [b.number for b in self.each]))

    def __str__(self) -> str:
        return f"blobs: {len(self.each)}"


@dataclass(frozen=True)
class Position:
    """A place in pixels."""

    x: float
    y: float

    def __str__(self) -> str:
        return f"pixel ({self.x:.1f}, {self.y:.1f})"


@component(version=1)
def paper_blobs(mask: Pixels, *, connectivity: Literal[4, 8] = 8) -> Blobs:
    """The connected parts of a mask."""
    count, labels, stats, centres = cv2.connectedComponentsWithStats(
        mask.bits.view(np.uint8), connectivity=connectivity
    )
    each = []
    for number in range(1, count):
        (left, top, width, height, area), (x, y) = stats[number].tolist(), centres[number].tolist()
        each.append(Blob(mask.picture, labels, number, left, top, width, height, area, (x, y)))
    return Blobs(mask.picture, labels, tuple(each))


@component(version=1)
def paper_filtered(
    blobs: Blobs,
    *,
    min_area: NonNegativeFloat = 0,
    max_area: NonNegativeFloat | None = None,
    min_fill_ratio: Share = 0,
    min_compactness: Share = 0,
) -> Blobs:
    """The blobs within bounds. Fill is area over the box's area, and compactness is the box's short
    side over its long one.
    """
    kept = tuple(
        blob
        for blob in blobs.each
        if min_area <= blob.area <= (np.inf if max_area is None else max_area)
        and blob.fill >= min_fill_ratio
        and blob.compactness >= min_compactness
    )
    return replace(blobs, each=kept)


@component(version=1)
def paper_count(
    blobs: Blobs,
    *,
    min_relative_area: NonNegativeFloat = 0.25,
    max_relative_area: NonNegativeFloat = 3,
) -> Count:
    """How many blobs have an area within a range of the median one. No blob is a count of 0."""
    areas = [blob.area for blob in blobs.each]
    usual = median(areas or [0])
    return Count(
        value=sum(min_relative_area * usual <= a <= max_relative_area * usual for a in areas)
    )


def _best(blobs: Blobs, merit: Callable[[Blob], float], ambiguity_ratio: float) -> Blob:
    if not blobs.each:
        raise NoAnswer("no mark of its colour was found")
    first, *rest = sorted(blobs.each, key=merit, reverse=True)
    if rest and ambiguity_ratio < 1 and merit(rest[0]) >= ambiguity_ratio * merit(first):
        raise NoAnswer("two marks are about equally prominent")
    return first


@component(version=1)
def paper_largest(blobs: Blobs, *, ambiguity_ratio: Share = 1) -> Blob:
    """The largest blob, unless the next has `ambiguity_ratio` of its area. 1 turns that off."""
    return _best(blobs, lambda blob: blob.area, ambiguity_ratio)


@component(version=1)
def paper_largest_compact(blobs: Blobs, *, ambiguity_ratio: Share = 0.85) -> Blob:
    """The blob with most area × fill × compactness, unless the next has `ambiguity_ratio` of it."""
    return _best(blobs, lambda blob: blob.area * blob.fill * blob.compactness, ambiguity_ratio)


@component(version=1)
def paper_centroid(blob: Blob) -> Position:
    """The mean of a blob's pixels."""
    return Position(*blob.centre)


@component(version=1)
def paper_point(position: Position, image: Picture) -> Points:
    """A position as the answer: divided by the image's size less one."""
    point = np.array([position.x, position.y]) / np.maximum(size_of(image.rgb) - 1, 1)
    return Points(points=[point.tolist()])


@component(version=1)
def paper_mask_around(
    position: Position,
    mask: Pixels,
    *,
    radius: NonNegativeInt = 24,
    min_fraction: Share = 0.03,
    min_mask_pixels: NonNegativeInt = 200,
) -> Boolean:
    """Whether a mask covers `min_fraction` of a square around a position. A mask of fewer than
    `min_mask_pixels` is no answer.
    """
    if mask.bits.sum() < min_mask_pixels:
        raise NoAnswer(f"the region has under {min_mask_pixels} pixels")
    x, y = round(position.x), round(position.y)
    square = mask.bits[max(0, y - radius) : y + radius + 1, max(0, x - radius) : x + radius + 1]
    return Boolean(value=bool(square.mean() >= min_fraction))


@component(version=1)
def paper_crop(
    image: Picture,
    blob: Blob,
    *,
    pad_x: NonNegativeFloat = 0.5,
    pad_y: NonNegativeFloat = 2,
    min_width: NonNegativeInt = 0,
    min_height: NonNegativeInt = 0,
) -> Picture:
    """A blob's box in a picture, with each side moved out by `pad_x` or `pad_y` box sizes, or by
    half the minimum if that is more.
    """
    across, down = max(pad_x * blob.width, min_width / 2), max(pad_y * blob.height, min_height / 2)
    return grown_box(image, blob, across, down)


def grown_box(image: Picture, blob: Blob, across: float, down: float) -> Picture:
    x, y = round(across), round(down)
    rows = slice(max(0, blob.top - y), blob.top + blob.height + y)
    columns = slice(max(0, blob.left - x), blob.left + blob.width + x)
    return Picture(np.ascontiguousarray(image.rgb[rows, columns]))
