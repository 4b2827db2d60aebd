import pytest

from provise.core.errors import InputError
from tests.drawings.pictures import protocol, question

THINGS = ["the cup", "the cat"]


@pytest.mark.parametrize(
    ("name", "asked", "reason"),
    [
        ("multihop", question("choice", "pqrst"), "at most 4 choices"),
        ("navigation", question("choice", "pq"), "an image for each choice"),
        ("prediction", question("choice", ["1", "13"]), "1 to 12"),
        ("depth", question("choice", "AB", coordinates=[[0.1, 0.2]]), "list of 2 points"),
        ("depth", question("choice", "AB", coordinates=[[0.1, 0.2], [0.3]]), "list of 2 points"),
        ("trajectory", question("polyline", start_point=[320, 240]), "in 0–1"),
        ("trajectory", question("polyline", start_point="left"), "a point"),
        ("trajectory", question("polyline", start_point={"x": 0.1}), "a point"),
        ("trajectory", question("polyline", start_point=["0.1", "0.2"]), "a point"),
        ("trajectory", question("polyline", start_point=[[0.1, 0.2]]), "a point"),
        ("feasibility_footprint", question("boolean", space=[[0, 0], [1, 1]]), "at least 3"),
        ("size_bars", question("choice", THINGS, "Which is red?"), "hint `compare`"),
        ("size_bars", question("choice", THINGS, "Which is not larger?"), "hint `compare`"),
        ("size_bars", question("choice", THINGS, "Is it larger or smaller?"), "hint `compare`"),
        ("size_bars", question("choice", THINGS, compare="big"), "smallest or largest"),
        ("size_bars", question("choice", [*THINGS, "the same size"]), "a thing to compare"),
    ],
)
def test_an_unfit_question_is_refused_before_any_image(name, asked, reason):
    with pytest.raises(InputError, match=reason):
        protocol(name).check(asked)
