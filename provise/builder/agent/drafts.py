"""What the agent may say. It is all data: there is nowhere to put code.

Mappings are lists of pairs, because providers' structured output allows no free-form keys.
"""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from provise.builder.briefs import Brief
from provise.core.errors import InputError, unknown
from provise.core.replies import json_in
from provise.core.schema import validated
from provise.protocols.protocol import Protocol
from provise.protocols.schema import ProtocolSpec

Tool = Literal["show", "compile", "certify", "look", "finish", "unsupported"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Pair(_Strict):
    name: str
    value: str


class Param(_Strict):
    name: str
    value: bool | int | float | str | list[str] | list[float] | None


class DraftStep(_Strict):
    id: str
    use: str
    inputs: list[Pair] = []
    params: list[Param] = []


class DraftPainter(_Strict):
    use: str
    params: list[Param] = []


class Draft(_Strict):
    description: str
    shows: Literal["state", "code"]
    prompt: str
    hints: list[str] = []
    marks: list[Pair] = []
    steps: list[DraftStep]
    painter: DraftPainter | None = None


class Turn(_Strict):
    reason: str
    tool: Tool
    protocol: str | None = None
    draft: Draft | None = None


def turn_schema() -> dict[str, Any]:
    """In the strict form that providers ask for: every field required, and no defaults."""
    schema = Turn.model_json_schema()
    for model in (schema, *schema["$defs"].values()):
        model["required"] = list(model["properties"])
        for field in model["properties"].values():
            field.pop("default", None)
    return schema


def read_turn(text: str) -> Turn:
    try:
        data = json.loads(json_in(text))
    except (ValueError, RecursionError):
        raise InputError("your reply is not one JSON object.") from None
    return validated(Turn, data)


def _mapping(pairs: Iterable[Pair | Param]) -> dict[str, Any]:
    return {pair.name: pair.value for pair in pairs}


def _pairs(mapping: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, "value": value} for name, value in mapping.items()]


def compile_draft(draft: Draft, name: str, brief: Brief) -> Protocol:
    offered = {hint for question in brief.questions for hint in question.hints}
    for hint in set(draft.hints) - offered:
        raise unknown("hint", hint, offered)
    everywhere = offered.intersection(*(question.hints for question in brief.questions))
    steps = [
        {"id": s.id, "use": s.use, "inputs": _mapping(s.inputs), "params": _mapping(s.params)}
        for s in draft.steps
    ]
    painter = draft.painter and {"use": draft.painter.use, "params": _mapping(draft.painter.params)}
    data = draft.model_dump(include={"description", "shows", "prompt"}) | {
        "name": name,
        "hints": {hint: "required" if hint in everywhere else "optional" for hint in draft.hints},
        "marks": _mapping(draft.marks),
        "parser": {"steps": steps},
        "painter": painter,
    }
    protocol = Protocol(validated(ProtocolSpec, data))
    # Certification paints its own answers, so it would never notice either of these.
    if not re.search(r"\{\{-?\s*question\b", draft.prompt):
        raise InputError("the prompt never asks the question. Put {{ question }} in it.")
    for mark in draft.marks:
        if not re.search(rf"\bmarks\.{re.escape(mark.name)}\b", draft.prompt):
            raise InputError(
                f"the prompt never names a mark. Put {{{{ marks.{mark.name} }}}} in it."
            )
    return protocol


def as_draft(protocol: Protocol) -> dict[str, Any]:
    """A protocol in the form in which the agent writes one."""
    spec, painter = protocol.spec, protocol.spec.painter
    return spec.model_dump(include={"description", "shows", "prompt"}) | {
        "hints": list(spec.hints),
        "marks": _pairs(spec.marks),
        "steps": [
            {"id": s.id, "use": s.use, "inputs": _pairs(s.inputs), "params": _pairs(s.params)}
            for s in spec.parser.steps
        ],
        "painter": painter and {"use": painter.use, "params": _pairs(painter.params)},
    }
