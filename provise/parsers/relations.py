"""Read how two marked regions lie to each other in the picture."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Boolean, Choice
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.language.choice_words import unlisted
from provise.language.forms import meaning_of, named
from provise.parsers.base import component
from provise.parsers.conventions import states
from provise.parsers.marks import Patch
from provise.vision import relations
from provise.vision.arrays import Array, grown, size_of
from provise.vision.relations import Relation
from provise.vision.shapes import union

LEVEL = 0.02  # Of the image's side: centres that differ by less are level.
WITHIN = 0.9  # The share of a region that must lie in another, as outlines are drawn loosely.
COVERED = 0.5  # The share of the second region that the first must lie over, to block it.
_HINTS = {"subject": "subj", "reference": "obj"}
TIE = 0.03  # Sides whose cosines with the offset differ by less fit equally well.


@dataclass(frozen=True)
class Layout:
    """The relations that hold, and the first region's offset from the second."""

    holding: Relation
    offset: Array

    def __str__(self) -> str:
        return "the first is " + ", ".join(sorted(self.holding))


@dataclass(frozen=True)
class Claim:
    relation: Relation

    def __str__(self) -> str:
        return "stated: " + " and ".join(sorted(self.relation))


@dataclass(frozen=True)
class Claims:
    by_label: dict[str, Relation]
    by_signs: bool = False

    def __str__(self) -> str:
        return ", ".join(f"{k} {' '.join(sorted(names))}" for k, names in self.by_label.items())


def _by_signs(question: Question) -> bool:
    return bool((meaning := meaning_of(question)) and meaning.by_signs)


@component(version=1)
def option_relations(question: Question) -> Claims:
    """The relation that each option words: left, right, above, below, a corner such as upper left,
    inside, around, overlapping or apart. Any other option makes the question unfit.
    """
    return Claims(relations.offered(question), _by_signs(question))


@component(version=1)
def hinted_relation(question: Question, *, hint: str) -> Claim:
    """The relation that a hint states, in the words that `option_relations` knows."""
    return Claim(relations.stated(question, hint))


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


@component(version=1)
def relation_choice(layout: Layout, claims: Claims) -> Choice:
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
def option_layouts(question: Question) -> Claims:
    """As `option_relations`, but an option may also say blocking, and outside may stand beside a
    side.
    """
    return Claims(relations.worded(question), _by_signs(question))


@component(version=1)
def layout_choice(first: Patch, second: Patch, claims: Claims) -> Choice:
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
    return relation_choice(layout, Claims(closer or holding))


def _signed_choice(first: Patch, second: Patch, claims: Claims) -> Choice:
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


@states(layout_choice)
def _layout_words(question: Question, first: str, second: str) -> str:
    given = {role: f"the {question.hints[h]}" for role, h in _HINTS.items() if h in question.hints}
    subject = "the thing whose position is in question, which is the first if a choice names two"
    subject = given.get("subject") or named(question, "subject", subject)
    other = given.get("reference") or named(question, "reference", "the other thing")
    return (
        f"Draw exactly two marks, each tightly around a thing where it really is:\n- one {first} "
        f"around {subject}\n- one {second} around {other}"
    )


@component(version=1)
def relation_holds(layout: Layout, claim: Claim) -> Boolean:
    """Whether a stated relation is true of a layout."""
    return Boolean(value=claim.relation <= layout.holding)


@component(version=1)
def centre_in_zone(patch: Patch, zone: Patch) -> Boolean:
    """Whether the centre of a patch, such as a dot, lies in a drawn zone or on its outline."""
    x, y = patch.blob.points().mean(axis=0).astype(int)
    return Boolean(value=bool(union([zone.blob], zone.marks.bits)[y, x]))
