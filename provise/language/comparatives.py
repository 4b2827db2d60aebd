"""Which end of a scale a question asks for: the largest or smallest, the nearest or farthest."""

import re
from dataclasses import dataclass

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.choice_words import own_words
from provise.language.forms import meaning_of

_LARGE = r"(?:larg|bigg|tall|long|wid|high|great)(?:er|est)"
_SMALL = r"(?:small|short|narrow|tini|thinn|low)(?:er|est)"
NEAR, FAR = r"(?:clos|near)(?:er|est)", r"f[au]rth(?:er|est)|(?:more|most) distant"
_SHALLOW = rf"{NEAR}|frontmost|foremost|shallow(?:er|est)"
_DEEP = rf"{FAR}|deep(?:er|est)|rearmost|backmost"
_VIEWER = (
    r"(?:the |this |our |your )?(?:camera|viewer|observer|lens|photographer|viewpoint|screen|"
    r"shooting|point of view|you|your|me|us)\b"
)
# These turn a comparative round, or ask for a rank other than the first.
_TWIST = r"\b(?:not|least|less|second|third|2nd|3rd)\b|n't\b"
NO_THING = r"\b(?:same|equal|equally|neither|none|both|cannot)\b|^(?:yes|no|true|false)$"


@dataclass(frozen=True)
class _Scale:
    ends: tuple[str, str]  # The least and the most, as the hint `compare` names them.
    words: tuple[str, str]
    forms: tuple[str, ...]
    no_thing: str = NO_THING
    twist: str = _TWIST


_SIZE = _Scale(
    ("smallest", "largest"),
    (_SMALL, _LARGE),
    ("size", "height"),
    no_thing=rf"{NO_THING}|^(?:{_SMALL}|{_LARGE})$",
)
_DEPTH = _Scale(
    ("nearest", "farthest"),
    (_SHALLOW, _DEEP),
    ("depth",),
    # "Closest to the door" compares distances that a depth map does not hold.
    twist=rf"{_TWIST}|\b(?:together|apart|each other)\b"
    rf"|\b(?:{_SHALLOW}|{_DEEP})(?: \w+){{0,2}}? (?:to|from) (?!{_VIEWER})"
    rf"|\b(?:{_SHALLOW}) (?!{_VIEWER})(?:the|a|an) ",
)


def _wants_most(question: Question, scale: _Scale, text: str) -> bool:
    """Go by the hint `compare`, the meaning or the wording. Raise `InputError` if none is plain."""
    for words in map(own_words, question.options):
        if re.search(scale.no_thing, words):
            raise InputError(f"each choice must be a thing to compare, but one is {words!r}")
    either = " or ".join(scale.ends)
    if (given := question.hints.get("compare")) is not None:
        if given not in scale.ends:
            raise InputError(f"the hint `compare` must be {either}, not {given!r:.80}")
        return given == scale.ends[1]
    if (meaning := meaning_of(question)) and meaning.form in scale.forms and meaning.extreme:
        return meaning.extreme == "most"
    least, most = (bool(re.search(rf"\b(?:{words})\b", text)) for words in scale.words)
    if least == most or re.search(scale.twist, text):
        raise InputError(
            f"the wording does not make clear whether the {either} is wanted; give the hint "
            "`compare`"
        )
    return most


def wants_largest(question: Question) -> bool:
    return _wants_most(question, _SIZE, question.text.lower())


def wants_farthest(question: Question) -> bool:
    """From the camera. The options may be what says so, as "A is closer" does."""
    text = ". ".join([question.text.lower(), *map(own_words, question.options)])
    return _wants_most(question, _DEPTH, text)
