"""Tables for people. Text from a benchmark or a model is never taken as markup."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from provise.cli.output import printable
from provise.reports.formats import dollars, number, span
from provise.reports.score_rows import (
    MARKS,
    NEAR_FLOOR,
    ScoreRow,
    Summary,
    only_measures,
    protocol_notes,
    rows,
)
from provise.reports.system_notes import system_notes
from provise.verification.figures import ToolTable
from provise.verification.tool import open_tool

_COUNTED = ("correct", "incorrect", "no_answer", "refused", "unscored", "error")
_WRONG = {
    "incorrect": "read as a wrong answer",
    "no_answer": "with no readable answer",
    "refused": "refused",
}
_PIPED_WIDTH = 120


def console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def say(text: str = "", style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def new_table(words: Sequence[str], figures: Sequence[str] = ()) -> Table:
    columns = [Column(name, overflow="fold") for name in words]
    columns += [Column(name, justify="right", no_wrap=True) for name in figures]
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def _figure(row: ScoreRow) -> str:
    return number(row.score) + row.marks


def _title(row: ScoreRow) -> str:
    return printable(f"  {row.name}" if row.kind == "task" and row.level else row.name)


def _style(row: ScoreRow) -> str | None:
    return None if row.kind == "task" else "bold"


def show_run(summary: Summary) -> None:
    control = " (a control, not a model)" if summary["control"] else ""
    named = f"{summary['name']}: " if summary.get("name") else ""
    say(f"\n{named}{summary['model']}{control} on {summary['benchmark']}", "bold")
    if not only_measures(summary):
        _show_scores(summary)
    if "tool" in summary:
        for shown in open_tool(summary["tool"]).tables({summary["model"]: summary}):
            _show_tool_table(shown)
        say(f"\n{summary['about']}")
    for note in _notes(summary):
        say(note)


def _show_tool_table(shown: ToolTable) -> None:
    heading, *body = ([printable(cell) for cell in row] for row in shown.rows)
    # In a narrow terminal, an interval goes under its figure.
    gap, words = "\n" if console().width < _PIPED_WIDTH else " ", shown.words
    table = new_table(heading[:words], [name.replace(" ", gap) for name in heading[words:]])
    for row in body:
        table.add_row(*row[:words], *(re.sub(r" (?=[(±])", gap, cell) for cell in row[words:]))
    say(f"\n{shown.title}", "bold")
    console().print(table)
    for note in shown.notes:
        say(note)


def _show_scores(summary: Summary) -> None:
    tasks = summary["tasks"]
    counted = [name for name in _COUNTED if summary[name] or name in _COUNTED[:3]]
    words, figures = ["task", "protocol"], ["score", "95% interval", "floor"]
    if any(task["shows"] == "mixed" for task in tasks.values()):
        figures.append("% drawn")
    if "tool" in summary:  # It has no floor, and its tasks' long names need the room.
        words, figures = words[:1], figures[:2]
    table = new_table(words, [*figures, *(name.replace("_", " ") for name in counted)])
    for row in rows(summary):
        cells = {
            "task": _title(row),
            "protocol": printable(tasks[row.name]["protocol"]) if row.kind == "task" else "",
            "score": _figure(row),
            "95% interval": span(row.interval),
            "floor": number(row.floor),
            "% drawn": number(tasks[row.name].get("state_share")) if row.kind == "task" else "",
        }
        table.add_row(
            *(cells[name] for name in (*words, *figures)),
            *(str(sum(tasks[task][name] for task in row.tasks)) for name in counted),
            style=_style(row),
        )
    console().print(table)


def _shares(state: float) -> str:
    return f"Drawn as a spatial state: {number(state)}%. Only coded: {number(100 - state)}%."


def _notes(summary: Summary) -> Iterator[str]:
    if near := [row.name for row in rows(summary) if NEAR_FLOOR in row.marks]:
        yield f"{NEAR_FLOOR} {MARKS[NEAR_FLOOR]}: {', '.join(near)}."
    if (shares := summary["wrong_shares"]) and not only_measures(summary):
        parts = (f"{shares[outcome]:.0f}% {words}" for outcome, words in _WRONG.items())
        yield f"Of {summary['wrong']} wrong: {', '.join(parts)}."
    if (share := summary.get("registered_share")) is not None and share < 100:
        yield (
            f"{number(share)}% of the drawings were registered to their source. The rest were "
            "redrawn too freely, and were read by the best frame that could be had."
        )
    if summary.get("state_share") is not None and "tool" not in summary:
        yield _shares(summary["state_share"])
    yield from protocol_notes(summary)
    yield from system_notes(summary)
    if summary["median_latency"] is not None:
        yield (
            f"These replies cost: {dollars(summary['cost'])}. Paid in this folder: "
            f"{dollars(summary['spent'])}. Median latency: {summary['median_latency']:.1f} s."
        )
    if "changed" in summary:
        yield f"{len(summary['changed'])} of {summary['results']} readings changed."
    for change in summary.get("changed", ()):
        before, after = (
            f"{side['outcome']} ({json.dumps(side['prediction']):.40})"
            for side in (change["before"], change["after"])
        )
        yield f"  {change['id']}, repeat {change['repeat']}: {before} → {after}"
    if not summary["complete"]:
        yield (
            f"* Incomplete: {summary['error']} of {summary['results']} ended in an error and are "
            "left out of these scores. The same command tries them again."
        )


def show_runs(summaries: Mapping[str, Summary]) -> None:
    """Runs of one benchmark, side by side, each score with its 95% interval."""
    table, used = new_table(["task"], ["floor", *summaries]), set[str]()
    for alike in zip(*map(rows, summaries.values()), strict=True):
        figures = [f"{number(row.score)}{row.marks:1}{span(row.interval, 0):>7}" for row in alike]
        table.add_row(_title(alike[0]), number(alike[0].floor), *figures, style=_style(alike[0]))
        used.update(*(row.marks for row in alike))
    console().print(table)
    say("Each score has its 95% interval beside it.")
    for mark in filter(used.__contains__, MARKS):
        say(f"{mark} {MARKS[mark]}.")


def show_estimate(estimate: Mapping[str, Any]) -> None:
    for name, task in estimate["tasks"].items():
        say(
            f"{name}: {task['requests']} requests, by {task['protocol']} ({task['reason']})", "bold"
        )
        for part in task["route"] or [task]:
            if task["route"]:
                say(f"  {part['samples']} by {part['protocol']}, which shows a {part['shows']}:")
            say(textwrap.indent(part["prompt"] or "", "    ") + "\n")
    _show_groups(estimate["groups"])
    for name, fault in estimate["unusable"].items():
        say(f"Sample {name} will not be asked: {fault}")
    if estimate["state_share"] is not None:
        say(_shares(estimate["state_share"]))
    say(f"{estimate['requests']} requests to {estimate['model']}; {estimate['cached']} need none.")
    if estimate["later_requests"]:
        say(f"Up to {estimate['later_requests']} more in later rounds, counted in the worst case.")
    if estimate["planner_requests"]:
        say(f"Up to {estimate['planner_requests']} requests to the planner.")
    if estimate["judge_requests"]:
        say(f"Up to {estimate['judge_requests']} requests to the judge {estimate['judge']}.")
    if estimate["estimated_cost"] is None:
        say("Estimated cost: unknown. Give a model's price as a setting: PROVIDER:NAME,price=USD.")
    else:
        typical, worst = dollars(estimate["estimated_cost"]), dollars(estimate["worst_case_cost"])
        say(f"Estimated cost: {typical}, and {worst} at worst.")
    say(
        f"Only the agent {agent} was asked."
        if (agent := estimate["agent"])
        else "Nothing was sent."
    )


def _show_groups(groups: Sequence[Mapping[str, Any]]) -> None:
    if not groups:
        return
    say("How the questions were understood, and what will be drawn:", "bold")
    for group in groups:
        template = " ".join(group["template"].split())
        say(
            f'{group["group"]} {group["samples"]:>4} × {group["task"]}: "{template}" → '
            f"{group['understood']} → {group['protocol']} "
            f"({group['shows']}, by {group['routed_by']})"
        )
    say(f"To send a group elsewhere: --route {groups[0]['group']}=PROTOCOL\n")


def show_reading(reading: Mapping[str, Any]) -> None:
    if reading["steps"]:
        table = new_table(["step", "component", "found", "picture"])
        for step in reading["steps"]:
            table.add_row(*(printable(value or "") for value in step.values()))
        console().print(table)
    if reading["reason"]:
        say(f"{reading['outcome']}: {reading['reason']}", "bold")
    else:
        say(f"Read: {json.dumps(reading['prediction']):.600}", "bold")


def show_list(entries: Sequence[Mapping[str, Any]]) -> None:
    table = new_table(["name", "description"])
    table.leading = 1
    for entry in entries:
        lines = [entry["description"]]
        if "output" in entry:
            inputs = ", ".join(f"{name}: {kind}" for name, kind in entry["inputs"].items())
            lines.append(f"({inputs}) → {entry['output']}")
        facts = {
            "Reads": [entry["answer"]] if "answer" in entry else [],
            "Default for": entry.get("tasks"),
            "Hints": entry.get("hints"),
            "Settings": [
                name if param.get("default") is None else f"{name}={param['default']}"
                for name, param in entry.get("params", {}).items()
            ],
        }
        lines.append(" ".join(f"{name}: {', '.join(f)}." for name, f in facts.items() if f))
        table.add_row(entry["name"], "\n".join(filter(None, lines)).strip())
    console().print(table)
