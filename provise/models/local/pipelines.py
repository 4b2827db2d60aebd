"""How each family of diffusers pipelines is to be called, where its signature does not say."""

import inspect
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from PIL import Image

from provise.core.errors import InputError
from provise.models.base import ProviderError

Size = tuple[int, int]
_EDGE_STEP = 32  # A multiple of every common autoencoder's stride, times its patch size.
_USUAL_SIDE = 1024
_IMAGE_PARAMETERS = ("image", "images", "input_images")
# These take a list of images as several views. To the others, a list is a batch.
_TAKES_VIEWS = re.compile("EditPlus|Flux2|OmniGen|QwenImage21|GlmImage|ZImageOmni|BriaFiboEdit")
_OTHER_NAMES = {"image_guidance_scale": "img_guidance_scale"}  # OmniGen's.


def recommended(kind: str, config: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a model's makers use, where its pipeline's defaults differ from them."""
    settings: dict[str, Any] = {}
    if kind == "QwenImageEditPlusPipeline":
        settings["num_inference_steps"] = 40
    if kind == "Flux2KleinPipeline" and config.get("is_distilled"):
        settings |= {"num_inference_steps": 4, "guidance_scale": 1.0}
    guided_by_default = kind.startswith("QwenImage") and not kind.startswith("QwenImage21")
    scale = given.get("true_cfg_scale")
    if guided_by_default if scale is None else scale > 1:
        settings["negative_prompt"] = " "  # Without one, `true_cfg_scale` has no effect.
    return {name: value for name, value in settings.items() if name not in given}


def recommended_for_name(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The same for a server, which is told only the model's name on the Hub."""
    if not (found := re.search(r"Qwen-Image-Edit(-\d{4})?$", name)):
        return {}
    kind = "QwenImageEditPlusPipeline" if found[1] else "QwenImageEditPipeline"
    scale = {} if "true_cfg_scale" in given else {"true_cfg_scale": 4.0}  # The pipeline's default.
    return scale | recommended(kind, {}, given)


def takes_views(kind: str) -> bool:
    return bool(_TAKES_VIEWS.search(kind))


class PipelineCall:
    """Turns a prompt and its images into the arguments of one loaded pipeline."""

    def __init__(self, pipeline: Any, given: Mapping[str, Any], side: int | None) -> None:
        self._pipeline, self._side, self.kind = pipeline, side, type(pipeline).__name__
        self._takes = inspect.signature(pipeline.__call__).parameters
        config = getattr(pipeline, "config", {})
        self._options = {
            self._parameter_for(name): value
            for name, value in {**recommended(self.kind, config, given), **given}.items()
        }
        if config.get("sample_sigmas") and "num_inference_steps" in given:
            raise InputError("this model has a fixed schedule. Leave num_inference_steps out.")

    def _parameter_for(self, setting: str) -> str:
        for name in (setting, _OTHER_NAMES.get(setting)):
            if name and name in self._takes:
                return name
        raise InputError(f"{self.kind} takes no {setting}. Leave that setting out.")

    def arguments(self, prompt: str, images: Sequence[Image.Image]) -> dict[str, Any]:
        size = self._size(images[0].size if images else None)
        arguments = {"prompt": prompt, **self._options}
        if size and "width" in self._takes:
            arguments["width"], arguments["height"] = size
        if "ChronoEdit" in self.kind:
            arguments["output_type"] = "pil"
        if self._side and "output_resolution" in self._takes:  # The size of the inputs too.
            arguments["output_resolution"] = self._side
        if not (images and size):
            return arguments
        # Drawing without a view that the question needs would be scored as the model's failure.
        if not (name := next((name for name in _IMAGE_PARAMETERS if name in self._takes), None)):
            problem = f"{self.kind} takes no input image. Name an editing pipeline."
            raise ProviderError(problem, "every_request")
        if len(images) > 1 and not takes_views(self.kind):
            problem = f"{self.kind} takes one image, and the question has several. Use --task."
            raise ProviderError(problem, "this_request")
        if "OmniGen" in self.kind:
            tags = "".join(f"<img><|image_{n + 1}|></img> " for n in range(len(images)))
            arguments["prompt"] = tags + prompt
            arguments["max_input_image_size"] = max(*size, self._side or _USUAL_SIDE)
        sizes = [self._bucket(images[0].size) or size]
        sizes += [self._bucket(view.size) or view.size for view in images[1:]]
        views = [v.resize(s, Image.Resampling.LANCZOS) for v, s in zip(images, sizes, strict=True)]
        alone = name == "image" and len(views) == 1 and "GlmImage" not in self.kind
        return arguments | {name: views[0] if alone else views}

    def _size(self, source: Size | None) -> Size | None:
        """The source's aspect, at the area that `side` sets or that the network was made for."""
        side = self._side
        if not side and hasattr(self._pipeline, "unet"):
            side = self._pipeline.unet.config.sample_size * self._pipeline.vae_scale_factor
        if not side and (source is None or self._bucket(source)):
            return source and self._bucket(source)
        stretch = math.sqrt(source[0] / source[1]) if source else 1
        if not side and "OmniGen" in self.kind:  # It was made for images no longer than that.
            side = round(_USUAL_SIDE / max(stretch, 1 / stretch))
        # FLUX.2 would shrink and crop an input of over a megapixel.
        whole = math.floor if "Flux2" in self.kind else round
        across, down = (
            max(1, whole((side or _USUAL_SIDE) * k / _EDGE_STEP)) for k in (stretch, 1 / stretch)
        )
        return across * _EDGE_STEP, down * _EDGE_STEP

    def _bucket(self, size: Size) -> Size | None:
        """JoyImage crops an input to the nearest of its own sizes, which would move the answer."""
        if not self.kind.startswith("JoyImage"):
            return None
        sizer = getattr(self._pipeline, "vae_image_processor", None)
        height, width = (sizer or self._pipeline.image_processor).get_default_height_width(
            None, height=size[1], width=size[0]
        )
        return width, height

    def cuts(self, prompt: str) -> bool:
        """Whether even its most patient text encoder stops short of the prompt's end."""
        parts = self._pipeline.components.items()
        tokenizers = [getattr(p, "tokenizer", p) for n, p in parts if "tokenizer" in n and p]
        # FLUX.2 cuts a prompt shorter than its tokenizer would.
        limit = self._takes["max_sequence_length"].default if "Flux2" in self.kind else math.inf
        return bool(tokenizers) and all(
            len(each(prompt, verbose=False)["input_ids"]) > min(each.model_max_length, limit)
            for each in tokenizers
        )
