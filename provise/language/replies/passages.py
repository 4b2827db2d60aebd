"""Find where in a reply its answer stands."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from provise.core.errors import NoAnswer
from provise.language.replies.markup import FORMULA, plain

_OPENS, _CLOSES = "\ue000", "\ue001"  # Put around whatever a tag, a box or JSON calls the answer.
_ANSWER_KEYS = ("finalanswer", "answer", "correctanswer", "prediction", "choice")
_DESCRIBING_KEYS = ("unit", "units", "format", "order", "scale")
_MOST_BROKEN_OBJECTS = 100  # Each may be scanned to the reply's end.

_OBJECT = re.compile(r'\{\s*"')
_KEY = re.compile(
    r"""["'](?:final[_ ])?(?:answer|prediction|choice)["']\s*:\s*"""
    r"""(?:"([^"\n]*)"|'([^'\n]*)'|(.*))""",
    re.IGNORECASE,
)
_GROUNDS = re.compile(
    r"""(["'])(?:reason\w*|th(?:ought|ink)\w*|analysis|explanation|rationale)\1\s*:\s*"""
    r"""(["'])(?:(?!\2)[^\\]|\\.)*+\2?""",
    re.IGNORECASE,
)
_TAGGED = re.compile(
    r"<(?:final_)?answer>|<\|begin_of_box\|>|(</(?:final_)?answer>|<\|end_of_box\|>)", re.IGNORECASE
)
_BOX = r"\\(?:boxed|fbox) ?\{((?:[^{}]|\{[^{}]*+\})*+)\}"
# Boxes that are joined give one answer, or offer two.
_BOXES = re.compile(rf"{_BOX}(?:[ ,]*(?:ft|feet|m)?[ ,]*(?:or|and|to|[-–/])? ?{_BOX})*([^\n\\]*)")

