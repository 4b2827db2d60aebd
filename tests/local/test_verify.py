"""The verification tools with real networks. The VLM is too small to be right, so only its form
is checked."""

import json
import shutil
from pathlib import Path

import pytest
from skimage import data

import provise
from provise.core.yaml_files import read_yaml
from provise.vision.images import shrink
from tests.golden import fingerprints as golden
from tests.support.damaged import LEVELS, damaged
from tests.support.packages import scene
from tests.support.pictures import save, write_rows

OWL, VLM = "google/owlvit-base-patch32", "hf:HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture
def bathroom(shared):
    """The sink is to the left of the toilet."""
    return str(shared / "data/coco/images/000000403385.jpg")


def test_the_detector_and_segmenter_score_left_and_right(bathroom):
    asked = [
        ("t2i/18", "sink, toilet"),
        ("t2i/19", "sink, toilet"),
        ("t2i/19", "toilet, sink"),
        ("t2i/18", "giraffe, toilet"),
        ("t2i/16", "sink, toilet"),
    ]
    rows = [{"id": n, "image": bathroom, "rule": r, "objects": o} for n, (r, o) in enumerate(asked)]
    perception = f"local,detector={OWL},depth=none"
    run = provise.verify("genspace", write_rows("t.jsonl", rows), perception=perception)
    outcomes = [entry["outcome"] for entry in sorted(run.images, key=lambda entry: entry["id"])]
    assert outcomes == ["correct", "incorrect", "correct", "no_answer", "unscored"]
    params = read_yaml(run.path / "protocols/egocentric.yaml")["parser"]["steps"][1]["params"]
    assert len(params["segmenter"].partition("@")[2]) == 40


def test_depth_must_be_in_metres(bathroom, tiny_depth):
    table = write_rows("t.jsonl", [{"image": bathroom, "rule": "t2i/25", "objects": "toilet"}])
    perception = f"local,detector={OWL},segmenter=none,depth="
    assert (
        provise.verify("genspace", table, perception=f"{perception}{tiny_depth}").overall
        is not None
    )
    config = Path(shutil.copytree(tiny_depth, "relative"), "config.json")
    relative = json.loads(config.read_text()) | {"depth_estimation_type": "relative"}
    config.write_text(json.dumps(relative))
    with pytest.raises(provise.InputError, match="gives no metres"):
        provise.verify("genspace", table, perception=f"{perception}relative")


def test_a_small_vlm_judges_genspace_and_a_cropped_person():
    photo = save("t2i/4/0.png", shrink(data.astronaut(), 384))
    photo.with_suffix(".txt").write_text("<astronaut>")
    (judged,) = provise.verify("genspace", "t2i", judge=VLM).results
    (rated,) = provise.verify("aghi-qa", photo, judge=VLM, crop=f"local,detector={OWL}").results
    for result in (judged, rated):
        assert (result["outcome"] != "error", result["verdicts"][0]["model"]) == (True, VLM)
    assert rated["findings"]["cropped"]


def test_a_scorer_is_fitted_on_learned_features():
    rows = [
        {
            "image": str(save(f"{n}-{level}.png", damaged(scene(n), "blur", level))),
            "mos_quality": -level,
        }
        for n in range(3)
        for level in LEVELS
    ]
    provise.fit("aghi-qa", write_rows("t.jsonl", rows), out="s.yaml", features="learned")
    head = read_yaml(Path("s.yaml"))["parser"]["steps"][-2]["params"]["heads"]["quality"]
    assert head["weights"]["learned_767"] != 0
    files = [save(f"new-{level}.png", damaged(scene(9), "blur", level)) for level in (0, 4)]
    sharp, blurred = provise.verify("aghi-qa", *files, scorer="s.yaml").images
    assert sharp["quality"] > blurred["quality"] + 1


def test_one_subjects_images_start_from_the_same_noise(tiny_editor):
    model = f"diffusers:{tiny_editor.with_name('generate')},num_inference_steps=1,side=64"
    run = provise.run("vtl,per_task=2", model, tasks=["plain", "left"])
    replies = [
        json.loads((run.path / e["reply"]).with_suffix(".json").read_text()) for e in run.images
    ]
    first, second, first_pushed, second_pushed = (r["reply"]["details"]["seed"] for r in replies)
    assert first == first_pushed != second == second_pushed
    other = provise.run("vtl,per_task=1,seed=1", model, tasks="plain")
    drawings = ((each.path / each.images[0]["reply"]).read_bytes() for each in (run, other))
    assert (len(set(drawings)), run.summary["seeded"]) == (2, True)


@pytest.mark.parametrize("name", ["genspace_perception", "person_learned"])
def test_learned_components_behave_as_recorded(name):
    case = golden.recorded_cases(golden.DATA)[name]
    assert not golden.unversioned_changes(case, golden.fingerprints(case, golden.DATA))
