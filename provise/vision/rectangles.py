"""Tell apart upright rectangles that were outlined in one colour, also where they overlap.

Every rectangle whose four sides are inked is a candidate. The answer is the fewest of them that
account for the ink. Two that overlap between the same two lines look like one inside another, and
are read as overlapping: the generator is told to let an inner one touch on one side at most.
"""

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.amounts import (
    BOLD,
    HAIRLINE,
    JITTER,
    LARGER,
    LITTLE,
    MOST,
    MOST_PARTS,
    THIN,
    TRACE,
)
from provise.vision.arrays import Array, Bits, closed, depth_inside, grown, opened, side_of, square
from provise.vision.outlines import bounds, enclosed
from provise.vision.shapes import Blob, blobs

SLACKS = (JITTER / 3, JITTER, THIN)  # How far a line may stray. Each is tried.
OWN_INK = 2.5  # In widths of the line: the ink that a box must be alone in accounting for.
PER_LENGTH = 0.05  # What a box costs for its length, so that no line is used twice without need.
MOST_CANDIDATES = 3000  # Bounds the work on a scribble.
_TANGLED = "the outlines are too tangled to be told apart"


def _ridge(ink: Bits) -> tuple[Array, float]:
    """The (x, y) pixels along the middle of the lines, and the lines' width."""
    depth = depth_inside(ink)
    rows, columns = np.nonzero(ink & (depth >= cv2.dilate(depth, square(1)) - 0.5))
    # The depth along a line is a whole number, so its area and outline give the width better.
    outline = (ink & grown(~ink, 1)).sum()
    return np.c_[columns, rows], max(2.0, float(2 * ink.sum() / max(outline, 1)))


def _level_lines(ink: Bits, width: float) -> Array:
    """The rows on which a side may lie. Two that overlap show as a band's top and bottom."""
    run = np.ones((1, 2 * round(width) + 1), np.uint8)
    level = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, run).view(bool)
    rows = [0.0, len(ink) - 1.0]
    for way in (1, -1):
        edge = level & ~np.roll(ink, way, axis=0)
        steps = np.flatnonzero(edge.sum(axis=1) >= max(3, width))
        rows += list(steps + way * (width - 1) / 2)
    return np.unique(np.rint(rows).clip(0, len(ink) - 1).astype(int))


def _sums(values: Array, rows: Array, columns: Array) -> Array:
    """For each row and each two columns, the sum of the values from one column to the other."""
    sums = values[rows].cumsum(axis=1, dtype=np.float32)[:, columns]
    return np.asarray(sums[:, None] - sums[:, :, None])


def _along(values: Array, boxes: Array) -> Array:
    """The mean of some values along each box's outline. A box is left, top, right and bottom."""
    (left, top, right, bottom), across, down = boxes.T, values.cumsum(1), values.cumsum(0)
    level = sum(across[row, right] - across[row, left] for row in (top, bottom))
    upright = sum(down[bottom, column] - down[top, column] for column in (left, right))
    return np.asarray((level + upright) / (2 * (right - left + bottom - top)))


def _candidates(ink: Bits, cut: Bits, width: float, slack: float) -> Array:
    ys, xs = _level_lines(ink, width), _level_lines(np.ascontiguousarray(ink.T), width)
    if max(len(xs), len(ys)) > MOST_PARTS:
        raise NoAnswer(_TANGLED)
    near = grown(ink, slack)

    def inked(bits: Bits, rows: Array, columns: Array) -> Bits:
        spans = columns - columns[:, None]
        return np.asarray((_sums(bits, rows, columns) >= MOST * spans) & (spans > LARGER * width))

    level, upright = inked(near | cut, ys, xs), inked((near | cut).T, xs, ys)
    found = [np.empty((0, 4), int)]
    for top, bottom in np.argwhere(upright.sum(axis=0) > 1):
        sides = upright[:, top, bottom]
        left, right = np.nonzero(level[top] & level[bottom] & sides & sides[:, None])
        found.append(np.column_stack(np.broadcast_arrays(xs[left], ys[top], xs[right], ys[bottom])))
    boxes = np.vstack(found)
    boxes = boxes[_along(near, boxes) > 1 / 2]  # The rest may be the picture's edge.
    # Of candidates that are nearly one, that which keeps best to the middle of its lines.
    left_over = boxes[np.argsort(-_along(depth_inside(ink).clip(0, width / 2), boxes), stable=True)]
    kept: list[Array] = []
    while len(left_over):
        if len(kept) > MOST_CANDIDATES:
            raise NoAnswer(_TANGLED)
        kept.append(left_over[0])
        left_over = left_over[np.abs(left_over - left_over[0]).max(axis=1) > width / 2 + slack]
    return np.array(kept, int).reshape(-1, 4)


