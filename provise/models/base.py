"""What a provider does: build one request, and classify its reply. Retrying is not its job."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal

from pydantic import JsonValue

from provise.core.errors import InputError, ProviseError, within
from provise.core.registry import Registry
from provise.core.replies import Reply
from provise.core.samples import ImageFile
from provise.core.specs import split_settings

PROVIDERS = Registry("provider", "provise.models")
provider = PROVIDERS.register

Fault = Literal["passing", "rate_limit", "this_request", "every_request"]


class ProviderError(ProviseError):
    """A request that failed.

    A `passing` fault or a `rate_limit` is tried again. A fault of `this_request` ends one sample,
    and one of `every_request`, such as a bad key, ends the run.
    """

    exit_status = 3

    def __init__(self, message: str, fault: Fault, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.fault, self.retry_after = fault, retry_after


@dataclass(frozen=True)
class Request:
    """`id` names the sample for providers that look replies up. It is never sent to a model."""

    prompt: str
    images: tuple[ImageFile, ...] = ()
    id: str = ""
    repeat: int = 0


class Model(ABC):
    """`send` is called from several threads at once."""

    cached: bool = True
    # Whatever changes replies and is not in the model's spec, such as an address from a variable.
    context: Mapping[str, JsonValue] = MappingProxyType({})
    # Text that must never be shown or stored.
    secrets: tuple[str, ...] = ()

    @abstractmethod
    def send(self, request: Request) -> Reply:
        """Return the reply, or raise `ProviderError`."""

    def connect(self) -> None:  # noqa: B027 (optional)
        """Get ready to send, or raise `InputError`. Called once, before anything is written."""


@dataclass(frozen=True)
class ModelSpec:
    provider: str
    name: str
    settings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, spec: str) -> "ModelSpec":
        prefix, _, rest = spec.partition(":")
        if prefix == "folder" and rest:
            return cls(prefix, rest)  # The rest is a path, commas and all.
        shown = spec.split(",")[0]  # A key pasted among the settings must not be echoed.
        with within(f"model {shown!r}"):
            name, settings = split_settings(rest)
            if not name or "," in prefix:
                raise InputError("write it as PROVIDER:NAME. `provise list models` has examples.")
            if any("key" in key.lower() and not key.endswith("_env") for key in settings):
                raise InputError("a key is not a setting. Put it in the environment or in .env.")
        return cls(prefix, name, settings)

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"


def open_model(spec: ModelSpec) -> Model:
    with within(f"model {str(spec)!r}"):
        model: Model = PROVIDERS[spec.provider].bind(spec.settings)(spec.name)
    return model
