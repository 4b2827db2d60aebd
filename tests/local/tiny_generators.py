"""The paper's open generators, as their real pipelines with a few thousand random weights."""

import diffusers
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

WIDTH = 16
SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>"]
SPECIAL += ["<|image_pad|>", "<|video_pad|>"]
VOCABULARY = [*SPECIAL, *sorted(pre_tokenizers.ByteLevel.alphabet())]
TOKEN_IDS = {"vision_start_token_id": 3, "vision_end_token_id": 4}
TOKEN_IDS |= {"image_token_id": 5, "video_token_id": 6}
CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.content is string %}{{ m.content }}{% else %}{% for part in m.content %}"
    "{{ part.text or '<|vision_start|><|image_pad|><|vision_end|>' }}{% endfor %}{% endif %}"
    "<|im_end|>\n{% endfor %}"
)
TEXT = {
    "vocab_size": len(VOCABULARY),
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "bos_token_id": 0,
    "eos_token_id": 2,
}
ROPE = {"rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [1, 1, 2]}}
VISION = {"depth": 1, "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_heads": 2}
VISION |= {"out_hidden_size": WIDTH}
FEW_PIXELS = {"size": {"shortest_edge": 32 * 32, "longest_edge": 112 * 112}}
ONE_BLOCK = {"num_layers": 1, "attention_head_dim": WIDTH, "num_attention_heads": 1}
LATENTS = {"z_dim": 4, "latents_mean": [0.0] * 4, "latents_std": [1.0] * 4}
VIDEO_VAE = {"base_dim": 2, "num_res_blocks": 1, "dim_mult": [1, 1, 1, 1], **LATENTS}
IMAGE_VAE = {
    "down_block_types": ("DownEncoderBlock2D",) * 4,
    "up_block_types": ("UpDecoderBlock2D",) * 4,
    "block_out_channels": (2,) * 4,
    "layers_per_block": 1,
    "norm_num_groups": 1,
    "latent_channels": 4,
    "mid_block_add_attention": False,
}


def tokenizer():
    """A token for each byte."""
    inner = Tokenizer(models.BPE({token: n for n, token in enumerate(VOCABULARY)}, []))
    inner.pre_tokenizer, inner.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    inner.add_special_tokens(SPECIAL)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner,
        pad_token=SPECIAL[0],
        eos_token=SPECIAL[2],
        chat_template=CHAT_TEMPLATE,
    )


def qwen2_vl():
    config = transformers.Qwen2_5_VLConfig(
        text_config=TEXT | ROPE, vision_config=VISION | {"fullatt_block_indexes": [0]}, **TOKEN_IDS
    )
    processor = transformers.Qwen2VLProcessor(
        transformers.Qwen2VLImageProcessor(**FEW_PIXELS),
        tokenizer(),
        transformers.Qwen2VLVideoProcessor(),
        chat_template=CHAT_TEMPLATE,
    )
    model = transformers.Qwen2_5_VLForConditionalGeneration(config)
    return {"text_encoder": model, "processor": processor}


def qwen3_vl():
    config = transformers.Qwen3VLConfig(
        text_config=TEXT | ROPE | {"head_dim": 8},
        vision_config=VISION | {"deepstack_visual_indexes": [0], "num_position_embeddings": 16},
        **TOKEN_IDS,
    )
    processor = transformers.Qwen3VLProcessor(
        transformers.Qwen2VLImageProcessor(patch_size=16, **FEW_PIXELS),
        tokenizer(),
        transformers.Qwen3VLVideoProcessor(),
        chat_template=CHAT_TEMPLATE,
    )
    model = transformers.Qwen3VLForConditionalGeneration(config)
    return {"text_encoder": model, "processor": processor}


def qwen_editor():
    transformer = diffusers.QwenImageTransformer2DModel(
        in_channels=16,
        out_channels=4,
        joint_attention_dim=WIDTH,
        axes_dims_rope=(8, 4, 4),
        **ONE_BLOCK,
    )
    vae = diffusers.AutoencoderKLQwenImage(**VIDEO_VAE)
    return {"transformer": transformer, "vae": vae, "tokenizer": tokenizer(), **qwen2_vl()}


def qwen_21():
    transformer = diffusers.QwenImage21Transformer2DModel(
        in_channels=4, out_channels=4, context_in_dim=WIDTH, axes_dims_rope=(8, 4, 4), **ONE_BLOCK
    )
    vae = diffusers.AutoencoderKLQwenImage21(
        **VIDEO_VAE | {"dim_mult": [1] * 5, "base_dim": 4, "decoder_base_dim": 4}
    )
    return {"transformer": transformer, "vae": vae, **qwen3_vl()}


def joy(kind):
    transformer = kind(
        in_channels=4,
        hidden_size=WIDTH,
        num_attention_heads=1,
        text_dim=WIDTH,
        num_layers=1,
        rope_dim_list=[8, 4, 4],
    )
    vae = diffusers.AutoencoderKLWan(**VIDEO_VAE)
    return {"transformer": transformer, "vae": vae, "tokenizer": tokenizer(), **qwen3_vl()}


def klein():
    transformer = diffusers.Flux2Transformer2DModel(
        in_channels=16,
        num_single_layers=1,
        joint_attention_dim=3 * WIDTH,
        axes_dims_rope=(4, 4, 4, 4),
        guidance_embeds=False,
        **ONE_BLOCK,
    )
    text = transformers.Qwen3Config(**TEXT | {"num_hidden_layers": 27, "head_dim": 8})
    return {
        "transformer": transformer,
        "vae": diffusers.AutoencoderKLFlux2(**IMAGE_VAE),
        "text_encoder": transformers.Qwen3ForCausalLM(text),
        "tokenizer": tokenizer(),
        "is_distilled": True,
    }


def omnigen():
    transformer = diffusers.OmniGenTransformer2DModel(
        hidden_size=WIDTH,
        num_attention_heads=2,
        num_key_value_heads=2,
        intermediate_size=WIDTH,
        num_layers=1,
        pad_token_id=0,
        vocab_size=len(VOCABULARY),
        rope_scaling={"short_factor": [1.0] * 4, "long_factor": [1.0] * 4},
    )
    vae = diffusers.AutoencoderKL(**IMAGE_VAE)
    return {"transformer": transformer, "vae": vae, "tokenizer": tokenizer()}


PARTS = {
    "QwenImageEditPipeline": qwen_editor,
    "QwenImageEditPlusPipeline": qwen_editor,
    "QwenImage21Pipeline": qwen_21,
    "Flux2KleinPipeline": klein,
    "OmniGenPipeline": omnigen,
    "JoyImageEditPipeline": lambda: joy(diffusers.JoyImageEditTransformer3DModel),
    "JoyImageEditPlusPipeline": lambda: joy(diffusers.JoyImageEditPlusTransformer3DModel),
}


def save(kind, folder):
    scheduler = diffusers.FlowMatchEulerDiscreteScheduler()
    getattr(diffusers, kind)(scheduler=scheduler, **PARTS[kind]()).save_pretrained(folder)
    return folder
