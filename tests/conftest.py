import os
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")

# Without bytecode, each process that a test starts takes seconds to compile the libraries again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

PROVIDERS = ("OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENROUTER_")


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees the user's keys, cache or working folder."""
    for name in list(os.environ):
        if name.startswith(PROVIDERS):
            monkeypatch.delenv(name)
    for name in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI", "OPENROUTER"):
        monkeypatch.setenv(f"{name}_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv(
        "PROVISE_CACHE_DIR", str(tmp_path_factory.mktemp(uuid4().hex, numbered=False))
    )
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def without_the_local_extra(monkeypatch):
    """These tests run alike whether or not torch is installed. Those in tests/local use it."""
    monkeypatch.setattr("provise.models.local.weights.find_spec", lambda name: None)


@pytest.fixture
def quick_certificates(request, monkeypatch):
    """Certify on four conditions of the 29, for tests of what happens around a certificate."""
    from provise.builder.validation.trials import ANSWERS

    if not request.node.get_closest_marker("slow"):
        check = "provise.builder.validation.painted_check"
        answers = {name: ANSWERS[name] for name in ("clean", "compressed")}
        monkeypatch.setattr(f"{check}.ANSWERS", answers)
        monkeypatch.setattr(f"{check}.NON_ANSWERS", ("unchanged", "conflict"))


@pytest.fixture(scope="session")
def shared():
    """Real data that may not be redistributed, kept in a folder beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the folder of real example data is not beside this checkout")
    return folder


@pytest.fixture
def server(monkeypatch):
    """A stand-in server, with the SDKs' variables pointing at it."""
    from tests.support.servers import StandIn

    with StandIn() as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("provise.engine.calls.sender.FIRST_WAIT", 0.002)
        # It speaks plain HTTP, and each client would take longer than a test to load these.
        monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *given, **named: None)
        yield stand_in
        stand_in.shutdown()
