"""Counts, quantities and scores, as replies write them."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from provise.core.answers import Count, Quantity, Score
from provise.core.samples import Question
from provise.core.units import METRES, unit_symbol
from provise.parsers.text.mentions import Mention, affirmed
from provise.parsers.text.numerals import PERCENT, Numeral, numerals
from provise.parsers.text.passages import Passage

LIKELY, UNLIKELY = range(2)
_SAME_LENGTH = 0.05  # Two lengths this near, in different units, are one that was converted.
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

    size: tuple[Fraction, bool]
    written: Quantity = field(compare=False)


def _stated(text: str) -> list[Numeral]:
    """Without the numbers that only name or point to something."""

    def names(numeral: Numeral) -> bool:
        before = text[max(numeral.start - _NEAR, 0) : numeral.start]
        if numeral.unit or text[numeral.start : numeral.end].isdecimal():
            return not numeral.unit and bool(_NAMES_A_PART.search(before))
        return bool(_PRONOUN.match(text, numeral.start) or _BEFORE_A_PRONOUN.search(before))

    return [numeral for numeral in numerals(text) if not names(numeral)]


def whole_numbers(text: str) -> list[Mention[int]]:
    found = []
    for numeral in _stated(text):
        value, written = numeral.value, text[numeral.start : numeral.end]
        whole = value is not None and value >= 0 and not value % 1 and "/" not in written
        likely = numeral.unit is None and (whole or value is None)
        if numeral.unit != PERCENT:
            count = int(value or 0) if whole else None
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
    value = affirmed(_after_sums(passage), whole_numbers)
    if value is None and re.match(none, passage.text, re.IGNORECASE):
        value = 0
    return None if value is None else Count(value=value)


def _measures(text: str, question: Question) -> list[Mention[_Measure]]:
    found: list[Mention[_Measure]] = []
    of_length = _ASKS_FOR_LENGTH.search(question.text) or _units_named(question.text)
    for numeral in _stated(text):
        value, unit = numeral.value, numeral.unit if numeral.unit in METRES else None
        in_doubt = of_length or not text[numeral.end : numeral.end + 2].isascii()
        if not unit and in_doubt and (numeral.unit or not _NO_UNIT.match(text, numeral.end)):
            value = None
        measure = None
        if value is not None:
            size = value * Fraction(str(METRES[unit])) if unit else value
            measure = _Measure((size, bool(unit)), Quantity(value=float(value), unit=unit))
        # In prose, "two chairs" is no quantity.
        worded = not unit and not re.search(r"\d", text[numeral.start : numeral.end])
        if worded and numeral.start and not _NO_UNIT.match(text, numeral.end):
            continue
        if not (found and _is_converted(found[-1].value, measure)):
            found.append(Mention(numeral.start, numeral.end, measure, LIKELY if unit else UNLIKELY))
    return found


def _is_converted(first: _Measure | None, second: _Measure | None) -> bool:
    if not (first and second and first.written.unit and second.written.unit):
        return False
    near = abs(first.size[0] - second.size[0]) <= _SAME_LENGTH * first.size[0]
    return near and first.written.unit != second.written.unit


def _units_named(text: str) -> set[str]:
    """As in "how far, in metres?"."""
    return set(filter(None, map(unit_symbol, re.findall(r"\bin (?=(\w+))", text, re.IGNORECASE))))


def _loose_units(text: str) -> set[str]:
    """Those that follow no number, as in `{"distance_cm": 75}`."""
    words = re.findall(r"(?<![a-z'\d])(?<!\d )(?!in\b|foot\b|yard\b)[a-z]+", text)
    return set(filter(None, map(unit_symbol, words)))


def quantity(passage: Passage, question: Question) -> Quantity | None:
    def find(text: str) -> list[Mention[_Measure]]:
        asides = r"(?<=[a-z] )\((?!or |maybe )[^()]*\d[^()]*\)"
        measures = _measures(text, question)
        spans = [aside.span() for aside in re.finditer(asides, text[: 100 * _NEAR])]
        return measures[:1] + [
            m for m in measures[1:] if not any(a < m.start < b for a, b in spans)
        ]

    if (found := affirmed(_after_sums(passage), find)) is None:
        return None
    if found.written.unit:
        return found.written
    nearby = passage.before.rpartition("\n")[2] + " " + passage.text.partition("\n\n")[0]
    units = _loose_units(nearby) or _units_named(question.text)
    return Quantity(value=found.written.value, unit=units.pop() if len(units) == 1 else None)


def score(passage: Passage, question: Question) -> Score | None:
    def find(text: str) -> list[Mention[Fraction]]:
        """`7/10` may be 7 or 0.7."""
        return [
            Mention(n.start, n.end, None if "/" in text[n.start : n.end] else n.value)
            for n in _stated(text)
        ]

    value = affirmed(passage, find)
    return None if value is None else Score(value=float(value))
