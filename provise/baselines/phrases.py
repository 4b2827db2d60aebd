"""What a question is about, from its English wording, for a detector to look for."""

import re

from provise.core.samples import Question

_END = r"(?=\s+(?:are|is|can|do|does|there|appear|that|which|in|on|at|with)\b|[?.,:;]|$)"
_COUNTED = re.compile(rf"\b(?:how many|number of|count(?: all)?(?: the)?)\s+(.+?){_END}", re.I)
_SOUGHT = re.compile(
    r"\b(?:where (?:is|are)|point (?:to|at|out)|locate|find|mark|segment|outline|highlight|"
    r"identify|select|show|around|part of|pixels? of)\s+(?:(?:all|every|each|any|one)\b\s*)?"
    rf"(?:(?:of |pixels? of |instances? of )?(?:the|an?|every|all)\s+)?(.+?){_END}",
    re.I,
)
_IRREGULAR = {"people": "person", "men": "man", "women": "woman", "children": "child"}
_IRREGULAR |= {"mice": "mouse", "knives": "knife", "buses": "bus", "shelves": "shelf"}


def without_article(text: str) -> str:
    return re.sub(r"^(?:the|an?)\s+", "", text.strip(" ."), flags=re.I)


def _singular(phrase: str) -> str:
    *words, noun = phrase.lower().split()
    regular = re.sub(
        r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<![su])s$", "", re.sub(r"(?<=\w\w)ies$", "y", noun)
    )
    return " ".join([*words, _IRREGULAR.get(noun, regular)])


def counted(question: Question) -> str | None:
    found = _COUNTED.search(question.text)
    if found and (quoted := re.search(r'"(\w[^"]*)"', found[1])):
        return quoted[1]
    return _singular(found[1].removeprefix("instances of ")) if found else None


def sought(question: Question) -> str | None:
    found = _SOUGHT.search(question.text)
    return found[1].lower() if found else None
