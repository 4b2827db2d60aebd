"""Take off the writing that generators add to their marks, in the marks' own colour."""

import cv2
import numpy as np

from provise.vision.arrays import Bits, depth_inside, grown, side_of
from provise.vision.shapes import Blob, blobs, is_one_shape, swellings, union

TALLEST_LETTER, BOLDEST_LETTER = 0.09, 0.008  # Height and half a stroke, as shares of the side.
LOWEST_TAG = 8  # Pixels: a lower box has no room for writing.
WIDE_TAG = 1.6  # In heights. A narrower box with a letter on it may be the mark itself.
TAG_INK = 0.45, 0.97  # The share of a tag that its writing leaves.


def without_writing(bits: Bits) -> Bits:
    """Without rows of letters: small, thin shapes side by side that are not dashes or markers."""
    side = side_of(bits)
    small = [blob for blob in blobs(bits) if blob.bits.shape[0] < TALLEST_LETTER * side]
    weights = [(blob, float(depth_inside(blob.bits).max())) for blob in small]
    thin = [blob for blob, weight in weights if weight <= BOLDEST_LETTER * side]
    letters = [
        blob
        for blob, weight in weights
        if weight <= min(BOLDEST_LETTER * side, blob.bits.shape[0] / 4)
        and blob.area > 0.3 * blob.bits.size
        and not is_one_shape(blob.filled())
    ]
    if len(letters) < 2:
        return bits
    height = max(letter.bits.shape[0] for letter in letters)
    strokes, kept = union(thin, bits), bits.copy()
    for row in blobs(cv2.dilate(strokes.view(np.uint8), np.ones((3, height), np.uint8)).view(bool)):
        inside = union([row], bits)
        count = sum(inside[letter.window()][letter.bits].all() for letter in letters)
        if count >= 2 and row.bits.shape[0] < 2 * height:
            kept &= ~(inside & strokes)
    return kept


def without_tags(bits: Bits) -> Bits:
    """Without filled boxes that have writing on them, unless they are all there is."""
    tags = [tag for blob in blobs(bits, LOWEST_TAG**2) for tag in _tags(blob)]
    tags = [tag for tag in tags if len(tag.bits) < TALLEST_LETTER * side_of(bits)]
    if not tags:
        return bits
    rest = bits & ~grown(union(tags, bits), 2)
    return np.asarray(rest) if blobs(rest, LOWEST_TAG**2 / 2) else bits


def _tags(blob: Blob) -> list[Blob]:
    filled, found = blob.filled(), []
    for part in swellings(filled, LOWEST_TAG / 2) if filled.area > blob.area else ():
        # The rows and columns that are mostly full leave out a dot that the tag touches.
        rows, columns = (np.flatnonzero(n > 0.6 * n.max()) for n in map(part.bits.sum, (1, 0)))
        top, left = int(part.top + rows[0]), int(part.left + columns[0])
        height, width = np.ptp(rows) + 1, np.ptp(columns) + 1
        corner = np.s_[top - blob.top :, left - blob.left :]
        whole, inked = (shape.bits[corner][:height, :width] for shape in (filled, blob))
        shaped = width > WIDE_TAG * height
        if shaped and whole.mean() > 0.95 and TAG_INK[0] < inked.sum() / whole.sum() < TAG_INK[1]:
            found.append(Blob(left, top, np.ones_like(whole), whole.size))
    return found
