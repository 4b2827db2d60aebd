"""Options, truths, replies and written labels read the same words in the same way."""

import pytest

from provise.benchmarks.truth import Context, read_answer
from provise.core.answers import Count, Direction, Quantity
from provise.core.errors import InputError
from provise.drawings.lengths import lengths_in
from provise.drawings.numbers import number_in
from provise.language import relations
from provise.language.bearings import bearings
from provise.language.moves import listed_moves
from provise.language.options import meaning
from provise.language.replies import extract
from provise.language.rules import understood
from tests.drawings.pictures import question

CONTEXT = Context((), (100, 100))


@pytest.mark.parametrize(
    ("words", "count"), [("thirty", 30), ("twenty-one", 21), ("a dozen", 12), ("1,200", 1200)]
)
def test_a_count(words, count):
    assert read_answer("count", words, CONTEXT) == Count(value=count)
    assert meaning(words, "count") == extract(words, question("count")) == Count(value=count)


@pytest.mark.parametrize(
    ("words", "value", "unit"),
    [
        ("5 ft 6 in", 66, "in"),
        ("5'6\"", 66, "in"),
        ("1 m 20 cm", 120, "cm"),
        ("2 1/2 inches", 2.5, "in"),
        ("0,75 m", 0.75, "m"),
        ("3 dm", 3, "dm"),
        ("2 miles", 2, "mi"),
    ],
)
def test_a_length(words, value, unit):
    length = Quantity(value=value, unit=unit)
    assert read_answer("quantity", words, CONTEXT) == length
    assert extract(words, question("quantity", text="How far is it?")) == length
    assert [number_in(words)] == lengths_in(words) == [length]


@pytest.mark.parametrize("value", [1e-7, 0.1 + 0.2, -3.5, 1.234, 12345678.9, 2e22, "+4"])
def test_a_truth_that_is_a_number_keeps_its_value(value):
    assert read_answer("quantity", value, CONTEXT) == Quantity(value=float(value))


@pytest.mark.parametrize("words", ["3-5", "3 or 4", "at least 3", "9+", "2.5", "-1", "several"])
def test_what_is_no_single_count_is_refused(words):
    assert meaning(words, "count") is None
    with pytest.raises(InputError):
        read_answer("count", words, CONTEXT)


@pytest.mark.parametrize("words", ["on your left", "left-hand side", "to the left", "leftwards"])
def test_a_side(words):
    asked, left = question("choice", [words, "right"]), Direction.named("left")
    assert read_answer("direction", words, CONTEXT) == meaning(words, "direction") == left
    assert extract(words, question("direction")) == left
    assert bearings(asked.options).ways["A"] == (-1, 0, 0)
    assert relations.offered(asked)["A"] == {"left"}


def test_a_side_that_may_be_a_things_own_is_not_the_pictures():
    text = "Where is the cup relative to the woman?"
    assert understood(question("choice", ["on your left", "on your right"], text=text))
    assert not understood(question("choice", ["on her left", "on her right"], text=text))


def test_a_reply_may_use_an_options_own_word_for_a_side():
    asked = question("choice", ["left", "right", "in front", "behind"])
    assert extract("The cup is behind the jug.", asked).label == "D"


@pytest.mark.parametrize(
    "words", ["first right twice, then down", "First two steps east, finally down"]
)
def test_moves_may_open_with_first(words):
    moves = listed_moves(question("choice", [words, "up, up, left"]).options)
    assert moves["A"] == (("right", 2), ("down", 1))
