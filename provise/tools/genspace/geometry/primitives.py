"""The checks that rules are made of: each measures one figure and grades it from 0 to 1."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from provise.tools.genspace.geometry.axes import (
    AWAY,
    DUST,
    RIGHT,
    Body,
    Side,
    Vector,
    angle,
    on_ground,
)

Grade = Callable[[float], float]
Bodies = Sequence[Body]
Dimension = Literal["width", "height", "length"]
Way = Literal["left", "right", "closer", "farther"]

A, B, C = range(3)
SIDES: tuple[Side, ...] = ("front", "back", "left", "right")
WAYS: dict[Way, Vector] = {"left": -RIGHT, "right": RIGHT, "closer": -AWAY, "farther": AWAY}
HALF_SECTOR_DEG = 45

_ROLES = ("{a}", "{b}", "{c}")
_LIES = {"left": "left of", "right": "right of", "closer": "closer than", "farther": "farther than"}
_OPPOSITE = {"left": "right", "right": "left", "closer": "farther", "farther": "closer"}
_DEGREES, _METRES = "{figure:.0f} degrees", "{figure:.1f} metres"
_DEPTH, _FACING = frozenset({"depth"}), frozenset({"facing"})
_POSE, _SIZE = _DEPTH | _FACING, _DEPTH | {"size"}


class Named(NamedTuple):
    """A rule's objects in the order A, B, C: in the image, and in the original of an edit."""

    now: Bodies
    before: Bodies


@dataclass(frozen=True, eq=False)
class Criterion:
    figure: str
    read: Callable[[Named], float]
    grade: Grade
    needs: frozenset[str]
    missed: str  # What is wrong, where it fails: a template for `worded`, with the `figure`.
    reads_original: bool = False
    move: Vector | None = None  # How A was asked to move in the level frame.
    fewest: int = 1  # It is passed over where there are fewer objects than this.


def ramp(full: float, zero: float) -> Grade:
    """1 for an error up to `full`, falling in a line to 0 at `zero`."""

    def grade(error: float) -> float:
        share = (zero - error) / (zero - full)
        return 1.0 if share > 1 - DUST else share if share > DUST else 0.0

    return grade


def near(target: float, slack: float = 1 / 3) -> Grade:
    """1 within `slack` of the target, as a share of it, and 0 at twice that, on either side."""
    return lambda measured: ramp(slack, 2 * slack)(abs(measured / target - 1))


def exceeds_by(share: float) -> Grade:
    """For a ratio. Its excess over 1 is graded, so equals fail."""
    return lambda ratio: near(share)(ratio - 1)


def under(limit: float) -> Grade:
    return lambda error: float(error < limit - DUST)


def _positive(lead: float) -> float:
    return float(lead > DUST)


def _offset(bodies: Bodies, start: int, end: int) -> Vector:
    return bodies[end].position - bodies[start].position


def _bearing(bodies: Bodies, anchor: int, other: int, side: Side) -> float:
    """Degrees, on the ground, from one of the anchor's sides to the other object."""
    return angle(on_ground(_offset(bodies, anchor, other)), on_ground(bodies[anchor].normal(side)))


def _range(body: Body) -> float:
    return math.hypot(*body.position)


def _volume(body: Body) -> float:
    return math.prod(map(body.extent, ("width", "height", "length")))


def anchor_of(count: int) -> int:
    """The object that a group is seen around: C of three, and otherwise A."""
    return C if count == 3 else A


def view(side: Side, grade: Grade) -> Criterion:
    """The anchor turns this side to the camera."""

    def read(named: Named) -> float:
        return angle(named.now[anchor_of(len(named.now))].normal(side), -AWAY)

    missed = f"the camera sees {{anchor}} from {_DEGREES} off its {side}, and should see that side"
    return Criterion("view_error_deg", read, grade, _FACING, missed)


def heading(side: Side, grade: Grade) -> Criterion:
    """A's front looks the way that this side of B does."""

    def read(named: Named) -> float:
        return angle(named.now[A].normal("front"), named.now[B].normal(side))

    missed = f"{{a}} faces {_DEGREES} away from the way that it should, against {{b}}"
    return Criterion("heading_error_deg", read, grade, _FACING, missed)


def sideways(anchor: int, other: int, grade: Grade) -> Criterion:
    """The other object is abreast of the anchor, on either hand."""

    def read(named: Named) -> float:
        return min(_bearing(named.now, anchor, other, side) for side in ("left", "right"))

    missed = f"{_ROLES[other]} is {_DEGREES} off being side by side with {_ROLES[anchor]}"
    return Criterion("sideways_error_deg", read, grade, _POSE, missed)


