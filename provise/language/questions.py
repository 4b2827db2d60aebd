"""Take a question apart from its list of choices, and from what tells a chat model how to reply."""

import re
from string import ascii_uppercase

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
            return f"{text[: run[0][1].start()].rstrip()}\n{rest}".strip(), dict(
                sorted(listed.items())
            )
    return text, {}


def offered_words(text: str) -> list[str]:
    """The choices in "Answer with left, right or top.". Yes and no need none."""
    if not (offer := _OFFER.search(text)) or _DEMAND.match(offer[0]):
        return []
    words = [word.strip("'\"") for word in re.split(r",? or |, ", offer[1])]
    return [] if {word.lower() for word in words} in _YES_OR_NO else words


def bare_question(text: str) -> str:
    """Without chat markup, and without any sentence that only says how to reply."""
    bare = _WRAPPER.sub("", _WRAPPER.sub("", text).strip())
    for sentence in (_OFFER, _DEMAND, _LEAD_IN):
        bare = sentence.sub("", bare)
    return re.sub(r"\n\s*\n+", "\n", bare).strip() if bare != text and bare.strip() else text
