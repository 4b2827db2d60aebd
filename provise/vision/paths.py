"""Follow a drawn line from its start to its end, through crossings, gaps and an arrowhead."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np

from provise.core.errors import NoAnswer
from provise.vision.arrays import Array, Bits, closed, depth_inside, side_of
from provise.vision.shapes import blobs

# Lengths are shares of the image's side.
LONGEST_GAP = 0.1  # Between dashes, or where the line passes behind something.
LONGEST_BARB = 0.11  # A branch that is longer is a second path, and no arrowhead.
NEAR_START = 0.07
LARGEST_DOT = 0.03
SHORTEST = 0.04
SHORTEST_ASTRAY = 0.2  # A line far from the start must be this long to be meant as the path.
TURN_COST = 0.02  # The length of line that a right-angled turn at a crossing is worth.
STRAY = 0.08  # Dots that make up less of the ink than this are specks beside a solid line.
MANY_DASHES = 8
WIDEST_THICKENING = 0.03  # More would fill a small loop.
MAX_PIECES = 200
MAX_TRIALS = 5_000

Pixel = tuple[int, int]
_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def length(points: Array) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def evenly(points: Array, count: int) -> Array:
    """`count` points at equal steps along a line."""
    along = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    stops = np.linspace(0, along[-1], count)
    return np.stack([np.interp(stops, along, axis) for axis in points.T], axis=1)


def _unit(vector: Array) -> Array:
    return np.asarray(vector / max(float(np.hypot(*vector)), 1e-9))


@dataclass(frozen=True, eq=False)
class _Piece:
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
        return _unit(self.points[min(20, len(self.points) - 1)] - self.points[0])

    @cached_property
    def bearing(self) -> Array:
        """The way it leaves its first node, judged from farther off: thick legs part slowly."""
        return _unit(self.points[min(70, len(self.points) - 1)] - self.points[0])

    @cached_property
    def back(self) -> "_Piece":
        return _Piece(self.last, self.first, self.points[::-1])


def _pieces(bits: Bits) -> list[_Piece]:
    """Thin a mask to its centre lines, and cut them at each end and crossing."""
    from skimage.morphology import skeletonize

    left, top, width, height = cv2.boundingRect(bits.view(np.uint8))
    thin = skeletonize(np.pad(bits[top : top + height, left : left + width], 1))
    pixels = {(x + left - 1, y + top - 1) for y, x in np.argwhere(thin).tolist()}

    def beside(x: int, y: int) -> list[Pixel]:
        # A diagonal step that can be made as two straight ones would look like a fork.
        return [
            (x + i, y + j)
            for i, j in _AROUND
            if (x + i, y + j) in pixels
            and not (i and j and ((x + i, y) in pixels or (x, y + j) in pixels))
        ]

    links = {pixel: beside(*pixel) for pixel in sorted(pixels)}
    nodes = {p: n for n, p in enumerate(p for p, near in links.items() if len(near) != 2)}
    # A dot is a piece with two ends in one place.
    pieces = [_Piece(n, -n - 1, np.array([p, p], float)) for p, n in nodes.items() if not links[p]]
    walked: set[tuple[Pixel, Pixel]] = set()
    for start in nodes:
        for step in links[start]:
            if (start, step) not in walked:
                run = [start, step]
                while run[-1] not in nodes:
                    run.append(next(p for p in links[run[-1]] if p != run[-2]))
                walked.add((run[-1], run[-2]))
                pieces.append(_Piece(nodes[start], nodes[run[-1]], np.array(run, float)))
    return pieces


def _degrees(pieces: list[_Piece]) -> Counter[int]:
    return Counter(node for piece in pieces for node in (piece.first, piece.last))


def _leaving(pieces: list[_Piece]) -> dict[int, list[tuple[int, _Piece]]]:
    """For each node, the pieces that leave it, each with its index."""
    ways: dict[int, list[tuple[int, _Piece]]] = {}
    for index, piece in enumerate(pieces):
        for way in (piece, piece.back):
            ways.setdefault(way.first, []).append((index, way))
    return ways


def _joined(pieces: list[_Piece]) -> list[_Piece]:
    """Make one piece of any two that meet where no other does."""
    for ways in _leaving(pieces).values():
        if len(ways) == 2 and ways[0][0] != ways[1][0]:
            (i, one), (j, other) = ways
            whole = _Piece(one.last, other.last, np.vstack([one.back.points, other.points[1:]]))
            return _joined([p for n, p in enumerate(pieces) if n not in (i, j)] + [whole])
    return pieces


def _is_stub(way: _Piece, ways: list[tuple[int, _Piece]]) -> bool:
    """At a sharp bounce the two legs merge, and leave a stub that points away from both."""
    legs = [leg for _, leg in ways if leg is not way and leg.length > 2 * way.length]
    return len(ways) == 3 and sum(way.bearing @ leg.bearing < -0.85 for leg in legs) == 2


def _pruned(pieces: list[_Piece], depth: Array) -> list[_Piece]:
    """Drop the whiskers that thinning leaves at a bump, a blunt end or a filled arrowhead."""
    degrees = _degrees(pieces)
    whiskers = set()
    for ways in _leaving(pieces).values():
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


def _bridged(pieces: list[_Piece], longest: float) -> list[_Piece]:
    """Join loose ends, the nearest and best aligned first."""
    ends = [ways[0][1] for ways in _leaving(pieces).values() if len(ways) == 1]
    group = {node: {node} for node in _degrees(pieces)}

    def merge(one: int, other: int) -> None:
        both = group[one] | group[other]
        group.update(dict.fromkeys(both, both))

    for piece in pieces:
        merge(piece.first, piece.last)
    offers = []
    for one, other in combinations(ends, 2):
        gap = other.points[0] - one.points[0]
        if (size := float(np.hypot(*gap))) <= longest:
            facing = [
                float(end.heading @ way) if end.length > 4 else 0.7  # A dot faces any way.
                for end, way in ((one, -_unit(gap)), (other, _unit(gap)))
            ]
            offers.append((size * (1 + 1.5 * (2 - sum(facing))), min(facing), one, other))
    bridges, taken = [], set[int]()
    for cost, facing_least, one, other in sorted(offers, key=lambda offer: offer[0]):
        apart = group[one.first] is not group[other.first]
        free = not taken & {one.first, other.first}
        if free and cost < 2 * longest and (apart or facing_least > 0.85):
            taken |= {one.first, other.first}
            merge(one.first, other.first)
            steps = 2 + int(np.hypot(*(other.points[0] - one.points[0])))
            line = np.linspace(one.points[0], other.points[0], steps)
            bridges.append(_Piece(one.first, other.first, line))
    return _joined(pieces + bridges)


def _folded(pieces: list[_Piece], longest: float) -> list[_Piece]:
    """Make the stub of each sharp bounce part of the line, out and back."""
    leaving = _leaving(pieces)
    for ways in (ways for ways in leaving.values() if len(ways) == 3):
        for (i, stub), (j, one) in zip(ways, ways[1:] + ways[:1], strict=True):
            if len(leaving[stub.last]) == 1 and stub.length < longest and _is_stub(stub, ways):
                points = np.vstack([stub.points, stub.back.points, one.points])
                rest = [piece for n, piece in enumerate(pieces) if n not in (i, j)]
                return _folded(_joined([*rest, _Piece(one.first, one.last, points)]), longest)
    return pieces


def _trail(pieces: list[_Piece], start: int, side: float, width: float) -> list[tuple[int, _Piece]]:
    """The walk from a node that covers most of the line with the least turning at crossings."""
    leaving = _leaving(pieces)
    # Lines that cross at a shallow angle share a stretch. It is walked twice, and either way.
    shared = {
        index
        for index, piece in enumerate(pieces)
        if piece.length < 14 * width
        and min(len(leaving[piece.first]), len(leaving[piece.last])) > 2
    }
    best: tuple[float, list[tuple[int, _Piece]]] = (0.0, [])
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


def _starting_node(pieces: list[_Piece], start: Array, side: float) -> int:
    """The end nearest the start, among lines that are long enough to be the path."""
    ways = _leaving(pieces)
    longest = max(piece.length for piece in pieces)
    main = {n: w for n, w in ways.items() if len(w) > 1 or len(ways[w[0][1].last]) > 1}
    main |= {n: w for n, w in ways.items() if w[0][1].length >= 0.3 * longest}
    away = {node: float(np.hypot(*(w[0][1].points[0] - start))) for node, w in main.items()}
    # A loose end is a likelier start than a crossing.
    node = min(away, key=lambda n: away[n] + (len(ways[n]) > 1) * NEAR_START * side)
    nearest = min(float(np.hypot(*(piece.points - start).T).min()) for piece in pieces)
    if nearest < 1.5 * NEAR_START * side and away[node] > nearest + 1.5 * NEAR_START * side:
        raise NoAnswer("lines leave the start in two directions")
    return node


def _without_barb(
    trail: list[tuple[int, _Piece]], pieces: list[_Piece], side: float
) -> list[tuple[int, _Piece]]:
    """An arrow ends at its tip: do not turn back along one side of the head."""
    if len(trail) > 1:
        before, last = trail[-2][1], trail[-1][1]
        backwards = float(before.back.heading @ last.heading) > 0
        if backwards and last.length < LONGEST_BARB * side and _degrees(pieces)[last.last] == 1:
            return trail[:-1]
    return trail


def _to_tip(points: Array, bits: Bits, width: float) -> Array:
    """Thinning stops short of a line's end, and in the middle of a filled arrowhead."""
    heading = _unit(points[-1] - points[max(0, len(points) - 12)])
    ahead = points[-1] + heading * np.arange(1, 6 * width)[:, None]
    x, y = np.rint(ahead).astype(int).T
    height, across = bits.shape
    on = bits[y.clip(0, height - 1), x.clip(0, across - 1)]
    on &= (x >= 0) & (x < across) & (y >= 0) & (y < height)
    return np.vstack([points, ahead[: max(0, int(np.argmin(np.append(on, False)) - width / 2))]])


