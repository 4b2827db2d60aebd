"""Building with no agent."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import provise
from provise.builder import build as building
from provise.core.paths import library_folder
from provise.core.yaml_files import read_yaml, yaml_text
from tests.support.packages import (
    cli,
    counting_package,
    lettered,
    record,
    scene,
    with_plugin,
    write_package,
)
from tests.support.servers import failure

pytestmark = pytest.mark.usefixtures("quick_certificates")
MODEL = "openai:gpt-image-2.6-flare"
QUICK = {"samples": 1, "progress": False}
MASK = {"mask_path": "assets/mask.png"}
KINDS = {
    "tally": {"answer": 4, "question": "How many cups are there?"},
    "spot": {"answer": None, "evaluation": {"metric": "point_in_mask", **MASK}},
    "spots": {"answer": [[0.2, 0.3], [0.7, 0.4], [0.5, 0.8]], "answer_type": "points"},
    "frame": {"answer": [0.2, 0.2, 0.7, 0.6], "answer_type": "bbox"},
    "patch": {"answer": None, "evaluation": {"metric": "mask_iou", **MASK}},
    "way": {"answer": [[0.2, 0.8], [0.5, 0.3], [0.8, 0.4]], "answer_type": "trajectory"},
    "bearing": {"answer": 200, "evaluation": {"metric": "angle_error"}},
    "claim": {"answer": False},
    "pick": {"answer": "F", "choices": lettered(*"tuvwxyz")},
}


@pytest.mark.slow
def test_tasks_under_unknown_names_build_freeze_and_run():
    records = [record(task, task=task, **fields) for task, fields in KINDS.items()]
    done = cli("build", write_package("bench", records), "--out", "built", "--samples", 1, "--json")
    assert (done.status, done.json["complete"]) == (0, True)
    run = cli("run", "bench", "--protocols", "built", "--model", "control:oracle", "--out", "run")
    summary = provise.Run(Path("run")).summary
    assert summary["overall"] >= 95
    assert "generation untested" in run.out
    for task, built in done.json["tasks"].items():
        text = Path("built", built["file"]).read_text()
        frozen = read_yaml(Path("built", built["file"]))["frozen"]
        assert frozen["digest"] == summary["tasks"][task]["digest"] == built["digest"]
        assert (frozen["mode"], frozen["certificate"]["passed"]) == ("reuse", True)
        assert ("generation untested" in text, str(Path.cwd()) in text) == (True, False)
    assert {r["generation"] for r in provise.Run(Path("run")).results} == {"generation untested"}


def test_marks_get_a_colour_that_the_images_lack():
    bench = counting_package(size=1)
    lawn = scene()
    lawn[120:] = (lawn[120:] * np.array([0.3, 1.2, 0.3])).clip(0, 255)
    Image.fromarray(lawn).save(bench / "assets/0.png")
    built = provise.build(bench, out="built", **QUICK)["tasks"]["counting"]
    protocol = read_yaml(Path("built/counting.yaml"))
    assert (built["mode"], "for green" in built["rationale"]) == ("build", True)
    assert "#00FF00" not in protocol["marks"].values()
    (result,) = provise.run(bench, "control:oracle", protocols="built").results
    assert (result["outcome"], "green" in result["prompt"]) == ("correct", False)


def test_the_generation_gate_names_its_model_and_its_images_serve_the_run(server):
    bench = counting_package(size=4)
    built = provise.build(bench, out="built", smoke_model=MODEL, **QUICK)["tasks"]["counting"]
    assert (built["generation"], built["gates"]["generation"]["readable"]) == (
        f"tried with {MODEL}",
        3,
    )
    assert provise.run(bench, MODEL, protocols="built").overall == 100
    assert len(server.calls) == 4


def test_the_gate_buys_no_drawing_for_a_source_that_a_run_would_not_send():
    grey = {"type": "image", "media": [{"path": "assets/mask.png", "role": "primary"}]}
    claim = {"task": "relationship", "question": "Is the cup left of the box?", "answer": True}
    bench = write_package("bench", [record("grey", input=grey, **claim), record("q", **claim)])
    Path("own.yaml").write_bytes((library_folder("protocols") / "relationship.yaml").read_bytes())
    frozen = provise.freeze("own.yaml", bench=bench, smoke_model="control:oracle", samples=1)
    assert frozen["gates"]["generation"]["images"] == 1


def test_a_generator_that_returns_its_input_fails_the_gate():
    options = ["--out", "built", "--samples", 1, "--smoke-model", "control:copy"]
    done = cli("build", counting_package(), *options)
    assert (done.status, "0 of 3 generated images could be read" in done.err) == (3, True)
    assert not list(Path("built").glob("*.yaml"))


def test_a_failing_generator_is_an_error_and_not_a_finding(server):
    server.respond = lambda call: failure(500)
    built = provise.build(counting_package(), out="built", smoke_model=MODEL, **QUICK)
    assert (built["complete"], built["tasks"]["counting"]["status"]) == (False, "error")


def test_a_metric_that_passes_anything_fails_the_gate():
    lax = record(evaluation={"metric": "exact_count", "metric_config": {"tolerance": 100}})
    task = provise.build(write_package("bench", [lax]), out="built", **QUICK)["tasks"]["counting"]
    assert (task["status"], "whatever the truth is" in task["reason"]) == ("failed", True)
    assert (task["reason"].count("The metric"), len(task["gates"]["tried"]) > 1) == (1, True)


def test_a_video_task_is_unsupported_and_the_rest_is_built():
    clip = record("v", task="motion", input={"type": "video", "media": ["clip.mp4"]})
    done = cli("build", write_package("bench", [record(), clip]), "--out", "built", "--samples", 1)
    assert (done.status, "motion: unsupported" in done.err, "video" in done.err) == (0, True, True)
    assert Path("built/counting.yaml").exists()


def test_an_interrupted_build_cannot_pass_for_whole_and_resumes(monkeypatch):
    bench = write_package(
        "bench", [record(t, task=t, **KINDS["tally"]) for t in ("first", "second")]
    )
    search, searched = building.search, []

    def once(validator, own):
        searched.append(validator.brief.task)
        if searched == ["first", "second"]:
            raise KeyboardInterrupt
        return search(validator, own)

    monkeypatch.setattr(building, "search", once)
    assert cli("build", bench, "--out", "built", "--samples", 1).status == 3
    refused = cli("run", bench, "--protocols", "built", "--model", "control:oracle")
    assert (refused.status, "no protocol for 'second' (pending)" in refused.err) == (2, True)
    assert provise.build(bench, out="built", **QUICK)["complete"]
    assert searched == ["first", "second", "second"]
    with pytest.raises(provise.InputError, match="other options"):
        provise.build(bench, out="built", samples=2)
    Path("built/third.yaml").write_text("name: mine")
    with pytest.raises(provise.InputError, match="made by hand"):
        provise.build(write_package("more", [record(task="third")]), out="built")
    with pytest.raises(provise.InputError, match="holds other files"):
        provise.build(bench, out="bench")


def test_an_edited_file_is_refused_until_it_is_frozen_again():
    bench = counting_package(size=1)
    before = provise.build(bench, out="built", **QUICK)["tasks"]["counting"]["digest"]
    file = Path("built/counting.yaml")
    file.write_text(edited := "# Mine.\n" + file.read_text().replace("Add no text.", "Be neat."))
    run = ["run", bench, "--protocols", "built", "--model", "control:oracle", "--json"]
    refused = cli(*run)
    assert (refused.status, "provise freeze" in refused.err) == (2, True)
    frozen = cli("freeze", file, "--bench", bench, "--samples", 1, "--json").json
    assert before != frozen["digest"] == cli(*run).json["tasks"]["counting"]["digest"]
    file.write_text(f"# Mine again.\n{file.read_text()}")
    assert provise.freeze(file, bench=bench, samples=1)["original"].endswith(".orig1")
    assert Path("built/counting.yaml.orig").read_text() == edited


def test_freezing_leaves_a_protocol_that_fails_as_it_was():
    data = read_yaml(Path(provise.__file__).parents[1] / "protocols/grounding.yaml")
    data["painter"]["params"]["colour"] = "#FF0000"
    Path("mine.yaml").write_text(text := yaml_text(data))
    done = cli("freeze", "mine.yaml", "--samples", 1)
    assert (done.status, "Not frozen" in done.out, Path("mine.yaml").read_text()) == (1, True, text)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"images": None}, "`images`"),
        ({"images": ["gone.png"]}, "does not exist"),
        ({"answer": "cuont"}, "Did you mean 'count'"),
        ({"answer": "choice"}, "`choices`"),
        ({"metric": "dfd"}, "cannot score a count"),
        ({"descripton": "x"}, "`descripton` is not known"),
    ],
)
def test_a_bad_task_file_is_explained(fields, message):
    counting_package()
    task = {"description": "Count the blocks.", "answer": "count", "images": "bench/assets"}
    Path("task.yaml").write_text(yaml_text(task | fields))
    done = cli("build", "task.yaml", "--out", "built")
    assert (done.status, message in done.err, Path("built").exists()) == (2, True, False)


@pytest.mark.slow
def test_a_plug_ins_component_and_metric_are_used():
    fields = {"answer": 0.4, "answer_type": "score", "evaluation": {"metric": "near_level"}}
    write_package("bench", [record(task="fullness", **fields)])
    script = """import provise
provise.build("bench", out="built", samples=1)
print(provise.run("bench", "control:oracle", protocols="built").overall)"""
    environment = with_plugin()
    assert (
        json.loads(subprocess.check_output([sys.executable, "-c", script], env=environment)) == 100
    )
    frozen = read_yaml(Path("built/fullness.yaml"))["frozen"]
    assert (frozen["components"], frozen["metrics"]) == ({"gauge_level": 1}, {"near_level": 1})
