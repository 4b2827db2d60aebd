"""A protocol's checks: further steps after its parser's, which find fault with a readable drawing.

They are given what a parser is given, and so no truth.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from provise.core.answers import Boolean
from provise.core.errors import InputError, NoAnswer, Unscored
from provise.core.samples import Question
from provise.drawings.base import Picture
from provise.drawings.graph import Parser, Reading, Step, bind_steps
from provise.vision.images import RGB


class Check(Step):
    """It fails if its component finds no answer or, with `otherwise`, gives false."""

    otherwise: str | None = Field(None, min_length=1, description="The feedback if it fails.")


class Checks:
    def __init__(self, checks: Sequence[Check], parser: Parser, marks: Mapping[str, str]) -> None:
        self.steps = tuple(bind_steps(checks, marks, parser.steps))
        self._otherwise = {check.id: check.otherwise for check in checks}
        self._whole = Parser((*parser.steps, *self.steps), parser.kind)
        for step in self.steps:
            if "judge" in step.inputs:
                raise InputError(
                    f"step {step.id!r}: a check cannot ask a judge. Use --planner for a VLM's view."
                )

    def require_fit(self, question: Question) -> None:
        """Raise an `InputError` if the steps that need no image find the question unfit."""
        self._whole.check(question)

    def failed(
        self, question: Question, source: RGB | None, drawn: RGB, reading: Reading
    ) -> list[str]:
        """Each fault in words. A step is passed over if one that it needs has failed."""
        values: dict[str, Any] = {"drawn": Picture(drawn), "question": question, **reading.steps}
        values |= {} if source is None else {"source": Picture(source)}
        faults = []
        for step in self.steps:
            if not all(name in values for name in step.inputs):
                continue
            otherwise = self._otherwise[step.id]
            try:
                values[step.id] = value = step.call(*(values[name] for name in step.inputs))
            except NoAnswer as finding:
                faults.append(otherwise or str(finding))
            except Unscored:  # What cannot be measured is no fault of the drawing's.
                pass
            else:
                if otherwise and isinstance(value, Boolean) and not value.value:
                    faults.append(otherwise)
        return faults
