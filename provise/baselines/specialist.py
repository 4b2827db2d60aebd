"""A baseline that draws: perception models find the answer, and the protocol's painter draws it.

It goes by the question and the image alone, and picks its skill by the protocol's painter.
"""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from provise.baselines import phrases
from provise.core.answers import Answer, Boolean, Box, Choice, Count, Mask, Points
from provise.core.errors import InputError, unknown, within
from provise.core.hashing import digest
from provise.core.replies import Reply
from provise.core.samples import Question
from provise.drawings.base import Canvas
from provise.language import relations
from provise.language.comparatives import wants_largest
from provise.language.options import can_answer
from provise.models.base import Model, Request, provider
from provise.models.local import perception
from provise.models.local.perception import DepthModel, Detector, Segmenter
from provise.models.local.weights import Weights, loaded_once, require_local
from provise.protocols.protocol import Protocol
from provise.protocols.schema import ProtocolSpec
from provise.vision.images import RGB, decode, encode, shrink

VERSION = 2  # Of the skills below. It is part of the cache's key.
_PARTS = {"detector": Detector, "segmenter": Segmenter, "depth": DepthModel}
_HEIGHT = re.compile(r"\b((tall|short|high)(er|est)|height)\b", re.IGNORECASE)
_WIDTH = re.compile(r"\b((wid|narrow)(er|est)|width)\b", re.IGNORECASE)
State = tuple[Answer, dict[str, Any]]  # An answer, and the geometry to paint it from.


@dataclass(frozen=True)
class _View:
    """One image, and the models to look at it with."""

    image: RGB
    question: Question
    part: Callable[[str], Any]
    threshold: float | None

    def all(self, phrase: str) -> list[Box]:
        (found,) = self.part("detector").detect(self.image, [phrase], self.threshold)
        return [detection.box for detection in found]

    def best(self, names: Sequence[str]) -> list[Box]:
        """The question says that each is there, so the surest box is taken however unsure."""
        found = self.part("detector").detect(self.image, names, 0)
        return [detections[0].box for detections in found]


