"""What hosted providers share: keys, uploads, and the meaning of HTTP failures."""

import base64
import math
import os
import re
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from io import StringIO
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from dotenv import dotenv_values

from provise.core.errors import InputError
from provise.core.replies import Reply
from provise.core.text_files import read_text
from provise.models.base import Attachment, Fault, Medium, Model, ProviderError, Request
from provise.models.specs import public_address
from provise.vision.images import decode, encode, is_plain, shrink, suffix_of

# Room for a reasoning model to think, and under the size at which Anthropic's SDK must stream.
MAX_TOKENS = 16_000
_TYPICAL_TEXT_TOKENS = 500
_MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".webp": "image/webp"}
_ADVICE = {
    401: "Check the key.",
    402: "The account needs credit.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and address.",
}
# Providers send these under 400 or 429, which would otherwise be tried again or one by one.
_ACCOUNT_FAULT = re.compile(
    r"insufficient_quota|billing_not_active|billing_hard_limit|credit.balance|spend_limit_exceeded"
    r"|API_KEY_INVALID|API key not valid|invalid_api_key|PerDay|model_not_found"
)
# The ratios that Gemini's image models all take. OpenRouter takes the same.
_ASPECT_RATIOS = ("1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9")


def variable(*names: str) -> str | None:
    """The first of these that is set in the environment, or else in `.env` here."""
    dotenv = Path(".env")
    saved = dotenv_values(stream=StringIO(read_text(dotenv))) if dotenv.is_file() else {}
    values = ((place.get(name) or "").strip() for place in (os.environ, saved) for name in names)
    return next(filter(None, values), None)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


class HostedModel(Model):
    key_variables: tuple[str, ...]
    address_variable: str
    default_address: str
    listed_as: str

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        """`settings` are a provider's own. Those that are not None remain in `options`."""
        self.name = name
        self.options = {key: value for key, value in settings.items() if value is not None}
        self.options.pop("name", None)
        self.max_tokens: int = self.options.pop("max_tokens")
        if key_variable := self.options.pop("api_key_env", None):
            if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", key_variable):
                raise InputError("api_key_env takes the NAME of a variable, not the key itself.")
            self.key_variables = (key_variable,)
        # A server of the user's own may need no key.
        self._needs_key = key_variable or "base_url" not in self.options
        given = self.options.pop("base_url", None) or variable(self.address_variable)
        self.address: str = given or self.default_address
        if not _is_address(self.address):
            raise InputError("its address is not a URL. Write it as http://HOST:PORT/v1.")
        self.context = {"base_url": public_address(self.address)}

    def connect(self) -> None:
        key, name = variable(*self.key_variables), self.key_variables[0]
        if not key and self._needs_key:
            raise InputError(f"there is no key. Set {name}, in the environment or in .env.")
        if key and not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{name} holds a space or an unusual character. Copy the key again.")
        parts = urlsplit(self.address)
        login = unquote(f"{parts.username}:{parts.password}").encode()
        basic = parts.password and base64.b64encode(login).decode()
        in_query = dict(parse_qsl(parts.query)).values()
        self.secrets = tuple(filter(None, (key, parts.password, basic, *in_query)))
        self.open_client(key or "none")

    @abstractmethod
    def open_client(self, key: str) -> None: ...

    @abstractmethod
    def exchange(self, request: Request) -> Reply: ...

    def send(self, request: Request) -> Reply:
        try:
            return self.exchange(request)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            problem = f"the reply is malformed ({type(error).__name__}: {error})."
            raise ProviderError(problem, "passing", billed={}) from None

    def price_list(self, wants: Medium) -> str | None:
        return self.listed_as

    def output_tokens(self, wants: Medium) -> tuple[int, int] | None:
        text = (min(_TYPICAL_TEXT_TOKENS, self.max_tokens), self.max_tokens)
        return None if wants == "image" else text

    def sampling(self, request: Request, *names: str) -> dict[str, Any]:
        """The named options that are set. Each repeat gets a seed of its own."""
        chosen = {name: self.options[name] for name in names if name in self.options}
        return chosen | ({"seed": chosen["seed"] + request.repeat} if "seed" in chosen else {})

    def cut_short(self, usage: Mapping[str, int]) -> ProviderError:
        """Our own limit ended the reply, so it must not count against the model."""
        problem = f"the reply was cut off at max_tokens={self.max_tokens}. Raise that setting."
        return ProviderError(problem, "this_request", billed=usage)


def upload(
    image: Attachment, most_bytes: int = 20_000_000, exact: bool = False
) -> tuple[str, bytes]:
    """A media type and bytes that show a model the pixels that parsers see."""
    data = image.read()
    if suffix_of(data) not in _MEDIA_TYPES or not is_plain(data):
        data = encode(decode(data))
    side = max(image.width, image.height)
    if len(data) > most_bytes:
        pixels = decode(data)
        while len(data := encode(shrink(pixels, side), ".jpg", 95)) > most_bytes and not exact:
            side = side * 3 // 4
    return _MEDIA_TYPES[suffix_of(data)], data


def data_url(image: Attachment, exact: bool) -> str:
    media_type, data = upload(image, exact=exact)
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def nearest_ratio(request: Request) -> str:
    aspect = request.images[0].width / request.images[0].height if request.images else 1

    def distance(ratio: str) -> float:
        across, down = map(int, ratio.split(":"))
        return abs(math.log(across / down / aspect))

    return min(_ASPECT_RATIOS, key=distance)


def tokens(**counts: int | None) -> dict[str, int]:
    """Usage, or nothing if either total is missing: half a bill would pass for a whole one."""
    known = {name: count for name, count in counts.items() if count is not None}
    return known if {"input_tokens", "output_tokens"} <= known.keys() else {}


def http_failure(status: int, body: object, headers: Mapping[str, str]) -> ProviderError:
    fault: Fault = "this_request"
    advice = _ADVICE.get(status, "")
    if advice or (status < 500 and _ACCOUNT_FAULT.search(str(body))):
        fault, advice = "every_request", advice or "Check the key, the model and the account."
    elif status == 429:
        fault = "rate_limit"
    elif status in (200, 408, 409) or status >= 500:  # A 200 gets here by holding an error.
        fault = "passing"
    text = f"HTTP {status}: {error_message(body)} {advice}"
    return ProviderError(text.strip(), fault, _retry_after(headers, str(body)))


def connection_failure(error: BaseException, address: str) -> ProviderError:
    cause = error.__cause__ or error
    never_sent = type(cause).__name__ in ("ConnectError", "ConnectTimeout")
    problem = f"no reply from {public_address(address)} ({type(cause).__name__}: {cause})."
    return ProviderError(problem, "passing", billed=None if never_sent else {})


def error_message(body: object) -> str:
    while isinstance(body, dict) and (inner := body.keys() & {"message", "error", "detail"}):
        body = body[max(inner)]
    return " ".join(str(body).split())


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, TypeError):
        return (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds()
    in_body = re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", body)  # Google's way.
    return float(in_body[1]) if in_body else None
