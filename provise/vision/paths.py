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
LONGEST_DASH = 0.15
WIDEST = 0.055
RING_GAP = 0.3  # Of a ring's length: three quarters of a circle is still a ring.
SMALLEST_RING = 15  # Pixels around.
ROUND = 0.05  # How far a ring strays from an ellipse, as a share of its radius. A square has 0.1.
HEAD_WIDTH = 1.35  # An arrowhead's inner radius, against half the line's width.
NEAR_START = 0.07
LARGEST_DOT = 0.03
SHORTEST = 0.04
SHORTEST_ASTRAY = 0.2  # A line far from the start must be this long to be meant as the path.
TURN_COST = 0.02  # The length of line that a right-angled turn at a crossing is worth.
STRAY = 0.08  # Dots that make up less of the ink than this are specks beside a solid line.
MOSTLY_SOLID = 0.6  # So are any beside one stroke with this much of it.
MANY_DASHES = 8
WIDEST_THICKENING = 0.03  # More would fill a small loop.
LARGEST_END = 0.12  # The side of a square that holds an arrowhead and a dot at the start.
MOST_INK, MOST_DOUBTFUL_INK = 1.5, 1.45  # Against what a line of that length and width needs.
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


def _facing(one: _Piece, other: _Piece) -> list[float]:
    """How squarely each of two loose ends points at the other, as a cosine."""
    way = _unit(other.points[0] - one.points[0])
    ends = (one, -way), (other, way)
    return [
        float(end.heading @ to) if end.length > 4 else 0.7 for end, to in ends
    ]  # A dot: any way.


def _is_round(points: Array) -> bool:
    centre, axes, degrees = cv2.fitEllipse(points.astype(np.float32))
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    radii = np.hypot(*((points - centre) @ turn.T / np.clip(axes, 1, None)).T)
    return bool(radii.std() < ROUND * radii.mean())


