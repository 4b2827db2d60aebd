"""Score a scene by one of GenSpace's rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from provise.core.errors import NoAnswer, Unscored
from provise.drawings.base import Informative
from provise.tools.genspace.geometry.axes import Body
from provise.tools.genspace.geometry.phrasing import worded
from provise.tools.genspace.geometry.primitives import A, Bodies, Named
from provise.tools.genspace.geometry.scene import TypedScene
from provise.tools.genspace.geometry.task_types import Rule, class_of

_IMAGE, _ORIGINAL = "the scene", "the original scene"


@dataclass(frozen=True)
class Obedience(Informative):
    """A score in 0-1, and what was measured, with the unit at the end of each key."""

    score: float
    figures: dict[str, float]
    misses: tuple[str, ...] = ()  # In words.

    def findings(self) -> dict[str, float]:
        return {name: round(figure, 4) + 0.0 for name, figure in self.figures.items()}

    def __str__(self) -> str:
        return ", ".join(f"{name} {figure:g}" for name, figure in self.findings().items())


def measure(
    rule: Rule, names: Sequence[str], scene: TypedScene, original: TypedScene | None = None
) -> Obedience:
    """How well the scene obeys the rule, for the objects named in the order A, B, C.

    Raises `NoAnswer` where the scene does not hold just those objects of their classes, and
    `Unscored` where a scene lacks something that the rule needs.
    """
    rule.check_names(names)
    # The harness's lacks come first. Otherwise, of the images that it cannot measure, only the
    # failures would be counted.
    _require_depth(rule, scene, _IMAGE)
    befores = _originals(rule, names, original) if rule.reads_original else [()]
    if fault := _miscount(names, scene):
        if _moved_out_of_frame(rule, befores[0], scene):
            return Obedience(1.0, {"out_of_frame": 1.0})
        raise NoAnswer(f"the image shows {fault}")
    candidates = product(_assignments(names, scene, _IMAGE), befores)
    graded = (_graded(rule, names, Named(now, before)) for now, before in candidates)
    return max(graded, key=lambda found: found.score)


def _require_depth(rule: Rule, scene: TypedScene, place: str) -> None:
    if "depth" in rule.needs and not scene.metric:
        raise Unscored(f"{rule.key} needs depth, and {place} was built without it")


def _originals(rule: Rule, names: Sequence[str], original: TypedScene | None) -> list[Bodies]:
    if original is None:
        raise Unscored(f"{rule.key} needs the original scene, and there is none")
    _require_depth(rule, original, _ORIGINAL)
    if fault := _miscount(names, original):
        raise Unscored(f"the original shows {fault}")
    return _assignments(names, original, _ORIGINAL)


def _miscount(names: Sequence[str], scene: TypedScene) -> str:
    """In words, each listed class that the scene holds too few or too many of."""
    listed = [class_of(name) for name in names]
    found = [class_of(each.name) for each in scene.objects]
    return ", and ".join(
        f"{found.count(name)} of {name!r}, not {listed.count(name)}"
        for name in dict.fromkeys(listed)
        if found.count(name) != listed.count(name)
    )


def _assignments(names: Sequence[str], scene: TypedScene, place: str) -> list[Bodies]:
    """Every way to hand the roles A, B, C to objects of the right classes."""
    listed = [class_of(name) for name in names]
    bodies = [Body(each, scene, place) for each in scene.objects if class_of(each.name) in listed]
    return [
        order
        for order in permutations(bodies)
        if [class_of(body.given.name) for body in order] == listed
    ]


def _moved_out_of_frame(rule: Rule, before: Bodies, scene: TypedScene) -> bool:
    """Whether A is gone, as it would be had it moved as asked."""
    move = rule.checks[0].move
    if move is None:
        return False
    body = before[A]
    gone = all(class_of(each.name) != class_of(body.given.name) for each in scene.objects)
    return gone and body.in_frame(np.zeros(3)) and not body.in_frame(move)


def _graded(rule: Rule, names: Sequence[str], named: Named) -> Obedience:
    read = {each: each.read(named) for each in rule.checks if len(named.now) >= each.fewest}
    figures = {each.figure: figure for each, figure in read.items()}
    if not named.now[A].scene.metric:
        # With no depth, a length is in focal lengths on the image plane, and not in metres.
        figures = {
            f"{key.removesuffix('_m')}_focal_lengths" if key.endswith("_m") else key: figure
            for key, figure in figures.items()
        }
    grades = {each: each.grade(figure) for each, figure in read.items()}
    misses = (worded(each.missed, names, figure=read[each]) for each in read if grades[each] < 1)
    return Obedience(math.prod(grades.values()), figures, tuple(dict.fromkeys(misses)))
