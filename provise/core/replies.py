"""What a model sent back."""

import re
from collections.abc import Callable

from pydantic import Field, JsonValue, ValidationError

from provise.core.schema import M, Record


class Reply(Record):
    """An image, as the bytes that came; or text; or the provider's reason for declining."""

    image: bytes | None = Field(None, repr=False, exclude=True)
    text: str | None = None
    refusal: str | None = None
    details: dict[str, JsonValue] = Field(default_factory=dict)
    usage: dict[str, int] = Field(
        default_factory=dict,
        description="`input_tokens` and `output_tokens`, which include any `input_image_tokens` "
        "and `output_image_tokens`.",
    )
    cost: float | None = Field(None, description="In US dollars; None if it is not known.")
    latency: float | None = Field(None, description="In seconds.")

    @property
    def hints(self) -> dict[str, JsonValue]:
        """What a user supplied with an image of their own, such as its mask or its scene."""
        hints = self.details.get("hints")
        return hints if isinstance(hints, dict) else {}

    @property
    def image_link(self) -> str | None:
        """Where the provider left the image, if it is yet to be downloaded."""
        return str(self.details.get("image_link") or "") or None

    @property
    def unreadable(self) -> str | None:
        """Why its answer could not be found, if so. `text` is then all that the provider sent."""
        return str(self.details.get("unreadable") or "") or None

    def with_image(self, image: bytes) -> "Reply":
        details = {name: value for name, value in self.details.items() if name != "image_link"}
        return self.model_copy(update={"image": image, "details": details})


Check = Callable[[Reply], object]


class UnusableReplyError(Exception):
    """Raised by a `Check`. The request is sent again, and the reply is never cached."""


def reply_as(form: type[M], reply: Reply, what: str) -> M:
    """The data in a reply. `what` names it in the `UnusableReplyError` that says why not."""
    try:
        return form.model_validate_json(json_in(reply.text))
    except ValidationError as error:
        fault = error.errors()[0]
        field = f" at `{fault['loc'][0]}`" if fault["loc"] else ""
        raise UnusableReplyError(f"{what} is malformed{field}: {reply.text!r:.200}") from None


def json_in(text: str | None) -> str:
    """The JSON object in a reply. Servers without structured output put words around it."""
    found = re.search(r"\{.*\}", (text or "").rpartition("</think>")[2], re.DOTALL)
    return found[0] if found else ""
