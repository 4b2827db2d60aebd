"""A judge's side of the VLM fallback: ask, check the verdict's form, and keep the evidence."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, JsonValue

from provise.core.errors import IncompleteError, NoAnswer, ProviseError
from provise.core.replies import Reply, UnusableReplyError, reply_as
from provise.core.samples import Option
from provise.core.schema import object_schema
from provise.drawings.base import Judge
from provise.engine.calls.budget import OverBudgetError
from provise.engine.calls.caller import Caller
from provise.language.options import find_option
from provise.models.base import Attachment, Request
from provise.store.reply_store import ReplyStore
from provise.vision.images import RGB

_TYPES = {
    "string": str,
    "boolean": bool,
    "integer": int,
    "number": float,
    "object": dict,
    "array": list,
}


class JudgeError(IncompleteError):
    """The judge failed, which says nothing of the drawing."""


class _JudgeReply(BaseModel, defer_build=True):
    evidence: str
    status: Literal["answered", "no_answer"]
    prediction: JsonValue
    confidence: float = Field(ge=0, le=1)


def verdict_request(
    prompt: str, image: RGB | Sequence[RGB], answer: Mapping[str, Any], repeat: int = 0
) -> Request:
    images = [image] if isinstance(image, np.ndarray) else image
    properties = {
        "evidence": {"type": "string"},
        "status": {"type": "string", "enum": ["answered", "no_answer"]},
        "prediction": {"anyOf": [answer, {"type": "null"}]},
        "confidence": {"type": "number"},
    }
    schema = object_schema(properties)
    return Request(prompt, tuple(map(Attachment.of, images)), "text", schema, repeat=repeat)


# For pricing, which goes by the prompt's length and the number of images.
EXAMPLE_VERDICT_REQUEST = verdict_request(" " * 2000, np.zeros((1, 1, 3), np.uint8), {})


def _verdict(reply: Reply, answer: Mapping[str, Any]) -> _JudgeReply:
    verdict = reply_as(_JudgeReply, reply, "the verdict")
    if verdict.status == "no_answer":
        return verdict
    return verdict.model_copy(update={"prediction": _conformed(verdict.prediction, answer)})


def _conformed(given: JsonValue, schema: Mapping[str, Any]) -> JsonValue:
    """Servers without structured output spell choices loosely, and may give anything."""
    value, kind = given, schema["type"]
    if kind == "object" and isinstance(given, dict):
        return {key: _conformed(given.get(key), part) for key, part in schema["properties"].items()}
    if kind == "array" and isinstance(given, list):
        return [_conformed(item, schema["items"]) for item in given]
    if kind == "number" and not isinstance(given, bool) and isinstance(given, int | float):
        value = float(given) if abs(given) < sys.float_info.max else None
    if kind == "string" and "enum" in schema:
        found = find_option(str(given), tuple(Option(label=n, text=n) for n in schema["enum"]))
        value = found.label if found else None
    possible = value in schema.get("enum", [value]) and not (isinstance(value, int) and value < 0)
    if type(value) is not _TYPES[kind] or not possible:
        shown = json.dumps(given)
        raise UnusableReplyError(f"the verdict is malformed: {shown:.80} is not a possible answer")
    return value


@dataclass
class ModelJudge(Judge):
    """A VLM as the judge of one drawing. `verdicts` gathers what it said."""

    caller: Caller
    store: ReplyStore
    repeat: int = 0
    verdicts: list[dict[str, Any]] = field(default_factory=list)

    def afresh(self, repeat: int) -> "ModelJudge":
        """For another drawing. Under another `repeat`, the same drawing is judged anew."""
        return ModelJudge(self.caller, self.store, repeat)

    def read(self, prompt: str, image: RGB | Sequence[RGB], answer: Mapping[str, Any]) -> Any:
        request = verdict_request(prompt, image, answer, self.repeat)
        try:
            reply = self.caller.ask(request, self.store, lambda reply: _verdict(reply, answer))
        except OverBudgetError:
            raise
        except ProviseError as error:
            raise JudgeError(str(error)) from None
        if reply.refusal is not None:
            self.store.forget(self.caller.key(request))  # It is an error, so a resume asks again.
            raise JudgeError(f"the judge declined: {reply.refusal}")
        verdict = _verdict(reply, answer)
        paid = reply.model_dump(include={"usage", "cost", "latency"})
        self.verdicts.append({"model": self.caller.record.spec, **verdict.model_dump(), **paid})
        if verdict.status == "no_answer":
            raise NoAnswer(f"the judge found no answer: {verdict.evidence}")
        return verdict.prediction
