"""Prompts are sandboxed Jinja. A benchmark's text is only ever a value, never a template."""

import re
from collections.abc import Mapping
from types import SimpleNamespace

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from provise.core.errors import InputError, unknown
from provise.core.samples import Question
from provise.vision.colour import colour_name

_NAMES = ("question", "kind", "choices", "views", "size", "hints", "marks")
_ENVIRONMENT = ImmutableSandboxedEnvironment(
    undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
# These would make the same question give different prompts.
del _ENVIRONMENT.globals["lipsum"], _ENVIRONMENT.filters["random"]


class Prompt:
    def __init__(self, template: str, marks: Mapping[str, str]) -> None:
        try:
            used = meta.find_undeclared_variables(_ENVIRONMENT.parse(template))
            self._template = _ENVIRONMENT.from_string(template)
        except TemplateSyntaxError as error:
            raise InputError(f"prompt, line {error.lineno}: {error.message}") from None
        for name in sorted(used - set(_NAMES)):
            raise unknown("name in the prompt", name, _NAMES)
        self._marks = {name: f"{colour_name(code)} ({code})" for name, code in marks.items()}

    def render(self, question: Question) -> str:
        try:
            text = self._template.render(
                question=question.text,
                kind=question.kind,
                choices=[
                    SimpleNamespace(label=o.label, text=o.text, pictured=o.image is not None)
                    for o in question.options
                ],
                size=next(((image.width, image.height) for image in question.images), None),
                views=[image.label for image in question.images],
                hints=SimpleNamespace(**question.hints),
                marks=SimpleNamespace(**self._marks),
            )
        except Exception as error:  # A template can fail in every way that an expression can.
            problem = re.sub(r"'types.SimpleNamespace object' has no attribute", "no", str(error))
            raise InputError(
                f"the prompt cannot be filled in ({problem}). It may use the protocol's own "
                "`marks` and `hints`; test an optional hint with `is defined`."
            ) from None
        return text.strip()
