"""Each open generator of the paper, loaded and run through its real pipeline."""

import functools
import json

import diffusers
import pytest
import torch
from PIL import Image

import provise
from provise.models.base import Attachment, Request
from provise.models.specs import ModelSpec
from tests.local import tiny_generators
from tests.support.packages import record, scene, write_package

ONE_VIEW = ("QwenImageEditPipeline", "JoyImageEditPipeline")


class CalledError(Exception):
    pass


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    torch.manual_seed(0)
    return functools.cache(lambda kind: tiny_generators.save(kind, tmp_path_factory.mktemp(kind)))


def package(views):
    media = [f"assets/{n}.png" for n in range(views)]
    return write_package("bench", [record(input={"media": media})])


@pytest.mark.parametrize("kind", tiny_generators.PARTS)
def test_it_draws_from_every_view_that_it_can_take(saved, kind):
    bench = package(1 if kind in ONE_VIEW else 2)
    run = provise.run(bench, f"diffusers:{saved(kind)},num_inference_steps=1,side=112")
    (result,) = run.results
    assert run.complete, result["reason"]
    width, height = Image.open(run.path / result["reply"]).size
    assert width / height == pytest.approx(4 / 3, rel=0.05)


@pytest.fixture
def arguments_for(saved, monkeypatch):
    """What a pipeline is called with, at full size, which would take minutes to run."""

    def call(kind, settings="", views=1):
        pipeline, seen = getattr(diffusers, kind), {}

        @functools.wraps(pipeline.__call__)
        def note(self, **arguments):
            seen.update(arguments)
            raise CalledError

        monkeypatch.setattr(pipeline, "__call__", note)
        run = provise.run(package(views), f"diffusers:{saved(kind)}{settings}")
        assert "CalledError" in run.results[0]["reason"]
        return seen, json.loads((run.path / "run.json").read_text())["model"]["settings"]

    return call


@pytest.mark.parametrize(
    ("kind", "settings", "expected"),
    [
        ("QwenImageEditPipeline", "", {"negative_prompt": " "}),
        ("QwenImageEditPlusPipeline", "", {"negative_prompt": " ", "num_inference_steps": 40}),
        ("QwenImageEditPlusPipeline", ",true_cfg_scale=1", {"num_inference_steps": 40}),
        ("QwenImage21Pipeline", "", {}),
        ("QwenImage21Pipeline", ",true_cfg_scale=3", {"negative_prompt": " "}),
        ("Flux2KleinPipeline", "", {"num_inference_steps": 4, "guidance_scale": 1}),
        (
            "Flux2KleinPipeline",
            ",num_inference_steps=8",
            {"num_inference_steps": 8, "guidance_scale": 1},
        ),
    ],
)
def test_the_recommended_settings_are_used_and_recorded(arguments_for, kind, settings, expected):
    sent, recorded = arguments_for(kind, settings)
    names = ("negative_prompt", "num_inference_steps", "guidance_scale")
    assert {name: sent[name] for name in names if name in sent} == expected
    assert recorded.keys() >= expected.keys()


def test_qwens_guidance_is_really_on(saved):
    model = f"diffusers:{saved('QwenImageEditPlusPipeline')},num_inference_steps=1,side=112"
    runs = [provise.run(package(1), spec) for spec in (model, f"{model},true_cfg_scale=1")]
    guided, plain = ((run.path / run.results[0]["reply"]).read_bytes() for run in runs)
    assert guided != plain


def test_omnigen_is_told_of_each_view(arguments_for):
    sent, _ = arguments_for("OmniGenPipeline", ",image_guidance_scale=2", views=2)
    assert sent["prompt"].startswith("<img><|image_1|></img> <img><|image_2|></img> ")
    assert (len(sent["input_images"]), sent["img_guidance_scale"]) == (2, 2)
    assert sent["input_images"][0].size == (sent["width"], sent["height"]) == (1024, 768)


def test_no_source_is_cropped(arguments_for):
    sent, _ = arguments_for("Flux2KleinPipeline")
    assert sent["image"].width * sent["image"].height <= 1024 * 1024
    sent, _ = arguments_for("JoyImageEditPlusPipeline", views=2)
    sizer = diffusers.pipelines.joyimage.image_processor.JoyImageEditImageProcessor()
    for view in sent["images"]:
        assert sizer.get_default_height_width(view) == (sent["height"], sent["width"])
        assert view.size == (sent["width"], sent["height"])


@pytest.mark.parametrize("parts", [tiny_generators.qwen2_vl, tiny_generators.qwen3_vl])
def test_qwen_vl_loads_and_sees_an_image(parts):
    for part in parts().values():
        part.save_pretrained("vlm")
    model = ModelSpec.parse("hf:vlm,max_tokens=20").open()
    model.connect()
    picture = (Attachment.of(scene()),)
    reply = model.send(Request("Is it?", picture, "text", {"type": "boolean"}))
    assert reply.text in ("true", "false")
