"""Whether a question asks for what is nearest to the camera, or farthest from it."""

import re

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.choice_words import own_words
from provise.language.forms import meaning_of

_NEAR = r"clos(?:er|est)|near(?:er|est)|frontmost|foremost|shallow(?:er|est)"
_FAR = r"f[au]rth(?:er|est)|(?:more|most) distant|deep(?:er|est)|rearmost|backmost"
_VIEWER = (
    r"(?:the |this |our |your )?(?:camera|viewer|observer|lens|photographer|viewpoint|screen|"
    r"shooting|point of view|you|your|me|us)\b"
)
# "Closest to the door" compares distances that a depth map does not hold.
_OTHER_THING = re.compile(
    rf"\b(?:{_NEAR}|{_FAR})(?: \w+){{0,2}}? (?:to|from) (?!{_VIEWER})"
    rf"|\b(?:{_NEAR}) (?!{_VIEWER})(?:the|a|an) "
)
_TWIST = re.compile(r"\b(not|least|less|second|third|2nd|3rd|together|apart|each other)\b|n't\b")
_NO_PLACE = re.compile(r"\b(same|equal|equally|neither|none|both|cannot)\b|^(yes|no|true|false)$")


def wants_farthest(question: Question) -> bool:
    """Go by the hint `compare`, or else by the wording. Raise `InputError` if neither is plain."""
    options = [own_words(option) for option in question.options]
    for words in filter(_NO_PLACE.search, options):
        raise InputError(f"each choice must be a place in the image, but one is {words!r}")
    if (given := question.hints.get("compare")) is not None:
        if given not in ("nearest", "farthest"):
            raise InputError(f"the hint `compare` must be nearest or farthest, not {given!r:.80}")
        return given == "farthest"
    if (meaning := meaning_of(question)) and meaning.form in ("depth",) and meaning.extreme:
        return meaning.extreme == "most"
    text = ". ".join([question.text.lower(), *options])
    near, far = (bool(re.search(rf"\b(?:{words})\b", text)) for words in (_NEAR, _FAR))
    if near == far or _TWIST.search(text) or _OTHER_THING.search(text):
        raise InputError(
            "the wording does not say plainly whether the nearest to the camera or the farthest "
            "from it is wanted; give the hint `compare`"
        )
    return far
