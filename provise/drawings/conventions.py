"""A component that reads a convention also states it, so that a prompt can say what is read.

The words pass along the graph as the values do. `find_marks` says "cyan (#00FFFF)", `find_patch`
makes that "solid cyan (#00FFFF) shape", and the last step makes the instruction.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from provise.core.errors import InputError, ProviseError
from provise.core.registry import Definition
from provise.core.samples import Question
from provise.drawings.graph import BoundStep, Parser
from provise.drawings.questions import Options
from provise.vision.colour import colour_name

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class _Statement:
    words: Callable[..., str]
    takes: tuple[str, ...]
    code: bool


_STATEMENTS: dict[Callable[..., Any], _Statement] = {}


def colour_words(colour: str) -> str:
    """A colour as a prompt gives it: `green (#00FF00)`."""
    return f"{colour_name(colour)} ({colour})"


def states(*components: Callable[..., Any], code: bool = False) -> Callable[[F], F]:
    """Register a function that says what these components read, as a generator should be told.

    It names the arguments that it needs: `question`, and any of the component's inputs and
    parameters. An input that comes from the drawing arrives as the words of its step, one that
    comes from the question alone as its value, and any other as None. Words that no later step
    takes stand as sentences of their own. Frozen prompts hold the words, so the component's version
    pins them.

    Args:
        components: Functions that were registered with `component`.
        code: Whether what is read only encodes the answer, as a slot does.

    Example:
        @states(slot_verdict, code=True)
        def _verdict(patch: str) -> str:
            return f"Draw one {patch}: at the bottom left for yes, or the bottom right for no."
    """

    def add(words: F) -> F:
        takes = tuple(inspect.signature(words).parameters)
        for each in components:
            if strays := set(takes) - {"question", *inspect.signature(each).parameters}:
                raise ProviseError(
                    f"{words.__name__} takes `{min(strays)}`, which {each.__name__} does not. "
                    "Name its arguments as the component does."
                )
            _STATEMENTS[each] = _Statement(words, takes, code)
        return words

    return add


def wordless(component: F) -> F:
    """Mark a component that asks for nothing beyond what the steps before it do."""
    _STATEMENTS[component] = _Statement(lambda: "", (), code=False)
    return component


def _leading_to(ids: set[str], parser: Parser) -> list[BoundStep]:
    """The steps with these ids, and all that they take their inputs from."""
    for step in reversed(parser.steps):
        ids = ids.union(step.inputs) if step.id in ids else ids
    return [step for step in parser.steps if step.id in ids]


def reading_steps(parser: Parser) -> list[BoundStep]:
    """The steps that the drawing passes through on its way to the answer."""
    reached = {"drawn"}
    for step in parser.steps:
        if reached & set(step.inputs):
            reached.add(step.id)
    return [step for step in _leading_to({parser.steps[-1].id}, parser) if step.id in reached]


def is_stated(component: Definition) -> bool:
    return component.function in _STATEMENTS


def is_code(component: Definition) -> bool:
    return is_stated(component) and _STATEMENTS[component.function].code


def unstated(parser: Parser) -> list[str]:
    """The components that read the drawing and do not say how."""
    return [step.component.name for step in reading_steps(parser) if not is_stated(step.component)]


def reads_code(parser: Parser) -> bool:
    return any(is_code(step.component) for step in reading_steps(parser))


def _told_of(parser: Parser) -> Parser:
    """Only the steps whose values the words need: the others may need an extra to be installed."""
    needed = {
        origin
        for step in reading_steps(parser)
        for name, origin in zip(step.component.inputs, step.inputs, strict=True)
        if name in _STATEMENTS[step.component.function].takes
    }
    return replace(parser, steps=tuple(_leading_to(needed, parser)))


def convention(parser: Parser, question: Question) -> str:
    """What to draw so that the parser reads it: the last step's words first."""
    if silent := unstated(parser):
        raise InputError(
            f"the prompt uses `convention`, but {silent[0]} does not state one. Give it a "
            "statement with `provise.plugin.states`, or word the prompt yourself."
        )
    known = _told_of(parser).check(question).steps
    said: dict[str, str] = {}
    taken: set[str] = set()
    for step in reading_steps(parser):
        statement = _STATEMENTS[step.component.function]
        origins = dict(zip(step.component.inputs, step.inputs, strict=True))
        inputs = {name: (known | said).get(origin) for name, origin in origins.items()}
        given = {"question": question} | inputs | dict(step.params)
        said[step.id] = statement.words(**{name: given[name] for name in statement.takes})
        taken |= {origins[name] for name in statement.takes if name in origins}
    standing = (words for name, words in reversed(said.items()) if words and name not in taken)
    return "\n".join(dict.fromkeys(standing))


THICK = "about 1% of the image's width thick"


def listed(names: Iterable[str], options: Options) -> str:
    pairs = zip(names, options.options, strict=False)
    return "".join(f"\n- {name}: {option.text}" for name, option in pairs)
