"""A true region from its image. An image that holds more than one region is refused."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from provise.core.errors import InputError
from provise.core.samples import ImageFile
from provise.vision.arrays import chroma
from provise.vision.images import load

MASK_THRESHOLD = 127  # Masks are often JPEGs, whose background is not quite zero.
_MOST_LABELS = 24  # With more values in a channel, they come of compression or a soft edge.
_NOISE = 2  # How far a JPEG strays within a flat patch.
_APART = 20  # Two of a JPEG's flat values that differ by more are meant to differ.
_LEAST_SHARE = 0.02  # Of the smaller of its two main values. Less is a JPEG's ringing.
_PATCH = np.ones((3, 3), np.uint8)
_VALUES_NAMED = 8
_FIX = "Paint the true region white, and all else black."
_ASPECT_SLACK = 0.02  # A mask may be at another resolution, but not of another shape.


def check_shape(mask: ImageFile, size: tuple[int, int]) -> ImageFile:
    if abs(mask.width * size[1] / (mask.height * size[0]) - 1) > _ASPECT_SLACK:
        raise InputError(
            f"the mask is {mask.width}×{mask.height}, and its image, when upright, "
            f"{size[0]}×{size[1]}. Give a mask of the same shape."
        )
    return mask


def true_region(path: Path) -> NDArray[np.bool_]:
    channels = _channels(path)
    values, level = _flat_values(channels), channels.max(axis=2)
    peaks = sorted(max(value) for value in values)
    in_labels = len(peaks) == 2 and peaks[0] == 0 and level.max() == peaks[1] <= MASK_THRESHOLD
    region = level > (0 if in_labels or level.max() == 1 else MASK_THRESHOLD)
    told_apart = len(peaks) < 2 or in_labels or peaks[0] <= MASK_THRESHOLD < peaks[1]
    if len(values) > 2 or not told_apart:
        named = [str(value[0] if len(set(value)) == 1 else value) for value in values]
        if len(values) == 2 and level.max() > peaks[1]:  # Such as a line round the object.
            named.append(str(level.max()))
        listed = ", ".join(named[:_VALUES_NAMED]) + ", …" * (len(named) > _VALUES_NAMED)
        raise InputError(
            f"the mask {path} holds the values {listed}, so it is unclear which is the object. "
            + _FIX
        )
    if not region.any():
        raise InputError(f"the mask {path} is empty. {_FIX}")
    return np.asarray(region)


def _channels(path: Path) -> NDArray[np.uint8]:
    """One channel if it is grey. Transparency is background, unless all that is opaque is dark."""
    with Image.open(path) as image:
        if image.mode == "L" and not image.has_transparency_data:
            return np.asarray(ImageOps.exif_transpose(image))[..., None]
        rgb = load(path)
        if image.mode.startswith("I"):
            deep = np.asarray(ImageOps.exif_transpose(image))
            if deep.min() >= 0 and deep.max() <= 255:  # Labels, which scaling would wipe out.
                return deep.astype(np.uint8)[..., None]
        elif image.has_transparency_data:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            black = Image.new("RGBA", upright.size, "black")
            on_black = np.asarray(Image.alpha_composite(black, upright))[..., :3]
            rgb = on_black if on_black.any() else rgb
    return rgb if chroma(rgb).any() else rgb[..., :1]


def _flat_values(channels: NDArray[np.uint8]) -> list[tuple[int, ...]]:
    """The values that fill patches. Those of a soft edge between two patches fill none."""
    planes = [np.ascontiguousarray(plane) for plane in np.moveaxis(channels, 2, 0)]
    present = [np.flatnonzero(cv2.calcHist([p], [0], None, [256], [0, 256])) for p in planes]
    if len(planes) == 1 and len(present[0]) <= 2:
        return [(int(value),) for value in present[0]]
    spread = np.max([cv2.morphologyEx(p, cv2.MORPH_GRADIENT, _PATCH) for p in planes], axis=0)
    exact = max(map(len, present)) <= _MOST_LABELS and not _is_noisy(present)
    flat = [plane[spread <= (0 if exact else _NOISE)] for plane in planes]
    groups = np.zeros(len(flat[0]), np.int64)
    for own in flat:
        found = np.flatnonzero(np.bincount(own, minlength=256))
        starts = found[np.diff(found, prepend=-256) > (0 if exact else _APART)]
        groups = groups * 256 + np.searchsorted(starts, np.arange(256), "right")[own]
    names, sizes = np.unique(groups, return_counts=True)
    least = 0 if exact or len(sizes) < 2 else _LEAST_SHARE * np.sort(sizes)[-2]
    return [
        tuple(int(np.bincount(own[groups == name]).argmax()) for own in flat)
        for name in names[sizes >= least][: _VALUES_NAMED + 1]
    ]


def _is_noisy(present: list[NDArray[np.intp]]) -> bool:
    """A JPEG of a simple shape has few values too, but they crowd round its white as well."""
    return any((values >= 255 - _APART).sum() > 2 for values in present)
