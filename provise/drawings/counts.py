"""Counts: a star on each instance, read as a number or as the choice that allows it."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Choice, Count
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states, wordless
from provise.drawings.marks import Markers
from provise.drawings.painting import option_index, sheet, stamp, trace
from provise.language.choice_words import any_other, unlisted
from provise.language.count_ranges import CountRange, count_ranges
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

COUNTS_TRIED = 3  # Beyond the least that a range allows, which may have no end.
MOST_STARS = 200  # More would touch.


@component(version=2)
def count_markers(markers: Markers, zero: Markers) -> Count:
    """How many markers there are. A count of none needs a mark of its own, given as `zero`."""
    counted, none = markers.marks.colour, zero.marks.colour
    if len(markers.circles) and len(zero.circles):
        raise NoAnswer(f"{counted} markers conflict with the {none} mark for zero")
    if not len(markers.circles) and not len(zero.circles):
        raise markers.lack(f"no {counted} marker was drawn, nor the {none} mark for zero")
    if markers.marks.moved or (zero.marks.moved and len(zero.circles)):
        raise NoAnswer("no marker was added: a shape of the source was only moved")
    return Count(value=len(markers.circles))


@states(count_markers)
def _count_markers_words(markers: str, zero: str) -> str:
    return (
        f"Put one {markers} on each thing that is counted: all of one size, and none touching "
        f"another. If there is no such thing, draw only one {zero}."
    )


@dataclass(frozen=True)
class CountOptions:
    """The counts that each label allows, and the label of "none of the above"."""

    ranges: dict[str, CountRange]
    other: str | None

    def __str__(self) -> str:
        return ", ".join(f"{label} is {span}" for label, span in self.ranges.items())


@component(version=1)
def count_options(question: Question) -> CountOptions:
    """The counts that each option allows: `3`, `three cows`, `none`, `3-5`, `fewer than 3`, `9+`.
    The question is unfit if an option is anything else, or if two allow the same count.
    """
    return CountOptions(count_ranges(question.options), any_other(question.options))


@component(version=1)
@wordless
def count_choice(count: Count, options: CountOptions) -> Choice:
    """The option that allows a count. A count that none allows is a wrong answer."""
    for label, span in options.ranges.items():
        if span.holds(count.value):
            return Choice(label=label)
    return unlisted(str(count.value), options.other)


def _scattered(canvas: Canvas, count: int) -> Array:
    """Points in random cells of a grid, so that none is near another."""
    width, height = size_of(canvas.source)
    rows = max(1, round(np.sqrt(2 * count * height / width)))
    columns = -(-2 * count // rows)
    row, column = np.divmod(canvas.rng.permutation(rows * columns)[:count], columns)
    jitter = canvas.rng.uniform(0.4, 0.6, (count, 2))
    return np.asarray(0.05 + 0.9 * (np.c_[column, row] + jitter) / (columns, rows))


def _allowed_count(canvas: Canvas, answer: Choice) -> int:
    options = canvas.question.options
    ranges, label = count_ranges(options), options[option_index(canvas, answer)].label
    if label in ranges:
        least, most = ranges[label]
        counts = list(range(least, int(min(most, least + COUNTS_TRIED)) + 1))
    else:
        ends = [0, *(int(span.most) + 1 for span in ranges.values() if span.most < np.inf)]
        counts = [end for end in ends if not any(span.holds(end) for span in ranges.values())]
    if not counts or min(counts) > MOST_STARS:
        raise InputError(f"the choice {label} allows no count up to {MOST_STARS}, the most drawn.")
    known = len(canvas.geometry.get("points", ()))
    is_known = known and (known in counts or (label in ranges and ranges[label].holds(known)))
    return known if is_known else int(canvas.rng.choice(counts))


@painter(version=1)
def stars(canvas: Canvas, answer: Count | Choice, *, colour: Colour, zero: Colour) -> RGB:
    """A star on each of the geometry's `points`, or a ring in the middle for a count of none.
    For a choice, it draws a count that the choice allows.
    """
    image = sheet(canvas)
    count = answer.value if isinstance(answer, Count) else _allowed_count(canvas, answer)
    if count == 0:
        radius = 0.2 * size_of(image).min() / side_of(image)
        trace(image, drawing.circle(image, np.full(2, 0.5), radius), zero, 0.025, close=True)
        return image
    points = np.array(canvas.geometry.get("points", ()), float)
    if len(points) != count:
        points = _scattered(canvas, count)
    places = points * size_of(image) / side_of(image)
    gaps = np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(len(points), 1)]
    radii = np.tile([1, 0.48], 5) * np.clip(0.45 * gaps.min(initial=1), 0.016, 0.045)
    stamp(image, [drawing.around(image, point, radii) for point in points], colour)
    return image
