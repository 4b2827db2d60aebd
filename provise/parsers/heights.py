"""Which thing is highest above the ground, from a view of the scene from the side."""

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.language.choice_words import own_words
from provise.language.names import with_article
from provise.parsers.base import component
from provise.parsers.conventions import colour_words, states
from provise.parsers.plans import SAME_PLACE, Sheet, dots_in
from provise.parsers.questions import Extreme, Options
from provise.vision.arrays import side_of
from provise.vision.colour import Colour


@component(version=1)
def extreme_height(
    sheet: Sheet, options: Options, wanted: Extreme, *, colours: list[Colour]
) -> Choice:
    """The option whose dot is highest in a view from the side, or lowest. A tie is no answer."""
    dots = dots_in(sheet, colours, len(options.options))
    rows = dots.pixels[:, 1]
    best, second = np.argsort(rows if wanted.largest else -rows)[:2]
    if abs(rows[best] - rows[second]) < SAME_PLACE * side_of(dots.bits):
        labels = options.options[best].label, options.options[second].label
        raise NoAnswer(f"{' and '.join(labels)} are drawn equally high")
    return Choice(label=options.options[best].label)


@states(extreme_height)
def _height_words(options: Options, colours: list[str]) -> str:
    pairs = zip(map(colour_words, colours), options.options, strict=False)
    return (
        "Draw a new picture: the scene as a flat, level view from the side, with no perspective, "
        "on "
        "white, with the ground as a thin grey line. Keep all real heights to one scale. Put one "
        "small, solid dot at the real height of the centre of each of these, side by side:"
    ) + "".join(f"\n- {colour}: {with_article(own_words(option))}" for colour, option in pairs)
