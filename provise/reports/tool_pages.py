"""The report's part for each verification tool: its tables, and VTL's maps, over all its runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from provise.core.errors import InputError
from provise.reports.boards import Board, ShownRun
from provise.reports.formats import dollars
from provise.reports.tables import Table, as_csv, as_latex, as_markdown, costs
from provise.verifiers.sheets import Sheet, named_generators
from provise.verifiers.tools import TOOLS, Tool


@dataclass(frozen=True)
class Dot:
    """An image on the map. `link` finds it in the gallery."""

    x: float
    y: float
    collapsed: bool
    link: dict[str, Any]


@dataclass(frozen=True)
class Habits:
    """One generator's map and heat map."""

    name: str
    figures: Mapping[str, Any]
    dots: Sequence[Dot]


@dataclass(frozen=True)
class ToolPage:
    name: str
    tool: Tool
    runs: dict[str, tuple[int, ShownRun]]  # By name: its number in the gallery, and itself.
    sheets: Sequence[Sheet]

    @property
    def notes(self) -> list[str]:
        """Those that no leaderboard shows."""
        alone = ((name, e) for name, (_, e) in self.runs.items() if e.only_measures)
        return [f"{name}: {note}" for name, run in alone for note in run.notes]

    def habits(self, gallery: Mapping[str, Any]) -> Iterator[Habits]:
        """VTL's alone."""
        summaries = {name: run.summary for name, (_, run) in self.runs.items()}
        cards = ((r["run"], gallery["samples"][r["sample"]]) for r in gallery["results"])
        nth = {(run, card["id"]): card.get("nth") for run, card in cards}
        for name, (label, generator) in named_generators(summaries).items():
            number, run = self.runs[label]
            dots = []
            for row in run.folder.scores():
                if row["generator"] == generator and row["basin"]:
                    link = {
                        "sample": row["id"],
                        "nth": nth[number, row["id"]] or "",
                        "from": number,
                    }
                    collapsed = row["collapse"] in ("hard", "soft")
                    dots.append(Dot(row["delta_x"], row["void_ratio"], collapsed, link))
            yield Habits(name, summaries[label]["generators"][generator], dots)

    def files(self) -> Iterator[tuple[str, str]]:
        for sheet in self.sheets:
            table: Table = [list(row) for row in sheet.rows]
            notes = [*sheet.notes, self.tool.about]
            yield f"{self.name}-{sheet.name}.csv", as_csv(table)
            yield f"{self.name}-{sheet.name}.md", as_markdown(table, notes)
            yield f"{self.name}-{sheet.name}.tex", as_latex(table, notes)
        rows = [{"run": n} | row for n, (_, e) in self.runs.items() for row in e.folder.scores()]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        cells = ([_cell(row.get(name)) for name in columns] for row in rows)
        yield f"{self.name}-images.csv", as_csv([list(columns), *cells])


def _cell(value: Any) -> Any:
    return " ".join(value) if isinstance(value, list) else value


def _page(name: str, numbered: Sequence[tuple[int, ShownRun]]) -> ToolPage:
    labels = [run.label for _, run in numbered]
    runs = {
        e.label if labels.count(e.label) == 1 else f"{e.label} ({n + 1})": (n, e)
        for n, e in numbered
    }
    try:
        sheets = list(TOOLS[name].sheets({run: e.summary for run, (_, e) in runs.items()}))
    except (KeyError, TypeError, ValueError):
        folders = ", ".join(str(run.folder.path) for _, run in numbered)
        raise InputError(f"a summary is damaged, in {folders}. Run its command again.") from None
    if paid := [e for _, e in numbered if e.only_measures and e.summary["cost"] != 0]:
        rows = [["–" if c is None else str(c) for c in row] for row in costs(paid, dollars)]
        sheets.append(Sheet("costs", "Cost and latency", rows, words=2))
    return ToolPage(name, TOOLS[name], runs, sheets)


def tool_pages(boards: Sequence[Board]) -> list[ToolPage]:
    numbered = list(enumerate(run for board in boards for run in board.runs))
    by_tool = {name: [(n, e) for n, e in numbered if e.record.tool == name] for name in TOOLS}
    return [_page(name, own) for name, own in by_tool.items() if own]
