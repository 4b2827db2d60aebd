"""How one region lies to another in a picture, and the words for it."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.choice_words import own_words
from provise.language.directions import FILLER, SIDE_OF, words_in

Relation = frozenset[str]  # One of the names below, or two sides such as above and left.

SIDES = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}
_SPELLINGS = {
    "inside": "inside within",
    "around": "around contains containing surrounds surrounding encloses enclosing",
    "overlapping": "overlap overlaps overlapping touch touches touching intersects intersecting",
    "apart": "apart outside out separate disjoint detached",
    "covering": "blocks blocking covers covering hides hiding obscures obscuring occluding",
}
_SIDE_NAMES = {"left": "left", "right": "right", "up": "above", "down": "below"}
_NAMES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_NAMES |= {word: _SIDE_NAMES[side] for word, side in SIDE_OF.items() if side in _SIDE_NAMES}
_KNOWN = (*SIDES, *_SPELLINGS)
_FILLER = FILLER | {"they", "from", "with", "than"}


def _relation(words: list[str], text: object) -> Relation:
    names = frozenset(_NAMES.get(word, word) for word in words if word not in _FILLER)
    if not names and words[-1:] == ["in"]:
        return frozenset({"inside"})
    corner = len(names) == 2 and names <= SIDES.keys() and heading(names).all()
    if corner or (len(names) == 1 and names <= set(_KNOWN)):
        return names
    raise InputError(f"{text!r:.80} is not a relation that outlines show ({', '.join(_KNOWN)})")


def heading(relation: Relation) -> NDArray[np.float64]:
    """The (x, y) way from the second region to the first; zero where the relation names no side."""
    way = np.sum([SIDES.get(name, (0, 0)) for name in relation], axis=0)
    return np.asarray(way / max(1, np.hypot(*way)))


def stated(question: Question, hint: str) -> Relation:
    text = question.hints.get(hint)
    if "covering" in (relation := _relation(words_in(str(text)), text)):
        raise InputError(f"{text!r:.80} is not a relation that outlines show")
    return relation


def _shared_start(sentences: Sequence[list[str]]) -> int:
    """How many words all start with, less any at the end that are part of the relation."""
    columns = zip(*sentences, strict=False)
    shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
    while shared and shared[-1] in _NAMES:
        shared.pop()
    return len(shared)


def offered(question: Question) -> dict[str, Relation]:
    """As `worded`, where at most one option can hold of two outlines."""
    relations = worded(question)
    names = frozenset().union(*relations.values())
    if "apart" in names and names & SIDES.keys():
        raise InputError(
            "objects that are apart are also to one side, so two choices would be true"
        )
    if "covering" in names:
        raise InputError("outlines do not show which of two things hides the other")
    return relations


def worded(question: Question) -> dict[str, Relation]:
    """Each option's relation. Options may be sentences that differ in nothing else."""
    sentences = [words_in(own_words(option)) for option in question.options]
    if len(sentences) < 2:
        raise InputError("it needs at least 2 choices")
    start, end = _shared_start(sentences), _shared_start([words[::-1] for words in sentences])
    if {"not", "t", "never"} & {word for words in sentences for word in words}:
        raise InputError("a choice is negated; word each as the relation that holds")
    relations = {
        option.label: _relation(words[start : len(words) - end], option.text)
        for option, words in zip(question.options, sentences, strict=True)
    }
    if len(set(relations.values())) < len(relations):
        raise InputError("two choices mean the same relation")
    return relations
