"""Views: a new view of the scene, matched to the most similar of some candidate images."""

from dataclasses import dataclass, replace

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import states, wordless
from provise.drawings.painting import option_index
from provise.drawings.questions import Options
from provise.drawings.ranking import clear_winner
from provise.models.local.perception import Encoder
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.vision.arrays import with_area
from provise.vision.bending import bend
from provise.vision.frames import WHOLE, content, presumed_frame
from provise.vision.images import RGB, pixels_of, resize
from provise.vision.likeness import GRID, is_blank, layout, likeness
from provise.vision.registration import moved, register, seen_from

VIEW_SIDE = 192
UNMOVED = 0.07  # Of the frame: the zoom and shift that generators add to an image they keep.
KEPT = 0.7  # The agreement of detail above which a view is the source itself.
RELATED = 0.28  # Unrelated photos seldom reach this likeness.
EQUALLY_LIKE = 0.005
_DINO_SMALL = ("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")


@dataclass(frozen=True)
class Likenesses:
    """How like the drawing each candidate is, from about 0 to 1."""

    scores: dict[str, float]
    images: tuple[RGB, ...]

    def view(self) -> RGB:
        return np.hstack([resize(image, *GRID) for image in self.images])

    def __str__(self) -> str:
        return "likeness: " + ", ".join(f"{label} {v:.2f}" for label, v in self.scores.items())


def _agreement_unmoved(view: RGB, drawn: RGB) -> float:
    """How well a drawing's detail agrees with a view's, or 0 if the camera has moved."""
    placement = register(view, drawn, zooms=1 + UNMOVED * np.arange(-2, 3))
    corners = moved(np.reshape(placement.frame, (2, 2)), placement.to_source).ravel()
    if np.abs(corners - WHOLE).max() >= UNMOVED:
        return 0
    bent = bend(seen_from(drawn, view, placement), drawn, placement.frame.covers(drawn))
    slight = bent and np.percentile(np.abs(bent.shifts), 95) < UNMOVED / 2
    return bent.agreement if bent and slight else placement.agreement


@component(version=4)
@wordless
def compare_views(source: Picture, drawn: Picture, options: Options) -> Likenesses:
    """Compare the drawing with each option's image, by the layout of light, colour and edges. A
    blank image, or the source unchanged, is no answer.
    """
    before, after = with_area(source.rgb, VIEW_SIDE), with_area(drawn.rgb, VIEW_SIDE)
    if is_blank(after):
        raise NoAnswer("the image is blank")
    views = {o.label: with_area(pixels_of(o.image), VIEW_SIDE) for o in options.options if o.image}
    kept = _agreement_unmoved(before, after)
    # A candidate may itself be close to the source, and then the closer of the two decides.
    if kept > KEPT and all(_agreement_unmoved(view, after) <= kept for view in views.values()):
        raise NoAnswer("the image is the source, not a new view")
    inner = content(after)
    frames = {label: presumed_frame(v, content(v), after, inner) for label, v in views.items()}
    layouts = {frame: layout(after[frame.window(after)]) for frame in set(frames.values())}
    scores = {label: likeness(layout(v), layouts[frames[label]]) for label, v in views.items()}
    return Likenesses(scores, (after, *views.values()))


@component(version=1)
def closest_view(likenesses: Likenesses) -> Choice:
    """The candidate most like the drawing. A tie, or a drawing like none of them, is no answer."""
    if max(likenesses.scores.values()) < RELATED:
        raise NoAnswer("the image is like none of the candidates")
    return clear_winner(likenesses.scores, "the image is equally like {}", by=EQUALLY_LIKE)


@states(closest_view)
def _closest_view_words() -> str:
    return "Draw the one view that is the answer, filling the image, with no arrow, border or text."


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
@wordless
def learned_likeness(views: Likenesses, features: Features) -> Likenesses:
    """Score the same candidates again by learned features, for next views and other states."""
    drawn, *candidates = views.images
    scores = loaded_once(Encoder, features.weights, None).likeness(drawn, candidates)
    return replace(views, scores=dict(zip(views.scores, scores, strict=True)))


@painter(version=1)
def candidate_view(canvas: Canvas, answer: Choice) -> RGB:
    """The chosen option's own image."""
    image = canvas.question.options[option_index(canvas, answer)].image
    if image is None:
        raise InputError(f"the choice {answer.label!r} has no image. Give each choice one.")
    return pixels_of(image)
