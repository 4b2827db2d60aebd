"""The authors' CLIP readers, on a real CLIP with tiny random weights."""

import shutil
from pathlib import Path

import pytest
import torch
import transformers
from PIL import Image

import provise
from tests.support.artifacts import MAGENTA, graph, largest, op, outline, read, task, write_artifact
from tests.support.packages import lettered, record, write_package

WORDS = "cup", "a tall hat", "pen"


@pytest.fixture(scope="module")
def tiny_clip(tmp_path_factory, tiny_editor):
    torch.manual_seed(0)
    tokenizer = transformers.CLIPTokenizer.from_pretrained(tiny_editor / "tokenizer")
    small = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    config = transformers.CLIPConfig(
        text_config=small | {"vocab_size": len(tokenizer), "bos_token_id": 0, "eos_token_id": 1},
        vision_config=small | {"image_size": 32, "patch_size": 8},
        projection_dim=16,
    )
    folder = tmp_path_factory.mktemp("clip")
    transformers.CLIPModel(config).save_pretrained(folder)
    images = transformers.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)
    transformers.CLIPProcessor(images, tokenizer).save_pretrained(folder)
    return str(folder)


def test_a_view_is_matched_to_the_candidate_that_it_copies(tiny_clip):
    choices = [c | {"media": f"assets/{n}.png"} for n, c in enumerate(lettered("A", "B", "C"))]
    write_package("bench", [record(name, answer=name, choices=choices) for name in "ABC"])
    Path("drawn").mkdir()
    for number, name in enumerate("ABC"):
        shutil.copy(f"bench/assets/{number}.png", f"drawn/{name}.png")
    artifact = write_artifact({"counting": task("state_similarity", clip_model=tiny_clip)})
    assert provise.run("bench", "folder:drawn", protocols=artifact).overall == 100


@pytest.mark.parametrize("reading", ["paper", "ours"])
def test_a_crop_is_matched_to_the_words_that_clip_itself_prefers(tiny_clip, reading):
    def matched(margin):
        entry = graph(
            *largest("thing", MAGENTA),
            op("crop", "crop_around_component", "source", "thing", pad_x=0, pad_y=0),
            op("choice", "clip_match_choices", "crop", model=tiny_clip, min_margin=margin),
        )
        case = {"choices": lettered(*WORDS), "answer": "A"}, [outline(200, 200, MAGENTA)]
        return read(entry, [case], reading=reading)[0]["prediction"]

    found = matched(0)
    crop = Image.open("bench/assets/source.png").crop((150, 140, 251, 261))
    processor = transformers.CLIPProcessor.from_pretrained(tiny_clip)
    inputs = processor(text=list(WORDS), images=crop, padding=True, return_tensors="pt")
    logits = transformers.CLIPModel.from_pretrained(tiny_clip)(**inputs).logits_per_image
    assert (found, matched(2)) == ("ABC"[logits.argmax()], None)
