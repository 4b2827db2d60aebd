"""Find the answer in the JSON that OpenAI's API, or a server that imitates it, sends back."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urljoin

import pybase64

from provise.core.replies import Reply
from provise.models.base import Medium, ProviderError
from provise.models.failures import at, is_gemini_refusal, stopped_with
from provise.models.hosted import tokens

Json = dict[str, Any]
_DATA_URL = re.compile(r"data:image/[\w.+-]+;base64,(?:[\w+/-]{60,76}\r?\n)*[\w+/-]+=*", re.ASCII)
# A link in words is an image only if it is shown as one, is named like one, or stands alone.
_LINKS = (
    re.compile(r"!\[[^\]\n]{0,500}\]\(\s*<?(https?://[^\s)>]+)"),
    re.compile(r"<img\s[^>]{0,500}?src=[\"'](https?://[^\"']+)"),
    re.compile(r"(?i)(https?://[^\s)>\"'?]{1,2000}\.(?:png|jpe?g|webp|avif)\b(?:\?[^\s)>\"']*)?)"),
    re.compile(r"\A\s*(https?://\S+)\s*\Z"),
)
_BROKEN_OFF = ("error", "abort", "cancelled", "insufficient_system_resource")
_GEMINI_FAULTS = ("OTHER", "IMAGE_OTHER", "PUP_LIMITED_DISABLED")


def _billed(body: Json, *, drew: bool) -> Reply:
    """A reply with only its bill, in which nothing that is odd may cost us the answer."""
    used = body.get("usage")

    def count(*paths: tuple[str, ...]) -> Any:
        return next((n for path in paths if (n := at(used, *path)) is not None), None)

    written = count(("output_tokens",), ("completion_tokens",))
    drawn = count(("output_tokens_details", "image_tokens"), ("output_tokens",))
    usage = tokens(
        input_tokens=count(("input_tokens",), ("prompt_tokens",)),
        input_image_tokens=count(("input_tokens_details", "image_tokens")),
        output_tokens=written,
        output_image_tokens=drawn if drew else None,
    )
    bills = [at(used, "cost")]
    if at(used, "is_byok"):  # With the user's own key at OpenRouter, the provider bills apart.
        bills.append(at(used, "cost_details", "upstream_inference_cost"))
    known = all(isinstance(bill, int | float) and bill >= 0 for bill in bills)
    details = {name: body[name] for name in ("model", "size", "quality") if body.get(name)}
    return Reply(usage=usage, cost=sum(bills) if known else None, details=details)


def _with_image(reply: Reply, source: str, address: str) -> Reply:
    """`source` is a data URL, or else a link to download later."""
    if not source.startswith("data:"):
        link = urljoin(address + "/", source)
        return reply.model_copy(update={"details": reply.details | {"image_link": link}})
    # Some servers use the alphabet for URLs, or leave out the padding.
    standard = source.partition(",")[2].replace("-", "+").replace("_", "/") + "=="
    try:
        return reply.with_image(pybase64.b64decode(standard))
    except ValueError:
        return reply.with_image(b"")  # It was cut short.


def _unreadable(reply: Reply, body: Json) -> Reply:
    details = reply.details | {"unreadable": "the reply is in a form that we do not know"}
    return reply.model_copy(update={"text": json.dumps(body), "details": details})


def _source(entry: object) -> str | None:
    if isinstance(inline := at(entry, "b64_json"), str) and inline:
        return inline if inline.startswith("data:") else f"data:,{inline}"
    places = (at(entry, "image_url", "url"), at(entry, "image_url"), at(entry, "url"), entry)
    is_url = re.compile(r"data:|https?://|\.{0,2}/|[\w-]+[/.]").match
    return next((place for place in places if isinstance(place, str) and is_url(place)), None)


def images_reply(body: Json, address: str) -> Reply:
    reply = _billed(body, drew=True)
    if source := _source(at(body, "data", 0)):
        return _with_image(reply, source, address)
    if any(body.get(name) for name in ("data", "images", "output", "choices")):
        return _unreadable(reply, body)
    raise ProviderError("the reply holds no image.", "passing", billed=reply.usage)


def chat_reply(
    body: Json,
    wants: Medium,
    address: str,
    cut_short: Callable[[Mapping[str, int]], ProviderError],
) -> Reply:
    choice, reply = body["choices"][0], _billed(body, drew=False)
    if not isinstance(message := choice.get("message"), dict):
        return _unreadable(reply, body)
    content = message.get("content") or ""
    parts = [{"text": content}] if isinstance(content, str) else content
    text = "".join(at(part, "text") or "" for part in parts)
    if wants == "image":
        pictures = [part for part in parts if "image" in str(at(part, "type"))]
        pictures += message.get("images") or ()
        source = _source(pictures[-1]) if pictures else _source_in(text)
        if source:
            said = reply.model_copy(update={"text": _DATA_URL.sub("[image]", text)})
            return _with_image(said, source, address)
        if pictures:
            return _unreadable(reply, body)
    if choice.get("finish_reason") == "length":
        raise cut_short(reply.usage)
    refusal = _refusal(choice, text, reply.usage)
    return reply.model_copy(update={"text": text, "refusal": refusal})


def _source_in(text: str) -> str | None:
    return next((found[-1] for form in (_DATA_URL, *_LINKS) if (found := form.findall(text))), None)


def _refusal(choice: Json, text: str, usage: Mapping[str, int]) -> str | None:
    """Why a reply with no image declines, if it does. Raises if the model failed instead."""
    finish, native = choice.get("finish_reason"), str(choice.get("native_finish_reason"))
    if native in _GEMINI_FAULTS:  # OpenRouter passes on Gemini's own reason.
        raise stopped_with(native, usage)
    if is_gemini_refusal(native):
        return f"The reply was blocked: {native}."
    if refusal := choice["message"].get("refusal"):
        return str(refusal)
    if finish == "content_filter":
        return "Stopped by the content filter."
    ended = finish == "stop" and usage.get("output_tokens") != 0
    if finish in _BROKEN_OFF or not (text or ended):
        raise ProviderError("the model failed before it answered.", "passing", billed=usage)
    return None
