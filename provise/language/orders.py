"""Options that list the same things in different orders, and the way that an order runs."""

import re
from collections.abc import Sequence

from provise.core.errors import InputError
from provise.core.samples import Option, Question
from provise.language.choice_words import stated_options

# Each way through the image, as (x, y).
WAYS = {
    "left to right": (1, 0),
    "right to left": (-1, 0),
    "top to bottom": (0, 1),
    "bottom to top": (0, -1),
}
_ENDS = {
    "left": r"left(?:-?most)?",
    "right": r"right(?:-?most)?",
    "top": r"top(?:-?most)?|uppermost",
    "bottom": r"bottom(?:-?most)?|lowermost",
}
# Another's left is not the image's.
_TWIST = re.compile(
    r"\b(not|reversed?|opposite|mirror\w*|facing|imagine|suppose|if|would|behind)\b"
    r"|(?<!camera's )(?<!viewer's )(?<!your )\b(perspective|viewpoint|point of view)\b"
    r"(?! of the (camera|viewer))|(?<!camera)(?<!viewer)(?<!image)'s (left|right)\b"
)
_SEPARATORS = (
    r"[,;]|[-=]*>|[<→⇒|\n]|\s[-–—]\s|\b(?:then|followed by)\b|\band\b(?=[^,;]*$)",
    r"[-–/]",
    r"\s",
)
_RANK = r"(?:first|second|third|fourth|next|finally|last(?:ly)?)\b|\(?\d[.)]"
_LEAD_IN = re.compile(rf"^(?:(?:and|{_RANK}|the|an?)(?:[:,]?\s+|(?<=\w{{2}})$))+")


def _split(words: str) -> tuple[str, ...]:
    """By the plainest separator that it has. With none, each letter or digit is a thing."""
    words = words.rpartition(": ")[2] if words.count(": ") == 1 else words
    words = re.sub(r"\s(?=\(?\d[.)]\s)", ", ", re.sub(r"^\((.*)\)$|[\[\]\"]", r"\1", words))
    for separator in _SEPARATORS:
        parts = (_LEAD_IN.sub("", part.strip(" '")) for part in re.split(separator, words))
        if len(things := tuple(filter(None, parts))) > 1:
            return things
    return tuple(words)


def listed_orders(options: Sequence[Option]) -> dict[str, tuple[str, ...]]:
    """Each label's things. Raises `InputError` unless all list the same ones, each once."""
    orders = {
        label: tuple(thing.upper() if len(thing) == 1 else thing for thing in _split(words))
        for label, words in stated_options(options).items()
    }
    things = sorted(set(next(iter(orders.values()))))
    if len(things) < 2 or any(sorted(order) != things for order in orders.values()):
        raise InputError("its choices must list the same things, each once, in different orders")
    if len(set(orders.values())) < len(orders):
        raise InputError("two of its choices give the same order")
    return orders


def order_way(question: Question) -> str:
    """One of `WAYS`, by the hint `order` or else by the wording."""
    if (given := question.hints.get("order")) is not None:
        if not isinstance(given, str) or given not in WAYS:
            raise InputError(f"the hint `order` must be one of {', '.join(WAYS)}: {given!r:.80}")
        return given
    text = " ".join([question.text, *(option.text for option in question.options)]).lower()

    def is_said(way: str) -> bool:
        first, last = (_ENDS[end] for end in way.split(" to "))
        whole = rf"(?:{first})(?: \w+)?[- ](?:to|towards?|→)[- ](?:the )?(?:{last})"
        start = rf"(?:start|begin)\w* (?:from|at|on|with) the (?:{first})|(?:{first}) first"
        return bool(re.search(rf"\b(?:{whole}|{start})\b", text))

    said = list(filter(is_said, WAYS))
    if len(said) != 1 or _TWIST.search(question.text.lower()):
        raise InputError(
            "the wording does not make clear which way through the image the order runs; give "
            "the hint `order`"
        )
    return said[0]
