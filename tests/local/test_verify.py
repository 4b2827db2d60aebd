"""The verification tools with real networks. The VLM is too small to be right, so only its form
is checked."""

import json
import shutil
from pathlib import Path

import pytest
from skimage import data

import provise
from provise.core.yaml_files import read_yaml
from provise.vision.images import load, shrink
from tests.golden import fingerprints as golden
from tests.support.damaged import LEVELS, damaged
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
    with pytest.raises(provise.InputError, match="does not give depth in metres"):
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
    photos = {"an astronaut": data.astronaut(), "a cat": data.chelsea()}
    rows = [
        {"image": str(save(f"{prompt}-{level}.png", damaged(photo, "blur", level)))}
        | {"prompt": "a cat", "mos_quality": -level, "mos_correspondence": int(prompt == "a cat")}
        for prompt, photo in photos.items()
        for level in LEVELS
    ]
    assert (
        provise.fit("aghi-qa", write_rows("t.jsonl", rows), out="s.yaml")["features"] == "learned"
    )
    files = [save(f"new-{level}.png", damaged(data.coffee(), "blur", level)) for level in (0, 4)]
    files[0].with_suffix(".txt").write_text("a cup")
    sharp, blurred = provise.verify("aghi-qa", *files, scorer="s.yaml").images
    assert sharp["quality"] > blurred["quality"]
    assert (sharp["correspondence"] is None, blurred["correspondence"]) == (False, None)


def test_a_profile_and_its_mirror_image_face_opposite_ways(shared):
    profile = load(shared / "data/generated/genspace/imageedit_unedit/4/0.png")
    rows = [
        {"image": str(save(f"{n}.png", image)), "rule": "t2i/2", "objects": "man"}
        for n, image in enumerate((profile, profile[:, ::-1]))
    ]
    table, perception = write_rows("t.jsonl", rows), "local,segmenter=none,depth=none"
    run = provise.verify("genspace", table, perception=perception)
    assert [entry["score"] for entry in run.images] == [100, 0]


@pytest.mark.parametrize(("sureness", "outcome"), [(9, "correct"), (-9, "unscored")])
def test_a_checkpoint_in_the_layout_of_orient_anything_runs(sureness, outcome):
    """Random weights, with a bias towards 90 degrees. It shows nothing about the real model."""
    import torch
    from torch import nn
    from transformers import Dinov2Config, Dinov2Model

    outputs = 360 + 180 + 180 + 2
    config = Dinov2Config(hidden_size=64, num_hidden_layers=1, num_attention_heads=1, image_size=56)
    head = {
        "net1": nn.Sequential(nn.Linear(64, outputs), nn.BatchNorm1d(outputs)),
        "net2": nn.Sequential(nn.Linear(outputs, outputs), nn.BatchNorm1d(outputs)),
    }
    head["net2"][1].bias.data[[90, -2]] = torch.tensor([9.0, sureness])
    whole = nn.ModuleDict({"dinov2": Dinov2Model(config), "down_sampler": nn.ModuleDict(head)})
    torch.save(whole.state_dict(), "random.pt")
    row = {"image": str(save("a.png", data.chelsea())), "rule": "t2i/2", "objects": "cat"}
    perception = "local,segmenter=none,depth=none,facing=random.pt"
    run = provise.verify("genspace", write_rows("t.jsonl", [row]), perception=perception)
    assert run.images[0]["outcome"] == outcome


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


@pytest.mark.parametrize(
    "name", ["genspace_perception", "genspace_facing", "person_learned", "person_matched"]
)
def test_learned_components_behave_as_recorded(name):
    case = golden.recorded_cases(golden.DATA)[name]
    assert not golden.unversioned_changes(case, golden.fingerprints(case, golden.DATA))
