import shutil
from pathlib import Path

from provise import Run
from tests.support.packages import counting_package
from tests.support.servers import starred

MODEL = "openai:gpt-image-2.6-flare"


def test_requests_overlap(server, timed):
    server.delay = 2
    starred(None, None)  # Loading its painter would make the stand-in's first replies late.
    bench = counting_package(size=256)
    done = timed("-m", "provise", "run", bench, "--model", MODEL, "--concurrency", 32, "--out", "r")
    took = done.ended - server.calls[0].at
    print(f"\n256 requests of 2 s, 32 at a time: {took:.1f} s, {took / 16:.2f} times the ideal")
    assert (len(server.calls), server.busiest, Run(Path("r")).overall) == (256, 32, 100)
    assert took <= 1.1 * 16


def test_memory_is_flat_and_time_is_in_proportion(server, timed, monkeypatch):
    monkeypatch.setenv("PROVISE_CACHE_DIR", "out/cache")
    runs = []
    for size in (500, 5000):
        bench = counting_package(size=size)
        runs.append(timed("-m", "provise", "run", bench, "--model", MODEL, "--out", "out/run"))
        assert Run(Path("out/run")).summary["correct"] == size
        shutil.rmtree("out")
    memory, time = runs[1].peak / runs[0].peak, runs[1].wall / runs[0].wall
    print(f"\nFrom 500 samples to 5,000: {memory:.2f} times the memory, {time:.1f} times the time")
    assert memory <= 1.3
    assert time <= 11


def test_help_is_quick(timed):
    took = min(timed("-m", "provise", "--help").wall for _ in range(5))
    print(f"\nprovise --help: {took:.2f} s")
    assert took < 0.4
