"""Geometry that a package gives, in each form that the manual allows."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import provise
from provise.benchmarks.geometry import Geometry, read_geometry
from provise.core.errors import InputError
from provise.core.samples import Target
from provise.faithfulness.comparisons import same_plan
from provise.vision import drawing
from tests.support.packages import lettered, record, scene, write_package

BOXES = [[32, 24, 96, 72], [192, 120, 288, 216]]  # In a scene of 320×240.
FORMS = {
    "boxes in pixels": {"instances": BOXES},
    "boxes in 0–1": {"instances": [[0.1, 0.1, 0.3, 0.3], [[0.6, 0.5], [0.9, 0.9]]]},
    "polygons": {"instances": [[[32, 24], [96, 24], [64, 72]], [192, 120, 288, 120, 240, 216]]},
    "parts": {"instances": [[[0, 200, 9, 209], BOXES[0]], BOXES[1]]},
    "points": {"points": [[70, 44], [236, 160]]},
}


def package(geometry, **fields):
    return write_package("bench", [record(evaluation={"geometry": geometry}, **fields)])


def dotted(*places):
    image = scene()
    for place in places:
        drawing.fill(image, drawing.circle(image, np.array(place), 0.025), "#00FF00")
    return image


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_instance(form):
    grader = provise.grader(package(FORMS[form], answer=2))
    assert grader.grade("q1", dotted((0.2, 0.2), (0.75, 0.7)))["faithful"]
    twice = grader.grade("q1", dotted((0.7, 0.6), (0.8, 0.7)))
    assert (twice["score"], twice["faithful"], twice["reward"]) == (1, False, 0)


def test_without_geometry_nothing_is_told():
    result = provise.grader(package({}, answer=1)).grade("q1", dotted((0.5, 0.5)))
    assert (result["faithful"], result["reward"]) == (None, 1)


@pytest.mark.parametrize(
    "geometry",
    [
        {"instances": [[1, 2, 3]]},
        {"instances": "cups"},
        {"instances": BOXES},  # The answer is 3.
        {"instances": [[]]},
        {"points": [[9000, 4]]},
        {"points": [[0.1, float("nan")]]},
        {"path": [[0.1, 0.1]]},
        {"lengths": [1, 0]},
        {"nearness_png": "depth.png"},
    ],
)
def test_bad_geometry_is_refused_by_its_key(geometry):
    with pytest.raises(provise.InputError, match=f"geometry.*{next(iter(geometry))}|NaN"):
        provise.grader(package(geometry))


_NUMBER = st.sampled_from([0, 0.5, 1, 30, -4, 1e300, True])
_JSON = st.recursive(
    _NUMBER | st.sampled_from([None, "", "é"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("a"), inner),
)
_PLACES = st.lists(st.lists(_NUMBER, min_size=2, max_size=4), max_size=4)


@settings(max_examples=300)
@given(st.sampled_from(list(Geometry.model_fields)), _JSON | _PLACES | st.lists(_PLACES))
def test_any_value_is_read_whole_or_refused_clearly(key, value):
    with suppress(InputError):
        read = read_geometry({key: value}, (320, 240))
        Geometry.model_validate(Target(answer=None, metric="accuracy", geometry=read).geometry)


def test_a_plan_is_compared_with_the_room():
    plan = {"Camera": [0, 0], "cup": [-1, 2], "the jug": [2, 3], "vase": [-2, 6]}
    question = "Which object is closest to the camera?"
    choices = lettered("cup", "jug", "vase")
    bench = package({"plan": plan}, task="near", question=question, choices=choices, answer="A")
    for control, faithful in (("oracle", True), ("lucky", False)):
        (result,) = provise.run(bench, f"control:{control}").results
        assert (result["protocol"], result["score"]) == ("plan_distances", 1)
        assert result["faithful"] is faithful
    room = np.array(list(plan.values()), float)
    assert same_plan(room @ [[0, 3], [-3, 0]] + 7, room) is None
    assert same_plan(room * (-1, 1), room).flaw == "misplaced"


def test_many_points_do_not_beat_one_good_point():
    fields = {"task": "spots", "question": "Mark points on the block.", "answer_type": "points"}
    evaluation = {"mask_path": "assets/mask.png"}
    bench = write_package("bench", [record(answer=None, evaluation=evaluation, **fields)])
    image = scene()
    for place in (np.indices((9, 5)).T.reshape(-1, 2) + 0.5) / (9, 5):
        drawing.fill(image, drawing.circle(image, place, 0.018), "#00FFFF")
    run = provise.run(bench, lambda prompt, images: image)
    assert 0 < run.overall < 10
    assert run.results[0]["flaw"] == "extra"


@pytest.mark.parametrize(("metric", "score"), [(None, 0), ("dfd", 1)])
def test_a_path_with_no_metric_must_take_the_true_way(metric, score):
    bent = [[0.1, 0.5], [0.5, 0.2], [0.9, 0.5]]
    fields = {"task": "trajectory", "answer_type": "trajectory", "evaluation": {"metric": metric}}
    image = scene()
    drawing.stroke(image, np.array(bent[::2]), "#FF0000", 0.012)
    result = provise.grader(write_package("b", [record(answer=bent, **fields)])).grade("q1", image)
    assert (result["score"], result["flaw"], result["reward"]) == (score, "wrong_path", 0)


@pytest.mark.slow
def test_cocos_instances_are_its_geometry(shared):
    provise.import_(shared / "data/coco", out="coco")
    oracle, lucky = (
        provise.run("coco", f"control:{name}", tasks="counting").summary
        for name in ("oracle", "lucky")
    )
    assert (oracle["faithful_score"], oracle["checked"]) == (100, oracle["results"])
    assert lucky["faithful_score"] < 50 < lucky["overall"]


@pytest.mark.parametrize("key", ["instances", "points"])
def test_a_real_generators_stars_are_on_its_chairs(shared, key):
    """The eight chairs stand in four columns and two rows. Their boxes are model-labelled."""
    shutil.copytree(shared / "data/paper-examples", "bench", copy_function=shutil.copyfile)
    first = json.loads(Path("bench/data.jsonl").read_text().splitlines()[0])
    corners = [(x, y) for y in (0.03, 0.53) for x in (0.04, 0.29, 0.53, 0.77)]
    boxes = np.array([[x, y, x + 0.18, y + 0.43] for x, y in corners])

    def judged(boxes):
        places = boxes if key == "instances" else (boxes[:, :2] + boxes[:, 2:]) / 2
        first["evaluation"]["geometry"] = {key: places.tolist()}
        Path("bench/data.jsonl").write_text(json.dumps(first))
        return provise.grader("bench").grade("counting", "bench/drawn/counting.png")["faithful"]

    assert judged(boxes)
    assert not judged(boxes * (1, 0.4, 1, 0.4))  # As if all stood in the picture's upper part.
