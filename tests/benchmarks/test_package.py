import json
from pathlib import Path

import pytest
from PIL import Image

import provise
from provise.benchmarks.package import read_package
from provise.core.errors import InputError
from tests.support.packages import lettered, record, write_package

SIDES = lettered("front", "back")


def read_one(**fields):
    (sample,) = read_package(write_package("bench", [record(**fields)])).samples
    return sample


@pytest.mark.parametrize(
    ("fields", "kind", "truth", "metric"),
    [
        ({"answer": "8"}, "count", 8, "exact_count"),
        ({"answer": 8.0, "answer_type": "integer"}, "count", 8, "exact_count"),
        ({"answer": "TRUE"}, "boolean", True, "accuracy"),
        ({"answer": "left", "answer_type": "choice"}, "direction", "left", "accuracy"),
        ({"answer": "B. back", "choices": SIDES}, "choice", "B", "accuracy"),
        ({"answer": "back", "choices": ["front", "back"]}, "choice", "B", "accuracy"),
        ({"answer": False, "choices": lettered("Yes", "No")}, "choice", "B", "accuracy"),
        ({"answer": 7, "choices": [2, 7]}, "choice", "B", "accuracy"),
        ({"answer": "B", "answer_type": "boolean", "choices": lettered("yes", "no")},
         "boolean", False, "accuracy"),
        ({"answer": "(B)", "question": "Which?\n(A) the cup\n(B) the jar"},
         "choice", "B", "accuracy"),
        ({"answer": "(B)", "evaluation": {"coordinates": [[0, 0], [1, 1]]}},
         "choice", "B", "accuracy"),
        ({"answer": "1.5 Metres"},
         "quantity", {"value": 1.5, "unit": "m"}, "numeric_relative_error"),
        ({"answer": [160, 60], "answer_type": "points"}, "points", [[0.5, 0.25]], "point_distance"),
        ({"answer": "[(0.5, 1)]", "answer_type": "points"}, "points", [[0.5, 1]], "point_distance"),
        ({"answer": [0, 0, 160, 120], "evaluation": {"metric": "bbox_iou"}},
         "box", [0, 0, 0.5, 0.5], "bbox_iou"),
        ({"answer": 90, "evaluation": {"metric": "angle_error"}}, "direction", 90, "angle_error"),
    ],
)  # fmt: skip
def test_answers_as_they_are_written(fields, kind, truth, metric):
    sample = read_one(**fields)
    assert (sample.question.kind, sample.target.answer.plain()) == (kind, truth)
    assert sample.target.metric == metric


@pytest.mark.parametrize(
    "fields",
    [
        {"answer": {"type": "evaluation_target", "metric": "point_in_mask",
                    "path": "assets/mask.png"}},
        {"answer": [0, 0],
         "evaluation": {"metric": "point_in_mask", "mask_path": "assets\\mask.png"}},
        {"answer": None, "answer_type": "points", "metadata": {"mask": "assets/mask.png"}},
        {"answer": None, "answer_type": "points",
         "input": {"media": ["assets/0.png", {"path": "assets/mask.png", "role": "mask"}]}},
    ],
)  # fmt: skip
def test_a_mask_is_the_truth_and_is_never_shown(fields):
    sample = read_one(**fields)
    assert (sample.question.kind, sample.target.metric) == ("points", "point_in_mask")
    assert sample.target.answer.pixels().sum() == 48 * 64
    assert "mask.png" not in sample.question.model_dump_json() + json.dumps(sample.metadata)


def test_views_and_candidates():
    media = [
        {"path": "assets/1.png", "role": "view", "label": "from the left"},
        {"path": "assets/2.png", "role": "option", "label": "B"},
        {"path": "assets/0.png", "role": "primary"},
    ]
    choices = [{"label": "A", "media": {"path": "assets/1.png"}}, {"label": "B"}]
    question = read_one(input={"media": media}, choices=choices, answer="A").question
    shown = [(image.path.name, image.label) for image in question.images]
    assert shown == [("0.png", None), ("1.png", "from the left")]
    assert [option.image.path.name for option in question.options] == ["1.png", "2.png"]


@pytest.mark.parametrize(
    "fields",
    [
        {"image_path": "assets/1.png"},
        {"metadata": {"file_names": ["assets/1.png"]}},
        {"metadata_json": '{"images": "assets/1.png"}'},
    ],
)
def test_other_places_for_the_image(fields):
    assert read_one(input=None, **fields).question.images[0].path.name == "1.png"


