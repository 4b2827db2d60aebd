"""Object names and quantities, put into English."""

import re
from collections.abc import Sequence

from provise.tools.genspace.geometry.primitives import anchor_of

_PAIRS = re.compile(
    r"(.* )?(binoculars|(sun|eye)?glasses|goggles|headphones|jeans|pants|pliers|scissors|shorts"
    r"|skis|tongs|trousers)",
    re.IGNORECASE,
)
# The article follows the sound: a unicorn, an hourglass, an SUV, an X-ray, an 8-ball.
_VOWEL_SOUND = re.compile(
    r"(?i:(?!eu|ewe|one\b|uni(?![nmd])|u[bfkrstv][aeiou]|u\b|usb)[aeiou]"
    r"|hour|heir|hono|honest|suv\b|[fhlmnrsx]\b|8|1[18]\b)"
    r"|[FHLMNRSX][A-Z\d]{1,2}\b"
)


def indefinite(name: str) -> str:
    if _PAIRS.fullmatch(name) and "pair of" not in name.lower():
        return f"a pair of {name}"
    return f"{'an' if _VOWEL_SOUND.match(name) else 'a'} {name}"


def metres(amount: float) -> str:
    return f"{amount:g} metre{'' if amount == 1 else 's'}"


def worded(template: str, names: Sequence[str], **more: object) -> str:
    """Fill a template: {A} is "a cat", {a} is "the cat", and {anchor} is a group's anchor."""
    nouns = [indefinite(name.strip()).partition(" ")[2] for name in names]
    fields = {"anchor": f"the {nouns[anchor_of(len(names))]}", "noun": nouns[0]}
    for letter, noun in zip("abc", nouns, strict=False):
        fields |= {letter: f"the {noun}", letter.upper(): indefinite(noun)}
    return template.format_map(fields | more)
