"""Which pixels of a mask lie on its object, judged by their depth."""

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.tools.genspace.geometry.axes import Vector
from provise.vision.arrays import Bits

Depth = NDArray[np.float32]

# Of the image's longer side, the band in which masks and depth maps disagree about an outline.
_RIM_SHARE = 0.01
# A pixel in that band belongs if its depth is within this share of what the inner ones predict.
_RIM_STEP = 0.02
# Where a hundredth of the pixels spans this share of the depth, they bridge two surfaces.
_GAP = 0.1
# A larger object is sampled down to about this many pixels across, for speed.
_MOST_ACROSS = 200
# The widest median that OpenCV takes of floats. Unlike a blur, it keeps an outline sharp.
_MEDIAN_PIXELS = 5


def surface(mask: Bits, depth: Depth) -> tuple[Vector, Vector, Vector]:
    """Columns, rows and depths of an even sample of the object. A depth of 0 is unknown."""
    from scipy.ndimage import distance_transform_edt

    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    crop = np.s_[top : top + height, left : left + width]
    step = max(1, round(np.sqrt(np.count_nonzero(mask)) / _MOST_ACROSS))
    smooth = cv2.medianBlur(depth[crop], _MEDIAN_PIXELS)
    # Where most of the window is off the mask, as on a thin leg, its median is the background's.
    solid = cv2.erode(mask[crop].view(np.uint8), np.ones((_MEDIAN_PIXELS,) * 2, np.uint8)) > 0
    z = np.where(solid & (smooth > 0), smooth, depth[crop])[::step, ::step].astype(float)
    inside = mask[crop][::step, ::step]
    known = inside & (z > 0)
    if not known.any():
        rows, columns = np.nonzero(mask & (depth > 0))
        return columns.astype(float), rows.astype(float), depth[rows, columns].astype(float)

    inset = np.asarray(distance_transform_edt(np.pad(inside, 1)))[1:-1, 1:-1] * known
    inner = inset > min(_RIM_SHARE * max(mask.shape) / step, inset.max() / 2)
    nearest, farthest = _main_span(z[inner])
    inner &= (nearest <= z) & (z <= farthest)
    rows, columns = np.nonzero(known & _continues(inner, z))
    return left + step * columns.astype(float), top + step * rows.astype(float), z[rows, columns]


def _continues(inner: Bits, z: Vector) -> Bits:
    """Where the depth carries on from the nearest inner pixel, flat or along its slope."""
    from scipy.ndimage import distance_transform_edt

    nearest = np.asarray(
        distance_transform_edt(~inner, return_distances=False, return_indices=True)
    )
    last = np.reshape(z.shape, (2, 1, 1)) - 1
    opposite = tuple(np.clip(2 * nearest - np.indices(z.shape), 0, last))
    flat = z[tuple(nearest)]
    sloped = np.where(inner[opposite], 2 * flat - z[opposite], flat)
    return np.asarray(np.minimum(abs(z - flat), abs(z - sloped)) <= _RIM_STEP * z)


def _main_span(depths: Vector) -> tuple[float, float]:
    """The range of the largest group of depths with no gap in it."""
    marks = np.quantile(depths, np.linspace(0, 1, 101), method="nearest")
    groups = np.split(marks, np.flatnonzero(marks[1:] > marks[:-1] * (1 + _GAP)) + 1)
    largest = max(groups, key=len)
    return float(largest[0]), float(largest[-1])
