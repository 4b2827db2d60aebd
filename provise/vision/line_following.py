"""Follow a drawn line from its start to its end, through crossings, gaps and an arrowhead."""

from itertools import pairwise

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.amounts import (
    BOLD,
    HAIRLINE,
    LARGER,
    LITTLE,
    MINOR,
    MOST,
    MUCH,
    NEAR,
    SHORT,
    SPECK,
)
from provise.vision.arrays import (
    Array,
    Bits,
    closed,
    depth_inside,
    grown,
    roughness,
    side_of,
    window_of,
    without_holes,
)
from provise.vision.colour import EDGE
from provise.vision.comparison import Comparison
from provise.vision.line_pieces import (
    ALIGNED,
    Piece,
    bridged,
    folded,
    pieces_of,
    pruned,
    unit,
    ways_from_nodes,
    without_rings,
)
from provise.vision.shapes import SHORTEST_LINE, WIDEST_LINE, blobs, is_disc

# Lengths are shares of the image's side.
NEAR_START = 0.07
TURN_COST = 0.02  # The length of line that a right-angled turn at a crossing is worth.
MANY_DASHES = 8
MOST_LOOPS = 5
MAX_PIECES = 200
MAX_TRIALS = 5_000


def _trail(pieces: list[Piece], start: int, side: float, width: float) -> list[tuple[int, Piece]]:
    """The walk from a node that covers most of the line with the least turning at crossings."""
    leaving = ways_from_nodes(pieces)
    # Lines that cross at a shallow angle share a stretch. It is walked twice, and either way.
    shared = {
        index
        for index, piece in enumerate(pieces)
        if piece.length < 14 * width
        and min(len(leaving[piece.first]), len(leaving[piece.last])) > 2
    }
    best: tuple[float, list[tuple[int, Piece]]] = (0.0, [])
    stack = [best]
    for _ in range(MAX_TRIALS):
        if not stack:
            return best[1]
        worth, trail = stack.pop()
        best = max(best, (worth, trail), key=lambda walk: walk[0])
        used = [index for index, _ in trail]
        came = next((way for index, way in reversed(trail) if index not in shared), None)
        for index, way in leaving[trail[-1][1].last if trail else start]:
            again = index in used
            if not again or (index in shared and used.count(index) == 1 and index != used[-1]):
                cosine = -float(came.back.heading @ way.heading) if came else 1.0
                turn = 0 if index in shared else TURN_COST * side * np.sqrt(max(0, 1 - cosine))
                stack.append((worth - turn + (-1 if again else way.length), [*trail, (index, way)]))
    raise NoAnswer("the line is too tangled to follow")


def _starting_node(pieces: list[Piece], start: Array, near: float) -> int:
    """The end nearest the start, among lines that are long enough to be the path."""
    ways = ways_from_nodes(pieces)
    longest = max(piece.length for piece in pieces)
    main = {n: w for n, w in ways.items() if len(w) > 1 or len(ways[w[0][1].last]) > 1}
    main |= {n: w for n, w in ways.items() if w[0][1].length >= MINOR * longest}
    away = {node: float(np.hypot(*(w[0][1].points[0] - start))) for node, w in main.items()}
    # A loose end is a likelier start than a crossing.
    node = min(away, key=lambda n: away[n] + (len(ways[n]) > 1) * near)
    nearest = min(float(np.hypot(*(piece.points - start).T).min()) for piece in pieces)
    if nearest < LARGER * near < away[node] - nearest:
        raise NoAnswer("lines leave the start in two directions")
    return node


def _without_barb(points: Array, bits: Bits, width: float) -> Array:
    """An arrow ends at its tip. A last short leg that turns back is a barb, if it has a twin."""
    corners = cv2.approxPolyDP(points.astype(np.float32), width / 2 + 1, False)[:, 0]
    for before, tip in pairwise(corners[-4:-1]):
        way, barb = unit(tip - before), corners[-1] - tip
        if way @ barb < 0 and np.hypot(*barb) < SHORT * side_of(bits):
            twin = tip + MUCH * (2 * (way @ barb) * way - barb)
            x, y = (twin - HAIRLINE).clip(0).astype(int)
            if bits[y : y + 2 * HAIRLINE, x : x + 2 * HAIRLINE].any():
                return points[: 1 + np.hypot(*(points - tip).T).argmin()]
    return points


def _to_tip(points: Array, bits: Bits, width: float) -> Array:
    """Thinning stops short of a line's end, and in the middle of a filled arrowhead."""
    heading = unit(points[-1] - points[max(0, len(points) - 12)])
    ahead = points[-1] + heading * np.arange(1, 6 * width)[:, None]
    x, y = np.rint(ahead).astype(int).T
    height, across = bits.shape
    on = bits[y.clip(0, height - 1), x.clip(0, across - 1)]
    on &= (x >= 0) & (x < across) & (y >= 0) & (y < height)
    return np.vstack([points, ahead[: max(0, int(np.argmin(np.append(on, False)) - width / 2))]])


