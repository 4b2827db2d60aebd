"""A number with any unit, written on a framed label."""

import pytest
from PIL import ImageFont

import provise
from provise.core.answers import Quantity
from provise.core.errors import InputError, NoAnswer
from provise.drawings.numbers import number_in
from provise.language.units import asked_unit, may_ask_length
from provise.protocols.protocol import load_protocol
from tests.drawings.test_dimensions import needs_ocr
from tests.support.drawings import MAGENTA, asking, read_sketch
from tests.support.packages import record, write_package

GAUGE = "What does the gauge read, in bar?"


@pytest.mark.parametrize(
    ("words", "value", "unit"),
    [
        ("4.5 bar", 4.5, "bar"),
        ("\u221212 °C", -12, "°C"),
        ("1,200 RPM", 1200, "rpm"),
        ("0,75 Litres", 0.75, "l"),
        ("~35%", 35, "%"),
        ("12 m²", 12, "m2"),
        ("3/4", 0.75, None),
        ("Answer: 7", 7, None),
    ],
)
def test_one_number_and_its_unit(words, value, unit):
    assert number_in(words) == Quantity(value=value, unit=unit)


@pytest.mark.parametrize("words", ["3-4 bar", "3 or 4", "> 5", "5+", "10:30", "bar", "1O", "05"])
def test_anything_else_is_no_answer(words):
    with pytest.raises(NoAnswer):
        number_in(words)


@pytest.mark.parametrize(
    ("text", "unit", "is_length"),
    [
        (GAUGE, "bar", False),
        ("How many litres does it hold?", "l", False),
        ("What does the dial show?", None, False),
        ("How far is the cup in the second image, in metres?", "m", True),
        ("What is the gap between (A) and (C)?", None, True),
    ],
)
def test_what_a_question_asks_for(text, unit, is_length):
    assert (asked_unit(text), may_ask_length(text)) == (unit, is_length)


def test_the_length_reader_refuses_a_pressure():
    with pytest.raises(InputError, match="asks for bar"):
        load_protocol("dimension_line").check(asking("quantity", text=GAUGE))


def read_label(words):
    def draw(pen):
        font = ImageFont.load_default(44)
        pen.text((60, 300), "99 psi", "black", font)
        pen.rectangle((180, 60, 460, 150), "white", MAGENTA, 6)
        pen.text((320, 105), words, "black", font, "mm")

    return read_sketch("written_number", asking("quantity", text=GAUGE), draw)


@needs_ocr
def test_only_the_label_is_read_and_it_is_given_in_the_unit_that_was_asked_for():
    assert read_label("450 kPa").answer == Quantity(value=4.5, unit="bar")
    assert read_label("7.5").answer == Quantity(value=7.5, unit="bar")
    assert "nothing is written" in read_label("").reason


@needs_ocr
def test_a_gauge_runs_with_no_route():
    gauge = record(task="gauge", question=GAUGE, answer="4.5 bar", answer_type="quantity")
    assert provise.run(write_package("bench", [gauge]), "control:oracle").overall == 100


def test_a_true_unit_that_the_model_could_not_know_is_refused():
    odd = record(task="gauge", question="What does it read?", answer="4 zorks")
    with pytest.raises(InputError, match="name it in the question"):
        provise.run(write_package("bench", [odd | {"answer_type": "quantity"}]), "control:oracle")


@needs_ocr
def test_a_lone_digit_is_read():
    asked = {"task": "score", "question": "What is the score?"}
    bench = write_package("bench", [record(f"q{n}", answer=n, **asked) for n in range(13)])
    run = provise.run(bench, "control:oracle")
    assert ({result["protocol"] for result in run.results}, run.overall) == (
        {"written_number"},
        100,
    )
