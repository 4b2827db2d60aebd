import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from provise.core.answers import Boolean, Choice, Count, Direction, Mask
from provise.core.samples import Option, Question
from provise.language.options import as_asked, as_drawn, can_answer, find_option, meaning


def choice_of(*texts):
    options = tuple(Option(label=chr(65 + n), text=text) for n, text in enumerate(texts))
    return Question(id="q", task="t", text="?", kind="choice", options=options)


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=20)))
def test_a_mask_survives_packing_and_run_length_encoding(pixels):
    mask = Mask.of(pixels)
    assert (mask.pixels() == pixels).all()
    counts = mask.plain()["counts"]
    decoded = np.repeat(np.arange(len(counts)) % 2, counts).reshape(mask.plain()["size"], order="F")
    assert (decoded == pixels).all()


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("Front-Right", "direction", "front-right"),
        ("left rear", "direction", "back-left"),
        ("to my left", "direction", "left"),
        ("not left", "direction", None),
        ("left or right", "direction", None),
        ("Hole 7", "count", 7),
        ("three", "count", 3),
        ("more than 5", "count", None),
        ("1.5", "count", None),
        ("No, it is too wide", "boolean", False),
        ("nothing", "boolean", None),
    ],
)
def test_what_an_option_means(text, kind, expected):
    meant = meaning(text, kind)
    assert (meant and meant.plain()) == expected


@pytest.mark.parametrize(
    ("drawn", "question"),
    [
        (Direction.named("left"), choice_of("front", "Left")),
        (Count(value=7), choice_of("hole 2", "hole 7")),
        (Boolean(value=False), choice_of("yes", "no")),
    ],
)
def test_a_drawn_state_answers_a_choice_and_back(drawn, question):
    assert can_answer(drawn.kind, question)
    assert as_asked(drawn, question) == Choice(label="B")
    assert as_drawn(Choice(label="B"), question, drawn.kind) == drawn


def test_options_must_each_mean_something_different():
    assert not can_answer("count", choice_of("3", "three"))
    assert not can_answer("direction", choice_of("left", "the sofa"))


@pytest.mark.parametrize("spelling", ["B", "(B)", "b.", "B. back", "(b) Back", "back", "Option B"])
def test_spellings_of_an_option(spelling):
    assert find_option(spelling, choice_of("front", "back").options).label == "B"


@pytest.mark.parametrize("spelling", ["C", "1", "B. front", "a back", ""])
def test_what_names_no_single_option_is_not_guessed(spelling):
    assert find_option(spelling, choice_of("front", "back").options) is None
