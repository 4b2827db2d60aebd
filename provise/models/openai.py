"""OpenAI, and servers that speak its API, such as vLLM-Omni and SGLang."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from provise.core.replies import Reply
from provise.models.base import Medium, Model, ProviderError, Request, provider
from provise.models.failures import (
    TooManyTokensError,
    at,
    connection_failure,
    error_message,
    http_failure,
    is_refusal,
)
from provise.models.hosted import MAX_TOKENS, HostedModel, data_url, upload
from provise.models.local.pipelines import recommended_for_name
from provise.models.openai_replies import Json, chat_reply, images_reply

# Custom sizes have edges in multiples of 16, and a ratio within 3:1. Prices assume a megapixel.
_EDGE_STEP, _WIDEST, _PIXELS = 16, 3, 1024 * 1024
# Our allowances for a megapixel, typical and at most; OpenAI states no bound.
_IMAGE_TOKENS = {"low": (300, 8_000), "medium": (1_800, 8_000), "high": (7_000, 8_000)}
_IMAGE_TOKENS |= {"xhigh": (14_000, 16_000), "max": (28_000, 32_000), "auto": (4_000, 16_000)}
# These see an image unscaled if asked to. Older models reject the word.
_TAKES_ORIGINAL_DETAIL = re.compile(r"gpt-(5\.[4-9]|[6-9])")
_MOST_EDITED = 16  # Images in one request to a GPT image model.
_DIFFUSION = ("seed", "num_inference_steps", "guidance_scale", "true_cfg_scale", "negative_prompt")


def nearest_size(width: int, height: int) -> str:
    aspect = min(max(width / height, 1 / _WIDEST), _WIDEST)
    short = round(math.sqrt(_PIXELS / max(aspect, 1 / aspect)) / _EDGE_STEP)
    long = round(short * max(aspect, 1 / aspect))
    across, down = (long, short) if aspect >= 1 else (short, long)
    return f"{across * _EDGE_STEP}x{down * _EDGE_STEP}"


class _DeclinedError(Exception):
    pass


class OpenAIModel(HostedModel):
    key_variables = ("OPENAI_API_KEY",)
    address_variable = "OPENAI_BASE_URL"
    default_address = "https://api.openai.com/v1"
    listed_as = "openai"
    _short_context = False  # Learned from the server, which then sets the limit on a reply.

    def open_client(self, key: str) -> None:
        from openai import DefaultHttpxClient, OpenAI

        http = DefaultHttpxClient(event_hooks=self.client_hooks())
        self._client = OpenAI(api_key=key, base_url=self.address, max_retries=0, http_client=http)
        self._images = self._client.images.with_raw_response
        self._completions = self._client.chat.completions.with_raw_response

    def output_tokens(self, wants: Medium) -> tuple[int, int] | None:
        if wants == "text":
            return super().output_tokens(wants)
        edges = re.fullmatch(r"(\d+)x(\d+)", self.options.get("size", ""))
        scale = max(1, int(edges[1]) * int(edges[2]) / _PIXELS) if edges else 1
        typical, most = _IMAGE_TOKENS.get(self.options.get("quality", ""), _IMAGE_TOKENS["auto"])
        return round(typical * scale), round(most * scale)

    def most_views(self, wants: Medium) -> int | None:
        return _MOST_EDITED if wants == "image" and "gpt-image" in self.name else None

    def exchange(self, request: Request) -> Reply:
        try:
            return self.draw(request) if request.wants == "image" else self.chat(request)
        except _DeclinedError as refusal:
            return Reply(refusal=str(refusal), cost=0, details={"model": self.name})

    def post(self, call: Callable[..., Any], **arguments: Any) -> Json:
        """The body as plain JSON, since compatible servers bend the SDK's types."""
        import openai

        try:
            response = call(**arguments)
        except openai.APIStatusError as error:
            raise _failure(error.status_code, error.body, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise connection_failure(error, self.address) from None
        body: Json = getattr(response, "http_response", response).json()
        if problem := body.get("error") or at(body, "choices", 0, "error"):
            code = at(problem, "code")
            raise _failure(code if isinstance(code, int) else 200, problem, response.headers)
        return body

    def draw(self, request: Request) -> Reply:
        shape = (request.images[0].width, request.images[0].height) if request.images else (1, 1)
        arguments = {
            "model": self.name,
            "timeout": request.timeout,
            "prompt": request.prompt,
            "size": nearest_size(*shape),
            "background": "opaque",
            "output_format": "png",
            "extra_body": self.sampling(request, *_DIFFUSION, "moderation") | dict(self.passed_on),
            **self.sampling(request, "size", "quality"),
        }
        # The name is always the same, because a benchmark's file names can give answers away.
        files = [(kind.replace("/", "."), data, kind) for kind, data in map(upload, request.images)]
        if files:
            image = files if len(files) > 1 else files[0]
            body = self.post(self._images.edit, image=image, **arguments)
        else:
            body = self.post(self._images.generate, **arguments)
        return images_reply(body, self.address)

    def chat(self, request: Request, **extra: Any) -> Reply:
        unscaled = request.exact_size and _TAKES_ORIGINAL_DETAIL.match(self.name)
        detail = {"detail": "original"} if unscaled else {}
        content: list[Json] = [
            {"type": "image_url", "image_url": {"url": data_url(each, request.exact_size)} | detail}
            for each in request.images
        ]
        content.append({"type": "text", "text": request.prompt})
        arguments = self.sampling(request, "seed", "temperature", "reasoning_effort") | {
            "model": self.name,
            "timeout": request.timeout,
            "messages": [{"role": "user", "content": content}],
            "extra_body": extra | dict(self.passed_on),
        }
        if request.schema:
            schema = {"name": "reply", "schema": request.schema, "strict": True}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.wants == "image" or self._short_context:
            return self._complete(request, arguments)
        try:
            return self._complete(request, arguments | {"max_completion_tokens": self.max_tokens})
        except TooManyTokensError:
            # Less room is left than `max_tokens`, so asking for all of it stays within that.
            reply = self._complete(request, arguments)
            self._short_context = reply.usage.get("input_tokens", 0) < self.max_tokens
            return reply

    def _complete(self, request: Request, arguments: Json) -> Reply:
        def cut_short(usage: Mapping[str, int]) -> ProviderError:
            if "max_completion_tokens" in arguments:
                return self.cut_short(usage)
            problem = "the reply was cut off by the server's own limit, and not by max_tokens."
            return ProviderError(problem, "this_request", billed=usage)

        body = self.post(self._completions.create, **arguments)
        return chat_reply(body, request.wants, self.address, cut_short)


def _failure(status: int, body: object, headers: Any) -> Exception:
    if is_refusal(status, body):
        return _DeclinedError(error_message(body))
    return http_failure(status, body, headers)


@provider(version=1)
def openai(
    name: str,
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    quality: str | None = None,
    size: Annotated[str, Field(pattern=r"^(auto|\d+x\d+)$")] | None = None,
    moderation: str | None = None,
    seed: int | None = None,
    num_inference_steps: PositiveInt | None = None,
    guidance_scale: float | None = None,
    true_cfg_scale: float | None = None,
    negative_prompt: str | None = None,
    recommended: bool = True,
    temperature: float | None = None,
    reasoning_effort: str | None = None,
    max_tokens: PositiveInt = MAX_TOKENS,
) -> Model:
    """Images and text from OpenAI, as `openai:gpt-image-2.6-flare`, or from a compatible server,
    as `openai:NAME,base_url=http://localhost:8000/v1`."""
    model = OpenAIModel(name, locals())
    if model.options.pop("recommended"):
        added = recommended_for_name(name, model.options)
        model.options |= added
        model.context = {**model.context, **{key: str(value) for key, value in added.items()}}
    return model