def _on_outline(boxes: Array, pixels: Array, reach: float) -> Bits:
    """For each box, which pixels lie on its outline."""
    beyond = np.maximum(boxes[:, None, :2] - pixels, pixels - boxes[:, None, 2:]).max(axis=2)
    return np.asarray(np.abs(beyond) <= reach)


def _fewest(boxes: Array, covers: Bits, per_pixel: float, width: float) -> Bits:
    """Which boxes to keep. Each pixel of the ridge stands for `per_pixel` of a line's length."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    if covers[:1].all():
        return np.asarray(np.arange(len(boxes)) == 0)
    stretches, sizes = np.unique(covers.T, axis=0, return_counts=True)
    lengths = 2 * (boxes[:, 2:] - boxes[:, :2]).sum(axis=1)
    # Of two readings with the same lines, that with even sizes wins. It must weigh less than a box
    # does, or a cross would be read as its four arms.
    for_size = PER_LENGTH * lengths * (1 + LITTLE * lengths / lengths.max())
    costs = np.r_[OWN_INK * width + for_size, sizes * per_pixel]
    accounted = LinearConstraint(np.c_[stretches, np.eye(len(sizes))], lb=1)
    whole = np.ones(len(costs), int)
    best = milp(costs, integrality=whole, bounds=Bounds(0, 1), constraints=accounted)
    assert best.x is not None  # Keeping no box is always a solution.
    return np.asarray(best.x[: len(boxes)] > 0.5)


def _outlined(ink: Bits, cut: Bits, side: float) -> Array | None:
    """The boxes of some lines that touch, or None if no boxes account for them."""
    ridge, width = _ridge(ink)
    readings = []
    for slack in SLACKS:
        if len(boxes := _candidates(ink, cut, width, slack * side)):
            covers = _on_outline(boxes, ridge, width / 2 + slack * side)
            kept = _fewest(boxes, covers, ink.sum() / width / len(ridge), width)
            if (left := 1 - covers[kept].any(axis=0).mean()) <= LITTLE:
                # Too tight a fit takes a line that bends for the sides of several boxes. So a
                # further box must account for more than a trace of the ink.
                readings.append((kept.sum() + left / TRACE, boxes[kept]))
        if readings and round(readings[-1][0]) == 1:
            break
    return min(readings, key=lambda pair: pair[0])[1].reshape(-1, 2, 2) + 0.5 if readings else None


def _is_filled(blob: Blob, side: float) -> bool:
    """Its ragged edge, a pixel wide, is not held against a small box."""
    body = blob.bits[1:-1, 1:-1] if min(blob.bits.shape) < BOLD * side else blob.bits
    short, long = sorted(blob.bits.shape)
    return bool(short > JITTER * side and long < 8 * short and body.mean() > MOST)


def rectangles(bits: Bits) -> Array:
    """The top left and bottom right pixel of each box in a mask, along the middle of its line. A
    box may be filled, or cut by the mask's edge; one that stands alone may be rough or dashed.
    """
    side, rest, found = side_of(bits), np.zeros_like(bits), [np.empty((0, 2, 2))]
    cut = depth_inside(~rest) <= HAIRLINE  # Paint is not looked for there.
    for blob in blobs(closed(bits, 1)):
        window, ink = blob.window(2), blob.within(bits, 2)
        origin = np.array([window[1].start, window[0].start])
        is_hollow = opened(blob.filled().bits & ~blob.bits, 1).any()
        if not is_hollow and _is_filled(blob, side):
            found.append(np.add([[(0, 0), blob.bits.shape[::-1]]], (blob.left, blob.top)))
        elif (boxes := _outlined(ink, cut[window], side)) is not None:
            found.append(boxes + origin)
        else:
            rest[window] |= ink
    for group in blobs(grown(rest, THIN * side)):
        own = np.zeros_like(rest)
        own[group.window()] = rest[group.window()] & group.bits
        if own.sum() > max((3 * JITTER * side) ** 2, LITTLE * bits.sum() / len(found)):
            found.append(bounds(enclosed(own, np.ones_like(own)), own)[None])
    return np.vstack(found)
