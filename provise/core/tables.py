"""The one reader for tables: CSV, TSV, JSON, JSON Lines, Parquet and workbooks."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from provise.core.errors import InputError, unknown
from provise.core.files import read_bytes
from provise.core.json_records import holds_json, placed_records
from provise.core.paths import caseless
from provise.core.spreadsheets import delimited_records, separator_of, workbook_records

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", *WORKBOOK_SUFFIXES)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_BATCH = 16  # Rows, each of which may hold several photos.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–"}
# By decimal mark. The other mark, a space or an apostrophe may group thousands.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d?\d?([{other}\s'\u2019]\d{{3}})+)(\{mark}\d*)?|\{mark}\d+)(e[-+]?\d+)?",
        re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}


def folded(name: str) -> str:
    """A name without its case, or the difference between spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "_", caseless(name))


@dataclass(frozen=True)
class Row:
    """`place` is for messages: `scores.csv, line 7`. Cells of a spreadsheet are text or None."""

    values: dict[str, Any]
    place: str
    decimal_marks: Callable[[], set[str]] = set
    is_json: bool = False  # Then None was written as null, and is no empty cell.
    sheet_row: int | None = None  # In a workbook.

    def column(self, name: str) -> str | None:
        """The column's own spelling, if there is one of this name."""
        if name in self.values:
            return name
        found = [key for key in self.values if folded(key) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{name!r} may mean {' or '.join(map(repr, found))}. Rename one.")
        return found[0] if found else None

    def __contains__(self, name: str) -> bool:
        return self.column(name) is not None

    def __getitem__(self, name: str) -> Any:
        if (column := self.column(name)) is None:
            raise unknown("column", name, self.values)
        return self.values[column]

    def number(self, name: str) -> float | None:
        """A column's number; None where it is empty, `NA` or NaN."""
        value = self[name]
        if value is None or str(value).strip().lower() in _MISSING:
            return None
        if (number := self.as_number(value)) is None:
            raise InputError(f"`{name}` is {value!r:.60}, which is not a number. Correct it.")
        return number

    def as_number(self, value: object) -> float | None:
        """None if it is no number. The rest of the file must settle what `1,234` means."""
        readings = _readings(str(value))
        if len(set(readings.values())) > 1:
            marks = self.decimal_marks() or ({"."} if "." in str(value) else set())
            readings = {mark: readings[mark] for mark in marks}
            # Among decimal commas, `1.234` may as well be a cell that was left unconverted.
            if len(readings) != 1 or ("." in str(value) and marks == {","}):
                raise InputError(
                    f"{value!r} may have a decimal mark or a thousands mark. Write the file's "
                    "numbers with a decimal point and no thousands mark."
                )
        return next(iter(readings.values()), None)


def _readings(text: str) -> dict[str, float]:
    """What the text means with each decimal mark."""
    text = text.strip().replace("−", "-").replace("\uff0e", ".")  # The point of full-width digits.
    readings = {
        mark: float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))
        for mark, form in _NUMBERS.items()
        if form.fullmatch(text)
    }
    return {mark: number for mark, number in readings.items() if math.isfinite(number)}


def read_table(path: Path, member: str | None = None) -> Iterator[Row]:
    """The format goes by the content. `member` names the list to read in a JSON object."""
    start, separator = read_bytes(path, 4), None
    marks = cache(lambda: _decimal_marks(read_table(path, member), separator))
    if start == b"PAR1" or path.suffix.lower() == ".parquet":
        for number, values in enumerate(_parquet_records(path), 1):
            yield Row(values, f"{path}, row {number}", marks)
    elif start in _WORKBOOK_STARTS:
        for number, values in workbook_records(path):
            yield Row(values, f"{path}, row {number}", marks, sheet_row=number)
    elif start.startswith(b"\x1f\x8b"):
        raise InputError(f"{path} is an archive. Unpack it.")
    elif holds_json(path):
        for place, values in placed_records(path, member):
            yield Row(values, place, marks, is_json=True)
    else:
        separator = separator_of(path)
        for number, values in delimited_records(path, separator):
            yield Row(values, f"{path}, line {number}", marks)


def _decimal_marks(rows: Iterator[Row], separator: str | None) -> set[str]:
    cells = (cell for row in rows for cell in row.values.values())
    texts = {cell for cell in cells if isinstance(cell, str) and _readings(cell)}
    marks = {mark for text in texts if len(found := _readings(text)) == 1 for mark in found}
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    if not marks and separator == ";" and not any("." in text for text in texts):
        return {","}
    return marks


def _parquet_records(path: Path) -> Iterator[dict[str, Any]]:
    from arro3.io import read_parquet

    damaged = f"{path} is not a whole Parquet file. Download it again."
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4, 8))
        if file.read() != b"PAR1":  # Checked here, since arro3 would print a Rust panic.
            raise InputError(damaged)
        try:
            for batch in read_parquet(file, batch_size=_PARQUET_BATCH):
                yield from batch.to_struct_array().to_pylist()
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:  # A panic is no Exception, and its class has no name here.
            raise InputError(f"{damaged} ({error!s:.200})") from None
