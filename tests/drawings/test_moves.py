"""A line through a grid, read as the choice that lists its moves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Choice
from provise.core.errors import InputError
from provise.language.moves import drawable_moves
from tests.support.drawings import CYAN, MAGENTA, asking, read_sketch, round_trip, seeds

ROUTES = asking("choice", "RRDR", "RDRR", "DRRR", "RRRD")


def read_line(corners, asked=ROUTES, start=True):
    def draw(pen):
        pen.line([tuple(corner) for corner in corners], MAGENTA, 6, joint="curve")
        if start:
            pen.circle(tuple(corners[0]), 10, CYAN)

    return read_sketch("grid_moves", asked, draw)


@pytest.mark.parametrize(
    "words",
    [
        *("RRD", "R, R, D", "r r d", "R2 D1", "2R, 1D", "EES", "→→↓", "right -> right -> down"),
        *("right 2, down 1", "Move right twice, then down", "two steps east and then south"),
        *("['right', 'right', 'down']", "Right → Right → Down", "right x2, down"),
    ],
)
def test_moves_may_be_worded_in_many_ways(words):
    moves = drawable_moves(asking("choice", words, "up, up, left"))
    assert moves["A"] == (("right", 2), ("down", 1))


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        (asking("choice", "turn left, go forward", "RRD"), "not a list of moves"),
        (asking("choice", "RRD", "right 2, down 1"), "the same moves"),
        (asking("choice", "north", "south-east", "west"), "may be directions"),
        (
            asking("choice", "RRD", "DDR", text="You are facing south. Which?"),
            "relative to the walker",
        ),
        (asking("choice", "RLR", "UDU"), "through a cell twice"),
        (asking("choice", "RD", "RRDD"), "give the hint `cell`"),
        (asking("choice", "RRD", "DDR", cell="wide"), "width of a cell"),
        (asking("choice", "RRD", "DDR", cell=6), "too small"),
    ],
)
def test_choices_that_a_line_cannot_decide_between_are_refused(asked, why):
    with pytest.raises(InputError, match=why):
        drawable_moves(asked)


def test_an_unsteady_line_is_read_by_its_turns_and_lengths():
    wobble = np.random.default_rng(0).uniform(-7, 7, (5, 2))
    for label, cells in {"A": (1, 0, 2, 0, 2, 1, 3, 1), "B": (1, 0, 1, 1, 2, 1, 3, 1)}.items():
        corners = 100 + 110 * np.reshape((0, 0, *cells), (5, 2)) + wobble
        assert read_line(corners).answer.label == label


def test_the_dot_says_which_end_is_the_start():
    backwards = [(430, 210), (320, 210), (320, 100), (100, 100)]
    assert read_line(backwards).answer.label == "not offered: left, up, left"
    assert read_line(backwards, start=False).answer is None


def test_a_diagonal_is_no_answer():
    assert "rows and columns" in read_line([(100, 60), (420, 340)]).reason


def test_the_hinted_cell_tells_apart_choices_that_differ_in_scale():
    corners = [(100, 100), (260, 100), (260, 260)]
    for cell, label in ((160, "A"), (0.125, "B")):
        assert read_line(corners, asking("choice", "RD", "RRDD", cell=cell)).answer.label == label


@settings(max_examples=5)
@given(label=st.sampled_from("ABCD"), seed=seeds)
def test_any_choice_is_read_back(label, seed):
    asked = asking("choice", "RRDDLDRR", "RDRDLDRR", "up 2, left 3", "None of the above")
    assert round_trip("grid_moves", asked, Choice(label=label), seed).label == label
