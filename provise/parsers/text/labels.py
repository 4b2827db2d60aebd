"""Choices, booleans and directions, as replies name them."""

import re
from collections.abc import Iterator, Sequence

from provise.core.answers import Boolean, Choice, Count, Direction
from provise.core.options import find_option, meaning
from provise.core.samples import Option, Question
from provise.parsers.text.numbers import NUMBER, whole_numbers
from provise.parsers.text.passages import Mention, Passage, affirmed

MARKED, WORDED, BARE = range(3)
# "A" and "I" are also words. They are labels before these, or after a word that introduces one.
_AFTER_A_LABEL = r"(?!\s+(?!(?:is|or|and|as|has|was|in|with|because|since|would|\w+s)\b)[a-z0-9])"
_SIDE = r"(?:front|back|rear|left|right)"
_DIRECTION = re.compile(rf"\b{_SIDE}(?:[\s_-]+(?:and (?:to the )?)?{_SIDE})?\b", re.IGNORECASE)
_YES_OR_NO = re.compile(
    r"(?:^\W*|(?<=[,:;] )|(?<=\bis )|(?<=\bso )|(?<=\bor )|(?<=\bsay ))"
    r"(yes|no(?!\s+(?!(?:or|because|it|the|this|that|there|they)\b)\w))\b"
    r"|\b((?:not )?true|false)\b(?! (?:size|scale|height|position|distance))",
    re.IGNORECASE,
)


def _verdicts(text: str) -> list[Mention[bool]]:
    found = [(match, match.lastindex or 0) for match in _YES_OR_NO.finditer(text)]
    return [Mention(*m.span(group), m[group].lower() in ("yes", "true")) for m, group in found]


def _directions(text: str) -> list[Mention[Direction]]:
    named = [(match, meaning(match[0], "direction")) for match in _DIRECTION.finditer(text)]
    return [Mention(*match.span(), meant) for match, meant in named if isinstance(meant, Direction)]


def _labels(text: str, option: Option) -> Iterator[Mention[str]]:
    label = re.escape(option.label)
    marked = rf"(?i:[(\[]{label}[)\]]|\b(?:option|choice|candidate) {label}\b)"
    marked += rf"|(?<= ){label}\)|^\W*{label}(?:[).:](?!\d)|\s*$)"
    bare = rf"(?<![\w'./-]){label}(?![\w'/-]|\.\d)"
    if option.label in ("A", "I"):
        bare = rf"(?i:(?<=point )|(?<=image )|(?<=view )|(?<=\bis )){label}\b|{bare}"
        bare += _AFTER_A_LABEL if option.label == "A" else r"(?!\s+[a-z])"
    for rank, pattern in ((MARKED, marked), (BARE, bare)):
        for match in re.finditer(pattern, text):
            yield Mention(*match.span(), option.label, rank)


def _words(text: str, options: Sequence[Option]) -> Iterator[Mention[str]]:
    """Options by their own words, or by what those mean: `three` for `3`, `true` for `yes`."""
    meant = {
        "boolean": [Mention(m.start, m.end, Boolean(value=m.value)) for m in _verdicts(text)],
        "count": [Mention(m.start, m.end, Count(value=m.value)) for m in whole_numbers(text)],
        "direction": _directions(text),
    }
    for kind in ("boolean", "count", "direction"):
        labels = {meaning(option.text, kind): option.label for option in options}
        if None not in labels and len(labels) == len(options):
            for mention in meant[kind]:  # type: ignore[attr-defined]
                if mention.value in labels:
                    yield Mention(mention.start, mention.end, labels[mention.value], WORDED)
            return
    for option in options:
        words = re.sub(r"^(?:the|an?) (?!is )", "", option.text.strip(" ."), flags=re.IGNORECASE)
        if words and option.text != option.label:
            pattern = r"\s+".join(map(re.escape, words.split()))
            for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE):
                yield Mention(*match.span(), option.label, WORDED)


def choice(passage: Passage, question: Question) -> Choice | None:
    if len(passage.text) < 200 and "\n" not in passage.text:
        exact = find_option(passage.text, question.options)
        # `A. or B.` also starts with a label.
        if exact and len(passage.text) <= len(exact.label) + len(exact.text) + len("option () ."):
            return Choice(label=exact.label)

    def find(text: str) -> list[Mention[str]]:
        found = [m for option in question.options for m in _labels(text, option)]
        found += _words(text, question.options)
        # Keep the longest of those that overlap: "front left" is no mention of "left".
        return [
            mention
            for mention in found
            if not any(
                other.start <= mention.start
                and mention.end <= other.end
                and other.end - other.start > mention.end - mention.start
                for other in found
            )
        ]

    label = affirmed(passage, find)
    return None if label is None else Choice(label=label)


def boolean(passage: Passage, question: Question) -> Boolean | None:
    value = affirmed(passage, _verdicts)
    return None if value is None else Boolean(value=value)


def direction(passage: Passage, question: Question) -> Direction | None:
    unit = r"\s*(?:°|\^\{?\\circ|deg)" + ("|\\W*$)" if passage.declared else ")")

    def find(text: str) -> list[Mention[Direction]]:
        angles = re.finditer(rf"({NUMBER})(?:{unit}", text)
        numbered = [
            Mention(*m.span(), Direction(degrees=float(m[1].replace(",", "")))) for m in angles
        ]
        return numbered or _directions(text)

    return affirmed(passage, find)
