"""The words for directions, which options, truths and replies all share."""

import math
import re
from collections.abc import Sequence

from provise.core.answers import COMPASS, Direction

Way = tuple[float, float, float]  # To the right, to the front and up. Its length is 1.
RIGHT, FRONT, UP = range(3)

# Each side's axis and sign, and its other spellings.
_SIDES = {
    "right": (RIGHT, 1, "rightward rightwards"),
    "left": (RIGHT, -1, "leftward leftwards"),
    "front": (FRONT, 1, "forward forwards ahead"),
    "back": (FRONT, -1, "behind rear backward backwards"),
    "up": (UP, 1, "above over top upper higher upward upwards"),
    "down": (UP, -1, "below under beneath underneath bottom lower downward downwards"),
}
SIDE_OF = {word: side for side, (*_, words) in _SIDES.items() for word in (side, *words.split())}
COMPASS_POINTS = {"north": "front", "south": "back", "west": "left", "east": "right"}
WORDS = SIDE_OF | COMPASS_POINTS
# Any other word may change the sense, as in "not left", "far left" or "left, then right".
FILLER = {"to", "the", "in", "on", "at", "and", "of", "it", "is", "are", "side", "hand", "located"}
FILLER |= {"positioned", "directly", "diagonally", "straight", "my", "your", "me", "you"}
# With these, the sides may be a thing's own and not the picture's.
_OWN_SIDES = {"its", "his", "her", "their", "him", "them", "towards", "toward"}
MOTION = re.compile(r"(mov|turn|rotat|fac|go|head|look|point|walk)(e|es|s|ed|ing)?")


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def unit_way(way: Sequence[float]) -> Way:
    right, front, up = (round(part / math.hypot(*way), 9) for part in way)
    return right, front, up


def way_of(words: Sequence[str]) -> Way | None:
    """None unless every word is a side or a filler, with no axis named both ways."""
    named = [w for w in words if w not in FILLER | _OWN_SIDES and not MOTION.fullmatch(w)]
    named = named or [{"on": "above", "straight": "ahead"}.get(word, "") for word in words[-1:]]
    if not named or not all(word in WORDS for word in named):
        return None
    axes = {_SIDES[WORDS[word]][:2] for word in named}
    signs = dict(axes)
    return unit_way([signs.get(axis, 0) for axis in range(3)]) if len(signs) == len(axes) else None


def described(way: Sequence[float]) -> str:
    """`front-left`. A side counts from halfway to the diagonal, at 22.5°."""
    least = math.tan(math.pi / 8) * max(map(abs, way))
    sides = [(side, *_SIDES[side][:2]) for side in ("front", "back", "up", "down", "right", "left")]
    return "-".join(side for side, axis, sign in sides if sign * way[axis] > least)


def level_direction(text: str) -> Direction | None:
    """`on your left` or `front right`, as one of the eight named directions."""
    way = None if COMPASS_POINTS.keys() & (words := words_in(text)) else way_of(words)
    return Direction.named(name) if way and (name := described(way)) in COMPASS else None
