"""Find a number that stands for "no rating", such as −999, which would pass for a rating."""

import re
from collections.abc import Sequence

from provise.core.errors import InputError
from provise.core.tables import Row
from provise.verification.agreement.sheet import Sheet

_USUAL_CODE = re.compile(r"-?(99+(\.9+)?|1000+)")
_SHORT_CODES = (-1, -9)
_SHORTEST_SCALE = 4  # Below this, −1 may be the low end of a scale such as −1 to 1.
# How far a value lies outside all the others, in multiples of their range.
_CODE_GAP, _ANY_GAP = 2, 20
_FEWEST_OTHERS = 3  # Different values. Fewer do not show the scale.


def refuse_codes(
    rows: Sequence[Row], column: str, values: Sequence[float | None], *, on_a_scale: bool = True
) -> None:
    """Ratings are `on_a_scale`. A scorer's values may have a long tail, so fewer are doubted."""
    distinct = sorted({value for value in values if value is not None})
    for code in (*distinct[:1], *distinct[-1:]):
        rest = [v for v in distinct if v != code and not (_is_usual(v) and abs(v) >= 999)]
        doubted = on_a_scale or (_is_usual(code) and not 0 < code < 999)
        if doubted and len(rest) > 1 and _stands_apart(code, rest):
            raise InputError(
                f"{rows[values.index(code)].place}: `{column}` is {code:g}, and the other rows "
                f"have {rest[0]:g} to {rest[-1]:g}. If it stands for a missing value, leave the "
                "cell empty."
            )


def ratings_in(sheet: Sheet, column: str) -> list[list[float]]:
    """Each image's ratings, one for each rater."""
    votes = sheet.votes(column, Row.number)
    rows = [row for row, own in zip(sheet.rows, votes, strict=True) for _ in own]
    refuse_codes(rows, column, [value for own in votes for value in own])
    return votes


def _is_usual(value: float) -> bool:
    return bool(_USUAL_CODE.fullmatch(f"{value:.10g}"))


def _stands_apart(value: float, rest: Sequence[float]) -> bool:
    gap = max(rest[0] - value, value - rest[-1]) / (rest[-1] - rest[0])
    if value in _SHORT_CODES and rest[0] >= 0 and rest[-1] >= _SHORTEST_SCALE:
        return True
    if _is_usual(value):
        return gap > _CODE_GAP or (value < 0 <= rest[0])
    return gap > _ANY_GAP and value.is_integer() and len(rest) >= _FEWEST_OTHERS
