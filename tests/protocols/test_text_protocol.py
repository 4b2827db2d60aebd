from pathlib import Path

import pytest

import provise
from tests.support.packages import lettered, record, write_package

POINT = {"answer": None, "evaluation": {"metric": "point_in_mask", "mask_path": "assets/mask.png"}}


@pytest.mark.parametrize("coordinates", ["fractions", "thousandths", "pixels"])
@pytest.mark.slow
def test_the_oracle_in_words_is_right_for_every_kind(coordinates):
    fields = [
        {"answer": "B", "choices": lettered("x", "y")},
        {"answer": False},
        {"answer": 0},
        {"answer": "1.25 m", "evaluation": {"metric": "qspatial_ratio"}},
        {"answer": "front left"},
        {"answer": 33.5, "evaluation": {"metric": "angle_error"}},
        {"answer": [0.1, 0.2, 0.6, 0.7], "answer_type": "bbox"},
        {"answer": [[0.1, 0.2], [0.6, 0.7]], "answer_type": "trajectory"},
        {"answer": None, "evaluation": {"metric": "mask_iou", "mask_path": "assets/mask.png"}},
        {"answer": [[0.1, 0.2, 0.3, 0.4], [0.5, 0.5, 0.9, 0.9]], "answer_type": "boxes"},
        {"answer": [], "answer_type": "boxes"},
        *({"answer": f"4.5 {unit}"} for unit in ("bar", "°C", "m2", "km/h", "%", "°", "mi", "s")),
        {"answer": "3 furlongs", "question": "How far is it, in furlongs?"},
        POINT,
    ]
    bench = write_package("bench", [record(f"q{n}", **each) for n, each in enumerate(fields)])
    run = provise.run(bench, "control:oracle", answer="text", coordinates=coordinates)
    assert [result["outcome"] for result in run.results] == ["correct"] * len(fields)
    assert provise.run(bench, "control:copy", answer="text").overall == 0


@pytest.mark.parametrize(
    ("coordinates", "stated", "outcome"),
    [("pixels", "320 wide and 240 high", "correct"), (None, "from 0 to 1 ", "no_answer")],
)
def test_pixels_count_only_where_they_were_asked_for(server, coordinates, stated, outcome):
    server.script = ["(160, 120)"]
    bench = write_package("bench", [record(**POINT)])
    (result,) = provise.run(bench, "anthropic:vlm", answer="text", coordinates=coordinates).results
    (call,) = server.calls
    assert (stated in call.prompt, result["outcome"]) == (True, outcome)
    assert ("transformations" in call.fields["messages"][0]["content"][0]) == bool(coordinates)


def test_a_vlm_is_shown_the_candidates_in_order(server):
    choices = [{"label": "AB"[n], "media": f"assets/{2 - n}.png"} for n in range(2)]
    provise.run(
        write_package("bench", [record(choices=choices, answer="A")]), "openai:vlm", answer="text"
    )
    (call,) = server.calls
    assert call.images == [Path(f"bench/assets/{n}.png").read_bytes() for n in (0, 2, 1)]
    assert "The last 2 images are the choices A, B" in call.prompt


def test_a_folder_of_text_replies():
    bench = write_package("bench", [record("a"), record("b", answer="2 m")])
    Path("said").mkdir()
    Path("said/a.txt").write_text("I count **three**.", encoding="utf-16")
    Path("said/b.txt").write_text("2")
    first, second = provise.run(bench, "folder:said", answer="text").results
    assert (first["outcome"], first["text"]) == ("correct", "I count **three**.")
    assert second["outcome"] == "incorrect"  # A length needs its unit.
