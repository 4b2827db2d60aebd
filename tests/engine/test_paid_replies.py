"""What was paid for is kept and counted, and is bought again only if nothing whole arrived."""

import io
import json
import os
import re
import shlex
import signal
import struct
import subprocess
import sys
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

import provise
from provise.models import transfers
from provise.vision.images import decode
from tests.support import apis
from tests.support.packages import cli, counting_package, lettered, record, write_package
from tests.support.servers import KEY, StandIn, failure, starred, verdict

OPENAI, ROUTER = "openai:gpt-image-2.6-flare", "openrouter:google/gemini-3.1-flash-image"
DRAWING = starred(None, None)
DATA_URL = f"data:image/png;base64,{apis.b64(DRAWING)}"
HEIC = b"\0\0\0\x18ftypheic" + bytes(range(256))
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>'


def png(side, pixels):
    """A black-and-white PNG whose checksums are valid, whatever its pixels are."""
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    return DRAWING[:8] + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + pixels, b"IEND")
    )


HUGE = png(14_000, zlib.compress(bytes(14_000 * 1751), 1))
UNDECODABLE = png(64, b"not deflated")


def saved_as(kind, **options):
    file = io.BytesIO()
    Image.fromarray(decode(DRAWING)).save(file, kind, **options)
    return file.getvalue()


def files_in(folder):
    return [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]


def run(model=OPENAI, size=1, **options):
    return provise.run(counting_package(size=size), model, **options)


@pytest.mark.parametrize(
    "message",
    [
        {"text": f"Here it is: ![drawing]({DATA_URL})\nEnjoy."},
        {"text": f"{DATA_URL.rstrip('=')}\nEnjoy."},
        {"text": [{"type": "image_url", "image_url": {"url": DATA_URL}}]},
        {"text": "![drawing](HERE/file?sig=1)"},
        {"text": "It is at HERE/drawn.png, as asked."},
        {"text": "HERE/file?sig=1"},
        {"text": None, "images": [{"image_url": {"url": "HERE/file?sig=1"}}]},
    ],
)
def test_an_image_is_found_wherever_a_chat_reply_puts_it(server, message):
    server.files = {"/v1/file?sig=1": DRAWING, "/v1/drawn.png": DRAWING}
    body = json.dumps(apis.chat_reply(None, **message)).replace("HERE", server.url)
    server.script = [json.loads(body)]
    done = run(ROUTER)
    (result,) = done.results
    assert (result["outcome"], len(server.calls)) == ("correct", 1)
    assert (done.path / result["reply"]).read_bytes() == DRAWING
    assert "base64" not in (result["text"] or "")


def test_a_link_to_a_page_is_no_image(server):
    server.script = [apis.chat_reply(None, f"I cannot draw. See {server.url}/help for why.")]
    assert (run(ROUTER).results[0]["outcome"], server.downloads) == ("no_answer", [])


def test_an_avif_reply_is_read_and_kept_as_it_came(server):
    server.script = [apis.images_reply(avif := saved_as("AVIF", quality=95, speed=10), None)]
    done = run()
    assert (done.overall, len(server.calls), avif in files_in(done.path)) == (100, 1, True)


@pytest.mark.parametrize("image", [HUGE, HEIC, SVG], ids=["huge", "heic", "svg"])
def test_a_whole_image_that_cannot_be_read_is_one_error_and_is_kept(server, image):
    server.script = [apis.images_reply(image, None)]
    for done in (run(), run()):
        assert (done.summary["error"], len(server.calls)) == (1, 1)
    assert image in files_in(done.path)
    assert provise.rescore(done, out="read-again").summary["error"] == 1
    assert run(out="anew").overall == 100


