import numpy as np
import pytest

from provise.core.answers import Choice
from provise.core.samples import Option
from provise.vision.images import encode, inspect_image
from tests.drawings.pictures import DAMAGE, answer, paint, photo, question, redrawn, refusal, zoomed

SCENE = photo(width=740, height=500)


def view(x, y):
    return SCENE[y : y + 300, x : x + 400].copy()


SOURCE = view(170, 100)


def among(folder, views):
    options = []
    for label, image in zip("ABCD", views, strict=False):
        (folder / f"{label}.png").write_bytes(encode(image))
        options.append(
            Option(label=label, text=label, image=inspect_image(folder / f"{label}.png"))
        )
    return question("choice").model_copy(update={"options": tuple(options)})


@pytest.fixture
def asked(tmp_path):
    return among(tmp_path, [view(90, 100), view(250, 100), zoomed(SOURCE, 1.3), view(170, 190)])


@pytest.mark.parametrize("label", "ABCD")
def test_views_of_one_scene_are_told_apart(asked, label):
    drawn = paint("navigation", SOURCE, Choice(label=label), asked)
    for damage in (np.copy, redrawn, DAMAGE["bars"], DAMAGE["cast"]):
        assert answer("navigation", SOURCE, damage(drawn), asked) == label


def test_no_new_view_is_no_answer(asked):
    for kept in (SOURCE, DAMAGE["stretch"](SOURCE), zoomed(SOURCE, 1.03), redrawn(SOURCE, 6)):
        assert "not a new view" in refusal("navigation", SOURCE, kept, asked)
    assert "blank" in refusal("navigation", SOURCE, np.zeros_like(SOURCE), asked)
    assert "none of" in refusal("navigation", SOURCE, photo("chelsea.png"), asked)


def test_twin_candidates_are_a_tie(tmp_path):
    asked = among(tmp_path, [view(0, 0), view(0, 0)])
    assert "equally like" in refusal("navigation", SOURCE, view(0, 0), asked)
