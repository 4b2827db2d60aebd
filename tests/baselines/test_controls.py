import pytest

import provise
from provise.benchmarks.package import read_package
from provise.benchmarks.synth import write_package as write_synth
from provise.core.answers import Count
from provise.core.samples import Target
from provise.engine.plan import make_plan
from tests.support.packages import lettered, record, write_package


@pytest.fixture(scope="module")
def synth(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synth")
    write_synth(folder, per_task=4, seed=11)
    return folder


@pytest.mark.slow
def test_the_oracle_is_read_right_on_every_task(synth):
    run = provise.run(synth, "control:oracle")
    assert len(run.summary["tasks"]) == 14
    assert run.overall >= 98


@pytest.mark.slow
def test_doing_nothing_is_never_an_answer(synth):
    run = provise.run(synth, "control:copy")
    assert {result["outcome"] for result in run.results} == {"no_answer"}
    assert run.overall == 0


@pytest.mark.slow
def test_scribbles_are_seldom_an_answer_and_never_a_good_one(synth):
    summary = provise.run(synth, "control:scribble", limit=2).summary
    assert summary["no_answer"] > summary["results"] / 2
    assert summary["overall"] <= summary["overall_floor"]


@pytest.mark.slow
def test_noisy_is_readable_and_sometimes_wrong(synth):
    summary = provise.run(synth, "control:noisy").summary
    assert summary["no_answer"] <= 1
    assert 0 < summary["incorrect"] < summary["correct"]


@pytest.mark.slow
def test_chance_scores_what_chance_predicts():
    fields = {"task": "multihop", "choices": lettered(*"wxyz"), "answer": "C"}
    bench = write_package("bench", [record(**fields)])
    run = provise.run(bench, "control:chance", repeats=120)
    assert {result["prediction"] for result in run.results} == set("ABCD")
    assert run.overall == pytest.approx(25, abs=12)  # Three standard errors.


def test_no_prompt_or_request_depends_on_a_target(synth):
    benchmark = read_package(synth)
    other = Target(answer=Count(value=1), metric="unverified")
    samples = [sample.model_copy(update={"target": other}) for sample in benchmark.samples]
    plans = make_plan(benchmark), make_plan(benchmark.model_copy(update={"samples": samples}))
    first, second = ([(i.question, i.request(0)) for i in plan.items.values()] for plan in plans)
    assert first == second


def test_the_oracle_needs_a_truth():
    fields = {"answer": None, "answer_type": "integer", "evaluation": {"metric": "unverified"}}
    with pytest.raises(provise.InputError, match="has no truth"):
        provise.run(write_package("bench", [record(**fields)]), "control:oracle")
