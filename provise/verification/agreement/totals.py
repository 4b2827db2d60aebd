"""Find a spreadsheet's row of totals, which would pass for one more image.

Its label may be in any language, or missing, so it is known by its arithmetic.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from provise.core.errors import InputError
from provise.core.tables import Row, folded

_LAST_ROWS = 5  # As many as a total, a mean, a deviation, a minimum and a maximum take.
_FEWEST_ABOVE = 3  # Of two rows, a third is too easily the sum or the mean by chance.
_AGGREGATES: dict[str, Callable[[list[float]], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "standard deviation": partial(np.std, ddof=1),
    "population's standard deviation": np.std,
    "variance": partial(np.var, ddof=1),
    "count": len,
    "minimum": min,
    "maximum": max,
    "median": np.median,
}
_LABEL = re.compile(
    r"(grand_)?total|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|std|st_?dev|variance"
)


def _refuse_labelled(rows: Sequence[Row]) -> None:
    """Wherever it stands. A word that several rows begin with is a category, and no total."""
    labels = [folded(str(next(iter(row.values.values()), ""))).rstrip(":.") for row in rows]
    counts = Counter(labels)
    for row, label in zip(rows, labels, strict=True):
        if counts[label] == 1 and _LABEL.fullmatch(label):
            raise InputError(
                f"{row.place}: {next(iter(row.values.values()))!r} is a summary of the other "
                "rows. Remove it; or, if it is an image, give it another name."
            )


def refuse_totals(rows: Sequence[Row]) -> None:
    for number in range(max(_FEWEST_ABOVE, len(rows) - _LAST_ROWS), len(rows)):
        if aggregate := _aggregate(rows[number], rows[:number]):
            raise InputError(
                f"{rows[number].place}: its numbers are the {aggregate} of the rows above, so it "
                "is a summary row. Remove it; or, if it is an image, name it as the others are "
                "named."
            )
    _refuse_labelled(rows)


def _aggregate(row: Row, above: Sequence[Row]) -> str | None:
    """An image may well have the mean rating, so the row must also be unlike the others."""
    columns = [
        (value, others)
        for name in row.values
        if (value := _number(row, name)) is not None
        and (others := [n for other in above if (n := _number(other, name)) is not None])[1:]
    ]
    if all({value} == set(others) for value, others in columns):
        return None
    label = next(iter(row.values))
    unlike = _form(row, label) not in {_form(other, label) for other in above}
    # A sum may show by its size alone. In a column of 0, 1, 2, 3, the last is the sum by chance.
    outside = all(value > 2 * max(others) for value, others in columns)
    for name, aggregate in _AGGREGATES.items():
        suspect = unlike or (name == "sum" and outside)
        if suspect and all(_rounds_to(aggregate(others), value) for value, others in columns):
            return name
    return None


def _number(row: Row, column: str) -> float | None:
    with suppress(InputError):  # An ambiguous number is reported where its column is read.
        return row.as_number(row.values.get(column))
    return None


def _form(row: Row, column: str) -> tuple[bool, ...]:
    """What tells `Mittelwert`, `Total:` or an empty cell from ids such as `7` or `cat.png`."""
    text = "" if (cell := row.values.get(column)) is None else str(cell).strip()
    marks = (mark in text for mark in ".:")
    return bool(text), text.isascii(), text[:1].isupper(), any(map(str.isdigit, text)), *marks


def _rounds_to(exact: float, written: float) -> bool:
    """To as many places as are written, and at least one."""
    places = min(max(1, -int(Decimal(repr(written)).as_tuple().exponent)), 9)
    return bool(abs(exact - written) <= 0.51 * 10**-places)
