"""Photos damaged to known degrees, for scorers of quality to rank."""

import zlib

import cv2
import numpy as np

from provise.vision.arrays import blur
from provise.vision.images import decode, encode

KINDS = ("blur", "noise", "jpeg", "enlarged", "mixture")
LEVELS = range(5)  # 0 is the photo as it came.


def blurred(photo, sigma):
    return blur(photo, sigma)


def noisy(photo, deviation, seed=0):
    # Each photo has its own grain, so that a scorer cannot learn one pattern.
    rng = np.random.default_rng([seed, zlib.crc32(photo.tobytes())])
    grain = deviation * rng.standard_normal(photo.shape, np.float32)
    return np.rint(photo + grain).clip(0, 255).astype(np.uint8)


def compressed(photo, quality):
    return decode(encode(photo, ".jpg", quality))


def enlarged(photo, factor):
    """Scaled down by `factor`, and up again to the size that it had."""
    size = photo.shape[1::-1]
    small = [max(1, round(side / factor)) for side in size]
    shrunk = cv2.resize(photo, small, interpolation=cv2.INTER_AREA)
    return cv2.resize(shrunk, size, interpolation=cv2.INTER_CUBIC)


def damaged(photo, kind, level, seed=0):
    """A copy of `photo` with one of `KINDS` of damage, at one of `LEVELS`."""
    if level == 0:
        return photo.copy()
    sigma, deviation, quality, factor = {
        1: (0.8, 5, 60, 1.5),
        2: (1.5, 10, 35, 2.5),
        3: (2.5, 18, 18, 4),
        4: (4.0, 30, 8, 6),
    }[level]
    return {
        "blur": lambda: blurred(photo, sigma),
        "noise": lambda: noisy(photo, deviation, seed),
        "jpeg": lambda: compressed(photo, quality),
        "enlarged": lambda: enlarged(photo, factor),
        # In a camera's order: the lens, the sensor, the file.
        "mixture": lambda: compressed(
            noisy(blurred(photo, sigma / 2), deviation / 2, seed), quality
        ),
    }[kind]()