def _is_ring(piece: _Piece, side: float) -> bool:
    """Does a line end where it began, or would it if its ends went on? Across a wide gap only a
    round one would: a way round a wall also comes back towards its start.
    """
    gap = float(np.hypot(*(piece.points[-1] - piece.points[0])))
    if gap >= RING_GAP * piece.length or piece.length < SMALLEST_RING:
        return False
    reach = max(2, min(20, len(piece.points) // 12))  # A small ring turns quickly.
    ends = (_Piece(0, 0, way.points[:reach]) for way in (piece, piece.back))
    closes = gap < LONGEST_GAP * side or _is_round(piece.points)
    return gap < 3 or (closes and min(_facing(*ends)) > 0.5)


def _has_head(end: _Piece, depth: Array) -> bool:
    """Does a line swell just before a loose end?"""
    x, y = end.points.astype(int).T
    half_widths = depth[y, x]
    usual = float(np.median(half_widths))
    return bool(half_widths[: round(8 * usual)].max() >= HEAD_WIDTH * usual + 0.5)


def _bridged(pieces: list[_Piece], depth: Array) -> list[_Piece]:
    """Join loose ends, the nearest and best aligned first. Two long lines that lie side by side,
    or meet head to head, stay two.
    """
    longest, long = LONGEST_GAP * side_of(depth), LONGEST_DASH * side_of(depth)
    ends = [ways[0][1] for ways in _leaving(pieces).values() if len(ways) == 1]
    group = {node: {node} for node in _degrees(pieces)}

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


def _without_rings(pieces: list[_Piece], side: float) -> list[_Piece]:
    """A ring that stands alone marks a place, even if it is broken, and is no part of a path."""
    degrees = _degrees(pieces)
    alone = [p for p in pieces if degrees[p.first] == degrees[p.last] == 1 + (p.first == p.last)]
    rings = [piece for piece in alone if _is_ring(piece, side)]
    if len(rings) == len(pieces):
        raise NoAnswer("the mark is a closed shape, with no start or end")
    return [piece for piece in pieces if piece not in rings]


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


def _starting_node(pieces: list[_Piece], start: Array, near: float) -> int:
    """The end nearest the start, among lines that are long enough to be the path."""
    ways = _leaving(pieces)
    longest = max(piece.length for piece in pieces)
    main = {n: w for n, w in ways.items() if len(w) > 1 or len(ways[w[0][1].last]) > 1}
    main |= {n: w for n, w in ways.items() if w[0][1].length >= 0.3 * longest}
    away = {node: float(np.hypot(*(w[0][1].points[0] - start))) for node, w in main.items()}
    # A loose end is a likelier start than a crossing.
    node = min(away, key=lambda n: away[n] + (len(ways[n]) > 1) * near)
    nearest = min(float(np.hypot(*(piece.points - start).T).min()) for piece in pieces)
    if nearest < 1.5 * near and away[node] > nearest + 1.5 * near:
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


def _to_its_goal(points: Array, depth: Array, width: float) -> Array:
    """A line that runs into a filled shape ends there, and does not turn back along its rim."""
    x, y = points.astype(int).T
    goal = len(points) // 2 + int(np.argmax(depth[y, x][len(points) // 2 :]))
    onward, came = points[-1] - points[goal], points[goal] - points[max(0, goal - 40)]
    short = length(points[goal:]) < 1.5 * LONGEST_BARB * side_of(depth)
    filled = depth[y[goal], x[goal]] > 1.5 * width
    return points[: goal + 1] if filled and short and onward @ came < 0 else points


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
    ink = sum(part.area for part in parts)
    stroke = max((part.area for part in parts if not any(part is dot for dot in dots)), default=0)
    dotted = sum(dot.area for dot in dots) > STRAY * ink and stroke < MOSTLY_SOLID * ink
    for dot in dots:
        bits[dot.window()] &= ~dot.bits
        x, y = dot.points().mean(axis=0).astype(int)
        bits[y, x] |= dotted  # Only its middle is kept, for its centre line could point any way.
    for hole in blobs(~bits)[1:]:
        if hole.area < (0.02 * side) ** 2:
            bits[hole.window()] |= hole.bits
    return bits


def follow(bits: Bits, start: Array, *, roughly: bool = False, clear: bool = True) -> Array:
    """The (x, y) pixels of the one line in a mask, from its end that is nearest `start`, which may
    be known only `roughly`. Marks that are not `clear` paint must be a neat line from there.
    """
    side, bits = side_of(bits), _tidied(_unbroken(bits))
    near = NEAR_START * side * (2 if roughly else 1)
    depth, pieces = depth_inside(bits), _pieces(bits)
    if not pieces:
        raise NoAnswer("the mark is a closed shape, with no start or end")
    if len(pieces) > MAX_PIECES:
        raise NoAnswer("the marks are too many and too scattered to be one line")
    x, y = np.vstack([piece.points for piece in pieces]).astype(int).T
    width = 2 * float(np.median(depth[y, x]))
    if width > WIDEST * side:
        raise NoAnswer("the mark is a spot or an area, not a line")
    pieces = _bridged(_without_rings(_pruned(_pruned(pieces, depth), depth), side), depth)
    pieces = _folded(pieces, 2 * LONGEST_BARB * side)
    trail = _trail(pieces, _starting_node(pieces, start, near), side, width)
    walked = {index for index, _ in trail}
    taken = sum(pieces[index].length for index in walked)
    if taken < max(SHORTEST * side, 3 * width):
        raise NoAnswer("the mark is a spot, not a line")
    rest = [piece.length for index, piece in enumerate(pieces) if index not in walked]
    if max(rest, default=0) > max(LONGEST_BARB * side, 0.1 * taken) or sum(rest) > 2 * taken:
        raise NoAnswer("the line forks, or there is more than one")
    ends = (LARGEST_END * side) ** 2 if clear else 0
    if bits.sum() > (MOST_INK if clear else MOST_DOUBTFUL_INK) * taken * width + ends:
        raise NoAnswer("the mark is a scribble or an area, not a line")
    points = np.vstack([way.points for _, way in _without_barb(trail, pieces, side)])
    if _is_ring(_Piece(0, 0, points), side):
        raise NoAnswer("the line is a loop, with no start or end")
    points = _to_its_goal(points, depth, width)
    points = _to_tip(_to_tip(points, bits, width)[::-1], bits, width)[::-1]
    if np.hypot(*(points[0] - start)) > 2 * near and (taken < SHORTEST_ASTRAY * side or not clear):
        raise NoAnswer("no line leaves the start")
    # Averaging neighbours removes the staircase, which would make diagonals count as longer.
    points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
    return np.asarray(points + 0.5)
