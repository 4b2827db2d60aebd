"""Several people's ratings of one image: a row for each rater, or a list in a cell."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from provise.benchmarks.own_images import RATER_COLUMNS
from provise.core.errors import InputError
from provise.core.tables import Row
from provise.verification.agreement.join import ID_COLUMNS
from provise.verification.agreement.sheet import Sheet, text

T = TypeVar("T")
# An id may be unique only within one of these.
_SCOPES = ("generator", "model", "repeat", "rule", "sub_domain", "subdomain")


def by_image(sheet: Sheet, id_column: str | None = None) -> Sheet:
    """One row for each image. Where it had several, each other cell lists their values."""
    rater = sheet.find(RATER_COLUMNS)
    named = sheet.find([id_column]) if id_column else None
    columns = [named] if named else list(filter(None, (sheet.find([n]) for n in ID_COLUMNS)))
    ids = {column: sheet.column(column, text) for column in columns}
    if rater:  # Such a sheet may number its rows as well as name its images.
        ids = {name: own for name, own in ids.items() if len(set(own)) < len(own)} or ids
    scopes = {name: sheet.column(name, text) for name in _SCOPES if sheet.find([name])}
    images: dict[object, list[Row]] = {}
    for number, row in enumerate(sheet.rows):
        key = tuple(own[number] for own in (*ids.values(), *scopes.values()))
        images.setdefault(key if any(key[: len(ids)]) else number, []).append(row)
    rows = [_merged(own, [*ids], rater) if own[1:] else own[0] for own in images.values()]
    return Sheet(sheet.path, rows, sheet.header)


def _merged(rows: Sequence[Row], ids: Sequence[str], rater: str | None) -> Row:
    first = rows[0]
    raters = Counter(text(row, rater) for row in rows if rater and rater in row)
    for name, count in raters.items():
        if name and count > 1:
            raise InputError(f"{first.place}: {name!r} rates this image {count} times. Keep one.")
    names = dict.fromkeys(name for row in rows for name in row.values)
    cells = {name: [row.values.get(name) for row in rows] for name in names}
    kept = {name: first.values.get(name) for name in ids}
    return Row(cells | kept, first.place, first.decimal_marks)


def against_others(
    votes: Sequence[Sequence[T]], consensus: Callable[[Sequence[T]], T]
) -> Iterator[tuple[T, T]]:
    """What the other raters of an image say, and what one does, for each rater in turn."""
    for own in votes:
        for number in range(len(own) if own[1:] else 0):
            yield consensus([*own[:number], *own[number + 1 :]]), own[number]


def rated_twice(votes: Sequence[Sequence[object]]) -> int:
    return sum(len(own) > 1 for own in votes)
