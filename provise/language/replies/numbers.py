"""Counts, quantities and scores, as replies write them."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from provise.core.answers import Count, Quantity, Score
from provise.core.samples import Question
from provise.language.numerals import PERCENT, Numeral, numerals, unusual_unit
from provise.language.replies.mentions import Mention, affirmed
from provise.language.replies.passages import Passage
from provise.language.units import (
    METRES,
    asked_unit,
    converted,
    known_unit,
    length_unit,
    may_ask_length,
    unit_name,
)

LIKELY, UNLIKELY = range(2)
_SAME_SIZE = 0.05  # Two quantities this near, in different units, are one that was converted.
_NEAR = 40  # Characters.

_LIST_NUMBER = re.compile(r"^ ?\d+[.)] (?=\S)", re.MULTILINE)
_TERM = r"\({0,3}\d(?:[\d.]|,\d| \d){0,20}+(?: ?[a-z°'\"]+){0,2}?\)*+"
_SUM = re.compile(rf"(?<![\d.]){_TERM}(?: ?[-+×x/÷] ?{_TERM}){{1,30}} ?[=≈] ?(?=-?\.?\d)")
_NAMES_A_PART = re.compile(r"(?<!the )(?<!this )\b(?:step|image|figure|picture|photo) \Z", re.I)
# "The one on the left" and "one of them" count nothing.
_BEFORE_A_PRONOUN = re.compile(r"\b(?:the|this|that|each|no|which) \Z", re.IGNORECASE)
_PRONOUN = re.compile(r"[a-z]+ of (?!an?\b)|one (?:is|has|that|another)\b|an? [a-z]+th\b", re.I)
_ASKS_FOR_LENGTH = re.compile(
    r"\b(?:how (?:far|long|tall|high|wide|deep|thick|big|large|close)|distance|length|height|"
    r"width|depth|gap|size|diameter|radius|thickness)\b",
    re.IGNORECASE,
)
# After a number, any other word may be a unit that we do not know.
_NO_UNIT = re.compile(
    r" (?:times|x|in (?:all|total)|at|on|to|from|for|by|with|and|or|is|are|as|so|"
    r"because|since|based|away|apart|long|tall|high|wide|deep|"
    r"approx\w*|roughly|exactly|units?)\b|(?! ?[^\W\d])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Measure:
    """Equal to the same length in another unit."""

    size: tuple[Fraction, str | None]
    written: Quantity = field(compare=False)


def _stated(text: str, found: list[Numeral]) -> list[Numeral]:
    """Without the numbers that only name or point to something."""

    def names(numeral: Numeral) -> bool:
        before = text[max(numeral.start - _NEAR, 0) : numeral.start]
        if numeral.unit or text[numeral.start : numeral.end].isdecimal():
            return not numeral.unit and bool(_NAMES_A_PART.search(before))
        return bool(_PRONOUN.match(text, numeral.start) or _BEFORE_A_PRONOUN.search(before))

    return [numeral for numeral in found if not names(numeral)]


def whole_numbers(text: str) -> list[Mention[Count]]:
    found = []
    for numeral in _stated(text, numerals(text)):
        value, written = numeral.value, text[numeral.start : numeral.end]
        whole = value is not None and value >= 0 and not value % 1 and "/" not in written
        likely = numeral.unit is None and (whole or value is None)
        if numeral.unit != PERCENT:
            count = Count(value=int(value or 0)) if whole else None
            found.append(Mention(numeral.start, numeral.end, count, LIKELY if likely else UNLIKELY))
    return found


def _after_sums(passage: Passage) -> Passage:
    """Without the numbers of a list's items, and with `2 + 3 = 5` as its result."""
    unlisted, items = _LIST_NUMBER.subn("", passage.text)
    text = passage.text if passage.declared and items < 2 else unlisted  # "3. They are red."
    return replace(passage, text=_SUM.sub("total ", text))


def count(passage: Passage, question: Question) -> Count | None:
    none = r"\W*none(?: of them)?\W*$"
    none += "" if passage.declared else r"|There (?:is|are) no (?!way|\w*\W*$)"
    zero = Count(value=0) if re.match(none, passage.text, re.IGNORECASE) else None
    return affirmed(_after_sums(passage), whole_numbers) or zero


