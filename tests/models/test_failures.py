"""A refusal needs proof, and a fault of the account stops the run. Through the real SDKs."""

from pathlib import Path

import pytest

import provise
from provise.core.replies import Reply
from provise.store.run_folder import RunFolder
from tests.support import apis
from tests.support.packages import counting_package, record, write_package
from tests.support.servers import Drip, failure

OPENAI, GEMINI = "openai:gpt-image-2.6-flare", "gemini:gemini-3-pro-image"
ROUTER, CLAUDE = "openrouter:google/gemini-3.1-flash-image", "anthropic:claude-haiku-5-5"
TERMS = "The request is prohibited due to a violation of provider Terms Of Service."
CONTEXT = "This model's maximum context length is 8192 tokens. However, you requested 16900."


def named(value):
    return value if isinstance(value, str) else ""


def run(model, size=1, **options):
    answer = "image" if "image" in model else "text"
    return provise.run(counting_package(size=size), model, answer=answer, **options)


def ended_natively(reason, finish):
    reply = apis.chat_reply(None, None, finish)
    reply["choices"][0]["native_finish_reason"] = reason
    return reply


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (ROUTER, failure(403, code=403, message=TERMS, metadata={"provider_name": None})),
        (ROUTER, failure(403, message=TERMS, metadata={"error_type": "content_policy_violation"})),
        (ROUTER, failure(403, message="Your key was flagged and blocked by our safety policy.")),
        (ROUTER, {"error": {"message": "No.", "metadata": {"error_type": "permission_denied"}}}),
        (ROUTER, ended_natively("PUP_LIMITED_DISABLED", "content_filter")),
        (CLAUDE, failure(400, message="You have reached your specified API usage limits.")),
        (CLAUDE, failure(400, message="This organization has been disabled.")),
        (GEMINI, failure(429, message="Your prepayment credits are depleted.")),
        (GEMINI, failure(400, message="User location is not supported for the API use.")),
        (GEMINI, apis.gemini_reply(None, None, "PUP_LIMITED_DISABLED")),
        (OPENAI, failure(429, code="organization_usage_limit_exceeded")),
    ],
    ids=named,
)
def test_an_accounts_fault_stops_the_run_and_a_resume_asks_again(server, model, reply):
    server.script = [reply]
    stopped = run(model, 2, concurrency=1)
    assert (stopped.summary["error"], stopped.overall, len(server.calls)) == (2, None, 1)
    assert run(model, 2).overall == 100


@pytest.mark.parametrize(
    ("model", "reply", "calls"),
    [
        (OPENAI, failure(400, message="The content_filter service is down."), 6),
        (OPENAI, failure(400, code="content_filter", message="It is temporarily unavailable."), 6),
        (OPENAI, failure(429, code="content_filter", message="Slow down."), 6),
        (ROUTER, failure(429, message="The moderation_blocked check is busy."), 6),
        (OPENAI, failure(500, code="moderation_blocked"), 6),
        (OPENAI, failure(400, message="Unknown value: content_policy_violation."), 1),
        (OPENAI, failure(400, code="a_new_policy", message="Refused by our safety system."), 1),
        (GEMINI, failure(429, message="Check your plan and billing details."), 6),
        (GEMINI, apis.gemini_reply(None, None, "OTHER"), 2),
        (GEMINI, apis.gemini_reply(None, None, "IMAGE_OTHER"), 2),
        (GEMINI, apis.gemini_reply(None, None, "FINISH_REASON_UNSPECIFIED"), 2),
        (GEMINI, {"promptFeedback": {"blockReason": "BLOCKED_REASON_UNSPECIFIED"}}, 2),
        (ROUTER, ended_natively("IMAGE_OTHER", "stop"), 2),
        (CLAUDE, apis.messages_reply(None, "3", "schema_enforcement_failed"), 2),
        ("openai:vlm", apis.chat_reply(None, "I see 2, and", "abort"), 6),
    ],
    ids=named,
)
def test_without_a_typed_refusal_it_is_an_error(server, model, reply, calls):
    server.respond = lambda call: reply
    (result,) = run(model).results
    assert (result["outcome"], result["score"], len(server.calls)) == ("error", None, calls)


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (OPENAI, failure(400, code="content_policy_violation", message=TERMS)),
        (ROUTER, failure(403, metadata={"flagged_input": "my credit balance is unavailable"})),
        (ROUTER, {"error": {"code": 502, "metadata": {"error_type": "refusal"}}}),
        (ROUTER, failure(400, metadata={"raw": '{"error": {"code": "moderation_blocked"}}'})),
        (ROUTER, ended_natively("IMAGE_SAFETY", "stop")),
        (GEMINI, apis.gemini_reply(None, None, "ESCALATION")),
    ],
    ids=named,
)
def test_a_typed_refusal_is_asked_once_and_kept(server, model, reply):
    server.script = [reply]
    assert [run(model).results[0]["outcome"] for _ in range(2)] == ["refused"] * 2
    assert len(server.calls) == 1


