"""Anthropic's models, which see and write."""

import base64
from typing import Any

from pydantic import PositiveInt

from provise.core.replies import Reply
from provise.models.base import Attachment, Medium, Model, ProviderError, Request, provider
from provise.models.failures import connection_failure, http_failure, stopped_with
from provise.models.hosted import MAX_TOKENS, HostedModel, tokens, upload

# The cap on one image is not documented. This is 5 MB once in base64, and six fit in a request.
_IMAGE_BYTES = 3_700_000


def _image_block(image: Attachment, exact: bool) -> dict[str, Any]:
    media_type, data = upload(image, _IMAGE_BYTES, exact)
    source = {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()}
    unscaled = {"transformations": {"oversized_image": "error"}} if exact else {}
    return {"type": "image", "source": source, **unscaled}


class AnthropicModel(HostedModel):
    gives = ("text",)
    key_variables = ("ANTHROPIC_API_KEY",)
    address_variable = "ANTHROPIC_BASE_URL"
    default_address = "https://api.anthropic.com"
    listed_as = "anthropic"

    def open_client(self, key: str) -> None:
        from anthropic import Anthropic, DefaultHttpxClient

        http = DefaultHttpxClient(event_hooks=self.client_hooks())
        client = Anthropic(api_key=key, base_url=self.address, max_retries=0, http_client=http)
        self._messages = client.messages

    def most_views(self, wants: Medium) -> int | None:
        return 600  # Some of its models take only 100.

    def exchange(self, request: Request) -> Reply:
        import anthropic

        content: Any = [_image_block(image, request.exact_size) for image in request.images]
        content.append({"type": "text", "text": request.prompt})
        config: Any = self.sampling(request, "effort")
        if request.schema:
            config["format"] = {"type": "json_schema", "schema": request.schema}
        try:
            message = self._messages.create(
                model=self.name,
                max_tokens=self.max_tokens,
                messages=[{"role": "user", "content": content}],
                output_config=config or anthropic.omit,
                timeout=request.timeout,
                extra_body=dict(self.passed_on) or None,
            )
        except anthropic.APIStatusError as error:
            raise http_failure(error.status_code, error.body, error.response.headers) from None
        except anthropic.APIConnectionError as error:
            raise connection_failure(error, self.address) from None
        used, stop = message.usage, message.stop_reason
        usage = tokens(**{n: getattr(used, n, None) for n in ("input_tokens", "output_tokens")})
        if stop == "max_tokens":
            raise self.cut_short(usage)
        if stop == "model_context_window_exceeded":
            raise ProviderError(f"the reply stopped with {stop}.", "this_request", billed=usage)
        if stop not in ("end_turn", "stop_sequence", "refusal"):
            raise stopped_with(str(stop), usage)
        return Reply(
            text="".join(block.text for block in message.content if block.type == "text"),
            refusal="The model declined." if stop == "refusal" else None,
            usage=usage,
            details={"model": message.model},
        )


@provider(version=1)
def anthropic(
    name: str,
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    effort: str | None = None,
    max_tokens: PositiveInt = MAX_TOKENS,
) -> Model:
    """Text from Anthropic, as a baseline or a judge: `anthropic:claude-haiku-5-5`."""
    return AnthropicModel(name, locals())
