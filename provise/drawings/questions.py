"""Components that read only the question. They run before any request, and refuse an unfit one."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.errors import InputError
from provise.core.samples import Option, Question
from provise.drawings.base import component
from provise.language.comparatives import wants_largest
from provise.language.options import meaning
from provise.vision.arrays import Array

Positive = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Options:
    options: tuple[Option, ...]

    def __str__(self) -> str:
        return "options " + ", ".join(option.label for option in self.options)


@dataclass(frozen=True)
class Places:
    """Points that the question gives, in the source's frame."""

    points: Array

    def __str__(self) -> str:
        return " ".join(f"({x:.3f}, {y:.3f})" for x, y in self.points)


@dataclass(frozen=True)
class Extreme:
    largest: bool

    def __str__(self) -> str:
        return "the largest is wanted" if self.largest else "the smallest is wanted"


@component(version=1)
def choices(
    question: Question,
    *,
    at_most: Positive | None = None,
    with_images: bool = False,
    numbered_up_to: Positive | None = None,
) -> Options:
    """The question's options. It is unfit with more than `at_most`, if `with_images` and one has
    no image, or if one names a number outside 1 to `numbered_up_to`.
    """
    options = question.options
    if question.kind == "choice" and len(options) < 2:
        raise InputError("it needs at least 2 choices")
    if at_most and len(options) > at_most:
        raise InputError(f"it can show at most {at_most} choices, not {len(options)}")
    if with_images and not all(option.image for option in options):
        raise InputError("it needs an image for each choice")
    for option in options if numbered_up_to else ():
        number = meaning(option.text, "count")
        if number is None or number.plain() not in range(1, (numbered_up_to or 0) + 1):
            raise InputError(f"it can show 1 to {numbered_up_to}, not the choice {option.text!r}")
    return Options(options)


@component(version=1)
def hinted_points(
    question: Question, *, hint: str, at_least: Positive = 1, at_most: Positive | None = None
) -> Places:
    """The point, points or polygon in a hint, as (x, y) in 0–1."""
    given = question.hints.get(hint)
    try:
        points = np.array([given] if at_most == 1 else given)
    except ValueError:  # Lists of unequal length.
        points = np.empty(0)
    pairs = points.dtype.kind in "if" and points.shape[1:] == (2,)
    counted = pairs and at_least <= len(points) <= (at_most or len(points))
    if not (counted and ((points >= 0) & (points <= 1)).all()):
        count = at_least if at_least == at_most else f"at least {at_least}"
        wanted = "a point [x, y]" if at_most == 1 else f"a list of {count} points [x, y]"
        raise InputError(f"the hint `{hint}` must be {wanted} in 0–1, but is {given!r:.80}")
    return Places(points.astype(float))


@component(version=1)
def wanted_extreme(question: Question) -> Extreme:
    """Whether the largest or the smallest option is asked for: by the hint `compare`, or else by
    the wording.
    """
    return Extreme(wants_largest(question))
