"""A drawn line as pieces between its ends and crossings, with its stubs cut and gaps bridged."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.amounts import HAIRLINE, LARGER, MINOR, NEAR, SHORT, SMALLEST_SHAPE
from provise.vision.arrays import Array, Bits, side_of

ALIGNED = 0.85  # The cosine between two ways that a hand meant to be one.
ROUND = 0.05  # How far a ring strays from an ellipse, as a share of its radius. A square has 0.1.

Pixel = tuple[int, int]
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


def length(points: Array) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def evenly(points: Array, count: int) -> Array:
    """`count` points at equal steps along a line."""
    along = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    stops = np.linspace(0, along[-1], count)
    return np.stack([np.interp(stops, along, axis) for axis in points.T], axis=1)


def unit(vector: Array) -> Array:
    return np.asarray(vector / max(float(np.hypot(*vector)), 1e-9))


@dataclass(frozen=True, eq=False)
class Piece:
    """A stretch of line between two nodes, which are ends or crossings."""

    first: int
    last: int
    points: Array

    @cached_property
    def length(self) -> float:
        return length(self.points)

    @cached_property
    def heading(self) -> Array:
        """The way it leaves its first node, judged beyond the bend that a crossing gives it."""
        return unit(self.points[min(20, len(self.points) - 1)] - self.points[0])

    @cached_property
    def bearing(self) -> Array:
        """The way it leaves its first node, judged from farther off: thick legs part slowly."""
        return unit(self.points[min(70, len(self.points) - 1)] - self.points[0])

    @cached_property
    def back(self) -> "Piece":
        return Piece(self.last, self.first, self.points[::-1])


@cache
def _steps(*inked: bool) -> list[Pixel]:
    """To the inked neighbours. A diagonal that two straight steps make would look like a fork."""
    steps = [(x, y) for x, y in _AROUND[list(inked)].tolist()]
    return [(x, y) for x, y in steps if not (x and y and {(x, 0), (0, y)} & {*steps})]


def pieces_of(bits: Bits) -> list[Piece]:
    """Thin a mask to its centre lines, and cut them at each end and crossing."""
    from skimage.morphology import skeletonize

    left, top, width, height = cv2.boundingRect(bits.view(np.uint8))
    thin = skeletonize(np.pad(bits[top : top + height, left : left + width], 1))
    places = np.column_stack(np.divmod(np.flatnonzero(thin.T), len(thin)))
    patterns = thin[places[:, 1:] + _AROUND[:, 1], places[:, :1] + _AROUND[:, 0]]
    pixels = zip(np.add(places, (left - 1, top - 1)).tolist(), patterns.tolist(), strict=True)
    links = {(x, y): [(x + i, y + j) for i, j in _steps(*inked)] for (x, y), inked in pixels}
    nodes = {p: n for n, p in enumerate(p for p, near in links.items() if len(near) != 2)}
    # A dot is a piece with two ends in one place.
    pieces = [Piece(n, -n - 1, np.array([p, p], float)) for p, n in nodes.items() if not links[p]]
    walked: set[tuple[Pixel, Pixel]] = set()
    for start in nodes:
        for step in links[start]:
            if (start, step) not in walked:
                run = [start, step]
                while run[-1] not in nodes:
                    one, other = links[run[-1]]
                    run.append(other if one == run[-2] else one)
                walked.add((run[-1], run[-2]))
                pieces.append(Piece(nodes[start], nodes[run[-1]], np.array(run, float)))
    return pieces


def node_degrees(pieces: list[Piece]) -> Counter[int]:
    return Counter(node for piece in pieces for node in (piece.first, piece.last))


def ways_from_nodes(pieces: list[Piece]) -> dict[int, list[tuple[int, Piece]]]:
    """For each node, the pieces that leave it, each with its index."""
    ways: dict[int, list[tuple[int, Piece]]] = {}
    for index, piece in enumerate(pieces):
        for way in (piece, piece.back):
            ways.setdefault(way.first, []).append((index, way))
    return ways


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Make one piece of any two that meet where no other does."""
    for ways in ways_from_nodes(pieces).values():
        if len(ways) == 2 and ways[0][0] != ways[1][0]:
            (i, one), (j, other) = ways
            whole = Piece(one.last, other.last, np.vstack([one.back.points, other.points[1:]]))
            return _joined([p for n, p in enumerate(pieces) if n not in (i, j)] + [whole])
    return pieces


def _is_stub(way: Piece, ways: list[tuple[int, Piece]]) -> bool:
    """At a sharp bounce the two legs merge, and leave a stub that points away from both."""
    legs = [leg for _, leg in ways if leg is not way and leg.length > 2 * way.length]
    return len(ways) == 3 and sum(way.bearing @ leg.bearing < -ALIGNED for leg in legs) == 2


