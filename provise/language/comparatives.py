"""Whether a question about sizes asks for the largest of its options or the smallest."""

import re

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.forms import meaning_of

_MOST = re.compile(r"\b(larg|bigg|tall|long|wid|high|great)(er|est)\b")
_LEAST = re.compile(r"\b(small|short|narrow|tini|thinn|low)(er|est)\b")
# These turn a comparative round, or ask for a rank other than the first.
_TWIST = re.compile(r"\b(not|least|less|second|third)\b|n't\b")
_NO_THING = re.compile(r"\b(same|equal|equally|neither|none|both|cannot)\b|^(yes|no|true|false)$")


def wants_largest(question: Question) -> bool:
    """Go by the hint `compare`, or else by the wording. Raise `InputError` if neither is plain."""
    for option in question.options:
        words = option.text.lower().strip(" .")
        if _NO_THING.search(words) or _MOST.fullmatch(words) or _LEAST.fullmatch(words):
            raise InputError(f"each choice must be a thing to measure, but one is {option.text!r}")
    if (given := question.hints.get("compare")) is not None:
        if given not in ("largest", "smallest"):
            raise InputError(f"the hint `compare` must be largest or smallest, not {given!r:.80}")
        return given == "largest"
    if (meaning := meaning_of(question)) and meaning.form in ("size", "height") and meaning.extreme:
        return meaning.extreme == "most"
    text = question.text.lower()
    most, least = bool(_MOST.search(text)), bool(_LEAST.search(text))
    if most == least or _TWIST.search(text):
        raise InputError(
            "the wording does not say plainly whether the largest or the smallest is wanted; "
            "give the hint `compare`"
        )
    return most
