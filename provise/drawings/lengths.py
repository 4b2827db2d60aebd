"""Lengths: a dimension line, and the length that is written beside it."""

import math
import re
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from provise.core.answers import Quantity
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import states
from provise.drawings.lines import Line
from provise.drawings.painting import LINE_WIDTH, WHITE, sheet, turned
from provise.language.numerals import numerals, unusual_unit
from provise.language.units import METRES, other_unit
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, closed, grown, side_of, size_of, with_area
from provise.vision.colour import Colour
from provise.vision.frames import Rect
from provise.vision.images import RGB, resize
from provise.vision.registration import moved
from provise.vision.writing import Text, find_text, lettering, ocr_weights

OCR_SIDE = 576
GROUND = np.uint8(150)  # A grey on which both black and white type show.
BESIDE = 0.15  # Of the image's side: the widest gap between a label and its line.
DRIFT = 0.12  # Of the image: how far redrawing moves the scene's own text.
SAME_LENGTH = 0.03  # "1 m (3.3 ft)" is one value.
_NO_LENGTH = re.compile(
    r"\b(in degrees|many degrees|(what|the) angle|cubic|square (meter|metre|f[eo]+t|inch|centi)"
    r"|kilograms|how heavy|seconds|percent)"
)
_QUOTES = str.maketrans("\u2019\u2032\u201d\u2033−–—", "''\"\"---")
_RANGE = re.compile(r"(?<=\d) ?(?:[-~x×]|to|or) ?(?=[\d.,]+ ?([a-z]+))")
TEXT_SIZE = 0.055  # Of the image's side.
LOST_POINT = re.compile(r"(?<![\d.,])0\d")  # `029` was `0.29`.


@dataclass(frozen=True)
class Ocr:
    def __str__(self) -> str:
        return "text can be read"


@component(version=1)
def length_ocr(question: Question) -> Ocr:
    """The text reader that `written_length` needs. The question is unfit without the `ocr` extra,
    or if it plainly asks for another measure, such as an angle, a weight or a pressure.
    """
    if other := _NO_LENGTH.search(question.text.lower()):
        raise InputError(f"it reads a length, but the question says {other[0]!r}")
    if unit := other_unit(question.text):
        raise InputError(f"it reads a length, but the question asks for {unit}")
    ocr_weights()
    return Ocr()


def as_typed(words: str) -> str:
    """Some words that OCR read, with plain marks and no gap at a decimal point."""
    words = normalize("NFKC", words.replace("º", "°").translate(_QUOTES)).replace("''", '"')
    return re.sub(r"(?<=\d) ?\. ?(?=\d)", ".", " ".join(words.split()))


def lengths_in(words: str) -> list[Quantity]:
    """Each number with a unit. A range gives both its ends, and feet and inches give one length."""
    # OCR takes a dimension line and its heads for dashes and brackets.
    text = _RANGE.sub(r" \1; ", as_typed(words).lower().strip("<>-_ "))
    return [
        Quantity(value=abs(float(numeral.value)), unit=numeral.unit)
        for numeral in numerals(text, unusual_unit)
        if numeral.value is not None
        and numeral.unit in METRES
        and not LOST_POINT.match(text, numeral.start)
    ]


def _gap(text: Text, line: Line) -> float:
    """From a label's nearest corner, or its centre, to the line."""
    image = line.marks.scene.drawn
    start, end = line.pixels[[0, -1]]
    points = np.vstack([text.corners, text.centre]) * size_of(image) - start
    along = (points @ (end - start) / ((end - start) ** 2).sum()).clip(0, 1)
    return float(np.hypot(*(points - np.outer(along, end - start)).T).min()) / side_of(image)


def _was_there(text: Text, twins: list[Text], line: Line, source: RGB, upwards: bool) -> bool:
    """Did the source say the same hereabouts, as often as the drawing does?"""
    scene = line.marks.scene
    if scene.pair.registered:
        window = _around(text.corners, 0).window(scene.drawn)
        if not scene.pair.new[window].any():
            return True
    corners = moved(text.corners, scene.placement.to_source)
    before = find_text(source[_around(corners, DRIFT).window(source)], upwards=upwards)
    said = sum(lengths_in(old.words) == lengths_in(text.words) for old in before)
    return said >= sum(np.abs(twin.centre - text.centre).max() < DRIFT for twin in twins)


def _around(corners: Array, margin: float) -> Rect:
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    return Rect(*low.clip(0, 0.95), *high.clip(0.05, 1))