@pytest.mark.parametrize(
    ("model", "body"),
    [
        (OPENAI, {"data": [{"picture": "a new way"}]}),
        (ROUTER, apis.chat_reply(None, "Done.", images=[{"picture": "a new way"}])),
    ],
)
def test_a_reply_in_an_unknown_form_is_kept_and_never_scored(server, model, body):
    server.script = [body]
    for done in (run(model), run(model), provise.rescore(run(model), out="read-again")):
        assert (done.summary["error"], len(server.calls)) == (1, 1)
        assert b"a new way" in b"".join(files_in(done.path))


@pytest.mark.parametrize("usage", ["n/a", {"input_tokens": "9", "cost": "free"}])
def test_an_odd_bill_does_not_cost_the_image(server, usage):
    server.script = [apis.images_reply(DRAWING, None) | {"usage": usage}]
    done = run()
    assert (done.overall, done.summary["spent"], len(server.calls)) == (100, None, 1)


@pytest.mark.parametrize("cut", [DRAWING[:999], HUGE[:999], b"<html>Bad gateway</html>"], ids=len)
def test_what_did_not_arrive_whole_is_kept_and_bought_again(server, cut):
    server.script = [apis.images_reply(cut, None)]
    done = run()
    assert (done.overall, len(server.calls), cut in files_in(done.path)) == (100, 2, True)


@pytest.mark.parametrize(
    ("image", "most"),
    [(HEIC, 5 + 4), (UNDECODABLE, 5 + 4), (DRAWING[:999], 9 * 4)],
    ids=lambda _: "",
)
def test_a_run_stops_early_when_every_reply_is_useless(server, image, most):
    server.respond = lambda call: apis.images_reply(image, None)
    done = run(size=60, concurrency=4)
    assert (done.summary["error"], len(server.calls) <= most) == (60, True)


def test_a_run_stops_early_when_every_request_is_turned_down(server):
    server.respond = lambda call: failure(400, message="Invalid size.")
    assert (run(size=99, concurrency=4).summary["error"], len(server.calls) < 30) == (99, True)


def test_quick_failures_do_not_stop_a_run_whose_slow_replies_are_good(server):
    def respond(call):
        if "(q0)" in call.prompt:
            return time.sleep(0.5)
        return apis.images_reply(HEIC, None) if re.search(r"\(q[1-7]\)", call.prompt) else None

    server.respond = respond
    assert run(size=9, concurrency=2).summary["correct"] == 2


@pytest.mark.parametrize("first", [[], [None]], ids=["first", "after a good one"])
@pytest.mark.parametrize("out", ["run", "other"])
def test_an_image_that_cannot_be_decoded_is_never_served_again(server, first, out):
    size = len(first) + 1
    server.script = [*first, apis.images_reply(UNDECODABLE, None)]
    assert run(size=size, concurrency=1, out="run").summary["error"] == 1
    assert UNDECODABLE in files_in("run")
    assert (run(size=size, out=out).complete, len(server.calls)) == (True, size + 1)


def test_a_download_is_tried_again_and_the_image_bought_once(server):
    server.script = [{"data": [{"url": "/file"}]}]
    server.files["/file"] = [failure(500), failure(404), DRAWING[:999], DRAWING]
    assert (run().overall, len(server.calls)) == (100, 1)


@pytest.mark.parametrize(("later", "bought"), [(DRAWING, 1), (failure(403), 2)], ids=["up", "gone"])
def test_a_resume_tries_the_link_and_buys_only_if_it_has_expired(server, later, bought):
    server.script, server.files["/file"] = [{"data": [{"url": "/file"}]}], failure(503)
    for done in (run(), run(), provise.rescore(run(), out="read-again")):
        assert (done.summary["error"], len(server.calls)) == (1, 1)
    server.files["/file"] = later
    assert (run().overall, len(server.calls)) == (100, bought)


def test_another_server_that_holds_the_image_is_not_sent_the_key(server):
    with StandIn() as storage:
        storage.files["/v1/file"] = DRAWING
        server.files["/moved"] = (302, b"", {"Location": f"{storage.url}/file"})
        server.script = [{"data": [{"url": "/moved"}]}]
        done = run()
        storage.shutdown()
    assert (done.overall, storage.downloads) == (100, [("/v1/file", None)])
    assert server.downloads == [("/moved", f"Bearer {KEY}")]


