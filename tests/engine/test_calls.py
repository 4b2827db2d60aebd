"""Pacing, the cache, budgets and resuming."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

import provise
from provise.drawings.graph import Parser
from provise.store import reply_store as replies
from tests.support import apis
from tests.support.packages import cli, counting_package, record, write_package
from tests.support.servers import failure

MODEL = "openai:gpt-image-2.6-flare"
TEXT = {"model": "openai:vlm", "answer": "text"}


def cache_files(pattern):
    return sorted(Path(os.environ["PROVISE_CACHE_DIR"]).rglob(pattern))


def test_requests_run_together_up_to_the_concurrency(server):
    together = threading.Barrier(5, timeout=20)
    server.respond = lambda call: (together.wait(), None)[1]
    assert provise.run(counting_package(size=15), **TEXT, concurrency=5).overall == 100
    assert server.busiest == 5


def test_parsing_never_holds_up_a_request(server, monkeypatch):
    all_sent, read = threading.Event(), Parser.read
    server.respond = lambda call: all_sent.set() if len(server.calls) == 8 else None
    monkeypatch.setattr(Parser, "read", lambda *given: all_sent.wait(20) and read(*given))
    assert provise.run(counting_package(size=8), MODEL, concurrency=1).overall == 100


def test_a_fault_that_lasts_gets_six_tries_and_is_no_score(server):
    server.respond = lambda call: failure(500) if "q1" in call.prompt else None
    done = cli("run", counting_package(), "--model", "openai:vlm", "--answer", "text")
    assert (done.status, len(server.calls)) == (3, 2 + 6)
    assert done.out.count("100.0*") == 3  # The task, its level and the whole.
    server.respond = lambda call: None
    assert provise.run("bench", **TEXT).complete
    assert len(server.calls) == 2 + 6 + 1


def test_an_outage_ends_the_run_early(server):
    server.respond = lambda call: failure(503)
    run = provise.run(counting_package(size=200), "openai:vlm,tries=1", answer="text")
    assert (run.summary["error"], run.overall) == (200, None)
    assert len(server.calls) < 40


@pytest.mark.parametrize(
    "limited",
    [failure(429, {"Retry-After": 0.4}), failure(429, details=[{"retryDelay": "0.4s"}])],
)
def test_retry_after_is_obeyed(server, limited):
    server.script = [limited]
    assert provise.run(counting_package(size=2), **TEXT, concurrency=1).complete
    assert server.calls[1].at - server.calls[0].at >= 0.4


def test_the_run_narrows_to_what_a_rate_limit_allows(server):
    room = threading.BoundedSemaphore(2)

    def respond(call):
        if not room.acquire(blocking=False):
            return failure(429, {"Retry-After": 0.05})
        time.sleep(0.05)
        return room.release()

    server.respond = respond
    assert provise.run(counting_package(size=40), **TEXT, concurrency=16).complete
    assert len(server.calls) < 80


def test_what_the_cache_tells_apart(server):
    def paid(model="openai:a", bench="bench", **options):
        before = len(server.calls)
        provise.run(bench, model, answer="text", out=f"run{time.monotonic_ns()}", **options)
        return len(server.calls) - before

    counting_package(size=1)
    assert [paid(), paid(), paid("openai:a,price=1,timeout=9")] == [1, 0, 0]
    assert [paid("openai:b"), paid("openai:a,seed=1"), paid(repeats=3)] == [1, 1, 2]
    assert paid(f"openai:a,base_url={server.url.replace('127.0.0.1', 'localhost')}") == 1
    assert (
        paid(bench=write_package("renamed", [record("z", question=record("q0")["question"])])) == 0
    )
    assert (
        paid(bench=write_package("other", [record("q0", input={"media": ["assets/1.png"]})])) == 1
    )


def test_samples_that_ask_the_same_are_paid_for_once(server):
    server.delay = 0.1
    bench = write_package("bench", [record(f"q{n}", question="How many?") for n in range(6)])
    assert provise.run(bench, **TEXT).summary["correct"] == 6
    assert len(server.calls) == 1


def test_a_refusal_is_kept_by_its_run_but_not_cached(server):
    server.script = [failure(400, code="moderation_blocked")]
    bench = counting_package(size=1)
    outcomes = [provise.run(bench, MODEL, out=out).results[0]["outcome"] for out in "aab"]
    assert (outcomes, len(server.calls)) == (["refused", "refused", "correct"], 2)


@pytest.mark.parametrize("pattern", ["*.json", "*.png"])
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data.replace(b"0", b"1")])
def test_a_damaged_cache_entry_is_noticed(server, caplog, pattern, damage):
    provise.run(counting_package(size=2), MODEL, out="first")
    entry = cache_files(pattern)[0]
    entry.write_bytes(damage(entry.read_bytes()))
    assert provise.run("bench", MODEL, out="second").overall == 100
    assert (len(server.calls), "damaged" in caplog.text) == (3, True)


def test_a_run_resumes_from_its_own_folder_without_the_cache(server, monkeypatch):
    first = provise.run(counting_package(), MODEL).results
    monkeypatch.setenv("PROVISE_CACHE_DIR", "elsewhere")
    assert provise.run("bench", MODEL).results == first
    assert len(server.calls) == 3


def test_controls_and_folders_do_not_use_the_cache():
    provise.run(counting_package(), "control:oracle")
    assert cache_files("*") == []


def test_after_a_full_disk_only_what_was_in_flight_is_paid_again(server, monkeypatch):
    write = replies.write_whole

    def until_full(path, data):
        if len(server.calls) > 4:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    arguments = ["run", counting_package(size=30), "--model", "openai:vlm", "--answer", "text"]
    with monkeypatch.context() as full:
        full.setattr(replies, "write_whole", until_full)
        done = cli(*arguments, "--concurrency", 2)
    assert (done.status, "No space left" in done.err) == (3, True)
    assert cli(*arguments).status == 0
    assert len(server.calls) <= 30 + 2


def test_a_cache_that_cannot_be_written_does_not_stop_the_run(server, monkeypatch, caplog):
    Path("file").touch()
    monkeypatch.setenv("PROVISE_CACHE_DIR", "file")
    assert provise.run(counting_package(), **TEXT).complete
    assert "PROVISE_CACHE_DIR" in caplog.text


@pytest.mark.slow
def test_after_kills_and_ctrl_c_the_same_command_resumes(server):
    bench, server.delay = counting_package(size=24), 0.03
    command = ["run", str(bench), "--model", MODEL, "--out", "run", "--concurrency", "3"]
    moments = [
        (signal.SIGKILL, lambda: Path("run/run.json").exists()),
        (signal.SIGKILL, lambda: len(server.calls) >= 5),
        (signal.SIGINT, lambda: len(server.calls) >= 13),
        (signal.SIGKILL, lambda: len(server.calls) >= 21),
    ]
    for kind, has_come in moments:
        with subprocess.Popen(
            [sys.executable, "-m", "provise", *command],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while not has_come() and process.poll() is None:
                time.sleep(0.002)
            process.send_signal(kind)
            assert b"Traceback" not in process.stderr.read()
        assert process.returncode == (3 if kind == signal.SIGINT else -kind)
        assert not Path("run/summary.json").exists()
    done = cli(*command, "--json")
    assert (done.status, done.json["correct"]) == (0, 24)
    paid = Counter(call.prompt for call in server.calls)
    assert paid.total() - len(paid) <= 3 * len(moments)
    assert not list(Path("run").rglob("*.partial"))


def test_a_budget_is_never_passed_and_spans_resumes(server):
    bench, model = counting_package(size=10), "openai:vlm,price=0.1"
    for _ in range(2):
        done = cli("run", bench, "--model", model, "--answer", "text", "--budget", 0.45, "--json")
        assert (done.status, len(server.calls), done.json["spent"]) == (3, 4, 0.4)
    assert done.json["error_causes"][0]["stage"] == "budget"
    run = provise.run(bench, model, answer="text", budget=1)
    assert (run.complete, len(server.calls), run.summary["cost"]) == (True, 10, 1)


def test_a_budget_holds_the_worst_case_and_settles_at_the_real_cost(server):
    # A reply costs $0.02, and may cost $0.04: the fifth would risk $0.12.
    model = "openai:vlm,input_price=0,output_price=10,max_tokens=4000"
    run = provise.run(counting_package(size=10), model, answer="text", budget=0.11)
    assert (len(server.calls), run.summary["spent"]) == (4, 0.08)
    assert server.busiest <= 2


def test_replies_that_are_thrown_away_count_against_the_budget(server):
    server.respond = lambda call: {"data": [{"b64_json": "AAAA"}]}
    run = provise.run(counting_package(size=1), f"{MODEL},price=1", budget=3)
    assert (len(server.calls), run.summary["spent"], run.complete) == (3, 3, False)


def test_a_budget_needs_a_known_price(server):
    done = cli("run", counting_package(), "--model", "openai:unlisted", "--budget", 5)
    assert (done.status, server.calls, "price=USD" in done.err) == (2, [], True)


def test_an_unknown_price_is_shown_as_unknown(server):
    bench = counting_package(size=1)
    assert "cost: unknown" in cli("run", bench, "--model", "openai:unlisted", "--dry-run").out
    done = cli("run", bench, "--model", "openai:unlisted")
    assert ("cost: unknown" in done.out, "$0" in done.out) == (True, False)


def test_a_dry_run_needs_no_key_and_counts_only_what_is_unpaid(server, monkeypatch):
    bench, model = counting_package(), f"{MODEL},price=0.05"
    provise.run(bench, model, limit=1, out="first")
    monkeypatch.delenv("OPENAI_API_KEY")
    plan = cli("run", bench, "--model", model, "--repeats", 2, "--dry-run", "--json").json
    assert (plan["requests"], plan["cached"], plan["estimated_cost"]) == (5, 1, 0.25)
    assert plan["tasks"]["counting"]["prompt"] == server.calls[0].prompt
    assert (len(server.calls), Path("runs").exists()) == (1, False)


def test_a_request_in_flight_at_a_crash_counts_against_the_budget(server):
    bench, model = counting_package(), "openai:vlm,price=1"
    server.respond = lambda call: (shutil.copytree("run", "crashed"), None)[1]
    provise.run(bench, model, answer="text", budget=1, out="run")
    shutil.rmtree(os.environ["PROVISE_CACHE_DIR"])
    resumed = provise.run(bench, model, answer="text", budget=1, out="crashed")
    assert (len(server.calls), resumed.summary["spent"]) == (1, 1)


def test_raising_max_tokens_pays_only_for_what_was_cut_off(server):
    server.script = [apis.chat_reply(None, "I see", "length")]
    first = provise.run(counting_package(), "openai:vlm,price=1", answer="text")
    second = provise.run("bench", "openai:vlm,price=1,max_tokens=32000", answer="text")
    assert (second.path, second.complete, second.summary["spent"]) == (first.path, True, 4)
