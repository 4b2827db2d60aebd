"""The VLM fallback for numbers and places.

A judge gives places in the drawing, which is all that it sees. `align` carries them to the source.
"""

import numpy as np

from provise.core.answers import Box, Boxes, Mask, Points, Polyline, Quantity
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.core.schema import object_schema
from provise.drawings.alignment import Scene
from provise.drawings.base import Judge, Picture, component
from provise.drawings.conventions import states
from provise.drawings.judged import PERCENT, ask, judge_rule
from provise.drawings.numbers import in_asked_unit
from provise.drawings.points import in_scene
from provise.language.units import unit_name
from provise.vision.arrays import Array, size_of
from provise.vision.drawing import region

_IN_PERCENT = (
    "Give x in percent of the image's width from its left edge, and y in percent of its height "
    "from its top edge."
)
_QUANTITY = object_schema({"value": {"type": "number"}, "unit": {"type": "string"}})
_POINTS = {"type": "array", "items": object_schema(dict.fromkeys("xy", PERCENT))}
_BOX = object_schema(dict.fromkeys(("x1", "y1", "x2", "y2"), PERCENT))
_CORNERS = "its top left corner (x1, y1) and its bottom right corner (x2, y2)"


@component(version=1, method="vlm")
def judge_quantity(image: Picture, question: Question, judge: Judge, *, rule: str) -> Quantity:
    """Have a VLM say which number, with any unit, the drawing shows, by `rule`. Where the question
    names a unit, the number is then given in that.
    """
    answers = (
        'The answer is one number, "value", and its "unit" as the drawing or the rule gives it, or '
        '"" if neither does. Convert nothing.'
    )
    said = ask(judge, image, rule, answers, _QUANTITY)
    number = Quantity(value=said["value"], unit=unit_name(said["unit"]) or None)
    return in_asked_unit(number, question)


def _points(judge: Judge, image: Picture, scene: Scene, rule: str, what: str, least: int) -> Array:
    said = ask(judge, image, rule, f"The answer is {what}. {_IN_PERCENT}", _POINTS)
    percents = np.reshape([(point["x"], point["y"]) for point in said], (-1, 2))
    points = in_scene(scene, percents / 100 * size_of(scene.drawn)) if said else percents
    if (found := len(np.unique(points, axis=0))) < least:
        raise NoAnswer(f"the judge found {found} points in the scene, and it needs {least}")
    return points


@component(version=1, method="vlm")
def judge_points(image: Picture, scene: Scene, judge: Judge, *, rule: str) -> Points:
    """Have a VLM say which places the drawing marks, by `rule`."""
    points = _points(judge, image, scene, rule, "a list with one point for each place", 1)
    return Points(points=np.unique(points, axis=0).tolist())


@component(version=1, method="vlm")
def judge_path(image: Picture, scene: Scene, judge: Judge, *, rule: str) -> Polyline:
    """Have a VLM follow the path that the drawing shows, by `rule`."""
    what = "a list of points along one path: its start, every bend in order, and its end"
    return Polyline(points=_points(judge, image, scene, rule, what, 2).tolist())


@component(version=1, method="vlm")
def judge_region(image: Picture, scene: Scene, judge: Judge, *, rule: str) -> Mask:
    """Have a VLM trace the one region that the drawing shows, by `rule`."""
    what = "a list of points in order around the outline of one region"
    return Mask.of(region(_points(judge, image, scene, rule, what, 3), scene.source))


def _box_in_source(said: dict[str, int], scene: Scene) -> Box:
    """A side is at least one percent long, which is as fine as the judge can say."""
    low, high = np.sort([(said["x1"], said["y1"]), (said["x2"], said["y2"])], axis=0)
    slack = (low == high) / 2
    percents = np.array([low - slack, high + slack])
    (x1, y1), (x2, y2) = scene.in_source(percents / 100 * size_of(scene.drawn)).clip(0, 1).tolist()
    if x1 >= x2 or y1 >= y2:
        raise NoAnswer("a box lies outside the source's scene")
    return Box(x1=x1, y1=y1, x2=x2, y2=y2)


@component(version=1, method="vlm")
def judge_box(image: Picture, scene: Scene, judge: Judge, *, rule: str) -> Box:
    """Have a VLM say which one upright box the drawing shows, by `rule`."""
    answers = f"The answer is one upright box, as {_CORNERS}. {_IN_PERCENT}"
    return _box_in_source(ask(judge, image, rule, answers, _BOX), scene)


@component(version=1, method="vlm")
def judge_boxes(image: Picture, scene: Scene, judge: Judge, *, rule: str) -> Boxes:
    """Have a VLM say which upright boxes the drawing shows, by `rule`. That should also give a
    mark for none.
    """
    answers = (
        f"The answer is a list of upright boxes, each as {_CORNERS}. {_IN_PERCENT} It is empty "
        "only if the drawing has the rule's own mark for none."
    )
    said = ask(judge, image, rule, answers, {"type": "array", "items": _BOX})
    return Boxes(boxes=tuple(dict.fromkeys(_box_in_source(each, scene) for each in said)))


states(judge_quantity, judge_points, judge_path, judge_region, judge_box, judge_boxes)(judge_rule)
