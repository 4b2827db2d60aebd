"""The pictures that a protocol is tried on: damaged answers, and pictures that hold none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from numpy.random import Generator

from provise.baselines.guesses import random_answer
from provise.builder.validation.paintings import Painting
from provise.core.answers import PLACE_KINDS, Answer
from provise.core.errors import InputError
from provise.core.samples import Question
from provise.drawings.base import Canvas
from provise.metrics.sameness import same_answer
from provise.protocols.protocol import Protocol
from provise.vision import damage, redrawing
from provise.vision.arrays import Array, with_area
from provise.vision.frames import Rect
from provise.vision.images import RGB, load

Effect = Callable[[RGB, Generator], RGB]
Move = Callable[[RGB, Generator, Rect], RGB]

LARGEST_COUNT = 12
ATTEMPTS = 40  # At a random answer that the painter can draw, such as a slot that exists.
RIVALS = 6  # Answers that are tried as the second of two.
MOST_SCENERY_COLOURS = 2  # Things in more colours would hide the scene.


@dataclass(frozen=True)
class Condition:
    moves: tuple[Move, ...] = ()  # One of them is made.
    effects: tuple[Effect, ...] = ()
    off_shade: bool = False
    bare: bool = False
    scenery: bool = False  # New things in the marks' colours.
    repainted: bool = False
    labelled: bool = False

    @property
    def needs_paint(self) -> bool:
        """Only opaque marks can be told from all that a generator may add."""
        return self.scenery or self.repainted or self.labelled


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
    "new_scenery": Condition(scenery=True),
    "redrawn_throughout": Condition((damage.warped,), (damage.stretched,), repainted=True),
    "labelled": Condition(labelled=True),
}
REDRAWN, OTHER_SCENE, CONFLICT = "unchanged_redrawn", "other_scene", "conflict"
_UNMARKED = {
    "unchanged": Condition(),
    "unchanged_resized": Condition(effects=(damage.stretched, damage.resized)),
    "unchanged_compressed": ANSWERS["compressed"],
    "unchanged_tinted": ANSWERS["colour_drift"],
    REDRAWN: Condition(effects=(damage.warped, damage.worn)),
    "blank": Condition(effects=(damage.blank,)),
    "unrelated": Condition(effects=(damage.unrelated,)),
    "unmarked_new_scenery": ANSWERS["new_scenery"],
    "unmarked_redrawn_throughout": ANSWERS["redrawn_throughout"],
}
NON_ANSWERS = (*_UNMARKED, OTHER_SCENE, CONFLICT)


@dataclass(frozen=True)
class AnswerRange:
    """Which random answers a protocol is tried with."""

    most_points: int = 1
    any_angle: bool = False
    unitless: bool = False

    def pick(self, question: Question, rng: Generator) -> Answer:
        return random_answer(question, rng, largest_count=LARGEST_COUNT, **asdict(self))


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
        marks = {n: damage.off_shade(c, self.rng) for n, c in self.protocol.spec.marks.items()}
        return replace(self, protocol=self.protocol.changed(marks=marks))

    def answer(self, condition: Condition) -> tuple[Answer, RGB] | None:
        """A random answer and its damaged drawing, or None if the condition does not apply.

        Damage must leave the answer as it was. An answer that is a place, or that depends on
        hinted places, moves with the scene and stays in view. Any other may be a code in the
        drawing's own frame, so the scene moves first and the marks go on top. A drawing that
        replaces the scene is never moved, since nothing in it would show by how much.
        """
        painter = self._in_other_shades() if condition.off_shade else self
        if condition.needs_paint and not self._paints_opaquely():
            return None
        scene = self._remade(condition)
        answer, painting = painter.paint(scene)
        marked = bool(self.protocol.spec.marks) and painting.keeps_scene
        moves = condition.moves if painting.keeps_scene else ()
        recoloured = marked and (condition.bare or condition.off_shade)
        if condition != Condition() and not (
            moves or condition.effects or recoloured or condition.needs_paint
        ):
            return None
        move = moves[self.rng.integers(len(moves))] if moves else None
        places = np.reshape(list(hinted_places(self.question.hints)), (-1, 2))
        placed = self.protocol.kind in PLACE_KINDS or len(places) > 0
        if move and (self.protocol.spec.shows == "code" or not placed):
            answer, painting = painter.paint(move(scene, self.rng, damage.MIDDLE))
            move = None
        image = painting.bare().image if condition.bare and marked else painting.image
        if condition.labelled:
            colour = max(self._colours, key=lambda each: painting.inked_in(each).sum())
            image = redrawing.with_labels(image, self.rng, painting.ink, colour)
        if move:
            image = move(image, self.rng, painting.extent(places))
        return answer, self._through(condition.effects, image)

    @property
    def _colours(self) -> list[str]:
        return list(self.protocol.spec.marks.values())

    def _paints_opaquely(self) -> bool:
        painting = self.paint()[1]
        return painting.keeps_scene and any(painting.inked_in(c).any() for c in self._colours)

    def _remade(self, condition: Condition) -> RGB:
        """The scene as a generator makes it, before it adds the answer."""
        scene = self._scene
        if condition.scenery:
            scene = redrawing.with_scenery(scene, self.rng, self._colours[:MOST_SCENERY_COLOURS])
        return redrawing.repainted(scene, self.rng) if condition.repainted else scene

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
        unmarked = _UNMARKED[condition]
        if unmarked == Condition():
            return self.source
        if unmarked.needs_paint and not self._paints_opaquely():
            return None
        # Where the answer is a new view, a zoom is a step forward.
        zoom = [damage.zoomed] if condition == REDRAWN and self.paint()[1].keeps_scene else []
        return self._through([*zoom, *unmarked.effects], self._remade(unmarked))
