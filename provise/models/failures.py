"""What a provider's failure means: for this request, for the run, or for the model's score.

A refusal is scored, so it needs proof: a typed code about this input. Words in a message only
choose between trying again, giving up on a sample, and stopping the run.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from provise.models.base import Fault, NoReplyError, ProviderError
from provise.models.specs import public_address

_ADVICE = {
    401: "Check the key.",
    402: "The account needs credit.",
    403: "Check that the key and its account may use this model.",
    404: "Check the model's name and address.",
}
# Providers send these under 400 or 429, which would otherwise be tried again or one by one.
_ACCOUNT = re.compile(
    r"insufficient_quota|billing_(not_active|hard_limit|error)|credit.balance|payment_required"
    r"|(spend|usage)_limit_exceeded|API usage limits|spend(ing)? (cap|limit)|credits are depleted"
    r"|API.key.(invalid|not valid|expired)|invalid_api_key|permission_denied|'authentication"
    r"|(account|organization).(is |has been |was )?(suspended|disabled|deactivated|blocked|banned)"
    r"|terms of service|location is not supported|(?-i:PerDay)|model_not_found",
    re.IGNORECASE,
)
_OUTAGE = re.compile(
    r"unavailable|overloaded|\bis (\w+ )?(down|busy)\b|timed out|try again (later|shortly)"
    r"|content_filter_error",
    re.IGNORECASE,
)
PROVIDER_FAULTS = _ACCOUNT, _OUTAGE
_TOKEN_LIMIT = re.compile(r"max_?(completion_|output_?|new_)?tokens", re.IGNORECASE)
_CONTEXT = re.compile(r"context.(length|window|size|limit)|max_model_len", re.IGNORECASE)
# OpenAI's and Azure's codes, then OpenRouter's.
_REFUSALS = {"moderation_blocked", "content_policy_violation", "image_content_policy_violation"}
_REFUSALS |= {"bio_policy", "cyber_policy", "content_filter", "refusal"}
_GEMINI_REFUSALS = {"SAFETY", "PROHIBITED_CONTENT", "RECITATION", "BLOCKLIST", "SPII"}
_GEMINI_REFUSALS |= {"MODEL_ARMOR", "ESCALATION", "JAILBREAK"}


def at(document: Any, *path: str | int) -> Any:
    """What lies at a path in a reply's JSON, or None: servers bend every shape."""
    try:
        for key in path:
            document = document[key]
    except (LookupError, TypeError):
        return None
    return document


def error_message(body: object) -> str:
    while isinstance(body, dict) and (inner := body.keys() & {"message", "error", "detail"}):
        body = body[max(inner)]
    return " ".join(str(body).split())


def is_refusal(status: int, error: object) -> bool:
    """Whether an error of OpenAI's API, or of OpenRouter's, declines this very input."""
    metadata = at(error, "metadata")
    if status == 403 and (at(metadata, "reasons") or at(metadata, "flagged_input")):
        return True
    message = error_message(error)
    about_the_account = status in (401, 402, 404) or (status == 403 and _ACCOUNT.search(message))
    if about_the_account or status in (408, 429) or _OUTAGE.search(message):
        return False
    codes = [at(error, "error_type"), at(metadata, "error_type")]
    if status < 500:
        codes += [at(error, "code"), at(error, "type"), at(metadata, "provider_code")]
        with suppress(ValueError, TypeError):  # OpenRouter passes on its provider's own error.
            codes.append(at(json.loads(at(metadata, "raw")), "error", "code"))
    return any(str(code) in _REFUSALS for code in codes)


def is_gemini_refusal(finish: str) -> bool:
    return finish.removeprefix("IMAGE_") in _GEMINI_REFUSALS


def stopped_with(finish: str, usage: Mapping[str, int]) -> ProviderError:
    """A paid reply that ended with no answer, for a reason that is no refusal."""
    if finish == "PUP_LIMITED_DISABLED":
        problem = f"Google has limited or disabled this account ({finish})."
        return ProviderError(problem, "every_request", billed=usage)
    return ProviderError(f"the reply stopped with {finish}.", "unexplained", billed=usage)


class TooManyTokensError(ProviderError):
    """The prompt and the room that was asked for the reply do not fit the model together."""


class WrongEndpointError(ProviderError):
    """The model is not served at this path, if it is served at all."""


def http_failure(status: int, body: object, headers: Mapping[str, str]) -> ProviderError:
    words, wait = str(body), _retry_after(headers, str(body))

    def failure(
        fault: Fault, advice: str = "", kind: type[ProviderError] = ProviderError
    ) -> ProviderError:
        return kind(f"HTTP {status}: {error_message(body)} {advice}".strip(), fault, wait)

    if at(body, "metadata", "reason") == "in_flight_budget_exhausted":
        return failure("rate_limit")  # OpenRouter holds credit for each request in flight.
    if status == 404 or (status == 400 and "/v1/images" in words):
        return failure("every_request", _ADVICE[404], WrongEndpointError)
    if status in _ADVICE or (status < 500 and _ACCOUNT.search(words)):
        advice = _ADVICE.get(status, "Check the key, the model and the account.")
        return failure("every_request", advice)
    if status == 429 or "rate_limit_exceeded" in words:
        return failure("rate_limit")
    if status in (400, 413, 422) and (_TOKEN_LIMIT.search(words) or _CONTEXT.search(words)):
        advice = "Set max_tokens lower, or use a model with a longer context."
        fault: Fault = "this_request" if _CONTEXT.search(words) else "every_request"
        return failure(fault, advice, TooManyTokensError)
    # A 200 gets here by holding an error.
    passes = status in (200, 408, 409) or status >= 500 or _OUTAGE.search(words)
    return failure("passing" if passes else "this_request")


def connection_failure(error: BaseException, address: str) -> ProviderError:
    cause = error.__cause__ or error
    never_sent = type(cause).__name__ in ("ConnectError", "ConnectTimeout")
    problem = f"no reply from {public_address(address)} ({type(cause).__name__}: {cause})."
    return NoReplyError(problem, "passing", billed=None if never_sent else {})


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, TypeError):
        return (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds()
    in_body = re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", body)  # Google's way.
    return float(in_body[1]) if in_body else None
