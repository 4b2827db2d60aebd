from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Quantity
from provise.core.errors import InputError
from provise.drawings.lengths import lengths_in
from provise.protocols.protocol import load_protocol
from provise.vision import writing
from tests.support.drawings import (
    MAGENTA,
    SIZE,
    asking,
    read_sketch,
    round_trip,
    seeds,
    sizes,
    sketched,
)
from tests.support.packages import scene

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="the `ocr` extra is not installed")


@pytest.mark.parametrize(
    ("words", "lengths"),
    [
        ("~1.5 Meters", [(1.5, "m")]),
        ("0,75m", [(0.75, "m")]),
        ("1,200 mm", [(1200, "mm")]),
        (".5 ft", [(0.5, "ft")]),
        ("5'6\"", [(66, "in")]),
        ("2 1/2 in", [(2.5, "in")]),
        ("30-40 cm", [(30, "cm"), (40, "cm")]),
        ("1 m (3.3 ft)", [(1, "m"), (3.3, "ft")]),
        ("12 m²", []),
        ("15 min", []),
        ("42", []),
        ("029 m", []),
    ],
)
def test_lengths_as_they_are_written(words, lengths):
    assert [(length.value, length.unit) for length in lengths_in(words)] == lengths


def test_without_the_extra_the_question_is_unfit(monkeypatch):
    monkeypatch.setattr(writing, "find_spec", lambda name: None)
    writing.ocr_weights.cache_clear()
    with pytest.raises(InputError, match=r'pip install "\.\[ocr\]"'):
        load_protocol("dimension_line").check(asking("quantity"))


def test_a_question_about_no_length_is_unfit():
    with pytest.raises(InputError, match="reads a length"):
        load_protocol("dimension_line").check(asking("quantity", text="How steep, in degrees?"))


@needs_ocr
@settings(max_examples=5)
@given(sizes, seeds, st.integers(1, 99_999), st.sampled_from(["mm", "cm", "m", "in", "ft"]))
@pytest.mark.slow
def test_a_length_comes_back(size, seed, hundredths, unit):
    answer = Quantity(value=hundredths / 100, unit=unit)
    assert round_trip("dimension_line", asking("quantity", size=size), answer, seed) == answer


def label(pen, words, place):
    pen.rectangle(
        np.add(pen.textbbox(place, words, font_size=28), (-8, -8, 8, 8)).tolist(), "white"
    )
    pen.text(place, words, "black", font_size=28)


def measured(*labels, line=True):
    def draw(pen):
        for points in ([100, 300, 460, 300], [100, 285, 100, 315], [460, 285, 460, 315]):
            if line:
                pen.line(points, MAGENTA, 5)
        for words, place in labels:
            label(pen, words, place)

    return draw


def read(draw, source=None):
    reading = read_sketch("dimension_line", asking("quantity"), draw, source)
    return reading.reason or f"{reading.answer.value} {reading.answer.unit}"


@needs_ocr
@pytest.mark.parametrize(
    ("draw", "found"),
    [
        (measured(("85 cm", (240, 285))), "85.0 cm"),
        (measured(("85 cm", (240, 245)), line=False), "nothing magenta"),
        (measured(("85", (240, 245))), "no number with a unit"),
        (measured(("85 cm", (240, 245)), ("2 m", (240, 335))), "conflict"),
        (measured(("85 cm", (500, 20))), "not written beside"),
    ],
)
@pytest.mark.slow
def test_a_value_needs_its_line_and_no_rival(draw, found):
    assert found in read(draw)


@needs_ocr
def test_the_sources_own_text_is_not_the_answer():
    source = sketched(scene(1, SIZE), lambda pen: label(pen, "30 cm", (130, 240)))
    assert "no number" in read(measured(), source)
    assert read(measured(("1.2 m", (300, 335))), source) == "1.2 m"


@needs_ocr
def test_a_label_may_run_up_its_line_in_the_lines_colour():
    upright = sketched(
        scene(1, SIZE[::-1]),
        lambda pen: [
            pen.line([60, 300, 340, 300], MAGENTA, 5),
            pen.text(
                (150, 255), "6.9 m", MAGENTA, font_size=34, stroke_width=2, stroke_fill="white"
            ),
        ],
    )
    source, drawn = (np.rot90(image).copy() for image in (scene(1, SIZE[::-1]), upright))
    reading = load_protocol("dimension_line").read(asking("quantity"), source, drawn)
    assert reading.answer == Quantity(value=6.9, unit="m")
