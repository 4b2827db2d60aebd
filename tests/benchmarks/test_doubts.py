"""Doubtful data is named at import, and never becomes a model's score."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import provise
from provise.benchmarks.true_masks import true_region
from tests.support.packages import cli, lettered, record, scene, write_package


def table(rows, name="rows.json"):
    Path("raw").mkdir(exist_ok=True)
    Image.fromarray(scene()).save("raw/a.png")
    Path("raw", name).write_text(json.dumps(rows))


def imported(*rows):
    table([{"id": f"q{n}", "image": "a.png"} | row for n, row in enumerate(rows)])
    done = cli("import", "raw", "--out", "out")
    return done.status, " ".join((done.out + done.err).split())


def told(*said):
    """A run of the imported package, with these replies in the order of its samples."""
    Path("said").mkdir(exist_ok=True)
    for line, reply in zip(Path("out/data.jsonl").read_text().splitlines(), said, strict=True):
        Path(f"said/{json.loads(line)['id']}.txt").write_text(reply)
    return provise.run("out", "folder:said", answer="text")


@pytest.mark.parametrize(("key", "twin"), [("B", "right"), ("C", " Right."), ("right", "right")])
def test_equal_choices_are_named_and_score_alike(key, twin):
    row = {"question": "Which side?", "choices": ["left", "right", twin], "answer": key}
    status, printed = imported(*[row] * 4)
    assert (status, "same words, which are scored alike: q0" in printed) == (0, True)
    assert [result["score"] for result in told("C", "B", "right", "A").results] == [1, 1, 1, 0]


def test_equal_words_with_other_pictures_are_other_choices(caplog):
    choices = [{"label": "AB"[n], "text": "view", "media": f"assets/{n}.png"} for n in range(2)]
    write_package("out", [record(choices=choices, answer="A")])
    assert (told("B").overall, caplog.messages) == (0, [])


def test_a_package_that_met_no_import_is_doubted_before_any_request(server, caplog):
    bench = write_package("bench", [record(choices=lettered("up", "up", "down"), answer="A")])
    done = cli("run", bench, "--model", "openai:vlm", "--answer", "text", "--dry-run")
    assert (done.status, "same words" in caplog.text, server.calls) == (0, True, [])


@pytest.mark.parametrize(
    ("fields", "reply", "prediction"),
    [
        ({"question": "Is the cup on the left?", "label": -1}, "Yes", True),
        ({"question": "The cup is on the left. True or false?", "label": "-1.0"}, "false", False),
        ({"question": "How many cups are there?", "answer": -100}, "3", 3),
        ({"question": "Which?", "choices": ["up", "down"], "answer": -1}, "down", "B"),
        ({"question": "Which?", "choices": ["up", "down"], "answer": "hidden"}, "down", "B"),
    ],
)
def test_withheld_answers_are_asked_and_not_scored(fields, reply, prediction):
    status, printed = imported(fields, fields)
    assert (status, "so they are withheld" in printed) == (0, True)
    run = told(reply, reply)
    assert (run.overall, run.results[0]["prediction"]) == (None, prediction)


def test_a_few_withheld_answers_among_real_ones_are_refused():
    status, printed = imported(*({"question": f"Is {n} odd?", "label": n} for n in ("yes", -1)))
    assert (status, "marks a withheld answer" in printed) == (2, True)


def test_an_offset_of_minus_one_is_an_answer():
    status, printed = imported(*({"question": f"Offset {n}?", "answer": n} for n in (-1, 2.5)))
    assert (status, "withheld" in printed, told("-1", "2.5").overall) == (0, False, 100)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([{"question": "How many?", "answer": n} for n in (2, 3)], "with another answer: q1"),
        ([{"question": "How far?", "answer": "0 m"}], "length of 0 or less: q0"),
        ([{"question": f"Is {n} here?", "answer": "yes"} for n in range(20)], "without looking"),
    ],
)
def test_other_doubts_are_named(rows, words):
    status, printed = imported(*rows)
    assert (status, words in printed) == (0, True)


OBJECT = cv2.circle(np.zeros((120, 160), np.uint8), (50, 60), 30, 1, cv2.FILLED)
OTHER = cv2.circle(np.zeros((120, 160), np.uint8), (125, 60), 20, 1, cv2.FILLED)
BORDER = cv2.dilate(OBJECT, np.ones((3, 3))) - OBJECT
RED, GREEN = np.uint8([128, 0, 0]), np.uint8([0, 128, 0])


def saved(pixels, suffix="png"):
    Image.fromarray(pixels).save(path := Path(f"mask.{suffix}"))
    return path


@pytest.mark.parametrize(
    ("pixels", "suffix"),
    [
        (OBJECT, "png"),
        (OBJECT * 7, "png"),
        (OBJECT.astype(np.uint16), "png"),
        (OBJECT * 255, "jpg"),
        (cv2.GaussianBlur(OBJECT * 255, (0, 0), 1.5), "png"),
        (OBJECT[..., None] * RED, "png"),
        (np.dstack([np.full_like(OBJECT, 255)] * 3 + [OBJECT * 255]), "png"),
    ],
)
def test_a_true_mask_of_one_object_gives_it(pixels, suffix):
    assert (true_region(saved(pixels, suffix)) != OBJECT).sum() < 0.01 * OBJECT.sum()


@pytest.mark.parametrize(
    ("pixels", "named"),
    [
        (OBJECT + OTHER * 2, "0, 1, 2"),
        (OBJECT * 128 + OTHER * 255, "0, 128, 255"),
        (OBJECT + BORDER * 255, "0, 1, 255"),
        (OBJECT * 255 + OTHER * 60, "0, 60, 255"),
        (OBJECT[..., None] * RED + OTHER[..., None] * GREEN, r"0, \(0, 128, 0\), \(128, 0, 0\)"),
    ],
)
def test_a_true_mask_with_more_values_is_refused_with_them(pixels, named):
    evaluation = {"metric": "mask_iou", "mask_path": "assets/mask.png"}
    bench = write_package("bench", [record(answer=None, evaluation=evaluation)])
    saved(pixels).replace(bench / "assets/mask.png")
    with pytest.raises(provise.InputError, match=f"holds the values {named}, so"):
        provise.run(bench, "control:oracle")


def test_coco_annotations_with_no_outlines_give_counts_and_boxes():
    boxes = [(1, [32, 24, 64, 48]), (2, [0, 0, 9, 9]), (2, [100, 100, 9, 9])]
    instances = {
        "images": [{"id": 1, "file_name": "a.png", "width": 320, "height": 240}],
        "categories": [{"id": 1, "name": "cup"}, {"id": 2, "name": "fork"}],
        "annotations": [
            {"id": n, "image_id": 1, "category_id": kind, "bbox": box, "segmentation": []}
            for n, (kind, box) in enumerate(boxes)
        ],
    }
    table(instances, "instances.json")
    provise.import_("raw", out="out")
    run = provise.run("out", "control:oracle", answer="text")
    assert [result["prediction"] for result in run.results] == [1, [0.1, 0.1, 0.3, 0.3], 2]


def test_robospatial_tests_two_points_on_its_mask_and_averages_its_three_categories():
    square = "[(0.1, 0.1), (0.2, 0.1), (0.1, 0.2)]"
    asked = [("context", square)] * 2 + [("compatibility", "Yes")] + [("configuration", "No")] * 3
    rows = [
        {"category": kind, "question": f"Q{n}?", "answer": answer, "img": "a.png", "mask": "m.png"}
        for n, (kind, answer) in enumerate(asked)
    ]
    table(rows, "annotations.json")
    Path(write_package("masks", []), "assets/mask.png").rename("raw/m.png")
    provise.import_("raw", out="out")
    run = told("[(0.1, 0.1), (0.9, 0.9), (0.5, 0.5)]", "[(0.1, 0.1), (0.5, 0.5)]", *["Yes"] * 4)
    scores = {result["id"]: result["score"] for result in run.results}
    assert (scores["context-1"], scores["context-2"]) == (0, 1)
    assert run.summary["official"] == pytest.approx((50 + 100 + 0) / 3)
