"""Build a typed scene from an image: detect, segment, find facings and back-project."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Box
from provise.core.errors import InputError, NoAnswer, Unscored
from provise.core.samples import Question
from provise.drawings.base import Picture, component
from provise.drawings.judged import refuse_blank
from provise.models.local.perception import (
    METRIC_DEPTH,
    SEGMENTER,
    TOOL_DETECTOR,
    DepthModel,
    Detection,
    Detector,
    Segmenter,
)
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.tools.genspace.components import Instruction, Scenes
from provise.tools.genspace.geometry.lifting import Sighting, lift
from provise.tools.genspace.geometry.scene import TypedScene
from provise.tools.genspace.geometry.task_types import class_of
from provise.verification.detector_trial import try_detector
from provise.vision.boxes import around, corners, overlap
from provise.vision.images import RGB, pixels_of

_SAME_OBJECT = 0.7  # Intersection over union, from which two classes' boxes show one object.
# Shares of the detector's threshold. Under the first a box is noise, and from the second it is an
# object. Between them it is in doubt.
_NOISE, _LIKELY = 0.2, 0.5
# A detector also fires on parts and look-alikes. As shares of the weakest score that is needed: a
# surplus box under the first is passed over, and from the second it may be one object too many.
_SURPLUS, _SURE_SURPLUS = 0.5, 0.75
_CLOSER = 0.55  # Of each side of the image, for a second look at what was not found.
_CONTEXT = 0.1  # Of a box's size, shown around it when its facing is estimated.
USES_FACING = {"facing", "size"}  # An object's width and length lie along its own axes.


@dataclass(frozen=True)
class Perception:
    detector: Weights
    segmenter: Weights | None
    depth: Weights | None
    threshold: float | None
    fov: float

    def __str__(self) -> str:
        return ", ".join(w.name for w in (self.detector, self.segmenter, self.depth) if w)


@dataclass(frozen=True)
class _Seen:
    """`whole` says that it holds just the objects named, and so is worth a closer look."""

    rgb: RGB
    found: tuple[Sighting, ...]
    whole: bool


@dataclass(frozen=True)
class Sightings:
    """The objects that were found in an image and, for an edit, in its original."""

    _drawn: _Seen
    _original: _Seen | None
    _needs: frozenset[str]

    def faced(self, estimate: Callable[[RGB, str], float]) -> "Sightings":
        """With each object's facing, if the rule needs it.

        `estimate` takes a crop and the object's name. It gives degrees (0 where the object faces
        the camera, 90 where it faces the crop's left), or raises `NoAnswer`.
        """
        return self.faced_in_image(lambda rgb, each: estimate(crop_of(rgb, each), each.name))

    def faced_in_image(self, estimate: Callable[[RGB, Sighting], float]) -> "Sightings":
        def facing(seen: _Seen, each: Sighting) -> float | None:
            try:
                return estimate(seen.rgb, each)
            except NoAnswer:
                return None  # A thing with no front still has a size.
            except Unscored:
                if "size" in self._needs:
                    raise
                return None  # The image is unscored only if its rule reads this object's facing.

        def turned(seen: _Seen) -> _Seen:
            found = tuple(replace(each, facing=facing(seen, each)) for each in seen.found)
            return replace(seen, found=found)

        if not (self._needs & USES_FACING and self._drawn.whole):
            return self
        try:
            original = self._original and turned(self._original)
        except Unscored as finding:
            raise Unscored(f"in the original, {finding}") from None
        return replace(self, _drawn=turned(self._drawn), _original=original)

    def __str__(self) -> str:
        return ", ".join(each.name for each in self._drawn.found) or "nothing"


def crop_of(rgb: RGB, seen: Sighting) -> RGB:
    return around(rgb, seen.box, _CONTEXT)


@component(version=1)
def local_perception(
    instruction: Instruction,
    *,
    detector: str = TOOL_DETECTOR,
    segmenter: str | None = SEGMENTER,
    depth: str | None = METRIC_DEPTH,
    facing: bool = False,
    threshold: Annotated[float, Field(gt=0, lt=1)] | None = None,
    fov: Annotated[float, Field(gt=0, lt=180)] = 60,
) -> Perception:
    """The models that see a scene, each as NAME or NAME@REVISION. `facing` says that a later step
    estimates facings. A rule that needs a part which is not here is left unscored. The question is
    unfit without the `local` extra."""
    require_local()
    needs = instruction.ruled().needs
    lacking = {
        "a metric depth model": depth is None and needs & {"depth", "size"},
        "a segmenter": segmenter is None and "size" in needs,
        "a facing estimator": not facing and needs & USES_FACING,
    }
    if parts := [part for part, lacks in lacking.items() if lacks]:
        raise Unscored(f"it needs {' and '.join(parts)}, and none is configured")
    optional = (Weights.pinned(name) if name else None for name in (segmenter, depth))
    return Perception(Weights.pinned(detector), next(optional), next(optional), threshold, fov)


def _chosen(
    wanted: Counter[str], detections: Sequence[Sequence[Detection]], threshold: float
) -> tuple[list[Sighting], str | None]:
    """The objects that are surely there, each under its likeliest class, and any doubt."""
    ranked = [(name, d) for name, found in zip(wanted, detections, strict=True) for d in found]
    boxes: list[Box] = []
    own: dict[str, list[Detection]] = {name: [] for name in wanted}
    for name, detection in sorted(ranked, key=lambda pair: -pair[1].score):
        taken = np.reshape([corners(box) for box in boxes], (-1, 2, 2))
        if (overlap(taken, corners(detection.box)) < _SAME_OBJECT).all():
            boxes.append(detection.box)
            own[name].append(detection)
    kept, doubts, wrong = [], [], False
    for name, count in wanted.items():
        found, surplus = own[name][:count], own[name][count : count + 1]
        weakest = found[-1].score if len(found) == count else 0
        extra = surplus[0].score if surplus else 0
        if not weakest or extra >= max(2 * threshold, _SURE_SURPLUS * weakest):
            found, wrong = found + surplus, True
        elif weakest < _LIKELY * threshold:
            doubts.append(f"the detector is unsure whether there is a {name}")
        elif extra >= _SURPLUS * weakest:
            doubts.append(f"the detector is unsure how many of {name!r} there are")
        kept += [Sighting(name, each.box) for each in found]
    return kept, None if wrong else next(iter(doubts), None)


def _corners_of(rgb: RGB) -> Iterator[RGB]:
    """Four parts that overlap. A small object that the detector missed is larger in them."""
    height, width = (round(side * _CLOSER) or 1 for side in rgb.shape[:2])
    for rows, columns in product(np.s_[:height, -height:], np.s_[:width, -width:]):
        yield np.ascontiguousarray(rgb[rows, columns])


def _seen_in(rgb: RGB, names: Sequence[str], perception: Perception, place: str = "") -> _Seen:
    wanted = Counter(map(class_of, names))
    detector = loaded_once(Detector, perception.detector, None)
    threshold = perception.threshold or detector.threshold
    found, doubt = _chosen(
        wanted, detector.detect(rgb, list(wanted), _NOISE * threshold), threshold
    )
    for name in wanted.keys() - {each.name for each in found}:
        if any(detector.detect(part, [name], threshold)[0] for part in _corners_of(rgb)):
            doubt = f"the detector finds a {name} only in an enlarged part of the image"
    if doubt:
        raise Unscored(place + doubt)
    if not found:  # A frozen protocol, or `rescore`, has had no trial before the run.
        try_detector(detector, perception.detector.name, perception.threshold)
    whole = Counter(each.name for each in found) == wanted
    if whole and perception.segmenter:
        segmenter = loaded_once(Segmenter, perception.segmenter, None)
        masks = segmenter.segment(rgb, [each.box for each in found])
        found = [replace(each, mask=mask) for each, mask in zip(found, masks, strict=True)]
    return _Seen(rgb, tuple(found), whole)


@component(version=2, method="learned")
def find_objects(
    drawn: Picture, question: Question, instruction: Instruction, perception: Perception
) -> Sightings:
    """Detect and segment an instruction's objects, in the original too if its rule reads that.
    The image is unscored where the detector is unsure."""
    rule, original = instruction.ruled(), None
    if rule.reads_original:
        if not question.images:
            raise Unscored("this edit is measured against its original, and there is none")
        source = pixels_of(question.images[0])
        original = _seen_in(source, instruction.objects, perception, "in the original, ")
        if not original.whole:
            raise Unscored("the detector does not find just these objects in the original")
    refuse_blank(drawn.rgb)
    seen = _seen_in(drawn.rgb, instruction.objects, perception)
    return Sightings(seen, original, rule.needs)


def metric_depth(weights: Weights) -> DepthModel:
    model: DepthModel = loaded_once(DepthModel, weights, None)
    if not model.metric:
        raise InputError(
            f"{weights.name} does not give depth in metres. Use a metric model: {METRIC_DEPTH}."
        )
    return model


@component(version=1, method="learned")
def lift_scenes(sightings: Sightings, perception: Perception) -> Scenes:
    """Back-project the objects through metric depth. With none, they keep their image places."""

    def lifted(seen: _Seen) -> TypedScene:
        depth = metric_depth(perception.depth).estimate(seen.rgb) if perception.depth else None
        height, width = seen.rgb.shape[:2]
        return lift(seen.found, depth, (height, width), perception.fov)

    original = sightings._original
    return Scenes(lifted(sightings._drawn), lifted(original) if original else None)
