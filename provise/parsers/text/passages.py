"""Find where in a reply its answer stands, and what the reply affirms there."""

import json
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from provise.core.errors import NoAnswer

T = TypeVar("T", bound=Hashable)
_LONGEST = 20_000  # An answer stands near the end, and a model that loops can write without end.

_THINKING = re.compile(r"\A.*</(think|thinking|reasoning)>", re.DOTALL)
_LATEX = re.compile(r"\\(?:text\w*|math\w+|scalar|distance_unit)\s*\{([^{}]*)\}")
_DECORATION = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)|```\w*|`|\$|\\(?:left|right|[()\[\],;! ])")
_WRAPPED = re.compile(
    r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}|<answer>(.*?)</answer>|<\|begin_of_box\|>(.*?)<\|end",
    re.DOTALL | re.IGNORECASE,
)
_KEY = re.compile(r"""["'](?:final[_ ])?(?:answer|prediction|choice)["']\s*:\s*""", re.IGNORECASE)
_ANNOUNCED = re.compile(
    r"\b(?:answer|(?:correct|best|right|final|my) (?:option|choice))"
    r"(?:[^.:\n]{0,40}?\b(?:is|would be|should be|must be)\b\s*:?|\s*[:：=–-]|[ \t]*(?=\n))\s*"  # noqa: RUF001
    r"|\bI(?:'ll|'d| will| would)? (?:choose|pick|select|go with)\b:?\s*",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)\s+|(?<=\b[A-Z]\.)\s+(?=[A-Z]\w)|\n+")
