"""Tints: two things under translucent colours for true, and the scene in grey for false."""

import numpy as np

from provise.core.answers import Boolean
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states
from provise.drawings.marks import Tint
from provise.drawings.painting import sheet
from provise.drawings.zones import object_words, subject_words
from provise.vision import drawing
from provise.vision.arrays import grey
from provise.vision.colour import Colour, hue_between
from provise.vision.images import RGB
from provise.vision.paint_regions import HUE_TOLERANCE
from provise.vision.tone import STRONGEST_CAST, colourfulness, keeps_colour

GREY_GRAIN = 5.0  # The chroma that noise and compression give a grey picture, beyond its cast.
DRAINED = 0.4  # A greyed picture keeps less than this share of the source's colour.


@component(version=3)
def tinted_or_grey(first: Tint, second: Tint) -> Boolean:
    """True if both tints were laid on the scene, and false if its colour was drained instead."""
    pair, frame = first.scene.pair, first.scene.placement.frame
    window = frame.window(pair.drawn)
    before, after = pair.source[window], pair.drawn[window]
    (raw_before, uncast_before), (raw, uncast) = colourfulness(before), colourfulness(after)
    drained = raw < DRAINED * raw_before or (
        uncast < DRAINED * uncast_before and not keeps_colour(before, after)
    )
    is_grey = raw < STRONGEST_CAST and uncast < GREY_GRAIN and drained
    tints = [tint for tint in (first, second) if tint.bits.any()]
    if len(tints) == 2:
        if hue_between(first.shade, second.shade) < HUE_TOLERANCE:
            raise NoAnswer(f"the {first.colour} and {second.colour} masks are of one colour")
        return Boolean(value=True)
    if tints:
        raise NoAnswer(f"only the {tints[0].colour} mask was drawn")
    if is_grey:
        return Boolean(value=False)
    raise NoAnswer("no masks were drawn, and the scene was not turned grey")


@states(tinted_or_grey)
def _tinted_or_grey_words(question: Question, first: str, second: str) -> str:
    return (
        f"If the answer is yes, keep the image in colour, and cover {subject_words(question)} "
        f"with {first} and {object_words(question)} with {second}. If it is no, turn the whole "
        "image grey and cover nothing."
    )


@painter(version=1)
def tints_or_grey(canvas: Canvas, answer: Boolean, *, first: Colour, second: Colour) -> RGB:
    """For true, tints on the geometry's `subject` and `object`. For false, the scene in grey."""
    image = sheet(canvas)
    if not answer.value:
        return np.dstack([grey(image)] * 3)
    for name, colour, x in (("subject", first, 0.27), ("object", second, 0.73)):
        invented = drawing.box(
            np.array([x, canvas.rng.uniform(0.35, 0.65)]), np.array([0.18, 0.25])
        )
        drawing.fill(image, np.array(canvas.geometry.get(name, invented), float), colour, 0.6)
    return image
