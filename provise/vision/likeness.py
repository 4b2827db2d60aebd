"""How alike two pictures are when their pixels do not line up."""

from itertools import product
from math import cos, sin

import cv2
import numpy as np

from provise.vision.amounts import MUCH
from provise.vision.arrays import (
    SMALL,
    Array,
    blur,
    correlation,
    grey,
    lab,
    roughness,
    share,
    with_area,
)
from provise.vision.colour import PLAIN
from provise.vision.frames import content
from provise.vision.images import RGB, resize
from provise.vision.once import once_per_image
from provise.vision.registration import FINE_OUTLINES, detail, outlines

GRID = (128, 96)
DIRECTIONS = 6
EDGE_CELLS = 24  # Along a side.
SAME_LAYOUT = 0.44  # Another room of the same style has less `likeness`.
BEYOND_CHANCE = 5  # Standard deviations.


def is_blank(rgb: RGB) -> bool:
    small = blur(with_area(rgb, SMALL), 1)
    return all(np.ptp(channel) < PLAIN for channel in cv2.split(small))


@once_per_image
def _palette(rgb: RGB) -> Array:
    pixels = lab(with_area(rgb, SMALL // 2)).reshape(-1, 3)
    edges = [(0, 256), (64, 192), (64, 192)]
    count = np.histogramdd(pixels.clip((0, 64, 64), (255, 191, 191)), (6, 16, 16), edges)[0]
    soft = blur(np.ascontiguousarray(count.transpose(1, 2, 0)), 0.7)
    return np.asarray(soft / soft.sum())


@once_per_image
def _edge_map(rgb: RGB) -> Array:
    """How strongly each cell of a coarse grid darkens in each of eight ways, whatever the light."""
    light = grey(resize(rgb, 4 * EDGE_CELLS, 4 * EDGE_CELLS)).astype(np.float32)
    across, down = (cv2.Sobel(blur(light, 0.7), cv2.CV_32F, *axis) for axis in ((1, 0), (0, 1)))
    strength, angle = cv2.cartToPolar(across, down)
    lean = np.cos(angle[..., None] - np.arange(8, dtype=np.float32) * np.float32(np.pi / 4)).clip(0)
    edges = np.sqrt(strength)[..., None] * lean * lean * lean
    cells = blur(edges.reshape(EDGE_CELLS, 4, EDGE_CELLS, 4, 8).mean(axis=(1, 3)), 0.8)
    return np.asarray(cells - cells.mean(axis=(0, 1)))


def resemblance(first: RGB, second: RGB) -> float:
    """How far two pictures show one scene, from about 0 to 1: by the colours that they share, and
    by their coarse edges at the shift that suits them best. Relighting spoils only the first, and
    moving things about only the second.
    """
    one, other = _edge_map(first), _edge_map(second)
    most = EDGE_CELLS // 8  # As far as a redrawn scene moves.
    spans = [slice(max(0, n), EDGE_CELLS + min(0, n)) for n in range(-most, most + 1)]
    shifts = product(zip(spans, reversed(spans), strict=True), repeat=2)
    edges = max(correlation(one[y, x], other[v, u]) for (y, v), (x, u) in shifts)
    colours = float(np.minimum(_palette(first), _palette(second)).sum())
    return (colours + 2 * edges) / 3


def is_map_of(source: RGB, drawn: RGB) -> bool:
    """Is it a segmentation map: flat colours, whose outlines lie along the source's?"""
    before = with_area(source, FINE_OUTLINES, enlarge=True)
    after = resize(drawn, before.shape[1], before.shape[0])
    if share(roughness(after) < PLAIN) < MUCH:
        return False
    one, other = (
        np.fft.rfft2(sum(map(outlines, cv2.split(image.astype(np.float32)))), axes=(0, 1))
        for image in (before, after)
    )
    # How well the outlines agree at every shift, against which no shift at all must stand out.
    agreement = np.fft.irfft2((one * other.conj()).sum(axis=2))
    return bool(np.roll(agreement, 1, (0, 1))[:3, :3].max() > BEYOND_CHANCE * agreement.std())


def layout(rgb: RGB) -> list[Array]:
    """Maps of lightness, colour and the direction of edges, coarse and fine, and of detail."""
    pixels = lab(resize(rgb, *GRID)).astype(np.float32)
    light = np.ascontiguousarray(pixels[..., 0])
    across, down = (cv2.Sobel(blur(light, 0.8), cv2.CV_32F, *axis) for axis in ((1, 0), (0, 1)))
    squared = across * across + down * down + 1e-6
    turns = (np.arange(DIRECTIONS) * np.pi / DIRECTIONS).tolist()
    leans = ((across * cos(turn) + down * sin(turn)) ** 2 / squared for turn in turns)
    strength = np.sqrt(np.sqrt(squared))
    planes = [*cv2.split(pixels), *(strength * lean * lean * lean for lean in leans)]
    maps = np.dstack([cv2.resize(x, None, None, 1 / 4, 1 / 4, cv2.INTER_AREA) for x in planes])
    pooled = [np.atleast_3d(blur(part, 0.7)) for part in (maps[..., :1], maps[..., 1:3])]
    # Edges say the most about a place, and the least about its lighting, so they count thrice.
    pooled += [blur(maps[..., 3:], sigma) for sigma in (0.6, 1.1, 2)]
    return [*(part - part.mean(axis=(0, 1)) for part in pooled), detail(light)]


def likeness(first: list[Array], second: list[Array]) -> float:
    """The mean correlation of two `layout`s: 1 for the same picture, about 0 for unrelated ones."""
    return float(np.mean([correlation(*maps) for maps in zip(first, second, strict=True)]))


def same_layout(first: RGB, second: RGB) -> bool:
    """Do two pictures, less their bars, have the same things in about the same places?"""
    layouts = [layout(image[content(image).window(image)]) for image in (first, second)]
    return likeness(*layouts) >= SAME_LAYOUT
