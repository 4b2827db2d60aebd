"""The report's part for each verification tool: its tables and plots, over all its runs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from operator import itemgetter
from typing import Any

from provise.core.errors import InputError
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun, address
from provise.reports.section import Section, listed, sentence
from provise.reports.sections.score_tables import cost_section
from provise.reports.table import Cell, CsvRow, Line, Table, records_as_csv
from provise.reports.tool_extras import reported_tool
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
    sections: Sequence[Section]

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
            return row | {"link": address("gallery", **place)}

        rows = {}
        for name, (label, generator) in named_generators(summaries).items():
            number, run = self.runs[label]
            own = (row for row in run.folder.scores() if row["generator"] == generator)
            rows[name] = [linked(row, number, run) for row in own]
        figures, tool = by_generator(summaries), self.tool
        return tool.plots(figures, rows), reported_tool(tool.name).plot_files(figures, rows)

    def files(self) -> Iterator[tuple[str, str]]:
        credit = self.tool.credit or self.tool.about
        for table in filter(None, (section.table for section in self.sections)):
            yield from replace(table, notes=[*table.notes, credit]).files()
        rows = [
            {"run": name} | {key: _flat(value) for key, value in row.items()}
            for name, (_, run) in self.runs.items()
            for row in run.folder.scores()
        ]
        yield f"{self.tool.name}-images.csv", records_as_csv(rows)


def _summaries(runs: Mapping[str, tuple[int, ReportedRun]]) -> dict[str, Figures]:
    return {name: run.summary for name, (_, run) in runs.items()}


def _numbers(heading: str, texts: Sequence[str]) -> list[CsvRow | None]:
    """A tool's table holds text. In CSV, each number of a figure gets a column of its own."""
    figures = [match.groupdict() for match in map(_FIGURE.fullmatch, texts) if match]
    if len(figures) < len(texts):
        return [None] * len(texts)
    unit = " (%)" if any(figure["percent"] for figure in figures) else ""
    parts = {p: end for p, end in _PARTS.items() if not end or any(f[p] for f in figures)}
    return [{heading + end + unit: _number(f[p]) for p, end in parts.items()} for f in figures]


def _section(tool: Tool, table: ToolTable, links: Mapping[str, str]) -> Section:
    """`links` has the address of each generator's images."""
    heading, *rows = table.rows
    rows = rows or [["–"] * len(heading)]
    lines: list[Line] = [{} for _ in rows]
    anyone = next(iter(links.values())) if len(set(links.values())) == 1 else "#gallery"
    for place, (name, *cells) in enumerate(zip_longest(heading, *rows, fillvalue="")):
        texts, is_figure = list(map(str, cells)), place >= table.words
        numbers = _numbers(name, texts) if is_figure else [None] * len(texts)
        for line, row, text, data in zip(lines, rows, texts, numbers, strict=True):
            link = next((links[key] for key in (name, *row[: table.words]) if key in links), anyone)
            line[Cell(name)] = Cell(text, link if is_figure else "", data)
    made = Table(f"{tool.name}-{table.name}", lines, table.notes, table.words)
    return Section(table.title, _finding(made), made)


def _finding(table: Table) -> str:
    """The extremes of its first column that is more than a count."""
    body = [list(line.values()) for line in table.lines]
    names = [", ".join(str(cell.text) for cell in cells[: table.words]) for cells in body]
    for place, heading in list(enumerate(table.headings))[table.words :]:
        found = [
            (float(match["value"]), cells[place], name)
            for cells, name in zip(body, names, strict=True)
            if (match := _FIGURE.fullmatch(str(cells[place].text))) and match["value"]
        ]
        if all(str(cell.text).isdigit() for _, cell, _ in found):
            continue
        low, high = min(found, key=itemgetter(0)), max(found, key=itemgetter(0))
        if low[0] == high[0]:
            value = replace(high[1], text=str(high[1].text).split()[0])  # Intervals may differ.
            return sentence("“{}” is {} for {}.", heading, value, listed(n for *_, n in found))
        words = "“{0}” is highest for {2}, at {1}, and lowest for {4}, at {3}."
        return sentence(words, heading, *high[1:], *low[1:])
    return ""


def _number(text: str | None) -> float | None:
    return None if text is None else float(text) if "." in text else int(text)


def _flat(value: Any) -> Any:
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _page(tool: Tool, numbered: Sequence[tuple[int, ReportedRun]]) -> ToolPage:
    labels = [run.label for _, run in numbered]
    runs = {
        e.label if labels.count(e.label) == 1 else f"{e.label} ({n + 1})": (n, e)
        for n, e in numbered
    }
    try:
        tables = list(tool.tables(_summaries(runs)))
        named = named_generators(_summaries(runs))
    except (KeyError, TypeError, ValueError):
        folders = ", ".join(str(run.folder.path) for _, run in numbered)
        raise InputError(f"a summary is damaged, in {folders}. Run its command again.") from None
    links = {name: runs[label][1].link() for name, (label, _) in named.items()}
    sections = [_section(tool, table, links) for table in tables]
    if paid := [e for _, e in numbered if e.only_measures and e.summary["cost"] != 0]:
        sections.append(cost_section(paid, f"{tool.name}-costs"))
    return ToolPage(tool, runs, sections)


def tool_pages(boards: Sequence[Leaderboard]) -> list[ToolPage]:
    by_tool: dict[str, list[tuple[int, ReportedRun]]] = {}
    for number, run in enumerate(run for board in boards for run in board.runs):
        if (name := run.record.tool) and name not in TOOLS:
            raise InputError(
                f"{run.folder.path} was made by the tool {name!r}. Install its plug-in."
            )
        if name:
            by_tool.setdefault(name, []).append((number, run))
    return [_page(open_tool(name), own) for name, own in by_tool.items()]
