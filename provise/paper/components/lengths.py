"""A length that is written near a dimension line."""

import math
import re
from typing import Annotated

import cv2
import numpy as np
from pydantic import AfterValidator, NonNegativeFloat, NonNegativeInt

from provise.core.answers import Quantity
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.drawings.base import Picture, component
from provise.drawings.lengths import Ocr, lengths_in
from provise.drawings.marks import Share
from provise.language.units import METRES, length_unit
from provise.paper.components.blobs import Blob, grown_box
from provise.vision.arrays import with_area
from provise.vision.writing import find_text, ocr_weights

_BARE_NUMBER = re.compile(r"\d*\.?\d+")
OCR_SIDES = (576, 384)  # OCR now and then overlooks a short label at one size.
HOUGH_VOTES, HOUGH_GAP = 20, 10  # In pixels: the shortest stroke, and a break that it may have.


def _known_unit(spelling: str) -> str:
    if spelling and not length_unit(spelling):
        raise ValueError(f"use one of {', '.join(METRES)}")
    return spelling


@component(version=1)
def paper_ocr(question: Question) -> Ocr:
    """The text reader that `paper_written_length` needs, from the `ocr` extra."""
    ocr_weights()
    return Ocr()


@component(version=1)
def paper_label_crop(
    image: Picture,
    line: Blob,
    *,
    major_pad: NonNegativeFloat = 0.75,
    minor_pad: NonNegativeFloat = 4,
    min_major: NonNegativeInt = 192,
    min_minor: NonNegativeInt = 512,
) -> Picture:
    """A crop around a line's box, padded along it by `major_pad` lengths and across it by
    `minor_pad` widths, to at least the minimum sizes.
    """
    width, length = sorted((line.width, line.height))
    along = max(major_pad * length, (min_major - length) / 2)
    across = max(minor_pad * width, (min_minor - width) / 2)
    level = line.width >= line.height
    return grown_box(image, line, *((along, across) if level else (across, along)))


@component(version=2, method="learned")
def paper_written_length(
    image: Picture,
    ocr: Ocr,
    *,
    min_confidence: Share = 0.35,
    unit_hint: Annotated[str, AfterValidator(_known_unit)] = "",
) -> Quantity:
    """The surest number with a unit in a picture, the scene's own text included. Failing that, the
    surest bare number, in the unit `unit_hint`.
    """
    lines: list[str] = []
    for side in OCR_SIDES:
        texts = find_text(with_area(image.rgb, side, enlarge=True))
        texts.sort(key=lambda text: -text.confidence)
        lines += [text.words for text in texts if text.confidence >= min_confidence]
        if lengths := [length for words in lines for length in lengths_in(words)]:
            return lengths[0]
    if number := _BARE_NUMBER.search(" ".join(lines)):
        return Quantity(value=float(number[0]), unit=length_unit(unit_hint))
    raise NoAnswer("no number was read near the line")


def _stroke_elongation(line: Blob) -> float:
    """Length over mean width, for a slanted line, whose box says little."""
    strokes = cv2.HoughLinesP(
        line.bits.view(np.uint8), 1, math.pi / 180, HOUGH_VOTES, maxLineGap=HOUGH_GAP
    )
    if strokes is None:
        return 0
    ends = strokes.reshape(-1, 2, 2)
    return float((np.diff(ends, axis=1) ** 2).sum(axis=2).max(initial=0) / line.area)


@component(version=1)
def paper_anchored_length(
    length: Quantity,
    first: Blob,
    second: Blob,
    line: Blob,
    *,
    min_anchor_area: NonNegativeFloat = 30,
    min_line_elongation: NonNegativeFloat = 2.5,
) -> Quantity:
    """A length, if two distinct things were marked and the line is long. Where the line runs is not
    checked.
    """
    if min(first.area, second.area) < min_anchor_area or first.centre == second.centre:
        raise NoAnswer("two distinct things were not marked")
    if max(1 / line.compactness, _stroke_elongation(line)) < min_line_elongation:
        raise NoAnswer("the dimension mark is not a line")
    return length
