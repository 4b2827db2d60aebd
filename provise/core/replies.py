"""What a model sent back."""

from pydantic import Field, JsonValue

from provise.core.schema import Record


class Reply(Record):
    """An image, as the bytes that came; or text; or the provider's reason for declining."""

    image: bytes | None = Field(None, repr=False, exclude=True)
    text: str | None = None
    refusal: str | None = None
    details: dict[str, JsonValue] = Field(default_factory=dict)
    latency: float | None = None
