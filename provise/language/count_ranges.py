"""The counts that an option's words allow: `3`, `three cows`, `3-5`, `9 or more`, `none`."""

import math
import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from provise.core.errors import InputError
from provise.core.samples import Option
from provise.language.choice_words import stated_options
from provise.language.numerals import with_digits
from provise.language.units import known_unit

_IDIOMS = {
    r"\bhalf a dozen\b": "6",
    r"\b(a|1) dozen\b": "12",
    r"\ba (?=\d)": "",
    r"\ba single\b": "1",
    r"^(there (is|are) )?(none|nothing|no(?! (more|less|fewer)\b))\b": "0",
    r"(?<=\d),(?=\d{3}\b)": "",
    r"^(there (is|are)|it has|i (can )?see) |\b(exactly|only|just|a total of) ": "",
}
_N = r"(\d{1,6})"
# Each bound, and what it adds to its number to give the least or the most that it allows.
_LEAST = {
    rf"(?:at least|not? (?:less|fewer) than|(?:more|greater) than or equal to|>=|≥) ?{_N}": 0,
    rf"{_N} ?(?:\+|(?:or|and) (?:more|greater|higher|above|over|up))": 0,
    rf"(?:(?:more|greater) than|over|above|>) ?{_N}": 1,
}
_MOST = {
    rf"(?:at most|up to|not? more than|(?:less|fewer) than or equal to|<=|≤) ?{_N}": 0,
    rf"{_N} (?:or|and) (?:less|fewer|lower|below|under)": 0,
    rf"(?:(?:less|fewer) than|under|below|<) ?{_N}": -1,
}
_SPAN = re.compile(rf"(?:from )?{_N} ?(?:[-–—~]|to|through) ?{_N}|between {_N} and {_N}")
_LIST = re.compile(r"\d{1,6}(?:(?:,? or |, )\d{1,6})*")
_THINGS = re.compile(r"( [a-z]+( ?- ?[a-z]+)?){0,4}")
# After a number, these make it something else than a count of things.
_NOT_THINGS = re.compile(
    r"\b(or|and|but|not|than|to|more|less|fewer|most|least|each|per|times|o'clock|hundred|"
    r"thousand|million|dozens?|pairs?|half|thirds?|quarters?)\b"
)


class CountRange(NamedTuple):
    least: int
    most: float  # Infinite for "9 or more".

    def holds(self, count: int) -> bool:
        return self.least <= count <= self.most

    def __str__(self) -> str:
        if self.most == math.inf:
            return f"{self.least} or more"
        return f"{self.least}" if self.least == self.most else f"{self.least} to {self.most}"


def _bound(forms: dict[str, int], words: str) -> tuple[int | None, str]:
    """The bound that some words start with, if any, and the words after it."""
    for form, step in forms.items():
        if match := re.match(rf"(?:,? (?:but|and) |, )?{form}", words):
            return int(match[1]) + step, words[match.end() :]
    return None, words


def _leading_range(words: str) -> tuple[CountRange, str] | None:
    least, rest = _bound(_LEAST, words)
    most, rest = _bound(_MOST, rest)
    if least is None and most is not None:
        least, rest = _bound(_LEAST, rest)
    if least is not None or most is not None:
        return CountRange(least or 0, math.inf if most is None else most), rest
    if match := _SPAN.match(words):
        return CountRange(*(int(end) for end in match.groups() if end)), words[match.end() :]
    if match := _LIST.match(words):
        numbers = sorted(map(int, re.findall(r"\d+", match[0])))
        if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            return CountRange(numbers[0], numbers[-1]), words[match.end() :]
    return None


def _read(words: str) -> tuple[CountRange, str] | None:
    """The range, and the things that it counts. Any other word may change the sense."""
    words = with_digits(words)
    for idiom, plain in _IDIOMS.items():
        words = re.sub(idiom, plain, words)
    words = re.sub(r"^(\d+)((?: [a-z]+)+)( or (?:more|less|fewer))$", r"\1\3\2", words)
    if (found := _leading_range(words)) is None:
        return None
    span, things = found
    is_measure = known_unit(things) is not None
    if not _THINGS.fullmatch(things) or _NOT_THINGS.search(things) or is_measure:
        return None
    return (span, things.strip()) if span.least <= span.most else None


def count_ranges(options: Sequence[Option]) -> dict[str, CountRange]:
    """Each label's counts. Raises `InputError` unless a count picks at most one option."""
    ranges, things = {}, set()
    for label, words in stated_options(options).items():
        if (found := _read(words)) is None:
            raise InputError(f"the choice {words!r} is not a count or a range of counts")
        ranges[label] = found[0]
        if found[1] and found[0].most > 1:  # One thing is spelt otherwise than several.
            things.add(found[1])
    if len(things) > 1:
        raise InputError(f"the choices count different things: {', '.join(sorted(things))}")
    for first, second in combinations(ranges, 2):
        shared = max(ranges[first].least, ranges[second].least)
        if ranges[first].holds(shared) and ranges[second].holds(shared):
            raise InputError(f"a count of {shared} would be both choice {first} and {second}")
    return ranges
