"""A transformers VLM on this machine, as a text baseline or a judge."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import PositiveInt

from provise.core.replies import Reply
from provise.models.base import Model, ProviderError, Request, provider
from provise.models.local.batches import Batcher
from provise.models.local.weights import (
    Weights,
    loaded_once,
    pick_device,
    pick_dtype,
    require_local,
)

Precision = Literal["float32", "bfloat16", "float16"]
_SHORTEST_LOOPING = 200  # Tokens. A short list may repeat itself and still be going somewhere.
_LONGEST_STRING = 400  # Characters. A small model would otherwise never close one.


def _load(weights: Weights, device: str, dtype: str | None) -> tuple[Any, Any]:
    from transformers import AutoModelForImageTextToText, AutoProcessor

    model = weights.load(AutoModelForImageTextToText, dtype=pick_dtype(device, dtype))
    processor = weights.load(AutoProcessor)
    processor.tokenizer.padding_side = "left"
    return model.to(device).eval(), processor


def _bounded(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_bounded, schema))
    if not isinstance(schema, Mapping):
        return schema
    free_text = schema.get("type") == "string" and "enum" not in schema
    bound = {"maxLength": _LONGEST_STRING} if free_text else {}
    return bound | {key: _bounded(value) for key, value in schema.items()}


def is_looping(tokens: Sequence[int]) -> bool:
    """Has it said one thing three times running? More room would then bring nothing new."""
    tail = tokens[len(tokens) // 2 :]
    return any(tail[period:] == tail[:-period] for period in range(1, len(tail) // 3 + 1))


class _FollowSchemas:
    """A logits processor that lets each row of a batch write only what its schema allows."""

    def __init__(self, tokenizer: Any, requests: Sequence[Request]) -> None:
        from llguidance import LLMatcher

        tight = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        grammars = {
            row: LLMatcher.grammar_from_json_schema(_bounded(request.schema), overrides=tight)
            for row, request in enumerate(requests)
            if request.schema
        }
        self._matchers = {row: LLMatcher(tokenizer, rules) for row, rules in grammars.items()}
        self._started = False

    def __call__(self, tokens: Any, scores: Any) -> Any:
        for row, matcher in self._matchers.items():
            if self._started and not matcher.is_stopped():
                matcher.consume_token(int(tokens[row, -1]))
            bits = np.frombuffer(matcher.compute_bitmask(), np.uint8)
            allowed = np.unpackbits(bits, count=scores.shape[1], bitorder="little")
            scores[row, np.flatnonzero(allowed == 0)] = -np.inf
        self._started = True
        return scores


class LocalVLM(Model):
    gives = ("text",)
    free = True

    def __init__(self, weights: Weights, settings: Mapping[str, Any]) -> None:
        self._weights, self._settings = weights, settings
        self.context = {"revision": weights.revision}
        self.concurrency = settings["batch_size"]
        self._batcher = Batcher(self._answer, settings["batch_size"])

    def connect(self) -> None:
        device, dtype = pick_device(self._settings["device"]), self._settings["dtype"]
        self._model, self._processor = loaded_once(_load, self._weights, device, dtype)
        self._ends = np.ravel(self._model.generation_config.eos_token_id).tolist()

    @cached_property
    def _grammar_tokenizer(self) -> Any:
        from llguidance.hf import from_tokenizer

        return from_tokenizer(self._processor.tokenizer, eos_token=self._ends)

    def send(self, request: Request) -> Reply:
        if (reply := self._batcher(request)) is None:
            limit = self._settings["max_tokens"]
            problem = f"the reply was cut off at max_tokens={limit}. Raise that setting."
            raise ProviderError(problem, "this_request")
        return reply

    def _chat_prompt(self, request: Request) -> Any:
        text = request.prompt
        if request.schema:
            text += f"\n\nFollow this JSON Schema: {json.dumps(request.schema)}"
        content = [*({"type": "image"} for _ in request.images), {"type": "text", "text": text}]
        chat = [{"role": "user", "content": content}]
        return self._processor.apply_chat_template(chat, add_generation_prompt=True)

    def _inputs(self, requests: Sequence[Request]) -> Any:
        prompts = list(map(self._chat_prompt, requests))
        images = [[image.picture() for image in request.images] for request in requests]
        splits = hasattr(self._processor.image_processor, "do_image_splitting")
        options = {"do_image_splitting": self._settings["image_splitting"]} if splits else {}
        start = self._processor.tokenizer.bos_token
        if start and prompts[0].startswith(start):  # The template has written it already.
            options["add_special_tokens"] = False
        inputs = self._processor(
            text=prompts,
            images=images if any(images) else None,
            padding=True,
            return_tensors="pt",
            **options,
        )
        return inputs.to(self._model.device, self._model.dtype)

    def _answer(self, requests: Sequence[Request]) -> list[Reply | None]:
        """Greedy, so that a reply does not depend on what was asked before it."""
        inputs = self._inputs(requests)
        asked = inputs["input_ids"].shape[1]

        def stuck(tokens: Any, scores: Any, **_: Any) -> Any:
            rows = tokens[:, asked:].tolist()
            looping = [len(row) >= _SHORTEST_LOOPING and is_looping(row) for row in rows]
            return tokens.new_tensor(looping).bool()

        rules: dict[str, Any] = {"stopping_criteria": [stuck]}
        if any(request.schema for request in requests):
            rules = {"logits_processor": [_FollowSchemas(self._grammar_tokenizer, requests)]}
        limit = self._settings["max_tokens"]
        output = self._model.generate(**inputs, do_sample=False, max_new_tokens=limit, **rules)
        written = output[:, asked:].tolist()
        replies: list[Reply | None] = []
        for tokens, attended in zip(written, inputs["attention_mask"], strict=True):
            end = next((n for n, token in enumerate(tokens) if token in self._ends), None)
            text = self._processor.decode(tokens[:end], skip_special_tokens=True).strip()
            usage = {"input_tokens": int(attended.sum()), "output_tokens": len(tokens[:end])}
            cut_off = end is None and not is_looping(tokens)
            replies.append(None if cut_off else Reply(text=text, usage=usage))
        return replies


@provider(version=1)
def hf(
    name: str,
    *,
    revision: str | None = None,
    device: str | None = None,
    dtype: Precision | None = None,
    max_tokens: PositiveInt = 1024,
    batch_size: PositiveInt = 1,
    image_splitting: bool = False,
) -> Model:
    """A transformers VLM on this machine: `hf:HuggingFaceTB/SmolVLM-256M-Instruct`. Needs the
    `local` extra."""
    require_local("llguidance")
    return LocalVLM(Weights.find(name, revision), dict(locals()))
