"""Relations: two outlined things, read by how they lie to each other in the picture."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Boolean, Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states
from provise.drawings.marks import Patch
from provise.drawings.painting import OUTLINE, option_index, outline_box, sheet, trace
from provise.drawings.zones import object_words, subject_words
from provise.language import relations
from provise.language.choice_words import unlisted
from provise.language.forms import meaning_of, named
from provise.language.relations import Relation
from provise.vision import drawing
from provise.vision.arrays import Array, grown, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import union

LEVEL = 0.02  # Of the image's side: centres that differ by less are level.
WITHIN = 0.9  # The share of a region that must lie in another, as outlines are drawn loosely.
COVERED = 0.5  # The share of the second region that the first must lie over, to block it.
_HINTS = {"subject": "subj", "reference": "obj"}
TIE = 0.03  # Sides whose cosines with the offset differ by less fit equally well.
_OPPOSITES = {"left": "right", "above": "below", "inside": "apart", "around": "apart"}
_OPPOSITES |= {"right": "left", "below": "above", "overlapping": "apart", "apart": "overlapping"}


@dataclass(frozen=True)
class Layout:
    """The relations that hold, and the first region's offset from the second."""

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


def _by_signs(question: Question) -> bool:
    return bool((meaning := meaning_of(question)) and meaning.by_signs)


@component(version=1)
def option_relations(question: Question) -> OptionRelations:
    """The relation that each option words: left, right, above, below, a corner such as upper left,
    inside, around, overlapping or apart. Any other option makes the question unfit.
    """
    return OptionRelations(relations.offered(question), _by_signs(question))


@component(version=1)
def hinted_relation(question: Question, *, hint: str) -> StatedRelation:
    """The relation that a hint states, in the words that `option_relations` knows."""
    return StatedRelation(relations.stated(question, hint))


