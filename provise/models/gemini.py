"""Google's Gemini models."""

from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from provise.core.errors import missing_extra
from provise.core.replies import Reply
from provise.models.base import Medium, Model, ProviderError, Request, provider
from provise.models.failures import (
    connection_failure,
    http_failure,
    is_gemini_refusal,
    stopped_with,
)
from provise.models.hosted import MAX_TOKENS, HostedModel, nearest_ratio, tokens, upload

if TYPE_CHECKING:
    from google.genai.types import GenerateContentResponse

_ANSWERED = {"STOP", "NO_IMAGE"}
# Our allowances, typical and at most, with room for draft images; Google states no bound.
_IMAGE_TOKENS = {"4K": (2_500, 8_000), "8K": (8_000, 24_000)}
_USUAL_IMAGE_TOKENS = (1_300, 6_000)
_IMAGE_BYTES = 3_700_000  # Four such images, in base64, stay under 20 MB.


class GeminiModel(HostedModel):
    key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    address_variable = "GOOGLE_GEMINI_BASE_URL"
    default_address = "https://generativelanguage.googleapis.com"
    listed_as = "google"

    def open_client(self, key: str) -> None:
        try:
            from google.genai import Client
        except ImportError:
            raise missing_extra("gemini") from None
        http: Any = {"base_url": self.address, "client_args": {"event_hooks": self.client_hooks()}}
        self._client = Client(vertexai=False, api_key=key, http_options=http)

    def output_tokens(self, wants: Medium) -> tuple[int, int] | None:
        image = _IMAGE_TOKENS.get(self.options.get("image_size", ""), _USUAL_IMAGE_TOKENS)
        return image if wants == "image" else super().output_tokens(wants)

    def _config(self, request: Request) -> Any:
        extra = {"generationConfig": dict(self.passed_on)} if self.passed_on else None
        config = self.sampling(request, "seed", "temperature") | {
            "http_options": {"timeout": round(request.timeout * 1000), "extra_body": extra},
            "automatic_function_calling": {"disable": True},
        }
        if request.wants == "image":
            shape = self.sampling(request, "aspect_ratio", "image_size")
            if "x" not in shape.get("image_size", ""):  # A size in pixels excludes a ratio.
                shape.setdefault("aspect_ratio", nearest_ratio(request))
            return config | {"response_modalities": ["IMAGE"], "image_config": shape}
        if request.schema:
            config["response_mime_type"] = "application/json"
            config["response_json_schema"] = request.schema
        return config | {"max_output_tokens": self.max_tokens}

    def exchange(self, request: Request) -> Reply:
        import httpx2
        from google.genai import errors, types

        uploads = [upload(image, _IMAGE_BYTES, request.exact_size) for image in request.images]
        parts: Any = [types.Part.from_bytes(data=data, mime_type=kind) for kind, data in uploads]
        try:
            response = self._client.models.generate_content(
                model=self.name, contents=[*parts, request.prompt], config=self._config(request)
            )
        except errors.APIError as error:
            headers = getattr(error.response, "headers", {})
            raise http_failure(error.code, error.details, headers) from None
        except httpx2.TransportError as error:
            raise connection_failure(error, self.address) from None
        return self._reply(response)

    def _reply(self, response: "GenerateContentResponse") -> Reply:
        usage = _usage(response)
        if response.prompt_feedback and (block := response.prompt_feedback.block_reason):
            if block.value != "OTHER" and not is_gemini_refusal(block.value):
                raise stopped_with(block.value, usage)
            return Reply(refusal=f"The prompt was blocked: {block.value}.", usage=usage)
        if not response.candidates:
            raise ProviderError("the reply is empty.", "passing", billed=usage)
        reason = response.candidates[0].finish_reason
        parts = [part for part in response.parts or () if not part.thought]  # Not the drafts.
        finish = reason.value if reason else "FINISH_REASON_UNSPECIFIED"
        images = [part.inline_data.data for part in parts if part.inline_data]
        answered = finish in _ANSWERED or (parts and finish == "FINISH_REASON_UNSPECIFIED")
        if not (images or answered):
            if is_gemini_refusal(finish):
                return Reply(refusal=f"The reply was blocked: {finish}.", usage=usage)
            cut = finish in ("MAX_TOKENS", "CONTINUATION")
            raise self.cut_short(usage) if cut else stopped_with(finish, usage)
        return Reply(
            image=images[-1] if images else None,
            text="".join(part.text or "" for part in parts),
            usage=usage,
            details={"model": response.model_version, "finish_reason": finish},
        )


def _usage(response: "GenerateContentResponse") -> dict[str, int]:
    if (used := response.usage_metadata) is None:
        return {}
    written = used.candidates_token_count or 0
    drawn = [
        d.token_count or 0 for d in used.candidates_tokens_details or () if d.modality == "IMAGE"
    ]
    has_image = any(part.inline_data for part in response.parts or ())
    return tokens(
        input_tokens=used.prompt_token_count,
        output_tokens=written + (used.thoughts_token_count or 0),
        # An image priced as text would seem many times cheaper than it is.
        output_image_tokens=sum(drawn) or (written if has_image else None),
    )


@provider(version=1)
def gemini(
    name: str,
    *,
    base_url: str | None = None,
    api_key_env: str | None = None,
    aspect_ratio: str | None = None,
    image_size: str | None = None,
    seed: int | None = None,
    temperature: float | None = None,
    max_tokens: PositiveInt = MAX_TOKENS,
) -> Model:
    """Images and text from Google: `gemini:gemini-3.1-flash-image`. Needs the `gemini` extra."""
    return GeminiModel(name, locals())
