import dataclasses
from pathlib import Path

import pytest

import provise
from provise.core.errors import InputError
from provise.core.yaml_files import read_yaml, yaml_text
from provise.metrics.base import METRICS
from provise.protocols.freezing import frozen_data
from provise.protocols.protocol import Protocol, library, load_protocol
from tests.support.packages import cli, counting_package, record, write_package


@pytest.mark.parametrize("protocol", library(), ids=lambda protocol: protocol.name)
def test_a_frozen_protocol_reads_back_the_same(protocol):
    data = frozen_data(protocol, "task", ["accuracy"])
    Path("frozen.yaml").write_text(yaml_text(data), encoding="utf-8")
    assert frozen_data(load_protocol("frozen.yaml"), "task", ["accuracy"]) == data


def test_the_digest_covers_what_can_change_a_score():
    spec = load_protocol("counting").spec

    def digest(metric="exact_count", **changes):
        protocol = Protocol(spec.model_copy(update=changes))
        return frozen_data(protocol, "t", [metric])["frozen"]["digest"]

    marks = dict.fromkeys(spec.marks, "#123456")
    assert len({digest(), digest("smape"), digest(prompt="Draw."), digest(marks=marks)}) == 4
    assert digest(description="Other words.") == digest()


@pytest.fixture
def first():
    return provise.run(counting_package(), "control:oracle", out="first")


def test_a_runs_protocols_serve_another_run(first):
    second = provise.run("bench", "control:chance", protocols="first/protocols")
    old, new = (run.summary["tasks"]["counting"] for run in (first, second))
    assert (new["digest"], old["frozen"], new["frozen"]) == (old["digest"], False, True)


@pytest.mark.parametrize("change", [{"prompt": "Draw."}, {"tasks": ["other"]}, {"frozen": None}])
def test_an_edited_frozen_protocol_is_refused(first, change):
    file = first.path / "protocols/counting.yaml"
    file.write_text(yaml_text(read_yaml(file) | change), encoding="utf-8")
    with pytest.raises(InputError, match=r"counting\.yaml: this frozen protocol has been edited"):
        provise.run("bench", "control:oracle", protocols=file.parent)


def test_a_frozen_protocol_keeps_to_its_metric(first):
    other = write_package("other", [record(evaluation={"metric": "smape"})])
    with pytest.raises(InputError, match="frozen for the metric exact_count"):
        provise.run(other, "control:oracle", protocols="first/protocols")


def test_a_correction_since_freezing_is_said_and_recorded(first, monkeypatch):
    corrected = dataclasses.replace(METRICS["exact_count"], version=2)
    monkeypatch.setitem(METRICS._definitions, "exact_count", corrected)
    done = cli(
        "run",
        "bench",
        "--model",
        "control:oracle",
        "--protocols",
        "first/protocols",
        "--out",
        "new",
    )
    assert "exact_count has been corrected" in done.out
    assert provise.Run(Path("new")).summary["tasks"]["counting"]["corrections"] == [
        {"name": "exact_count", "frozen_version": 1, "version": 2}
    ]


def test_one_frozen_protocol_for_two_tasks_is_stored_for_each(first):
    bench = write_package("two", [record("a"), record("b", task="tally")])
    provise.run(bench, "control:oracle", protocols="first/protocols", out="second")
    third = provise.run(bench, "control:chance", protocols="second/protocols").summary["tasks"]
    assert [task["reason"].startswith("explicit") for task in third.values()] == [True, True]