def joined_under_dots(bits: Bits, pair: Comparison) -> Bits:
    """Carry a line on to the middle of each disc of another colour that it runs into."""
    parts = blobs(bits)
    if len(parts) == 1 and pair.source_detail > 0.5:  # Most photos are spared the search.
        return bits
    window = window_of(bits, widest := round(SHORT * side_of(bits)))
    rough = roughness(pair.smooth[window])
    joined, ink = bits.copy(), bits[window]
    width = 2 * float(depth_inside(parts[0].bits).max())
    for plain in blobs((rough < EDGE) & ~ink, width**2 + SPECK):
        near = plain.window(reach := 2 * NEAR)
        if max(plain.bits.shape) > widest or not ink[near].any() or not is_disc(plain.filled()):
            continue
        own = plain.filled().within(ink, reach)
        ends = blobs(ink[near] & grown(own, reach - 2))
        # A line that only passes by lies along the disc, and does not end at it.
        if all(end.area < 2 * width * reach for end in ends):
            sheet, centre = np.zeros(own.shape, np.uint8), blobs(own)[0].points().mean(axis=0)
            for end in ends:
                line = np.array([[centre, end.points().mean(axis=0)]], np.int32)
                cv2.polylines(sheet, list(line), False, 1, max(1, int(width) - 1))
            joined[window][near] |= sheet.view(bool)
    return joined


def _is_scribble(bits: Bits, points: Array, width: float) -> bool:
    """Does it loop, or double back, more often than a path or a bouncing ball would?"""
    loops = len(blobs(without_holes(bits) & ~bits, width**2))
    legs = np.diff(cv2.approxPolyDP(points.astype(np.float32), LARGER * width, False)[:, 0], axis=0)
    legs = legs / np.hypot(*legs.T)[:, None].clip(1)
    return max(loops, int(((legs[1:] * legs[:-1]).sum(axis=1) < -ALIGNED).sum())) > MOST_LOOPS


def _unbroken(bits: Bits) -> Bits:
    """Thicken dashes or dots until they run together, so that a crossing is one of solid lines."""
    parts = blobs(bits)
    if len(parts) < MANY_DASHES or parts[0].area > MINOR * bits.sum():
        return bits
    away = cv2.distanceTransform((~bits).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    for radius in range(1, round(BOLD * side_of(bits))):
        if len(blobs(away <= radius)) <= len(parts) / MANY_DASHES:
            return np.asarray(away <= 1.15 * radius + 1)
    return bits


def _tidied(bits: Bits) -> Bits:
    """Without the specks and pinholes that thinning would turn into branches."""
    side, bits = side_of(bits), closed(bits, 1)
    parts = blobs(bits)
    dots = [part for part in parts if max(part.bits.shape) < BOLD * side]
    dotted = sum(dot.area for dot in dots) > LITTLE * np.count_nonzero(bits)
    for dot in dots:
        bits[dot.window()] &= ~dot.bits
        x, y = dot.points().mean(axis=0).astype(int)
        bits[y, x] |= dotted  # Only its middle is kept, for its centre line could point any way.
    for hole in blobs(without_holes(bits) & ~bits):
        if hole.area < (BOLD * side) ** 2 / 2:
            bits[hole.window()] |= hole.bits
    return bits


def follow(bits: Bits, start: Array, *, roughly: bool = False, clear: bool = True) -> Array:
    """The (x, y) pixels of the one line in a mask, from its end that is nearest `start`, which may
    be known only `roughly`. Marks that are not `clear` paint must be a neat line from there.
    """
    side, bits = side_of(bits), _tidied(_unbroken(bits))
    near = NEAR_START * side * (2 if roughly else 1)
    depth, pieces = depth_inside(bits), pieces_of(bits)
    if not pieces:
        raise NoAnswer("the mark is a closed shape, with no start or end")
    if len(pieces) > MAX_PIECES:
        raise NoAnswer("the marks are too many and too scattered to be one line")
    x, y = np.vstack([piece.points for piece in pieces]).astype(int).T
    width = 2 * float(np.median(depth[y, x]))
    is_even = (np.abs(2 * depth[y, x] - width) <= max(width / 2, 2)).mean() > MOST
    if width > WIDEST_LINE * side or not (clear or is_even):
        raise NoAnswer("the mark is a spot or an area, not a line")
    pieces = bridged(without_rings(pruned(pruned(pieces, depth), depth), side), depth)
    pieces = folded(pieces)
    trail = _trail(pieces, _starting_node(pieces, start, near), side, width)
    walked = {index for index, _ in trail}
    taken = sum(pieces[index].length for index in walked)
    if taken < max(SHORTEST_LINE * side, 3 * width):
        raise NoAnswer("the mark is a spot, not a line")
    rest = [piece.length for index, piece in enumerate(pieces) if index not in walked]
    if max(rest, default=0) > max(SHORT * side, LITTLE * taken):
        raise NoAnswer("the line forks, or there is more than one")
    points = _without_barb(np.vstack([way.points for _, way in trail]), bits, width)
    most_ink = LARGER * taken * width + (SHORT * side) ** 2 / (1 if clear else 8)
    if np.count_nonzero(bits) > most_ink or _is_scribble(bits, points, width):
        raise NoAnswer("the mark is a scribble or an area, not a line")
    points = _to_tip(_to_tip(points, bits, width)[::-1], bits, width)[::-1]
    if np.hypot(*(points[0] - start)) > 2 * near and (taken < 2 * SHORT * side or not clear):
        raise NoAnswer("no line leaves the start")
    # Averaging neighbours removes the staircase, which would make diagonals count as longer.
    points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
    return np.asarray(points + 0.5)
