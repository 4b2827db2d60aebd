"""Tests of real local models and of Ray, run by `make test-local`. They download small models."""

import json
import string

import pytest


@pytest.fixture(autouse=True)
def without_the_local_extra():
    """Here it is wanted."""


@pytest.fixture(scope="session")
def tiny_editor(tmp_path_factory):
    """A real InstructPix2Pix pipeline, with a few thousand random weights."""
    import diffusers
    import torch
    import transformers

    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("editor")
    letters = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase)]
    vocab = {token: n for n, token in enumerate(["<|startoftext|>", "<|endoftext|>", *letters])}
    (folder / "vocab.json").write_text(json.dumps(vocab))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    text = transformers.CLIPTextConfig(
        vocab_size=len(vocab),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        bos_token_id=0,
        eos_token_id=1,
    )
    small = {"block_out_channels": (8, 8), "layers_per_block": 1, "norm_num_groups": 4}

    def unet(channels):
        return diffusers.UNet2DConditionModel(
            sample_size=16,
            in_channels=channels,
            down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
            up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
            cross_attention_dim=8,
            attention_head_dim=2,
            **small,
        )

    parts = {
        "vae": diffusers.AutoencoderKL(
            down_block_types=("DownEncoderBlock2D",) * 2,
            up_block_types=("UpDecoderBlock2D",) * 2,
            **small,
        ),
        "text_encoder": transformers.CLIPTextModel(text),
        "tokenizer": transformers.CLIPTokenizer.from_pretrained(folder, model_max_length=77),
        "scheduler": diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        "safety_checker": None,
        "feature_extractor": None,
        "requires_safety_checker": False,
    }
    editor = diffusers.StableDiffusionInstructPix2PixPipeline(unet=unet(8), **parts)
    editor.save_pretrained(folder / "edit")
    diffusers.StableDiffusionPipeline(unet=unet(4), **parts).save_pretrained(folder / "generate")
    return folder / "edit"


@pytest.fixture(scope="session")
def tiny_depth(tmp_path_factory):
    """A real Depth Anything, with random weights."""
    import torch
    import transformers

    torch.manual_seed(0)
    backbone = transformers.Dinov2Config(
        hidden_size=8,
        num_hidden_layers=2,
        num_attention_heads=2,
        out_indices=[1, 2],
        reshape_hidden_states=False,
    )
    config = transformers.DepthAnythingConfig(
        backbone_config=backbone,
        reassemble_hidden_size=8,
        neck_hidden_sizes=[4, 4],
        reassemble_factors=[2, 1],
        fusion_hidden_size=4,
        head_hidden_size=4,
        initializer_range=0.5,
        depth_estimation_type="metric",
    )
    folder = tmp_path_factory.mktemp("depth")
    transformers.DepthAnythingForDepthEstimation(config).save_pretrained(folder)
    transformers.DPTImageProcessorPil(size={"height": 56, "width": 56}).save_pretrained(folder)
    return folder
