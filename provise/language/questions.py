"""Take a question apart from its list of choices, and from what tells a chat model how to reply."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from provise.core.samples import Option
from provise.language.units import asked_unit

_MARK = re.compile(r"(?:^|(?<=\s))(?:\(([A-Za-z])\)\s*|([A-Z])[).:]\s+|([a-z])\)\s+)")
_STARTS = r"(?:(?<=[.?!\n])|^)\s*"  # A sentence.
_LEAD_IN = re.compile(
    rf"{_STARTS}(?:(?:the )?(?:options|choices)(?: are)?\s*:|(?:please )?(?:select|choose|pick) "
    r"(?:one )?from (?:the )?(?:following )?(?:choices|options)(?: below)?[.:]?)",
    re.IGNORECASE,
)
_WRAPPER = re.compile(
    r"<\|?/?(?:image|img|im_start|im_end)\|?>(?:user|assistant)?|\[/?INST\]|"
    r"^\s*(?:USER|HUMAN|Human|User|Question):|(?:ASSISTANT|Assistant|Answer):\s*\Z",
    re.MULTILINE,
)
_PHRASE = r"[\w'\"-]+(?: [\w'\"-]+){0,2}"
_OFFER = re.compile(
    rf"{_STARTS}(?:please )?(?:answer|respond|reply) (?:only )?(?:with|using)(?: one of| either)?"
    rf":? ((?:{_PHRASE}, )*{_PHRASE},? or {_PHRASE})(?:\.+|$)",
    re.IGNORECASE | re.MULTILINE,
)
# A whole sentence about the reply's form.
_DEMAND = re.compile(
    rf"{_STARTS}(?:please |only |just )*"
    r"(?:answer|respond|reply|output|return|give|provide|your answer (?:should|must))\b[^.?!\n]*"
    r"\b(?:letters?|single (?:word|number)|one word|word or (?:a )?(?:number|phrase)|yes or no|"
    r"true or false|(?:a|the) number only|just a number|list of tuples)\b[^.?!\n]*(?:[.!]+|$)",
    re.IGNORECASE | re.MULTILINE,
)
_YES_OR_NO = ({"yes", "no"}, {"true", "false"})


def lettered_choices(text: str) -> tuple[str, dict[str, str]]:
    """The text without its last lettered list, and that list by capital letter, in their order.

    The letters may come in any order, but must be the first few of the alphabet.
    """
    marks = [(mark[mark.lastindex or 0].upper(), mark) for mark in _MARK.finditer(text)]
    for start in reversed([n for n, (letter, _) in enumerate(marks) if letter == "A"]):
        style = marks[start][1].lastindex
        run = [(letter, mark) for letter, mark in marks[start:] if mark.lastindex == style]
        while run and sorted(letter for letter, _ in run) != list(ascii_uppercase[: len(run)]):
            run.pop()
        if len(run) > 1:
            ends = [*(mark.start() for _, mark in run[1:]), len(text)]
            texts = [
                text[mark.end() : end].strip() for (_, mark), end in zip(run, ends, strict=True)
            ]
            # The last choice has as many lines as the others. What follows is the question again.
            lines = texts[-1].split("\n")
            count = max(each.count("\n") for each in texts[:-1]) + 1
            texts[-1], rest = "\n".join(lines[:count]), "\n".join(lines[count:])
            listed = {
                letter: own.strip().rstrip(",;")
                for (letter, _), own in zip(run, texts, strict=True)
            }
            return f"{text[: run[0][1].start()].rstrip()}\n{rest}".strip(), listed
    return text, {}


def offered_words(text: str) -> list[str]:
    """The choices in "Answer with left, right or top.". Yes and no need none."""
    if not (offer := _OFFER.search(text)) or _DEMAND.match(offer[0]):
        return []
    words = [word.strip("'\"") for word in re.split(r",? or |, ", offer[1])]
    return [] if {word.lower() for word in words} in _YES_OR_NO else words


def bare_question(text: str) -> str:
    """Without chat markup, and without any sentence that only says how to reply. One that
    names a unit says more."""
    bare = _WRAPPER.sub("", _WRAPPER.sub("", text).strip())
    for sentence in (_OFFER, _DEMAND, _LEAD_IN):
        bare = sentence.sub(lambda said: said[0] if asked_unit(said[0]) else "", bare)
    return re.sub(r"\n\s*\n+", "\n", bare).strip() if bare != text and bare.strip() else text


def without_choices(text: str, given: tuple[Option, ...]) -> tuple[str, tuple[Option, ...]]:
    """The question and its choices. A list in its words stays there unless it is those choices."""
    rest, listed = lettered_choices(text)
    if not listed:
        listed = dict(zip(ascii_uppercase, offered_words(text), strict=False))
    found = tuple(Option(label=label, text=listed[label]) for label in sorted(listed))
    is_whole = rest and all(listed.values())
    return (rest, found) if is_whole and given in ((), found) else (text, given)


def reversed_order(options: Sequence[Option]) -> list[int]:
    """The places of the choices, the other way round. "Both of the above" must still follow what it
    speaks of, and where a choice names letters there is no other order."""
    texts = [option.text for option in options]
    if any(
        re.fullmatch(r"(both )?([A-H](,? and |,? or |, | & ))+[A-H]\.?", t, re.I) for t in texts
    ):
        return []
    about_others = (n for n, text in enumerate(texts) if re.search(r"of the above", text, re.I))
    free = next(about_others, len(texts))
    return [*reversed(range(free)), *range(free, len(texts))] if free > 1 else []


def with_images_renumbered(text: str, numbers: Sequence[str]) -> str:
    """`numbers` holds the number by which the text knows each image that is there."""
    now = {was: str(place) for place, was in enumerate(numbers, 1)}
    return re.sub(r"(?<=<image[ _])\d+(?=>)", lambda number: now.get(number[0], number[0]), text)
