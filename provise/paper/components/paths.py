"""Follow a blob's skeleton from a start."""

from collections import deque
from itertools import product
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from provise.core.answers import Polyline
from provise.core.errors import NoAnswer
from provise.drawings.base import component
from provise.drawings.questions import Places
from provise.paper.components.blobs import Blob, Blobs
from provise.vision.arrays import Array, Bits, size_of

Pixel = tuple[int, int]  # Row and column.
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_STEPS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def _distances(pixels: Array, start: Places, picture: Array) -> Array:
    offsets = pixels[:, ::-1] - start.points[0] * (size_of(picture) - 1)
    return np.asarray(np.hypot(*offsets.T))


@component(version=1)
def paper_nearest_blob(blobs: Blobs, start: Places) -> Blob:
    """The blob that comes nearest to the start, however far that is. The larger wins a tie."""
    if not blobs.each:
        raise NoAnswer("no line of its colour was found")
    pixels = np.argwhere(blobs.labels)
    numbers = blobs.labels[tuple(pixels.T)].astype(int)
    nearest = np.full(numbers.max() + 1, np.inf)
    np.minimum.at(nearest, numbers, _distances(pixels, start, blobs.labels))
    return min(blobs.each, key=lambda blob: (nearest[blob.number], -blob.area))


def _skeleton(bits: Bits) -> Bits:
    """Lantuéjoul's: what opening takes from each erosion. It is seldom in one piece."""
    skeleton, left = np.zeros_like(bits), bits.view(np.uint8)
    while left.any():
        eroded = cv2.erode(left, _CROSS)
        skeleton |= left > cv2.dilate(eroded, _CROSS)
        if np.array_equal(eroded, left):  # The image's border does not erode a blob that fills it.
            break
        left = np.asarray(eroded)
    return skeleton


def _longest_walk(bits: Bits, start: Places) -> list[Pixel]:
    """From the pixel nearest the start to the one that is most steps from it."""
    if not len(pixels := np.argwhere(bits)):
        return []
    first: Pixel = tuple(pixels[_distances(pixels, start, bits).argmin()].tolist())
    unvisited = set(map(tuple, pixels.tolist())) - {first}
    before: dict[Pixel, Pixel] = {}
    queue, farthest, most = deque([(first, 0)]), first, 0
    while queue:
        pixel, steps = queue.popleft()
        if steps > most:
            farthest, most = pixel, steps
        for down, across in _STEPS:
            if (neighbour := (pixel[0] + down, pixel[1] + across)) in unvisited:
                unvisited.remove(neighbour)
                before[neighbour] = pixel
                queue.append((neighbour, steps + 1))
    walk = [farthest]
    while walk[-1] != first:
        walk.append(before[walk[-1]])
    return walk[::-1]


@component(version=1)
def paper_skeleton_path(
    blob: Blob, start: Places, *, count: Annotated[int, Field(ge=2, le=500)] = 20
) -> Polyline:
    """`count` points along a blob's skeleton, from the start to the skeleton's first break."""
    walk = _longest_walk(_skeleton(blob.bits), start)
    if len(walk) < 2:
        walk = _longest_walk(blob.bits, start)
    pixels = np.array(walk)[np.linspace(0, len(walk) - 1, count).astype(int)]
    return Polyline(points=(pixels[:, ::-1] / size_of(blob.labels)).tolist())
