"""GenSpace's 72 task types: what each asks for, and the checks whose product is its score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from provise.core.errors import InputError
from provise.tools.genspace.geometry import primitives as check
from provise.tools.genspace.geometry.axes import Side
from provise.tools.genspace.geometry.phrasing import metres, worded
from provise.tools.genspace.geometry.primitives import (
    SIDES,
    A,
    B,
    Criterion,
    Dimension,
    Way,
    near,
    ramp,
    under,
)

EDIT = "edit_"  # Before a sub-domain, it names that sub-domain's editing task.
SUB_DOMAINS = (
    "camera_pose",
    "object_pose",
    "complex_pose",
    "egocentric",
    "allocentric",
    "intrinsic",
    "object_size",
    "object_distance",
    "camera_distance",
)


def class_of(name: str) -> str:
    """A name as it is compared: case and spacing do not count."""
    return " ".join(name.casefold().split())


@dataclass(frozen=True)
class Rule:
    """One task type. It takes as many names as one of `counts`, in the order A, B, C."""

    key: str
    sub_domain: str
    counts: tuple[int, ...]
    template: str = field(repr=False)
    checks: tuple[Criterion, ...] = field(repr=False)

    @property
    def editing(self) -> bool:
        return not self.key.startswith("t2i/")

    @property
    def task(self) -> str:
        return EDIT + self.sub_domain if self.editing else self.sub_domain

    @property
    def alike(self) -> bool:
        """Whether its two objects are of one class, which is then named twice."""
        return self.sub_domain == "object_size" and not self.editing

    @property
    def needs(self) -> frozenset[str]:
        """Which of "depth", "size" and "facing" a scene must give."""
        return frozenset().union(*(each.needs for each in self.checks))

    @property
    def reads_original(self) -> bool:
        return any(each.reads_original for each in self.checks)

    def check_names(self, names: Sequence[str]) -> None:
        if isinstance(names, str) or len(names) not in self.counts or not all(map(class_of, names)):
            counts = " or ".join(map(str, self.counts))
            raise InputError(f"{self.key} takes a list of {counts} object name(s), not {names!r}")

    def instruction(self, names: Sequence[str]) -> str:
        """The text-to-image prompt, or the editing instruction."""
        self.check_names(names)
        if self.alike and class_of(names[A]) != class_of(names[B]):
            raise InputError(f"{self.key} takes one class named twice, not {names!r}")
        return worded(self.template, names)

    def hints(self, names: Sequence[str]) -> dict[str, JsonValue]:
        return {"sub_domain": self.sub_domain, "rule": self.key, "objects": list(names)}


_Row = tuple[str, tuple[int, ...], str, tuple[Criterion, ...]]
_ONE, _TWO = (1,), (2,)

# The sets list the sides in two orders.
_BACK_LAST: tuple[Side, ...] = ("front", "left", "right", "back")
_OFF: dict[Side, str] = {
    "front": "directly in front of",
    "back": "directly behind",
    "left": "directly to the left of",
    "right": "directly to the right of",
}
_TURNED: dict[Side, str] = {
    "front": "it faces the camera",
    "back": "it faces away from the camera",
    "left": "it shows its own left side and faces the left of the picture",
    "right": "it shows its own right side and faces the right of the picture",
}
_LIES: dict[Way, str] = {
    "closer": "closer to the camera than {other}",
    "farther": "farther from the camera than {other}",
    "left": "to the left of {other}, from the camera's point of view",
    "right": "to the right of {other}, from the camera's point of view",
}
_MOVES: dict[Way, str] = {
    "closer": "closer to the camera",
    "farther": "farther from the camera",
    "left": "to the left, from the camera's point of view",
    "right": "to the right, from the camera's point of view",
}
_MORE: dict[Dimension, str] = {
    "height": "taller",
    "length": "longer from front to back",
    "width": "wider from side to side",
}
# Wording, and the side of B that A's front follows.
_ABREAST: dict[str, Side] = {
    "side by side, facing the same way": "front",
    "side by side, facing opposite ways": "back",
}
# Wording, and the side of B that A is off.
_IN_LINE: dict[str, Side] = {
    "face to face, each facing the other": "front",
    "back to back, each facing away from the other": "back",
}
_OWN_VIEW = "from {a}'s own point of view"
_MORE_VOLUME = 0.2
_STEP_M = 1


def _lateral(side: Side) -> bool:
    return side in ("left", "right")


def _viewpoint(side: Side) -> str:
    if _lateral(side):
        return f"at {{anchor}}'s own {side} side, so that {{anchor}} faces the picture's {side}"
    return f"{_OFF[side]} {{anchor}}, looking at its {side}"


def _generated_poses() -> Iterator[_Row]:
    grades = {side: ramp(30, 60) if _lateral(side) else ramp(15, 45) for side in SIDES}
    centred = "A photo of {A} in the centre of the picture"
    for side in SIDES:
        text = f"{centred}. The camera is placed {_viewpoint(side)}."
        yield "camera_pose", _ONE, text, (check.view(side, grades[side]),)
    for side in SIDES:
        text = f"{centred}, turned so that {_TURNED[side]}."
        yield "object_pose", _ONE, text, (check.view(side, grades[side]),)
    strict = ramp(30, 45)
    for words, side in _ABREAST.items():
        checks = check.sideways(B, A, strict), check.heading(side, strict)
        yield "intrinsic", _TWO, f"A photo of {{A}} and {{B}} {words}.", checks
    for words, side in _IN_LINE.items():
        checks = check.bearing(side, strict), check.heading("back", strict)
        yield "intrinsic", _TWO, f"A photo of {{A}} and {{B}} {words}.", checks
    for side in SIDES:
        text = f"A photo of {{A}} and {{B}}, with {{b}} {_OFF[side]} {{a}}, {_OWN_VIEW}."
        yield "allocentric", _TWO, text, (check.direction(side, grades[side]),)
    for way, words in _LIES.items():
        text = "A photo of {A} and {B}, with {a} " + words.format(other="{b}") + "."
        order = check.lies(A, way, B) if way in ("left", "right") else check.ranges(way)
        yield "egocentric", _TWO, text, (order,)


def _generated_measures() -> Iterator[_Row]:
    for gap in (0.5, 1, 1.5, 2):
        text = f"A photo of {{A}} and {{B}}, with their centres {metres(gap)} apart."
        yield "object_distance", _TWO, text, (check.apart(near(gap)),)
    for gap, slack in ((1, 1 / 3), (2, 1 / 3), (3, 0.3), (4, 0.2)):
        text = f"A photo of {{A}}, taken with the camera {metres(gap)} away from it."
        yield "camera_distance", _ONE, text, (check.from_camera(near(gap, slack)),)
    # From straight ahead, a length cannot be seen.
    pair = "A photo of {A} and a second {noun}, both in three-quarter view. One is"
    text = f"{pair} {_MORE_VOLUME:.0%} larger in volume than the other."
    yield "object_size", _TWO, text, (check.volumes_differ(_MORE_VOLUME),)
    for dimension, gap in zip(_MORE, (0.2, 0.5, 0.3), strict=True):
        text = f"{pair} {metres(gap)} {_MORE[dimension]} than the other."
        yield "object_size", _TWO, text, (check.sizes_differ(dimension, gap),)


def _generated_groups() -> Iterator[_Row]:
    strict = ramp(30, 45)
    abreast = check.sideways(A, B, strict), check.heading("front", strict)
    for side in _BACK_LAST:
        text = (
            "A photo of {A} and {B} side by side, facing the same way. "
            f"The camera is placed {_viewpoint(side)}."
        )
        seen = check.view(side, ramp(30, 60) if _lateral(side) else strict)
        yield "complex_pose", _TWO, text, (*abreast, seen)


def _edited_poses() -> Iterator[_Row]:
    loose = ramp(30, 75)
    for side in _BACK_LAST:
        text = f"Place the camera {_viewpoint(side)}."
        yield "camera_pose", _ONE, text, (check.view(side, loose),)
    for side in _BACK_LAST:
        text = f"Keep the camera still, and turn {{a}} so that {_TURNED[side]}."
        yield "object_pose", _ONE, text, (check.view(side, loose),)
    for words, side in _ABREAST.items():
        checks = check.sideways(B, A, ramp(30, 45)), check.heading(side, loose)
        yield "intrinsic", _TWO, f"Add {{B}} so that it and {{a}} are {words}.", checks
    for words, side in _IN_LINE.items():
        checks = check.bearing(side, under(60)), check.heading("back", loose)
        yield "intrinsic", _TWO, f"Add {{B}} so that it and {{a}} are {words}.", checks
    for side in _BACK_LAST:
        placed = check.direction(side, loose if _lateral(side) else under(90))
        yield "allocentric", _TWO, f"Add {{B}} {_OFF[side]} {{a}}, {_OWN_VIEW}.", (placed,)
    for way in ("closer", "left", "right", "farther"):
        text = "Add {B} so that it is " + _LIES[way].format(other="{a}") + "."
        yield "egocentric", _TWO, text, (check.lies(B, way, A),)


def _edited_measures() -> Iterator[_Row]:
    step = metres(_STEP_M)
    for way, words in _MOVES.items():
        text = f"Keep the camera still, and move {{a}} {step} {words}."
        yield "object_distance", _ONE, text, (check.moves(way, _STEP_M),)
    # The object seems to move against the camera.
    seems: dict[str, Way] = {
        "forward": "closer",
        "to the left": "right",
        "to the right": "left",
        "backward": "farther",
    }
    for words, way in seems.items():
        text = f"Move the camera {step} {words} without turning it, and leave {{a}} in place."
        yield "camera_distance", _ONE, text, (check.moves(way, _STEP_M),)
    text = f"Make {{a}} {_MORE_VOLUME:.0%} larger in volume."
    yield "object_size", _ONE, text, (check.volume_grows(_MORE_VOLUME),)
    for dimension, gain in zip(_MORE, (0.2, 0.5, 0.4), strict=True):
        text = f"Make {{a}} {metres(gain)} {_MORE[dimension]}."
        yield "object_size", _ONE, text, (check.size_grows(dimension, gain),)


def _edited_groups() -> Iterator[_Row]:
    kept = check.layout(1, ramp(0, 30)), check.layout(2, ramp(0, 30))
    for side in SIDES:
        text = (
            "Leave every object in place, and show the same scene with the camera "
            f"{_viewpoint(side)}."
        )
        yield "complex_pose", (2, 3), text, (check.view(side, ramp(30, 60)), *kept)


RULES = {
    f"{folder}/{number}": Rule(f"{folder}/{number}", *row)
    for folder, rows in {
        "t2i": [*_generated_poses(), *_generated_measures(), *_generated_groups()],
        "imageedit": [*_edited_poses(), *_edited_measures()],
        "imageedit_CR": [*_edited_groups()],
    }.items()
    for number, row in enumerate(rows)
}
