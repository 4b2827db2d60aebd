"""The parts of the tables that `provise agree` prints."""

from collections.abc import Iterator, Mapping, Sequence

from provise.verification.figures import Figures, ToolTable

RATERS = "one rater against the others"


def fixed(value: float | None, places: int) -> str:
    return "–" if value is None else f"{value:.{places}f}"


def bounded(figures: Figures, name: str, places: int) -> str:
    if figures[name] is None:
        return "–"
    low, high = (fixed(end, places) for end in figures[f"{name}_interval"])
    return f"{fixed(figures[name], places)} [{low}, {high}]"


def table_of(
    title: str, words: int, rows: Sequence[Mapping[str, object]], note: str = ""
) -> ToolTable:
    """Its first `words` columns are text. `missing` shows only if anything is."""
    names = [name for name in rows[0] if name != "missing" or any(row[name] for row in rows)]
    cells = [[str(row[name]) for name in names] for row in rows]
    return ToolTable("agreement", title, [names, *cells], [note] if note else [], words)


def lines(result: Figures, split: str) -> Iterator[tuple[dict[str, str], Figures]]:
    """Overall and then each part of the split, with the scorers next to each other."""
    for part in (None, *result[split]):
        for number, (name, figures) in enumerate(result["scorers"].items()):
            title = {"": "" if number else part or "overall"} if result[split] else {}
            yield title | {"scorer": name}, figures if part is None else figures[split][part]
