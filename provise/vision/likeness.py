"""How alike two pictures are when their pixels do not line up."""

import cv2
import numpy as np

from provise.vision.arrays import Array, blur, correlation, lab, with_area
from provise.vision.images import RGB, resize
from provise.vision.registration import detail

GRID = (128, 96)
CELLS = (32, 24)
DIRECTIONS = 6
BLANK = 3.0  # The spread, in levels, of a plain image with grain and compression.


def is_blank(rgb: RGB) -> bool:
    small = blur(with_area(rgb, 96), 1)
    return all(np.ptp(channel) < 4 * BLANK for channel in cv2.split(small))


def _palette(rgb: RGB) -> Array:
    pixels = lab(with_area(rgb, 48)).reshape(-1, 3)
    edges = [(0, 256), (64, 192), (64, 192)]
    count = np.histogramdd(pixels.clip((0, 64, 64), (255, 191, 191)), (6, 16, 16), edges)[0]
    soft = blur(np.ascontiguousarray(count.transpose(1, 2, 0)), 0.7)
    return np.asarray(soft / soft.sum())


def shared_palette(first: RGB, second: RGB) -> float:
    """The share of their pixels that two pictures could swap without a visible change."""
    return float(np.minimum(_palette(first), _palette(second)).sum())


def kept_colours(source: RGB, drawn: RGB) -> float:
    """The share of a source's colours of which a drawing has at least half as much. Rare colours
    count for more: two rooms may share a floor, but not the things on it.
    """
    before, after = _palette(source), _palette(drawn)
    return float(np.average(np.minimum(1, 2 * after / (before + 1e-12)), weights=np.sqrt(before)))


def layout(rgb: RGB) -> list[Array]:
    """Maps of lightness, colour and the direction of edges, coarse and fine, and of detail."""
    pixels = lab(resize(rgb, *GRID)).astype(np.float32)
    light = np.ascontiguousarray(pixels[..., 0])
    across, down = (cv2.Sobel(blur(light, 0.8), cv2.CV_32F, *axis) for axis in ((1, 0), (0, 1)))
    strength, angle = np.sqrt(np.hypot(across, down)), np.arctan2(down, across)
    turns = np.arange(DIRECTIONS, dtype=np.float32) * np.float32(np.pi / DIRECTIONS)
    lean = np.cos(angle[..., None] - turns) ** 2
    edges = strength[..., None] * lean * lean * lean
    parts = pixels[..., :1], pixels[..., 1:], edges[..., :3], edges[..., 3:]
    maps = [np.atleast_3d(cv2.resize(part, CELLS, interpolation=cv2.INTER_AREA)) for part in parts]
    edge_maps = np.dstack(maps[2:])
    pooled = [np.atleast_3d(blur(part, 0.7)) for part in maps[:2]]
    # Edges say the most about a place, and the least about its lighting, so they count thrice.
    pooled += [blur(edge_maps, sigma) for sigma in (0.6, 1.1, 2)]
    return [*(part - part.mean(axis=(0, 1)) for part in pooled), detail(light)]


def likeness(first: list[Array], second: list[Array]) -> float:
    """The mean correlation of two `layout`s: 1 for the same picture, about 0 for unrelated ones."""
    return float(np.mean([correlation(*maps) for maps in zip(first, second, strict=True)]))
