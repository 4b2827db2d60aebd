"""The region that an outline encloses, and the box that it stands for."""

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.amounts import MOST, MUCH, THIN
from provise.vision.arrays import (
    Array,
    Bits,
    closed,
    depth_inside,
    grown,
    hull_of,
    opened,
    side_of,
    without_holes,
)
from provise.vision.shapes import Blob, blobs, union

# Half the widest break in an outline, as a share of the side: between dashes, or under another
# line. The narrower is tried first, as it keeps more of the shape.
GAPS = (0.004, 0.02)
RIVAL = 0.15  # A second shape, or a second hole, with this share of the first one's area.
FILLS_HULL = 0.45  # A scribble or an open curve fills less of its convex hull.


def _region(ink: Bits, outside: Bits, side: float) -> Bits | None:
    """What some nearby strokes enclose or fill, if anything."""
    hull = hull_of(ink)
    for gap in GAPS:
        whole = ~grown(~without_holes(grown(ink, gap * side)), gap * side)
        body = opened(whole, THIN * side / 2)
        # The bold stroke of a small, open outline fills much of its hull too.
        fills = FILLS_HULL if depth_inside(body).max() > THIN * side else MUCH
        if body.sum() > fills * hull.sum() and (ink & grown(body, 3)).sum() > ink.sum() / 2:
            return body
    # Two sides of a box in the picture's corner have only a triangle for a hull.
    box = cv2.rectangle(np.zeros(ink.shape, np.uint8), cv2.boundingRect(ink.view(np.uint8)), 1, -1)
    inked, cut = grown(ink, GAPS[1] * side), grown(outside, GAPS[1] * side)
    for shape in (hull, box.view(bool)):
        rim = shape & grown(~shape, 1)
        # A line is all rim, so the shape must also have a middle that is clear of it.
        if (shape & ~inked).any() and (inked | cut)[rim].mean() > MOST:
            return shape
    return None


def enclosed(bits: Bits, inside: Bits) -> Blob:
    """The one shape in a mask, filled. `inside` is the picture, whose edge may cut an outline."""
    side = side_of(bits)
    pad = round(GAPS[1] * side) + 4
    ink, outside = np.pad(bits, pad), ~np.pad(inside, pad)
    regions = np.zeros_like(ink)
    for group in blobs(grown(ink, GAPS[1] * side)):
        near = group.window(3)
        own = ink[near] & group.within(ink, 3)
        if (region := _region(own, outside[near], side)) is not None:
            regions[near] |= region
    shapes = blobs(regions[pad:-pad, pad:-pad])
    if not shapes:
        raise NoAnswer("the marks enclose nothing")
    shape, own = shapes[0], closed(bits, 1)[shapes[0].window()] & shapes[0].bits
    holes = blobs(opened(shape.bits & ~own, 2)) if own.sum() < MUCH * shape.area else []
    for parts in (shapes, holes):
        if len(parts) > 1 and parts[1].area >= RIVAL * parts[0].area:
            raise NoAnswer("there is more than one outline")
    rest = bits & ~grown(union([shape], bits), THIN * side)
    for other in blobs(grown(rest, GAPS[1] * side)):
        # An open outline has room inside it. A label or a line that points at the shape has none.
        if (room := other.hull().area - other.area) > RIVAL * shape.area and room > other.area / 4:
            raise NoAnswer("there is more than one outline, and one of them is open")
    return shape


def bounds(shape: Blob, bits: Bits) -> Array:
    """The top left and bottom right pixels of a shape's box, along the middle of its outline."""
    height, width = shape.bits.shape
    left, top = _margin(shape.bits), _margin(shape.bits.T)
    right, bottom = width - _margin(shape.bits[:, ::-1]), height - _margin(shape.bits.T[:, ::-1])
    ink = bits[shape.window()] & shape.bits
    inset = 0.0
    if ink.any() and ink.sum() < MUCH * shape.area:
        # The ink of an even outline lies, on average, half its width from the outside.
        inset = min(float(np.median(depth_inside(shape.bits)[ink])) - 0.5, min(width, height) / 4)
    corners = [(left + inset, top + inset), (right - inset, bottom - inset)]
    return np.asarray(np.array(corners) + np.array([shape.left, shape.top]))


def _margin(bits: Bits) -> float:
    """Where a straight left side lies, whatever tag is stuck on it. A curved one lies at 0."""
    starts = bits.argmax(axis=1)
    usual = float(np.median(starts))
    return usual if (np.abs(starts - usual) <= 1).mean() > 0.5 else 0.0
