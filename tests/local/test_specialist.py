import json

import numpy as np
import pytest
from PIL import Image

import provise
from provise.core.answers import Box
from provise.models.local.perception import DepthModel, Detector, Segmenter
from provise.models.local.weights import Weights, loaded_once
from tests.support.packages import lettered, record, write_package

OWL = "google/owlvit-base-patch32"
SPECIALIST = f"local:specialist,detector={OWL}"


def test_the_eight_chairs_and_the_tasks_that_it_cannot_do(shared, caplog):
    tasks = ["counting", "orientation", "navigation"]
    run = provise.run(shared / "data/paper-examples", SPECIALIST, tasks=tasks)
    assert [(result["prediction"], result["outcome"]) for result in run.results] == [(8, "correct")]
    assert (list(run.summary["left_out"]), run.complete) == (tasks[1:], True)
    assert "leaves out: orientation" in caplog.text
    settings = json.loads((run.path / "run.json").read_text())["model"]["settings"]
    assert [name for name in settings if name.endswith("_revision")] == ["detector_revision"]


def test_places_relations_and_sizes_on_real_photos():
    from skimage import data

    statement = {"task": "relationship", "metadata": {"subj": "cat", "obj": "cup"}}
    left_half = {
        "answer": [[0.25, 0.5]],
        "evaluation": {"metric": "point_distance", "metric_config": {"threshold": 0.25}},
    }
    fields = [
        {"task": "grounding", "question": "Point to the cat.", **left_half},
        {"question": "The cat is to the left of the cup.", "answer": True, **statement},
        {"question": "The cat is right of the cup.", "answer": False, **statement},
        {
            "task": "size",
            "question": "Which is larger?",
            "choices": lettered("the spoon", "the cat"),
            "answer": "B",
        },
        {"question": "The cat is afraid of the cup.", "answer": False, **statement},
    ]
    records = [
        record(f"q{n}", input={"media": ["pair.png"]}, **each) for n, each in enumerate(fields)
    ]
    bench = write_package("bench", records)
    photos = [
        Image.fromarray(photo).resize((450, 300)) for photo in (data.chelsea(), data.coffee())
    ]
    Image.fromarray(np.hstack(photos)).save(bench / "pair.png")
    run = provise.run(bench, SPECIALIST, routes={"size": "size_bars"})
    assert [result["outcome"] for result in run.results] == ["correct"] * 4 + ["no_answer"]


def test_the_segmenter_encodes_an_image_once(monkeypatch):
    image = np.full((200, 300, 3), 230, np.uint8)
    image[50:150, 30:120], image[60:120, 180:270] = (150, 40, 30), (30, 60, 150)
    segmenter = loaded_once(Segmenter, Weights.find("facebook/sam-vit-base"), None)
    (first,) = segmenter.segment(image, [Box(x1=0.08, y1=0.22, x2=0.42, y2=0.78)])
    monkeypatch.setattr(segmenter._model, "get_image_embeddings", None)
    (second,) = segmenter.segment(image, [Box(x1=0.58, y1=0.27, x2=0.92, y2=0.63)])
    for mask, red in ((first, 150), (second, 30)):
        truth = image[..., 0] == red
        assert (mask & truth).sum() / (mask | truth).sum() > 0.9


def test_the_depth_map_is_the_models_with_near_bright(tiny_depth):
    run = provise.run("synth,per_task=1", f"local:specialist,depth={tiny_depth}", tasks="depth")
    source = np.asarray(Image.open(next((run.path / "images").iterdir())))
    metres = loaded_once(DepthModel, Weights.find(str(tiny_depth)), None).estimate(source)
    drawn = np.asarray(
        Image.open(run.path / run.results[0]["reply"]).convert("L").resize(metres.shape[::-1])
    )
    assert run.complete
    assert drawn[metres < metres.mean()].mean() > drawn[metres > metres.mean()].mean()


def test_owlv2s_padding_is_undone(tmp_path):
    """The default detector's own code, with random weights: only its geometry can be checked."""
    import transformers

    tiny = {
        "hidden_size": 8,
        "intermediate_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    vision = {"image_size": 64, "patch_size": 16, **tiny}
    model = transformers.Owlv2ForObjectDetection(
        transformers.Owlv2Config(text_config=tiny, vision_config=vision, projection_dim=8)
    )
    for weights in model.box_head.parameters():
        weights.data.zero_()  # Each box is then its own patch of the padded square.
    model.save_pretrained(tmp_path)
    images = transformers.Owlv2ImageProcessorPil(size={"height": 64, "width": 64})
    transformers.Owlv2Processor(
        images, transformers.AutoTokenizer.from_pretrained(OWL)
    ).save_pretrained(tmp_path)
    (found,) = Detector(Weights.find(str(tmp_path))).detect(
        np.zeros((50, 100, 3), np.uint8), ["x"], 0
    )
    top_left = min((each.box for each in found), key=lambda box: box.x1 + box.y1)
    assert top_left.plain() == pytest.approx([0.125, 0.25, 0.375, 0.75], abs=0.01)


def test_learned_likeness_reads_the_real_next_view(shared):
    examples = shared / "data/paper-examples"
    routes = {"navigation": "navigation_learned"}
    run = provise.run(examples, f"folder:{examples / 'drawn'}", tasks="navigation", routes=routes)
    assert run.overall == 100


def test_the_learned_protocol_is_certified_and_its_version_pins_it():
    from tests.builder.test_library import test_library_protocol
    from tests.golden.test_components import test_behaviour_changes_only_with_the_version

    test_library_protocol("navigation_learned")
    test_behaviour_changes_only_with_the_version("navigation_learned")
