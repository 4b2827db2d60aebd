import re
from pathlib import Path

import pytest

from provise.core.errors import InputError
from provise.tools.genspace.benchmark import genspace
from provise.tools.genspace.geometry.task_types import RULES
from tests.support.pictures import blank, save
from tests.support.rendering import obeyed


def says(key):
    return RULES[key].instruction(obeyed(key).names)


def test_every_task_has_wording_of_its_own():
    assert len({says(key) for key in RULES}) == 72
    assert all(re.fullmatch(r"[A-Z][^{}]+\.", says(key)) for key in RULES)


VIEWS = ("at its front", "at its back", "own left side", "own right side")
TURNS = ("faces the camera", "faces away", "faces the left", "faces the right")
PAIRS = ("the same way", "opposite ways", "face to face", "back to back")
AROUND = ("in front of the fox", "behind the fox", "left of the fox", "right of the fox")


def back_last(four):
    return four[0], four[2], four[3], four[1]


STATED = [
    *(*VIEWS, *TURNS, *PAIRS, *AROUND),
    *("the fox closer", "the fox farther", "the fox to the left", "the fox to the right"),
    *("0.5 metres apart", "1 metre apart", "1.5 metres apart", "2 metres apart"),
    *("1 metre away", "2 metres away", "3 metres away", "4 metres away"),
    *("20% larger in volume", "0.2 metres taller", "0.5 metres longer", "0.3 metres wider"),
    *(*back_last(VIEWS), *back_last(VIEWS), *back_last(TURNS), *PAIRS, *back_last(AROUND)),
    *("closer to the camera than the fox", "left of the fox", "right of the fox", "is farther"),
    *("fox 1 metre closer", "fox 1 metre farther", "1 metre to the left", "1 metre to the right"),
    *(f"camera 1 metre {way}" for way in ("forward", "to the left", "to the right", "backward")),
    *("20% larger in volume", "0.2 metres taller", "0.5 metres longer", "0.4 metres wider"),
    *VIEWS,
]


@pytest.mark.parametrize(("key", "words"), list(zip(RULES, STATED, strict=True)))
def test_the_wording_states_what_is_checked(key, words):
    assert words in says(key)


def test_a_group_is_seen_around_the_first_of_two_or_the_last_of_three():
    assert "front of the fox" in RULES["imageedit_CR/0"].instruction(["fox", "dog"])
    assert "front of the cat" in RULES["imageedit_CR/0"].instruction(["fox", "dog", "cat"])


@pytest.mark.parametrize(
    "phrase",
    [
        *("an owl", "an Apple", "an umbrella", "an urn", "an hourglass", "an SUV", "an x-ray"),
        *("a unicorn", "a ukulele", "a ewe", "a horse", "a TV", "a UFO", "a fox", "an 8-ball"),
        *("a {b} {0} %s", "a pair of skis"),
    ],
)
def test_a_name_is_plain_text_with_the_right_article(phrase):
    assert f"of {phrase}," in RULES["t2i/24"].instruction([phrase.partition(" ")[2]])


def test_a_plural_object_is_a_pair():
    text = RULES["t2i/29"].instruction(["scissors"] * 2)
    assert "a pair of scissors and a second pair of scissors" in text


def test_a_size_comparison_takes_one_class():
    with pytest.raises(InputError, match="one class"):
        RULES["t2i/29"].instruction(["fox", "dog"])


@pytest.mark.parametrize(
    ("key", "count"),
    [("t2i/8", 0), ("imageedit/0", 1), ("imageedit/8", 1), ("imageedit_CR/1", 3)],
)
def test_what_an_original_shows(key, count):
    listed = ["vase", "lamp", "stool"]
    save("photos/a.png", blank()).with_suffix(".txt").write_text(", ".join(listed))
    samples = genspace(per_task=4, sources=Path("photos")).samples
    (names,) = (each.metadata["objects"] for each in samples if each.metadata["rule"] == key)
    assert [name for name in names if name in listed] == names[:count] == listed[:count]
