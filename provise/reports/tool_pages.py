"""The report's part for each verification tool: its tables and plots, over all its runs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from provise.core.errors import InputError
from provise.reports.formats import dollars
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.table_formats import Export, Table, as_csv
from provise.reports.tables import costs
from provise.reports.tool_extras import ReportedTool
from provise.verification.figures import Figures, Row, ToolTable, by_generator, named_generators
from provise.verification.tool import TOOLS, Tool, open_tool

_NUMBER = r"[+-]?\d+(?:\.\d+)?"
# As `verification.figures.cell` writes one, or a mean ± its deviation; or a dash, for none.
_FIGURE = re.compile(
    rf"–?|\$?(?P<value>{_NUMBER})(?P<percent>%)?"
    rf"(?: \((?P<low>{_NUMBER})%? to (?P<high>{_NUMBER})%?\)| ± (?P<sd>{_NUMBER}))?"
)
_PARTS = {"value": "", "low": " low", "high": " high", "sd": " sd"}


@dataclass(frozen=True)
class ToolPage:
    tool: Tool
    runs: dict[str, tuple[int, ReportedRun]]  # By name: its number in the gallery, and itself.
    tables: Sequence[ToolTable]

    @property
    def notes(self) -> list[str]:
        """Those that no leaderboard shows."""
        alone = ((name, e) for name, (_, e) in self.runs.items() if e.only_measures)
        return [f"{name}: {note}" for name, run in alone for note in run.notes]

    def plots(self, gallery: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
        """Its HTML for the page, and each plot's SVG by the stem of its files."""
        summaries = _summaries(self.runs)
        cards = ((r["run"], gallery["samples"][r["sample"]]) for r in gallery["results"])
        variants = {(run, card["id"]): card.get("variant", "") for run, card in cards}

        def linked(row: Row, number: int, run: ReportedRun) -> Row:
            place = {"sample": row["id"], "variant": variants[number, row["id"]], "from": run.key}
            place["repeat"] = row["repeat"] or ""
            return row | {"link": f"#gallery?{urlencode({k: v for k, v in place.items() if v})}"}

        rows = {}
        for name, (label, generator) in named_generators(summaries).items():
            number, run = self.runs[label]
            own = (row for row in run.folder.scores() if _named(row["generator"], run) == generator)
            rows[name] = [linked(row, number, run) for row in own]
        figures, tool = by_generator(summaries), self.tool
        files = tool.plot_files(figures, rows) if isinstance(tool, ReportedTool) else {}
        return tool.plots(figures, rows), files

    def files(self) -> Iterator[tuple[str, str]]:
        for table in self.tables:
            cells: Table = [list(row) for row in table.rows]
            name, notes = f"{self.tool.name}-{table.name}", [*table.notes, self.tool.about]
            yield from Export(name, cells, _with_numbers(table), notes, table.words).files()
        rows = [{"run": n} | row for n, (_, e) in self.runs.items() for row in e.folder.scores()]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        lines = ([_cell(row.get(name)) for name in columns] for row in rows)
        yield f"{self.tool.name}-images.csv", as_csv([list(columns), *lines])


def _named(generator: str, run: ReportedRun) -> str:
    return run.label if run.record.name and generator == run.record.model.spec else generator


def _summaries(runs: Mapping[str, tuple[int, ReportedRun]]) -> dict[str, Figures]:
    """With a run's display name in place of its generator's spec."""

    def renamed(run: ReportedRun) -> Figures:
        generators = run.summary["generators"].items()
        return {**run.summary, "generators": {_named(name, run): own for name, own in generators}}

    return {name: renamed(run) for name, (_, run) in runs.items()}


def _with_numbers(table: ToolTable) -> Table:
    """A tool's table holds text. Here each number in a figure has a column of its own."""
    columns: Table = []
    for place, (heading, *cells) in enumerate(zip_longest(*table.rows, fillvalue="")):
        found = [_FIGURE.fullmatch(str(cell)) for cell in cells]
        figures = [match.groupdict() for match in found if match]
        if place < table.words or len(figures) < len(cells):
            columns.append([heading, *cells])
            continue
        unit = " (%)" if any(figure["percent"] for figure in figures) else ""
        for part, suffix in _PARTS.items():
            if not suffix or any(figure[part] for figure in figures):
                numbers = (_number(figure[part]) for figure in figures)
                columns.append([f"{heading}{suffix}{unit}", *numbers])
    return [list(row) for row in zip(*columns, strict=True)]


def _number(text: str | None) -> float | None:
    return None if text is None else float(text) if "." in text else int(text)


def _cell(value: Any) -> Any:
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _page(tool: Tool, numbered: Sequence[tuple[int, ReportedRun]]) -> ToolPage:
    labels = [run.label for _, run in numbered]
    runs = {
        e.label if labels.count(e.label) == 1 else f"{e.label} ({n + 1})": (n, e)
        for n, e in numbered
    }
    try:
        tables = list(tool.tables(_summaries(runs)))
    except (KeyError, TypeError, ValueError):
        folders = ", ".join(str(run.folder.path) for _, run in numbered)
        raise InputError(f"a summary is damaged, in {folders}. Run its command again.") from None
    if paid := [e for _, e in numbered if e.only_measures and e.summary["cost"] != 0]:
        rows = [["–" if c is None else str(c) for c in row] for row in costs(paid, dollars)]
        tables.append(ToolTable("costs", "Cost and latency", rows, words=2))
    return ToolPage(tool, runs, tables)


def tool_pages(boards: Sequence[Leaderboard]) -> list[ToolPage]:
    by_tool: dict[str, list[tuple[int, ReportedRun]]] = {}
    for number, run in enumerate(run for board in boards for run in board.runs):
        if (name := run.record.tool) and name not in TOOLS:
            raise InputError(f"{run.folder.path} is of the tool {name!r}. Install its plug-in.")
        if name:
            by_tool.setdefault(name, []).append((number, run))
    return [_page(open_tool(name), own) for name, own in by_tool.items()]
