"""With no card and no agent, a question's own words choose its drawing."""

import pytest

import provise
from tests.support.packages import lettered, record, write_package

SIDES = ("left", "right", "above", "below")
AROUND = ("in front of", "behind", "left of", "right of")
THINGS = ("lamp", "sofa", "door")
QUESTIONS = [
    ("How many cups are there?", ("1", "2", "3"), "counting_choice"),
    ("How many cups are there?", ("0-2", "3-5", "6 or more"), "counting_choice"),
    ("Where is the cup relative to the jug?", SIDES, "relation_choice"),
    ("Where is the cup relative to the jug?", AROUND, "plan_view"),
    ("If you were the rider, where would the tree be?", ("left", "right"), "plan_view"),
    ("Where is the bed relative to the rug?", ("A. front-up", "B. back", "C. left"), "plan_view"),
    ("Where is the bed relative to the door?", ("north", "south-east", "west"), "plan_view"),
    ("Which way is the dog facing?", ("front", "left", "back"), "arrow_choice"),
    ("From the man's perspective, which way is he looking?", ("front", "left"), "plan_heading"),
    ("Which object is nearest to the bed?", THINGS, "plan_distances"),
    ("Which object is the tallest?", THINGS, "size_bars"),
    ("Is the cup under the shelf?", ("yes", "no"), "relation_zone"),
    ("Is the cup behind the jug?", ("yes", "no"), "plan_relation"),
    ("Can the box fit under the desk?", ("yes", "no"), "fit_in_space"),
    ("Where is the cup in the picture?", ("left", "right", "top", "bottom"), "position"),
    ("Which object has a higher location?", THINGS, "heights"),
    ("Which side of the car is facing the camera?", ("front", "left", "back"), "plan_side"),
    # No drawing of ours would answer these, whatever their choices look like.
    ("Which cup is the cleaner one?", ("left", "right"), "choice_slots"),
    ("Which object is the second nearest to the bed?", THINGS, "choice_slots"),
    ("Where is the cup?", ("left", "not left"), "choice_slots"),
    ("How many degrees did it turn?", ("30", "60"), "choice_slots"),
]


def package(answer):
    records = [
        record(f"q{n}", task="mixed", question=text, choices=lettered(*choices), answer=answer)
        for n, (text, choices, _) in enumerate(QUESTIONS)
    ]
    return write_package(f"bench-{answer}", records)


@pytest.mark.parametrize("answer", "AB")
def test_each_question_gets_its_drawing_whatever_its_answer(answer):
    run = provise.run(package(answer), "control:oracle")
    found = [(result["protocol"], result["outcome"]) for result in run.results]
    assert found == [(protocol, "correct") for *_, protocol in QUESTIONS]
    drawn = sum(protocol != "choice_slots" for *_, protocol in QUESTIONS)
    assert run.summary["tasks"]["mixed"]["state_share"] == pytest.approx(100 * drawn / len(found))


def test_a_copy_answers_none_and_a_route_still_gives_slots():
    assert provise.run(package("A"), "control:copy").overall == 0
    coded = provise.run(package("A"), "control:oracle", routes={"mixed": "choice_slots"})
    assert {result["shows"] for result in coded.results} == {"code"}


def test_a_request_for_several_points_gets_several_dots():
    mask = {"metric": "point_in_mask", "mask_path": "assets/mask.png"}
    fields = {"task": "space", "answer": None, "answer_type": "points", "evaluation": mask}
    asked = ["Point to the cup.", "Mark several points in the free space."]
    bench = write_package("bench", [record(q[:4], question=q, **fields) for q in asked])
    results = provise.run(bench, "control:oracle").results
    assert [result["protocol"] for result in results] == ["grounding", "points"]
