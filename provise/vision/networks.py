"""Run the small networks that `tests/fit` fits on generated pictures."""

from functools import cache
from pathlib import Path

import numpy as np

from provise.vision.arrays import Array

CELL = 4  # Pixels across each output of a convolutional network.


def file_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}_weights.npz")


@cache
def weights(name: str) -> dict[str, Array]:
    with np.load(file_of(name)) as stored:
        return {key: x.astype("f4") if x.dtype == "f2" else x for key, x in stored.items()}


def convolved(name: str, planes: Array) -> Array:
    """The log odds, for each cell of a picture, of each thing that a network finds."""
    for layer, step in enumerate(weights(name)["steps"]):
        padded = np.zeros(np.add(planes.shape, (2, 2, 0)), np.float32)
        padded[1:-1, 1:-1] = np.maximum(planes, 0) if layer else planes
        height, width = planes.shape[:2]
        around = [padded[y : y + height : step, x : x + width : step] for y, x in np.ndindex(3, 3)]
        kernel, bias = (weights(name)[f"{part}{layer}"] for part in ("kernel", "bias"))
        planes = np.tensordot(np.concatenate(around, 2), kernel.reshape(-1, len(bias)), 1) + bias
    return planes


def chance(log_odds: Array) -> Array:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
