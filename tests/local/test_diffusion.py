import io
import json

import pytest
from PIL import Image

import provise
from provise.models.base import Request
from provise.models.specs import ModelSpec
from tests.support.packages import counting_package, record, write_package


def drawings(run):
    return [(run.path / result["reply"]).read_bytes() for result in run.results]


def test_an_editing_pipeline_is_seeded_for_each_sample(tiny_editor, monkeypatch, caplog):
    bench, model = (
        counting_package(size=2),
        f"diffusers:{tiny_editor},num_inference_steps=2,side=96",
    )
    first = provise.run(bench, model, repeats=2, out="first")
    assert (first.complete, first.summary["cost"]) == (True, 0)
    assert len(set(drawings(first))) == 4
    assert Image.open(io.BytesIO(drawings(first)[0])).size == (96, 96)
    assert "truncates these prompts" in caplog.text
    assert (
        len(json.loads((first.path / "run.json").read_text())["model"]["settings"]["revision"])
        == 40
    )
    monkeypatch.setenv("PROVISE_CACHE_DIR", "other")
    assert drawings(provise.run(bench, model, repeats=2, concurrency=3)) == drawings(first)
    assert drawings(provise.run(bench, f"{model},seed=1"))[0] != drawings(first)[0]


def test_text_to_image(tiny_editor):
    spec = f"diffusers:{tiny_editor.with_name('generate')},num_inference_steps=1,side=64"
    model = ModelSpec.parse(spec).open()
    model.connect()
    assert Image.open(io.BytesIO(model.send(Request("a fox")).image)).size == (64, 64)
    (result,) = provise.run(counting_package(size=1), spec).results
    assert (result["outcome"], "takes no input image" in result["reason"]) == ("error", True)


def test_what_a_pipeline_cannot_take_is_never_dropped_in_silence(tiny_editor):
    bench = write_package("bench", [record(input={"media": ["assets/0.png", "assets/1.png"]})])
    (result,) = provise.run(bench, f"diffusers:{tiny_editor}").results
    assert (result["outcome"], "takes one image" in result["reason"]) == ("error", True)
    with pytest.raises(provise.InputError, match="takes no true_cfg_scale"):
        provise.run(bench, f"diffusers:{tiny_editor},true_cfg_scale=4")
    with pytest.raises(provise.InputError, match="cannot be loaded"):
        provise.run(bench, "diffusers:./no/such/folder")
