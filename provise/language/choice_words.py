"""What the readers of options share: an option's own words, and an answer that none gives."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from provise.core.answers import Choice
from provise.core.errors import InputError
from provise.core.samples import Option

_ANY_OTHER = re.compile(
    r"(none|neither) of (the )?(above|these|them|those|others?)( \w+)?|other|something else"
)
_NO_ANSWER = re.compile(
    r"(it )?(cannot|can't|can not|unable to|impossible to) (be )?(tell|told|say|determined?)"
    r"|not sure|unknown|(not enough|insufficient) information|i don't know"
)


def own_words(option: Option) -> str:
    """In lower case, without a repeat of its label such as `(B)` or `2.`, or a full stop."""
    label = re.escape(option.label)
    text = normalize("NFKC", option.text).replace("\u2019", "'").strip()
    text = re.sub(rf"^(\({label}\)\s*|{label}[).:]\s+)(?=\S)", "", text)
    return " ".join(text.lower().rstrip(". ").split())


def stated_options(options: Sequence[Option]) -> dict[str, str]:
    """Label → words, without "none of the above" and "cannot tell", which name no state."""
    words = {option.label: own_words(option) for option in options}
    stated = {
        label: text
        for label, text in words.items()
        if not (_ANY_OTHER.fullmatch(text) or _NO_ANSWER.fullmatch(text))
    }
    if len(stated) < 2:
        raise InputError("it needs at least 2 choices")
    if unsure := [text for text in words.values() if _NO_ANSWER.fullmatch(text)]:
        raise InputError(f"no drawing can show the choice {unsure[0]!r}")
    return stated


def any_other(options: Sequence[Option]) -> str | None:
    """The label of "none of the above", if that is offered."""
    return next((o.label for o in options if _ANY_OTHER.fullmatch(own_words(o))), None)


def unlisted(shown: str, other: str | None) -> Choice:
    """For a clear drawing of what no option says: `other`, or else a choice that is never right."""
    return Choice(label=other or f"not offered: {shown}")
