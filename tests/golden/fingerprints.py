"""Run recorded graphs on recorded pictures, and say whose outputs are not the recorded ones."""

import dataclasses
import json
from itertools import cycle
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from provise.core.answers import Mask
from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.samples import Question
from provise.drawings.base import COMPONENTS, Judge
from provise.drawings.graph import Graph, compile_graph
from provise.store.renamed_steps import MERGED_COMPONENTS
from provise.vision.images import load

DATA = Path(__file__).parent / "data"
# Builds of OpenCV differ in the last bit, which moves a few pixels across a threshold.
ABSOLUTE, RELATIVE = 0.004, 0.01
MOST_FIELDS = 40  # Of an embedding, a sample is enough.
RECORD = "`python -m tests.golden.record`"


class MissingExtraError(Exception):
    pass


class Notetaker(Judge):
    """Gives a fixed answer, and keeps what it was asked."""

    def __init__(self):
        self.asked, self._percents = None, cycle((20, 30, 70, 45, 55, 80))

    def read(self, prompt, image, answer):
        shapes = image.shape if isinstance(image, np.ndarray) else [each.shape for each in image]
        self.asked = digest([prompt, answer, shapes])[:12]
        return self._fixed(answer)

    def _fixed(self, answer):
        if answer["type"] == "array":
            return [self._fixed(answer["items"]) for _ in range(3)]
        if answer["type"] == "object":
            fields = {name: self._fixed(part) for name, part in answer["properties"].items()}
            places = fields.keys() & {"x", "y", "x1", "y1", "x2", "y2"}
            return fields | {name: next(self._percents) for name in sorted(places)}
        if answer == {"type": "string"}:
            return "kg"
        return answer["enum"][-1] if "enum" in answer else {"boolean": True}.get(answer["type"], 3)


def _of_array(array):
    """Figures that a few pixels cannot move: never a length or a digest."""
    if not array.size:
        return []
    if array.dtype == bool and array.ndim == 2:
        places = np.argwhere(array) / array.shape
        return [array.mean() ** 0.5, *places.mean(0), *places.std(0)] if len(places) else [0]
    if array.dtype == np.uint8 and array.ndim > 1:
        return [half.mean() / 255 for axis in (0, 1) for half in np.array_split(array, 2, axis)]
    rows = array.reshape(len(array), -1) if array.ndim else array.reshape(1, 1)
    return rows.ravel().tolist() if rows.size <= 9 else [*rows.mean(0)[:4], *rows.std(0)[:4]]


def _parts(value):
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mask):
        return {"pixels": value.pixels()}
    if isinstance(value, BaseModel):
        return dict(value)
    if isinstance(value, dict) and len(value) > MOST_FIELDS:
        return dict(list(value.items())[:: len(value) // MOST_FIELDS])
    if isinstance(value, set | frozenset):
        return dict(enumerate(sorted(value)))
    return dict(enumerate(value)) if isinstance(value, list | tuple) else value


def _figures(value, name, inputs):
    """Each field of a value by its path, leaving out the step's inputs that it holds."""
    if any(value is given for given in inputs):
        return
    if isinstance(value, str | bool | np.bool_ | None):
        yield name, str(value)
    elif isinstance(value, np.ndarray | np.number | int | float) or _is_numbers(value):
        yield name, [round(float(figure), 3) for figure in _of_array(np.asarray(value))]
    elif isinstance(parts := _parts(value), dict):
        for key, part in parts.items():
            yield from _figures(part, f"{name}.{key}".lstrip("."), inputs)


def _is_numbers(value):
    return isinstance(value, list | tuple) and all(
        isinstance(item, int | float) or _is_numbers(item) for item in value
    )


def pictures(case, folder):
    """The recorded drawings, and some more that take no arithmetic to make."""
    source = load(folder / case["question"]["images"][0]["path"])
    drawings = {name: load(folder / file) for name, file in case["drawings"].items()}
    barred = np.pad(drawings["clean"], ((24, 24), (0, 0), (0, 0)), constant_values=128)
    return source, drawings | {"bars": barred, "unchanged": source, "blank": source * 0}


def question_of(case, folder):
    question = json.loads(json.dumps(case["question"]))
    for image in filter(None, [*question["images"], *(o["image"] for o in question["options"])]):
        image["path"] = folder / image["path"]
    return Question.model_validate(question)


def parser_of(case):
    return compile_graph(Graph(steps=case["steps"]), case["marks"])


def fingerprints(case, folder, disturb=lambda image: image):
    """For each picture, for each step that ran, the figures of its output."""
    parser, question = parser_of(case), question_of(case, folder)
    try:
        parser.check(question)
    except InputError as error:
        if "` extra. In a clone" in str(error):
            raise MissingExtraError(str(error)) from None
        raise
    source, drawings = pictures(case, folder)
    found = {}
    for name, drawn in drawings.items():
        judge = Notetaker()
        values = parser.read(question, source, disturb(drawn), judge).steps
        found[name] = {}
        for step in parser.steps[: len(values) + 1]:
            figures = {"outcome": "value" if step.id in values else "no_answer"}
            if step.id in values:
                earlier = [values[id_] for id_ in list(values)[: list(values).index(step.id)]]
                figures |= _figures(values[step.id], "", earlier)
            if "judge" in step.inputs:
                figures["asked"] = str(judge.asked)
            found[name][step.id] = figures
    return found


def differing(old, new):
    """Fields that only one side has are passed over: a renamed field is not new behaviour."""

    def same(first, second):
        if isinstance(first, str) or isinstance(second, str) or len(first) != len(second):
            return first == second
        return np.allclose(first, second, RELATIVE, ABSOLUTE)

    return [key for key in old if key in new and not same(old[key], new[key])]


def _versions(case):
    """Under today's names: a record from before a merge must still hold after it."""
    merged = {name: MERGED_COMPONENTS.get(name) for name in case["versions"]}
    return dict((s.use, s.version) if s else (n, case["versions"][n]) for n, s in merged.items())


def moved_versions(case):
    return {name for name, old in _versions(case).items() if COMPONENTS[name].version != old}


def unversioned_changes(case, found):
    """The steps whose output changed, though neither their version nor anything upstream did."""
    moved, complaints = moved_versions(case), []
    for picture, recorded in case["outputs"].items():
        excused = set()
        for step in parser_of(case).steps:
            old, new = recorded.get(step.id, {}), found[picture].get(step.id, {})
            if step.component.name in moved or excused & set(step.inputs):
                excused.add(step.id)
            elif fields := differing(old, new):
                excused.add(step.id)
                complaints.append(
                    f"{step.component.name} is still at version {step.component.version}, but on "
                    f"{picture!r} its {fields[0] or 'output'} went from {old[fields[0]]} to "
                    f"{new[fields[0]]}."
                )
    return complaints


def recorded_cases(folder):
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}


def recorded_components(cases):
    """Those that gave a value for some picture."""
    return {
        step.component.name
        for case in cases.values()
        for step in parser_of(case).steps
        for outputs in case["outputs"].values()
        if outputs.get(step.id, {}).get("outcome") == "value"
    }
