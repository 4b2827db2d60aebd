"""A judge reads numbers and places too, so the fallback covers every kind of answer."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import provise
from provise.core.yaml_files import yaml_text
from tests.support.packages import record, scene, write_package
from tests.support.servers import verdict

BAR = 80  # Above and below the 240 rows, so the source is from 20% to 80% of the drawing's height.
BOX = {"x1": 20, "y1": 35, "x2": 60, "y2": 65}


def at(*places):
    return [{"x": x, "y": y} for x, y in places]


def judged(server, component, said, **fields):
    steps = [{"id": "image", "use": "edited"}, {"id": "scene", "use": "align"}]
    steps.append({"id": "answer", "use": component, "params": {"rule": "Read the green mark."}})
    own = {"name": "own", "prompt": "{{ question }} Use green.", "parser": {"steps": steps}}
    Path("own.yaml").write_text(yaml_text(own))
    Path("drawn").mkdir()
    marked = cv2.circle(scene(), (99, 99), 6, (0, 255, 0), cv2.FILLED)
    Image.fromarray(np.pad(marked, ((BAR, BAR), (0, 0), (0, 0)))).save("drawn/q1.png")
    server.respond = lambda call: verdict(said)
    bench = write_package("bench", [record(task="own", **fields)])
    run = provise.run(bench, "folder:drawn", routes={"own": "own.yaml"}, judge="openai:vlm,tries=1")
    return run.results[0]


@pytest.mark.parametrize(
    ("component", "said", "kind", "truth"),
    [
        ("judge_points", at((10, 26), (70, 50)), "points", [[0.1, 0.1], [0.7, 0.5]]),
        ("judge_path", at((90, 26), (10, 74)), "trajectory", [[0.9, 0.1], [0.1, 0.9]]),
        ("judge_box", BOX, "bbox", [0.2, 0.25, 0.6, 0.75]),
        ("judge_boxes", [BOX], "boxes", [[0.2, 0.25, 0.6, 0.75]]),
    ],
)
def test_places_are_carried_from_the_drawing_to_the_source(server, component, said, kind, truth):
    result = judged(server, component, said, answer=truth, answer_type=kind)
    assert result["outcome"] == "correct"
    assert result["prediction"] == pytest.approx(np.array(truth), abs=0.01)


def test_a_region(server):
    outline = at((40, 44), (60, 44), (60, 56), (40, 56))
    mask = {"metric": "mask_iou", "mask_path": "assets/mask.png"}
    assert judged(server, "judge_region", outline, answer=None, evaluation=mask)["score"] > 0.9


def test_a_quantity_is_given_in_the_unit_that_is_asked_for(server):
    asked = {"question": "How wide is it, in metres?", "answer": "1.5 m"}
    result = judged(server, "judge_quantity", {"value": 150, "unit": "cm"}, **asked)
    assert (result["outcome"], result["prediction"]) == ("correct", {"value": 1.5, "unit": "m"})
    assert "wide" not in server.calls[0].prompt


@pytest.mark.parametrize(
    ("said", "outcome"), [([], "no_answer"), (at((50, 3)), "no_answer"), (at((500, 50)), "error")]
)
def test_no_place_in_the_scene_is_no_answer_and_a_malformed_one_an_error(server, said, outcome):
    result = judged(server, "judge_points", said, answer=[0.5, 0.5], answer_type="points")
    assert result["outcome"] == outcome
