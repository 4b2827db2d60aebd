"""No secret reaches the disk, and no key reaches another provider."""

from pathlib import Path

import pytest

import provise
from provise.core.secrets import redacted
from tests.support.packages import counting_package
from tests.support.servers import KEY, Handler, StandIn

SECRET = "AIza-not/a+real-key-42"


def everything_stored(cache):
    files = [file for root in (Path(), cache) for file in root.rglob("*") if file.is_file()]
    return b"".join(file.read_bytes() for file in files if file.name != ".env")


@pytest.mark.parametrize("name", [None, "named"])
@pytest.mark.parametrize("variable", ["GEMINI_API_KEY", "HF_TOKEN", ".env"])
def test_what_a_function_raises_or_says_is_stored_without_secrets(monkeypatch, name, variable):
    monkeypatch.setenv("PROVISE_CACHE_DIR", "cache")
    if variable == ".env":
        Path(".env").write_text(f"MY_SERVICE_PASSWORD={SECRET}\n")
    else:
        monkeypatch.setenv(variable, SECRET)

    def leaky(prompt, images):
        if "q0" in prompt:
            raise ConnectionError(f"GET /v1?key={SECRET} failed")
        return f"With {SECRET}, I count 3."

    run = provise.run(counting_package(size=2), leaky, answer="text", name=name, out="run")
    provise.report(run, out="report")
    assert "key=[key] failed" in run.results[0]["reason"]
    assert provise.run("bench", leaky, answer="text", name=name, out="run").overall == 100
    assert SECRET.encode() not in everything_stored(Path("cache"))


def test_a_failure_in_another_harness_file_is_stored_without_secrets(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    Path("r.csv").write_text(f"id,reply,error\nq0,,{'x' * 285}{SECRET}\n")
    assert (
        SECRET[:6]
        not in provise.run(counting_package(size=1), "replies:r.csv").results[0]["reason"]
    )


def test_only_secrets_are_removed(monkeypatch):
    for name in (
        "SSH_KEY_PATH",
        "TOKENIZERS_PARALLELISM",
        "KEYBOARD_LAYOUT",
        "MAX_TOKENS",
        "PATH_X",
    ):
        monkeypatch.setenv(name, "harmless-words")
    monkeypatch.setenv("SOME_PROXY", "http://me:hunter2hunter2@127.0.0.1:9")
    assert redacted(["harmless-words", "hunter2hunter2"]) == ["harmless-words", "[key]"]


@pytest.fixture
def other(server, monkeypatch):
    """A server of someone else's, and the headers that it was sent."""
    sent, post = [], Handler.do_POST

    def noting(handler):
        if handler.server is not server:
            sent.append(str(handler.headers))
        post(handler)

    monkeypatch.setattr(Handler, "do_POST", noting)
    with StandIn() as stand_in:
        stand_in.key, stand_in.sent = None, sent
        yield stand_in
        stand_in.shutdown()


PATHS = {"openai": "/v1", "openrouter": "/v1", "anthropic": "", "gemini": ""}


@pytest.mark.parametrize("provider", PATHS)
def test_a_key_goes_to_another_address_only_when_told_to(other, monkeypatch, provider):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway: gateway-pass")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: gateway-pass")
    model = f"{provider}:vlm,base_url={other.url.removesuffix('/v1')}{PATHS[provider]}"
    assert provise.run(counting_package(size=1), model, answer="text").overall == 100
    assert (KEY in other.sent[0], "gateway-pass" in other.sent[0]) == (False, False)
    provise.run("bench", f"{model},api_key_env=OPENAI_API_KEY", answer="text", repeats=2)
    assert KEY in other.sent[1]


@pytest.mark.parametrize("provider", PATHS)
def test_a_key_does_not_follow_a_redirect(server, other, provider):
    root = other.url.removesuffix("/v1")
    server.respond = lambda call: (307, {}, {"Location": root + call.path})
    provise.run(counting_package(size=1), f"{provider}:vlm,tries=1", answer="text")
    assert other.sent
    assert KEY not in "".join(other.sent)


def test_a_server_that_wants_a_key_gets_advice(other):
    other.key = KEY
    run = provise.run(counting_package(size=1), f"openai:vlm,base_url={other.url}", answer="text")
    assert "add api_key_env=NAME" in run.results[0]["reason"]
