"""CSV and TSV as spreadsheets save them: any common separator, and perhaps a title on top."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from provise.core.errors import InputError
from provise.core.files import MAX_LINE, read_lines

_SEPARATORS = "\t;,|"  # On a tie the earlier wins, since commas also stand in words and numbers.
_LINES_STUDIED = 60


def delimited_records(path: Path) -> Iterator[tuple[int, dict[str, str | None]]]:
    """Each row with its first line's number. Cells stay text, and an empty one is None."""
    csv.field_size_limit(MAX_LINE)
    lines = read_lines(path)
    top = list(islice(lines, _LINES_STUDIED))
    if top and (declared := re.fullmatch(r'"?sep=(.)"?\n', top[0], re.IGNORECASE)):
        separator, top[0] = declared[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(top, candidate))
    width = _usual_width(_studied(top, separator))
    header: list[str] = []
    for line, cells in _rows(chain(top, lines), separator, path):
        if not header:
            if len(cells) >= width and 2 * sum(map(bool, cells)) >= len(cells):
                header, titles = _header(cells, f"{path}, line {line}"), cells
        elif len(cells) > len(header):
            raise InputError(
                f"{path}, line {line}: it has {len(cells)} cells, and the header {len(header)}. "
                f"Put quotes around any cell that holds {separator!r}."
            )
        elif cells != titles:  # Files that were joined repeat their header.
            given = {name: cell or None for name, cell in zip(header, cells, strict=False)}
            yield line, dict.fromkeys(header) | given


def _rows(lines: Iterable[str], separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, less the empty cells at their ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip().lstrip("\ufeff") for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: the row cannot be read ({error}). Close each quote, and double "
            "any quote within a cell."
        ) from None


def _studied(top: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(top, delimiter=separator, skipinitialspace=True))
    return [row for row in rows if "".join(row).strip()]


def _regularity(top: list[str], separator: str) -> int:
    """How many lines lie in rows that the separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    for row in _studied(top, separator):
        if len(row) > 1:
            widths[len(row)] += 1 + "".join(row).strip().count("\n")
    return max(widths.values(), default=0)


def _usual_width(rows: list[list[str]]) -> int:
    """How far most rows are filled. A title stops short of that, and the header does not."""
    ends = Counter(max(n for n, cell in enumerate(row, 1) if cell.strip()) for row in rows)
    titles_aside = [end for end in ends if end > 1]
    return max(titles_aside, key=lambda end: ends[end], default=1)


def _header(cells: list[str], place: str) -> list[str]:
    names = [cell or f"column {number}" for number, cell in enumerate(cells, 1)]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{place}: {count} columns are called {name!r:.60}. Rename one.")
    return names
