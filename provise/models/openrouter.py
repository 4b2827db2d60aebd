"""OpenRouter, which returns images through the chat API."""

import re

from pydantic import PositiveInt

from provise.core.replies import Reply
from provise.models.base import Medium, Model, Request, provider
from provise.models.hosted import MAX_TOKENS, nearest_ratio
from provise.models.openai import OpenAIModel

_FLAGGED = re.compile(r"flag|moderat|reasons|safety|policy|violat|block|refus", re.IGNORECASE)
_ABOUT_THE_ACCOUNT = re.compile(r"region|country|key limit|allowlist", re.IGNORECASE)


class OpenRouterModel(OpenAIModel):
    key_variables = ("OPENROUTER_API_KEY",)
    address_variable = "OPENROUTER_BASE_URL"
    default_address = "https://openrouter.ai/api/v1"
    listed_as = "openrouter"

    def price_list(self, wants: Medium) -> str | None:
        """The list has only text rates for these models, which are many times too low."""
        return None if wants == "image" else self.listed_as

    def declines(self, status: int, body: object) -> bool:
        """A 403 may also be about the key or the region, which says nothing of the model."""
        flagged = _FLAGGED.search(str(body)) and not _ABOUT_THE_ACCOUNT.search(str(body))
        return bool(status == 403 and flagged) or super().declines(status, body)

    def draw(self, request: Request) -> Reply:
        shape = {"aspect_ratio": nearest_ratio(request)}
        return self.chat(
            request,
            modalities=["image"] if self.options["image_only"] else ["image", "text"],
            image_config=shape | self.sampling(request, "aspect_ratio", "image_size"),
        )


@provider(version=1)
def openrouter(
    name: str,
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    image_only: bool = False,
    aspect_ratio: str | None = None,
    image_size: str | None = None,
    seed: int | None = None,
    temperature: float | None = None,
    max_tokens: PositiveInt = MAX_TOKENS,
) -> Model:
    """Images and text through OpenRouter: `openrouter:google/gemini-3.1-flash-image`. Set
    `image_only=true` for a model that cannot write."""
    return OpenRouterModel(name, locals())
