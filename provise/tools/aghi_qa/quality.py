"""Measures of an image's technical quality that need no reference and no weights.

Fitted scorers store weights against these names: a changed definition needs a new name. Each is a
continuous function of the pixels, so rounding that differs between machines cannot make it jump.
Lengths are in the image's own pixels, because scaling would hide noise and compression.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from provise.vision.arrays import Array
from provise.vision.images import RGB

Measures = Iterator[tuple[str, float]]
Tiles = list[Array]

_TILE = 192  # Pixels: few enough to be worked on in the processor's cache.
_MOST_TILES = 4  # Along each side. A larger image is sampled, which bounds the time.
_BLOCK = 8  # JPEG's.
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # JPEG's too, so that its steps show.

_SCALES = {"finest": 0.5, "fine": 1, "medium": 2, "coarse": 4}  # Sigmas of Gaussian blurs.
_FAINTEST = 0.1  # Grey levels. Slopes and detail under this come from rounding to bytes.

_WAVES = np.cos(np.outer(np.arange(_BLOCK), np.arange(_BLOCK) + 0.5) * np.pi / _BLOCK) / 2
_WAVES[0] /= 2**0.5
_DCT = np.kron(_WAVES, _WAVES).astype(np.float32)
_FREQUENCY = np.add.outer(np.arange(_BLOCK), np.arange(_BLOCK)).ravel()  # Across plus down.
_QUIETEST = 0.25  # The share of blocks that is taken to hold noise and no texture.
_SLOW = 2  # Frequencies up to this are strong in any photo, and JPEG's steps for them are alike.
_GAPS = (2, 4, 8, 16, 32, 64)  # Sizes of coefficients that JPEG wipes out as its quality falls.
_RAREST = 0.002  # A smaller share of the coefficients is too few to show a gap.
_WIPED = 2  # Decoding leaves less than this of a coefficient that JPEG set to 0.

_NEIGHBOURHOOD = 7 / 6  # The sigma that is usual for natural-scene statistics.
_UNSEEN = 1e-3  # Normalised power, under which an image is flat.
_CLIPPED = 8  # Grey levels from black or white, within which detail is being lost.
# The share that reads as one half. A plain share is so uneven that one white sky sways a fit.
_USUALLY_CLIPPED = 0.01


def quality_features(rgb: RGB) -> dict[str, float]:
    """The same names for any image, each with a finite value."""
    colour = [
        _at_least_two_blocks(rgb[rows, columns])
        for rows in _spans(rgb.shape[0])
        for columns in _spans(rgb.shape[1])
    ]
    luma = [tile @ _LUMA for tile in colour]
    off_grid = _spectra(luma, _BLOCK // 2)
    red_less_blue = [np.subtract(tile[..., 0], tile[..., 2], dtype=np.float32) for tile in colour]
    measures = (
        *_sharpness(luma),
        *_noise("noise", off_grid),
        *_noise("colour_noise", _spectra(red_less_blue, _BLOCK // 2)),
        *_blockiness(_spectra(luma, 0), off_grid),
        *_naturalness(luma),
        *_tone(colour),
    )
    return {name: float(value) for name, value in measures}


def _spans(length: int) -> list[slice]:
    """Even stretches of one side, which start on JPEG's grid and cover it all if they can."""
    count = min(-(-length // _TILE), _MOST_TILES)
    cuts = [length * i // count // _BLOCK * _BLOCK for i in range(count)] + [length]
    spans = []
    for start, stop in pairwise(cuts):
        spare = max(0, stop - start - _TILE) // (2 * _BLOCK) * _BLOCK
        spans.append(slice(start + spare, stop - spare))
    return spans


def _at_least_two_blocks(tile: RGB) -> RGB:
    lacking = [(0, max(0, 2 * _BLOCK - length)) for length in tile.shape[:2]]
    return np.pad(tile, [*lacking, (0, 0)], "symmetric")


def _smooth(plane: Array, sigma: float) -> Array:
    # The kernel's size is given so that it does not rest on OpenCV's default.
    size = 2 * round(3 * sigma) + 1
    return cv2.GaussianBlur(plane, (size, size), sigma, borderType=cv2.BORDER_REFLECT)


def _power(values: Array) -> float:
    return float(np.square(values).mean())


def _sharpness(luma: Tiles) -> Measures:
    """What further blur takes away. High powers heed the sharpest parts, however few they are."""
    slopes, details = [], []
    for tile in luma:
        planes = [tile, *(_smooth(tile, sigma) for sigma in _SCALES.values())]
        slopes.append([_power(np.square(_squared_slope(plane))) for plane in planes])
        details.append([_power(np.square(fine - coarse)) for fine, coarse in pairwise(planes)])
    slope = (np.mean(slopes, axis=0) + _FAINTEST**8) ** (1 / 8)
    detail = (np.mean(details, axis=0) + _FAINTEST**4) ** (1 / 4)
    yield "edge_strength", np.log(slope[1])
    for scale, (before, after) in zip(_SCALES, pairwise(slope), strict=True):
        yield f"edge_softness_{scale}", after / before
    for scale, (finer, coarser) in zip(_SCALES, pairwise(detail), strict=False):
        yield f"detail_{scale}", np.log(finer / coarser)


def _squared_slope(plane: Array) -> Array:
    corner = plane[1:, 1:]
    return np.asarray(np.square(corner - plane[1:, :-1]) + np.square(corner - plane[:-1, 1:]))


def _spectra(tiles: Tiles, shift: int) -> Array:
    """The sizes of the DCT coefficients, frequency × block, on JPEG's grid moved by `shift`."""
    spectra = []
    for tile in tiles:
        rows, columns = ((length - shift) // _BLOCK for length in tile.shape)
        whole = tile[shift:, shift:][: rows * _BLOCK, : columns * _BLOCK]
        blocks = whole.reshape(rows, _BLOCK, columns, _BLOCK).swapaxes(1, 2).reshape(-1, _BLOCK**2)
        spectra.append(np.abs(_DCT @ blocks.T))
    return np.hstack(spectra)


def _noise(name: str, spectra: Array) -> Measures:
    """In grey levels, from the upper frequencies of the quietest blocks."""
    level = np.quantile(np.square(spectra[_FREQUENCY >= _BLOCK]).mean(axis=0), _QUIETEST) ** 0.5
    yield name, level
    yield f"{name}_log", np.log1p(level)


def _blockiness(on_grid: Array, off_grid: Array) -> Measures:
    """How much rarer each size of coefficient is on JPEG's grid than off it, in the same content.

    Near 0 without JPEG, and near 1 for the sizes under its step. Values under 0 are kept: a feature
    that is nearly always 0 gets a wild weight from the one image where it is not.
    """
    slowest = (_FREQUENCY > 0) & (_FREQUENCY <= _SLOW)
    yield "flat_blocks", np.maximum(0, 1 - on_grid[slowest] / _WIPED).mean()
    octaves = [np.log2(np.maximum(spectra[slowest], _FAINTEST)) for spectra in (on_grid, off_grid)]
    for size in _GAPS:
        # The share within half an octave of this size, the nearest counting most.
        on, off = (np.maximum(0, 1 - 2 * np.abs(o - math.log2(size))).mean() for o in octaves)
        yield f"blockiness_{size}", (off - on) / (max(off, on) + _RAREST)


def _naturalness(luma: Tiles) -> Measures:
    """Luminance less its local mean, over its local contrast, is alike in all undamaged photos."""
    moments = []
    for tile in luma:
        detail = tile - _smooth(tile, _NEIGHBOURHOOD)
        normal = detail / (np.sqrt(_smooth(np.square(detail), _NEIGHBOURHOOD)) + 1)
        beside = normal[1:, 1:] * (normal[1:, :-1] + normal[:-1, 1:])
        moments.append([_power(normal) + _UNSEEN, np.abs(normal).mean(), beside.mean() / 2])
    power, size, shared = np.mean(moments, axis=0)
    yield "normalised_spread", power**0.5
    yield "normalised_shape", size**2 / power
    yield "normalised_correlation", shared / power


def _tone(colour: Tiles) -> Measures:
    # A stride of 3 is ample for means, and does not keep step with JPEG's grid.
    pixels = np.vstack([tile[::3, ::3].reshape(-1, 3) for tile in colour]).astype(np.float32)
    luma = pixels @ _LUMA
    red, green, blue = pixels.T
    yield "exposure", luma.mean() / 255
    yield "contrast", luma.std() / 255
    clipped = np.maximum(0, 1 - np.minimum(luma, 255 - luma) / _CLIPPED).mean()
    yield "clipping", clipped / (clipped + _USUALLY_CLIPPED)
    yield "colourfulness", np.hypot((red - green).std(), ((red + green) / 2 - blue).std()) / 255
