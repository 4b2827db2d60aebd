"""Each provider, through its real SDK, against a stand-in server."""

import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import provise
from provise.models.base import Attachment, Request
from provise.models.hosted import upload
from provise.models.openai import nearest_size
from provise.models.specs import ModelSpec
from provise.vision.images import encode
from tests.support import apis
from tests.support.packages import cli, counting_package, record, scene, write_package
from tests.support.servers import HANG_UP, KEY, StandIn, failure, starred, with_stars

OPENAI, GEMINI = "openai:gpt-image-2.6-flare", "gemini:gemini-3-pro-image"
ROUTER, CLAUDE = "openrouter:google/gemini-3.1-flash-image", "anthropic:claude-haiku-5-5"
DRAWING = starred(None, None)


def one_result(model, **options):
    (result,) = provise.run(counting_package(size=1), model, **options).results
    return result


def test_a_run_through_the_real_sdk(server):
    done = cli("run", counting_package(), "--model", f"{OPENAI},quality=low", "--json")
    assert (done.status, done.json["overall"], done.json["complete"]) == (0, 100, True)
    assert len(server.calls) == 3
    call = server.calls[0]
    assert (call.fields["model"], call.fields["quality"]) == ("gpt-image-2.6-flare", "low")
    assert (call.size, call.images) == ((1168, 880), [Path("bench/assets/0.png").read_bytes()])


@pytest.mark.parametrize(
    ("model", "answer", "cost"),
    [
        (OPENAI, "image", (100 * 5 + 900 * 8 + 2000 * 30) / 1e6),
        ("openai:unlisted", "image", None),
        ("openai:gpt-image-2.5-flare", "image", (100 * 5 + 900 * 8 + 2000 * 30) / 1e6),
        (GEMINI, "image", (1000 * 2 + 2000 * 120) / 1e6),
        (ROUTER, "image", 0.04),
        (f"{OPENAI},price=0.07", "image", 0.07),
        ("openai:gpt-5.5", "text", (1000 * 5 + 2000 * 30) / 1e6),
        ("openai:own,input_price=1,output_price=2", "text", (1000 + 2000 * 2) / 1e6),
        (CLAUDE, "text", (1000 * 0.1 + 2000 * 0.5) / 1e6),
        ("anthropic:unlisted", "text", None),
        ("gemini:unlisted", "text", None),
        ("openrouter:some/vlm", "text", None),
    ],
)
@pytest.mark.slow
def test_usage_cost_and_latency_are_recorded(server, model, answer, cost):
    result = one_result(model, answer=answer)
    assert (result["outcome"], result["cost"]) == ("correct", pytest.approx(cost))
    assert (result["usage"]["input_tokens"], result["usage"]["output_tokens"]) == (1000, 2000)
    assert result["latency"] > 0


@given(st.integers(1, 5000), st.integers(1, 5000))
def test_the_size_is_allowed_and_near_the_sources_aspect(width, height):
    across, down = apis.check_size(nearest_size(width, height))
    assert across / down == pytest.approx(min(max(width / height, 1 / 3), 3), rel=0.01)


def test_others_are_asked_for_the_nearest_ratio(server):
    one_result(GEMINI)
    one_result(f"{ROUTER},image_only=true")
    gemini, router = (call.fields for call in server.calls)
    assert gemini["generationConfig"]["imageConfig"] == {"aspectRatio": "4:3"}
    assert (router["image_config"], router["modalities"]) == ({"aspect_ratio": "4:3"}, ["image"])


@pytest.mark.parametrize("spec", [OPENAI, GEMINI, ROUTER])
def test_a_prompt_alone_generates(server, spec):
    model = ModelSpec.parse(spec).open()
    model.connect()
    assert Image.open(io.BytesIO(model.send(Request("A fox.")).image)).width > 100
    assert "edits" not in server.calls[0].path


def test_a_compatible_server_needs_no_key_and_each_repeat_gets_its_own_seed():
    with StandIn() as own:
        own.key, own.files = None, {"/v1/images/7/content": DRAWING}
        own.script = [{"data": [{"url": "/v1/images/7/content"}]}]
        model = f"openai:Qwen/Qwen-Image-Edit,base_url={own.url},seed=5,negative_prompt=blur, text"
        run = provise.run(counting_package(size=1), model, repeats=2, concurrency=1)
        own.shutdown()
    assert (run.overall, run.summary["cost"]) == (100, None)
    assert [call.fields["seed"] for call in own.calls] == ["5", "6"]
    assert own.calls[0].fields["negative_prompt"] == "blur, text"
    assert own.calls[0].fields["output_format"] == "png"


