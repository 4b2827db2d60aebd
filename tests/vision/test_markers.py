import cv2
import numpy as np
import pytest

from provise.vision import drawing
from provise.vision.captions import without_tags, without_writing
from provise.vision.close_ups import KINDS
from provise.vision.markers import markers
from provise.vision.networks import CELL, convolved
from tests.fit.convolutional import TASKS
from tests.vision.marker_styles import SITUATIONS, STYLES, outcome


def sheet():
    return np.zeros((400, 400), np.uint8)


@pytest.mark.parametrize("style", STYLES)
def test_markers_are_counted_in_every_situation(style):
    """About one of these masks in a hundred is counted wrong, as `make measure` shows."""
    outcomes = [outcome(style, situation, seed) for situation in SITUATIONS for seed in range(3)]
    assert outcomes.count("right") >= len(outcomes) - 2


@pytest.mark.parametrize("radius", [2, 3, 7, 20, 60])
def test_a_dots_middle_and_radius_are_found_at_any_size(radius):
    ((x, y, found),) = markers(cv2.circle(sheet(), (130, 210), radius, 1, cv2.FILLED) > 0)
    assert (x, y, found) == pytest.approx((130.5, 210.5, radius), abs=1 + radius / 10)


@pytest.mark.parametrize(("count", "gap"), [(2, 0.5), (2, 0.7), (2, 0.9), (3, 0.7), (3, 0.9)])
def test_stars_that_lie_deep_in_a_heap_are_counted(count, gap):
    heap = sheet() > 0
    for centre in drawing.around(heap, np.array([0.5, 0.5]), np.full(count, 0.04 * gap)):
        heap |= drawing.region(drawing.around(heap, centre, np.tile([0.07, 0.028], 5)), heap)
    assert len(markers(heap)) == count


@pytest.mark.parametrize("radius", range(14, 60, 3))
def test_a_numbered_star_is_not_taken_for_a_tag(radius):
    outline = drawing.around(sheet(), np.array([0.5, 0.5]), np.tile([1, 0.42], 5) * radius / 400)
    star = drawing.region(outline, sheet()).astype(np.uint8)
    cv2.putText(star, "8", (200 - radius // 6, 200 + radius // 6), 0, radius / 70, 0, 2)
    assert (without_tags(star > 0) == star).all()


@pytest.mark.parametrize("centre", [(89, 212), (150, 235), (94, 194)])
def test_a_tag_is_taken_off_the_dot_that_it_touches(centre):
    tagged = cv2.rectangle(sheet(), (100, 200), (200, 224), 1, cv2.FILLED)
    cv2.putText(tagged, "target", (108, 218), 0, 0.6, 0, 1)
    dot = cv2.circle(sheet(), centre, 12, 1, cv2.FILLED)
    left = without_tags((tagged | dot) > 0)
    assert not left[dot == 0].any()
    assert left.sum() > 0.6 * dot.sum()


@pytest.mark.parametrize("weight", [1, 2])
def test_a_word_is_taken_off_but_not_dashes_rings_or_a_small_box(weight):
    marks = cv2.rectangle(sheet(), (40, 300), (100, 322), 255, 2)
    for x in range(40, 360, 24):
        cv2.line(marks, (x, 200), (x + 16, 200), 255, 2 + weight)
        cv2.ellipse(marks, (x * 2, 360), (7, 9), 0, 0, 360, 255, 2)
    written = cv2.putText(marks.copy(), "red chair", (40, 80), 0, 0.6, 255, weight) > 127
    assert (without_writing(written) == (marks > 127)).all()


@pytest.mark.parametrize(("name", "outputs"), [("ring", 3), ("shapes", 4 * len(KINDS))])
def test_the_weights_were_fitted_for_what_the_code_shows_them(name, outputs):
    examples = [example for seed in range(4) for example in TASKS[name].examples(seed)]
    for planes, wanted in examples:
        assert wanted.shape == (len(planes) // CELL, planes.shape[1] // CELL, outputs)
    odds, wanted = (
        np.concatenate([each.ravel() for each in arrays])
        for arrays in zip(*((convolved(name, planes), x) for planes, x in examples), strict=True)
    )
    assert np.median(odds[wanted > 0.9]) > 0, f"python -m tests.fit {name}"
    assert (odds[wanted == 0] > 0).mean() < 0.005