_START = r"(?:^|(?<=[.!?] ))[#(\- ]{0,9}"
_IS = r"(?: is| would be| should be| must be| will be|'s)\b ?:?"
_NOUN = r"(?:answer|(?:correct|best|right|final|my) (?:option|choice))"
_OTHER_LANGUAGES = r"\b(?:antwort|réponse|respuesta|resposta|risposta|ответ) ?:|(?:答案|答え|정답)"
_DECLARATION = re.compile(
    rf"(?P<firm>{_OPENS}|(?:(?-i:Answer|ANSWER)|final answer|correction|"
    r"^[# ]*(?:my |the |correct )*answer)"
    rf"(?: ?\((?P<unit>in \w+)\))? ?(?:[:=]|[–—-](?= )|$)|\b{_NOUN}(?: here| now)?{_IS}|"
    rf"{_OTHER_LANGUAGES}(?:[是为は은] ?:?| ?:)?(?![^\W\da-z])|"
    rf"{_START}(?=(?:\w+, )?I (?:do not|don't|cannot|can't) (?:know|tell|decide|say)\W*\Z))"
    rf"|(?<!\bto )\b{_NOUN}(?:(?: (?:to|for|among|from|of|in)\b[^.:\n]{{0,60}}?|,? \w+,?){_IS}"
    r"| ?[:=]|$)|\bI(?:'ll|'d| will| would)? (?:choose|pick|select|go with)\b:?",
    re.IGNORECASE | re.MULTILINE,
)
# Before a declaration, in its sentence: it is then only supposed, or someone else's.
_SUPPOSED = re.compile(
    r"(?:\b(?:maybe|perhaps|might (?:think|say)|thought)(?: that)?(?: the| my)?(?: correct)?|"
    r"\b(?:wrong|incorrect|tempting|another|other|alternative|first|initial|previous|example))"
    r" \Z|\b(?:if|unless|otherwise|suppose)\b[^.:;\n]*\Z(?P<condition>)",
    re.IGNORECASE,
)
# After "the answer is": a remark on the answer, which declares nothing.
_REMARK = re.compile(
    r"\s*(?:\w+ly )?(?:\w{3,}(?:ed|ent|ive|ate|able|ous|ical)|not|clear|correct|only|just|"
    r"an? (?:estimate|approximation|guess)|the same|in \w+|as above|hard|difficult)\b",
    re.IGNORECASE,
)
_JUSTIFIES = re.compile(r" ?(?:\w+ly )?(?:based|supported|derived|consistent|because)\b")
_DECLINES = re.compile(
    r"[^\w]*(?:\w+, )?(?:none of|neither|unclear|unknown|unsure|uncertain|undetermined|n/a|null|"
    r"no (?:idea|answer)|(?:I'm |I am |it is )?(?:not (?:sure|enough|possible)|unable|impossible)|"
    r"(?:I |it )?(?:can(?:no|')t|do(?: no|n')t know))\b[^,;.\n]*",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    rf"{_START}(?:(?:wait|actually|sorry|oops|hmm+|but|no)\W{{1,4}}){{0,3}}"
    r"(?:(?:wait|actually|sorry|oops|hmm+)\W{1,4}no|no\W{1,3}wait|I was (?:wrong|mistaken)|"
    r"(?:that|this)(?: answer)?(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct)|a mistake)|"
    r"I made a mistake|scratch that|I (?:take (?:that|it) back|retract (?:that|it|my answer))|"
    r"my mistake)(?= ?[.,:;!–—-]|$)|"
    rf"{_START}(?:wait|actually|no)\W{{1,3}}the answer is not\b",
    re.IGNORECASE | re.MULTILINE,
)
_PICKS = re.compile(
    r"\b(?:it(?:'s| is| should be| must be)|I meant?|make that|there are|therefore|thus|so)\b", re.I
)
_AFTERTHOUGHT = re.compile(
    rf"(?:{_START}(?:wait|actually|sorry)|\b(?:on (?:second thought|reflection|closer)|I meant|"
    r"looking (?:again|closer)|changed? my mind|reconsider))(.*?)(?:[.!?](?: |$)|$)",
    re.IGNORECASE | re.MULTILINE,
)
_TRAILS_OFF = re.compile(
    rf"{_START}(?:but )?(?:wait|hmm+|let me (?:re|check|double|think))[^.\n]*(?:\.\.\.)?\Z",
    re.IGNORECASE | re.MULTILINE,
)
_CONTEXT = 300  # Characters before a declaration that can bear on it: about a long sentence.


class NoAnswerGiven(NoAnswer):
    """The reply was understood, and gives none that counts. No other reader need look at it."""


@dataclass(frozen=True)
class Passage:
    """Some of a reply. It is `declared` if the reply calls it the answer, and `final` if nothing
    earlier may then be taken in its place.
    """

    text: str
    declared: bool
    final: bool = True
    before: str = ""
    afterthought: str = ""


def passages(said: str) -> Iterator[Passage]:
    """Each declaration, the last first, down to a final one. With none, all that was said."""
    text = _marked(said)
    retracted = [found.end() for found in _RETRACTION.finditer(text) if found.start()]
    text = text[max(retracted, default=0) :]
    end = len(text)
    for found in reversed(list(_DECLARATION.finditer(text))):
        if not (passage := _declared(text, found, end)):
            continue
        if declined := _DECLINES.match(passage.text):
            yield Passage(declined[0], True)  # An option may say just that.
            raise NoAnswerGiven("the reply declines to give an answer")
        unsettled = len(passage.text) < _CONTEXT and _TRAILS_OFF.search(passage.text)
        if unsettled and re.search(_IS, found[0]):
            raise NoAnswer("the reply ends before it settles on an answer")
        yield passage
        if passage.final:
            return
        end = found.start()
    if retracted:
        if not (picks := _PICKS.search(text)):
            raise NoAnswer("the reply takes its answer back")
        text = text[picks.start() :]
    if _TRAILS_OFF.search(text[-_CONTEXT:]):
        raise NoAnswer("the reply ends before it settles on an answer")
    yield Passage(_unmarked(text), False)


