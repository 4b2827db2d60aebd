"""Turn a graph of the authors' operators into steps of our components."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from provise.core.errors import InputError, within
from provise.core.schema import validated
from provise.drawings.base import COMPONENTS
from provise.drawings.graph import GRAPH_INPUTS, MAX_STEPS, Step

# An operator takes the inputs of its component, in order, less those that every graph is given.
_COMPONENTS = {
    "load_generated": "paper_resized",
    "load_source": "paper_input",
    "align_to_reference": "paper_aligned",
    "hsv_color_mask": "paper_hsv_mask",
    "mask_subtract": "paper_subtract",
    "morphology": "paper_morphology",
    "connected_components": "paper_blobs",
    "filter_components": "paper_filtered",
    "count_components": "paper_count",
    "select_largest": "paper_largest",
    "select_largest_compact": "paper_largest_compact",
    "component_centroid": "paper_centroid",
    "normalize_point": "paper_point",
    "point_in_mask": "paper_mask_around",
    "component_relation": "paper_relation",
    "map_relation_to_choice": "paper_relation_choice",
    "crop_around_component": "paper_crop",
    "clip_match_choices": "paper_clip_words",
    "crop_dimension_label": "paper_label_crop",
    "ocr_measurement": "paper_written_length",
    "validate_dimension_between": "paper_anchored_length",
}
_GIVEN = (*GRAPH_INPUTS, "options", "clip", "ocr")
_MESSAGES = ("empty_error", "ambiguous_error")


class _Operation(BaseModel, defer_build=True):
    id: str
    op: str
    inputs: list[str] = []
    params: dict[str, Any] | None = None


class _Pipeline(BaseModel, defer_build=True):
    steps: list[_Operation] = Field(min_length=1, max_length=MAX_STEPS)
    output: str


def step(name: str, use: str, params: Mapping[str, Any] = {}, /, **inputs: str) -> Step:
    return Step(id=name, use=use, inputs=inputs, params=dict(params))


def leading_to(steps: list[Step], last: str) -> list[Step]:
    """The steps that one step's value depends on, and itself."""
    wanted, kept = {last}, []
    for each in reversed(steps):
        if each.id in wanted:
            kept.append(each)
            wanted |= {each.inputs.get(name, name) for name in COMPONENTS[each.use].inputs}
    return kept[::-1]


def translate_graph(pipeline: object, settings: Mapping[str, Any]) -> list[Step]:
    with within("`parser_pipeline`"):
        graph = validated(_Pipeline, pipeline)
    if lacking := list(
        dict.fromkeys(each.op for each in graph.steps if each.op not in _COMPONENTS)
    ):
        raise InputError(f"we have no translation for the operator {' or '.join(lacking)}.")
    translation = _Translation(settings, [], {})
    for operation in graph.steps:
        with within(f"operator {operation.op} in step {operation.id!r}"):
            translation.add(operation)
    if graph.output not in translation.names:
        raise InputError(f"its graph's output, {graph.output!r}, is none of its steps.")
    # A step that the answer does not use may still find no answer, as for a missing second mark.
    output = translation.names[graph.output]
    used = {origin for each in translation.steps for origin in each.inputs.values()}
    return sorted(translation.steps, key=lambda each: each.id == output and output not in used)


@dataclass(frozen=True)
class _Translation:
    settings: Mapping[str, Any]
    steps: list[Step]
    names: dict[str, str]  # From their ids to ours.

    def add(self, operation: _Operation) -> None:
        if operation.id in self.names:
            raise InputError("an earlier step has that id.")
        params = self._params(operation)
        if operation.op == "load_source" and params in ({}, {"index": 0}):
            self.names[operation.id] = "source"
            return
        use, name = _COMPONENTS[operation.op], self._free_name(operation.id)
        inputs = self._inputs(operation, use)
        if use == "paper_written_length":
            inputs["ocr"] = self._added(step(f"{name}_ocr", "paper_ocr"))
        if use == "paper_clip_words":
            model = {"model": params.pop("model")} if "model" in params else {}
            inputs["options"] = self._added(step(f"{name}_options", "choices"))
            inputs["clip"] = self._added(step(f"{name}_clip", "paper_clip", model))
            cosines = self._added(step(f"{name}_cosines", use, **inputs))
            use, inputs = "paper_best_match", {"cosines": cosines}
        self.names[operation.id] = self._added(step(name, use, params, **inputs))

    def _added(self, new: Step) -> str:
        COMPONENTS[new.use].bind(new.params)  # So that a bad parameter is named with its operator.
        self.steps.append(new)
        return new.id

    def _free_name(self, theirs: str) -> str:
        name = re.sub(r"[^a-z0-9]+", "_", theirs.lower()).strip("_")
        while not name[:1].isalpha() or name in (*GRAPH_INPUTS, *(s.id for s in self.steps)):
            name = f"step_{name}"
        return name

    def _inputs(self, operation: _Operation, use: str) -> dict[str, str]:
        slots = [name for name in COMPONENTS[use].inputs if name not in _GIVEN]
        if len(slots) != len(operation.inputs):
            raise InputError(f"it takes {len(slots)} inputs, not {len(operation.inputs)}.")
        for name in operation.inputs:
            if name not in self.names:
                raise InputError(f"its input {name!r} is not an earlier step.")
        return {slot: self.names[name] for slot, name in zip(slots, operation.inputs, strict=True)}

    def _params(self, operation: _Operation) -> dict[str, Any]:
        """With each `$config` looked up, and without those that are left to their default."""
        params = {}
        for name, value in (operation.params or {}).items():
            if isinstance(value, dict) and "$config" in value:
                value = self.settings.get(str(value["$config"]), value.get("default"))
            if value not in (None, "") and name not in _MESSAGES:
                params[name] = value
        return params