def test_a_run_that_is_all_refusals_says_so_and_how_to_ask_again(server, caplog):
    server.script = [failure(400, code="moderation_blocked")] * 3
    run(OPENAI, 2)
    assert ("Every reply was refused" in caplog.text, "new --out" in caplog.text) == (True, True)
    caplog.clear()
    assert run(OPENAI, 2, out="again").summary["correct"] == 1
    assert "refused" not in caplog.text


def test_an_accounts_fault_that_an_earlier_release_stored_is_asked_again(server):
    server.script = [failure(403)]
    run(ROUTER, out="run")
    RunFolder(Path("run")).replies.put("q0.0", Reply(refusal=TERMS, cost=0))
    assert run(ROUTER, out="run").overall == 100


def test_credit_that_is_held_for_requests_in_flight_is_waited_for(server):
    held = failure(402, {"Retry-After": 0.05}, metadata={"reason": "in_flight_budget_exhausted"})
    server.delay, server.respond = 0.03, lambda call: held if server.busy > 2 else None
    assert run("openrouter:some/vlm", 30, concurrency=16).overall == 100
    assert len(server.calls) < 2 * 30 + 16


@pytest.mark.parametrize("model", [OPENAI, GEMINI, CLAUDE, "openrouter:openai/gpt-image-2"])
def test_a_reply_that_drips_is_given_up_and_hung_up_on(server, model):
    server.script = [drip := Drip()]
    (result,) = run(f"{model},timeout=0.4,tries=1").results
    assert (result["outcome"], "Timeout" in result["reason"]) == ("error", True)
    assert drip.ended.wait(20)


def test_headers_that_drip_are_given_up(server):
    server.script = [drip := Drip(b"HTTP/1.1 200 OK\r\nX-Slow: ")]
    (result,) = run(f"{OPENAI},timeout=0.4,tries=1").results
    assert (result["outcome"], drip.ended.is_set()) == ("error", False)


@pytest.mark.parametrize("words", [CONTEXT, "'max_tokens' is too large: 16000."])
def test_a_server_with_a_short_context_sets_the_limit_itself(server, words):
    too_long = failure(400, message=words)
    server.respond = lambda call: too_long if "max_completion_tokens" in call.fields else None
    assert (run("openai:own", 5, concurrency=1).overall, len(server.calls)) == (100, 5 + 1)


@pytest.mark.parametrize(
    ("model", "words"), [("openai:own", CONTEXT), (CLAUDE, "max_tokens: 16000 > 8192")]
)
def test_a_limit_that_cannot_be_met_names_the_setting(server, model, words):
    server.respond = lambda call: failure(400, message=words)
    causes = run(model, 3).summary["error_causes"]
    assert {"Set max_tokens lower" in cause["reason"] for cause in causes} == {True}


def test_openrouters_newer_models_are_asked_at_images(server):
    done = run("openrouter:openai/gpt-image-2,image_size=2K,quality=low,seed=4")
    (call,) = server.calls
    assert (done.overall, done.summary["cost"], call.path) == (100, 0.03, "/v1/images")
    assert call.images == [Path("bench/assets/0.png").read_bytes()]
    sent = [call.fields[name] for name in ("aspect_ratio", "resolution", "quality", "seed")]
    assert sent == ["4:3", "2K", "low", 4]


@pytest.mark.parametrize(
    ("model", "served"), [("new/image-9", "/v1/images"), ("qwen/qwen-image", "/v1/chat")]
)
def test_the_endpoint_that_serves_a_model_is_found_once(server, model, served):
    server.respond = lambda call: None if call.path.startswith(served) else failure(404)
    assert (run(f"openrouter:{model}", 3, concurrency=1).overall, len(server.calls)) == (100, 4)


def test_a_model_that_neither_endpoint_serves_stops_the_run(server):
    server.respond = lambda call: failure(404)
    assert (run(ROUTER, 9, concurrency=1).summary["error"], len(server.calls)) == (9, 2)


def test_the_bill_for_a_users_own_key_at_openrouter_is_added(server):
    reply = apis.chat_reply(None, "3")
    reply["usage"] |= {"cost": 0.01, "is_byok": True}
    reply["usage"]["cost_details"] = {"upstream_inference_cost": 0.2}
    server.script = [reply]
    assert run("openrouter:some/vlm").summary["spent"] == 0.21


@pytest.mark.parametrize(("model", "detail"), [("gpt-5.5", "original"), ("own", None)])
def test_an_answer_in_pixels_asks_openai_not_to_scale_the_image(server, model, detail):
    point = {"task": "grounding", "answer": [0.5, 0.5], "evaluation": {"metric": "point_distance"}}
    bench = write_package("bench", [record(**point)])
    provise.run(bench, f"openai:{model}", answer="text", coordinates="pixels")
    image = server.calls[0].fields["messages"][0]["content"][0]
    assert image["image_url"].get("detail") == detail
