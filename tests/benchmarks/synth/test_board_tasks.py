"""Solve each board again, from its pixels."""

from collections import Counter

import cv2
import numpy as np
import pytest
from skimage.graph import route_through_array

from provise.benchmarks.synth.package import make_item

SIZE = np.array([512, 384])


def items(task, count):
    return [make_item(11, task, index) for index in range(count)]


def near(image, colour, tolerance=20):
    return cv2.inRange(image, np.array(colour) - tolerance, np.array(colour) + tolerance)


def centre(mask):
    return np.argwhere(mask).mean(0)[::-1] + 0.5


def filled(polygon):
    points = np.int32(np.rint((np.array(polygon) * SIZE - 0.5) * 16))
    return cv2.fillPoly(np.zeros(SIZE[::-1], np.uint8), [points], 1, shift=4)


def test_a_ball_sent_along_the_drawn_arrow_lands_in_the_answer():
    boards = items("prediction", 48)
    assert Counter(item.answer for item in boards) == {str(slot): 4 for slot in range(1, 13)}
    for item in boards:
        image = item.views[0]
        ball = centre(near(image, (240, 176, 56)))
        assert ball / SIZE == pytest.approx(item.metadata["start_point"], abs=0.003)
        arrow = np.argwhere(image[5:310, 5:-5, 0] < 140)[:, ::-1] + 5.5 - ball
        step = arrow[np.linalg.norm(arrow, axis=1) > 40].mean(0)
        (x, y), (dx, dy), bounces = ball, step / np.linalg.norm(step), []
        while y < 0.82 * 384:
            x, y = x + dx, y + dy
            if not 4 < x < 508 or y < 4:
                dx, dy = (dx, -dy) if y < 4 else (-dx, dy)
                x, y = x + dx, y + dy
                bounces.append((x, y))
        assert x / 512 * 12 == pytest.approx(int(item.answer) - 0.5, abs=0.3)
        path = np.array(item.evaluation["geometry"]["path"])
        assert path[1:-2] * SIZE == pytest.approx(np.array(bounces), abs=10)
        assert path[-1] == pytest.approx([(int(item.answer) - 0.5) / 12, 0.91], abs=1e-3)


def test_sliding_the_drawn_piece_everywhere_gives_the_answer():
    boards = items("feasibility", 30)
    assert Counter(item.choices[item.answer] for item in boards) == {"yes": 15, "no": 15}
    for item in boards:
        image = item.views[0]
        space = cv2.morphologyEx(near(image, (246, 238, 214)), cv2.MORPH_CLOSE, np.ones((3, 3)))
        piece = np.uint8((image[..., 0] > 140) & (image[..., 1] < 200) & (space == 0))
        piece = cv2.morphologyEx(piece, cv2.MORPH_OPEN, np.ones((3, 3)))
        x, y, width, height = cv2.boundingRect(piece)
        padded = np.float32(np.pad(space > 0, 100))
        overlaps = cv2.matchTemplate(
            padded, np.float32(piece[y:, x:][:height, :width]), cv2.TM_CCORR
        )
        footprint = np.array(item.evaluation["geometry"]["footprint"])
        placed, free = filled(footprint), filled(item.metadata["space"])
        assert 0 < footprint.min() < footprint.max() < 1
        assert cv2.boundingRect(placed)[2:] == pytest.approx((width, height), abs=7)
        assert free[space > 0].all()
        if item.choices[item.answer] == "yes":
            assert overlaps.max() / piece.sum() > 0.999
            assert cv2.distanceTransform(free, cv2.DIST_L2, 5)[placed > 0].min() >= 0.015 * 512
        else:
            assert overlaps.max() / piece.sum() < 0.88
            assert 1 - free[placed > 0].mean() >= 0.12


def test_the_route_is_the_one_that_a_search_of_the_pixels_finds():
    for item in items("trajectory", 12):
        image, route = item.views[0], np.array(item.answer)
        start, goal = centre(near(image, (66, 118, 192))), centre(near(image, (70, 148, 86), 5))
        assert route[[0, -1]] == pytest.approx(np.array([start, goal]), abs=2)
        assert item.metadata["start_point"] == pytest.approx(route[0] / SIZE, abs=1e-3)
        walls = cv2.morphologyEx(near(image, (58, 104, 112), 5), cv2.MORPH_OPEN, np.ones((5, 5)))
        room = cv2.distanceTransform(255 - walls, cv2.DIST_L2, 5)[::4, ::4]
        ends = [tuple(np.int32(point[::-1] / 4)) for point in (start, goal)]
        found, cost = route_through_array(np.where(room > 30, 1, 1e6), *ends)
        assert cost < 1e6
        found = np.array(found)[:, ::-1] * 4
        travelled = np.cumsum([0, *np.linalg.norm(np.diff(found, axis=0), axis=1)])
        even = found[np.searchsorted(travelled, np.linspace(0, travelled[-1], len(route)))]
        threshold = item.evaluation["metric_config"]["threshold"]
        assert np.linalg.norm((even - route) / SIZE, axis=1).max() < threshold
        # No pairing of points can bring a straight line, or standing still, this near.
        straight = np.linspace(start, goal, 200)
        gaps = np.linalg.norm((route[:, None] - straight) / SIZE, axis=2)
        assert gaps.min(1).max() > 1.5 * threshold


@pytest.mark.parametrize("task", ["prediction", "feasibility", "trajectory"])
def test_boards_hold_no_red(task):
    for item in items(task, 6):
        assert not near(item.views[0], (255, 0, 0), 100).any()


@pytest.mark.slow
def test_no_size_alone_tells_whether_a_piece_fits():
    boards = items("feasibility", 120)
    space, piece = (
        np.array([np.ptp(item.metadata[key], axis=0) for item in boards])
        for key in ("space", "piece")
    )
    fits = np.array([item.answer == "A" for item in boards])
    for cue in (space.prod(1), space.prod(1) / piece.prod(1), piece.prod(1), *space.T):
        assert 0.38 < ((cue > np.median(cue)) == fits).mean() < 0.62