def _changes(drawn: RGB, new: Bits) -> RGB:
    """Only what is new, since OCR often misses text on a busy scene. The margin is wide, as a black
    decimal point on a dark scene does not look new.
    """
    kept = resize(closed(grown(new, 3), 10).view(np.uint8), drawn.shape[1], drawn.shape[0])
    return np.where(kept[..., None] > 0, drawn, GROUND)


def _new_labels(line: Line, source: RGB, drawn: RGB, upwards: bool) -> list[Text]:
    labels = [text for text in find_text(drawn, upwards=upwards) if lengths_in(text.words)]
    new = []
    for text in labels:
        twins = [twin for twin in labels if lengths_in(twin.words) == lengths_in(text.words)]
        if not _was_there(text, twins, line, source, upwards):
            new.append(text)
    return new


@component(version=3, method="learned")
def written_length(line: Line, source: Picture, drawn: Picture, ocr: Ocr) -> Quantity:
    """The number and unit of length that were written beside a line, in any colour, read by OCR.
    The source's own text is left out. Two values, or one far from the line, are no answer.
    """
    before, after = (with_area(picture.rgb, OCR_SIDE, enlarge=True) for picture in (source, drawn))
    pair = line.marks.scene.pair
    views = [after, _changes(after, pair.new)] if pair.registered else [after]
    passes = (_new_labels(line, before, view, up) for up in (False, True) for view in views)
    if not (labels := next(filter(None, passes), None)):
        raise NoAnswer("no number with a unit of length was written")
    labels.sort(key=lambda text: _gap(text, line))
    lengths = [length for text in labels for length in lengths_in(text.words)]
    metres = [length.value * METRES[str(length.unit)] for length in lengths]
    if not math.isclose(min(metres), max(metres), rel_tol=SAME_LENGTH):
        raise NoAnswer(f"the values conflict: {', '.join(text.words for text in labels)}")
    if _gap(labels[0], line) > BESIDE:
        raise NoAnswer(f"{labels[0].words!r} is not written beside the line")
    return lengths[0]


@states(written_length)
def _written_length_words(line: str) -> str:
    return (
        f"Draw exactly one {line} across the distance that is asked for. Beside its middle, write "
        "that distance as one number and its unit of length, level, in large black type on a white "
        "label. Write nothing else."
    )


def _write_label(image: RGB, text: str, centre: Array) -> None:
    size = TEXT_SIZE * side_of(image)
    size *= min(1, 0.7 * image.shape[1] / lettering(text, size).shape[1])
    tag = (
        255 - np.pad(lettering(text, size), round(0.55 * size))[: image.shape[0], : image.shape[1]]
    )
    room = size_of(image) - size_of(tag)
    left, top = (centre * size_of(image) - size_of(tag) / 2).clip(0, room).astype(int)
    image[top : top + tag.shape[0], left : left + tag.shape[1]] = tag[..., None]


@painter(version=1)
def dimension_line(canvas: Canvas, answer: Quantity, *, colour: Colour) -> RGB:
    """A line with a tick at each of the geometry's `ends`, and the value on a white label. A value
    with no unit is given metres.
    """
    image, rng = sheet(canvas), canvas.rng
    half = turned(image, np.array([(-1, 0), (1, 0)]) * rng.uniform(0.2, 0.3), rng.uniform(0, 180))
    ends = np.array(canvas.geometry.get("ends", rng.uniform(0.38, 0.62, 2) + half), float)
    x, y = (ends[1] - ends[0]) * size_of(image)
    normal = np.array([y, -x]) / np.hypot(x, y)
    unit = side_of(image) / size_of(image)
    normal *= 1 if normal @ (0.5 - ends.mean(axis=0)) > 0 else -1
    text = f"{np.format_float_positional(answer.value, trim='-')} {answer.unit or 'm'}"
    clearance = 0.025 + np.abs(normal) @ (TEXT_SIZE * np.array([0.3 * len(text) + 0.55, 0.95]))
    _write_label(image, text, ends.mean(axis=0) + normal * clearance * unit)
    tick = np.outer([-1, 1], normal * 0.018 * unit)
    for shade, width in ((WHITE, 2 * LINE_WIDTH), (colour, LINE_WIDTH)):
        for points in (ends, ends[0] + tick, ends[1] + tick):
            drawing.stroke(image, points, shade, width)
    return image
