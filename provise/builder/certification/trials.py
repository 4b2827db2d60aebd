"""The pictures that a protocol is tried on: damaged answers, and pictures that hold none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from provise.baselines.guesses import random_answer
from provise.builder.certification.ink import Painting
from provise.builder.certification.sameness import same_answer
from provise.core.answers import Answer
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.painters.base import Canvas
from provise.protocols.protocol import Protocol
from provise.vision import damage
from provise.vision.arrays import Array, with_area
from provise.vision.frames import Rect
from provise.vision.images import RGB, load

Effect = Callable[[RGB, Generator], RGB]
Move = Callable[[RGB, Generator, Rect], RGB]

LARGEST_COUNT = 12
ATTEMPTS = 40  # At a random answer that the painter can draw, such as a slot that exists.
RIVALS = 6  # Answers that are tried as the second of two.
_PLACES = ("points", "polyline", "box", "mask")


@dataclass(frozen=True)
class Condition:
    moves: tuple[Move, ...] = ()  # One of them is made.
    effects: tuple[Effect, ...] = ()
    off_shade: bool = False
    bare: bool = False


_MOVES = (damage.cropped, damage.zoomed, damage.warped)


def _refitted(image: RGB, rng: Generator) -> RGB:
    return (damage.barred if rng.random() < 0.5 else damage.stretched)(image, rng)


CLEAN = "clean"
ANSWERS = {
    CLEAN: Condition(),
    "resized": Condition(effects=(damage.resized,)),
    "stretched": Condition(effects=(damage.stretched,)),
    "bars": Condition(effects=(damage.barred,)),
    "cropped": Condition(moves=(damage.cropped,)),
    "zoomed": Condition(moves=(damage.zoomed,)),
    "redrawn": Condition(moves=(damage.warped,)),
    "colour_drift": Condition(effects=(damage.drifted,)),
    "blur": Condition(effects=(damage.blurred,)),
    "noise": Condition(effects=(damage.grainy,)),
    "compressed": Condition(effects=(damage.compressed,)),
    "off_shade": Condition(off_shade=True),
    "no_outline": Condition(bare=True),
    "combined": Condition(_MOVES, (_refitted, damage.worn), off_shade=True, bare=True),
}
REDRAWN, OTHER_SCENE, CONFLICT = "unchanged_redrawn", "other_scene", "conflict"
_UNMARKED: dict[str, tuple[Effect, ...]] = {
    "unchanged": (),
    "unchanged_resized": (damage.stretched, damage.resized),
    "unchanged_compressed": (damage.compressed,),
    "unchanged_tinted": (damage.drifted,),
    REDRAWN: (damage.warped, damage.worn),
    "blank": (damage.blank,),
    "unrelated": (damage.unrelated,),
}
NON_ANSWERS = (*_UNMARKED, OTHER_SCENE, CONFLICT)


@dataclass(frozen=True)
class AnswerRange:
    """Which random answers a protocol is tried with."""

    most_points: int = 1
    any_angle: bool = False
    unitless: bool = False

    def pick(self, question: Question, rng: Generator) -> Answer:
        return random_answer(
            question,
            rng,
            largest_count=LARGEST_COUNT,
            most_points=self.most_points,
            any_angle=self.any_angle,
            unitless=self.unitless,
        )


def hinted_places(hint: object) -> Iterator[Array]:
    """The (x, y) points in a hint of any shape: points, boxes, polygons, or lists of them."""
    if isinstance(hint, dict):
        hint = list(hint.values())
    if not isinstance(hint, list):
        return
    if len(hint) % 2 == 0 and all(isinstance(item, int | float) for item in hint):
        yield from np.reshape(hint, (-1, 2))
    else:
        for item in hint:
            yield from hinted_places(item)


@dataclass(frozen=True)
class TrialPainter:
    """One question, on which a protocol's painter draws random answers."""

    protocol: Protocol
    question: Question
    source: RGB
    answer_range: AnswerRange
    rng: Generator

    @property
    def _scene(self) -> RGB:
        return with_area(self.source, damage.LARGEST_SIDE)

    def paint(self, scene: RGB | None = None) -> tuple[Answer, Painting]:
        scene = self._scene if scene is None else scene
        for _ in range(ATTEMPTS):
            answer = self.answer_range.pick(self.question, self.rng)
            try:
                image = self.protocol.paint(Canvas(scene, self.question, self.rng), answer)
            except InputError as error:
                refusal = error
            else:
                return answer, Painting(scene, image)
        raise InputError(f"its painter draws no answer to {self.question.id!r}: {refusal}")

    def _in_other_shades(self) -> "TrialPainter":
        spec = self.protocol.spec
        marks = {name: damage.off_shade(colour, self.rng) for name, colour in spec.marks.items()}
        return replace(self, protocol=Protocol(spec.model_copy(update={"marks": marks})))

    def answer(self, condition: Condition) -> tuple[Answer, RGB] | None:
        """A random answer and its damaged drawing, or None if the condition does not apply.

        Damage must leave the answer as it was. An answer that is a place, or that depends on
        hinted places, moves with the scene and stays in view. Any other may be a code in the
        drawing's own frame, so the scene moves first and the marks go on top. A drawing that
        replaces the scene is never moved, since nothing in it would show by how much.
        """
        painter = self._in_other_shades() if condition.off_shade else self
        answer, painting = painter.paint(self._scene)
        marked = bool(self.protocol.spec.marks) and painting.keeps_scene
        moves = condition.moves if painting.keeps_scene else ()
        recoloured = marked and (condition.bare or condition.off_shade)
        if condition != Condition() and not (moves or condition.effects or recoloured):
            return None
        move = moves[self.rng.integers(len(moves))] if moves else None
        places = np.reshape(list(hinted_places(self.question.hints)), (-1, 2))
        placed = self.protocol.kind in _PLACES or len(places) > 0
        if move and (self.protocol.spec.shows == "code" or not placed):
            answer, painting = painter.paint(move(self._scene, self.rng, damage.MIDDLE))
            move = None
        image = painting.bare().image if condition.bare and marked else painting.image
        if move:
            image = move(image, self.rng, painting.extent(places))
        return answer, self._through(condition.effects, image)

    def _through(self, effects: Sequence[Effect], image: RGB) -> RGB:
        for effect in effects:
            image = effect(image, self.rng)
        return image

    def two_answers(self) -> tuple[Answer, Answer, RGB] | None:
        """Two different answers in one picture, if they can be drawn apart."""
        first, painting = self.paint()
        for _ in range(RIVALS if painting.keeps_scene else 0):
            second, rival = self.paint()
            if not same_answer(first, second) and (both := painting.beside(rival)) is not None:
                return first, second, both
        return None

    def non_answer(self, condition: str, others: Sequence[Question]) -> RGB | None:
        """A picture that answers nothing, or None if the condition does not apply."""
        if condition == CONFLICT:
            two = self.two_answers()
            return two[2] if two else None
        if condition == OTHER_SCENE:
            own = {image.digest for image in self.question.images}
            images = [other.images[0] for other in others if other.images[0].digest not in own]
            # Where the answer is a new picture, another scene may fairly pass for a wrong one.
            if not images or not self.paint()[1].keeps_scene:
                return None
            return load(images[self.rng.integers(len(images))].path)
        effects = _UNMARKED[condition]
        # Where the answer is a new view, a zoom is a step forward.
        if condition == REDRAWN and self.paint()[1].keeps_scene:
            effects = (damage.zoomed, *effects)
        return self._through(effects, self._scene) if effects else self.source
