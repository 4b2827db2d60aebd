"""A table is made once. The page, Markdown, LaTeX and CSV are all written from its cells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from provise.reports.formats import number, span, with_span
from provise.reports.reported_run import ReportedRun
from provise.reports.score_rows import OUTCOMES, SHARES, ScoreRow, used_marks
from provise.reports.table_formats import Grid, as_csv, as_latex, as_markdown

CsvRow = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Cell:
    """What people read, and the address of the samples behind it. It also fits in a sentence."""

    text: str | int
    link: str = ""
    data: CsvRow | None = None  # Its columns in the CSV file. By default, `text` under its heading.
    below: str = ""  # Small print under it, on the page only.
    total: bool = False  # In a line's first cell: the line sums up others.
    run: ReportedRun | None = None  # The page shows this run's name, or with `row` its score.
    row: ScoreRow | None = None

    def __html__(self) -> Markup:
        if not self.link:
            return escape(self.text)
        return Markup('<a href="{}">{}</a>').format(self.link, self.text)


Line = dict[str | Cell, Cell]  # By the headings of the columns.


@dataclass(frozen=True)
class Table:
    name: str  # The stem of its files.
    lines: Sequence[Line]
    notes: Sequence[str] = ()
    words: int = 1  # How many columns, from the left, hold words and not figures.
    data: Sequence[CsvRow] | None = None  # For a CSV file that goes into more detail than the page.

    @property
    def headings(self) -> list[Cell]:
        return [name if isinstance(name, Cell) else Cell(name) for name in self.lines[0]]

    @property
    def scores(self) -> list[Cell]:
        return [cell for line in self.lines for cell in line.values() if cell.row]

    @property
    def marks(self) -> dict[str, str]:
        return used_marks(cell.row for cell in self.scores if cell.row)

    def records(self) -> Sequence[CsvRow]:
        """The lines of its CSV file. A table of scores has one for each score."""
        if self.data is not None:
            return self.data
        if self.scores:
            return [cell.data for cell in self.scores if cell.data]
        records = [dict[str, Any]() for _ in self.lines]
        for record, line in zip(records, self.lines, strict=True):
            for heading, cell in zip(self.headings, line.values(), strict=True):
                record.update({str(heading.text): cell.text} if cell.data is None else cell.data)
        return records

    def files(self) -> Iterator[tuple[str, str]]:
        body = [list(line.values()) for line in self.lines]
        text: Grid = [[cell.text for cell in cells] for cells in (self.headings, *body)]
        notes = [*self.notes, *(f"{mark} {meaning}." for mark, meaning in self.marks.items())]
        totals = [place for place, cells in enumerate(body, 1) if cells[0].total]
        yield f"{self.name}.csv", records_as_csv(self.records())
        yield f"{self.name}.md", as_markdown(text, notes)
        yield f"{self.name}.tex", as_latex(text, notes, self.words, totals)


def records_as_csv(records: Sequence[CsvRow]) -> str:
    columns = list(dict.fromkeys(name for record in records for name in record))
    return as_csv([list(columns), *([record.get(name) for name in columns] for record in records)])


def rounded(value: float | None, places: int = 4) -> float | None:
    return None if value is None else round(value, places)


def ends(interval: Sequence[float] | None, prefix: str = "", places: int = 4) -> CsvRow:
    low, high = (rounded(end, places) for end in interval or (None, None))
    return {f"{prefix}low": low, f"{prefix}high": high}


def figure_cell(figures: Mapping[str, Any], key: str, link: str, column: str = "") -> Cell:
    """`figures[key]`, with the interval that stands beside it. `column` renames it in CSV."""
    column = column or key
    data = {column: rounded(figures[key])}
    if f"{key}_interval" in figures:
        data |= ends(figures[f"{key}_interval"], f"{column}_")
    return Cell(with_span(figures, key), link, data)


def name_cell(run: ReportedRun, text: str = "", below: str = "") -> Cell:
    data = {"model": run.label, "kind": run.role}
    return Cell(text or f"{run.label} ({run.role})", run.link(), data, below, run=run)


def score_cell(run: ReportedRun, row: ScoreRow, link: str = "", field: str = "") -> Cell:
    """Give a `link` for a row that is no task, level or overall score."""
    data = {
        "model": run.label,
        "kind": run.role,
        "figure": field or row.kind,
        "name": row.name,
        "score": rounded(row.score),
        **ends(row.interval),
        "floor": rounded(row.floor),
        **{outcome: row.counts[outcome] for outcome in OUTCOMES},
        "notes": ". ".join(used_marks([row]).values()),
        **{key: rounded(row.shares.get(key)) for key in SHARES},
        "prompt_check": row.prompt_check,
    }
    text = number(row.score) + row.marks + (f" ({span(row.interval)})" if row.interval else "")
    return Cell(text, link or run.link(**{row.kind: row.name}), data, run=run, row=row)
