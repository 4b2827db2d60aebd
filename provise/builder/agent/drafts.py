"""What the agent may say. It is all data: there is nowhere to put code.

Mappings are lists of pairs, because providers' structured output allows no free-form keys.
"""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from provise.builder.asking import Strict
from provise.builder.briefs import Brief
from provise.core.errors import InputError, unknown
from provise.core.samples import HintField, fields_of
from provise.core.schema import validated
from provise.protocols.protocol import Protocol
from provise.protocols.schema import ProtocolSpec


class Pair(Strict):
    name: str
    value: str


class Param(Strict):
    name: str
    value: bool | int | float | str | list[str] | list[int] | list[float] | None


class DraftStep(Strict):
    id: str
    use: str
    inputs: list[Pair] = Field([])
    params: list[Param] = Field([])


class DraftPainter(Strict):
    use: str
    params: list[Param] = Field([])


class Draft(Strict):
    description: str
    shows: Literal["state", "code"] = "state"
    prompt: str
    hints: list[str] = Field([])
    marks: list[Pair] = Field([])
    steps: list[DraftStep]
    painter: DraftPainter | None = None


class AgentTurn(Strict):
    reason: str
    tool: Literal["show", "compile", "certify", "look", "finish", "unsupported"]
    protocol: str | None = None
    draft: Draft | None = None


def _mapping(pairs: Iterable[Pair | Param]) -> dict[str, Any]:
    return {pair.name: pair.value for pair in pairs}


def _pairs(mapping: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, "value": value} for name, value in mapping.items()]


def _hints(draft: Draft, brief: Brief) -> dict[str, str | HintField]:
    """Each is a field's name, or `HINT=FIELD` for a field that is to go by another."""
    offered = {field for question in brief.questions for field in question.hints}
    everywhere = offered.intersection(*(question.hints for question in brief.questions))
    hints: dict[str, str | HintField] = {}
    for entry in draft.hints:
        name, _, field = (part.strip() for part in entry.partition("="))
        if (field := field or name) not in brief.allowed:
            raise unknown("hint", field, offered)
        needed = "required" if field in everywhere else "optional"
        hints[name] = needed if field == name else HintField(field=field)
    return hints


def compile_draft(draft: Draft, name: str, brief: Brief) -> Protocol:
    steps = [
        {"id": s.id, "use": s.use, "inputs": _mapping(s.inputs), "params": _mapping(s.params)}
        for s in draft.steps
    ]
    painter = draft.painter and {"use": draft.painter.use, "params": _mapping(draft.painter.params)}
    data = draft.model_dump(include={"description", "shows", "prompt"}) | {
        "name": name,
        "hints": _hints(draft, brief),
        "marks": _mapping(draft.marks),
        "parser": {"steps": steps},
        "painter": painter,
    }
    protocol = Protocol(validated(ProtocolSpec, data))
    require_question(protocol)
    return protocol


def require_question(protocol: Protocol) -> None:
    """Every gate makes up its own answers, so none would notice."""
    if not protocol.prompt.uses_question:
        raise InputError("the prompt never asks the question. Put {{ question }} in it.")


def as_draft(protocol: Protocol) -> dict[str, Any]:
    """A protocol in the form in which the agent writes one."""
    spec, painter = protocol.spec, protocol.spec.painter
    return spec.model_dump(include={"description", "shows", "prompt"}) | {
        "hints": [
            n if n == field else f"{n}={field}" for n, field in fields_of(spec.hints).items()
        ],
        "marks": _pairs(spec.marks),
        "steps": [
            {"id": s.id, "use": s.use, "inputs": _pairs(s.inputs), "params": _pairs(s.params)}
            for s in spec.parser.steps
        ],
        "painter": painter and {"use": painter.use, "params": _pairs(painter.params)},
    }
