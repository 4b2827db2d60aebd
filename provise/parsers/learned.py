"""Likeness by learned features, which see past a change of style or light."""

from dataclasses import dataclass, replace

from provise.core.samples import Question
from provise.models.local.perception import Encoder
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.parsers.base import component
from provise.parsers.views import Likenesses

_DINO_SMALL = ("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")


@dataclass(frozen=True)
class Features:
    weights: Weights

    def __str__(self) -> str:
        return f"{self.weights.name} at {self.weights.revision[:12]}"


@component(version=1)
def image_features(
    question: Question, *, model: str = _DINO_SMALL[0], revision: str = _DINO_SMALL[1]
) -> Features:
    """The vision transformer that `learned_likeness` needs, at one revision. The question is unfit
    without the `local` extra."""
    require_local()
    return Features(Weights(model, revision))


@component(version=1, method="learned")
def learned_likeness(views: Likenesses, features: Features) -> Likenesses:
    """Score the same candidates again by learned features, for next views and other states."""
    drawn, *candidates = views.images
    scores = loaded_once(Encoder, features.weights, None).likeness(drawn, candidates)
    return replace(views, scores=dict(zip(views.scores, scores, strict=True)))
