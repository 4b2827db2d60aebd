"""CSV, TSV and workbooks as people save them: any common separator, and perhaps a title on top."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from provise.core.errors import InputError
from provise.core.text_files import MAX_LINE, read_lines

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

log = logging.getLogger(__name__)
_Rows = Iterator[tuple[int, list[str]]]
Records = Iterator[tuple[int, dict[str, str | None]]]
Shown = dict[tuple[str, int, int], str]  # By sheet, row and column.
MAX_CELLS = 10_000_000  # Each takes about 32 bytes, even if it is empty.
_SEPARATORS = [",", "\t", ";", "|"]
_BLANK: tuple[list[str], ...] = ([], ["```"])  # The second ends a table copied from a chat.
_ROWS_STUDIED = 60
_CHARACTERS_STUDIED = 20_000
# What a cell of data may share with the one below, and a column's name seldom does: a digit, a
# suffix or a sentence's end, or several words.
_SIGNS_OF_DATA = (r"\d", r"[.?]", r"^[a-z]+ | .* ")


def separator_of(path: Path) -> str:
    import clevercsv

    top = "".join(islice(read_lines(path), _ROWS_STUDIED))
    if declared := re.match(r'"?sep=(.)"?\n', top, re.IGNORECASE):
        return declared[1]
    # CleverCSV is slow on base64, and refuses a NUL.
    sample = re.sub(r"[\w+/]{100,}|\0", "x", top)[:_CHARACTERS_STUDIED]
    dialect = clevercsv.Detector().detect(sample, _SEPARATORS)
    # It finds none in one column, and at times among cells of prose.
    return (dialect and dialect.delimiter) or max(_SEPARATORS, key=sample.count)


def delimited_records(path: Path, separator: str) -> Records:
    """Each row with its first line's number. Cells stay text, and an empty one is None."""
    named = "a comma" if separator == "," else repr(separator)
    fix = f"Put quotes around any cell that holds {named}."
    return _records(_delimited_rows(path, separator), f"{path}, line", fix)


