"""Keys are taken out of whatever a provider says, before it is stored or shown."""

from collections.abc import Sequence
from urllib.parse import quote

from pydantic import JsonValue

from provise.core.errors import InputError
from provise.core.replies import Reply
from provise.vision.images import decode, encode

_SHORTEST_SECRET = 8  # Stand-in keys such as "x" would be blotted out of ordinary words.


def redacted(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]").replace(quote(secret, safe=""), "[key]")
    return text.encode(errors="replace").decode()  # Half a surrogate pair could not be saved.


def redacted_reply(reply: Reply, secrets: Sequence[str]) -> Reply:
    def clean(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {redacted(key, secrets): clean(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        return redacted(value, secrets) if isinstance(value, str) else value

    said = {name: clean(getattr(reply, name)) for name in ("text", "refusal", "details")}
    image = reply.image
    if image and any(len(s) >= _SHORTEST_SECRET and s.encode() in image for s in secrets):
        image = _without_secrets(image, secrets)
    return reply.model_copy(update={**said, "image": image})


def _without_secrets(image: bytes, secrets: Sequence[str]) -> bytes:
    """An image's tags may echo the request, and so may an error page in its place."""
    try:
        return encode(decode(image))
    except InputError:
        return redacted(image.decode("latin-1"), secrets).encode("latin-1")
