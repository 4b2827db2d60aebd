"""Relations: two outlined things, read by how they lie to each other in the picture."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Boolean, Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states, wordless
from provise.drawings.marks import Patch
from provise.drawings.painting import option_index, outline_box, sheet
from provise.drawings.ranking import clear_winner
from provise.drawings.zones import object_words, subject_words
from provise.language import relations
from provise.language.choice_words import unlisted
from provise.language.forms import meaning_of, named
from provise.language.relations import Relation
from provise.vision.arrays import Array, grown, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import union

LEVEL = 0.02  # Of the image's side: centres that differ by less are level.
WITHIN = 0.9  # The share of a region that must lie in another, as outlines are drawn loosely.
COVERED = 0.5  # The share of the second region that the first must lie over, to block it.
_HINTS = {"subject": "subj", "reference": "obj"}
TIE = 0.03  # Sides whose cosines with the offset differ by less fit equally well.
# Which of several relations that hold says most. A side ranks by its cosine, from 0 to 1.
_RANKS = {"inside": 4.0, "around": 4.0, "covering": 3.0, "overlapping": 2.0, "apart": -1.0}
_OPPOSITES = {"left": "right", "above": "below", "inside": "apart", "around": "apart"}
_OPPOSITES |= {"right": "left", "below": "above", "overlapping": "apart", "apart": "overlapping"}


@dataclass(frozen=True)
class Layout:
    """The relations that hold, and the first region's offset from the second."""

    first: Patch
    second: Patch
    holding: Relation
    offset: Array

    def __str__(self) -> str:
        return "the first is " + ", ".join(sorted(self.holding))


@dataclass(frozen=True)
class StatedRelation:
    relation: Relation

    def __str__(self) -> str:
        return "stated: " + " and ".join(sorted(self.relation))


@dataclass(frozen=True)
class OptionRelations:
    by_label: dict[str, Relation]
    by_signs: bool = False

    def __str__(self) -> str:
        return ", ".join(f"{k} {' '.join(sorted(names))}" for k, names in self.by_label.items())


@component(version=1)
def option_relations(question: Question, *, several_may_hold: bool = False) -> OptionRelations:
    """The relation that each option words: left, right, above, below, a corner such as upper left,
    inside, around, overlapping or apart. Any other option makes the question unfit. With
    `several_may_hold`, one may also say blocking, and outside may stand beside a side.
    """
    worded = relations.worded(question) if several_may_hold else relations.offered(question)
    return OptionRelations(worded, bool((meaning := meaning_of(question)) and meaning.by_signs))


@component(version=1)
def hinted_relation(question: Question, *, hint: str) -> StatedRelation:
    """The relation that a hint states, in the words that `option_relations` knows."""
    return StatedRelation(relations.stated(question, hint))


@component(version=1)
def relate(first: Patch, second: Patch, *, tight: bool = False) -> Layout:
    """How the first patch lies to the second in the picture: its side, by their centres, and
    whether it is inside, around, overlapping or apart. With `tight`, the prompt asks for a tight
    mark around each thing, and names them from the question's meaning too.
    """
    scene = first.marks.scene
    one, other = (union([patch.blob], scene.drawn) for patch in (first, second))
    shift = first.blob.points().mean(axis=0) - second.blob.points().mean(axis=0)
    offset = scene.placement.to_source[:2, :2] @ (shift / size_of(scene.drawn))
    offset *= scene.source_size / np.sqrt(scene.source_size.prod())
    shared, touching = (one & other).sum(), (grown(one, 2) & other).any()
    smaller = first.blob.area < second.blob.area
    tests = {name: offset @ way > LEVEL for name, way in relations.SIDES.items()} | {
        "inside": smaller and shared >= WITHIN * first.blob.area,
        "around": not smaller and shared >= WITHIN * second.blob.area,
        "overlapping": touching,
        "apart": not touching,
        "covering": shared >= COVERED * second.blob.area,
    }
    return Layout(first, second, frozenset(name for name, holds in tests.items() if holds), offset)


@states(relate)
def _relate_words(question: Question, first: str, second: str, tight: bool) -> str:
    if not tight:
        return (
            f"Mark {subject_words(question)} with exactly one {first} and {object_words(question)} "
            f"with exactly one {second} each where it really is and at its own size. The answer is "
            "read from how the first mark lies to the second."
        )
    given = {role: f"the {question.hints[h]}" for role, h in _HINTS.items() if h in question.hints}
    subject = "the thing whose position is in question, which is the first if a choice names two"
    subject = given.get("subject") or named(question, "subject", subject)
    other = given.get("reference") or named(question, "reference", "the other thing")
    return (
        f"Draw exactly two marks, each tightly around a thing where it really is:\n- one {first} "
        f"around {subject}\n- one {second} around {other}"
    )


