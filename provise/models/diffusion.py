"""A diffusers pipeline on this machine, for editing or for text to image."""

import io
import logging
from collections.abc import Mapping
from functools import cache
from threading import Lock
from types import MappingProxyType
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from provise.core.hashing import digest, stable_seed
from provise.core.replies import Reply
from provise.models.base import Medium, Model, Request, provider
from provise.models.hf import Precision
from provise.models.local.pipelines import PipelineCall, recommended, takes_views
from provise.models.local.weights import (
    Weights,
    loaded_once,
    pick_device,
    pick_dtype,
    require_local,
)

log = logging.getLogger(__name__)
_PASSED_ON = (
    "num_inference_steps",
    "guidance_scale",
    "image_guidance_scale",
    "true_cfg_scale",
    "strength",
    "negative_prompt",
)
_INDEX = "model_index.json"
_TRUNCATES = "%s truncates these prompts. Use a protocol with a shorter one."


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
    passed_on: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, weights: Weights, settings: Mapping[str, Any]) -> None:
        self._weights, self._settings = weights, settings
        self._options = {name: settings[name] for name in _PASSED_ON if settings[name] is not None}
        index = weights.read_json(_INDEX)
        self._kind = str(index.get("_class_name"))
        added = recommended(self._kind, index, self._options)
        # As text, so that the run is the same one if the user spells these settings out.
        self.context = {"revision": weights.revision} | {k: str(v) for k, v in added.items()}
        self._warn_once = cache(log.warning)

    def connect(self) -> None:
        device, settings = pick_device(self._settings["device"]), self._settings
        self._pipeline, self._lock = loaded_once(
            _load, self._weights, device, settings["dtype"], settings["offload"]
        )
        self._call = PipelineCall(
            self._pipeline, {**self._options, **self.passed_on}, settings["side"]
        )

    def most_views(self, wants: Medium) -> int | None:
        return None if takes_views(self._kind) else 1

    def variant(self, request: Request) -> str | None:
        return None if request.seed is None else digest(request.seed)

    def send(self, request: Request) -> Reply:
        import torch

        # From the request alone, and drawn on the CPU, so that all workers get the same noise.
        images = [image.digest for image in request.images]
        noise = (request.prompt, images) if request.seed is None else (request.seed,)
        seed = stable_seed(self._settings["seed"], *noise, request.repeat) % 2**63
        views = [image.picture() for image in request.images]
        arguments = self._call.arguments(request.prompt, views)
        with self._lock:
            if cut := self._call.cuts(request.prompt):
                self._warn_once(_TRUNCATES, self._call.kind)
            output = self._pipeline(generator=torch.Generator().manual_seed(seed), **arguments)
        if any(getattr(output, "nsfw_content_detected", None) or ()):
            return Reply(refusal="The pipeline's safety checker blanked the image.")
        # ChronoEdit makes a short video, which ends on the edit.
        drawn = output.frames[0][-1] if hasattr(output, "frames") else output.images[0]
        drawn.save(file := io.BytesIO(), "PNG", compress_level=1)  # With any alpha.
        return Reply(image=file.getvalue(), details={"seed": seed, "prompt_cut_short": cut})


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
    return Diffusion(Weights.find(name, revision, _INDEX), dict(locals()))
