"""What an option's words mean, so that a drawn count, direction or verdict can answer a choice."""

import math
import re
from functools import lru_cache

from provise.core.answers import Answer, Boolean, Choice, Count, Kind, Quantity
from provise.core.samples import Option, Question
from provise.language.choice_words import own_words
from provise.language.directions import level_direction, words_in
from provise.language.numerals import numerals
from provise.language.units import asked_unit, converted

_TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_BOUNDS = {"more", "less", "fewer", "least", "most", "than", "over", "under"}


def _boolean(text: str) -> Boolean | None:
    first = "".join(words_in(text)[:1])
    return Boolean(value=_TRUTH[first]) if first in _TRUTH else None


def _count(text: str) -> Count | None:
    values = [numeral.value for numeral in numerals(text.replace("_", " "))]
    if len(values) != 1 or values[0] is None or _BOUNDS & set(words_in(text)):
        return None
    return Count(value=int(values[0])) if values[0] >= 0 and not values[0] % 1 else None


_READERS = {"boolean": _boolean, "count": _count, "direction": level_direction}


@lru_cache(maxsize=4096)  # A benchmark repeats its options, and each is read several times.
def meaning(text: str, kind: Kind) -> Answer | None:
    """Read a few words as an answer of `kind`: `Yes`, `hole 7`, `front right`."""
    reader = _READERS.get(kind)
    return reader(text) if reader else None


def _meanings(options: tuple[Option, ...], kind: Kind) -> dict[str, Answer | None]:
    return {option.label: meaning(own_words(option), kind) for option in options}


def can_answer(kind: Kind, question: Question) -> bool:
    """Can an answer of this kind say every answer that the question allows?"""
    if question.kind == "choice" and kind != "choice":
        meanings = list(_meanings(question.options, kind).values())
        return None not in meanings and len(set(meanings)) == len(meanings)
    return kind == question.kind or {kind, question.kind} == {"count", "quantity"}


def as_asked(answer: Answer, question: Question) -> Answer:
    """Turn what was read into the option that means it. One that no option means is kept."""
    if question.kind == "choice":
        for label, meant in _meanings(question.options, answer.kind).items():
            if meant is not None and meant.plain() == answer.plain():
                return Choice(label=label)
    if question.kind == "quantity" and isinstance(answer, Count):
        return Quantity(value=answer.value)
    if question.kind == "count" and isinstance(answer, Quantity):
        unit = answer.unit and asked_unit(question.text)
        value = converted(answer.value, answer.unit, unit) if unit else answer.value
        if value is not None and value >= 0 and math.isclose(value, round(value)):
            return Count(value=round(value))
        return answer if value is None else Quantity(value=value, unit=unit or answer.unit)
    return answer


def as_drawn(answer: Answer, question: Question, kind: Kind) -> Answer:
    """The inverse of `as_asked`: a choice as the kind of answer that a protocol draws."""
    if isinstance(answer, Choice):
        return _meanings(question.options, kind).get(answer.label) or answer
    if kind == "quantity" and isinstance(answer, Count):
        answer = Quantity(value=answer.value)
    if isinstance(answer, Quantity):
        if kind == "count":
            return Count(value=round(answer.value))
        return Quantity(value=answer.value, unit=answer.unit or asked_unit(question.text))
    return answer


def _plain_words(text: str) -> str:
    return " ".join(text.lower().strip("*`'\" .").split())


def find_option(spelling: str, options: tuple[Option, ...]) -> Option | None:
    """The one option that is meant by `B`, `(B)`, `b.`, `B. back`, its own words, or `Yes`."""
    words = _plain_words(spelling)
    truth = _TRUTH.get(words)

    def labelled(option: Option) -> bool:
        label, text = re.escape(option.label.lower()), re.escape(_plain_words(option.text))
        # An option with no words of its own cannot contradict what follows its label.
        rest = r"[).:].*" if text == label else rf"[).:\s-]+{text}"
        return bool(re.fullmatch(rf"(option )?[(\[]?{label}([)\]]?|{rest})", words))

    tests = (
        lambda option: option.label == spelling,
        labelled,
        lambda option: _plain_words(option.text) == words,
        lambda option: truth is not None and _TRUTH.get(_plain_words(option.text)) == truth,
    )
    for test in tests:
        if found := list(filter(test, options)):
            return found[0] if len(found) == 1 else None
    return None
