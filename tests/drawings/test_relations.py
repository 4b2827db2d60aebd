import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Boolean, Choice
from provise.core.errors import InputError
from provise.protocols.protocol import load_protocol
from tests.support.drawings import CYAN, MAGENTA, asking, read_sketch, round_trip, seeds, sizes

few = settings(max_examples=10)
WORDS = [
    "left of",
    "to the right",
    "above",
    "beneath",
    "inside",
    "contains",
    "touching",
    "top left",
]
SECOND = (240, 130, 400, 270)


@few
@given(sizes, seeds, st.sampled_from("ABCDEFGH"))
def test_a_chosen_relation_comes_back(size, seed, label):
    question = asking("choice", *WORDS, size=size)
    assert round_trip("relation_choice", question, Choice(label=label), seed).label == label


@few
@given(sizes, seeds, st.sampled_from([*WORDS, "outside"]), st.booleans())
def test_a_verdict_comes_back(size, seed, relation, value):
    question = asking("boolean", size=size, relation=relation)
    assert round_trip("relation_verdict", question, Boolean(value=value), seed).value == value


@few
@given(sizes, seeds, st.booleans())
def test_a_zone_verdict_comes_back(size, seed, value):
    question = asking("boolean", size=size)
    assert round_trip("zone", question, Boolean(value=value), seed).value == value


def pair(first):
    def draw(pen):
        pen.rectangle(first, outline=MAGENTA, width=5)
        pen.rectangle(SECOND, outline=CYAN, width=5)

    return draw


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ((40, 170, 140, 260), "left of"),
        ((480, 120, 600, 220), "to the right"),
        ((280, 20, 380, 100), "above"),
        ((250, 300, 350, 380), "beneath"),
        ((270, 160, 340, 230), "inside"),
        ((150, 60, 520, 350), "contains"),
        ((340, 200, 500, 330), "touching"),
        ((120, 10, 200, 90), "top left"),
    ],
)
def test_each_relation_is_of_the_first_colour_to_the_second(first, words):
    reading = read_sketch("relation_choice", asking("choice", *WORDS), pair(first))
    assert reading.answer.label == "ABCDEFGH"[WORDS.index(words)]


def test_options_may_be_sentences_about_things_whose_names_hold_a_side():
    options = [f"The left hand is {words} the top shelf." for words in ("above", "right of", "in")]
    reading = read_sketch("relation_choice", asking("choice", *options), pair((480, 150, 600, 250)))
    assert reading.answer.label == "B"


def test_a_layout_that_no_option_describes_is_no_answer():
    question = asking("choice", "left", "right")
    assert (
        "none of the" in read_sketch("relation_choice", question, pair((270, 20, 370, 99))).reason
    )


@pytest.mark.parametrize(
    "options",
    [
        ("left", "behind"),
        ("left", "not left"),
        ("it is not left of it", "it is not right of it"),
        ("below", "under"),
        ("left", "outside"),
        ("the cup is left of the pot", "the pot is above the cup"),
    ],
)
def test_options_that_outlines_cannot_settle_are_refused(options):
    with pytest.raises(InputError):
        load_protocol("relation_choice").check(asking("choice", *options))


@pytest.mark.parametrize(("place", "inside"), [((160, 280), True), ((330, 150), False)])
def test_the_notch_of_a_zone_is_outside_it(place, inside):
    def draw(pen):
        corners = [(100, 60), (220, 60), (220, 230), (480, 230), (480, 340), (100, 340)]
        pen.polygon(corners, outline=MAGENTA, width=5)
        pen.circle(place, 9, CYAN)

    assert read_sketch("zone", asking("boolean"), draw).answer.value == inside
