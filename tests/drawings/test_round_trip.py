"""Painting an answer and parsing the picture returns the answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.core.answers import Boolean, Choice, Count, Mask, Points, Polyline
from provise.core.errors import InputError
from provise.vision.images import resize
from provise.vision.line_pieces import evenly
from tests.drawings.pictures import (
    DAMAGE,
    PHOTOS,
    QUESTIONS,
    answer,
    paint,
    photo,
    question,
    read,
    refusal,
    turned,
)


def any_answer(asked, rng):
    if asked.options:
        return Choice(label=str(rng.choice([option.label for option in asked.options])))
    x, y = rng.uniform(0.25, 0.75, 2)
    region = np.hypot(*(np.indices((90, 120)).T / (90, 120) - (x, y)).T) < 0.2
    return {
        "count": Count(value=int(rng.integers(25))),
        "boolean": Boolean(value=bool(rng.integers(2))),
        "points": Points(points=[(x, y)]),
        "polyline": Polyline(points=[(0.2, 0.3), (0.5, y), (0.85, x)]),
        "mask": Mask.of(region),
    }[asked.kind]


def assert_read_back(name, source, drawn, painted):
    reading = read(name, source, drawn)
    got, size = reading.answer, np.array(source.shape[1::-1])
    assert got is not None, reading.reason
    if painted.kind == "points":
        assert np.allclose(got.points, painted.points, atol=0.01)
    elif painted.kind == "polyline":
        assert np.allclose(got.points, evenly(painted.points * size, 20) / size, atol=0.03)
    elif painted.kind == "mask":
        pixels = resize(got.pixels().astype(np.uint8) * 255, painted.width, painted.height) > 127
        assert (pixels ^ painted.pixels()).sum() < 0.05 * painted.pixels().sum()
    else:
        assert got == painted


@pytest.mark.parametrize("name", QUESTIONS)
@settings(max_examples=6)
@given(seed=st.integers(0, 2**32))
@pytest.mark.slow
def test_any_answer_at_any_size_aspect_and_hue(name, seed):
    rng = np.random.default_rng(seed)
    side, aspect = np.exp(rng.uniform(np.log(60), np.log(1100))), np.exp(rng.uniform(-0.65, 0.65))
    source = photo(rng.choice(PHOTOS), int(side * aspect), int(side / aspect))
    source, painted = turned(source, int(rng.integers(360))), any_answer(QUESTIONS[name], rng)
    untouched = source.copy()
    assert_read_back(name, source, paint(name, source, painted, seed=seed), painted)
    assert (source == untouched).all()


@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.slow
def test_damage_changes_no_answer_and_makes_none(name):
    rng = np.random.default_rng(1)
    for damage in DAMAGE.values():
        source, painted = photo(rng.choice(PHOTOS)), any_answer(QUESTIONS[name], rng)
        assert_read_back(name, source, damage(paint(name, source, painted)), painted)
        assert refusal(name, source, damage(source))


@pytest.mark.parametrize("name", QUESTIONS)
def test_blank_and_unrelated_images_hold_no_answer(name):
    source = photo()
    for shade in (0, 128, 255):
        assert "blank" in refusal(name, source, np.full_like(source, shade))
    assert refusal(name, source, photo("astronaut.png"))


@pytest.mark.parametrize(
    ("name", "colour", "painted"),
    [
        ("counting", (0, 255, 0), Count(value=6)),
        ("counting", (255, 0, 255), Count(value=0)),
        ("grounding", (0, 255, 255), Points(points=[(0.3, 0.4)])),
        ("multihop", (255, 0, 255), Choice(label="A")),
        ("trajectory", (255, 0, 0), Polyline(points=[(0.2, 0.3), (0.8, 0.6)])),
    ],
)
def test_a_mark_on_scenery_of_exactly_its_colour(name, colour, painted):
    source = photo()
    source[:250, :300] = colour
    assert_read_back(name, source, paint(name, source, painted), painted)
    assert refusal(name, source, source)


def test_geometry_is_drawn_instead_of_being_invented():
    source, first, fits = photo(), Choice(label="A"), Boolean(value=True)
    bars = paint("size_bars", source, first, lengths=[1, 2, 2.2, 1.5])
    assert answer("size_bars", source, bars) == "C"
    wide = [[0.25, 0.4], [0.6, 0.4], [0.6, 0.6], [0.25, 0.6]]
    laid = paint("feasibility_footprint", source, fits, footprint=wide)
    assert answer("feasibility_footprint", source, laid) is False
    starred = paint("counting", source, Count(value=1), points=[[0.25, 0.75]])
    assert starred[270, 120].tolist() == [0, 255, 0]


def test_a_slot_that_does_not_exist_is_refused():
    with pytest.raises(InputError, match="from 1 to 12"):
        paint("prediction", photo(), Count(value=13), question("count"))
