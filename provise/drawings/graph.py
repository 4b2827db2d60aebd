"""Compile a parser graph, checking every name, type and parameter, and run it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import Field, JsonValue

from provise.core.answers import Answer, Kind, kinds_in
from provise.core.errors import InputError, NoAnswer, Unscored, unknown, within
from provise.core.registry import Definition, type_name
from provise.core.samples import Question
from provise.core.schema import Record
from provise.drawings.base import COMPONENTS, Informative, Judge, Picture, Placed
from provise.store.renamed_steps import MERGED_COMPONENTS, Successor
from provise.vision.images import RGB

GRAPH_INPUTS: dict[str, type] = {
    "source": Picture,
    "drawn": Picture,
    "question": Question,
    "judge": Judge,
}
MAX_STEPS = 100


class Step(Record):
    """One use of a component. An input that is left out takes the step of the same name."""

    id: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    use: str
    inputs: dict[str, str] = Field(default_factory=dict)
    params: dict[str, JsonValue] = Field(default_factory=dict)


class Graph(Record):
    """Steps in the order in which they run. The last one gives the answer."""

    description: str = ""
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)


@dataclass(frozen=True)
class Reading:
    """An answer, or the reason why there is none, and the value of each step that ran."""

    answer: Answer | None
    reason: str | None
    steps: dict[str, object]
    unscored: bool = False  # There is no answer for want of something on our side.

    @property
    def registered(self) -> bool | None:
        """None if no step laid the drawing on its source."""
        placed = [value.registered for value in self.steps.values() if isinstance(value, Placed)]
        return None if all(each is None for each in placed) else False not in placed

    def findings(self) -> dict[str, Any]:
        values = (value for value in self.steps.values() if isinstance(value, Informative))
        return {name: found for value in values for name, found in value.findings().items()}


@dataclass(frozen=True)
class BoundStep:
    id: str
    component: Definition
    inputs: tuple[str, ...]
    call: Callable[..., object]
    params: Mapping[str, Any]


@dataclass(frozen=True)
class Parser:
    steps: tuple[BoundStep, ...]
    kind: Kind

    @property
    def needs_judge(self) -> bool:
        return any("judge" in step.inputs for step in self.steps)

    @property
    def needs_source(self) -> bool:
        return any("source" in step.inputs for step in self.steps)

    def check(self, question: Question) -> Reading:
        """Run the steps that need no image. They raise `InputError` for an unfit question.

        The reading has a reason if no image could be scored.
        """
        values: dict[str, object] = {"question": question}
        try:
            for step in self.steps:
                if all(name in values for name in step.inputs):
                    values[step.id] = step.call(*(values[name] for name in step.inputs))
        except Unscored as lack:
            return Reading(None, str(lack), values, unscored=True)
        return Reading(None, None, values)

    def read(
        self, question: Question, source: RGB | None, drawn: RGB, judge: Judge | None = None
    ) -> Reading:
        if self.needs_judge and judge is None:
            raise InputError("a VLM reads this protocol. Name one with --judge.")
        given = {
            "source": None if source is None else Picture(source),
            "drawn": Picture(drawn),
            "question": question,
            "judge": judge,
        }
        steps: dict[str, Any] = {}
        try:
            for step in self.steps:
                values = given | steps
                steps[step.id] = step.call(*(values[name] for name in step.inputs))
        except (NoAnswer, Unscored) as finding:
            return Reading(None, str(finding), steps, isinstance(finding, Unscored))
        return Reading(steps[self.steps[-1].id], None, steps)


def fill_marks(value: Any, marks: Mapping[str, str]) -> Any:
    """Replace each `$name` in some parameters with the colour of that mark."""
    if isinstance(value, dict):
        return {key: fill_marks(item, marks) for key, item in value.items()}
    if isinstance(value, list):
        return [fill_marks(item, marks) for item in value]
    if isinstance(value, str) and value.startswith("$"):
        if value[1:] not in marks:
            raise unknown("mark", value[1:], marks)
        return marks[value[1:]]
    return value


def compile_graph(graph: Graph, marks: Mapping[str, str]) -> Parser:
    steps = bind_steps(graph.steps, marks)
    last = steps[-1]
    kinds = kinds_in(last.component.output)
    if len(kinds) != 1:
        raise InputError(
            f"step {last.id!r}: the last step must give one kind of answer, but "
            f"{last.component.name} gives {type_name(last.component.output)}. Add a step that "
            f"takes it: {_components_taking(last.component.output)}."
        )
    if not any("drawn" in step.inputs for step in steps):
        raise InputError(f"step {last.id!r}: its answer ignores the drawing. Read `drawn`.")
    return Parser(tuple(steps), kinds[0])


def current_steps(steps: Sequence[Step]) -> list[Step]:
    """With each component that has been merged into another replaced by its successor."""
    current = []
    for step in steps:
        successor = MERGED_COMPONENTS.get(step.use)
        current += _replaced(step, successor) if successor else [step]
    return current


def _replaced(old: Step, successor: Successor) -> list[Step]:
    added, inputs = [], dict(old.inputs) if successor.inputs is None else {}
    for name, origin in (successor.inputs or {}).items():
        if isinstance(origin, Successor):
            added += _replaced(Step(id=f"{old.id}_{name}", use="", inputs=old.inputs), origin)
        inputs[name] = old.inputs.get(origin, origin) if isinstance(origin, str) else added[-1].id
    now = {"use": successor.use, "inputs": inputs, "params": successor.params_from(old.params)}
    return [*added, old.model_copy(update=now)]


def bind_steps(
    steps: Sequence[Step], marks: Mapping[str, str], earlier: Sequence[BoundStep] = ()
) -> list[BoundStep]:
    types: dict[str, Any] = GRAPH_INPUTS | {step.id: step.component.output for step in earlier}
    bound = []
    for step in current_steps(steps):
        with within(f"step {step.id!r}"):
            bound.append(_bind(step, types, marks))
        types[step.id] = bound[-1].component.output
    return bound


def _bind(step: Step, types: Mapping[str, Any], marks: Mapping[str, str]) -> BoundStep:
    if step.id in types:
        raise InputError("that id is already taken. Give the step another.")
    component = COMPONENTS[step.use]
    for name in step.inputs.keys() - component.inputs.keys():
        raise unknown(f"input of {step.use}", name, component.inputs)
    wiring = {name: step.inputs.get(name, name) for name in component.inputs}
    for name, origin in wiring.items():
        wanted = component.inputs[name]
        fitting = [earlier for earlier, given in types.items() if _accepts(wanted, given)]
        if origin not in fitting:
            found = (
                f"gives {type_name(types[origin])}" if origin in types else "is not an earlier step"
            )
            fix = f"Connect it to {' or '.join(fitting)}" if fitting else "Add a step giving that"
            raise InputError(
                f"input {name!r} of {step.use} takes {type_name(wanted)}, but {origin!r} {found}. "
                f"{fix}."
            )
    call = component.bind(fill_marks(step.params, marks))
    return BoundStep(step.id, component, tuple(wiring.values()), call, call.keywords)


def _accepts(wanted: Any, given: Any) -> bool:
    return set(get_args(given) or (given,)) <= set(get_args(wanted) or (wanted,))


def _components_taking(given: Any) -> str:
    takers = [c.name for c in COMPONENTS if any(_accepts(w, given) for w in c.inputs.values())]
    return ", ".join(takers) or "none is registered"
