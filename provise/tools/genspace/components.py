"""GenSpace: does an image obey a spatial instruction? Scored by rules on a typed scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from provise.core.answers import Box, Points, Score
from provise.core.errors import InputError, Unscored, unknown, within
from provise.core.samples import Question
from provise.core.schema import validated
from provise.drawings.base import Informative, Picture, component
from provise.drawings.judged import refuse_blank
from provise.metrics.base import Verdict, metric
from provise.tools.genspace.geometry.axes import half_frame
from provise.tools.genspace.geometry.measuring import Obedience, measure
from provise.tools.genspace.geometry.scene import Camera, TypedScene
from provise.tools.genspace.geometry.task_types import RULES, SUB_DOMAINS, Rule


@dataclass(frozen=True)
class Instruction:
    """What an image was asked to show. Only a judge can score one that has no rule."""

    text: str
    sub_domain: str
    rule: Rule | None
    objects: tuple[str, ...]

    def ruled(self) -> Rule:
        if self.rule is None:
            raise Unscored("geometry needs a `rule` and its `objects`, and none is given")
        return self.rule

    def __str__(self) -> str:
        return f"{self.rule.key if self.rule else self.sub_domain}: {', '.join(self.objects)}"


@dataclass(frozen=True)
class Scenes(Informative):
    """The scene in an image and, for an edit, the one in its original."""

    scene: TypedScene
    original: TypedScene | None

    def findings(self) -> dict[str, Any]:
        places: dict[str, Box | Points] = {}
        for number, each in enumerate(self.scene.objects, 1):
            label = f"{each.name} {number}" if each.name in places else each.name
            if each.box:
                x1, y1, x2, y2 = each.box
                places[label] = Box(x1=x1, y1=y1, x2=x2, y2=y2)
            else:
                plane = np.divide(each.position[:2], each.position[2])
                x, y = (plane / half_frame(self.scene.camera) + 1) / 2
                places[label] = Points(points=((x, y),))
        return places | {"scene": self.scene.model_dump(mode="json", exclude_none=True)}

    def __str__(self) -> str:
        return ", ".join(each.name for each in self.scene.objects) or "no objects"


@component(version=1)
def genspace_instruction(
    question: Question, *, rule: str | None = None, objects: tuple[str, ...] | None = None
) -> Instruction:
    """The GenSpace rule that a question is about, such as `t2i/18`, and its objects in order.
    Each comes from the hint of the same name unless it is set. A judge needs only the hint
    `sub_domain`."""
    key, names = rule or question.hints.get("rule"), objects or question.hints.get("objects") or ()
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"`objects` is {names!r:.60}. Give a list of names.")
    if key is None:
        if (sub_domain := question.hints.get("sub_domain")) not in SUB_DOMAINS:
            raise InputError("it needs a GenSpace `rule` or `sub_domain`, as a hint")
        return Instruction(question.text, str(sub_domain), None, tuple(map(str, names)))
    if not isinstance(key, str) or key not in RULES:
        raise unknown("rule", key, RULES)
    RULES[key].check_names(named := tuple(map(str, names)))
    return Instruction(question.text, RULES[key].sub_domain, RULES[key], named)


@component(version=1)
def given_scenes(drawn: Picture, question: Question) -> Scenes:
    """The scene that came with an image, as the hint `scene`, and any `original_scene`."""

    def read(hint: str) -> TypedScene | None:
        if hint not in question.hints:
            return None
        with within(hint):
            scene = validated(TypedScene, question.hints[hint])
        # Unless the scene says otherwise, the camera's frame has the image's shape.
        camera = {"aspect": drawn.rgb.shape[1] / drawn.rgb.shape[0]}
        camera |= scene.camera.model_dump(exclude_unset=True)
        return scene.model_copy(update={"camera": Camera(**camera)})

    if (scene := read("scene")) is None:
        raise Unscored("it came with no scene")
    if lack := question.hints.get("scenes_lack"):
        raise Unscored(f"the scenes give no {lack}")
    if not scene.objects:  # Or a blank image would pass for an object that has left the frame.
        refuse_blank(drawn.rgb)
    return Scenes(scene, read("original_scene"))


@component(version=1)
def genspace_rules(scenes: Scenes, instruction: Instruction) -> Obedience:
    """Measure a scene by its GenSpace rule. There is no answer if its objects are not there."""
    return measure(instruction.ruled(), instruction.objects, scenes.scene, scenes.original)


@component(version=1)
def obedience_score(obedience: Obedience) -> Score:
    """How well the rule is obeyed, from 0 to 100."""
    return Score(value=round(100 * obedience.score, 6))


@metric(version=1)
def genspace_score(prediction: Score) -> Verdict:
    """A score in 0–100 as a share; correct only at 100, as in GenSpace. Needs no truth."""
    return Verdict(prediction.value / 100, prediction.value == 100)
