from pathlib import Path

import pytest

from provise.benchmarks.package import LEVEL_OF_TASK, read_package
from provise.core.errors import InputError
from provise.protocols.protocol import library
from provise.protocols.routes import route_tasks
from tests.support.packages import cli, lettered, record, write_package

CHOICE = {"choices": lettered(*"wxyz"), "answer": "A"}


def route(fields, routes=None, manifest=""):
    benchmark = read_package(write_package("bench", [record(**fields)], manifest))
    (chosen,) = route_tasks(benchmark, routes or {}).values()
    (part,) = chosen.parts
    return part.protocol.name, part.reason


def test_each_of_the_papers_names_has_its_default():
    for task in LEVEL_OF_TASK:
        assert next(p.name for p in library() if task in p.spec.tasks) == task


def test_the_order_of_precedence():
    multihop, declared = CHOICE | {"task": "multihop"}, "routes: {multihop: mental_modeling}"
    name, reason = route(multihop, {"multihop": "choice_slots"}, declared)
    assert (name, "given with the command" in reason) == ("choice_slots", True)
    name, reason = route(multihop, manifest=declared)
    assert (name, "the benchmark names" in reason) == ("mental_modeling", True)
    assert route(multihop) == ("multihop", "the default for a task of this name")
    assert route({"task": "tally", "question": "How many cups are there?"}) == (
        "counting",
        "by what the question means",
    )


def test_a_default_that_does_not_fit_is_passed_over_aloud(caplog):
    name, reason = route({"task": "multihop", "choices": lettered(*"vwxyz"), "answer": "E"})
    assert name == "choice_slots"
    assert "multihop does not fit sample 'q1'" in reason
    assert reason in caplog.text


@pytest.mark.parametrize(
    ("protocol", "message"),
    [("counting", "reads a count"), ("depth", "coordinates"), ("navigation", "image")],
)
def test_an_explicit_route_that_does_not_fit_is_refused(protocol, message):
    with pytest.raises(InputError, match=f"does not fit sample 'q1'.*{message}"):
        route(CHOICE | {"task": "t"}, {"t": protocol})


def test_a_task_that_nothing_fits_stops_the_run_before_any_request(server):
    odd = record("odd", task="beauty", answer=0.5, answer_type="score")
    bench = write_package("bench", [record(), odd])
    done = cli("run", bench, "--model", "openai:any", "--out", "run")
    assert (done.status, server.calls, Path("run").exists()) == (2, [], False)
    assert "task 'beauty': no protocol fits" in done.err
    assert "--protocols" in done.err
