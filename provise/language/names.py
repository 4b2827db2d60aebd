"""Whether some words only name a thing, as "the man in the blue shirt" does."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")
CAMERA = re.compile(r"(the )?(camera|viewer|observer|photographer)", re.IGNORECASE)
_LONGEST = 12  # Words.
_WORDS = re.compile(r"[\w'\u2019()&/#\" -]+")
# Each of these adds a clause, a viewpoint or a comparison to the question that holds it.
_SAYS_MORE = re.compile(
    r"\b(is|are|was|were|be|been|do|does|did|has|have|had|will|would|(?<!the )can(?!$)|"
    r"could|should|must|may|"
    r"might|not|no|never|or|and|but|if|when|while|where|which|who|whose|what|than|then|after|"
    r"before|until|once|because|as|for|from|according|relative|relation|respect|compared|"
    r"comparison|seen|viewed|perspective|viewpoint|view|mirrored|in \w+ mirror|"
    r"reflect\w+|flipped|rotated|"
    r"turned|upside|i|me|my|you|your|we|us|it|him|them|he|she|they|both|each|every|either|neither|"
    r"none|same|equal\w*|cannot|yes|true|false|now|later|earlier|next(?! to)|previous|video|"
    r"frames?|images?|located|(?<=^the )photo$|"
    r"directly|exactly|originally|really|physically|visually|apart|together|closer|"
    r"nearer|farther|further|apparent|2d|3d)\b|n't\b|(al|ive|ent)ly$|"
    r"\b(facing|looking|pointing|heading|going|moving|turning|walking|running|coming|headed|"
    r"sitting|standing|lying|hiding|parked|"
    r"in|on|at|of|to|with|by|the|an?)$|"
    r"\b(to|on) (his|her|its|their|\w+(?: \w+)?'s) (own )?(left|right)\b|"
    r"\bin (size|colou?r|shape|time|age|height|appearance|meaning|value)\b|"
    r"^(the )?(left|right|front|back|top|bottom|middle|cent(re|er))( (side|edge|corner|one))?$",
    re.IGNORECASE,
)


def plain_name(words: str) -> str:
    return re.sub(r"^(the|an?|this|that|these|those) ", "", words.strip(), flags=re.IGNORECASE)


def looked_up(names: Iterable[str], known: Mapping[str, T]) -> list[T] | None:
    """The entry of each name, whatever its case or article. None unless all have one."""
    entries = {plain_name(name).casefold(): entry for name, entry in known.items()}
    keys = [plain_name(name).casefold() for name in names]
    return [entries[key] for key in keys] if entries.keys() >= set(keys) else None


def is_name(words: str) -> bool:
    labelled = re.sub(r"(?<=\w )[AI]$", "X", words)  # The letter A, or point I.
    plain = _WORDS.fullmatch(words) and not _SAYS_MORE.search(labelled)
    return bool(plain) and len(words.split()) <= _LONGEST and not CAMERA.fullmatch(words)


def with_article(name: str) -> str:
    """As a prompt names it. Some benchmarks leave the article out."""
    has_one = re.match(r"(the|an?|this|that|these|those|his|her|its|their) ", name, re.IGNORECASE)
    return name[0].lower() + name[1:] if has_one else f"the {name}"