def test_only_declared_hints_reach_the_question():
    sample = read_one(metadata={"subj": "cat", "solution": "3"})
    assert sample.question.hints == {}
    assert sample.asked(["subj", "obj"]).hints == {"subj": "cat"}


def test_a_start_taken_from_the_truth_is_flagged():
    path = {"answer": [[32, 24], [160, 120]], "answer_type": "trajectory"}
    borrowed, given = read_one(**path), read_one(**path, metadata={"start_point": [64, 24]})
    assert (borrowed.metadata["start_point"], borrowed.hints_from_truth) == (
        [0.1, 0.1],
        ("start_point",),
    )
    assert (given.metadata["start_point"], given.hints_from_truth) == ([0.2, 0.1], ())


def test_the_limit_counts_per_task():
    records = [record(f"{task}{n}", task=task) for n in range(3) for task in "abc"]
    samples = read_package(write_package("bench", records), ["a", "c"], limit=2).samples
    assert [sample.question.id for sample in samples] == ["a0", "c0", "a1", "c1"]


def test_a_windows_file_reads_the_same():
    bench = write_package("bench", [record(question="Où ?\u2028"), record("q2")])
    clean = read_package(bench).digest()
    data = bench / "data.jsonl"
    data.write_bytes(data.read_text().replace("\n", "\r\n\r\n").encode("utf-16"))
    assert read_package(data).digest() == clean


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": ', "not JSON"),
        ("[1]", "not a JSON object"),
        (record("first"), "'first' is a duplicate of line 1"),
        (record(question=None), "`question` is missing"),
        (record(schema_version="v2"), "genbench.v1"),
        (record(input={"media": ["assets/9.png"]}), r"'q1'.*9\.png does not exist"),
        (record(input={"media": ["data.jsonl"]}), "not an image"),
        (record(input={"media": ["../secret.png"]}), "outside the package"),
        (record(input={}), "no image"),
        (record(answer="C", choices=SIDES), r"'C' is not one of its choices: A \(front\)"),
        (record(answer=1, choices=SIDES), "not one of its choices"),
        (record(answer="A", choices=[{"label": "A"}] * 2), "same label"),
        (record(answer=-1, answer_type="integer"), "whole number"),
        (record(answer=[900, 5], answer_type="points"), "outside the 320×240 image"),
        (record(answer=[0.5, 0.5, 0.1, 0.9], answer_type="bbox"), "x1 < x2"),
        (record(answer="2 cubits", answer_type="number"), "cubit"),
    ],
)
def test_a_bad_record_names_its_file_line_and_cause(line, message):
    with pytest.raises(InputError, match=rf"data\.jsonl, line 2: .*{message}"):
        read_package(write_package("bench", [record("first"), line]))


def test_a_link_out_of_the_package_needs_permission():
    elsewhere = write_package("elsewhere", [record()]).resolve()
    bench = write_package("bench", [record(input={"media": ["link.png"]})])
    (bench / "link.png").symlink_to(elsewhere / "assets/0.png")
    with pytest.raises(InputError, match="--allow-outside"):
        read_package(bench)
    assert len(read_package(bench, allow_outside=True).samples) == 1


def test_an_unknown_task_or_an_empty_package():
    with pytest.raises(InputError, match="Did you mean 'counting'"):
        read_package(write_package("bench", [record()]), ["countng"])
    with pytest.raises(InputError, match="no records"):
        read_package(write_package("empty", []))
    with pytest.raises(InputError, match="not a package"):
        read_package(Path("bench/assets"))


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"answer": "a long story"}, "a type that can be drawn"),
        ({"input": {"media": ["clip.MP4"]}}, "still images only"),
        ({"input": {"type": "simulator"}}, "still images only"),
    ],
)
def test_a_task_out_of_reach_is_named_and_stops_a_run(fields, reason):
    bench = write_package("bench", [record(), record("q2", task="far", **fields)])
    with pytest.raises(InputError, match=f"task 'far': .*line 2: .*{reason}"):
        provise.run(bench, "control:oracle")
    assert provise.run(bench, "control:oracle", tasks="counting").overall == 100


def test_a_mask_of_another_shape_than_its_photo_is_refused():
    evaluation = {"metric": "point_in_mask", "mask_path": "assets/mask.png"}
    bench = write_package("bench", [record(answer=None, evaluation=evaluation)])
    mask = Image.open(bench / "assets/mask.png")
    mask.transpose(Image.Transpose.ROTATE_90).save(bench / "assets/mask.png")
    with pytest.raises(InputError, match="the mask is 240×320"):
        read_package(bench)