def bearing(side: Side, grade: Grade) -> Criterion:
    """On the ground, A is off this side of B."""
    missed = f"{{a}} is {_DEGREES} away from being straight off the {side} of {{b}}"
    return Criterion(
        "bearing_error_deg", lambda named: _bearing(named.now, B, A, side), grade, _POSE, missed
    )


def direction(side: Side, grade: Grade) -> Criterion:
    """In three dimensions, B is off this side of A."""

    def read(named: Named) -> float:
        return angle(_offset(named.now, A, B), named.now[A].normal(side))

    missed = f"{{b}} is {_DEGREES} away from being straight off the {side} of {{a}}"
    return Criterion("direction_error_deg", read, grade, _POSE, missed)


def lies(subject: int, way: Way, other: int) -> Criterion:
    """The subject lies this way from the other, along one of the level frame's axes."""

    def read(named: Named) -> float:
        return float(_offset(named.now, other, subject) @ WAYS[way])

    needs = frozenset[str]() if way in ("left", "right") else _DEPTH
    return Criterion(f"{way}_by_m", read, _positive, needs, _wrong_way(subject, way, other))


def _wrong_way(subject: int, way: Way, other: int) -> str:
    return f"{_ROLES[subject]} is {_LIES[_OPPOSITE[way]]} {_ROLES[other]}, and should be {way}"


def ranges(way: Way) -> Criterion:
    """In a straight line from the camera, A is closer or farther than B."""

    def read(named: Named) -> float:
        return (_range(named.now[A]) - _range(named.now[B])) * (1 if way == "farther" else -1)

    return Criterion(f"{way}_by_m", read, _positive, _DEPTH, _wrong_way(A, way, B))


def apart(grade: Grade) -> Criterion:
    def read(named: Named) -> float:
        return math.hypot(*_offset(named.now, A, B))

    return Criterion("distance_m", read, grade, _DEPTH, f"{{a}} and {{b}} are {_METRES} apart")


def from_camera(grade: Grade) -> Criterion:
    missed = f"{{a}} is {_METRES} from the camera"
    return Criterion("distance_m", lambda named: _range(named.now[A]), grade, _DEPTH, missed)


def volumes_differ(share: float) -> Criterion:
    """The larger of two has this share more volume."""

    def read(named: Named) -> float:
        smaller, larger = sorted(map(_volume, named.now))
        return larger / smaller

    missed = "one has {figure:.2f} times the volume of the other"
    return Criterion("volume_ratio", read, exceeds_by(share), _SIZE, missed)


def sizes_differ(dimension: Dimension, metres: float) -> Criterion:
    def read(named: Named) -> float:
        one, other = (body.extent(dimension) for body in named.now)
        return abs(one - other)

    missed = f"the two differ in {dimension} by {_METRES}"
    return Criterion(f"{dimension}_difference_m", read, near(metres), _SIZE, missed)


def volume_grows(share: float) -> Criterion:
    def read(named: Named) -> float:
        return _volume(named.now[A]) / _volume(named.before[A])

    missed = "{a} has {figure:.2f} times its former volume"
    return Criterion("volume_ratio", read, exceeds_by(share), _SIZE, missed, reads_original=True)


def size_grows(dimension: Dimension, metres: float) -> Criterion:
    def read(named: Named) -> float:
        now, before = (bodies[A].extent(dimension) for bodies in named)
        return now - before

    figure = f"{dimension}_increase_m"
    missed = f"the {dimension} of {{a}} changed by {_METRES}"
    return Criterion(figure, read, near(metres), _SIZE, missed, reads_original=True)


def moves(way: Way, metres: float) -> Criterion:
    """As the camera sees it, A has moved this way. Movement along other axes is not counted."""

    def read(named: Named) -> float:
        return float((named.now[A].position - named.before[A].position) @ WAYS[way])

    figure, move = f"moved_{way}_m", WAYS[way] * metres
    missed = f"in the camera's view, {{a}} moved {way} by {_METRES}"
    return Criterion(figure, read, near(metres), _DEPTH, missed, reads_original=True, move=move)


def layout(nth: int, grade: Grade) -> Criterion:
    """The nth object besides the anchor was already in the quarter around it where it is now."""

    def read(named: Named) -> float:
        anchor = anchor_of(len(named.now))
        other = [index for index in range(len(named.now)) if index != anchor][nth - 1]
        outside = [
            max(0.0, _bearing(named.before, anchor, other, side) - HALF_SECTOR_DEG)
            for side in SIDES
            if _bearing(named.now, anchor, other, side) <= HALF_SECTOR_DEG + DUST
        ]
        return min(outside, default=180.0)

    figure = f"layout_{nth}_error_deg"
    missed = "the objects no longer stand where they did around {anchor}"
    return Criterion(figure, read, grade, _POSE, missed, reads_original=True, fewest=nth + 1)
