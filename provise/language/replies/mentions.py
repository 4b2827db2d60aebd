"""Of the possible answers that a passage names, the one that it stands by."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from provise.core.errors import NoAnswer
from provise.language.replies.languages import FOREIGN_DENIAL, is_english
from provise.language.replies.passages import Passage

T = TypeVar("T", bound=Hashable)
LONGEST_PROSE = 100_000  # Characters. A model that writes more, and declares nothing, is looping.
_LONGEST_CLAUSE = 300
_LONGEST_LEAD = 8  # Words between "Answer:" and the answer. After more, it heads a discussion.

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)\s+|(?<=\b[A-Z]\.)\s+(?=[A-Z]\w)|\n+")
_ABBREVIATED = re.compile(r"(?<=\bft)\.(?= \d)|(?<=\bapprox)\.|(?<=\bca)\.")
_CLAUSE_END = re.compile(
    r"[;:]|\s[–—-]\s|\b(?:but|however|although|though|because|since|so|while|whereas|which)\b"
    r"|,\s*(?=(?:and )?(?:it|this|that|the answer|I|not|leaving|making)\b)",
    re.IGNORECASE,
)
_GROUNDS = re.compile(r"\b(?:because|since)\b[^,]*", re.IGNORECASE)
_DENIES_WHAT_FOLLOWS = re.compile(
    r"\b(?:not|cannot|never|neither|nor|none of|there (?:is|are) no|than|compared (?:to|with)|"
    r"instead of|unlike|rul\w+ out|eliminat\w+|reject\w*|dismiss\w*|exclud\w+|whether|if|unable|"
    r"impossible|out of|except)\b|n't\b",
    re.IGNORECASE,
)
_DENIES_WHAT_PRECEDES = re.compile(
    r"^[^,]{0,40}?(?:\b(?:is|are|was|does|do|would|can|could|seems?)(?: ?not|n'?t)\b|"
    r"\b(?:incorrect|wrong|unlikely|impossible|ruled out|eliminated|rejected|excluded|fails?|"
    r"at first|initially)\b)",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(?:therefore|thus|hence|^so|(?<=, )so|overall|in conclusion|total|altogether|"
    r"in all|leaves|leaving|correct|finally)\b",
    re.IGNORECASE,
)
_CONCEDES = re.compile(r"(?:although|though|while|between|of)\b[^,]*,(?=.*#)", re.IGNORECASE)
# What may stand between an answer and a second one that is offered beside it.
_BESIDE = re.compile(
    r"\W*(?:(?:or|and|to|maybe|possibly|perhaps)\W+)*|"
    r"[^;:]{0,30}\b(?:or|maybe|possibly|perhaps)(?: about| even| the)?\W*",
    re.IGNORECASE,
)
_ADDED = re.compile(r"(?: \w+){1,3} (?:and|plus|of)(?: the)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Mention(Generic[T]):
    """A possible answer named in a sentence. A lower `rank` is a more deliberate naming.

    Its value is None if it cannot be read whole, as a range or a formula cannot.
    """

    start: int
    end: int
    value: T | None
    rank: int = 0


Find = Callable[[str], Sequence[Mention[T]]]


def affirmed(passage: Passage, find: Find[T]) -> T | None:
    """The one value that a passage stands by, given a way to find mentions in a sentence."""
    text = _ABBREVIATED.sub("", passage.text[: LONGEST_PROSE + 1])
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    chosen = None
    if passage.declared and sentences:
        first = sentences[0]
        mentions = list(_undenied(first, find(first), declared=True))
        if mentions and _is_short_lead(first[: mentions[0].start]):
            _require_understood([(first, find(first))])
            chosen = _declared(first, mentions)
        elif not mentions and len(first.split()) <= _LONGEST_LEAD and not first.endswith(":"):
            return None  # It answers with something else, and what follows is comment.
        sentences = [_GROUNDS.sub("", s) for s in sentences[: None if passage.final else 1]]
    if not chosen and len(passage.text) > LONGEST_PROSE:
        raise NoAnswer(f"the reply declares no answer in over {LONGEST_PROSE:,} characters")
    if not (chosen := chosen or _settled_on(sentences, find)):
        return None
    if chosen.value is None:
        raise NoAnswer("the reply's number is not one plain value, or its unit is unknown")
    return chosen.value


def _is_short_lead(text: str) -> bool:
    return len(text.split()) <= _LONGEST_LEAD and not _CLAUSE_END.search(text) and "," not in text


def _settled_on(sentences: Sequence[str], find: Find[T]) -> Mention[T] | None:
    named = [(text, find(text)) for text in sentences]
    _require_understood(named)
    kept = [(text, list(_undenied(text, mentions, declared=False))) for text, mentions in named]
    kept = [(text, mentions) for text, mentions in kept if mentions]
    if not kept:
        return None
    everything = [mention for _, mentions in kept for mention in mentions]
    # "(A) looks off. I go for B" names A more deliberately, and yet ends on B.
    (text, last), best = kept[-1], min(mention.rank for mention in everything)
    at_the_end = not re.search(r"\w", text[last[-1].end :])
    ends_on_another = at_the_end and min(mention.rank for mention in last) > best
    doubtful = ends_on_another and len({m.value for m in everything}) > 1
    ranked = () if doubtful and not _is_alone(*kept[0]) else everything
    for mentions in (_conclusion(*kept[-1], everything), ranked):
        best = min((mention.rank for mention in mentions), default=0)
        deliberate = [mention for mention in mentions if mention.rank == best]
        if len({mention.value for mention in deliberate}) == 1:
            return deliberate[0]
    raise NoAnswer("the reply names several answers and settles on none")


def _is_alone(text: str, mentions: Sequence[Mention[T]]) -> bool:
    """Whether a sentence has nothing but the answer, before any comma or colon."""
    return not re.search(r"\b(?!(?:the|an?)\b)\w", re.split(r"[,:;.]", _masked(text, mentions))[0])


def _require_understood(named: Sequence[tuple[str, Sequence[Mention[T]]]]) -> None:
    """The rules that tell an affirmed answer from a rejected one know English only."""
    several = len({mention.value for _, mentions in named for mention in mentions}) > 1
    if several and not is_english(" ".join(_masked(*each) for each in named)):
        raise NoAnswer("the reply names several answers, in words that the rules do not know")


def _masked(text: str, mentions: Sequence[Mention[T]]) -> str:
    """An option's own words may hold a "not", or be in another language."""
    characters = list(text)
    for mention in mentions:
        characters[mention.start : mention.end] = "#" * (mention.end - mention.start)
    return "".join(characters)


