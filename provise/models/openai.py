"""OpenAI, and servers that speak its API, such as vLLM-Omni and SGLang."""

import base64
import math
import re
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import urljoin, urlsplit

from pydantic import Field, PositiveInt

from provise.core.replies import Reply
from provise.models.base import Medium, Model, ProviderError, Request, provider
from provise.models.hosted import (
    MAX_TOKENS,
    HostedModel,
    connection_failure,
    data_url,
    error_message,
    http_failure,
    tokens,
    upload,
)

Json = dict[str, Any]
# Custom sizes have edges in multiples of 16, and a ratio within 3:1. Prices assume a megapixel.
_EDGE_STEP, _WIDEST, _PIXELS = 16, 3, 1024 * 1024
# Our allowances for a megapixel, typical and at most; OpenAI states no bound.
_IMAGE_TOKENS = {"low": (300, 8_000), "medium": (1_800, 8_000), "high": (7_000, 8_000)}
_IMAGE_TOKENS |= {"xhigh": (14_000, 16_000), "max": (28_000, 32_000), "auto": (4_000, 16_000)}
_MODERATION = re.compile(r"moderation_blocked|content_policy_violation|content_filter")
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

    def open_client(self, key: str) -> None:
        from openai import OpenAI

        self._client = OpenAI(api_key=key, base_url=self.address, max_retries=0)
        self._images = self._client.images.with_raw_response
        self._completions = self._client.chat.completions.with_raw_response

    def output_tokens(self, wants: Medium) -> tuple[int, int] | None:
        if wants == "text":
            return super().output_tokens(wants)
        edges = re.fullmatch(r"(\d+)x(\d+)", self.options.get("size", ""))
        scale = max(1, int(edges[1]) * int(edges[2]) / _PIXELS) if edges else 1
        typical, most = _IMAGE_TOKENS.get(self.options.get("quality", ""), _IMAGE_TOKENS["auto"])
        return round(typical * scale), round(most * scale)

    def exchange(self, request: Request) -> Reply:
        try:
            return self.draw(request) if request.wants == "image" else self.chat(request)
        except _DeclinedError as refusal:
            return Reply(refusal=str(refusal), cost=0)

    def declines(self, status: int, body: object) -> bool:
        return status < 500 and bool(_MODERATION.search(str(body)))

    def _fetch(self, call: Callable[..., Any], **arguments: Any) -> Any:
        import openai

        try:
            return call(**arguments)
        except openai.APIStatusError as error:
            raise self._failure(error.status_code, error.body, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise connection_failure(error, self.address) from None

    def _failure(self, status: int, body: object, headers: Any) -> Exception:
        if self.declines(status, body):
            return _DeclinedError(error_message(body))
        return http_failure(status, body, headers)

    def _post(self, call: Callable[..., Any], request: Request, **arguments: Any) -> Json:
        """The body as plain JSON, since compatible servers bend the SDK's types."""
        response = self._fetch(call, model=self.name, timeout=request.timeout, **arguments)
        body: Json = response.http_response.json()
        if error := body.get("error") or (body.get("choices") or [{}])[0].get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise self._failure(code if isinstance(code, int) else 200, error, response.headers)
        return body

    def draw(self, request: Request) -> Reply:
        shape = (request.images[0].width, request.images[0].height) if request.images else (1, 1)
        arguments = {
            "prompt": request.prompt,
            "size": nearest_size(*shape),
            "background": "opaque",
            "output_format": "png",
            "extra_body": self.sampling(request, *_DIFFUSION, "moderation"),
            **self.sampling(request, "size", "quality"),
        }
        # The name is always the same, because a benchmark's file names can give answers away.
        files = [(kind.replace("/", "."), data, kind) for kind, data in map(upload, request.images)]
        if files:
            image = files if len(files) > 1 else files[0]
            body = self._post(self._images.edit, request, image=image, **arguments)
        else:
            body = self._post(self._images.generate, request, **arguments)
        used = body.get("usage") or {}
        usage = tokens(
            input_tokens=used.get("input_tokens"),
            input_image_tokens=(used.get("input_tokens_details") or {}).get("image_tokens"),
            output_tokens=used.get("output_tokens"),
            output_image_tokens=(used.get("output_tokens_details") or {}).get(
                "image_tokens", used.get("output_tokens")
            ),
        )
        details = {name: body[name] for name in ("model", "size", "quality") if body.get(name)}
        return Reply(image=self._image(body["data"][0], request), usage=usage, details=details)

    def _image(self, entry: Json, request: Request) -> bytes:
        if entry.get("b64_json"):
            return base64.b64decode(entry["b64_json"])
        if entry["url"].startswith("data:"):
            return base64.b64decode(entry["url"].partition(",")[2])
        url = urljoin(self.address + "/", entry["url"])
        if urlsplit(url)[:2] != urlsplit(self.address)[:2]:
            problem = "the server left the image at another address. Have it return b64_json."
            raise ProviderError(problem, "every_request", billed={})
        options = {"timeout": request.timeout}
        try:
            return bytes(self._fetch(self._client.get, path=url, cast_to=bytes, options=options))
        except ProviderError as error:  # The image was made, though it did not reach us.
            raise ProviderError(str(error), "passing", error.retry_after, billed={}) from None

    def chat(self, request: Request, **extra: Any) -> Reply:
        content: list[Json] = [
            {"type": "image_url", "image_url": {"url": data_url(image, request.exact_size)}}
            for image in request.images
        ]
        content.append({"type": "text", "text": request.prompt})
        arguments = self.sampling(request, "seed", "temperature", "reasoning_effort")
        if request.wants == "text":
            arguments["max_completion_tokens"] = self.max_tokens
        if request.schema:
            schema = {"name": "reply", "schema": request.schema, "strict": True}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        messages = [{"role": "user", "content": content}]
        body = self._post(
            self._completions.create, request, messages=messages, extra_body=extra, **arguments
        )
        return self._chat_reply(body)

    def _chat_reply(self, body: Json) -> Reply:
        choice, used = body["choices"][0], body.get("usage") or {}
        message, finish = choice["message"], choice.get("finish_reason")
        usage = tokens(
            input_tokens=used.get("prompt_tokens"), output_tokens=used.get("completion_tokens")
        )
        urls = [image["image_url"]["url"] for image in message.get("images") or ()]
        if finish == "length" and not urls:
            raise self.cut_short(usage)
        filtered = "Stopped by the content filter." if finish == "content_filter" else None
        text, refusal = message.get("content") or "", message.get("refusal") or filtered
        ended = finish == "stop" and usage.get("output_tokens") != 0
        if finish == "error" or not (urls or text or refusal or ended):
            raise ProviderError("the model failed before it answered.", "passing", billed=usage)
        return Reply(
            image=base64.b64decode(urls[-1].split("base64,")[1]) if urls else None,
            text=text if isinstance(text, str) else "".join(p.get("text", "") for p in text),
            refusal=refusal,
            usage=usage,
            cost=used.get("cost"),
            details={"model": body.get("model")},
        )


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
    temperature: float | None = None,
    reasoning_effort: str | None = None,
    max_tokens: PositiveInt = MAX_TOKENS,
) -> Model:
    """Images and text from OpenAI, as `openai:gpt-image-2.6-flare`, or from a compatible server,
    as `openai:NAME,base_url=http://localhost:8000/v1`."""
    return OpenAIModel(name, locals())
