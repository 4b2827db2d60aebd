"""The grader's CPU against decoding, and how it scales over the cores."""

import io
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from PIL import Image

import provise
from provise.core.workers import cores
from provise.vision.images import encode, load, resize

BENCH = "synth,per_task=6,seed=3"
SIZE = (1024, 768)  # As generators return them.


def spent(clock, work):
    """The best of three."""
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


@pytest.fixture
def drawn():
    run = provise.run(BENCH, "control:noisy")
    return {r["id"]: encode(resize(load(run.path / r["reply"]), *SIZE)) for r in run.results}


def test_grading_takes_little_more_cpu_than_decoding(drawn):
    """The two take turns, drawing by drawing, so that a drift in the machine's speed cancels."""
    grader, decoding, grading = provise.grader(BENCH), 0, 0
    sources = {r["id"]: encode(np.asarray(r["images"][0])) for r in grader.requests}
    for name in [*drawn] * 2:
        start = time.process_time()
        for data in (sources[name], drawn[name]):
            np.asarray(Image.open(io.BytesIO(data)))
        middle = time.process_time()
        grader.grade(name, drawn[name])
        decoding, grading = decoding + middle - start, grading + time.process_time() - middle
    each = 1000 * grading / len(drawn) / 2
    print(f"\ngrader: {each:.0f} ms a drawing, {grading / decoding:.2f} times decoding")
    assert grading <= 2.5 * decoding


@pytest.mark.skipif(cores() < 2, reason="there is one core")
@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_two_workers_grade_at_least_one_and_a_half_times_as_fast(drawn, kind):
    grader, walls = provise.grader(BENCH), []
    for width in (1, 2):
        threads = kind == "threads"
        pool = (
            ThreadPoolExecutor(width)
            if threads
            else ProcessPoolExecutor(width, get_context("spawn"))
        )
        with pool:

            def work(pool=pool):
                return list(pool.map(grader.grade, drawn, drawn.values()))

            walls.append(spent(time.perf_counter, work))
    print(f"\ngrader: two {kind} are {walls[0] / walls[1]:.2f} times as fast as one")
    assert walls[0] >= 1.5 * walls[1]
