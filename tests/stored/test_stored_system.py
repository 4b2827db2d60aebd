"""A stored run with a route, rounds and a planner still opens whole. It is never edited."""

import shutil
from pathlib import Path

import pytest

import provise
from tests.stored.make_samples import DRAWS
from tests.stored.make_system_sample import OPTIONS, package

HERE = Path(__file__).parent


@pytest.fixture(autouse=True, params=sorted(HERE.glob("system-v*")), ids=lambda path: path.name)
def release(request, isolated):
    shutil.copytree(request.param, "run")


def course(run):
    return [(r["protocol"], r["rounds"], r["answered_by"], r["outcome"]) for r in run.results]


def test_it_is_replayed_reported_and_resumed_with_no_server():
    stored = course(provise.Run("run"))
    assert stored == [
        ("counting_choice", 2, "drawing", "correct"),
        ("choice_slots", 2, "planner", "correct"),
    ]
    assert course(provise.rescore("run", out="again")) == stored
    assert "Start afresh" in provise.report("run", out="report").read_text()
    assert course(provise.run(package(), f"{DRAWS},tries=1", out="run", **OPTIONS)) == stored
