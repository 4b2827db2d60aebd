from pathlib import Path

import pytest

import provise
from provise.engine.run.shards import merge
from tests.support.packages import cli, record, write_package

MODEL = "control:noisy"


@pytest.fixture
def bench():
    records = [record(f"q{n}", task=f"task{n % 2}") for n in range(7)] + [record("last", task="z")]
    return write_package("bench", records)


@pytest.mark.parametrize("shards", [["0/3", "1/3", "2/3"], [f"{n}/9" for n in range(9, 0, -1)]])
def test_merged_shards_are_the_run_of_one_process(bench, shards):
    options = {"answer": "text", "repeats": 2}
    whole = provise.run(bench, MODEL, out="whole", **options)
    parts = [
        provise.run(bench, MODEL, shard=shard, out=f"s{shard[0]}", **options) for shard in shards
    ]
    assert sum(len(part.results) for part in parts) == 16 > len(parts[0].results)
    assert cli("merge", *(part.path for part in parts), "--out", "merged").status == 0
    for name in ("run.json", "results.jsonl", "summary.json", "samples.jsonl"):
        assert Path("merged", name).read_bytes() == (whole.path / name).read_bytes()
    assert provise.rescore("merged", out="again").summary["changed"] == []


def test_in_a_merge_a_tool_cannot_replace_our_own_figures(bench):
    parts = [provise.run(bench, "control:oracle", answer="text", shard=f"{n}/2") for n in (1, 2)]
    merge([part.path for part in parts], Path("merged"), lambda folder: {"overall": 1, "own": 2})
    summary = provise.Run("merged").summary
    assert (summary["overall"], summary["own"]) == (100, 2)


def test_a_shard_says_that_it_is_one(bench):
    assert "only shard 2/2" in cli("run", bench, "--model", MODEL, "--shard", "0/2").out
    assert cli("run", bench, "--model", MODEL, "--shard", "3/2").status == 2


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"shard": "2/3"}, "missing: shard 3/3"),
        ({"shard": "1/3"}, "the same shard"),
        ({"shard": "2/2"}, "number of shards"),
        ({"shard": None}, "not run with --shard"),
        ({"model": "control:oracle"}, "differ in model"),
        ({"limit": 1}, "differ in data"),
        ({"repeats": 2}, "differ in repeats"),
        ({"routes": {"z": "prediction"}}, "differ in protocols"),
    ],
)
@pytest.mark.slow
def test_a_merge_refuses_a_mismatch_and_names_what_is_missing(bench, second, message):
    provise.run(bench, MODEL, shard="1/3", out="a")
    provise.run(**{"bench": bench, "model": MODEL, "shard": "2/3", "out": "b"} | second)
    with pytest.raises(provise.InputError, match=message):
        provise.merge("a", "b", out="merged")
    assert not Path("merged").exists()
