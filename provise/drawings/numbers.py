"""Numbers: a number that is written on a framed label, with any unit or none."""

import re

import cv2
import numpy as np

from provise.core.answers import Quantity
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import states
from provise.drawings.lengths import LOST_POINT, TEXT_SIZE, Ocr, as_typed
from provise.drawings.marks import Patch
from provise.drawings.painting import LINE_WIDTH, sheet, trace
from provise.language.numerals import whole_quantity
from provise.language.units import asked_unit, converted, known_unit
from provise.vision import drawing
from provise.vision.arrays import side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB, resize
from provise.vision.outlines import bounds
from provise.vision.writing import Text, find_text, lettering, ocr_weights, read_line

LABEL_HEIGHT, LONGEST_LABEL = 96, 960  # Pixels at which a label is read.
SURE = 0.8  # OCR's confidence in clean type is over 0.9.
INK = 80  # Levels by which type differs from its label, even when thin and blurred.
SHORT_LINE = 2  # Characters. OCR's search for text misses or splits so few.
_BOUND = re.compile(r"[<>≤≥+]|\b(over|under|than|least|most|not|or|to)\b", re.IGNORECASE)
_LIKE_DIGITS = "OoIlSB"
ROOM = 0.8  # The share of the image's width and height in which the label lies.


@component(version=1)
def text_ocr(question: Question) -> Ocr:
    """The text reader that `written_number` needs. A question is unfit without the `ocr` extra."""
    ocr_weights()
    return Ocr()


def number_in(words: str) -> Quantity:
    """The one number in some words, and the unit after it, if any."""
    plain = as_typed(words)
    lead, *_ = re.split(r"- ?\d|\.?\d", plain)  # Such as "Answer:" or "~".
    number = whole_quantity(re.sub("^- ", "-", plain.removeprefix(lead)))
    if number is None or _BOUND.search(plain) or LOST_POINT.search(plain):
        raise NoAnswer(f"the label says {words!r}, which is not one number")
    touching = re.search(rf"\d[{_LIKE_DIGITS}]", plain) and not known_unit(number.unit or "")
    if touching or lead.endswith(tuple(_LIKE_DIGITS)):
        raise NoAnswer(f"in {words!r} a letter may be a digit")
    return number


def in_asked_unit(number: Quantity, question: Question) -> Quantity:
    """In the unit that the question names, if it converts. A bare number is taken to be in that."""
    asked = asked_unit(question.text)
    value = converted(number.value, number.unit or asked, asked) if asked else None
    return number if value is None else Quantity(value=float(f"{value:.12g}"), unit=asked)


def _label(patch: Patch, drawn: RGB) -> RGB:
    """What a frame holds, at full resolution."""
    corners = bounds(patch.blob, patch.marks.bits) / size_of(patch.marks.bits) * size_of(drawn)
    (left, top), (right, bottom) = np.floor(corners[0]).astype(int), np.ceil(corners[1]).astype(int)
    label = drawn[max(top, 0) : bottom, max(left, 0) : right]
    scale = min(LABEL_HEIGHT / label.shape[0], LONGEST_LABEL / label.shape[1])
    return resize(label, *np.ceil(size_of(label) * scale).astype(int).tolist())


def _with_margin(label: RGB, rim: int) -> RGB:
    ground = np.median(label.reshape(-1, 3), axis=0).tolist()
    return np.asarray(
        cv2.copyMakeBorder(label, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=ground)
    )


def _short_line(label: RGB) -> list[Text]:
    """What a label says, if that is surely one line of a few characters."""
    from skimage.segmentation import clear_border

    light = label.max(axis=2).astype(int)  # In this a vivid frame is as light as white.
    left, top, width, height = cv2.boundingRect(
        clear_border(abs(light - np.median(light)) > INK).view(np.uint8)
    )
    if not height or width > SHORT_LINE * height:
        return []
    rim = height // 4 + 1
    line = read_line(
        label[max(top - rim, 0) : top + height + rim, max(left - rim, 0) : left + width + rim]
    )
    return [line] if line.confidence >= SURE and line.words.isdecimal() else []


@component(version=2, method="learned")
def written_number(patch: Patch, drawn: Picture, question: Question, ocr: Ocr) -> Quantity:
    """The number that is written inside a frame, read by OCR, with whatever unit follows it. Where
    the question names a unit, it is given in that. Two numbers or a range are no answer.
    """
    label = _label(patch, drawn.rgb)
    texts = find_text(_with_margin(label, LABEL_HEIGHT // 2))
    texts = sorted(texts, key=lambda text: text.centre.sum())
    if sum(len(text.words) for text in texts) <= SHORT_LINE:
        texts = _short_line(label) or texts
    if not texts:
        raise NoAnswer(f"nothing is written in the {patch.marks.colour} frame")
    words = " ".join(text.words for text in texts)
    if min(text.confidence for text in texts) < SURE:
        raise NoAnswer(f"the label cannot be read surely: {words!r}")
    return in_asked_unit(number_in(words), question)


@states(written_number, code=True)
def _written_number_words(patch: str) -> str:
    return (
        f"Add exactly one plain white, rectangular label, framed by one {patch} where it hides "
        "nothing that matters. On it write the answer, level and in large black type: one decimal "
        "number, and its unit if it has one. Write no range and nothing else."
    )


@painter(version=1)
def number_label(canvas: Canvas, answer: Quantity, *, colour: Colour) -> RGB:
    """The value and its unit, in black on a white label with a frame."""
    image = sheet(canvas)
    text = f"{np.format_float_positional(answer.value, 12, trim='-')} {answer.unit or ''}".strip()
    size, room = 1.3 * TEXT_SIZE * side_of(image), ROOM * size_of(image)
    size *= min(1, *room / (size_of(lettering(text, size)) + 1.4 * size))
    label = 255 - np.pad(lettering(text, size), round(0.6 * size))
    slack = (room - size_of(label)).clip(0) / 2
    corner = (size_of(image) - size_of(label)) / 2 + canvas.rng.uniform(-slack, slack)
    left, top = corner.astype(int)
    image[top : top + label.shape[0], left : left + label.shape[1]] = label[..., None]
    half = size_of(label) / size_of(image) / 2
    trace(image, drawing.box(corner / size_of(image) + half, half), colour, LINE_WIDTH, close=True)
    return image