def _centre(box: Box) -> tuple[float, float]:
    return (box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2


def _corners(box: Box) -> list[tuple[float, float]]:
    return [(box.x1, box.y1), (box.x2, box.y1), (box.x2, box.y2), (box.x1, box.y2)]


def _count(view: _View, names: Sequence[str]) -> State:
    boxes = view.all(names[0])
    return Count(value=len(boxes)), {"points": list(map(_centre, boxes))}


def _point(view: _View, names: Sequence[str]) -> State:
    return Points(points=(_centre(view.best(names)[0]),)), {}


def _box(view: _View, names: Sequence[str]) -> State:
    return view.best(names)[0], {}


def _region(view: _View, names: Sequence[str]) -> State:
    masks = view.part("segmenter").segment(view.image, view.all(names[0]) or view.best(names))
    return Mask.of(np.any(masks, axis=0)), {}


def _size(view: _View, names: Sequence[str]) -> State:
    """By size in the picture, so perspective fools it."""
    shares = np.array([(box.x2 - box.x1, box.y2 - box.y1) for box in view.best(names)])
    widths, heights = (shares * view.image.shape[1::-1]).T
    tall, wide = _HEIGHT.search(view.question.text), _WIDTH.search(view.question.text)
    lengths = heights if tall else widths if wide else np.sqrt(widths * heights)
    chosen = lengths.argmax() if wants_largest(view.question) else lengths.argmin()
    return Choice(label=view.question.options[chosen].label), {"lengths": lengths.tolist()}


def _stated_side(question: Question) -> relations.Relation:
    """The side that a statement puts its subject on. Raises `InputError` for any other claim."""
    hints = question.hints
    between = str(hints.get("caption", question.text)).partition(str(hints.get("subj")))[2]
    words = hints.get("relation") or between.rpartition(str(hints.get("obj")))[0]
    side = relations.stated(question.model_copy(update={"hints": {"said": words}}), "said")
    if not relations.heading(side).any():
        raise InputError("it is not a side")
    return side


def _relation(view: _View, names: Sequence[str]) -> State:
    subject, other = view.best(names)
    offset = np.subtract(_centre(subject), _centre(other))
    geometry = {"subject": _corners(subject), "object": _corners(other)}
    if not can_answer("boolean", view.question):
        sides = relations.offered(view.question)
        label = max(sides, key=lambda label: relations.heading(sides[label]) @ offset)
        return Choice(label=label), geometry
    holds = relations.heading(_stated_side(view.question)) @ offset > 0
    return Boolean(value=bool(holds)), geometry


def _depth(view: _View, names: Sequence[str]) -> State:
    model = view.part("depth")
    values = model.estimate(shrink(view.image, 1024))
    nearness = 1 / np.maximum(values, 1e-3) if model.metric else values
    grey = (255 * (nearness - nearness.min()) / max(np.ptp(nearness), 1e-9)).astype(np.uint8)
    picture = base64.b64encode(encode(np.dstack([grey] * 3))).decode()
    # The painter draws the map and ignores this choice: the parser reads the answer from the map.
    return Choice(label=view.question.options[0].label), {"nearness_png": picture}


def _pair(question: Question) -> list[Any]:
    if can_answer("boolean", question):
        _stated_side(question)
    return [question.hints.get("subj"), question.hints.get("obj")]


@dataclass(frozen=True)
class _Skill:
    """`names` gives what to look for, with None or an `InputError` where the wording does not."""

    parts: tuple[str, ...]
    names: Callable[[Question], list[Any]]
    answer: Callable[[_View, Sequence[str]], State]

    def subjects(self, question: Question) -> list[str] | None:
        try:
            names = self.names(question)
        except InputError:
            return None
        return [phrases.without_article(str(name)) for name in names] if all(names) else None


def _sought(question: Question) -> list[Any]:
    return [phrases.sought(question)]


_DETECTOR = ("detector",)
_SKILLS = {
    "stars": _Skill(_DETECTOR, lambda question: [phrases.counted(question)], _count),
    "dots": _Skill(_DETECTOR, _sought, _point),
    "box_outline": _Skill(_DETECTOR, _sought, _box),
    "bars": _Skill(_DETECTOR, lambda question: [o.text for o in question.options], _size),
    **dict.fromkeys(
        ("white_on_black", "overlay"), _Skill((*_DETECTOR, "segmenter"), _sought, _region)
    ),
    **dict.fromkeys(("tints_or_grey", "related_boxes"), _Skill(_DETECTOR, _pair, _relation)),
    "nearness_map": _Skill(("depth",), lambda _: [], _depth),
}


def _skill(spec: ProtocolSpec) -> _Skill | None:
    return _SKILLS.get(spec.painter.current().use) if spec.painter else None


class Specialist(Model):
    gives = ("image",)
    free = True
    concurrency = 1

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._weights = cache(lambda part: Weights.find(settings[part]))
        self._needed: set[str] = set()
        self.context = {"version": VERSION}

    def why_not(self, spec: ProtocolSpec, questions: Sequence[Question]) -> str | None:
        """Why it cannot do a task. If it can, the models that the task needs join its record."""
        if (skill := _skill(spec)) is None:
            return f"it has no skill for the protocol {spec.name}"
        if not any(skill.subjects(question) is not None for question in questions):
            return "it understands the wording of none of the questions"
        self._needed.update(skill.parts)
        for part in skill.parts:
            with within(f"the specialist's setting {part}"):
                weights = self._weights(part)
            found = {part: weights.name, f"{part}_revision": weights.revision}
            self.context = {**self.context, **found}
        return None

    def _part(self, part: str) -> Any:
        return loaded_once(_PARTS[part], self._weights(part), self._settings["device"])

    def connect(self) -> None:
        for part in sorted(self._needed):
            self._part(part)

    def variant(self, request: Request) -> str | None:
        question, spec = request.origin
        drawing = spec.model_dump(include={"painter", "marks"})
        return digest([drawing, question.hints, [option.text for option in question.options]])

    def send(self, request: Request) -> Reply:
        question, spec = request.origin
        skill = _skill(spec)
        if skill is None or (names := skill.subjects(question)) is None:
            return Reply(text="The specialist does not understand this question.")
        image = decode(request.images[0].read())
        view = _View(image, question, self._part, self._settings["threshold"])
        answer, geometry = skill.answer(view, names)
        canvas = Canvas(image, question, np.random.default_rng(0), geometry)
        drawn = Protocol(spec).paint(canvas, answer)
        return Reply(image=encode(drawn), details={"sought": list(names)})


@provider(version=1)
def local(
    name: str,
    *,
    detector: str = perception.DETECTOR,
    segmenter: str = perception.SEGMENTER,
    depth: str = perception.DEPTH,
    threshold: Annotated[float, Field(gt=0, lt=1)] | None = None,
    device: str | None = None,
) -> Model:
    """`local:specialist`: a baseline in which a detector, a segmenter and a depth model answer, and
    the protocol's painter draws. Needs the `local` extra."""
    if name != "specialist":
        raise unknown("local model", name, ["specialist"])
    require_local()
    return Specialist(dict(locals()))
