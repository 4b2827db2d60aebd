import gc
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import provise
from tests.api.test_records import records
from tests.support.packages import counting_package, record, write_package

SYNTH, TASKS = "synth,per_task=2,seed=5", ("counting", "grounding", "affordance", "trajectory")
OF_A_REQUEST = {"reply", "usage", "cost", "latency", "control"}


@pytest.mark.slow
def test_it_grades_as_a_run_does_from_any_thread_or_process():
    run = provise.run(SYNTH, "control:noisy", tasks=TASKS, out="run")
    ids = [result["id"] for result in run.results]
    drawings = [(run.path / result["reply"]).read_bytes() for result in run.results]
    grader, before = provise.grader(SYNTH, tasks=TASKS), set(Path().rglob("*"))
    assert [(r["id"], r["prompt"]) for r in grader.requests] == [
        (result["id"], result["prompt"]) for result in run.results
    ]

    def readings(results):
        return [{k: v for k, v in result.items() if k not in OF_A_REQUEST} for result in results]

    for pool in (
        ThreadPoolExecutor(4),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")),
    ):
        with pool:
            assert readings(pool.map(grader.grade, ids, drawings)) == readings(run.results)
    assert set(Path().rglob("*")) == before


def test_its_requests_hold_no_truth():
    first, second = (write_package(f"bench{n}", [record(answer=n)]) for n in (2, 7))
    assert list(provise.grader(first).requests) == provise.grader(second).requests[:]
    assert provise.grader(first).requests[0].keys() == {"id", "prompt", "images"}


@pytest.mark.parametrize("bench", [lambda: "synth", counting_package, records])
def test_a_pickle_outlives_its_grader_and_its_working_folder(bench, monkeypatch, tmp_path_factory):
    kept = pickle.dumps(provise.grader(bench(), limit=1))
    gc.collect()
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    grader = pickle.loads(kept)
    request = grader.requests[0]
    assert grader.grade(request["id"], request["images"][0])["outcome"] == "no_answer"


def test_a_pickle_of_a_benchmark_that_changed_is_refused():
    kept = pickle.dumps(provise.grader(write_package("bench", [record(answer=2)])))
    write_package("bench", [record(answer=3)])
    with pytest.raises(provise.InputError, match="changed since"):
        pickle.loads(kept)


def test_what_cannot_be_graded_is_refused():
    grader = provise.grader(counting_package())
    for name, image, words in [("q9", b"", "unknown id"), ("q0", b"words", "not an image")]:
        with pytest.raises(provise.InputError, match=words):
            grader.grade(name, image)
    with pytest.raises(provise.InputError, match="cannot call one"):
        provise.grader("genspace", limit=1)