def _unbroken(bits: Bits) -> Bits:
    """Thicken dashes or dots until they run together, so that a crossing is one of solid lines."""
    parts = blobs(bits)
    if len(parts) < MANY_DASHES or parts[0].area > 0.3 * bits.sum():
        return bits
    away = cv2.distanceTransform((~bits).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    for radius in range(1, round(WIDEST_THICKENING * side_of(bits))):
        if len(blobs(away <= radius)) <= len(parts) / MANY_DASHES:
            return np.asarray(away <= 1.15 * radius + 1)
    return bits


def _tidied(bits: Bits) -> Bits:
    """Without the specks and pinholes that thinning would turn into branches."""
    side, bits = side_of(bits), closed(bits, 1)
    parts = blobs(bits)
    dots = [part for part in parts if max(part.bits.shape) < LARGEST_DOT * side]
    dotted = sum(dot.area for dot in dots) > STRAY * sum(part.area for part in parts)
    for dot in dots:
        bits[dot.window()] &= ~dot.bits
        x, y = dot.points().mean(axis=0).astype(int)
        bits[y, x] |= dotted  # Only its middle is kept, for its centre line could point any way.
    for hole in blobs(~bits)[1:]:
        if hole.area < (0.02 * side) ** 2:
            bits[hole.window()] |= hole.bits
    return bits


def follow(bits: Bits, start: Array) -> Array:
    """The (x, y) pixels of the one line in a mask, from its end that is nearest `start`."""
    side, bits = side_of(bits), _tidied(_unbroken(bits))
    depth, pieces = depth_inside(bits), _pieces(bits)
    if not pieces:
        raise NoAnswer("the mark is a closed shape, with no start or end")
    if len(pieces) > MAX_PIECES:
        raise NoAnswer("the marks are too many and too scattered to be one line")
    x, y = np.vstack([piece.points for piece in pieces]).astype(int).T
    width = 2 * float(np.median(depth[y, x]))
    pieces = _bridged(_pruned(_pruned(pieces, depth), depth), LONGEST_GAP * side)
    pieces = _folded(pieces, 2 * LONGEST_BARB * side)
    trail = _trail(pieces, _starting_node(pieces, start, side), side, width)
    walked = {index for index, _ in trail}
    taken = sum(pieces[index].length for index in walked)
    if taken < max(SHORTEST * side, 3 * width):
        raise NoAnswer("the mark is a spot, not a line")
    rest = [piece.length for index, piece in enumerate(pieces) if index not in walked]
    if max(rest, default=0) > max(LONGEST_BARB * side, 0.1 * taken) or sum(rest) > 2 * taken:
        raise NoAnswer("the line forks, or there is more than one")
    points = np.vstack([way.points for _, way in _without_barb(trail, pieces, side)])
    points = _to_tip(_to_tip(points, bits, width)[::-1], bits, width)[::-1]
    if np.hypot(*(points[0] - start)) > 2 * NEAR_START * side and taken < SHORTEST_ASTRAY * side:
        raise NoAnswer("no line leaves the start")
    # Averaging neighbours removes the staircase, which would make diagonals count as longer.
    points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
    return np.asarray(points + 0.5)
