"""Packages and output folders that the authors' code wrote."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import provise
from provise.benchmarks.package import read_package
from provise.core.answers import Quantity
from provise.core.errors import InputError
from provise.metrics.base import METRICS, check_targets
from provise.paper.protocols import open_protocols
from tests.support.artifacts import (
    CASES,
    GRAPHS,
    JUDGED,
    drawn_package,
    pale_package,
    task,
    write_artifact,
)
from tests.support.packages import cli, lettered, record, write_package

MASK = {"mask_path": "assets/mask.png"}
BOX, PATH = [0.1, 0.1, 0.5, 0.5], [[0.1, 0.1], [0.5, 0.5]]


def loaded(records, tasks, manifest="", **options):
    own = open_protocols(write_artifact(tasks, **options))
    return read_package(write_package("bench", records, manifest), reader=own.reader).samples


@pytest.mark.parametrize(
    ("answer", "evaluation", "metric", "settings"),
    [
        ("(B)", {"metric": "depth_ab", "coordinates": PATH}, "accuracy", {}),
        (3, {"metric": "acc"}, "accuracy", {}),
        (3, {"metric": "exact"}, "exact_match", {}),
        (BOX, {"metric": "iou"}, "bbox_iou", {}),
        (None, MASK | {"metric": "iou"}, "mask_iou", {}),
        (None, MASK | {"metric": "precision"}, "mask_precision", {}),
        (2.5, {"metric": "numeric_error"}, "numeric_absolute_error", {}),
        (
            2.5,
            {"metric": "q_spatial_success", "metric_config": {"delta": 3, "unit_field": "u"}},
            "qspatial_ratio",
            {"delta": 3},
        ),
        (
            None,
            MASK | {"metric": "point_in_mask", "metric_config": {"correct_threshold": 1.0}},
            "point_in_mask",
            {"threshold": 1},
        ),
        (PATH, {"metric": "dfd", "metric_config": {"success_dfd": 0.2}}, "dfd", {"threshold": 0.2}),
        (
            2.5,
            {"metric": "mra", "metric_config": {"correct_relative_error": 0.1, "epsilon": 1e-6}},
            "mra",
            {"tolerance": 0.1},
        ),
        (
            2.5,
            {"metric": "smape", "metric_config": {"correct_smape_percent": 10, "score_scale": 1}},
            "smape",
            {"tolerance": 0.1},
        ),
        (
            90,
            {"metric": "angle_error", "metric_config": {"threshold_degrees": 30}},
            "angle_error",
            {"tolerance": 30},
        ),
    ],
)
def test_their_names_for_metrics_and_settings(answer, evaluation, metric, settings):
    benchmark = read_package(write_package("bench", [record(answer=answer, evaluation=evaluation)]))
    check_targets(benchmark)
    target = benchmark.samples[0].target
    assert (target.metric, target.settings) == (metric, settings)


def test_a_plug_in_keeps_a_name_and_a_setting_that_they_also_use(monkeypatch):
    monkeypatch.setattr(METRICS, "_definitions", dict(METRICS._loaded()))
    METRICS.register(version=1, name="acc")(lambda prediction, truth, *, epsilon=0: None)
    evaluation = {"metric": "acc", "metric_config": {"epsilon": 1}}
    (sample,) = read_package(write_package("bench", [record(evaluation=evaluation)])).samples
    assert (sample.target.metric, sample.target.settings) == ("acc", {"epsilon": 1})


@pytest.mark.parametrize(
    ("evaluation", "metadata"),
    [
        ({"metric_config": {"unit_field": "u"}}, {"u": "inches", "answer_unit": "m"}),
        ({"metric_config": {"unit_field": "answer_unit"}}, {"answer_unit": "inch"}),
        ({"unit": "in"}, {}),
        ({"ground_truth_unit": "in"}, {}),
        ({"metric_config": {"ground_truth_unit": "in"}}, {}),
    ],
)
def test_their_places_for_a_unit(evaluation, metadata):
    line = record(answer=2, evaluation=evaluation | {"metric": "qspatial_ratio"}, metadata=metadata)
    benchmark = read_package(write_package("bench", [line]))
    check_targets(benchmark)
    assert benchmark.samples[0].target.answer == Quantity(value=2, unit="in")


@pytest.mark.parametrize("name", ["benchmark.yml", "provise.yaml", "provise.yml"])
def test_their_names_for_a_manifest(name):
    bench = write_package("bench", [record()], "data_file: other.jsonl")
    (bench / "data.jsonl").rename(bench / "other.jsonl")
    (bench / "benchmark.yaml").rename(bench / name)
    assert provise.run("bench", "control:oracle").summary["benchmark"] == "tiny"


def test_the_artifacts_metric_wins_and_a_faint_mask_counts():
    entry = GRAPHS["point"] | {"metric_config": {"aggregation": "mean", "correct_threshold": 0.5}}
    evaluation = {"metric": "mask_iou", "metric_config": {"x": 1}, "mask_path": "faint.png"}
    Path("bench").mkdir()
    Image.fromarray(np.array([[0, 3, 255, 0]] * 3, np.uint8)).save("bench/faint.png")
    (sample,) = loaded([record(answer=None, evaluation=evaluation)], {"counting": entry})
    assert sample.target.metric == "paper_point_in_mask"
    assert sample.target.settings == {"aggregation": "mean", "threshold": 0.5}
    assert sample.target.answer.pixels().tolist() == [[False, True, True, False]] * 3


VIEWS = [
    {"path": f"assets/{n}.png", "role": role, "label": role}
    for n, role in enumerate(("primary", "view", "reference"))
]


@pytest.mark.parametrize(
    ("given", "fields", "shown"),
    [
        ({"mode": "single"}, {}, "0"),
        ({"mode": "metadata_images"}, {}, "012"),
        ({"mode": "metadata_images", "media_roles": ["primary", "reference"]}, {}, "02"),
        ({"mode": "single", "media_labels": ["view"]}, {}, "1"),
        (
            {"mode": "metadata_images"},
            {"input": None, "metadata": {"images": ["assets/2.png", "assets/1.png"]}},
            "21",
        ),
        (
            {"mode": "file_names_same_dir"},
            {
                "input": None,
                "image_path": "assets/0.png",
                "metadata": {"file_names": ["1.png", "2.png"]},
            },
            "12",
        ),
    ],
)
def test_the_artifact_says_which_images_are_sent(given, fields, shown):
    line = record(**{"input": {"media": VIEWS}} | fields)
    (sample,) = loaded([line], {"counting": GRAPHS["count"] | {"input": given}})
    assert "".join(image.path.stem for image in sample.question.images) == shown


def test_records_find_the_task_that_they_were_split_or_grouped_into():
    judged = task(JUDGED, parse_prompt="Look.")
    split = [f"aim__{schema}__accuracy" for schema in ("binary_boolean", "choice_selection")]
    tasks = dict.fromkeys([*split, "Big_Level", "with space"], judged)
    tasks["picked"] = judged | {"task_field": "kind", "task_value": "x"}
    either = {"choices": lettered("left", "right"), "answer": "A"}
    records = [
        record("a", task="aim", choices=lettered("Yes", "No"), answer="A"),
        record("b", task="aim", **either),
        record("c", task="small", **either),
        record("d", task="with_space", **either),
        record("e", task="any", metadata={"kind": "x"}, **either),
        record("f", task="picked", metadata={"kind": "y"}, **either),
    ]
    samples = loaded(records, tasks, "levels: {small: big level}")
    names = [*split, "Big_Level", "with_space", "picked", "picked (other kind)"]
    assert [sample.question.task for sample in samples] == names


def test_an_artifact_with_one_protocol_serves_every_task_of_its_own_benchmark_only():
    bench = pale_package([record("a", task="near"), record("b", task="far")])
    own, other = (write_artifact({"all": GRAPHS["count"]}, name=n) for n in ("tiny_agentic", "big"))
    assert provise.run(bench, "control:oracle", protocols=own).summary["correct"] == 2
    with pytest.raises(InputError, match="has no protocol for it"):
        provise.run(bench, "control:oracle", protocols=other)


def runner_output(ids, stems, prompt):
    """Three stars for each of `stems`, as their runner saves them."""
    drawn_package(CASES["count"])
    lines = Path("bench/data.jsonl").read_text()
    Path("bench/data.jsonl").write_text("".join(lines.replace('"q0"', f'"{n}"') for n in ids))
    (folder := Path("outputs/tiny/model/20260101/counting")).mkdir(parents=True)
    for stem in stems:
        shutil.copy("drawn/q0.png", folder / f"{stem}_generated.png")
    rows = [{"id": name, "prompt": prompt, "prediction": 9, "is_correct": False} for name in ids]
    (folder / "results.json").write_text(json.dumps({"detailed_results": rows}))
    return f"folder:{folder.parent}"


def test_their_runners_folder_is_read_and_the_prompt_that_it_sent_is_recorded(caplog):
    model = runner_output(["a/b  c.1", "x" * 200, "failed"], ["a_b_c.1", "x" * 180], "Old words.")
    artifact = write_artifact({"counting": GRAPHS["count"]})
    run = provise.run("bench", model, protocols=artifact, out="run")
    assert "a different prompt" in caplog.text
    for each in (run, provise.rescore("run", reading="ours", out="ours")):
        assert [r["outcome"] for r in each.results] == ["correct", "correct", "error"]
        assert [r["prompt"] for r in each.results[:2]] == ["Old words."] * 2


def test_their_drawings_read_by_our_library_cannot_be_passed_off_as_the_papers_reading():
    assert provise.run("bench", runner_output(["a"], ["a"], "Old words."), out="run").overall == 100
    artifact = write_artifact({"counting": GRAPHS["count"]})
    refused = cli("rescore", "run", "--protocols", artifact, "--out", "again")
    assert (refused.status, "Give them to `provise run`" in refused.err) == (2, True)


def test_a_drawing_that_their_runner_saved_over_another_answers_neither():
    results = provise.run("bench", runner_output(["a b", "a/b"], ["a_b"], "Words.")).results
    assert [("cannot be told whose" in result["reason"]) for result in results] == [True, True]
