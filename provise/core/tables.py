"""The one reader for tables: CSV, TSV, JSON, JSON Lines and Parquet, a row at a time."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from provise.core.delimited import delimited_records
from provise.core.errors import InputError, unknown
from provise.core.files import open_text, read_bytes
from provise.core.json_records import json_lines, json_records

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")
_BATCH_BYTES = 4_000_000
_BATCH_ROWS = 64  # Parquet's sizes are after encoding, so repeated images look small.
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
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


@dataclass(frozen=True)
class Row:
    """`place` is for messages: `scores.csv, line 7`. Cells of CSV and TSV are text or None."""

    values: dict[str, Any]
    place: str
    decimal_marks: Callable[[], set[str]] = set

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
    text = text.strip().replace("−", "-")
    readings = {
        mark: float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))
        for mark, form in _NUMBERS.items()
        if form.fullmatch(text)
    }
    return {mark: number for mark, number in readings.items() if math.isfinite(number)}


def read_table(path: Path, member: str | None = None) -> Iterator[Row]:
    """The format goes by the content. `member` names the list to read in a JSON object."""

    @cache
    def decimal_marks() -> set[str]:
        cells = (cell for _, row in _records(path, member)[1] for cell in row.values())
        readings = (_readings(cell) for cell in cells if isinstance(cell, str))
        return {mark for reading in readings if len(reading) == 1 for mark in reading}

    unit, records = _records(path, member)
    for number, values in records:
        yield Row(values, f"{path}, {unit} {number}", decimal_marks)


def _records(path: Path, member: str | None) -> tuple[str, Iterator[tuple[int, dict[str, Any]]]]:
    start, suffix = read_bytes(path, 4), path.suffix.lower()
    if start == b"PAR1" or suffix == ".parquet":
        return "row", enumerate(_parquet_records(path), 1)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or start.startswith(b"\x1f\x8b"):
        raise InputError(f"{path} is a workbook or an archive. Save it as CSV, or unpack it.")
    with open_text(path) as text:
        opening = text.read(4096)
    if suffix in (".jsonl", ".ndjson") and re.match(r"\s*\{.*\S", opening):
        return "line", json_lines(path)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', opening):
        return "line", json_records(path, member)
    return "line", delimited_records(path)


def _parquet_records(path: Path) -> Iterator[dict[str, Any]]:
    import pyarrow
    from pyarrow import parquet

    try:
        # With a buffer, a row group is read a page at a time, and not whole.
        with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                fitting = _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)
                size = min(max(fitting, 1), _BATCH_ROWS)
                for batch in file.iter_batches(size, [index], use_threads=False):
                    yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{path} is not a whole Parquet file ({error!s:.200}). Download it again."
        ) from None
