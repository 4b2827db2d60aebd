"""Where one thing is in the picture: a dot on it, read against the picture's middle."""

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.language.bearings import Parts, described, picture_parts
from provise.language.choice_words import unlisted
from provise.language.forms import named
from provise.parsers.base import component
from provise.parsers.conventions import states
from provise.parsers.marks import Patch, patch_centre

_MIDDLE_THIRD = 1 / 6  # How far it reaches from the centre, as a share of each side.
_TIE = 0.01  # Of a side: less than a dot's radius.


@component(version=1)
def option_parts(question: Question) -> Parts:
    """The part of the picture that each option names: a side, a corner or the middle."""
    return picture_parts(question.options)


@component(version=1)
def part_choice(patch: Patch, parts: Parts) -> Choice:
    """The middle, if it is offered and the dot is in the middle third both ways. Otherwise the side
    or corner towards which the dot lies farthest from the centre."""
    offset = np.array(patch_centre(patch).points[0]) - 0.5
    if parts.middle and np.abs(offset).max() < _MIDDLE_THIRD:
        return Choice(label=parts.middle)
    reach = {label: float(offset @ way) for label, way in parts.ways.items()}
    best, second = sorted(reach, key=reach.__getitem__, reverse=True)[:2]
    if reach[best] < -_TIE:
        return unlisted(described((offset[0], 0, -offset[1])), None)
    if reach[best] - max(reach[second], 0) < _TIE / 2:
        raise NoAnswer(f"the dot fits both {best} and {second}")
    return Choice(label=best)


@states(part_choice)
def _dot_words(question: Question, patch: str) -> str:
    thing = named(question, "subject", "the thing whose place is asked for")
    return f"Draw exactly one {patch} on the centre of {thing}, where it really is."