@component(version=1)
def relate(first: Patch, second: Patch) -> Layout:
    """How the first patch lies to the second in the picture: its side, by their centres, and
    whether it is inside, around, overlapping or apart.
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
    }
    return Layout(frozenset(name for name, holds in tests.items() if holds), offset)


@states(relate)
def _relate_words(question: Question, first: str, second: str) -> str:
    return (
        f"Mark {subject_words(question)} with exactly one {first} and {object_words(question)} "
        f"with exactly one {second} each where it really is and at its own size."
    )


@component(version=1)
def relation_choice(layout: Layout, claims: OptionRelations) -> Choice:
    """The option that says most about a layout: inside or around, then overlapping, then the side
    that the offset points to most nearly. If none holds, there is no answer.
    """
    way = layout.offset / max(float(np.hypot(*layout.offset)), 1e-9)
    ranks = {"inside": 3.0, "around": 3.0, "overlapping": 2.0}
    fits = {
        label: ranks.get(min(relation), float(relations.heading(relation) @ way))
        for label, relation in claims.by_label.items()
        if relation <= layout.holding
    }
    if not fits:
        raise NoAnswer(f"{layout}, which is none of the choices")
    best, *rest = sorted(fits, key=lambda label: -fits[label])
    if rest and fits[best] - fits[rest[0]] < TIE:
        raise NoAnswer(f"the marks fit both {best} and {rest[0]}")
    return Choice(label=best)


@component(version=1)
def option_layouts(question: Question) -> OptionRelations:
    """As `option_relations`, but an option may also say blocking, and outside may stand beside a
    side.
    """
    return OptionRelations(relations.worded(question), _by_signs(question))


@component(version=1)
def layout_choice(first: Patch, second: Patch, claims: OptionRelations) -> Choice:
    """As `relation_choice`. Blocking holds if the first patch lies over half of the second, and
    outside is chosen only where no other option holds. Where the question's meaning goes by signs,
    a side counts once the two are clear of each other that way, whatever the angle.
    """
    if claims.by_signs:
        return _signed_choice(first, second, claims)
    layout, drawn = relate(first, second), first.marks.scene.drawn
    shared = (union([first.blob], drawn) & union([second.blob], drawn)).sum()
    holding = {label: each for label, each in claims.by_label.items() if each <= layout.holding}
    if not any(each & {"inside", "around"} for each in holding.values()):
        for label, relation in claims.by_label.items():
            if "covering" in relation and shared >= COVERED * second.blob.area:
                return Choice(label=label)
    closer = {label: each for label, each in holding.items() if "apart" not in each}
    return relation_choice(layout, OptionRelations(closer or holding))


@states(layout_choice)
def _layout_choice_words(question: Question, first: str, second: str) -> str:
    given = {role: f"the {question.hints[h]}" for role, h in _HINTS.items() if h in question.hints}
    subject = "the thing whose position is in question, which is the first if a choice names two"
    subject = given.get("subject") or named(question, "subject", subject)
    other = given.get("reference") or named(question, "reference", "the other thing")
    return (
        f"Draw exactly two marks, each tightly around a thing where it really is:\n- one {first} "
        f"around {subject}\n- one {second} around {other}"
    )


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
def relation_holds(layout: Layout, claim: StatedRelation) -> Boolean:
    """Whether a stated relation is true of a layout."""
    return Boolean(value=claim.relation <= layout.holding)


@states(relation_choice, relation_holds)
def _relation_choice_words(layout: str) -> str:
    return f"{layout} The answer is read from how the first mark lies to the second."


def _invented_pair(canvas: Canvas, relation: Relation) -> list[Array]:
    """Two boxes, of which the first has that relation to the second."""
    rng, size = canvas.rng, size_of(canvas.source)
    centre, halves = rng.uniform(0.45, 0.55, 2), rng.uniform(0.09, 0.13, (2, 2))
    if (way := relations.heading(relation)).any():
        # A corner is at 45° in pixels, whatever the aspect.
        offset = 0.22 * (way / size) / np.abs(way / size).max()
    elif relation & {"inside", "around"}:
        offset = np.zeros(2)
        halves[int("inside" in relation)] += 0.2
    else:
        offset = rng.choice([-1, 1], 2) * (0.22 if "apart" in relation else 0.055)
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
    if isinstance(answer, Choice):
        shown = list(relations.offered(canvas.question).values())[option_index(canvas, answer)]
    else:
        shown = relations.stated(canvas.question, relation)
        shown = shown if answer.value else frozenset(_OPPOSITES[name] for name in shown)
    image, invented = sheet(canvas), _invented_pair(canvas, shown)
    for name, box, colour in zip(("subject", "object"), invented, (first, second), strict=True):
        points = np.array(canvas.geometry.get(name, box), float).reshape(-1, 2)
        outline_box(image, np.array([points.min(axis=0), points.max(axis=0)]), colour)
    return image


@painter(version=1)
def boxes_in_layout(canvas: Canvas, answer: Choice, *, first: Colour, second: Colour) -> RGB:
    """Two boxes that lie as the choice says, and as no choice that comes before it would."""
    image, rng = sheet(canvas), canvas.rng
    offered = list(relations.worded(canvas.question).values())
    relation, size = offered[option_index(canvas, answer)], size_of(image)
    halves, way = np.full((2, 2), rng.uniform(0.1, 0.12)), relations.heading(relation)
    if "apart" in relation:
        sides = [way for side, way in relations.SIDES.items() if frozenset({side}) not in offered]
        if not sides:
            raise InputError("whatever is outside also lies to a side that is offered.")
        way = np.array(sides[0])
    if way.any():
        offset = 0.2 * (way / size) / np.abs(way / size).max()
    else:
        step = {"overlapping": 0.065, "covering": 0.02}.get(min(relation), 0)
        offset = step * rng.choice([-1, 1], 2)
        halves[int("inside" in relation)] += 0 if step else 0.15
    centre = rng.uniform(0.45, 0.55, 2)
    for sign, half, colour in zip((1, -1), halves, (first, second), strict=True):
        trace(image, drawing.box(centre + sign * offset, half), colour, OUTLINE, close=True)
    return image
