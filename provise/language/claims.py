"""The two things and the relation in "Is the cup behind the jug?" or "The cup is behind it"."""

import re
from dataclasses import dataclass
from typing import Literal

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.language.forms import meaning_of
from provise.language.names import with_article

Sort = Literal["depth", "place", "contact", "part", "whole", "facing"]
_SIDE = r"(?:(?:to|on|at) the )?(?:left|right)(?:[- ]hand)?(?: side)? of"
_PHRASES: dict[Sort, str] = {
    "depth": r"in front of|ahead of|behind|(?:at|in) the back of|in back of",
    "place": rf"{_SIDE}|on top of|above|over|below|under(?:neath)?|beneath|inside(?: of)?|within|"
    r"outside(?: of)?|out of|next to|beside|alongside|adjacent to|near(?: to)?|close to|"
    r"far (?:away )?from|away from|opposite(?: to)?|across from|between|among|beyond|"
    r"(?:at|in) the (?:side|edge|middle|cent(?:re|er)) of|enclosed by",
    "contact": r"touching|attached to|connected to|(?:leaning )?against",
    "part": r"(?:a )?part of",
    "whole": r"contain(?:s|ing)?|consists? of|ha(?:s|ve) as a part|surround(?:s|ing)?",
    "facing": r"facing(?: away from| towards?)?|(?:looking|pointing) at",
}
# These also tell one thing from another, as in "the man in the hat", so any other comes first.
_WEAK: dict[Sort, str] = {"place": r"in|on|off|at|by"}
_ARTICLE = r"(?:the|a|an|this|that|these|those)"
_OPENING = re.compile(rf"(?:^|, )(?:(?:is|are|does|do) (?={_ARTICLE} )|(?=the ))")
_ASIDE = re.compile(r",? ?\bin (the|this) (image|picture|photo|scene)\b,?")
_TWIST = re.compile(r"\b(not|never|no|or|any|all|both|than|if|that is|which|who)\b|n't\b")
_LONGEST_NAME = 8  # Words. More than this is a clause, and no name of a thing.


@dataclass(frozen=True)
class Claim:
    """`subject` and `object` keep their articles."""

    subject: str
    relation: str
    object: str
    sort: Sort

    def __str__(self) -> str:
        return f"claimed: {self.subject} | {self.relation} | {self.object}"


def _splits(sentence: str, phrases: dict[Sort, str]) -> list[Claim]:
    pattern = "|".join(f"(?P<{sort}>{words})" for sort, words in phrases.items())
    linking = r"(?:(?:is|are) )?(?:(?:located|positioned|placed|directly) )?"
    return [
        Claim(sentence[: found.start()], found[sort], sentence[found.end() :], sort)
        for found in re.finditer(rf" {linking}(?:{pattern}) (?={_ARTICLE} )", sentence)
        for sort in phrases
        if found[sort]
    ]


def _is_plain(claim: Claim, sentence: str) -> bool:
    """Does it say no more than how two things lie? "The man sleeping on the sofa" says more."""
    subject, other = claim.subject.split(), claim.object.split()
    acts = len(subject) > 2 and subject[-1].endswith("ing")
    joined = " and " in sentence and claim.relation != "between"
    linked = {"is", "are"} & {*subject, *other}
    short = max(len(subject), len(other)) <= _LONGEST_NAME
    return len(subject) > 1 and short and not (acts or joined or linked or _TWIST.search(sentence))


def claim_in(question: Question) -> Claim:
    """From its meaning, the hint `caption` or the question. With none, raises `InputError`."""
    if (meant := meaning_of(question)) and meant.subject and meant.relation and meant.reference:
        for sort, words in (*_PHRASES.items(), *_WEAK.items()):
            if re.fullmatch(words, relation := meant.relation.lower()):
                return Claim(
                    with_article(meant.subject), relation, with_article(meant.reference), sort
                )
    text = " ".join(str(question.hints.get("caption", question.text)).lower().split())
    claims = []
    for whole in re.split(r"[.?!:\"]+ ?", _ASIDE.sub("", text)):
        if opening := _OPENING.search(whole := whole.strip()):
            sentence = whole[opening.end() :]
            found = _splits(sentence, _PHRASES) or _splits(sentence, _WEAK)
            claims += [(claim, sentence) for claim in found]
    if len(claims) != 1 or not _is_plain(*claims[0]):
        raise InputError(
            'it needs one statement that relates two objects, such as "Is the cup under the shelf?"'
        )
    return claims[0][0]