def pruned(pieces: list[Piece], depth: Array) -> list[Piece]:
    """Drop the whiskers that thinning leaves at a bump, a blunt end or a filled arrowhead."""
    degrees = node_degrees(pieces)
    whiskers = set()
    for ways in ways_from_nodes(pieces).values():
        x, y = ways[0][1].points[0].astype(int)
        loose = [
            (way.length, index)
            for index, way in ways
            if (degrees[way.last] == 1 or way.last == way.first) and not _is_stub(way, ways)
        ]
        short = sorted((size, i) for size, i in loose if size < 2.5 * depth[y, x] + 2)
        if len(ways) > 2:
            whiskers |= {i for _, i in short[: len(ways) - 1]}
    return _joined([piece for index, piece in enumerate(pieces) if index not in whiskers])


def _facing(one: Piece, other: Piece) -> list[float]:
    """How squarely each of two loose ends points at the other, as a cosine."""
    way = unit(other.points[0] - one.points[0])
    ends = (one, -way), (other, way)
    # A dot may point any way.
    return [float(end.heading @ to) if end.length > NEAR else 0.5**0.5 for end, to in ends]


def _is_round(points: Array) -> bool:
    centre, axes, degrees = cv2.fitEllipse(points.astype(np.float32))
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    radii = np.hypot(*((points - centre) @ turn.T / np.clip(axes, 1, None)).T)
    return bool(radii.std() < ROUND * radii.mean())


def is_ring(piece: Piece, side: float) -> bool:
    """Does a line end where it began, or would it if its ends went on? Across a wide gap only a
    round one would: a way round a wall also comes back towards its start.
    """
    gap = float(np.hypot(*(piece.points[-1] - piece.points[0])))
    if gap >= MINOR * piece.length or piece.length < np.pi * SMALLEST_SHAPE:
        return False
    reach = max(2, min(20, len(piece.points) // 12))  # A small ring turns quickly.
    ends = (Piece(0, 0, way.points[:reach]) for way in (piece, piece.back))
    closes = gap < SHORT * side or _is_round(piece.points)
    return gap < HAIRLINE or (closes and min(_facing(*ends)) > 0.5)


def _has_head(end: Piece, depth: Array) -> bool:
    """Does a line swell just before a loose end?"""
    x, y = end.points.astype(int).T
    half_widths = depth[y, x]
    usual = float(np.median(half_widths))
    return bool(half_widths[: round(8 * usual)].max() >= LARGER * usual)


def bridged(pieces: list[Piece], depth: Array) -> list[Piece]:
    """Join loose ends, the nearest and best aligned first. Two long lines that lie side by side,
    or meet head to head, stay two.
    """
    longest, long = SHORT * side_of(depth), LARGER * SHORT * side_of(depth)
    ends = [ways[0][1] for ways in ways_from_nodes(pieces).values() if len(ways) == 1]
    group = {node: {node} for node in node_degrees(pieces)}

    def merge(one: int, other: int) -> None:
        both = group[one] | group[other]
        group.update(dict.fromkeys(both, both))

    for piece in pieces:
        merge(piece.first, piece.last)
    offers = []
    for one, other in combinations(ends, 2):
        if (size := float(np.hypot(*(other.points[0] - one.points[0])))) <= longest:
            facing = _facing(one, other)
            two_lines = min(one.length, other.length) > long and (
                (sum(facing) < 0.5 and size > longest / 5)
                or (_has_head(one, depth) and _has_head(other, depth))
            )
            if not two_lines:
                offers.append((size * (1 + 1.5 * (2 - sum(facing))), min(facing), one, other))
    bridges, taken = [], set[int]()
    for _, facing_least, one, other in sorted(offers, key=lambda offer: offer[0]):
        apart = group[one.first] is not group[other.first]
        free = not taken & {one.first, other.first}
        if free and (apart or facing_least > ALIGNED):
            taken |= {one.first, other.first}
            merge(one.first, other.first)
            steps = 2 + int(np.hypot(*(other.points[0] - one.points[0])))
            line = np.linspace(one.points[0], other.points[0], steps)
            bridges.append(Piece(one.first, other.first, line))
    return _joined(pieces + bridges)


def without_rings(pieces: list[Piece], side: float) -> list[Piece]:
    """A ring that stands alone marks a place, even if it is broken, and is no part of a path."""
    degrees = node_degrees(pieces)
    alone = [p for p in pieces if degrees[p.first] == degrees[p.last] == 1 + (p.first == p.last)]
    rings = [piece for piece in alone if is_ring(piece, side)]
    if len(rings) == len(pieces):
        raise NoAnswer("the mark is a closed shape, with no start or end")
    return [piece for piece in pieces if piece not in rings]


def folded(pieces: list[Piece]) -> list[Piece]:
    """Make the stub of each sharp bounce part of the line, out and back."""
    leaving = ways_from_nodes(pieces)
    for ways in (ways for ways in leaving.values() if len(ways) == 3):
        for (i, stub), (j, one) in zip(ways, ways[1:] + ways[:1], strict=True):
            if len(leaving[stub.last]) == 1 and _is_stub(stub, ways):
                points = np.vstack([stub.points, stub.back.points, one.points])
                rest = [piece for n, piece in enumerate(pieces) if n not in (i, j)]
                return folded(_joined([*rest, Piece(one.first, one.last, points)]))
    return pieces
