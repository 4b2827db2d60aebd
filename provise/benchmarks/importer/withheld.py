"""Answers that stand in for ones which a test split withholds."""

import re
from dataclasses import dataclass, field

from provise.core.answers import Kind
from provise.core.errors import InputError

UNNAMED = "?"
_NUMBERS = re.compile(r"-(?:1|99|100|999|9999)(?:\.0+)?")
_WORDS = re.compile(
    r"[<\[(]?(?:hidden|withheld|redacted|masked|private|unknown|n/?a|nan|null|tb[ad]|\?+|-+)[>\])]?",
    re.IGNORECASE,
)
_ASKS: dict[Kind, str] = {
    "count": r"\bhow many\b|\bnumber of\b|^count\b",
    "quantity": r"\bhow (?:far|long|tall|high|wide|deep)\b|^what is the (?:\w+ )?"
    r"(?:distance|length|height|width)\b",
    "boolean": r"(?:^|[.,:] )(?:is|are|was|were|do|does|did|can|could|has|have|will|would)\b|"
    r"\byes\W+(?:or )?no\b|\btrue\W+(?:or )?false\b",
}


def is_placeholder(answer: str) -> bool:
    return bool(_NUMBERS.fullmatch(answer) or _WORDS.fullmatch(answer))


def withheld_kind(answer: str, question: str, kind: Kind | None) -> Kind | None:
    """The kind of answer that is withheld; None if this may be a real one, as an offset of -1."""
    if not is_placeholder(answer):
        return None
    asked = next((k for k, words in _ASKS.items() if re.search(words, question, re.I)), None)
    may_be_negative = kind in ("quantity", "direction", "score") and asked != "quantity"
    return None if may_be_negative and _NUMBERS.fullmatch(answer) else kind or asked


@dataclass
class Withheld:
    """Which tasks of an import have their answers withheld. A task has all of them, or none.

    Records that name no task are one, under `UNNAMED`.
    """

    _firsts: dict[str, tuple[str | None, str]] = field(default_factory=dict)

    def add(self, task: str, placeholder: str | None, place: str) -> None:
        first, first_place = self._firsts.setdefault(task, (placeholder, place))
        if (first is None) != (placeholder is None):
            here, there = (
                "a real answer" if own is None else f"the answer {own}"
                for own in (placeholder, first)
            )
            raise InputError(
                f"it has {here}, and {first_place} has {there}. If {first or placeholder} marks a "
                "withheld answer, leave those records out with a `skip` rule in the card. If it "
                "is an answer, say which with a `map` under `derive`."
            )

    def notes(self) -> list[str]:
        return [
            f"Every answer{f' of the task {task!r}' * (task != UNNAMED)} is {placeholder}, so they "
            "are withheld. The questions can be asked and the replies read, but nothing is scored."
            for task, (placeholder, _) in self._firsts.items()
            if placeholder is not None
        ]
