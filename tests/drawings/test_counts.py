"""A drawn count, read as the choice that allows it."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Choice, Count
from provise.core.errors import InputError
from provise.core.samples import Option, Target
from provise.language.count_ranges import count_ranges
from provise.metrics.base import score
from tests.drawings.pictures import answer, paint, photo, question, read
from tests.support.drawings import asking, round_trip, seeds

MANY = math.inf
WORDINGS = {
    (0, 0): ["0", "zero", "None", "no cows", "There are no cows."],
    (3, 3): ["3", "Three", "3 cows", "There are three red cups.", "exactly 3", "(A) 3", "\uff13"],
    (6, 8): ["from 6 to 8 fire-engines"],
    (12, 12): ["a dozen", "twelve"],
    (21, 21): ["twenty-one", "Twenty one"],
    (100, 100): ["a hundred"],
    (1200, 1200): ["1,200", "one thousand two hundred"],
    (3, 5): ["3-5", "3 – 5", "three to five", "between 3 and 5", "3, 4 or 5", "three-five"],
    (3, 4): ["3 or 4", "more than 2 but fewer than 5", "at most 4 and at least 3"],
    (9, MANY): ["9 or more", "9+", "at least nine", "more than 8", ">8", "≥ 9", "9 cows or more"],
    (0, 2): ["fewer than 3", "<3", "at most 2", "up to two", "no more than 2", "2 or fewer"],
}


def ranges(*texts):
    return count_ranges(question("choice", texts).options)


@pytest.mark.parametrize("span", WORDINGS, ids=str)
def test_a_count_or_range_may_be_worded_in_many_ways(span):
    for words in WORDINGS[span]:
        other = "0" if span[0] else "99"
        assert ranges(words, other)["A"] == span, words


@pytest.mark.parametrize(
    "words",
    [
        *("about 5", "not 3", "2.5", "3rd", "hole 7", "2 or 4", "5-3", "fewer than 0", "several"),
        *("2 cats and 3 dogs", "3 meters", "50%", "3 o'clock", "two pairs", "3 more than before"),
    ],
)
def test_words_that_are_no_plain_count_are_refused(words):
    with pytest.raises(InputError, match="is not a count"):
        ranges(words, "999")


@pytest.mark.parametrize(
    ("texts", "why"),
    [
        (["0-5", "5-10"], "a count of 5 would be both choice A and B"),
        (["3", "three"], "both choice"),
        (["2 cats", "3 dogs"], "different things"),
        (["2", "3", "Cannot be determined"], "no drawing can show"),
    ],
)
def test_choices_that_a_count_cannot_decide_between_are_refused(texts, why):
    with pytest.raises(InputError, match=why):
        ranges(*texts)


def test_labels_that_are_numbers_are_not_taken_for_counts():
    options = (Option(label="1", text="1. 4"), Option(label="2", text="1"))
    asked = question("choice").model_copy(update={"options": options})
    source = photo()
    for count, label in ((4, "1"), (1, "2"), (2, "not offered: 2")):
        drawn = paint("counting", source, Count(value=count))
        assert answer("counting_choice", source, drawn, asked) == label


def test_a_count_that_is_not_offered_is_wrong_unless_none_of_the_above_is():
    source = photo()
    drawn = paint("counting", source, Count(value=7))
    shown = read("counting_choice", source, drawn, question("choice", ["1 person", "2 people"]))
    for label in "AB":
        assert not score(shown.answer, Target(answer=Choice(label=label), metric="accuracy")).passed
    catch_all = question("choice", ["1", "2", "None of the above"])
    assert answer("counting_choice", source, drawn, catch_all) == "C"


@settings(max_examples=6)
@given(label=st.sampled_from("ABCDE"), seed=seeds)
def test_any_choice_is_read_back(label, seed):
    asked = asking("choice", "9 or more", "none", "1-2", "five", "none of these")
    assert round_trip("counting_choice", asked, Choice(label=label), seed).label == label
