"""The authors' rules, weaknesses included, and our parsers on the same drawings."""

import numpy as np
import pytest

import provise
from provise.core.answers import Mask, Points, Polyline, Quantity
from provise.core.samples import Target
from provise.metrics.base import score
from tests.support.artifacts import (
    ANCHORS,
    CASES,
    CYAN,
    GRAPHS,
    GREEN,
    IN_CENTIMETRES,
    MAGENTA,
    SIDES,
    YES_OR_NO,
    dimension,
    disk,
    outline,
    read,
    square,
    task,
    wash,
)
from tests.support.packages import lettered

FOUR = {"choices": lettered("cup", "hat", "pen", "key")}
REGION = {"answer": None, "answer_type": "mask", "evaluation": {"mask_path": "assets/mask.png"}}
DEPTH = {"answer": "(B)", "evaluation": {"coordinates": [[0.25, 0.5], [0.75, 0.5]]}}
PATH = {"answer": [[100, 400], [300, 400], [500, 400]], "answer_type": "trajectory"}


def fill(colour, box=(0, 0, 640, 480)):
    return lambda pen: pen.rectangle(box, colour)


def red_line(*points, width=5):
    return lambda pen: pen.line(points, "#FF0000", width)


def predictions(results):
    return [result["prediction"] for result in results]


@pytest.mark.parametrize("reading", ["paper", "ours"])
@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.slow
def test_each_sort_of_graph_reads_its_drawing(name, reading):
    results = read(GRAPHS[name], CASES[name], reading=reading)
    assert [result["outcome"] for result in results] == ["correct"] * len(CASES[name])


@pytest.mark.parametrize("reading", ["paper", "ours"])
@pytest.mark.parametrize(
    ("entry", "fields", "pen", "prediction"),
    [
        (task("label_code"), FOUR | {"answer": "C"}, square(70, 420), "C"),
        (task("label_code"), {"answer": "B"}, square(570, 60), "B"),
        (
            task("label_code", labels="A-C", layout="hstrip"),
            FOUR | {"answer": "C"},
            square(530, 440),
            "C",
        ),
        (
            task("label_code", labels="from_choices", layout="hstrip"),
            FOUR | {"answer": "B"},
            square(240, 440),
            "B",
        ),
        (
            task("label_code", labels=list(range(1, 13)), layout="hstrip"),
            {"answer": 7},
            square(346, 440),
            7,
        ),
        (
            task("label_code", labels="true_false", layout="top2"),
            {"answer": False},
            square(500, 50),
            False,
        ),
        (
            task("direction_grid"),
            {"answer": "front left"},
            fill("#0000FF", (0, 320, 213, 480)),
            "front-left",
        ),
    ],
)
def test_codes(entry, fields, pen, prediction, reading):
    (result,) = read(entry, [(fields, [pen])], reading=reading)
    assert (result["outcome"], result["prediction"], result["shows"]) == (
        "correct",
        prediction,
        "code" if entry["protocol"] == "label_code" else "state",
    )


@pytest.mark.parametrize(
    ("entry", "fields", "pens", "theirs"),
    [
        (task("binary_color_presence"), {"answer": False}, [], False),
        (task("dense_depth_ab"), DEPTH | {"answer": "A"}, [], "A"),
        (GRAPHS["count"], {"answer": 0}, [], 0),
        (task("label_code"), FOUR | {"answer": "A"}, [square(70, 60), square(570, 420)], "A"),
    ],
)
def test_their_readers_answer_where_ours_find_no_answer(entry, fields, pens, theirs):
    (result,) = read(entry, [(fields, pens)], out="paper")
    assert (result["outcome"], result["prediction"]) == ("correct", theirs)
    (result,) = provise.rescore("paper", reading="ours", out="ours").results
    assert result["outcome"] == "no_answer"


def test_a_disk_that_hides_its_zone_is_misread_by_their_rule_only():
    pens = [wash(40, 300), disk(150, 250, MAGENTA, 40), disk(400, 250, CYAN)]
    assert predictions(read(GRAPHS["zone"], [(YES_OR_NO | {"answer": "yes"}, pens)], out="a")) == [
        False
    ]
    assert predictions(provise.rescore("a", reading="ours", out="b").results) == [True]


def test_a_missing_second_mark_is_no_answer_though_the_rule_does_not_use_it():
    case = YES_OR_NO | {"answer": "yes"}, [wash(40, 300), disk(150, 250, MAGENTA)]
    assert read(GRAPHS["zone"], [case])[0]["outcome"] == "no_answer"


