"""Protocols that measure an image, made of the verification tools' components."""

import itertools
import shutil
from pathlib import Path

import pytest

import provise
from provise.core.paths import library_folder
from provise.core.yaml_files import read_yaml, yaml_text
from provise.drawings.base import COMPONENTS
from provise.plugin import Picture, Score, component
from tests.support.packages import cli, record, write_package
from tests.support.pictures import GENERATOR, JUDGE, disc, lay_out, person, save, shy_painter
from tests.support.rendering import broken, obeyed, partial
from tests.support.servers import verdict


def written(*steps, **fields):
    file = Path("own/mine.yaml")
    file.parent.mkdir(exist_ok=True)
    data = {"name": "mine", "prompt": "{{ question }}", "parser": {"steps": list(steps)}}
    file.write_text(yaml_text(data | fields))
    return file


def shipped(name):
    Path("own").mkdir()
    return Path(shutil.copy(library_folder("protocols/verify") / f"{name}.yaml", "own"))


def measured(name, metric, settings=None, **fields):
    evaluation = {"metric": metric, "metric_config": settings or {}}
    return record(
        name, task="place", answer=None, answer_type="score", evaluation=evaluation, **fields
    )


OFFSET = (
    {"id": "subject", "use": "find_subject"},
    {"id": "kernel", "use": "vtl_kernel"},
    {"id": "answer", "use": "vtl_value", "params": {"value": "delta_x"}},
)


def test_a_vtl_protocol_freezes_and_scores_a_package_with_no_truths():
    bench = write_package("bench", [measured(name, "in_range", {"low": 0.1}) for name in "ab"])
    done = cli("freeze", written(*OFFSET, tasks=["place"]))
    assert (done.status, "measures 100.0%, false 0.0%" in done.out) == (0, True)
    save("made/a.png", disc(0.75, 0.2))
    save("made/b.png", disc(0.55, 0.2))
    run = provise.run(bench, "folder:made", protocols="own")
    assert [result["outcome"] for result in run.results] == ["correct", "incorrect"]
    assert (run.summary["tasks"]["place"]["frozen"], run.summary["overall_floor"]) == (True, None)
    assert provise.verify("vtl", "made", scorer="own/mine.yaml").summary["measured"] == 2


def test_a_protocol_that_scores_the_benchmarks_own_scenes_is_not_frozen():
    cases = {"a": obeyed("t2i/18"), "b": broken("t2i/18")}
    records = [
        measured(name, "genspace_score", metadata={"scene": case.scene.model_dump(mode="json")})
        for name, case in cases.items()
    ]
    params = {"rule": "t2i/18", "objects": list(cases["a"].names)}
    file = written(
        {"id": "instruction", "use": "genspace_instruction", "params": params},
        {"id": "scenes", "use": "given_scenes"},
        {"id": "obedience", "use": "genspace_rules"},
        {"id": "answer", "use": "obedience_score"},
        hints={"scene": "required"},
    )
    # Scenes in a package are the same whatever a model draws, so they measure no model.
    failures = provise.freeze(file, bench=write_package("bench", records))["failures"]
    assert failures == ["It gives a value for 100% of blank images."]


def test_genspaces_rules_freeze_with_no_model_and_run_on_the_users_scenes():
    frozen = provise.freeze(file := shipped("genspace_scenes"))
    assert (frozen["passed"], frozen["gates"]["parsing"]["measured_rate"]) == (True, 1)
    lay_out("set", "t2i/21", partial("t2i/21"))
    (result,) = provise.verify("genspace", "set", scorer=file).results
    assert (result["score"], result["protocol_digest"]) == (0.75, frozen["digest"])


def test_one_that_needs_other_hints_needs_a_benchmark():
    with pytest.raises(provise.InputError, match=r"hint `side`\. Give --bench"):
        provise.freeze(written(*OFFSET, hints={"side": "required"}))


@pytest.mark.slow
def test_a_genspace_protocol_freezes_with_its_judge_and_runs(server):
    server.respond = lambda call: None if call.draws else verdict(60)
    file = shipped("genspace_judge")
    frozen = provise.freeze(file, bench="genspace,per_task=1", judge=JUDGE, smoke_model=GENERATOR)
    run = provise.run("genspace,per_task=1", GENERATOR, protocols="own")
    assert (frozen["passed"], run.overall) == (True, 60)
    assert {result["protocol_digest"] for result in run.results} == {frozen["digest"]}


def test_an_aghi_qa_protocol_freezes_with_its_judge_and_runs(server):
    server.respond = lambda call: None if call.draws else verdict(person(quality=90))
    bench = write_package("bench", [measured("a", "in_range", {"low": 4})])
    assert provise.freeze(shipped("aghi_judge"), bench=bench, judge=JUDGE)["passed"]
    (result,) = provise.run(bench, GENERATOR, protocols="own").results
    assert (result["prediction"], result["outcome"], result["findings"]["face_visible"]) == (
        4.5,
        "correct",
        True,
    )


def test_the_builder_reuses_the_tools_protocol(server):
    server.respond = shy_painter
    built = provise.build("vtl,per_task=2", tasks="left", out="built", smoke_model=GENERATOR)
    assert (built["complete"], built["tasks"]["left"]["mode"]) == (True, "reuse")
    run = provise.run("vtl,per_task=2", GENERATOR, tasks="left", protocols="built")
    assert run.summary["boundary_aversion"] == 1


def test_a_judge_that_wavers_is_not_frozen(server):
    turns = itertools.count()
    said = {}
    server.respond = lambda call: verdict(
        person(10 if said.setdefault(call.images[0], turn := next(turns)) == turn else 90)
    )
    frozen = provise.freeze(shipped("aghi_judge"), judge=JUDGE)
    assert "agrees with itself 0%" in frozen["failures"][0]


def test_an_instrument_that_rates_blanks_or_overflows_its_metric_is_not_frozen(monkeypatch):
    monkeypatch.setattr(COMPONENTS, "_definitions", dict(COMPONENTS._loaded()))

    @component(version=1)
    def brightness(drawn: Picture) -> Score:
        return Score(value=200 + drawn.rgb.mean())

    file = written({"id": "answer", "use": "brightness"}, metrics=["genspace_score"])
    blanks, metric = provise.freeze(file)["failures"]
    assert ("blank images" in blanks, "outside 0–1" in metric) == (True, True)
    assert "frozen" not in read_yaml(file)


def test_one_that_can_measure_nothing_is_not_frozen():
    file = written({"id": "subject", "use": "given_subject"}, *OFFSET[1:])
    assert provise.freeze(file)["failures"] == ["It can measure no image: it came with no mask."]


def test_the_builder_offers_genspaces_hints_to_its_protocol(server):
    server.respond = lambda call: verdict(60)
    built = provise.build("genspace,per_task=2", tasks="intrinsic", out="built", judge=JUDGE)
    assert built["tasks"]["intrinsic"]["protocol"] == "genspace_judge"
