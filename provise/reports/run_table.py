"""One run's tables, for a notebook and for `print`."""

from collections.abc import Iterator
from pathlib import Path

from provise.reports.formats import dollars, number, span
from provise.reports.rendering import render
from provise.reports.score_rows import (
    OUTCOMES,
    ScoreRow,
    Summary,
    only_measures,
    protocol_notes,
    rows,
    used_marks,
)
from provise.reports.system_notes import system_notes
from provise.verification.figures import ToolTable
from provise.verification.tool import open_tool

_ALWAYS_COUNTED = ("correct", "incorrect", "no_answer")


def heading(summary: Summary) -> str:
    words = f"{summary['name']}: " if summary.get("name") else ""
    words += f"{summary['model']}{' (a control, not a model)' * summary['control']}"
    words += f" on {summary['benchmark']}"
    if system := summary.get("system"):
        words += f", as a system ({system['label']})"
    if summary["median_latency"] is not None:
        words += f"; cost: {dollars(summary['cost'])}"
        if summary["spent"] not in (None, summary["cost"]):
            words += f" ({dollars(summary['spent'])} paid in this run)"
    return words


def indented(row: ScoreRow) -> str:
    return f"  {row.name}" if row.kind == "task" and row.level else row.name


def score_table(summary: Summary, *, protocols: bool = False) -> ToolTable:
    tasks, shown = summary["tasks"], list(rows(summary))
    words, figures = ["task"], ["score", "95% interval"]
    if "tool" not in summary:  # A tool has no floor, and its tasks' long names need the room.
        words += ["protocol"] * protocols
        figures += ["floor"] + ["% drawn"] * any(t["shows"] == "mixed" for t in tasks.values())
    counted = [name for name in OUTCOMES if summary[name] or name in _ALWAYS_COUNTED]
    table = [[*words, *figures, *(name.replace("_", " ") for name in counted)]]
    for row in shown:
        task = tasks[row.name] if row.kind == "task" else {}
        cells = {
            "task": indented(row),
            "protocol": task.get("protocol", ""),
            "score": number(row.score) + row.marks,
            "95% interval": span(row.interval),
            "floor": number(row.floor),
            "% drawn": number(task.get("state_share")) if task else "",
        }
        counts = (str(row.counts[name]) for name in counted)
        table.append([*(cells[name] for name in (*words, *figures)), *counts])
    marks = [f"{mark} {meaning}." for mark, meaning in used_marks(shown).items()]
    totals = [place for place, row in enumerate(shown, 1) if row.kind != "task"]
    return ToolTable("scores", heading(summary), table, marks, len(words), totals)


def tool_tables(summary: Summary) -> list[ToolTable]:
    tool = summary.get("tool")
    return list(open_tool(tool).tables({summary["model"]: summary})) if tool else []


def _tables(summary: Summary) -> list[ToolTable]:
    return ([] if only_measures(summary) else [score_table(summary)]) + tool_tables(summary)


def _notes(summary: Summary) -> Iterator[str]:
    yield from (*protocol_notes(summary), *system_notes(summary))
    for cause in summary["error_causes"]:
        yield f"{cause['count']} ended in an error, first {cause['first_id']}: {cause['reason']}"
    if "tool" in summary:
        yield summary["about"]


def as_html(summary: Summary) -> str:
    template = Path(__file__).with_name("run_table.html")
    return render(template, tables=_tables(summary), notes=list(_notes(summary)))


def as_text(summary: Summary) -> str:
    lines = []
    for table in _tables(summary):
        widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
        lines += [table.title, ""]
        for row in table.rows:
            cells = (
                cell.ljust(widths[n]) if n < table.words else cell.rjust(widths[n])
                for n, cell in enumerate(row)
            )
            lines.append("  ".join(cells))
        lines += ["", *table.notes]
    return "\n".join([*lines, *_notes(summary)]).rstrip()