def _other_unit(spelling: str, question: str, anywhere: bool) -> str | None:
    """A unit that is no length. One that we do not know counts if the question names it."""
    if known_unit(spelling):
        return unusual_unit(spelling)
    if _NO_UNIT.match(f" {spelling}") or spelling.lower() in ("in", "of", "the", "a", "an"):
        return None
    lead = r"\b" if anywhere else r"(?:\bin |\bhow many |\()"
    named = re.search(rf"{lead}{re.escape(spelling.removesuffix('s'))}s?\b", question, re.I)
    return unit_name(spelling) if named else None


def _measures(text: str, question: Question, declared: bool) -> list[Mention[_Measure]]:
    found: list[Mention[_Measure]] = []
    in_length = bool(_units_named(question.text))
    of_length = in_length or bool(_ASKS_FOR_LENGTH.search(question.text))
    # In prose, "the 2 gauges" is no reading of one.
    other = partial(_other_unit, question=question.text, anywhere=declared and not of_length)
    for numeral in _stated(text, numerals(text, other)):
        value, unit = numeral.value, numeral.unit
        in_doubt = of_length or not text[numeral.end : numeral.end + 2].isascii()
        unknown = not unit and in_doubt and not _NO_UNIT.match(text, numeral.end)
        measure = None
        if value is not None and not unknown and not (in_length and unit not in (None, *METRES)):
            size = (value * Fraction(str(METRES[unit])), "m") if unit in METRES else (value, unit)
            measure = _Measure(size, Quantity(value=float(value), unit=unit))
        # In prose, "two chairs" is no quantity.
        worded = not unit and not re.search(r"\d", text[numeral.start : numeral.end])
        if worded and numeral.start and not _NO_UNIT.match(text, numeral.end):
            continue
        likely = unit in METRES or (unit and _is_asked_for(unit, question.text))
        if not (found and _is_converted(found[-1].value, measure)):
            rank = LIKELY if likely else UNLIKELY
            found.append(Mention(numeral.start, numeral.end, measure, rank))
    return found


def _is_asked_for(unit: str, question: str) -> bool:
    if asked := asked_unit(question):
        return converted(1, unit, asked) is not None
    return unit != PERCENT and not may_ask_length(question)  # "I am 90% sure."


def _is_converted(first: _Measure | None, second: _Measure | None) -> bool:
    if not (first and second and first.written.unit and first.written.unit != second.written.unit):
        return False
    value = first.written.value
    again = converted(second.written.value, second.written.unit, first.written.unit)
    return again is not None and abs(value - again) <= _SAME_SIZE * abs(value)


def _units_named(text: str) -> set[str]:
    """As in "how far, in metres?"."""
    return set(filter(None, map(length_unit, re.findall(r"\bin (?=(\w+))", text, re.IGNORECASE))))


def _loose_units(text: str) -> set[str]:
    """Those that follow no number, as in `{"distance_cm": 75}`."""
    words = re.findall(r"(?<![a-z'\d])(?<!\d )(?!in\b|foot\b|yard\b)[a-z]+", text)
    return set(filter(None, map(length_unit, words)))


def quantity(passage: Passage, question: Question) -> Quantity | None:
    def find(text: str) -> list[Mention[_Measure]]:
        asides = r"(?<=[a-z] )\((?!or |maybe )[^()]*\d[^()]*\)"
        measures = _measures(text, question, passage.declared)
        spans = [aside.span() for aside in re.finditer(asides, text[: 100 * _NEAR])]
        return measures[:1] + [
            m for m in measures[1:] if not any(a < m.start < b for a, b in spans)
        ]

    if (found := affirmed(_after_sums(passage), find)) is None:
        return None
    if found.written.unit:
        return found.written
    nearby = passage.before.rpartition("\n")[2] + " " + passage.text.partition("\n\n")[0]
    asked = asked_unit(question.text)
    if asked and asked not in METRES:
        return Quantity(value=found.written.value, unit=asked)
    units = _loose_units(nearby) or ({asked} if asked else _units_named(question.text))
    return Quantity(value=found.written.value, unit=units.pop() if len(units) == 1 else None)


def score(passage: Passage, question: Question) -> Score | None:
    def find(text: str) -> list[Mention[Fraction]]:
        """`7/10` may be 7 or 0.7."""
        return [
            Mention(n.start, n.end, None if "/" in text[n.start : n.end] else n.value)
            for n in _stated(text, numerals(text))
        ]

    value = affirmed(passage, find)
    return None if value is None else Score(value=float(value))
