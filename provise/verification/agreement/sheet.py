"""A whole table, read by column."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from provise.core.errors import InputError, unknown, within
from provise.core.tables import Row, folded, read_table
from provise.verification.agreement.totals import refuse_totals

T = TypeVar("T")
Reader = Callable[[Row, str], T | None]

RUN_SCORES = "scores.jsonl"
_WORDS = "true|false|yes|no|(in|partially.)?correct|null|none|nan?"
# Only numbers and labels make a list, so a prompt with brackets or semicolons stays whole.
_LIST = re.compile(rf"""(?=\[.*\]$|.*[;|])([-+\d\s.,;|'"\[\]]|{_WORDS})+""", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """A record of JSON may lack a column that others have. That cell is then empty."""

    path: Path
    rows: Sequence[Row]
    header: Row

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        """From a table, or from the folder of a verification run."""
        if path.is_dir():
            if not (path / RUN_SCORES).is_file():
                raise InputError(
                    f"{path} holds no {RUN_SCORES}. Give a table, or the folder of a finished "
                    "`provise verify`."
                )
            path /= RUN_SCORES
        rows = [_without_images(row) for row in read_table(path)]
        if not rows:
            raise InputError(f"{path} has no rows. Give a header, and a row for each image.")
        refuse_totals(rows)
        return cls(path, rows, Row({name: None for row in rows for name in row.values}, str(path)))

    def only(self, numbers: Iterable[int]) -> "Sheet":
        return Sheet(self.path, [self.rows[number] for number in numbers], self.header)

    def find(self, names: Iterable[str]) -> str | None:
        """The table's own spelling of the first of these columns that it has."""
        with within(self.path):
            return next(filter(None, map(self.header.column, names)), None)

    def require(self, name: str) -> str:
        if (column := self.find([name])) is None:
            raise InputError(f"{self.path}: {unknown('column', name, self.header.values)}")
        return column

    def votes(self, name: str, read: Reader[T]) -> list[list[T]]:
        """For each row, every value that its cell holds: one for each rater."""
        column = self.require(name)
        found = []
        for row in self.rows:
            with within(row.place):
                cells = _listed(row[column]) if column in row else []
                values = (
                    read(Row({column: c}, row.place, row.decimal_marks), column) for c in cells
                )
                found.append([value for value in values if value is not None])
        return found

    def column(self, name: str, read: Reader[T]) -> list[T | None]:
        """For what an image has only one of, such as a score or a prompt."""
        votes = self.votes(name, read)
        for row, own in zip(self.rows, votes, strict=True):
            if len(set(own)) > 1:
                raise InputError(
                    f"{row.place}: this image has several values of `{name}`: {own!r:.80}. If its "
                    "rows are different images, name a column that tells them apart with --id."
                )
        return [own[0] if own else None for own in votes]


def _listed(cell: Any) -> list[Any]:
    """A list, or text such as `[4, 5, 3]` or `4;5;3`."""
    if isinstance(cell, list):
        return [value for item in cell for value in _listed(item)]
    if isinstance(cell, str) and _LIST.fullmatch(cell.strip()):
        items = re.split("[;|]" if re.search("[;|]", cell) else ",", cell.strip(" []"))
        return [item.strip(" '\"") for item in items]
    return [cell]


def _without_images(row: Row) -> Row:
    """A data set from the Hub holds each image as {bytes, path}. Only the path is of use."""
    values = {
        name: cell.get("path") if isinstance(cell, dict) and "bytes" in cell else cell
        for name, cell in row.values.items()
        if not isinstance(cell, bytes)
    }
    return Row(values, row.place, row.decimal_marks)


def text(row: Row, column: str) -> str | None:
    """A cell as a name. 7, 7.0 and "7" are one name."""
    cell: Any = row[column]
    if cell is None or cell != cell:  # NaN is how pandas leaves a cell empty.
        return None
    name = " ".join(normalize("NFC", str(cell)).split())
    return (name[:-2] if name.endswith(".0") and name[:-2].isdigit() else name) or None


def word_or_number(
    row: Row, column: str, words: Mapping[str, float], fits: Callable[[float], bool], expected: str
) -> float | None:
    """The value of one of `words`, or a number that `fits`. `expected` says that to the user."""
    word = folded(normalize("NFKC", str(row[column]))).replace("_", "").removesuffix(".")
    if word in words:
        return words[word]
    try:
        if (number := row.number(column)) is None or fits(number):
            return number
    except InputError:
        row.as_number(row[column])  # An ambiguous number has a better message of its own.
    raise InputError(f"`{column}` is {row[column]!r:.60}. Write {expected}, or leave it empty.")
