"""A diffusers pipeline on this machine, for editing or for text to image."""

import inspect
import logging
from collections.abc import Mapping
from threading import Lock
from typing import Annotated, Any

import numpy as np
from PIL import Image
from pydantic import Field, PositiveInt

from provise.core.errors import InputError
from provise.core.hashing import digest, stable_seed
from provise.core.replies import Reply
from provise.models.base import Model, ProviderError, Request, provider
from provise.models.hf import Precision
from provise.models.local.weights import (
    Weights,
    loaded_once,
    pick_device,
    pick_dtype,
    require_local,
)
from provise.vision.images import decode, encode

log = logging.getLogger(__name__)
_PASSED_ON = (
    "num_inference_steps",
    "guidance_scale",
    "image_guidance_scale",
    "true_cfg_scale",
    "strength",
    "negative_prompt",
)
_EDGE_STEP = 32  # A multiple of every common autoencoder's stride, times its patch size.
# These take a list of images as several views. To the others, a list is a batch.
_TAKES_VIEWS = ("EditPlus", "Flux2", "OmniGen")


def _load(weights: Weights, device: str, dtype: str | None, offload: bool) -> tuple[Any, Lock]:
    from diffusers import DiffusionPipeline

    pipeline = weights.load(DiffusionPipeline, dtype=pick_dtype(device, dtype))
    pipeline.set_progress_bar_config(disable=True)
    if offload:
        pipeline.enable_model_cpu_offload(device=device)
    return pipeline if offload else pipeline.to(device), Lock()


class Diffusion(Model):
    gives = ("image",)
    free = True
    concurrency = 1

    def __init__(self, weights: Weights, settings: Mapping[str, Any]) -> None:
        self._weights, self._settings = weights, settings
        self._options = {name: settings[name] for name in _PASSED_ON if settings[name] is not None}
        self.context = {"revision": weights.revision}
        self._warned = False

    def connect(self) -> None:
        device, settings = pick_device(self._settings["device"]), self._settings
        self._pipeline, self._lock = loaded_once(
            _load, self._weights, device, settings["dtype"], settings["offload"]
        )
        self._kind = type(self._pipeline).__name__
        self._takes = inspect.signature(self._pipeline.__call__).parameters.keys()
        for name in self._options.keys() - self._takes:
            raise InputError(f"{self._kind} takes no {name}. Leave that setting out.")

    def _size(self, request: Request) -> tuple[int, int] | None:
        """The source's aspect, at the area that `side` sets or that the network was made for."""
        side = self._settings["side"]
        if not side and hasattr(self._pipeline, "unet"):
            side = self._pipeline.unet.config.sample_size * self._pipeline.vae_scale_factor
        if not side and not request.images:
            return None
        stretch = (
            np.sqrt(request.images[0].width / request.images[0].height) if request.images else 1
        )
        width, height = (
            max(1, round((side or 1024) * k / _EDGE_STEP)) for k in (stretch, 1 / stretch)
        )
        return width * _EDGE_STEP, height * _EDGE_STEP

    def _arguments(self, request: Request) -> dict[str, Any]:
        arguments, size = dict(self._options), self._size(request)
        if size and "width" in self._takes:
            arguments["width"], arguments["height"] = size
        if not request.images:
            return arguments
        # Drawing without a view that the question needs would be scored as the model's failure.
        if "image" not in self._takes:
            problem = f"{self._kind} takes no input image. Name an editing pipeline."
            raise ProviderError(problem, "every_request")
        if len(request.images) > 1 and not any(word in self._kind for word in _TAKES_VIEWS):
            problem = f"{self._kind} takes one image, and the question has several. Use --task."
            raise ProviderError(problem, "this_request")
        first, *others = (Image.fromarray(decode(image.read())) for image in request.images)
        first = first.resize(size or first.size, Image.Resampling.LANCZOS)
        return arguments | {"image": [first, *others] if others else first}

    def variant(self, request: Request) -> str | None:
        return None if request.seed is None else digest(request.seed)

    def send(self, request: Request) -> Reply:
        import torch

        # From the request alone, and drawn on the CPU, so that all workers get the same noise.
        images = [image.digest for image in request.images]
        noise = (request.prompt, images) if request.seed is None else (request.seed,)
        seed = stable_seed(self._settings["seed"], *noise, request.repeat) % 2**63
        arguments, generator = self._arguments(request), torch.Generator().manual_seed(seed)
        with self._lock:
            output = self._pipeline(prompt=request.prompt, generator=generator, **arguments)
            details = {"seed": seed, "prompt_cut_short": self._cuts(request.prompt)}
        if any(getattr(output, "nsfw_content_detected", None) or ()):
            return Reply(refusal="The pipeline's safety checker blanked the image.")
        return Reply(image=encode(np.asarray(output.images[0].convert("RGB"))), details=details)

    def _cuts(self, prompt: str) -> bool:
        """Whether even its most patient text encoder stops short of the prompt's end."""
        tokenizers = [
            p for name, p in self._pipeline.components.items() if "tokenizer" in name and p
        ]
        cut = bool(tokenizers) and all(
            len(each(prompt, verbose=False)["input_ids"]) > each.model_max_length
            for each in tokenizers
        )
        if cut and not self._warned:
            log.warning(
                "%s reads only the start of these prompts. Shorten the protocol's.", self._kind
            )
            self._warned = True
        return cut


@provider(version=1)
def diffusers(
    name: str,
    *,
    revision: str | None = None,
    device: str | None = None,
    dtype: Precision | None = None,
    offload: bool = False,
    seed: int = 0,
    side: PositiveInt | None = None,
    num_inference_steps: PositiveInt | None = None,
    guidance_scale: float | None = None,
    image_guidance_scale: float | None = None,
    true_cfg_scale: float | None = None,
    strength: Annotated[float, Field(gt=0, le=1)] | None = None,
    negative_prompt: str | None = None,
) -> Model:
    """A diffusers pipeline on this machine: `diffusers:Qwen/Qwen-Image-Edit-2511`. Needs the
    `local` extra."""
    require_local("diffusers")
    return Diffusion(Weights.find(name, revision, "model_index.json"), dict(locals()))
