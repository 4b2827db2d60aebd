"""One run's tables, for a notebook and for `print`."""

from collections.abc import Iterator
from pathlib import Path

from provise.reports.formats import number, span
from provise.reports.rendering import render
from provise.reports.score_rows import (
    OUTCOMES,
    Summary,
    only_measures,
    protocol_notes,
    rows,
    used_marks,
)
from provise.reports.system_notes import system_notes
from provise.verification.figures import ToolTable
from provise.verification.tool import open_tool


def _tables(summary: Summary) -> Iterator[ToolTable]:
    if not only_measures(summary):
        shown, counted = list(rows(summary)), [name for name in OUTCOMES if summary[name]]
        table = [
            ["task", "score", "95% interval", "floor", *(n.replace("_", " ") for n in counted)]
        ]
        for row in shown:
            figures = number(row.score) + row.marks, span(row.interval), number(row.floor)
            name = f"  {row.name}" if row.kind == "task" and row.level else row.name
            table.append([name, *figures, *(str(row.counts[key]) for key in counted)])
        control = " (a control, not a model)" if summary["control"] else ""
        title = f"{summary.get('name') or summary['model']}{control} on {summary['benchmark']}"
        marks = [f"{mark} {meaning}." for mark, meaning in used_marks(shown).items()]
        yield ToolTable("scores", title, table, marks)
    if "tool" in summary:
        yield from open_tool(summary["tool"]).tables({summary["model"]: summary})


def _notes(summary: Summary) -> Iterator[str]:
    yield from (*protocol_notes(summary), *system_notes(summary))
    for cause in summary["error_causes"]:
        yield f"{cause['count']} ended in an error, first {cause['first_id']}: {cause['reason']}"
    if "tool" in summary:
        yield summary["about"]


def as_html(summary: Summary) -> str:
    template = Path(__file__).with_name("run_table.html")
    return render(template, tables=list(_tables(summary)), notes=list(_notes(summary)))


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
