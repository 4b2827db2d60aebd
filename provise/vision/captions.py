"""Take off the writing that generators add to their marks, in the marks' own colour."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from provise.vision.amounts import (
    HAIRLINE,
    LARGER,
    MINOR,
    MOST,
    MUCH,
    NEAR,
    SHORT,
    SMALLEST_SHAPE,
    THIN,
    TRACE,
)
from provise.vision.arrays import Bits, depth_inside, grown, side_of
from provise.vision.close_ups import CloseUp
from provise.vision.images import resize
from provise.vision.shapes import Blob, blobs, swellings, union


def possible_words(bits: Bits) -> Iterator[CloseUp]:
    """The rows of low shapes that are made of thin strokes. A lone letter may as well be a ring."""
    side = side_of(bits)
    low = [blob for blob in blobs(bits) if len(blob.bits) < SHORT * side]
    thin = [
        x for x in low if depth_inside(x.bits).max() <= min(THIN * side, MINOR * len(x.bits) + 1)
    ]
    if thin:
        spacing = np.ones((HAIRLINE, 2 * NEAR + 1), np.uint8)
        rows = cv2.morphologyEx(union(thin, bits).view(np.uint8), cv2.MORPH_CLOSE, spacing)
        for row in blobs(rows.view(bool)):
            if HAIRLINE < len(row.bits) < row.bits.shape[1] / LARGER:
                yield CloseUp(bits, row, max(2, float(depth_inside(row.hull().bits).max())))


def without_writing(bits: Bits) -> Bits:
    words = []
    for view in possible_words(bits):
        own = resize(view.planes[..., 0].copy(), *(chances := view.chances()[..., -1]).shape[::-1])
        if (chances * own).sum() > MUCH * own.sum():
            words.append(view.blob)
    return np.asarray(bits & ~union(words, bits)) if words else bits


def without_tags(bits: Bits) -> Bits:
    """Without filled boxes that have writing on them, unless they are all there is."""
    tags = [tag for blob in blobs(bits, SMALLEST_SHAPE**2) for tag in _tags(blob)]
    tags = [tag for tag in tags if len(tag.bits) < SHORT * side_of(bits)]
    if not tags:
        return bits
    rest = bits & ~grown(union(tags, bits), 2)
    return np.asarray(rest) if blobs(rest, SMALLEST_SHAPE**2 / 2) else bits


def _tags(blob: Blob) -> Iterator[Blob]:
    filled = replace(blob.filled(), left=0, top=0)
    for part in swellings(filled, SMALLEST_SHAPE / 2) if filled.area > blob.area else ():
        whole, writing = filled.bits[part.window()], part.bits & ~blob.bits[part.window()]
        left, top, ink = blob.left + part.left, blob.top + part.top, writing.sum()
        # One way leaves out a dot that touches the tag's side, and the other a dot above or below.
        boxes = (_box_around(writing, whole), _box_around(writing.T, whole.T).T) if ink else ()
        for box in (box for bits in boxes for box in blobs(bits.copy())[:1]):
            # A narrow box may be the mark itself. One within a dot or a star has ink all round it.
            (height, width), around = box.bits.shape, whole[box.window(2)].sum() - box.area
            if (
                width > LARGER * height
                and around < height + width
                and TRACE < 2 * ink / box.area < 1
            ):
                yield replace(box, left=left + box.left, top=top + box.top)
                break


def _box_around(writing: Bits, whole: Bits) -> Bits:
    rows = whole[:, writing.any(axis=0)].mean(axis=1) > MOST
    return np.outer(rows, whole[rows].sum(axis=0) > MOST * rows.sum())
