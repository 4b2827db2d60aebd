import re
from pathlib import Path

import pytest
import yaml

from provise.core.errors import InputError
from provise.core.schema import validated
from provise.tools.genspace.geometry.measuring import measure
from provise.tools.genspace.geometry.scene import TypedScene
from provise.tools.genspace.geometry.task_types import RULES

FOX = {"name": "fox", "position": [0, 0, 3]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": " "}, "name`: give the object's class"),
        ({"position": [0, 0, -3]}, "position`: z must be positive"),
        ({"position": [0, 0, 0]}, "position`: z must be positive"),
        ({"position": [0, float("nan"), 3]}, "position.1`: .* finite"),
        ({"position": [0, 3]}, "position.2` is missing"),
        ({"facing": [0, 0, 0]}, "facing`: a zero vector"),
        ({"facing": "left"}, "facing`: give an azimuth"),
        ({"facing": float("inf")}, "facing`: give an azimuth"),
        ({"size": {"width": 0, "height": 1, "length": 1}}, "size.width`: .* greater"),
        ({"size": {"width": 1, "height": 1, "depth": 1}}, "size.length` is missing"),
        ({"box": [10, 20, 300, 400]}, "box`: give .* in 0-1"),
    ],
)
def test_a_bad_object_is_named_with_its_mend(fields, message):
    with pytest.raises(InputError, match=f"objects.0.{message}"):
        validated(TypedScene, {"objects": [FOX | fields]})


@pytest.mark.parametrize("camera", [{"fov": 0}, {"fov": 180}, {"pitch": 120}, {"aspect": 0}])
def test_an_impossible_camera_is_refused(camera):
    with pytest.raises(InputError, match=f"camera.{next(iter(camera))}"):
        validated(TypedScene, {"objects": [], "camera": camera})


def test_the_documented_scene_scores_as_documented_and_survives_json():
    page = (Path(__file__).parents[3] / "docs/genspace-rules.md").read_text(encoding="utf-8")
    scene = validated(TypedScene, yaml.safe_load(re.search(r"```yaml(.*?)```", page, re.DOTALL)[1]))
    assert TypedScene.model_validate_json(scene.model_dump_json()) == scene
    assert measure(RULES["t2i/10"], ["fox", "dog"], scene).score == 1
    assert measure(RULES["t2i/23"], ["fox", "dog"], scene).score == pytest.approx(0.5)