def _delimited_rows(path: Path, separator: str) -> _Rows:
    csv.field_size_limit(MAX_LINE)
    lines, number = read_lines(path), 1
    while line := next(lines, ""):
        lines, ahead = tee(lines)  # A quoted cell may run on over several lines.
        reader = csv.reader(
            chain([line], ahead), delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            row, lines, taken = next(reader), ahead, reader.line_num
        except csv.Error as error:
            if separator != "\t":
                raise InputError(
                    f"{path}, line {number}: the row cannot be read ({error}). Close each quote, "
                    "and double any quote within a cell."
                ) from None
            row, taken = line.split("\t"), 1  # Most programs write TSV with no quoting at all.
        if number > 1 or not re.fullmatch(r'"?sep=."?\n', line, re.IGNORECASE):
            yield number, row
        number += taken


def workbook_records(path: Path) -> Records:
    """From the first visible sheet that holds a table, with its cells as CSV would have them."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    percentages = _percentages(path)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    except CalamineError as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error!s:.200}). Save it again with no "
            "password, or if it is an archive, unpack it."
        ) from None
    filled = [sheet for sheet in sheets if sheet.height > 1]
    tables = [sheet for sheet in filled if sheet.width > 1] or filled
    for other in tables[1:]:
        if _columns(tables[0], path) & _columns(other, path):
            raise InputError(
                f"{path} has records in the sheets {tables[0].name!r} and {other.name!r}. Copy "
                "them into one sheet; or, to read only one, hide the other."
            )
        log.warning("Of the sheets of %s, only %r is read.", path, tables[0].name)
    return _sheet_records(tables[0], path, percentages) if tables else iter(())


def _percentages(path: Path) -> Shown:
    """The cells of an .xlsx file that show a number as a percentage. It also refuses a sheet that
    is too large, before room is made for every cell of it."""
    from openpyxl import load_workbook

    shown: Shown = {}
    # Any other sort of workbook, or a damaged one, is left to the reader proper.
    with suppress(BadZipFile, KeyError, OSError, SyntaxError), path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True):
            if (sheet.max_row or 0) * (sheet.max_column or 0) > MAX_CELLS:
                raise InputError(
                    f"{path}: the sheet {sheet.title!r} spans {sheet.calculate_dimension()}, which "
                    f"is over {MAX_CELLS:,} cells. Delete any stray cell, or save it as CSV."
                )
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                is_number = isinstance(cell.value, int | float)
                if is_number and (percent := re.search(r"(?:0|\.(0+))%", cell.number_format)):
                    digits = len(percent[1] or "")
                    shown[sheet.title, cell.row, cell.column] = f"{cell.value:.{digits}%}"
    return shown


def _sheet_records(sheet: "CalamineSheet", path: Path, shown: Shown) -> Records:
    def text(cell: object, row: int, column: int) -> str:
        plain = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
        return shown.get((sheet.name, row, column), plain)

    rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
    texts = ([text(cell, n, m) for m, cell in enumerate(row, 1)] for n, row in rows)
    return _records(enumerate(texts, 1), f"{path}, row", "Give each column a name.")


def _columns(sheet: "CalamineSheet", path: Path) -> set[str]:
    """Empty for a sheet of notes, which has no header."""
    with suppress(InputError):
        for _, record in _sheet_records(sheet, path, {}):
            return {name.casefold() for name in record if not name.startswith("column ")}
    return set()


def computed_cells(path: Path) -> set[tuple[int, int]]:
    """The row, from 1, and the column, from 0, of each formula and error in an .xlsx file."""
    from openpyxl import load_workbook

    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return set()
    with closing(load_workbook(path, read_only=True)) as book:
        cells = (cell for sheet in book for row in sheet.iter_rows() for cell in row)
        return {(cell.row, cell.column - 1) for cell in cells if cell.data_type in ("f", "e")}


def _records(rows: _Rows, place: str, fix: str) -> Records:
    rows = ((number, row) for number, row in rows if _cells(row) not in _BLANK)
    if not (top := list(islice(rows, _ROWS_STUDIED))):
        return
    at = _header_index([row for _, row in top])
    titles = _cells(top[at][1])
    header = [cell or f"column {number}" for number, cell in enumerate(titles, 1)]
    for name, count in Counter(header).items():
        if count > 1:
            raise InputError(
                f"{place} {top[at][0]}: {count} columns are called {name!r:.60}. Rename one."
            )
    for number, row in chain(top[at + 1 :], rows):
        if len(cells := _cells(row)) > len(header):
            raise InputError(
                f"{place} {number}: it has {len(cells)} cells, and the header {len(header)}. {fix}"
            )
        if cells != titles:  # Files that were joined repeat their header.
            given = {name: cell or None for name, cell in zip(header, cells, strict=False)}
            yield number, dict.fromkeys(header) | given


def _cells(row: Iterable[str]) -> list[str]:
    """Less the empty ones at the end."""
    cells = [cell.strip().lstrip("\ufeff") for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _header_index(top: list[list[str]]) -> int:
    """The first row that is as wide as most: a title stops short of that."""
    rows = list(map(_cells, top))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    usual = max(widths, key=widths.__getitem__, default=1)
    wide = (n for n, c in enumerate(rows) if len(c) >= usual and 2 * sum(map(bool, c)) >= len(c))
    at = next(wide, 0)
    # So does a header whose rows hold bare separators. But that wide row is then like the next,
    # and a spreadsheet would have padded a title with empty cells.
    for n, row in enumerate(top[:at]):
        if len(row) > 1 and row[-1].strip() and not row[0].startswith("#"):
            below = rows[min(at + 1, len(rows) - 1)]
            pairs = zip(rows[at][: len(row) - 1], below, strict=False)
            if any(re.search(s, a) and re.search(s, b) for a, b in pairs for s in _SIGNS_OF_DATA):
                return n
    return at
