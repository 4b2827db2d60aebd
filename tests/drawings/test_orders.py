"""A dot on each thing, read as the choice that lists them in order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Choice
from provise.core.errors import InputError
from provise.language.orders import listed_orders, order_way
from provise.protocols.protocol import load_protocol
from tests.support.drawings import CYAN, MAGENTA, asking, read_sketch, round_trip, seeds

ORDERS = ("ball, cat, dog", "dog, cat, ball", "cat, ball, dog")
ACROSS = "What is the order from left to right?"


def read_dots(*places, text=ACROSS):
    """For the ball, the cat and the dog."""

    def draw(pen):
        for place, colour in zip(places, (MAGENTA, CYAN, "#00FF00", CYAN), strict=False):
            pen.circle(place, 10, colour)

    return read_sketch("ordering", asking("choice", *ORDERS, text=text), draw)


@pytest.mark.parametrize(
    "words",
    [
        *(
            "red cup, cat, car",
            "red cup -> cat -> car",
            "Red cup > cat > car",
            "red cup - cat - car",
        ),
        *(
            "the red cup, the cat and the car",
            "first the red cup, then the cat, and finally the car",
        ),
        *("1. red cup 2. cat 3. car", "['red cup', 'cat', 'car']"),
    ],
)
def test_an_order_may_be_worded_in_many_ways(words):
    orders = listed_orders(asking("choice", words, "car, cat, red cup").options)
    assert orders["A"] == ("red cup", "cat", "car")


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("Order them from the leftmost to the rightmost.", "left to right"),
        ("List them right-to-left.", "right to left"),
        ("Starting from the bottom, which is the order?", "bottom to top"),
        ("From the camera's perspective, top to bottom?", "top to bottom"),
    ],
)
def test_the_way_is_taken_from_the_wording(text, way):
    assert order_way(asking("choice", *ORDERS, text=text)) == way


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        (asking("choice", *ORDERS, text="From nearest to farthest?"), "give the hint `order`"),
        (asking("choice", *ORDERS, text="Left to right, from the dog's viewpoint?"), "the hint"),
        (asking("choice", *ORDERS, order="sideways"), "must be one of"),
        (asking("choice", "cat, dog", "cat, cow", text=ACROSS), "the same things"),
        (asking("choice", "cat, dog", "cat -> dog", text=ACROSS), "the same order"),
        (asking("choice", "ABCDEFG", "GFEDCBA", text=ACROSS), "at most 6"),
    ],
)
def test_what_dots_cannot_show_is_refused(asked, why):
    with pytest.raises(InputError, match=why):
        load_protocol("ordering").check(asked)


def test_the_same_dots_give_another_choice_for_another_way():
    places = (100, 200), (300, 100), (500, 300)
    for text, label in ((ACROSS, "A"), ("From right to left?", "B"), ("Top to bottom?", "C")):
        assert read_dots(*places, text=text).answer.label == label


def test_an_order_that_is_not_offered_is_an_answer_but_unclear_dots_are_none():
    ball, cat = (100, 200), (500, 100)
    assert read_dots(ball, cat, (300, 300)).answer.label == "not offered: ball, dog, cat"
    assert "level" in read_dots(ball, cat, (501, 300)).reason
    assert "green" in read_dots(ball, cat).reason
    assert read_dots(ball, cat, (300, 300), (200, 80)).answer is None


def test_the_colours_do_not_follow_the_order_of_the_choices():
    prompts = {
        load_protocol("ordering").prompt.render(asking("choice", *orders, text=ACROSS))
        for orders in (ORDERS, ORDERS[::-1])
    }
    assert len(prompts) == 1


@settings(max_examples=4)
@given(label=st.sampled_from("ABC"), seed=seeds)
def test_any_choice_is_read_back(label, seed):
    asked = asking("choice", "PQRSTU", "QPRUTS", "None of the above", order="bottom to top")
    assert round_trip("ordering", asked, Choice(label=label), seed).label == label