def test_geminis_drafts_are_not_its_answer(server):
    draft = encode(with_stars(scene(), 5))
    reply = apis.gemini_reply(DRAWING, None, drafts=[draft, draft])
    reply["candidates"][0]["content"]["parts"].reverse()
    server.script = [reply]
    assert one_result(GEMINI)["prediction"] == 3


@pytest.mark.parametrize(
    ("model", "reply", "outcome"),
    [
        (OPENAI, failure(400, code="moderation_blocked"), "refused"),
        (OPENAI, (200, {"error": {"code": "moderation_blocked"}}, {}), "refused"),
        (OPENAI, failure(400, message="Invalid image."), "error"),
        (OPENAI, (422, {"detail": "Invalid size."}, {}), "error"),
        (ROUTER, failure(403, metadata={"reasons": ["violence"]}), "refused"),
        (ROUTER, apis.chat_reply(None, "There are 3."), "no_answer"),
        (GEMINI, apis.gemini_reply(None, "There are 3."), "no_answer"),
        (GEMINI, apis.gemini_reply(None, None, "NO_IMAGE"), "no_answer"),
        (GEMINI, apis.gemini_reply(None, None, drafts=[DRAWING]), "no_answer"),
        (GEMINI, apis.gemini_reply(None, None, "IMAGE_SAFETY"), "refused"),
        (GEMINI, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, "refused"),
        (CLAUDE, apis.messages_reply(None, "", "refusal"), "refused"),
        (CLAUDE, apis.messages_reply(None, "I see 2, and", "max_tokens"), "error"),
        ("openai:gpt-5.5", apis.chat_reply(None, "I see 2, and", "length"), "error"),
        ("openai:gpt-5.5", apis.chat_reply(None, None, "content_filter"), "refused"),
        ("openai:gpt-5.5", apis.chat_reply(None, None, refusal="I will not."), "refused"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_replies_that_are_final(server, model, reply, outcome):
    server.script = [reply]
    result = one_result(model, answer="image" if "image" in model else "text")
    assert (result["outcome"], len(server.calls)) == (outcome, 1)
    assert result["score"] == (None if outcome == "error" else 0)


@pytest.mark.parametrize(
    ("model", "faults"),
    [
        (OPENAI, [failure(500), failure(429), HANG_UP, (200, b"<html>", {}), {"data": []}]),
        (OPENAI, [apis.images_reply(DRAWING[:999], None), {"error": {"message": "Later."}}]),
        (ROUTER, [failure(408), failure(502), {"error": {"code": 502, "message": "Upstream."}}]),
        (ROUTER, [apis.chat_reply(None, None, None), apis.chat_reply(None, "I", "error")]),
        (GEMINI, [failure(503), HANG_UP, apis.gemini_reply(None, None, "IMAGE_OTHER"), {"a": 1}]),
        (CLAUDE, [failure(529), HANG_UP, apis.messages_reply(None, "", "pause_turn")]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_passing_faults_are_tried_again_by_us_alone(server, model, faults):
    server.script = list(faults)
    result = one_result(model, answer="image" if "image" in model else "text")
    assert (result["outcome"], len(server.calls)) == ("correct", len(faults) + 1)


@pytest.mark.parametrize("model", [OPENAI, GEMINI, CLAUDE])
def test_a_request_times_out(server, model):
    server.delay = 1.5
    answer = "image" if "image" in model else "text"
    result = one_result(f"{model},timeout=0.1,tries=1", answer=answer)
    assert (result["outcome"], "Timeout" in result["reason"]) == ("error", True)


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (OPENAI, failure(429, type="insufficient_quota")),
        (OPENAI, failure(429, code="project_spend_limit_exceeded")),
        (OPENAI, failure(404)),
        (ROUTER, failure(402)),
        (ROUTER, failure(403, message="This model is not available in your region.")),
        (ROUTER, {"error": {"code": 402, "message": "No credit."}}),
        (GEMINI, failure(400, message="API key not valid.")),
        (GEMINI, failure(429, details=[{"quotaId": "GenerateRequestsPerDayPerProject"}])),
        (CLAUDE, failure(400, message="Your credit balance is too low.")),
        (CLAUDE, failure(429, {"Retry-After": 86400})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_of_the_account_stops_the_run_at_once(server, model, reply):
    server.respond = lambda call: reply
    answer = "image" if "image" in model else "text"
    arguments = ["--model", model, "--answer", answer, "--concurrency", 2, "--json"]
    done = cli("run", counting_package(size=72), *arguments)
    assert (done.status, done.json["overall"], done.json["error"]) == (3, None, 72)
    assert len(server.calls) <= 2


def test_every_view_is_sent_and_no_candidate(server):
    views = [{"path": f"assets/{n}.png", "role": "view"} for n in (0, 1)]
    choices = [{"label": label, "media": {"path": "assets/2.png"}} for label in "AB"]
    fields = {"task": "navigation", "input": {"media": views}, "choices": choices, "answer": "A"}
    provise.run(write_package("bench", [record(**fields)]), OPENAI)
    assert server.calls[0].images == [Path(f"bench/{view['path']}").read_bytes() for view in views]


def test_the_model_is_sent_the_upright_picture_that_the_parser_sees(server):
    bench = write_package("bench", [record(input={"media": ["turned.JPG"]})])
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(scene()).save(bench / "turned.JPG", exif=exif)
    assert provise.run(bench, OPENAI).overall == 100
    assert Image.open(io.BytesIO(server.calls[0].images[0])).size == (240, 320)


def test_an_image_over_a_providers_limit_is_made_to_fit():
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    media_type, data = upload(Attachment.of(noise), most_bytes=40_000)
    width, height = Image.open(io.BytesIO(data)).size
    assert (media_type, len(data) <= 40_000) == ("image/jpeg", True)
    assert width / height == pytest.approx(4 / 3, rel=0.01)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (OPENAI, "OPENAI_API_KEY"),
        (GEMINI, "GEMINI_API_KEY"),
        (ROUTER, "OPENROUTER_API_KEY"),
        (f"{OPENAI},api_key_env=OTHER_KEY", "OTHER_KEY"),
        (CLAUDE, "--answer text"),
        (f"{OPENAI},api_key={KEY}", "a key is not a setting"),
        (f"{OPENAI},api_key_env={KEY}", "NAME of a variable"),
        (f"{OPENAI},base_url=localhost:8000", "http://"),
        (f"{OPENAI},base_url=http://127.0.0.1:80a/v1", "not a URL"),
        (f"{OPENAI},input_price=1", "both"),
    ],
)
def test_a_model_that_cannot_work_stops_before_anything_is_written(model, message):
    done = cli("run", counting_package(), "--model", model, "--out", "run")
    assert (done.status, message in done.err, KEY in done.err) == (2, True, False)
    assert not Path("run").exists()


def test_the_key_and_address_may_be_in_a_dotenv_file(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    Path(".env").write_text(f"\ufeffOPENAI_API_KEY={KEY}\r\nOPENAI_BASE_URL={server.url}\r\n")
    assert one_result(OPENAI)["outcome"] == "correct"


def test_no_key_is_ever_shown_or_stored(server, monkeypatch, tmp_path, caplog):
    caplog.set_level("DEBUG", "provise")
    monkeypatch.setenv("PROVISE_CACHE_DIR", "cache")
    echoes = [f"Answer: 3, {KEY}", failure(400, code="moderation_blocked", message=KEY)]
    server.script = [*echoes, failure(401, message=f"Incorrect API key: {KEY}")]
    options = ["--answer", "text", "--concurrency", 1]
    done = cli("run", counting_package(size=4), "--model", "openai:gpt-5.5", *options)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "Incorrect API key: [key]" in done.err
    assert KEY.encode() not in stored + (done.out + done.err + caplog.text).encode()


def test_a_password_in_an_address_is_not_recorded(server):
    server.key = None
    address = server.url.replace("//", "//user:hunter2hunter2@")
    run = provise.run(counting_package(size=1), f"{OPENAI},base_url={address}")
    assert run.overall == 100
    assert "hunter2" not in (run.path / "run.json").read_text() + str(run.path)


def test_no_request_and_no_prediction_depends_on_the_targets(server, monkeypatch):
    seen = []
    for answer in (3, 7):
        monkeypatch.setenv("PROVISE_CACHE_DIR", f"cache{answer}")
        bench = write_package(f"bench{answer}", [record(answer=answer, metadata={"n": answer})])
        (result,) = provise.run(bench, OPENAI).results
        seen.append((server.calls.pop(), result["prediction"], result["outcome"]))
    assert seen[0][:2] == seen[1][:2]
    assert [outcome for *_, outcome in seen] == ["correct", "incorrect"]