def test_a_link_may_not_lead_to_a_private_address_that_is_not_the_servers(server, monkeypatch):
    resolved = {"localhost": {"127.0.0.1"}, "127.0.0.1": set()}  # As if the API were elsewhere.
    monkeypatch.setattr(transfers, "_addresses", resolved.get)
    server.script = [{"data": [{"url": f"http://localhost:{server.server_port}/file"}]}]
    assert ("private address" in run().results[0]["reason"], server.downloads) == (True, [])


def test_a_key_that_a_reply_echoes_is_never_stored(server):
    tags = PngImagePlugin.PngInfo()
    tags.add_text("request", KEY)
    server.script = [
        apis.images_reply(DRAWING, None) | {"model": KEY, "size": {KEY: [KEY]}},
        apis.images_reply(saved_as("PNG", pnginfo=tags), None),
        apis.images_reply(f"<html>{KEY}</html>".encode(), None),
        {"data": [{"echo": KEY}]},
        {"data": [{"url": f"/missing?key={KEY}"}]},
    ]
    done = run(size=4, concurrency=1)
    stored = b"".join(files_in(done.path) + files_in(os.environ["PROVISE_CACHE_DIR"]))
    assert (done.summary["correct"], KEY.encode() in stored) == (2, False)


@pytest.mark.slow
def test_requests_in_flight_at_ctrl_c_are_counted_without_a_budget(server):
    all_held, go_on = threading.Barrier(9, timeout=60), threading.Event()
    answered = threading.Semaphore(8)

    def respond(call):
        if not (answered.acquire(blocking=False) or go_on.is_set()):
            all_held.wait()
            go_on.wait(60)

    server.respond = respond
    command = ["run", counting_package(size=24), "--model", "openai:vlm,price=1"]
    command += ["--answer", "text", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "provise", *command],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        all_held.wait()
        process.send_signal(signal.SIGINT)
    go_on.set()
    assert (process.returncode, cli(*command).json["spent"], len(server.calls)) == (3, 32, 32)


def test_two_runs_on_one_cache_share_their_requests(server):
    server.delay, bench = 0.5, counting_package(size=6)
    with ThreadPoolExecutor() as pool:  # The runs share no lock but the files in the cache.
        options = {"answer": "text", "progress": False}
        runs = [pool.submit(provise.run, bench, "openai:vlm", out=o, **options) for o in "ab"]
    assert ([each.result().overall for each in runs], len(server.calls)) == ([100, 100], 6)
    assert not list(Path(os.environ["PROVISE_CACHE_DIR"]).rglob("*.lock"))


@pytest.mark.slow
def test_a_budget_buys_drawings_only_with_their_verdicts(server):
    size = {"task": "size", "answer": "B"}
    questions = [size | {"question": f"{n}?", "choices": lettered("a", f"b{n}")} for n in range(20)]
    bench = write_package("bench", [record(f"q{n}", **each) for n, each in enumerate(questions)])
    server.respond = lambda call: None if call.draws else verdict("B")
    for budget, scored in ((1.54, 11), (1.67, 11), (1.68, 12)):
        done = provise.run(bench, f"{OPENAI},price=0.1", judge="openai:j,price=0.04", budget=budget)
        assert (done.summary["correct"], len(server.calls)) == (scored, 2 * scored)


@pytest.mark.slow
def test_the_readmes_commands_for_a_real_model_work_as_written(server):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    lines = re.findall(r"^provise (run synth .*--model openai:.*)$", readme, re.MULTILINE)
    commands = [shlex.split(line, comments=True) for line in lines]
    assert any("--budget" in command for command in commands)
    server.respond = lambda call: apis.images_reply(DRAWING, None)
    for command in commands:
        done = cli(*command)
        assert (done.status, "unknown" in done.out) == (0, False)
    assert len(server.calls) == 28
