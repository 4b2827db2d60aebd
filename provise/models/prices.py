"""What a request costs, in US dollars. An unknown price is None, and never zero."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from provise.core.replies import Reply
from provise.models.base import Medium, Model, Request
from provise.models.specs import ModelSpec

# Our allowances for an input, typical and at most. No tokenizer gives more than a token a byte.
_BYTES_PER_TOKEN = (4, 1)
_INPUT_IMAGE_TOKENS = (1_200, 6_500)
# Models that genai-prices 0.4 lacks, with the listed ones whose rates LiteLLM's list gives them.
_PRICED_LIKE = {"gpt-image-2.6-": "gpt-image-2.5-"}


@cache
def _listed_name(name: str, price_list: str) -> str | None:
    """It is remembered, because genai-prices takes milliseconds to find that it lacks a name."""
    from genai_prices import Usage, calc_price

    for each in (name, *(name.replace(*pair) for pair in _PRICED_LIKE.items())):
        with suppress(LookupError, ValueError):
            calc_price(Usage(input_tokens=0, output_tokens=0), each, provider_id=price_list)
            return each
    return None


class Prices:
    """The user's own prices, or else those that genai-prices lists."""

    def __init__(self, spec: ModelSpec, model: Model) -> None:
        self._name, self._terms, self._model = spec.name, spec.terms, model

    @property
    def given(self) -> bool:
        return self._terms.price is not None or self._terms.input_price is not None

    def priced(self, reply: Reply, wants: Medium) -> Reply:
        """With its cost filled in. The user's own prices replace any other."""
        if reply.cost is None or (self.given and reply.cost > 0):
            cost = self.cost(reply.usage, wants)
            return reply if cost is None else reply.model_copy(update={"cost": cost})
        return reply

    def cost(self, usage: Mapping[str, int], wants: Medium) -> float | None:
        terms = self._terms
        if terms.input_price is not None and terms.output_price is not None and usage:
            dollars = terms.input_price * usage["input_tokens"]
            dollars += terms.output_price * usage["output_tokens"]
            return dollars / 1e6 + (terms.price or 0)
        if self.given:
            return terms.price if terms.input_price is None else None
        if self._model.free:
            return 0
        price_list = self._model.price_list(wants)
        if usage and price_list and (name := _listed_name(self._name, price_list)):
            from genai_prices import Usage, calc_price

            with suppress(LookupError, ValueError):
                return float(calc_price(Usage(**usage), name, provider_id=price_list).total_price)
        return None

    def typical(self, request: Request) -> float | None:
        return self._expected(request, 0)

    def worst(self, request: Request) -> float | None:
        return self._expected(request, 1)

    def _expected(self, request: Request, case: int) -> float | None:
        if (output := self._model.output_tokens(request.wants)) is None:
            return self.cost({}, request.wants)
        text = len(f"{request.prompt}{request.schema or ''}".encode()) // _BYTES_PER_TOKEN[case]
        seen = len(request.images) * _INPUT_IMAGE_TOKENS[case]
        usage = {
            "input_tokens": text + seen,
            "input_image_tokens": seen,
            "output_tokens": output[case],
            "output_image_tokens": output[case] if request.wants == "image" else 0,
        }
        return self.cost(usage, request.wants)