@component(version=1)
@wordless
def relation_choice(layout: Layout, claims: OptionRelations) -> Choice:
    """The option that says most about a layout: inside or around, then blocking, then overlapping,
    then the side that the offset points to most nearly, then apart. If none holds, there is no
    answer. Where the question's meaning goes by signs, a side counts once the two are clear of each
    other that way, whatever the angle.
    """
    if claims.by_signs:
        return _signed_choice(layout.first, layout.second, claims)
    way = layout.offset / max(float(np.hypot(*layout.offset)), 1e-9)
    fits = {
        label: _RANKS.get(min(relation), float(relations.heading(relation) @ way))
        for label, relation in claims.by_label.items()
        if relation <= layout.holding
    }
    if not fits:
        raise NoAnswer(f"{layout}, which is none of the choices")
    return clear_winner(fits, "the marks fit both {}", by=TIE)


def _signed_choice(first: Patch, second: Patch, claims: OptionRelations) -> Choice:
    one, other = (p.marks.scene.in_source(p.blob.points()) for p in (first, second))
    centres = [(points.min(axis=0) + points.max(axis=0)) / 2 for points in (one, other)]
    # Things in one row of a grid are level to within half their size, and the next row is not.
    level = (np.ptp(one, axis=0) + np.ptp(other, axis=0)) / 4
    steps = (centres[0] - centres[1]) / level
    sides = frozenset(name for name, way in relations.SIDES.items() if steps @ way > 1)
    label = next((label for label, each in claims.by_label.items() if each == sides), None)
    if not (label or sides):
        raise NoAnswer("the two outlines are in the same place")
    return Choice(label=label) if label else unlisted(" and ".join(sorted(sides)), None)


@component(version=1)
@wordless
def relation_holds(layout: Layout, claim: StatedRelation) -> Boolean:
    """Whether a stated relation is true of a layout."""
    return Boolean(value=claim.relation <= layout.holding)


def _invented_pair(canvas: Canvas, relation: Relation, offered: list[Relation]) -> list[Array]:
    """Two boxes, of which the first has that relation to the second and none that ranks higher."""
    rng, size, way = canvas.rng, size_of(canvas.source), relations.heading(relation)
    centre, halves = rng.uniform(0.45, 0.55, 2), np.full((2, 2), rng.uniform(0.1, 0.12))
    if "apart" in relation:
        free = [way for side, way in relations.SIDES.items() if frozenset({side}) not in offered]
        if not free:
            raise InputError("anything outside is also to a side that another choice names.")
        way = np.array(free[0])
    if way.any():
        # A corner is at 45° in pixels, whatever the aspect.
        offset = 0.21 * (way / size) / np.abs(way / size).max()
    else:
        step = {"overlapping": 0.065, "covering": 0.02}.get(min(relation), 0)
        offset = step * rng.choice([-1, 1], 2)
        halves[int("inside" in relation)] += 0 if step else 0.2
    centres = centre + offset, centre - offset
    return [np.array([c - half, c + half]) for c, half in zip(centres, halves, strict=True)]


@painter(version=1)
def related_boxes(
    canvas: Canvas,
    answer: Choice | Boolean,
    *,
    first: Colour,
    second: Colour,
    relation: str = "relation",
) -> RGB:
    """Boxes on the geometry's `subject` and `object`, or two that lie as the choice says. For a
    boolean they bear out the hint `relation`, or belie it.
    """
    offered = []
    if isinstance(answer, Choice):
        offered = list(relations.worded(canvas.question).values())
        shown = offered[option_index(canvas, answer)]
    else:
        shown = relations.stated(canvas.question, relation)
        shown = shown if answer.value else frozenset(_OPPOSITES[name] for name in shown)
    image, invented = sheet(canvas), _invented_pair(canvas, shown, offered)
    for name, box, colour in zip(("subject", "object"), invented, (first, second), strict=True):
        points = np.array(canvas.geometry.get(name, box), float).reshape(-1, 2)
        outline_box(image, np.array([points.min(axis=0), points.max(axis=0)]), colour)
    return image