def test_counting_drops_what_is_far_from_the_median_area_and_takes_settings():
    stars = [disk(x, 100, GREEN) for x in (100, 200, 300)]
    case = {"answer": 3}, [*stars, disk(200, 300, GREEN, 60), disk(500, 300, GREEN, 4)]
    assert predictions(read(GRAPHS["count"], [case])) == [3]
    large_only = task("instance_marker_count", metric="exact_count", min_area=5000)
    assert predictions(read(large_only, [case])) == [1]


def test_a_point_is_divided_by_the_size_less_one_and_a_rival_is_no_answer():
    fields, _ = CASES["point"][0]
    one, two = square(320, 120, CYAN), square(100, 100, CYAN)
    found = predictions(read(GRAPHS["point"], [(fields, [one]), (fields, [one, two])]))
    assert found == [[[round(320 / 639, 4), round(120 / 479, 4)]], None]


def test_depth_is_read_at_the_points_and_a_tie_is_no_answer():
    maps = [[fill("#303030"), fill("#909090", (320, 0, 640, 480))], [fill("#808080")]]
    assert predictions(read(task("dense_depth_ab"), [(DEPTH, pens) for pens in maps])) == [
        "B",
        None,
    ]


def test_a_mask_scores_its_precision_and_must_pass_a_half():
    boxes = (256, 192, 383, 287), (256, 192, 511, 287), (0, 0, 0, 0)
    cases = [(REGION, [fill("black"), fill("white", box)]) for box in boxes]
    results = read(task("region_mask", metric="mask_precision"), cases)
    assert [(r["outcome"], r["score"]) for r in results] == [
        ("correct", 1),
        ("incorrect", 0.5),
        ("incorrect", 0),
    ]


def test_a_path_follows_the_line_nearest_its_start_and_scores_as_a_success():
    lines = red_line((100, 400), (500, 400)), red_line((100, 100), (600, 100), width=9)
    strict = PATH | {"evaluation": {"metric": "dfd", "metric_config": {"threshold": 0.001}}}
    (result,) = read(task("trajectory", metric="dfd"), [(strict, lines)])
    assert np.allclose(
        result["prediction"], np.linspace((0.156, 0.833), (0.781, 0.833), 20), atol=0.01
    )
    assert (result["score"], result["hints_from_truth"]) == (1, ["start_point"])
    assert result["details"]["distance"] == pytest.approx(0.15, abs=0.01)  # It is not resampled.


@pytest.mark.parametrize(
    ("axis", "second", "words", "choice"),
    [
        ("vertical", (200, 80), ("it is under", "it is above"), "A"),
        ("dominant_axis", (140, 400), ("left", "on top"), "B"),
        ("distance", (560, 400), ("closer", "farther"), "B"),
        ("horizontal", (150, 250), ("left", "occluded"), "B"),
        ("horizontal", (520, 240), ("far left", "not left"), None),
    ],
)
def test_relations(axis, second, words, choice):
    entry = GRAPHS["relation"]
    entry = entry | {"protocol_config": entry["protocol_config"] | {"axis": axis}}
    case = (
        SIDES | {"choices": lettered(*words), "answer": "A"},
        [ANCHORS[0], outline(*second, CYAN)],
    )
    assert predictions(read(entry, [case])) == [choice]


def test_a_length_takes_the_hinted_unit_and_needs_a_line():
    fields = IN_CENTIMETRES | {"answer": 45}
    slanted = dimension("45", (180, 150), (400, 370))
    stub = dimension("45", (300, 240), (308, 240))
    results = read(GRAPHS["length"], [(fields, [*ANCHORS, pen]) for pen in (slanted, stub)])
    assert predictions(results) == [{"value": 45, "unit": "cm"}, None]
    assert "not a line" in results[1]["reason"]


def test_their_metrics():
    def verdict(metric, prediction, truth, **settings):
        found = score(prediction, Target(answer=truth, metric=metric, settings=settings))
        return found.score, pytest.approx(found.details["graded"])

    metre, corner = Quantity(value=1, unit="m"), Mask.of(np.eye(4)[:, ::-1] * np.eye(4)[0][:, None])
    assert verdict("paper_qspatial_ratio", Quantity(value=125, unit="cm"), metre) == (1, 0.75)
    assert verdict("paper_qspatial_ratio", Quantity(value=2, unit="m"), metre) == (0, 0)
    inside, outside = (0.85, 0.1), (0.8, 0.1)  # The last of four pixels starts at 2.5 / 3.
    both = Points(points=[inside, outside])
    assert verdict("paper_point_in_mask", both, corner) == (1, 1)
    assert verdict("paper_point_in_mask", both, corner, aggregation="mean") == (0, 0.5)
    path, ends = Polyline(points=[(0, 0), (0.5, 0), (1, 0)]), Polyline(points=[(0, 0), (1, 0)])
    assert verdict("paper_dfd", path, ends) == (0, 0.5)
