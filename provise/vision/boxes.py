"""Upright boxes, as arrays of a top left and a bottom right corner. A point is a box of no size."""

import numpy as np

from provise.core.answers import OVERHANG, Box
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.vision.arrays import Array


def area(boxes: Array) -> Array:
    return np.asarray((boxes[..., 1, :] - boxes[..., 0, :]).clip(0).prod(axis=-1))


def overlap(boxes: Array, box: Array) -> Array:
    """The intersection over union of each box with one other."""
    low, high = np.maximum(boxes[:, 0], box[0]), np.minimum(boxes[:, 1], box[1])
    shared = area(np.stack([low, high], axis=1))
    return np.asarray(shared / np.maximum(area(boxes) + area(box) - shared, 1e-12))


def holds(boxes: Array, points: Array) -> Array:
    """Whether each box holds a point, or one box holds each point."""
    return np.asarray(((boxes[..., 0, :] <= points) & (points <= boxes[..., 1, :])).all(axis=-1))


def corners(box: Box) -> Array:
    return np.array([[box.x1, box.y1], [box.x2, box.y2]])


def around(image: Array, box: Box, margin: float) -> Array:
    """The pixels in a box that is grown on each side by `margin` of its size. Never none."""
    size, (low, high) = np.array(image.shape[1::-1]), corners(box)
    grow = (high - low) * margin
    left, top = np.floor((low - grow) * size).clip(0, size - 1).astype(int)
    right, bottom = np.ceil((high + grow) * size).astype(int)
    return np.ascontiguousarray(image[top : max(bottom, top + 1), left : max(right, left + 1)])


def option_boxes(question: Question, hint: str) -> Array:
    """The place of each option, from a hint in 0–1, or in pixels if any value is well over 1."""
    given = question.hints.get(hint)
    labels = [option.label for option in question.options]
    listed = [given.get(label) for label in labels] if isinstance(given, dict) else given
    try:
        boxes = np.array(listed, float).reshape(len(labels), -1, 2)
        if boxes.shape[1] > 2 or not isinstance(listed, list) or len(listed) != len(labels):
            raise ValueError
        boxes = boxes[:, [0, -1]]
        if boxes.max() > 1 + OVERHANG:
            boxes /= (question.images[0].width, question.images[0].height)
        if not (np.abs(boxes - 0.5) <= 0.5 + OVERHANG).all() or (boxes[:, 1] < boxes[:, 0]).any():
            raise ValueError
    except (TypeError, ValueError, IndexError):
        raise InputError(
            f"the hint `{hint}` must give each of the {len(labels)} choices a point [x, y], or "
            f"each a box [x1, y1, x2, y2], inside the image, but is {given!r:.80}"
        ) from None
    if len(np.unique(boxes, axis=0)) < len(boxes):
        raise InputError(f"the hint `{hint}` gives two choices the same place")
    return np.asarray(boxes)
