"""Choices, booleans and directions, as replies name them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from provise.core.answers import Boolean, Choice, Direction, Kind
from provise.core.errors import NoAnswer
from provise.core.samples import Option, Question
from provise.language.directions import SIDE_OF, level_direction, words_in
from provise.language.equal_options import first_alike
from provise.language.numerals import DEGREES, numerals
from provise.language.options import find_option, meaning
from provise.language.replies.markup import FORMULA, plain
from provise.language.replies.mentions import Find, Mention, affirmed
from provise.language.replies.numbers import whole_numbers
from provise.language.replies.passages import Passage

MARKED, WORDED, BARE = range(3)
# "A" and "I" are also words. They are labels before these, or after a word that introduces one.
_AFTER_A_LABEL = r"(?!\s+(?!(?:is|or|and|as|has|was|in|with|because|since|would|\w+s)\b)[a-z0-9])"
# Latin, Greek and Cyrillic. In scripts with no spaces, a label stands right beside the words.
_SPACED = r"A-Za-z0-9_\u00c0-\u024f\u0370-\u052f"
# In prose, "behind" or "ahead" is seldom the answer, so it counts only if an option says it.
_PLAIN_SIDES = r"(?:front|back|rear|left|right)(?:wards?)?"
_YES_OR_NO = re.compile(
    r"(?:^\W*|(?<=[,:;] )|(?<=\bis )|(?<=\bso )|(?<=\bor )|(?<=\band )|(?<=\bsay ))"
    r"(yes|no(?!\s+(?!(?:or|because|it|the|this|that|there|they)\b)\w))\b"
    r"|\b((?:not )?true|false)\b(?! (?:size|scale|height|position|distance))",
    re.IGNORECASE,
)
_CLOCKWISE = re.compile(r" ?\(?(?:clock-?wise|CW)\b", re.IGNORECASE)
_OTHER_ZERO = re.compile(
    r"\b(?:north|south|east|west|bearing|below|(?:from|of|to) (?:the )?(?:image's )?"
    r"(?:top|up|vertical|left|bottom|front|back|y))\b",
    re.IGNORECASE,
)
_LONGEST_OPTION = 200  # Characters, of a reply that is only an option.


def _verdicts(text: str) -> list[Mention[Boolean]]:
    found = [(match, match.lastindex or 0) for match in _YES_OR_NO.finditer(text)]
    return [Mention(*m.span(n), Boolean(value=m[n].lower() in ("yes", "true"))) for m, n in found]


def _directions(text: str, options: Sequence[Option] = ()) -> list[Mention[Direction]]:
    offered = {word for option in options for word in words_in(option.text)} & SIDE_OF.keys()
    side = f"(?:{'|'.join([_PLAIN_SIDES, *sorted(offered)])})"
    found = re.finditer(rf"\b{side}(?:[\s_-]+(?:and (?:to the )?)?{side})?\b", text, re.IGNORECASE)
    named = [(match, level_direction(match[0])) for match in found]
    return [Mention(*match.span(), meant) for match, meant in named if meant]


def _labels(text: str, option: Option) -> Iterator[Mention[str]]:
    label = re.escape(option.label)
    marked = rf"(?i:[(\[]{label}[)\]]|\b(?:option|choice|candidate) {label}\b)"
    marked += rf"|(?<= ){label}\)|^\W*{label}(?:[).:](?!\d)|\s*$)"
    bare = rf"(?<![{_SPACED}'./-]){label}(?![{_SPACED}'/-]|\.\d)"
    if option.label in ("A", "I"):
        bare = rf"(?i:(?<=point )|(?<=image )|(?<=view )|(?<=\bis )){label}\b|{bare}"
        bare += _AFTER_A_LABEL if option.label == "A" else r"(?!\s+[a-z])"
    formulas = [found.span() for found in FORMULA.finditer(text)]
    for rank, pattern in ((MARKED, marked), (BARE, bare)):
        for match in re.finditer(pattern, text):
            if not any(start <= match.start() < end for start, end in formulas):
                yield Mention(*match.span(), option.label, rank)


def _words(text: str, options: Sequence[Option]) -> Iterator[Mention[str]]:
    """Options by their own words, or by what those mean: `three` for `3`, `true` for `yes`."""
    finders: dict[Kind, Find[Any]] = {
        "boolean": _verdicts,
        "count": whole_numbers,
        "direction": partial(_directions, options=options),
    }
    for kind, find in finders.items():
        labels = {meaning(option.text, kind): option.label for option in options}
        if None not in labels and len(labels) == len(options):
            for mention in find(text):
                if mention.value is None or mention.value in labels:
                    label = mention.value and labels[mention.value]
                    yield Mention(mention.start, mention.end, label, WORDED + mention.rank)
            return
    for option in options:
        own = plain(option.text).strip(" .")
        words = re.sub(r"^(?:the|an?) (?!is )", "", own, flags=re.IGNORECASE)
        if words and option.text != option.label:
            pattern = r"\s+".join(map(re.escape, words.split()))
            article = "(?:an? )?" if words.isalpha() else ""  # In "A glass", A is no label.
            for match in re.finditer(rf"(?<!\w){article}{pattern}(?!\w)", text, re.IGNORECASE):
                yield Mention(*match.span(), option.label, WORDED)


def _outermost(text: str, found: Sequence[Mention[str]]) -> list[Mention[str]]:
    """ "Front left" is no mention of "left", nor "2.5 m" of "5 m"."""
    inside = {place for n in numerals(text) for place in range(n.start + 1, n.end)}
    kept: list[Mention[str]] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        span, last = (mention.start, mention.end), kept[-1] if kept else None
        if (last and mention.end <= last.end and span != (last.start, last.end)) or (
            mention.rank != MARKED and not inside.isdisjoint(span)
        ):
            continue
        kept.append(mention)
    return kept


def choice(passage: Passage, question: Question) -> Choice | None:
    options, line = question.options, passage.text.partition("\n")[0].strip()
    if len(passage.text) < _LONGEST_OPTION and "\n" not in passage.text:
        exact = find_option(passage.text, options)
        # `A. or B.` also starts with a label.
        if exact and len(passage.text) <= len(exact.label) + len(exact.text) + len("option () ."):
            return Choice(label=exact.label)
    twins = {} if "coordinates" in question.hints else first_alike(options)
    distinct = [o for o in options if twins.get(o.label, o.label) == o.label]
    if lettered := re.match(r"\(?([A-HJ-Z])(?:[).:,] ?|$)(.*)", line):
        _check_label(lettered[1], lettered[2], options, passage)
    if passage.declared and re.fullmatch(r"\(?[a-z][).]?", line):
        passage = replace(passage, text=line.upper())

    def find(text: str) -> list[Mention[str]]:
        found = [m for option in options for m in _labels(text, option)]
        return _outermost(text, [*found, *_words(text, distinct)])

    label = affirmed(passage, find)
    return None if label is None else Choice(label=label)


def _check_label(label: str, words: str, options: Sequence[Option], passage: Passage) -> None:
    """Refuse an answer that opens with a letter which is no option's, or with another's words."""
    texts = {option.label: option.text.casefold().strip(" .") for option in options}
    words = words.casefold().strip(" .")
    if not all(label.isalpha() for label in texts):
        return
    if label not in texts and passage.declared and label.casefold() not in texts.values():
        raise NoAnswer(f"the reply chooses {label}, which is not among the choices")
    if len(words) > 1 and words in texts.values() and texts.get(label, words) != words:
        raise NoAnswer(f"the reply gives the label {label} with another choice's words")


def boolean(passage: Passage, question: Question) -> Boolean | None:
    return affirmed(passage, _verdicts)


def direction(passage: Passage, question: Question) -> Direction | None:
    def find(text: str) -> list[Mention[Direction]]:
        angles: list[Mention[Direction]] = []
        elsewhere = _OTHER_ZERO.search(text)  # It is then not measured from the image's right.
        for numeral in numerals(text):
            alone = passage.declared and not numeral.unit and numeral.end >= len(text.rstrip(" .)"))
            if numeral.unit == DEGREES or alone:
                sign = -1 if _CLOCKWISE.match(text, numeral.end) else 1
                known = numeral.value is not None and not elsewhere
                angle = Direction(degrees=sign * float(numeral.value or 0)) if known else None
                angles.append(Mention(numeral.start, numeral.end, angle))
        return angles or _directions(text)

    return affirmed(passage, find)