def _declared(text: str, found: re.Match[str], end: int) -> Passage | None:
    before = text[max(found.start() - _CONTEXT, 0) : found.start()]
    opening = text[found.end() : min(end, found.end() + _CONTEXT)].partition(_CLOSES)[0]
    in_prose = found[0][:1].islower() or found[0].startswith("I")
    supposed = in_prose and _SUPPOSED.search(before)
    # "If we count the stools, the answer is 4" stands; "the answer would be 4" does not.
    if supposed and (supposed["condition"] is None or "would be" in found[0]):
        return None
    if in_prose and re.match(r"[^.\n]{0,20}\?", opening):
        return None
    if not opening.strip(" .\n") or _JUSTIFIES.match(opening):
        return None
    remark = re.search(_IS, found[0]) and _REMARK.match(opening)
    final = found["firm"] is not None and not remark
    if found[0] == _OPENS and any(re.search(r"[A-Za-z]", f) for f in FORMULA.findall(opening)):
        # A box may hold working, and no answer.
        final = False
    own = text[found.end() : None if final else end].partition(_CLOSES)[0].strip()
    later = _AFTERTHOUGHT.findall(text, found.end(), len(text) if final else end)
    return Passage(
        _unmarked(own if final else own.partition("\n\n")[0]),
        declared=True,
        final=final,
        before=_unmarked(before + found[0]),
        afterthought=_unmarked(later[-1]) if later else "",
    )


def _unmarked(text: str) -> str:
    return text.replace(_OPENS, "").replace(_CLOSES, "\n")


def _marked(said: str) -> str:
    """Plain text, in which every wrapped answer is between the two marks."""
    text = _GROUNDS.sub("", "".join(_json_marked(_unmarked(said))))
    text = _KEY.sub(lambda key: _wrapped(key[key.lastindex or 0].strip("{} ")), text)
    text = _TAGGED.sub(lambda tag: _CLOSES if tag[1] else _OPENS, plain(text))
    return _BOXES.sub(_unboxed, text)


def _wrapped(answer: str) -> str:
    return f"\n{_OPENS}{answer}{_CLOSES}\n"


def _unboxed(boxes: re.Match[str]) -> str:
    """The rest of its line stays with a box, since a unit is often left outside."""
    inside = re.sub(_BOX, r"\1", boxes[0].removesuffix(boxes[3]))
    return f"{_OPENS}{inside}{boxes[3]}{_CLOSES}" if inside.strip() else boxes[3]


def _json_marked(text: str) -> Iterator[str]:
    """An object that has an answer stands for that alone: its other fields are reasoning."""
    decoder, done, place, broken = json.JSONDecoder(strict=False), 0, 0, 0
    while broken < _MOST_BROKEN_OBJECTS and (found := _OBJECT.search(text, place)):
        try:
            fields, place = decoder.raw_decode(text, found.start())
            answer = _json_answer(fields)
        except (ValueError, RecursionError):
            place, broken = found.end(), broken + 1
            continue
        if answer is not None:
            yield text[done : found.start()] + _wrapped(answer)
            done = place
    yield text[done:]


def _json_answer(fields: dict[str, Any]) -> str | None:
    named = {re.sub(r"[\W_]", "", key.lower()): value for key, value in fields.items()}
    keys = (*_ANSWER_KEYS, "value") if {"unit", "units"} & named.keys() else _ANSWER_KEYS
    if not (key := next(filter(named.__contains__, keys), None)):
        return None
    value = named[key]
    if isinstance(value, dict):
        value = _json_answer(value) or value
    # In JSON, the backslash of \frac, \boxed or \text makes a control character.
    written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    written = written.translate({ord("\f"): r"\f", ord("\b"): r"\b"}).replace("\text", r"\text")
    return " ".join([written, *(str(named[key]) for key in _DESCRIBING_KEYS if named.get(key))])
