"""Options that are moves on a grid: `RRD`, `right 2, down 1`, `two steps east, then south`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations, groupby
from typing import NamedTuple

from provise.core.errors import InputError
from provise.core.samples import Option, Question
from provise.language.choice_words import stated_options
from provise.language.directions import COMPASS_POINTS
from provise.language.numerals import with_digits

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
SMALLEST_CELL = 0.04  # Of the image's side: four widths of the line.
# On a map, north is up the picture.
_COMPASS = {point: {"front": "up", "back": "down"}.get(s, s) for point, s in COMPASS_POINTS.items()}
_WORDS = {way: way for way in STEPS} | _COMPASS
_ARROWS = dict(zip("↑↓←→⬆⬇⬅➡^v<>", [*STEPS] * 3, strict=True))
_LETTERS = [{word[0]: _WORDS[word] for word in words} for words in (STEPS, _COMPASS)]
# Any other word, such as "turn" or "forward", may change the sense. "First" arrives in digits.
_FILLER = re.compile(
    r"\b(move|go|walk|head|1st|next|finally|lastly|to|the|by|for|a|steps?|cells?|squares?|"
    r"blocks?|units?|spaces?|tiles?|times)\b|(?<![a-z])x(?= ?\d)|[×*:()\[\]'\"\ufe0f]"
)
_CLAUSES = re.compile(r"[,;.]|[-=]+>|\b(?:then|and)\b")
# Left and right are then the walker's own, and not the image's.
_FROM_WITHIN = re.compile(r"\b(facing|faces|forwards?|heading|clockwise|rotat\w+)\b", re.I)


class Leg(NamedTuple):
    """A straight stretch: its way, one of `STEPS`, and its length."""

    way: str
    length: float


def joined(legs: Iterable[Leg]) -> tuple[Leg, ...]:
    """With legs that go on in the same way made one."""
    runs = groupby(legs, key=lambda leg: leg.way)
    return tuple(Leg(way, sum(leg.length for leg in run)) for way, run in runs)


def revisits(legs: Iterable[Leg]) -> bool:
    """Do some moves pass through a cell twice?"""
    steps = (complex(*STEPS[way]) for way, length in legs for _ in range(int(length)))
    cells = list(accumulate(steps, initial=0j))
    return len(set(cells)) < len(cells)


def _tokens(clause: str) -> Iterator[str | int | None]:
    """Ways and numbers, and None for anything else."""
    for token in re.findall(r"\d{1,3}|[a-z]+|[^\s\-–—/|]", _FILLER.sub(" ", clause)):
        word = re.sub(r"wards?$", "", token)
        if token.isdecimal():
            yield int(token) or None
        elif word in _WORDS:
            yield _WORDS[word]
        else:
            letters = next((m for m in (*_LETTERS, _ARROWS) if set(token) <= set(m)), {})
            yield from map(letters.get, token)


def _legs(words: str) -> tuple[Leg, ...] | None:
    words = with_digits(words).replace("once", "1").replace("twice", "2").replace("thrice", "3")
    if re.search(r"[a-uw-z]", words):  # Beside words or letters, an arrow only parts them.
        words = re.sub(r"→|(?<![-=])>", ",", words)
    legs = []
    for clause in _CLAUSES.split(words):
        tokens = list(_tokens(clause))
        # A number goes with the way before it, unless the clause starts with one.
        step = -1 if tokens and isinstance(tokens[0], int) else 1
        own: list[Leg] = []
        previous: str | int | None = None
        for token in tokens[::step]:
            if isinstance(token, str):
                own.append(Leg(token, 1))
            elif token and isinstance(previous, str):
                own[-1] = Leg(previous, token)
            else:
                return None
            previous = token
        legs += own[::step]
    return joined(legs) or None


def _shape(legs: tuple[Leg, ...]) -> list[tuple[str, float]]:
    return [(leg.way, leg.length / legs[0].length) for leg in legs]


def listed_moves(options: Sequence[Option]) -> dict[str, tuple[Leg, ...]]:
    """Each label's legs, in cells. Raises `InputError` if an option is anything else."""
    moves = {}
    for label, words in stated_options(options).items():
        if (legs := _legs(words)) is None:
            raise InputError(
                f"the choice {words!r:.80} is not a list of moves up, down, left, right"
            )
        moves[label] = legs
    if len(set(moves.values())) < len(moves):
        raise InputError("two of its choices give the same moves")
    return moves


def cell_width(question: Question) -> float | None:
    """The hint `cell`, as a share of the source's width. It may be given in pixels."""
    given = question.hints.get("cell")
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, int | float) or not given > 0:
        raise InputError(f"the hint `cell` must be the width of a cell, but is {given!r:.80}")
    width, height = question.images[0].width, question.images[0].height
    pixels = given if given > 1 else given * width
    if pixels < SMALLEST_CELL * (width * height) ** 0.5:
        raise InputError(f"cells of {pixels:.0f} pixels are too small for a line to show each move")
    return pixels / width


def drawable_moves(question: Question) -> dict[str, tuple[Leg, ...]]:
    """As `listed_moves`, where a line on the image can tell the options apart."""
    moves = listed_moves(question.options)
    if all(sum(leg.length for leg in legs) < 3 for legs in moves.values()):
        raise InputError("its choices may be directions, such as up-left, as none has three moves")
    if turning := _FROM_WITHIN.search(question.text):
        raise InputError(f"its moves may be relative to the walker, as it says {turning[0]!r}")
    if all(map(revisits, moves.values())):
        raise InputError("every choice passes through a cell twice, which one line cannot show")
    for first, second in combinations(moves, 2) if cell_width(question) is None else ():
        if _shape(moves[first]) == _shape(moves[second]):
            raise InputError(
                f"the choices {first} and {second} differ only in scale; give the hint `cell`"
            )
    return moves
