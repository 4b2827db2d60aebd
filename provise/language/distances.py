"""The distances that a question compares: from one thing to each option, or within each option."""

import re
from dataclasses import dataclass

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.choice_words import own_words
from provise.language.comparatives import FAR, NEAR, NO_THING
from provise.language.forms import meaning_of, named

ORIGIN = "the camera, or the thing that the question measures from if it names one"
_NEAR = re.compile(rf"\b({NEAR}|(short|small)(er|est) distance|least distant)\b")
_FAR = re.compile(rf"\b({FAR}|(long|larg|great)(er|est) distance|(more|most) remote)\b")
# These ask for another rank, or for nearness in something else than space.
_TWIST = re.compile(
    r"\b(not|second|third|2nd|3rd|resembl\w+|similar\w*|match\w*|(closest|closer) in|"
    r"(farth|furth)(er|est) (to the )?(left|right|up|down)|(edge|corner|cent(re|er)|top|bottom|"
    r"side) of the (image|picture|photo|frame))\b|n't\b"
)
_PAIRS = re.compile(r"\b(pair|two|together|apart|each other)\b(?! (point|object|thing))")
_NO_THING = re.compile(
    rf"{NO_THING}|\b(is|are|image|picture|view|left|right)\b"
    r"|^(closer|nearer|f[au]rther)\b|^\d|^\W*$"
)


@dataclass(frozen=True)
class Distances:
    """The things to be placed, and for each label the two of them whose distance it stands for."""

    things: tuple[str, ...]
    pairs: dict[str, tuple[int, int]]
    longest: bool

    def __str__(self) -> str:
        return f"the {'longest' if self.longest else 'shortest'} of {len(self.pairs)} is wanted"


def compared_distances(question: Question) -> Distances:
    """Raises `InputError` unless the options name things, or pairs, and the wording is plain."""
    text, names = question.text.lower(), {o.label: own_words(o) for o in question.options}
    near, far = bool(_NEAR.search(text)), bool(_FAR.search(text))
    origin, meaning = ORIGIN, meaning_of(question)
    if meaning and meaning.form in ("depth", "distance") and meaning.extreme:
        far = meaning.extreme == "most"
        origin = "the camera" if meaning.form == "depth" else named(question, "reference", ORIGIN)
    elif near == far or _TWIST.search(text):
        raise InputError("it needs a question that clearly asks for the nearest or the farthest")
    for name in filter(_NO_THING.search, names.values()):
        raise InputError(f"each choice must name a thing, but one is {name!r:.80}")
    ends = {label: re.sub(r"\bthe ", "", name).split(" and ") for label, name in names.items()}
    if origin != ORIGIN or any(len(pair) != 2 for pair in ends.values()):
        if origin == ORIGIN and _PAIRS.search(text):
            raise InputError('each choice must name two things, as in "cup and jug"')
        ends = {label: [origin, name] for label, name in names.items()}
    if len({frozenset(pair) for pair in ends.values() if pair[0] != pair[1]}) < max(2, len(ends)):
        raise InputError("it needs at least 2 choices, each naming a different distance")
    things = tuple(dict.fromkeys(thing for pair in ends.values() for thing in pair))
    pairs = {label: (things.index(one), things.index(two)) for label, (one, two) in ends.items()}
    return Distances(things, pairs, far)