def _conclusion(
    text: str, mentions: Sequence[Mention[T]], everything: Sequence[Mention[T]]
) -> Sequence[Mention[T]]:
    """What the last sentence that names anything concludes, if it does."""
    cues = [cue.start() for cue in _CONCLUDES.finditer(text)]
    if cues:
        start = max((cue for cue in cues if cue <= mentions[-1].start), default=0)
        return [mention for mention in mentions if mention.start >= start]
    first = mentions[0]
    alone = len(mentions) == 1 and not re.search(r"\w", text[: first.start] + text[first.end :])
    # "The nearest is (C)", after going through them all.
    named_before = first.value in [m.value for m in everything[: -len(mentions)]]
    picks = named_before and re.search(r"\b(?:is|be)\W+$", text[: first.start])
    return mentions if (alone or picks) and first.rank <= min(m.rank for m in everything) else ()


def _declared(text: str, mentions: Sequence[Mention[T]]) -> Mention[T]:
    """The first that is named, unless another is offered beside it."""
    best = min(mention.rank for mention in mentions)
    first = next(m for m in mentions if m.rank == best or m.start == 0)
    end = first.end
    for mention in mentions:
        if mention.start - end > _LONGEST_CLAUSE:
            break
        gap = text[end : mention.start]
        added = mention.rank <= first.rank and _ADDED.fullmatch(gap)
        if mention.start >= end and (added or _BESIDE.fullmatch(gap)):
            if mention.value == first.value:
                end = mention.end
            elif re.search(r"[\w,/&+|–-]", gap):
                raise NoAnswer("the reply gives more than one answer")
    return first


def _undenied(text: str, mentions: Sequence[Mention[T]], declared: bool) -> Iterator[Mention[T]]:
    """Leave out what is rejected, asked or only compared with."""
    masked = _masked(text, mentions)
    if not declared and (masked.rstrip().endswith("?") or FOREIGN_DENIAL.search(masked)):
        return
    conceded = _CONCEDES.match(masked)
    for mention in sorted(mentions, key=lambda mention: mention.start):
        if conceded and mention.end < conceded.end():
            continue
        lead = masked[max(mention.start - _LONGEST_CLAUSE, 0) : mention.start]
        before = _CLAUSE_END.split(lead)[-1]
        rest = masked[mention.end : mention.end + _LONGEST_CLAUSE]
        after = _CLAUSE_END.split(rest.lstrip(":#) –—-"))[0]
        opens = mention.start == 0 and (
            ((declared or mention.rank == 0) and after[:1] in ("", ","))
            or (declared and after[:1] in (".", "("))
            or text[: mention.end].lower() in ("yes", "no")  # "No it is not".
        )
        denied = _DENIES_WHAT_FOLLOWS.search(before) or FOREIGN_DENIAL.search(before)
        if opens or not (denied or _DENIES_WHAT_PRECEDES.match(after)):
            yield mention
