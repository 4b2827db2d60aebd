"""OpenRouter, which serves older image models through its chat API, and newer ones at /images."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import PositiveInt

from provise.core.replies import Reply
from provise.models.base import Medium, Model, ProviderError, Request, provider
from provise.models.failures import WrongEndpointError
from provise.models.hosted import ASPECT_RATIOS, MAX_TOKENS, data_url, nearest_ratio
from provise.models.openai import OpenAIModel
from provise.models.openai_replies import images_reply

# Known to answer 404 on chat. Any other model costs one such answer, which is free.
_NOT_ON_CHAT = re.compile(r"gpt-image-|qwen-image|flux[.-]?3")


class OpenRouterModel(OpenAIModel):
    key_variables = ("OPENROUTER_API_KEY",)
    address_variable = "OPENROUTER_BASE_URL"
    default_address = "https://openrouter.ai/api/v1"
    listed_as = "openrouter"
    _ratios: Sequence[str] = ASPECT_RATIOS

    def connect(self) -> None:
        super().connect()
        ways = [self._draw_in_chat, self._draw_at_images]
        self._ways = ways[::-1] if _NOT_ON_CHAT.search(self.name) else ways

    def price_list(self, wants: Medium) -> str | None:
        """The list has only text rates for these models, which are many times too low."""
        return None if wants == "image" else self.listed_as

    def draw(self, request: Request) -> Reply:
        """Each model has ratios of its own, which a refusal lists. That refusal is free."""
        try:
            return self._draw_either_way(request)
        except ProviderError as error:
            listed = re.search(r"aspect_ratio.*accepted(.*)", str(error), re.IGNORECASE | re.DOTALL)
            ratios = re.findall(r"[\d.]*\d:\d+(?:\.\d+)?", listed[1]) if listed else []
            if not ratios or "aspect_ratio" in self.options:
                raise
        self._ratios = ratios
        return self._draw_either_way(request)

    def _draw_either_way(self, request: Request) -> Reply:
        first, second = self._ways
        try:
            return first(request)
        except WrongEndpointError as not_there:
            try:
                reply = second(request)
            except WrongEndpointError:
                raise not_there from None
        self._ways = [second, first]
        return reply

    def _draw_at_images(self, request: Request) -> Reply:
        import httpx2

        shape = self.sampling(request, "aspect_ratio")
        if "x" in (size := self.options.get("image_size", "")):  # Pixels exclude a ratio.
            shape["size"] = size
        else:
            shape.setdefault("aspect_ratio", nearest_ratio(request, self._ratios))
            shape |= {"resolution": size} if size else {}
        fields: dict[str, Any] = {"model": self.name, "prompt": request.prompt, **shape}
        if request.images:
            fields["input_references"] = [
                {"type": "image_url", "image_url": {"url": data_url(image, exact=False)}}
                for image in request.images
            ]
        body = self.post(
            self._client.post,
            path="/images",
            body=fields | self.sampling(request, "seed", "quality") | dict(self.passed_on),
            cast_to=httpx2.Response,
            options={"timeout": request.timeout},
        )
        return images_reply(body, self.address)

    def _draw_in_chat(self, request: Request) -> Reply:
        shape = {"aspect_ratio": nearest_ratio(request, self._ratios)}
        return self.chat(
            request,
            modalities=["image"] if self.options["image_only"] else ["image", "text"],
            image_config=shape | self.sampling(request, "aspect_ratio", "image_size", "quality"),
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
    quality: str | None = None,
    seed: int | None = None,
    temperature: float | None = None,
    max_tokens: PositiveInt = MAX_TOKENS,
) -> Model:
    """Images and text through OpenRouter: `openrouter:google/gemini-3.1-flash-image`. Set
    `image_only=true` for a model that cannot write."""
    return OpenRouterModel(name, locals())
