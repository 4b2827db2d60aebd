"""The review of an answer that is a set of boxes."""

import numpy as np
import pytest

import provise
from tests.support.reviewing import (
    BOXES,
    SHIFT,
    ask,
    boxes_package,
    near,
    saved,
    serving,
    shifted_boxes_run,
    written_boxes_run,
)


def reviewed(run, entry):
    """The card that was shown, and the label that `entry` made of it."""
    with serving(run) as server:
        card = ask(server.url, "state").json["card"]
        assert ask(server.url, "cards/0", entry).status == 200
    return card, saved(run.path / "labels/ada.jsonl")["q"]


def test_the_page_is_told_how_to_carry_a_click_on_a_shifted_drawing_to_the_source():
    run = shifted_boxes_run()
    card, label = reviewed(run, {"drawn": BOXES[::-1]})
    assert (card["entry"], "overlay" in card) == ("boxes", False)
    corners = np.reshape(BOXES, (-1, 2))
    clicks = np.column_stack([corners + SHIFT, np.ones(len(corners))])
    assert near(clicks @ np.transpose(card["to_source"][:2]), corners, 0.005)
    assert (label["drawn"], label["blind"]) == (BOXES[::-1], True)
    found = provise.audit(run)
    assert (found["agreement"], found["corrected_overall"]) == (100, 100)


@pytest.mark.parametrize(
    ("drawn", "kind", "score"),
    [(BOXES[:1], "misread", 2 / 3), ([], "misread", 0), (None, "invented", 0)],
    ids=["one of the two", "there are none", "no answer"],
)
def test_a_label_of_other_boxes_corrects_the_score(drawn, kind, score):
    run = shifted_boxes_run()
    assert reviewed(run, {"drawn": drawn})[1]["drawn"] == drawn
    found = provise.audit(run)
    assert [(each["kind"], each["drawn"]) for each in found["disagreements"]] == [(kind, drawn)]
    assert found["corrected_overall"] == pytest.approx(100 * score)


@pytest.mark.parametrize("boxes", [BOXES, BOXES[:1], []], ids=len)
def test_written_boxes_are_shown_as_an_overlay_to_accept(boxes):
    run = written_boxes_run(boxes)
    card, label = reviewed(run, {"overlay": "accept"})
    assert (card["entry"], card["overlay"]) == ("overlay", {"kind": "boxes", "answer": boxes})
    assert card["text"] == run.results[0]["text"]
    assert (label["drawn"], label["blind"], label["rejected"]) == (boxes, False, False)
    found = provise.audit(run)
    assert (found["agreement"], found["not_blind"]) == (100, 1)


def test_a_rejected_overlay_of_boxes_is_a_disagreement():
    run = written_boxes_run()
    _, label = reviewed(run, {"overlay": "reject"})
    assert (label["drawn"], label["rejected"]) == (None, True)
    found = provise.audit(run)
    assert (found["agreement"], found["kinds"]["rejected"]) == (0, 1)


@pytest.mark.parametrize(("drawn", "score"), [(BOXES, 1), (BOXES[:1], 2 / 3), ([], 0)])
def test_a_person_answers_with_boxes(drawn, score):
    with serving(boxes_package(), answer=True) as server:
        assert ask(server.url, "state").json["card"]["entry"] == "boxes"
        ask(server.url, "cards/0", {"drawn": drawn})
    (result,) = server.ended.results
    assert (result["prediction"], result["score"]) == (drawn, pytest.approx(score))
