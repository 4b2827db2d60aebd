"""`provider:name,key=value,…`: how a model is named."""

import json
from dataclasses import dataclass, field
from difflib import get_close_matches
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, NonNegativeFloat, PositiveFloat, PositiveInt

from provise.core.errors import InputError, within
from provise.core.named_settings import split_settings
from provise.core.schema import Record, validated
from provise.models.base import DEFAULT_TIMEOUT, PROVIDERS, Model

_ALIKE = 0.8  # One slip in a name of five letters.
_AS_IT_IS = "extra_"  # Before a name that is to be passed on, however like one of ours it is.


class Terms(Record):
    """Settings that every provider takes. They do not change what a model replies."""

    price: NonNegativeFloat | None = Field(None, description="US dollars for each request.")
    input_price: NonNegativeFloat | None = Field(None, description="For a million tokens.")
    output_price: NonNegativeFloat | None = Field(None, description="For a million tokens.")
    timeout: PositiveFloat = DEFAULT_TIMEOUT
    tries: PositiveInt = 6
    most_views: PositiveInt | None = Field(None, description="The images that it takes at once.")


@dataclass(frozen=True)
class ModelSpec:
    provider: str
    name: str
    settings: dict[str, str] = field(default_factory=dict)
    terms: Terms = field(default_factory=Terms)

    @classmethod
    def parse(cls, spec: str) -> "ModelSpec":
        prefix, _, rest = spec.partition(":")
        if prefix in ("folder", "replies") and rest:
            return cls(prefix, rest)  # The rest is a path, commas and all.
        with within(f"model {spec.split(',')[0]!r}"):  # A pasted key must not be echoed.
            name, settings = split_settings(rest)
            if not name or "," in prefix:
                raise InputError("write it as PROVIDER:NAME. `provise list models` has examples.")
            if any("key" in key.lower() and key != "api_key_env" for key in settings):
                raise InputError("a key is not a setting. Put it in the environment or in .env.")
            terms = {key: settings.pop(key) for key in Terms.model_fields if key in settings}
            if ("input_price" in terms) != ("output_price" in terms):
                raise InputError("give both input_price and output_price, or else price.")
            return cls(prefix, name, settings, validated(Terms, terms))

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    def open(self) -> Model:
        with within(f"model {str(self)!r}"):
            provider = PROVIDERS[self.provider]
            known = provider.params.model_fields.keys() | Terms.model_fields.keys()
            # A name that is nearly one of ours is a slip, which a server might ignore in silence.
            others = {
                key: value
                for key, value in self.settings.items()
                if key.startswith(_AS_IT_IS) or not get_close_matches(key, known, 1, _ALIKE)
            }
            own = {key: value for key, value in self.settings.items() if key not in others}
            model: Model = provider.bind(own)(self.name)
            if others and model.passed_on is None:
                provider.bind(self.settings)  # This names them, and the settings that it takes.
            if others:
                model.passed_on = {k.removeprefix(_AS_IT_IS): _typed(v) for k, v in others.items()}
        return model


def _typed(text: str) -> JsonValue:
    try:
        value: JsonValue = json.loads(text)
    except ValueError:
        return text
    return value


def public_address(url: str) -> str:
    """A URL without the password or token that it may carry."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
