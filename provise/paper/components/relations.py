"""How two blobs lie to each other, and the choice that says so."""

import math
from dataclasses import dataclass
from typing import Literal

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import component
from provise.drawings.marks import Share
from provise.drawings.questions import choices
from provise.paper.components.blobs import Blob

_WORDS = {
    "left": ("left",),
    "right": ("right",),
    "above": ("above", "over", "on top"),
    "below": ("below", "under", "beneath"),
    "overlapping": ("overlap", "intersect", "blocking", "occlud"),
    "near": ("near", "close", "shortest"),
    "far": ("far", "furthest", "longest"),
}


@dataclass(frozen=True)
class Relation:
    name: str

    def __str__(self) -> str:
        return f"the first is {self.name}"


def _shared(first: Blob, second: Blob) -> float:
    """How much of the smaller of two boxes lies in the other."""
    boxes = first, second
    width = min(b.left + b.width for b in boxes) - max(b.left for b in boxes)
    height = min(b.top + b.height for b in boxes) - max(b.top for b in boxes)
    return max(width, 0) * max(height, 0) / min(b.width * b.height for b in boxes)


@component(version=1)
def paper_relation(
    first: Blob,
    second: Blob,
    *,
    mode: Literal["dominant_axis", "horizontal", "vertical", "distance"] = "dominant_axis",
    overlap_threshold: Share = 0.25,
    near_threshold: Share = 0.2,
) -> Relation:
    """Overlapping, if two blobs' boxes share `overlap_threshold` of the smaller. Otherwise the
    first's side of the second, or whether it is within `near_threshold` of the diagonal.
    """
    if _shared(first, second) >= overlap_threshold:
        return Relation("overlapping")
    across, down = (a - b for a, b in zip(first.centre, second.centre, strict=True))
    if mode == "distance":
        apart = math.hypot(across, down) / math.hypot(*first.labels.shape)
        return Relation("near" if apart <= near_threshold else "far")
    if mode == "horizontal" or (mode == "dominant_axis" and abs(across) >= abs(down)):
        return Relation("left" if across < 0 else "right")
    return Relation("above" if down < 0 else "below")


@component(version=1)
def paper_relation_choice(relation: Relation, question: Question) -> Choice:
    """The one option that holds a word for the relation, even inside another word or negated."""
    labels = [
        option.label
        for option in choices(question).options
        if any(word in option.text.lower() for word in _WORDS[relation.name])
    ]
    if len(labels) != 1:
        raise NoAnswer(f"{relation}, which {len(labels) or 'none'} of the choices say")
    return Choice(label=labels[0])
