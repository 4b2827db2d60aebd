"""Counts and quantities, as replies write them."""

import re

from provise.core.answers import Count, Quantity, Score
from provise.core.options import NUMBER_WORDS
from provise.core.samples import Question
from provise.core.units import unit_symbol
from provise.parsers.text.passages import Mention, Passage, affirmed

NUMBER = r"(?<![\w.,/])-?(?:\d{1,3}(?:,\d{3})+|\d{1,15})?(?:\.\d+|(?<=\d))(?![.,/]?\d)"
_WORDS = "|".join(NUMBER_WORDS)
# "The one on the left" and "one of them" count nothing; nor does "twenty" in "twenty-one".
_WHOLE = re.compile(
    rf"{NUMBER}(?!st|nd|rd|th)|"
    rf"(?<!the )(?<!this )(?<!each )(?<![\w-])(?:{_WORDS})(?![\w-])(?! of\b| hundred)"
    r"(?!(?<=one) (?:is|has|that)\b)",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\s*\d+[.)]\s+(?=\S)", re.MULTILINE)
_MEASURE = re.compile(
    rf"(?P<feet>\d+)\s*(?:feet|foot|ft|')\s*(?:and )?(?P<inches>\d+)\s*(?:inch\w*|in\b|\")"
    rf"|(?P<value>(?<![\w.,])\d+,\d\d?(?!\d)|{NUMBER}|\b(?:{_WORDS})\b)\s*(?P<unit>[a-z]+|['\"])?",
    re.IGNORECASE,
)


def _value(text: str) -> float:
    if text.lower() in NUMBER_WORDS:
        return NUMBER_WORDS.index(text.lower())
    decimal_comma = re.fullmatch(r"\d+,\d\d?", text)
    return float(text.replace(",", "." if decimal_comma else ""))


def whole_numbers(text: str) -> list[Mention[int]]:
    found = [(match, _value(match[0])) for match in _WHOLE.finditer(text)]
    return [Mention(*m.span(), int(value)) for m, value in found if value >= 0 and value % 1 == 0]


def _after_sums(passage: Passage) -> Passage:
    """Without the numbers of a list's items, and with `2 + 3 = 5` as its result."""
    text = passage.text if passage.declared else _LIST_NUMBER.sub("", passage.text)
    text = re.sub(r"\d[\d.]*(?:\s*[-+×x*/]\s*\d[\d.]*)+\s*[=≈]\s*", "total ", text)
    return Passage(re.sub(r"(?<=\d)\s*[-–]\s*(?=\d)", " to ", text), passage.declared)


def count(passage: Passage, question: Question) -> Count | None:
    value = affirmed(_after_sums(passage), whole_numbers)
    none = r"\W*none\W*$" + ("" if passage.declared else r"|There (?:is|are) no (?!way|\w*\W*$)")
    if value is None and re.match(none, passage.text, re.IGNORECASE):
        value = 0
    return None if value is None else Count(value=value)


def _measures(text: str) -> list[Mention[Quantity]]:
    found = []
    for match in _MEASURE.finditer(text):
        if match["feet"]:
            inches = 12 * int(match["feet"]) + int(match["inches"])
            found.append(Mention(*match.span(), Quantity(value=inches, unit="in")))
            continue
        # "3 in the corner" is no length.
        preposition = match["unit"] == "in" and re.match(r"\s+[a-z]", text[match.end() :])
        unit = None if preposition else unit_symbol(match["unit"] or "")
        if unit or not match["value"].isalpha():
            measure = Quantity(value=_value(match["value"]), unit=unit)
            found.append(
                Mention(match.start(), match.end(0 if unit else "value"), measure, not unit)
            )
    return found


def _own_measures(text: str) -> list[Mention[Quantity]]:
    """Not the same length given again in brackets, in another unit."""
    return _measures(re.sub(r"(?<=[a-z] )\([^()]*\)", lambda aside: " " * len(aside[0]), text))


def quantity(passage: Passage, question: Question) -> Quantity | None:
    passage = _after_sums(passage)
    ranged = re.sub(
        rf"({NUMBER})( to | and | or )({NUMBER})\s*([a-z]+)", r"\1 \4\2\3 \4", passage.text
    )
    found = affirmed(Passage(ranged, passage.declared), _own_measures)
    if found is None or found.unit:
        return found
    asked = {unit_symbol(word) for word in re.findall(r"\bin (\w+)", question.text)} - {None}
    return Quantity(value=found.value, unit=asked.pop() if len(asked) == 1 else None)


def score(passage: Passage, question: Question) -> Score | None:
    found = affirmed(passage, _measures)
    return None if found is None else Score(value=found.value)
