"""Drawings with the right answer and a false state, through the grader."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import provise
from provise.core.answers import Boolean, Count, Mask, Points
from provise.vision import drawing
from tests.support.faithful import CHECKED, Synth, painted, source, truth


@pytest.fixture(scope="module")
def synth(tmp_path_factory):
    return Synth(tmp_path_factory.mktemp("synth") / "bench", (*CHECKED, "perspective"), 2, seed=3)


def verdict(result):
    return result["outcome"], result["faithful"], result["flaw"], result["reward"]


def fullest(synth, task):
    return max(synth.items(task), key=lambda item: truth(item).value)


def fitting(synth, fits):
    return next(i for i in synth.items("feasibility") if (truth(i).label == "A") == fits)


@pytest.mark.parametrize("task", CHECKED)
@pytest.mark.slow
def test_the_true_state_is_faithful(synth, task):
    item = fullest(synth, task) if task == "relationship" else synth.items(task)[0]
    result = synth.grade(item, painted(item, **item.sample.target.geometry))
    assert verdict(result) == ("correct", True, None, pytest.approx(1, abs=0.01))


def test_a_drawing_with_no_state_keeps_its_score(synth):
    item = synth.items("perspective")[0]
    assert verdict(synth.grade(item, painted(item))) == ("correct", None, None, 1)
    assert verdict(synth.grade(item, source(item))) == ("no_answer", None, None, 0)


def test_stars_are_held_to_their_instances(synth):
    item = fullest(synth, "counting")
    points = item.sample.target.geometry["points"]
    count, wall = len(points), [[x, 0.06] for x in np.linspace(0.1, 0.9, 9)]

    def starred(places):
        return verdict(synth.grade(item, painted(item, Count(value=len(places)), points=places)))

    assert count > 2
    assert starred(wall[:count]) == ("correct", False, "misplaced", 0)
    assert starred([*points[1:], wall[0]]) == ("correct", False, "misplaced", 0)
    nearly = pytest.approx((count - 1) / count / 2)
    assert starred(points[1:]) == ("incorrect", False, "missed", nearly)
    assert starred([*points, wall[0]]) == ("incorrect", False, "extra", nearly)
    assert starred(points + wall) == ("incorrect", False, "extra", 0)


def test_a_straight_line_to_the_right_slot_earns_nothing(synth):
    for item in synth.items("prediction"):
        start, *_, end = item.sample.target.geometry["path"]
        result = synth.grade(item, painted(item, path=[start, end]))
        assert verdict(result) == ("correct", False, "wrong_path", 0)


def test_a_path_may_stop_at_the_mouth_of_its_slot(synth):
    item = synth.items("prediction")[0]
    *bounces, (x, _) = item.sample.target.geometry["path"]
    assert synth.grade(item, painted(item, path=[*bounces, (x, 0.84)]))["faithful"]


def test_a_piece_must_keep_its_size_and_be_tried_in_the_space(synth):
    def scaled(item, factor):
        shape = np.array(item.sample.target.geometry["footprint"])
        shape = shape.mean(axis=0) + factor * (shape - shape.mean(axis=0))
        return synth.grade(item, painted(item, footprint=shape))

    item = fitting(synth, True)
    assert verdict(dot := scaled(item, 0.3)) == ("no_answer", None, None, 0)
    assert "shrunk" in dot["reason"]
    assert verdict(scaled(item, 0.8)) == ("correct", False, "wrong_scale", 0)
    assert scaled(item, 0.95)["faithful"]
    item = fitting(synth, False)
    unmoved = painted(item, footprint=item.question.hints["piece"])
    assert verdict(synth.grade(item, unmoved)) == ("correct", False, "misplaced", 0)


@pytest.mark.parametrize(
    ("task", "flaw"),
    [("depth", "wrong_order"), ("size", "wrong_scale"), ("relationship", "wrong_scale|misplaced")],
)
def test_a_made_up_state_is_right_by_luck(synth, task, flaw):
    item = fullest(synth, task) if task == "relationship" else synth.items(task)[0]
    outcome, faithful, found, reward = verdict(synth.grade(item, painted(item)))
    assert (outcome, faithful, reward) == ("correct", False, 0)
    assert found in flaw.split("|")


def test_the_depth_map_of_another_room_is_out_of_order(synth):
    item, other = synth.items("depth")
    result = synth.grade(item, painted(item, **other.sample.target.geometry))
    assert (result["flaw"], result["reward"]) == ("wrong_order", 0)


def test_true_marks_do_not_redeem_a_wrong_answer(synth):
    item = min(synth.items("relationship"), key=lambda item: truth(item).value)
    tinted = painted(item, Boolean(value=True), **item.sample.target.geometry)
    assert verdict(synth.grade(item, tinted)) == ("incorrect", False, "wrong_answer", 0)


def test_many_dots_where_one_is_asked_for_are_no_answer(synth):
    item = synth.items("grounding")[0]
    grid = ((np.indices((9, 6)).T.reshape(-1, 2) + 0.5) / (9, 6)).tolist()
    assert verdict(synth.grade(item, painted(item, Points(points=grid))))[::3] == ("no_answer", 0)


def test_a_speck_inside_the_true_mask_is_precise_and_unfaithful(synth):
    item = synth.items("affordance")[0]
    pixels = truth(item).pixels()
    pixels &= pixels.cumsum().reshape(pixels.shape) < pixels.sum() / 3
    result = synth.grade(item, painted(item, Mask.of(pixels)))
    assert verdict(result) == ("correct", False, "wrong_scale", 0)


def test_a_view_that_lacks_a_thing_is_unfaithful(synth):
    item = synth.items("navigation")[0]
    view, parts = painted(item).copy(), item.sample.target.geometry["in_view"][0]
    drawing.fill(view, np.array(parts[0]), "#B89468")
    assert verdict(synth.grade(item, view)) == ("correct", False, "misplaced", 0)


def test_a_plan_is_held_to_the_true_bearing(synth):
    run = provise.run(
        synth.folder, "control:oracle", tasks="perspective", routes={"perspective": "plan_view"}
    )
    assert [result["faithful"] for result in run.results] == [True, True]


def test_the_summary_counts_luck_and_leaves_the_score_alone(synth):
    summary = provise.run(
        synth.folder, "control:lucky", tasks=["prediction", "perspective"]
    ).summary
    path, grid = summary["tasks"]["prediction"], summary["tasks"]["perspective"]
    assert (path["score"], path["faithful_score"], path["right_by_luck"]) == (100, 0, 2)
    assert (grid["score"], grid["faithful_score"], grid["checked"]) == (100, None, 0)
    assert (summary["overall"], summary["faithful_score"]) == (100, 50)
    assert summary["faithful_score_interval"][0] < 50 < summary["faithful_score_interval"][1]
    told = provise.run(synth.folder, "control:oracle", tasks="prediction", answer="text")
    assert told.summary["faithful_score"] is None


def test_a_false_state_asks_for_no_further_round(synth):
    run = provise.run(synth.folder, "control:lucky", tasks="prediction", rounds=3)
    assert [(result["faithful"], result["rounds"]) for result in run.results] == [(False, 1)] * 2


@pytest.mark.parametrize("answer", ["image", "text"])
def test_a_run_that_began_before_a_task_was_revised_goes_on_with_its_own_samples(answer):
    tasks = ("size", "prediction")
    Synth(Path("earlier"), tasks, 1)
    size, path = map(json.loads, Path("earlier/data.jsonl").read_text().splitlines())
    del path["metadata"]["revision"]
    path["question"] += " As it was first asked."
    Path("earlier/data.jsonl").write_text(f"{json.dumps(size)}\n{json.dumps(path)}\n")
    begun = provise.run("earlier", "control:oracle", out="run", answer=answer).results
    options = {"tasks": tasks, "out": "run", "answer": answer}
    assert provise.run("synth,per_task=1", "control:oracle", **options).results == begun
    with pytest.raises(provise.InputError, match="other data"):
        provise.run("synth,per_task=1,seed=1", "control:oracle", **options)


def test_a_run_of_revised_tasks_alone_goes_on_only_where_it_is_named(caplog):
    Synth(Path("earlier"), ("prediction",), 1)
    path = json.loads(Path("earlier/data.jsonl").read_text())
    del path["metadata"]["revision"]
    Path("earlier/data.jsonl").write_text(json.dumps(path))
    begun = provise.run("earlier", "control:oracle").path
    again = partial(provise.run, "synth,per_task=1", "control:oracle", tasks="prediction")
    assert again().path != begun  # Nothing shows that it had this seed.
    assert (again(out=begun).complete, "its own samples" in caplog.text) == (True, True)
