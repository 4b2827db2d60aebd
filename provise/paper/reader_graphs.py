"""Each of the authors' readers, as steps of our components."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from provise.core.answers import Kind
from provise.core.errors import InputError, unknown
from provise.core.samples import Question
from provise.drawings.graph import Step
from provise.language.options import can_answer
from provise.paper.graphs import step, translate_graph
from provise.paper.task import JUDGED, Task
from provise.paper.templates import Hints, refuse_truth

_GRID = ["back-left", "back", "back-right", "left", "right", "front-left", "front", "front-right"]
_TWELVE = tuple(str(number) for number in range(1, 13))
_RESIZED = step("image", "paper_resized")
# What each of a judged task's settings is to the judge. The authors' own wording is in their code.
_RULE_PARTS = {
    "parse_prompt": "",
    "visual_evidence": "The drawing was to show: ",
    "parser_observation": "What to look at: ",
    "answer_recovery": "From the drawing to the answer: ",
    "answer_format": "The form of the answer: ",
    "invalid_conditions": "There is no answer in any of these cases: ",
    "label_role": "The part that written labels may play: ",
}
Questions = Sequence[Question]


@dataclass(frozen=True)
class Reader:
    """`like` is the protocol of our library that asks for the same drawing, if one does."""

    steps: list[Step]
    like: str | None = None
    hints: Hints = field(default_factory=dict)
    shows: Literal["state", "code"] = "state"


def _colour(name: str, lower: list[int], top_hue: int, image: str = "image") -> Step:
    return step(name, "paper_hsv_mask", {"lower": lower, "upper": [top_hue, 255, 255]}, image=image)


def _morphed(name: str, mask: str, operation: str, **params: Any) -> Step:
    return step(name, "paper_morphology", {"operation": operation, **params}, mask=mask)


def _graph(task: Task, questions: Questions) -> Reader:
    return Reader(translate_graph(task.settings.get("parser_pipeline"), task.settings))


def _counting(task: Task, questions: Questions) -> Reader:
    if "parser_pipeline" in task.settings:
        return _graph(task, questions)
    bounds = {"min_area": 30, "min_fill_ratio": 0.2, "min_compactness": 0.4}
    steps = [
        _RESIZED,
        _colour("green", [35, 80, 80], 90),
        _colour("scenery", [35, 80, 80], 90, image="source"),
        _morphed("guard", "scenery", "dilate", kernel_size=7),
        step("new", "paper_subtract", mask="green", other="guard"),
        _morphed("opened", "new", "open"),
        _morphed("mask", "opened", "close"),
        step("blobs", "paper_blobs"),
        step("stars", "paper_filtered", bounds | task.given(*bounds)),
        step("count", "paper_count", blobs="stars"),
    ]
    return Reader(steps)


def _point(task: Task, questions: Questions) -> Reader:
    if "parser_pipeline" in task.settings:
        return _graph(task, questions)
    bounds = {"min_area": 10, "min_fill_ratio": 0.2}
    steps = [
        _RESIZED,
        _colour("mask", [80, 70, 70], 100),
        step("blobs", "paper_blobs"),
        step(
            "dots", "paper_filtered", bounds | task.given("min_fill_ratio", min_area="min_pixels")
        ),
        step("blob", "paper_largest_compact", task.given("ambiguity_ratio"), blobs="dots"),
        step("position", "paper_centroid"),
        step("point", "paper_point"),
    ]
    return Reader(steps)


def _depth(task: Task, questions: Questions) -> Reader:
    params = task.given("kernel_size", "minimum_depth_delta")
    options = step("options", "choices", {"at_most": 2})
    nearer = [_RESIZED, step("nearer", "paper_brighter_point", params)]
    if all("coordinates" in question.hints for question in questions):
        hint = {"hint": "coordinates", "at_least": 2, "at_most": 2}
        steps = [options, step("points", "hinted_points", hint), *nearer]
        return Reader(steps, "depth", {"coordinates": "required"})
    circled = [step("letters", "option_letters"), step("points", "circled_points")]
    return Reader([options, *circled, *nearer], "depth_circled")


def _direction(task: Task, questions: Questions) -> Reader:
    steps = [
        step("zones", "paper_zones", {"layout": "grid8", "labels": _GRID}),
        _RESIZED,
        _colour("mask", [100, 120, 50], 130),
        step("label", "paper_fullest_zone", {"min_pixels": 50} | task.given("min_pixels")),
        step("direction", "paper_label_direction"),
    ]
    return Reader(steps, "orientation")


def _presence(task: Task, questions: Questions) -> Reader:
    steps = [
        _RESIZED,
        _colour("first", [40, 60, 60], 85),
        _colour("second", [100, 60, 60], 130),
        step("verdict", "paper_either_covers", task.given(over="ratio_threshold")),
    ]
    return Reader(steps, "relationship")


def _code(task: Task, questions: Questions) -> Reader:
    labels, layout = task.labels(), task.settings.get("layout", "corners4")

    def all_take(kind: Kind) -> bool:
        return all(can_answer(kind, question) for question in questions)

    offered = {tuple(option.label for option in question.options) for question in questions}
    last, like = "paper_label_choice", None
    if labels and all(map(str.isdecimal, labels)) and all_take("count"):
        last = "paper_label_number"
        like = "prediction" if (layout, labels) == ("hstrip", _TWELVE) else None
    elif labels and set(labels) == {"true", "false"} and all_take("boolean"):
        last = "paper_label_verdict"
    elif layout == "corners4" and all((labels or own)[: len(own)] == own for own in offered):
        like = "multihop"
    elif layout == "hstrip" and (not labels or offered == {labels}):
        like = "choice_slots"
    zones = {"layout": layout, "labels": labels and list(labels)} | task.given("strip_ratio")
    steps = [
        step("zones", "paper_zones", zones),
        _RESIZED,
        _colour("mask", [140, 80, 80], 175),
        step("label", "paper_fullest_zone", task.given("min_pixels")),
        step("answer", last),
    ]
    return Reader(steps, like, shows="code")


def _region(task: Task, questions: Questions) -> Reader:
    steps = [_RESIZED, step("mask", "paper_bright_mask"), step("region", "paper_mask_answer")]
    return Reader(steps, "affordance")


def _view(task: Task, questions: Questions) -> Reader:
    model = {name: value for name, value in task.given(model="clip_model").items() if value}
    steps = [
        step("options", "choices", {"with_images": True}),
        step("clip", "paper_clip", model),
        _RESIZED,
        step("cosines", "paper_clip_views"),
        step("choice", "paper_best_match", {"min_score": -1, "min_margin": 0}),
    ]
    return Reader(steps, "navigation")


def _path(task: Task, questions: Questions) -> Reader:
    steps = [
        step("start", "hinted_points", {"hint": "start_point", "at_most": 1}),
        _RESIZED,
        step("red", "paper_reddened_mask"),
        _morphed("opened", "red", "open", shape="ellipse"),
        _morphed("closed", "opened", "close", shape="ellipse", iterations=2),
        _morphed("mask", "closed", "dilate", shape="ellipse"),
        step("blobs", "paper_blobs"),
        step("lines", "paper_filtered", {"min_area": 6}),
        step("blob", "paper_nearest_blob", blobs="lines"),
        step("path", "paper_skeleton_path", task.given(count="n_samples")),
    ]
    return Reader(steps, "trajectory", {"start_point": "required"})


def _sentences(setting: object) -> list[str]:
    if isinstance(setting, dict):
        return _sentences(setting.get("visual_readout"))
    if isinstance(setting, list):
        return list(dict.fromkeys(words for part in setting for words in _sentences(part)))
    return [str(setting).strip()] if setting else []


def _judged(task: Task, questions: Questions) -> Reader:
    if task.settings.get("include_source_images"):
        raise InputError("`include_source_images` is set, and our judge is never shown the source.")
    if not task.settings.get("parse_prompt"):
        raise InputError("it has no `parse_prompt` to tell a judge how to read the drawing.")
    parts = {lead: _sentences(task.settings.get(name)) for name, lead in _RULE_PARTS.items()}
    rule = "\n".join(lead + "; ".join(said) for lead, said in parts.items() if said)
    refuse_truth(rule, "judge's instruction")
    kind = questions[0].kind if questions[0].kind in ("count", "direction") else "choice"
    steps = [
        *([step("options", "choices")] if kind == "choice" else []),
        _RESIZED,
        step("changed", "paper_changed"),
        step("answer", f"judge_{kind}", {"rule": rule}, image="changed"),
    ]
    return Reader(steps)


_READERS: dict[str, Callable[[Task, Questions], Reader]] = {
    "instance_marker_count": _counting,
    "agentic_point_marker": _point,
    "dense_depth_ab": _depth,
    "direction_grid": _direction,
    "binary_color_presence": _presence,
    "label_code": _code,
    "region_mask": _region,
    "state_similarity": _view,
    "trajectory": _path,
    JUDGED: _judged,
    "agentic_parser_ops_protocol": _graph,
}


def paper_reader(task: Task, questions: Questions) -> Reader:
    """The questions, with their hints, say which kind of answer is wanted and what is given."""
    if task.reader not in _READERS:
        raise unknown("reader", task.reader, _READERS)
    return _READERS[task.reader](task, questions)
