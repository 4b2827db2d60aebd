"""Stand-ins for a model that test the harness. Only these ever see a target."""

from collections.abc import Mapping
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from provise.baselines.guesses import random_answer
from provise.baselines.scribbles import STYLES, scribble
from provise.core.answers import Answer, Box, Mask, Points
from provise.core.errors import InputError, unknown
from provise.core.hashing import stable_seed
from provise.core.replies import Reply
from provise.core.samples import Question, Target
from provise.models.base import Model, Request, provider
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol
from provise.vision import damage
from provise.vision.images import encode, pixels_of

CONTROLS = {
    "oracle": "paints the truth",
    "noisy": "paints the truth sloppily, and is sometimes wrong",
    "lucky": "paints the right answer, with its marks in made-up places",
    "chance": "paints a random answer",
    "copy": "returns the input",
}
SCRIBBLE = "scribble"  # The demo, which runs the others, leaves it out.


class Control(Model):
    cached = False
    identified = True

    def __init__(self, name: str, seed: int, guess: float) -> None:
        self._name, self._seed = name, seed
        self._guess = {"oracle": 0, "lucky": 0, "chance": 1}.get(name, guess)
        self._items: Mapping[str, Item] = {}

    def learn_targets(self, items: Mapping[str, Item]) -> None:
        """Learn the samples by id, or raise `InputError` if one cannot be painted."""
        self._items = items
        for item in items.values():
            task = f"control:{self._name} cannot answer task {item.sample.question.task!r}"
            if not item.sample.question.images:
                raise InputError(f"{task}, which has no source image. Name a generator.")
            if self._name in ("copy", SCRIBBLE):
                continue
            if not item.protocol.can_give_answers:
                raise InputError(
                    f"{task}: its protocol, {item.protocol.name}, has no painter. Leave the task "
                    "out with --task, or name another protocol with --route."
                )
            if self._guess < 1 and item.sample.target.answer is None:
                raise InputError(f"{task}, which has no truth. Use control:chance.")

    def send(self, request: Request) -> Reply:
        if self._name in ("copy", SCRIBBLE) and request.wants == "text":
            return Reply(text="")
        if self._name == "copy":
            return Reply(image=request.images[0].read())
        item = self._items[request.id]
        question, target = item.question, item.sample.target
        rng = np.random.default_rng(stable_seed(self._name, self._seed, request.id, request.repeat))
        if self._name == SCRIBBLE:
            _, spec = request.origin
            source, style = pixels_of(question.images[0]), STYLES[rng.integers(len(STYLES))]
            return Reply(image=encode(scribble(Protocol(spec), source, style, rng).image))
        if rng.random() < self._guess:
            answer, geometry = random_answer(question, rng), {}
        else:
            answer = ideal_answer(question, target)
            geometry = {} if self._name == "lucky" else target.geometry
        wear = damage.worn if self._name == "noisy" else lambda image, rng: image
        return item.protocol.reply_giving(question, answer, rng, geometry, wear)


def ideal_answer(question: Question, target: Target) -> Answer:
    """The truth; or, where a point is asked for and the truth is a region, its innermost point."""
    truth = target.answer
    assert truth is not None
    if question.kind == "points" and isinstance(truth, Box):
        return Points(points=(((truth.x1 + truth.x2) / 2, (truth.y1 + truth.y2) / 2),))
    if question.kind == "points" and isinstance(truth, Mask):
        depth = cv2.distanceTransform(np.pad(truth.pixels(), 1).astype(np.uint8), cv2.DIST_L2, 3)
        y, x = np.unravel_index(depth.argmax(), depth.shape)
        return Points(points=(((x - 0.5) / truth.width, (y - 0.5) / truth.height),))
    return truth


@provider(version=1)
def control(name: str, *, seed: int = 0, guess: Annotated[float, Field(ge=0, le=1)] = 0.3) -> Model:
    """Not models: `control:oracle` paints the truth, `control:noisy` paints it sloppily and
    guesses a share of its answers, `control:lucky` paints the right answer with a made-up state,
    `control:chance` always guesses, `control:copy` returns the input, and `control:scribble` adds
    meaningless marks in the protocol's colours."""
    if name not in (known := (*CONTROLS, SCRIBBLE)):
        raise unknown("control", name, known)
    return Control(name, seed, guess)
