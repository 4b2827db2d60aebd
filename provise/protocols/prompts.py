"""Prompts are sandboxed Jinja. A benchmark's text is only ever a value, never a template."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import lru_cache
from types import GeneratorType, SimpleNamespace
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, meta, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from provise.core.errors import InputError, unknown
from provise.core.samples import Question
from provise.drawings.conventions import colour_words
from provise.language.questions import lettered_choices

# Jinja's sandbox limits neither time nor memory. A step is a character made or a loop's turn.
MAX_STEPS = 1_000_000  # The shipped prompts take a few thousand.
_STEPS_PER_OPERATION = 10
_steps_left: ContextVar[int] = ContextVar("steps_left")
_NAMES = ("question", "kind", "choices", "lettered", "views", "size", "hints", "marks")


def _size(value: Any) -> int:
    if isinstance(value, int):
        return value.bit_length()
    return len(value) if isinstance(value, (str, list, tuple, dict, range)) else 0


def _spend(steps: int) -> None:
    _steps_left.set(left := _steps_left.get() - steps - _STEPS_PER_OPERATION)
    if left < 0:
        raise InputError(
            f"the prompt takes over {MAX_STEPS:,} steps (characters made, and turns of loops). "
            "Shorten its loops, repetitions and powers, or the question."
        )


@pass_context  # Jinja works out other filters as it compiles, before anything is counted.
def _counted(context: Context, value: Any) -> Any:
    _spend(_size(value))
    if isinstance(value, GeneratorType):
        return (_counted(context, item) for item in value)
    return value


class _CountSteps(NodeTransformer):
    """Pass all that a template works out, writes or loops over through `_counted`."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _filtered(node.iter, "counted")
        elif isinstance(node, nodes.Output):
            node.nodes = [_filtered(_filtered(part, "string"), "counted") for part in node.nodes]
        elif isinstance(node, (nodes.BinExpr, nodes.Concat, nodes.Filter)):
            return _filtered(node, "counted")
        return node


def _filtered(node: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """A power or a repetition is paid for before it is made."""
        if operator == "*" and isinstance(left, int):
            left, right = right, left
        if isinstance(right, int) and (operator == "**" or isinstance(left, Iterable)):
            _spend(_size(left) * max(right, 0))
        return super().call_binop(context, operator, left, right)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        return _counted(context, super().call(context, function, *args, **kwargs))


_ENVIRONMENT = _Sandbox(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ENVIRONMENT.filters["counted"] = _counted
# These would make the same question give different prompts.
del _ENVIRONMENT.globals["lipsum"], _ENVIRONMENT.filters["random"]


@lru_cache(maxsize=256)  # A protocol is copied for each task, and for each trial in another shade.
def _compiled(template: str) -> tuple[Template, set[str]]:
    """The template, and the names that it uses."""
    tree = _CountSteps().visit(_ENVIRONMENT.parse(template)).set_environment(_ENVIRONMENT)
    used = meta.find_undeclared_variables(tree)
    return _ENVIRONMENT.from_string(tree), used


class Prompt:
    def __init__(
        self,
        template: str,
        marks: Mapping[str, str],
        convention: Callable[[Question], str] | None = None,
    ) -> None:
        """`convention` gives the parser's own words for what to draw."""
        try:
            self._template, used = _compiled(template)
        except TemplateSyntaxError as error:
            raise InputError(f"prompt, line {error.lineno}: {error.message}") from None
        except (RecursionError, SyntaxError):
            raise InputError("the prompt is nested too deep to compile. Flatten it.") from None
        names = (*_NAMES, "convention") if convention else _NAMES
        for name in sorted(used - set(names)):
            raise unknown("name in the prompt", name, names)
        self._marks = {name: colour_words(code) for name, code in marks.items()}
        self.uses_question, self.uses_convention = "question" in used, "convention" in used
        self._convention = convention if self.uses_convention else None

    def render(self, question: Question) -> str:
        convention = self._convention(question) if self._convention else ""
        _steps_left.set(MAX_STEPS)
        try:
            text = self._template.render(
                question=question.text,
                kind=question.kind,
                choices=[
                    SimpleNamespace(label=o.label, text=o.text, pictured=o.image is not None)
                    for o in question.options
                ],
                lettered=bool(lettered_choices(question.text)[1]),
                size=next(((image.width, image.height) for image in question.images), None),
                views=[image.label for image in question.images],
                hints=SimpleNamespace(**question.hints),
                marks=SimpleNamespace(**self._marks),
                convention=convention,
            )
        except InputError:
            raise
        except Exception as error:  # A template can fail in every way that an expression can.
            problem = re.sub(r"'types.SimpleNamespace object' has no attribute", "no", str(error))
            raise InputError(
                f"the prompt cannot be filled in ({problem}). It may use the protocol's own "
                "`marks` and `hints`; test an optional hint with `is defined`."
            ) from None
        return text.strip()
