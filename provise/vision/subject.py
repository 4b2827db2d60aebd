"""Where a picture's subject lies, found without weights."""

from collections.abc import Callable
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.vision.arrays import Array, Bits, closed, grey, grown, opened
from provise.vision.images import RGB

MaskMethod = Literal["contrast", "saliency", "edges", "dark"]

SIDE = 256


def subject_mask(rgb: RGB, method: MaskMethod = "contrast") -> NDArray[np.bool_]:
    """A mask whose grid spans the whole frame, at any resolution; empty if there is no subject."""
    return _METHODS[method](rgb)


def _contrast(rgb: RGB) -> Bits:
    small = cv2.GaussianBlur(_working_copy(rgb), (5, 5), 0)
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    distance = np.abs(small - np.median(rim, axis=0)).max(axis=2).astype(np.uint8)
    return _filled(distance > max(5, _otsu(distance)))


def _working_copy(rgb: RGB) -> Array:
    """`SIDE` pixels long. One step of under 2 and then halvings average areas, and quickly."""
    longest = max(rgb.shape[:2])
    height, width = (max(1, round(side * SIDE / longest)) for side in rgb.shape[:2])
    halvings = max(0, (longest // SIDE).bit_length() - 1)
    image: Array = rgb
    if rgb.shape[:2] != (height << halvings, width << halvings):
        image = cv2.resize(rgb, (width << halvings, height << halvings))
    for _ in range(halvings):
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return image


def _otsu(levels: Array) -> float:
    return cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0]


def _filled(bits: Bits) -> Bits:
    edges, _ = cv2.findContours(bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(np.zeros(bits.shape, np.uint8), edges, -1, 1, cv2.FILLED).view(bool)


# The three masks of Russell Parrish's 2025 kernel. Their sizes are in pixels, as his are.


def _saliency(rgb: RGB) -> Bits:
    """The spectral residual of Hou and Zhang, at its usual 64 × 64, cut by Otsu's threshold."""
    small = cv2.resize(grey(rgb), (64, 64), interpolation=cv2.INTER_LINEAR_EXACT)
    if small.min() == small.max():
        return np.zeros(rgb.shape[:2], bool)
    spectrum = np.fft.fft2(small)
    amplitude = np.log1p(np.abs(spectrum))  # Drawn shapes have zeros in their spectra.
    residual = np.exp(amplitude - cv2.blur(amplitude, (3, 3)) + 1j * np.angle(spectrum))
    energy = cv2.GaussianBlur(np.abs(np.fft.ifft2(residual)), (5, 5), 8) ** 2
    scaled = (energy * (255 / energy.max())).astype(np.float32)
    levels = cv2.resize(scaled, rgb.shape[1::-1]).astype(np.uint8)
    return opened(closed(levels > _otsu(levels), 2), 2)


def _edges(rgb: RGB) -> Bits:
    return _filled(grown(grown(cv2.Canny(grey(rgb), 50, 150) > 0, 2), 2))


def _dark(rgb: RGB) -> Bits:
    levels = grey(rgb)
    return np.asarray((levels <= _otsu(levels)) & (levels < levels.max()))


_METHODS: dict[MaskMethod, Callable[[RGB], Bits]] = {
    "contrast": _contrast,
    "saliency": _saliency,
    "edges": _edges,
    "dark": _dark,
}
