"""What hosted providers share: keys, addresses and uploads."""

import base64
import math
import os
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from provise.core.errors import InputError
from provise.core.replies import Reply
from provise.core.secrets import variable
from provise.models.base import Attachment, Medium, Model, ProviderError, Request
from provise.models.specs import public_address
from provise.vision.images import decode, encode, is_plain, shrink, suffix_of

# Room for a reasoning model to think, and under the size at which Anthropic's SDK must stream.
MAX_TOKENS = 16_000
_SDKS = ("OPENAI_", "ANTHROPIC_")  # Each sends what its variable CUSTOM_HEADERS holds.
_TYPICAL_TEXT_TOKENS = 500
_MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".webp": "image/webp"}
# The ratios that Gemini's image models all take.
ASPECT_RATIOS = ("1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9")


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


class HostedModel(Model):
    """A model behind an HTTP API, with its key, its address and a time limit seen to.

    A subclass sets `key_variables`, `address_variable`, `default_address` and `listed_as` (its
    provider's name in genai-prices), and writes `open_client` and `exchange`.
    """

    key_variables: tuple[str, ...]
    address_variable: str
    default_address: str
    listed_as: str
    passed_on: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        """`settings` are a provider's own. Those that are not None remain in `options`."""
        self.name = name
        self.options = {key: value for key, value in settings.items() if value is not None}
        self.options.pop("name", None)
        self.max_tokens: int = self.options.pop("max_tokens", MAX_TOKENS)
        if key_variable := self.options.pop("api_key_env", None):
            if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", key_variable):
                raise InputError("api_key_env takes the NAME of a variable, not the key itself.")
            self.key_variables = (key_variable,)
        own = variable(self.address_variable) or self.default_address
        given = self.options.pop("base_url", None)
        self.address: str = given or own
        # A server of the user's own may need no key.
        self._needs_key = key_variable or not given
        if not _is_address(self.address):
            raise InputError("its address is not a URL. Write it as http://HOST:PORT/v1.")
        homes = [_origin(url) for url in (own, self.default_address) if _is_address(url)]
        self._sends_key = key_variable or _origin(self.address) in homes
        self.context = {"base_url": public_address(self.address)}

    def connect(self) -> None:
        name = self.key_variables[0]
        key = variable(*self.key_variables) if self._sends_key else None
        if not key and self._needs_key:
            raise InputError(f"there is no key. Set {name}, in the environment or in .env.")
        if key and not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{name} holds a space or an unusual character. Copy the key again.")
        parts = urlsplit(self.address)
        login = unquote(f"{parts.username}:{parts.password}").encode()
        basic = parts.password and base64.b64encode(login).decode()
        in_query = dict(parse_qsl(parts.query)).values()
        self.secrets = tuple(filter(None, (key, parts.password, basic, *in_query)))
        self._key = key or "none"
        self.open_client(self._key)

    def client_hooks(self) -> dict[str, Any]:
        """For the HTTP client beneath an SDK."""
        from provise.models.transfers import hang_up_when_late

        return {"request": [self._withhold_secrets], "response": [hang_up_when_late]}

    def _withhold_secrets(self, request: Any) -> None:
        """The SDKs add headers from the environment, and most keep their key after a redirect."""
        redirected = _origin(str(request.url)) != _origin(self.address)
        at_home = self._sends_key and not redirected
        own = self.address_variable.removesuffix("BASE_URL") if at_home else None
        others = (sdk for sdk in _SDKS if sdk != own)
        custom = "\n".join(os.environ.get(f"{sdk}CUSTOM_HEADERS", "") for sdk in others)
        withheld = {line.partition(":")[0].strip().lower() for line in custom.splitlines()}
        for name, value in list(request.headers.items()):
            is_key = self._key in value and name.lower().endswith(("authorization", "key"))
            if redirected if is_key else name.lower() in withheld:
                del request.headers[name]

    @abstractmethod
    def open_client(self, key: str) -> None: ...

    @abstractmethod
    def exchange(self, request: Request) -> Reply: ...

    def send(self, request: Request) -> Reply:
        from provise.models.transfers import download, within_time

        def work() -> Reply:
            if link := request.image_link:
                return Reply(image=download(link, self.address, self._key, request.timeout))
            return self.exchange(request)

        try:
            return within_time(work, request.timeout, request.image_link or self.address)
        except ProviderError as error:
            if not self._sends_key and re.search(r"\b40[13]\b", str(error)):
                advice = "No key was sent to this address. To send one, add api_key_env=NAME."
                error.args = (f"{error} {advice}",)
            raise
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
    if (suffix := suffix_of(data)) not in _MEDIA_TYPES or not is_plain(data):
        suffix, data = ".png", encode(decode(data))
    side = max(image.width, image.height)
    if len(data) > most_bytes:
        suffix, pixels = ".jpg", decode(data)
        while len(data := encode(shrink(pixels, side), ".jpg", 95)) > most_bytes and not exact:
            side = side * 3 // 4
    return _MEDIA_TYPES[suffix], data


def data_url(image: Attachment, exact: bool) -> str:
    media_type, data = upload(image, exact=exact)
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def nearest_ratio(request: Request, ratios: Sequence[str] = ASPECT_RATIOS) -> str:
    aspect = request.images[0].width / request.images[0].height if request.images else 1

    def distance(ratio: str) -> float:
        across, down = map(float, ratio.split(":"))
        return abs(math.log(across / down / aspect))

    return min(ratios, key=distance)


def tokens(**counts: object) -> dict[str, int]:
    """Usage, or nothing if either total is missing: half a bill would pass for a whole one."""
    known = {name: n for name, n in counts.items() if isinstance(n, int) and n >= 0}
    return known if {"input_tokens", "output_tokens"} <= known.keys() else {}
