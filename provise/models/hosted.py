"""What hosted providers share: keys, uploads, and the meaning of HTTP failures."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

from dotenv import dotenv_values

from provise.core.files import read_bytes
from provise.core.samples import ImageFile
from provise.models.base import Fault, ProviderError
from provise.vision.images import encode, is_plain, load

_MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".webp": "image/webp"}
_ADVICE = {
    401: "Check the key.",
    402: "The account needs credit.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and address.",
}
_LONGEST_MESSAGE = 2000


def variable(name: str) -> str | None:
    """From the environment, or else from `.env` in the working folder."""
    value = os.environ.get(name) or dotenv_values(Path(".env"), encoding="utf-8-sig").get(name)
    return (value or "").strip() or None


def upload(image: ImageFile) -> tuple[str, bytes, str]:
    """A file name, bytes and media type that show a model the very pixels that parsers see.

    The name is always the same, because a benchmark's file names can give its answers away.
    """
    data, suffix = read_bytes(image.path), image.suffix
    if suffix not in _MEDIA_TYPES or not is_plain(data):
        data, suffix = encode(load(image.path)), ".png"
    return f"image{suffix}", data, _MEDIA_TYPES[suffix]


def http_failure(status: int, message: str, headers: Mapping[str, str]) -> ProviderError:
    fault: Fault = "this_request"
    if status in _ADVICE:
        fault = "every_request"
    elif status == 429:
        fault = "rate_limit"
    elif status in (408, 409) or status >= 500:
        fault = "passing"
    text = f"HTTP {status}: {message[:_LONGEST_MESSAGE]} {_ADVICE.get(status, '')}"
    return ProviderError(text.strip(), fault, _retry_after(headers))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, TypeError):
        return (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds()
    return None
