"""What a provider does: build one request, and classify its reply. Retrying is not its job."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal

from PIL import Image
from pydantic import JsonValue

from provise.core.errors import IncompleteError
from provise.core.files import read_bytes
from provise.core.hashing import digest_bytes
from provise.core.registry import Registry
from provise.core.replies import Reply
from provise.core.samples import ImageFile
from provise.vision.images import RGB, decode, encode

PROVIDERS = Registry("provider", "provise.models", "provise.baselines")
provider = PROVIDERS.register

Medium = Literal["image", "text"]
Fault = Literal["passing", "rate_limit", "unexplained", "this_request", "every_request"]
DEFAULT_TIMEOUT = 300.0  # The slowest image models take two or three minutes.


class ProviderError(IncompleteError):
    """A request that failed.

    A `passing` fault or a `rate_limit` is tried again, and an `unexplained` one once more. A fault
    of `this_request` ends one sample, and one of `every_request`, such as a bad key, ends the run.
    `billed` is the usage of a request that is charged all the same; it is empty if that may be so
    and the amount is unknown.
    """

    def __init__(
        self,
        message: str,
        fault: Fault,
        retry_after: float | None = None,
        billed: Mapping[str, int] | None = None,
    ) -> None:
        super().__init__(message)
        self.fault, self.retry_after, self.billed = fault, retry_after, billed

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.fault, self.retry_after, self.billed)


class NoReplyError(ProviderError):
    """The connection failed, or the time ran out."""


class MissingReplyError(ProviderError):
    """The place where replies were saved has none for this sample."""


class DeadLinkError(ProviderError):
    """The link to an image has expired, or may not be followed."""


@dataclass(frozen=True)
class Attachment:
    """An input image, which is read only if the request is really sent."""

    digest: str
    width: int
    height: int
    content: Path | RGB | bytes = field(compare=False)

    @classmethod
    def of(cls, image: ImageFile | RGB) -> "Attachment":
        if isinstance(image, ImageFile):
            return cls(image.digest, image.width, image.height, image.path)
        height, width = image.shape[:2]
        return cls(f"{width}:{digest_bytes(image.tobytes())}", width, height, image)

    def read(self) -> bytes:
        if isinstance(self.content, bytes):
            return self.content
        return read_bytes(self.content) if isinstance(self.content, Path) else encode(self.content)

    def picture(self) -> Image.Image:
        return Image.fromarray(decode(self.read()))


@dataclass(frozen=True)
class Request:
    """`id` names the sample for providers that look replies up. It is never sent to a model."""

    prompt: str
    images: tuple[Attachment, ...] = ()
    wants: Medium = "image"
    schema: Mapping[str, Any] | None = None  # The JSON Schema that a text reply must follow.
    exact_size: bool = False  # The answer is in pixels, so the images must not be scaled.
    id: str = ""
    repeat: int = 0
    timeout: float = DEFAULT_TIMEOUT
    # The question and protocol behind the prompt, for a baseline that paints. It holds no truth.
    origin: Any = field(default=None, compare=False, repr=False)
    # Requests with the same value start from the same noise, where a model lets us choose it.
    seed: JsonValue = None
    # From this model's earlier reply to the same request: it is to download that, and buy nothing.
    image_link: str | None = None


class Model(ABC):
    """`send` is called from several threads at once."""

    gives: tuple[Medium, ...] = ("image", "text")
    # False where a reply costs nothing and may change, so that it is neither cached nor retried.
    cached: bool = True
    free: bool = False
    has_one_reply: bool = False  # Its replies were made beforehand, so asking again is of no use.
    concurrency: int | None = None  # How many requests it can use at once, if that is known.
    # Whatever changes replies and is not in the model's spec, such as an address from a variable.
    context: Mapping[str, JsonValue] = MappingProxyType({})
    # Text that must never be shown or stored.
    secrets: tuple[str, ...] = ()
    # Settings that we do not know, to be sent as they are. None if it has nowhere to send them.
    passed_on: Mapping[str, JsonValue] | None = None

    # These four follow `cached`, unless a subclass sets them.
    @cached_property
    def identified(self) -> bool:
        """Whether its spec and settings say which model it is. If not, it may resume a run only by
        giving the stored replies again."""
        return self.cached

    @cached_property
    def billed(self) -> bool:
        """Whether a request may cost money, so that a budget needs its price."""
        return self.cached

    @cached_property
    def portable(self) -> bool:
        """Whether it can run elsewhere, as on Ray. If not, it uses our own files and cores."""
        return self.cached

    @cached_property
    def takes_any_prompt(self) -> bool:
        """Whether it answers more than a run's own requests, as a judge or an agent must."""
        return self.cached

    @abstractmethod
    def send(self, request: Request) -> Reply:
        """Return the reply, or raise `ProviderError`."""

    def connect(self) -> None:  # noqa: B027 (optional)
        """Get ready to send, or raise `InputError`. Called once, before anything is written."""

    def variant(self, request: Request) -> str | None:
        """Anything more about a request that changes the reply, for the cache's key."""
        return None

    def most_views(self, wants: Medium) -> int | None:
        """How many images one request may hold, if that is known."""
        return None

    def price_list(self, wants: Medium) -> str | None:
        """The provider under which genai-prices lists this model, if it does."""
        return None

    def output_tokens(self, wants: Medium) -> tuple[int, int] | None:
        """How many tokens a reply has, typically and at most, if that is known."""
        return None
