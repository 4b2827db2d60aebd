"""The report's part for each verification tool: its tables and plots, over all its runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from provise.core.errors import InputError
from provise.reports.boards import Board, ShownRun
from provise.reports.formats import dollars
from provise.reports.tables import Table, as_csv, as_latex, as_markdown, costs
from provise.verification.figures import Row, ToolTable, by_generator, named_generators
from provise.verification.tool import TOOLS, Tool, open_tool


@dataclass(frozen=True)
class ToolPage:
    tool: Tool
    runs: dict[str, tuple[int, ShownRun]]  # By name: its number in the gallery, and itself.
    tables: Sequence[ToolTable]

    @property
    def notes(self) -> list[str]:
        """Those that no leaderboard shows."""
        alone = ((name, e) for name, (_, e) in self.runs.items() if e.only_measures)
        return [f"{name}: {note}" for name, run in alone for note in run.notes]

    def plots(self, gallery: Mapping[str, Any]) -> str:
        summaries = {name: run.summary for name, (_, run) in self.runs.items()}
        cards = ((r["run"], gallery["samples"][r["sample"]]) for r in gallery["results"])
        nth = {(run, card["id"]): card.get("nth", "") for run, card in cards}

        def linked(row: Row, number: int) -> Row:
            place = {"sample": row["id"], "nth": nth[number, row["id"]], "from": number}
            return row | {"link": f"#gallery?{urlencode(place)}"}

        rows = {}
        for name, (label, generator) in named_generators(summaries).items():
            number, run = self.runs[label]
            own = (row for row in run.folder.scores() if row["generator"] == generator)
            rows[name] = [linked(row, number) for row in own]
        return self.tool.plots(by_generator(summaries), rows)

    def files(self) -> Iterator[tuple[str, str]]:
        for table in self.tables:
            cells: Table = [list(row) for row in table.rows]
            notes = [*table.notes, self.tool.about]
            yield f"{self.tool.name}-{table.name}.csv", as_csv(cells)
            yield f"{self.tool.name}-{table.name}.md", as_markdown(cells, notes)
            yield f"{self.tool.name}-{table.name}.tex", as_latex(cells, notes)
        rows = [{"run": n} | row for n, (_, e) in self.runs.items() for row in e.folder.scores()]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        lines = ([_cell(row.get(name)) for name in columns] for row in rows)
        yield f"{self.tool.name}-images.csv", as_csv([list(columns), *lines])


def _cell(value: Any) -> Any:
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _page(tool: Tool, numbered: Sequence[tuple[int, ShownRun]]) -> ToolPage:
    labels = [run.label for _, run in numbered]
    runs = {
        e.label if labels.count(e.label) == 1 else f"{e.label} ({n + 1})": (n, e)
        for n, e in numbered
    }
    try:
        tables = list(tool.tables({run: e.summary for run, (_, e) in runs.items()}))
    except (KeyError, TypeError, ValueError):
        folders = ", ".join(str(run.folder.path) for _, run in numbered)
        raise InputError(f"a summary is damaged, in {folders}. Run its command again.") from None
    if paid := [e for _, e in numbered if e.only_measures and e.summary["cost"] != 0]:
        rows = [["–" if c is None else str(c) for c in row] for row in costs(paid, dollars)]
        tables.append(ToolTable("costs", "Cost and latency", rows, words=2))
    return ToolPage(tool, runs, tables)


def tool_pages(boards: Sequence[Board]) -> list[ToolPage]:
    by_tool: dict[str, list[tuple[int, ShownRun]]] = {}
    for number, run in enumerate(run for board in boards for run in board.runs):
        if (name := run.record.tool) and name not in TOOLS:
            raise InputError(f"{run.folder.path} is of the tool {name!r}. Install its plug-in.")
        if name:
            by_tool.setdefault(name, []).append((number, run))
    return [_page(open_tool(name), own) for name, own in by_tool.items()]
