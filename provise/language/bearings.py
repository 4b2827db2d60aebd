"""The direction that an option's words name: `back-left`, `on/above`, `north-east`, `3 o'clock`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from provise.core.errors import InputError
from provise.core.samples import Option
from provise.language.choice_words import own_words
from provise.language.directions import (
    COMPASS_POINTS,
    FRONT,
    MOTION,
    RIGHT,
    UP,
    WORDS,
    Way,
    described,
    unit_way,
    way_of,
    words_in,
)

_MIDDLE = re.compile(r"(in |at )?(the )?(middle|cent(re|er))")
_RELATES = re.compile(r"\b(under|beneath|underneath|over|of)\b|^on$")  # To another thing.
_CLOCK = re.compile(r"(?:at |the |your )*(1[0-2]|[1-9]) o'?clock(?: direction| position)?")


@dataclass(frozen=True)
class Bearings:
    """Each label's direction.

    `system` is `sides`, or else `compass` or `clock`, whose north and 12 are the front. `moving`
    says that the options word a movement or a heading, and not a place. `own` says that they are
    those of the thing that is measured from, where that is known.
    """

    ways: dict[str, Way]
    system: str = "sides"
    moving: bool = False
    own: bool | None = None

    def uses(self, axis: int) -> bool:
        return any(abs(way[axis]) > 1e-9 for way in self.ways.values())

    def __str__(self) -> str:
        return ", ".join(f"{label} {described(way)}" for label, way in self.ways.items())


def _without_shared_ends(sentences: list[list[str]]) -> list[list[str]]:
    """Options may be sentences that differ only in their direction."""

    def is_shared(end: int) -> bool:
        words = {each[end] if len(each) > 1 else "" for each in sentences}
        return len(words) == 1 and not words & {"", "not", "t", "never", *WORDS}

    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while is_shared(end):
            sentences = [each[rest] for each in sentences]
    return sentences


def bearings(options: Sequence[Option]) -> Bearings:
    """Raises `InputError` unless each of two or more options is a direction of its own."""
    if len(options) < 2:
        raise InputError("it needs at least 2 choices")
    texts = [re.sub(r"(north|south)(east|west)", r"\1 \2", own_words(each)) for each in options]
    sentences = list(map(words_in, texts))
    ways: list[Way | None]
    if len(hours := list(filter(None, map(_CLOCK.fullmatch, texts)))) == len(texts):
        turns = [int(hour[1]) * math.pi / 6 for hour in hours]
        ways, system = [unit_way((math.sin(turn), math.cos(turn), 0)) for turn in turns], "clock"
    else:
        kept = _without_shared_ends(sentences)
        on_compass = {word in COMPASS_POINTS for words in kept for word in words if word in WORDS}
        if len(on_compass) > 1:
            raise InputError("the choices mix sides with points of the compass")
        ways, system = list(map(way_of, kept)), "compass" if True in on_compass else "sides"
    found = {option.label: way for option, way in zip(options, ways, strict=True) if way}
    for option in options:
        if option.label not in found:
            raise InputError(f"the choice {option.text!r:.80} is not a direction")
    if len(set(found.values())) < len(found):
        raise InputError("two choices mean the same direction")
    moving = all(any(map(MOTION.fullmatch, words)) for words in sentences)
    return Bearings(found, system, moving)


@dataclass(frozen=True)
class Parts:
    """Each label's (x, y) way from the picture's centre, of length 1, and the middle's label."""

    ways: dict[str, tuple[float, float]]
    middle: str | None

    def __str__(self) -> str:
        return f"{len(self.ways) + bool(self.middle)} parts of the picture"


def picture_parts(options: Sequence[Option]) -> Parts:
    """Raises `InputError` unless each option is a side, a corner or the middle of a picture."""
    middle = [option for option in options if _MIDDLE.fullmatch(own_words(option))][:1]
    sides = [option for option in options if option not in middle]
    offered = bearings(sides)
    related = any(_RELATES.search(own_words(option)) for option in sides)
    if offered.uses(FRONT) or offered.system != "sides" or offered.moving or related:
        raise InputError("each choice must be a side, a corner or the middle of the picture")
    ways = {label: (way[RIGHT], -way[UP]) for label, way in offered.ways.items()}
    return Parts(ways, middle[0].label if middle else None)
