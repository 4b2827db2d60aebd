"""OpenAI's image editing."""

import base64
import math
from typing import Any

from provise.core.errors import InputError
from provise.core.replies import Reply
from provise.models.base import Model, ProviderError, Request, provider
from provise.models.hosted import http_failure, upload, variable

# Custom sizes have edges in multiples of 16, and a ratio within 3:1. Prices assume a megapixel.
_EDGE_STEP, _WIDEST, _PIXELS = 16, 3, 1024 * 1024


def nearest_size(width: int, height: int) -> str:
    aspect = min(max(width / height, 1 / _WIDEST), _WIDEST)
    short = round(math.sqrt(_PIXELS / max(aspect, 1 / aspect)) / _EDGE_STEP)
    long = round(short * max(aspect, 1 / aspect))
    across, down = (long, short) if aspect >= 1 else (short, long)
    return f"{across * _EDGE_STEP}x{down * _EDGE_STEP}"


class OpenAIModel(Model):
    def __init__(self, name: str, base_url: str | None, options: dict[str, Any]) -> None:
        self._name, self._options = name, options
        self._base_url = base_url or variable("OPENAI_BASE_URL")
        self.context = {"base_url": self._base_url}

    def connect(self) -> None:
        if not (key := variable("OPENAI_API_KEY")):
            raise InputError("there is no key. Set OPENAI_API_KEY, in the environment or in .env.")
        from openai import OpenAI

        self.secrets = (key,)
        self._client = OpenAI(api_key=key, base_url=self._base_url, max_retries=0)

    def send(self, request: Request) -> Reply:
        import openai

        source = request.images[0]
        options = {"size": nearest_size(source.width, source.height), **self._options}
        try:
            response = self._client.images.edit(
                model=self._name,
                prompt=request.prompt,
                image=[upload(image) for image in request.images],
                background="opaque",
                **options,
            )
        except openai.APIStatusError as error:
            if error.code == "moderation_blocked":
                return Reply(refusal=error.message)
            raise http_failure(error.status_code, error.message, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise ProviderError(str(error), "passing") from None
        if not response.data or not response.data[0].b64_json:
            raise ProviderError("the reply holds no image.", "passing")
        details = {"model": response.model, "size": response.size, "quality": response.quality}
        return Reply(image=base64.b64decode(response.data[0].b64_json), details=details)


@provider(version=1)
def openai(
    name: str, *, base_url: str | None = None, quality: str | None = None, size: str | None = None
) -> Model:
    """OpenAI's image models: `openai:gpt-image-2.6-flare`."""
    options = {"quality": quality, "size": size}
    return OpenAIModel(name, base_url, {key: value for key, value in options.items() if value})
