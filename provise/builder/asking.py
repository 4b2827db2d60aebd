"""Ask a VLM for data of a given form."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from provise.core.errors import IncompleteError, InputError
from provise.core.replies import json_in
from provise.core.schema import M, strict_schema, validated
from provise.engine.calls.caller import Caller
from provise.models.base import Attachment, Request
from provise.store.reply_store import ReplyStore
from provise.vision.images import RGB


class GaveUpError(IncompleteError):
    """The agent declined, or used all its turns."""


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


def read_reply(form: type[M], text: str) -> M:
    try:
        data = json.loads(json_in(text))
    except (ValueError, RecursionError):
        raise InputError("your reply is not one JSON object.") from None
    return validated(form, data)


@dataclass(frozen=True)
class Asker:
    """A VLM, and where its replies are kept. `attempt` keeps a retry from replaying the last."""

    caller: Caller
    store: ReplyStore
    attempt: int = 0

    def ask(self, prompt: str, images: Sequence[RGB], form: type[Strict]) -> str:
        """The reply's text. Only pixels are sent, since a file's own notes could hold anything."""
        attached = tuple(map(Attachment.of, images))
        request = Request(prompt, attached, "text", strict_schema(form), repeat=self.attempt)
        reply = self.caller.ask(request, self.store)
        if reply.refusal is not None:
            raise GaveUpError(f"{self.caller.record.spec} declined: {reply.refusal}")
        return reply.text or ""
