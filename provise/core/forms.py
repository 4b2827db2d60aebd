"""What sort of thing a question asks, by its words. A protocol may suit only one such form."""

import re
from collections.abc import Callable

from provise.core.samples import Question


def _says(question: Question, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", question.text, re.IGNORECASE))


def _how_many(question: Question) -> bool:
    return question.kind == "count" or _says(question, r"how many|number of|count")


FORMS: dict[str, Callable[[Question], bool]] = {"how_many": _how_many}


def known_form(name: str) -> str:
    if name not in FORMS:
        raise ValueError(f"it is none of {', '.join(FORMS)}")
    return name