_CLAUSE_END = re.compile(
    r"[;:]|\s[–—-]\s|\b(?:but|however|although|though|because|since|so|while|whereas|which)\b"
    r"|,\s*(?=(?:and )?(?:it|this|that|the answer|I|not|leaving|making)\b)",
    re.IGNORECASE,
)
_DENIES_WHAT_FOLLOWS = re.compile(
    r"\b(?:not|cannot|never|neither|nor|none of|there (?:is|are) no|than|compared (?:to|with)|"
    r"instead of|unlike|rul\w+ out|eliminat\w+|reject\w*|dismiss\w*|exclud\w+|whether|if|unable|"
    r"impossible)\b|n't\b",
    re.IGNORECASE,
)
_DENIES_WHAT_PRECEDES = re.compile(
    r"^[^,]{0,40}?(?:\b(?:is|are|was|does|do|would|can|could|seems?)(?: ?not|n'?t)\b|"
    r"\b(?:incorrect|wrong|unlikely|impossible|ruled out|eliminated|rejected|excluded|fails?)\b)",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(?:therefore|thus|hence|^so|(?<=, )so|overall|in conclusion|total|altogether|"
    r"in all|leaves|leaving|correct|finally)\b",
    re.IGNORECASE,
)
_CONCEDES = re.compile(r"(?:although|though|while|between|of)\b[^,]*,(?=.*#)", re.IGNORECASE)
_DECLINES = re.compile(
    r"\W*(?:none of|neither|unclear|unknown|n/a|(?:I )?can(?:no|')t|unable)", re.I
)


@dataclass(frozen=True)
class Passage:
    """Some of a reply. It is `declared` if the reply calls it the answer."""

    text: str
    declared: bool


@dataclass(frozen=True)
class Mention(Generic[T]):
    """A possible answer named in a sentence. A lower `rank` is a more deliberate naming."""

    start: int
    end: int
    value: T
    rank: int = 0


def passages(reply: str) -> Iterator[Passage]:
    """Each declared answer, the last first; then the whole reply."""
    text = _THINKING.sub("", reply[-_LONGEST:]).replace("\u2019", "'").replace("\r", "")
    text = _DECORATION.sub("", _LATEX.sub(r" \1 ", text)).strip()
    keyed = [(m.start(), _json_value(text[m.end() :])) for m in _KEY.finditer(text)]
    wrapped = [(m.start(), m[m.lastindex or 0]) for m in _WRAPPED.finditer(text)]
    announced = [(m.start(), text[m.end() :].split("\n\n")[0]) for m in _ANNOUNCED.finditer(text)]
    # In JSON, the other fields are reasoning, wherever they stand.
    for _, declared in sorted(keyed or wrapped + announced, reverse=True):
        yield Passage(declared.strip(), True)
        if _DECLINES.match(declared):
            raise NoAnswer("the reply declines to give an answer")
    yield Passage(text, False)


def _json_value(text: str) -> str:
    with suppress(ValueError, RecursionError):
        value, _ = json.JSONDecoder().raw_decode(text)
        if isinstance(value, dict) and "value" in value:
            return f"{value['value']} {value.get('unit') or ''}"
        return value if isinstance(value, str) else json.dumps(value)
    return text.split("\n")[0].strip("'\"{} ")


def affirmed(passage: Passage, find: Callable[[str], Sequence[Mention[T]]]) -> T | None:
    """The one value that a passage stands by, given a way to find mentions in a sentence."""
    sentences = [text for text in _SENTENCE_END.split(passage.text) if text.strip()]
    if passage.declared:
        sentences = sentences[:1]
    kept = [(text, list(_undenied(text, find(text), passage.declared))) for text in sentences]
    kept = [(text, mentions) for text, mentions in kept if mentions]
    if not kept:
        return None
    if passage.declared:
        return _declared(*kept[0])
    everything = [mention for _, mentions in kept for mention in mentions]
    for mentions in (_conclusion(*kept[-1], everything), everything):
        best = min((mention.rank for mention in mentions), default=0)
        if len(values := {mention.value for mention in mentions if mention.rank == best}) == 1:
            return values.pop()
    raise NoAnswer("the reply names several answers and settles on none")


def _conclusion(
    text: str, mentions: Sequence[Mention[T]], everything: Sequence[Mention[T]]
) -> Sequence[Mention[T]]:
    """What the last sentence that names anything concludes, if it does."""
    cues = [cue.start() for cue in _CONCLUDES.finditer(text)]
    if cues:
        start = max((cue for cue in cues if cue <= mentions[-1].start), default=0)
        return [mention for mention in mentions if mention.start >= start]
    alone = len(mentions) == 1 and not re.search(
        r"\w", text[: mentions[0].start] + text[mentions[0].end :]
    )
    # "The nearest is (C)", after going through them all.
    named_before = mentions[0].value in [m.value for m in everything[: -len(mentions)]]
    picks = named_before and re.search(r"\b(?:is|be)\W+$", text[: mentions[0].start])
    return (
        mentions if (alone or picks) and mentions[0].rank <= min(m.rank for m in everything) else ()
    )


def _declared(text: str, mentions: Sequence[Mention[T]]) -> T:
    """The first that is named, unless another is offered beside it."""
    best = min(mention.rank for mention in mentions)
    first = next(m for m in mentions if m.rank == best or m.start == 0)
    end = first.end
    for mention in mentions:
        gap = text[end : mention.start]
        if mention.start >= end and re.fullmatch(r"\W*(?:(?:or|and|to|maybe|possibly)\W+)*", gap):
            if mention.value == first.value:
                end = mention.end
            elif re.search(r"[\w,/&–-]", gap):
                raise NoAnswer("the reply gives more than one answer")
    return first.value


def _undenied(text: str, mentions: Sequence[Mention[T]], declared: bool) -> Iterator[Mention[T]]:
    """Leave out what is rejected, asked or only compared with."""
    masked = text
    for mention in mentions:  # An option's own words may hold a "not".
        masked = (
            masked[: mention.start] + "#" * (mention.end - mention.start) + masked[mention.end :]
        )
    if masked.rstrip().endswith("?") and not declared:
        return
    conceded = _CONCEDES.match(masked)
    for mention in sorted(mentions, key=lambda mention: mention.start):
        if conceded and mention.end < conceded.end():
            continue
        before = _CLAUSE_END.split(masked[: mention.start])[-1]
        after = _CLAUSE_END.split(masked[mention.end :].lstrip(":#) –—-"))[0]
        opens = mention.start == 0 and (declared or mention.rank == 0) and after[:1] in ("", ",")
        opens |= text[: mention.end].lower() in ("yes", "no")  # "No it is not".
        if opens or not (_DENIES_WHAT_FOLLOWS.search(before) or _DENIES_WHAT_PRECEDES.match(after)):
            yield mention
