"""Match a picture to the options' words or images with CLIP."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Picture, component
from provise.drawings.questions import Options
from provise.drawings.views import Features
from provise.models.local.weights import Weights, loaded_once, pick_device, require_local
from provise.vision.arrays import Array
from provise.vision.images import RGB, load

VIT_B_32 = "openai/clip-vit-base-patch32"


class _Clip:
    def __init__(self, weights: Weights) -> None:
        import transformers

        self._device, self._lock = pick_device(), Lock()
        self._processor = weights.load(transformers.CLIPProcessor)
        self._model = weights.load(transformers.CLIPModel)
        self._model.float().to(self._device).eval().requires_grad_(False)

    def of_images(self, images: Sequence[RGB]) -> Array:
        pictures = list(map(Image.fromarray, images))
        return self._embedded(self._model.get_image_features, images=pictures)

    def of_texts(self, texts: Sequence[str]) -> Array:
        embed = self._model.get_text_features
        return self._embedded(embed, text=list(texts), padding=True, truncation=True)

    def _embedded(self, embed: Any, **given: Any) -> Array:
        with self._lock:
            inputs = self._processor(**given, return_tensors="pt").to(self._device)
            vectors = embed(**inputs).pooler_output.cpu().numpy()
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@dataclass(frozen=True)
class Cosines:
    by_label: dict[str, float]

    def __str__(self) -> str:
        return "cosine: " + ", ".join(f"{label} {v:.3f}" for label, v in self.by_label.items())


@component(version=1)
def paper_clip(question: Question, *, model: str = VIT_B_32) -> Features:
    """A CLIP model, as `NAME`, `NAME@REVISION` or a folder. It needs the `local` extra."""
    require_local()
    return Features(Weights.pinned(model))


def _cosines(clip: _Clip, image: Picture, options: Options, vectors: Array) -> Cosines:
    cosines = (vectors @ clip.of_images([image.rgb])[0]).tolist()
    return Cosines(dict(zip((option.label for option in options.options), cosines, strict=True)))


@component(version=1, method="learned")
def paper_clip_words(image: Picture, options: Options, clip: Features) -> Cosines:
    """CLIP's cosine between a picture and each option's words."""
    model = loaded_once(_Clip, clip.weights)
    return _cosines(model, image, options, model.of_texts([o.text for o in options.options]))


@component(version=1, method="learned")
def paper_clip_views(image: Picture, options: Options, clip: Features) -> Cosines:
    """CLIP's cosine between a picture and each option's image."""
    model = loaded_once(_Clip, clip.weights)
    views = [load(option.image.path) for option in options.options if option.image]
    return _cosines(model, image, options, model.of_images(views))


@component(version=1)
def paper_best_match(
    cosines: Cosines, *, min_score: float = 0, min_margin: float = 0.015
) -> Choice:
    """The option with the highest cosine, if that reaches `min_score` and leads by `min_margin`."""
    scores = cosines.by_label
    first, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    if scores[first] < min_score:
        raise NoAnswer(f"no choice has a cosine of {min_score}")
    if scores[first] - scores[second] < min_margin:
        raise NoAnswer(f"{first} and {second} match about equally well")
    return Choice(label=first)
