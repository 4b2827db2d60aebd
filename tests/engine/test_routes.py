"""A task whose samples take different protocols, through every life of a run."""

from pathlib import Path

import pytest

import provise
from provise.core.errors import InputError
from provise.core.meanings import Meaning
from tests.support.packages import cli, lettered, record, write_package

RULES = "provise.language.rules.understood"
ROUTES = {"mixed": ["arrow_compass", "choice_slots"]}
SHOWS = ["state", "code", "state", "state"]


@pytest.fixture
def bench():
    options = [("left", "right"), ("cat", "dog"), ("front", "back"), ("back", "left")]
    records = [
        record(f"q{n}", task="mixed", question="Which?", choices=lettered(*each), answer="B")
        for n, each in enumerate(options)
    ]
    return write_package("bench", records)


def test_each_sample_takes_the_first_protocol_that_fits(bench):
    route = "--route", "mixed=arrow_compass,counting,choice_slots"
    planned = cli("run", bench, "--model", "control:oracle", *route, "--dry-run", "--json").json
    assert planned["state_share"] == planned["tasks"]["mixed"]["state_share"] == 75
    parts = [(part["protocol"], part["samples"]) for part in planned["tasks"]["mixed"]["route"]]
    assert parts == [("arrow_compass", 3), ("choice_slots", 1)]
    done = cli("run", bench, "--model", "control:oracle", *route, "--out", "run")
    assert "75.0% of the questions are answered by drawing" in done.out
    run = provise.Run(Path("run"))
    assert [result["shows"] for result in run.results] == SHOWS
    assert (run.overall, run.summary["tasks"]["mixed"]["state_share"]) == (100, 75)


def test_a_sample_that_nothing_in_the_route_fits_is_refused(bench):
    with pytest.raises(InputError, match=r"arrow_compass does not fit sample 'q1'.*counting does"):
        provise.run(bench, "control:oracle", routes={"mixed": "arrow_compass, counting"})


def test_shards_rescoring_and_an_export_keep_the_route(bench):
    whole = provise.run(bench, "control:oracle", routes=ROUTES, out="whole")
    parts = [
        provise.run(bench, "control:oracle", routes=ROUTES, shard=f"{n}/3", out=f"s{n}")
        for n in range(3)
    ]
    merged = provise.merge(*(provise.rescore(p, out=f"r{p.path}") for p in parts), out="merged")
    assert (merged.results, merged.summary["tasks"]) == (whole.results, whole.summary["tasks"])
    provise.export(bench, routes=ROUTES, out="asked")
    again = provise.run(bench, "control:oracle", protocols="asked/protocols", out="again")
    assert again.results == whole.results


def test_a_run_keeps_its_samples_where_a_later_release_would_move_them(bench, monkeypatch):
    Path("arrow.yaml").write_text(
        "name: arrow\nsuits: how_many\nmarks: {arrow: '#FF00FF'}\nprompt: Point.\n"
        "parser: arrow_compass\npainter: {use: arrow, params: {colour: $arrow}}"
    )
    options = {"routes": {"mixed": "arrow.yaml,choice_slots"}, "out": "run"}
    count = Meaning(form="how_many", by="rules")
    monkeypatch.setattr(RULES, lambda question: None if question.id == "q0" else count)
    first = provise.run(bench, "control:oracle", **options).results
    assert [result["shows"] for result in first] == ["code", *SHOWS[1:]]
    monkeypatch.setattr(RULES, lambda question: count)
    assert provise.run(bench, "control:oracle", **options).results == first
    assert provise.rescore("run", out="again").results == first
    with pytest.raises(InputError, match="other protocols"):
        provise.run(bench, "control:oracle", routes={"mixed": "choice_slots"}, out="run")


@pytest.mark.slow
def test_a_source_that_cannot_be_used_costs_no_request(server):
    circled = {"choices": lettered("A is closer", "B is closer"), "answer": "A", "task": "near"}
    bench = write_package("bench", [record("plain", **circled), record()])
    command = "run", bench, "--model", "openai:gpt-image-1", "--route", "near=depth_circled"
    planned = cli(*command, "--dry-run", "--json").json
    assert (planned["requests"], planned["cached"], list(planned["unusable"])) == (1, 0, ["plain"])
    done = cli(*command, "--out", "run")
    assert (done.status != 0, len(server.calls)) == (True, 1)
    result = provise.Run(Path("run")).results[0]
    assert (result["outcome"], result["stage"]) == ("error", "input")
