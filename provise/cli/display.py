"""Tables for people. Text from a benchmark or a model is never taken as markup."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from provise.cli.output import printable

Summary = Mapping[str, Any]
_COUNTED = ("correct", "incorrect", "no_answer", "refused", "unscored", "error")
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


def _figure(score: float | None, errors: int) -> str:
    return ("–" if score is None else f"{score:.1f}") + ("*" if errors else "")


def _dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{2 if amount >= 1 or not amount else 4}f}"


def _rows(summary: Summary) -> Iterator[tuple[str, list[str], float | None, bool]]:
    """Each level, then its tasks; then the tasks with no level; then the whole."""
    tasks = summary["tasks"]
    for level in (*summary["levels"], None):
        members = [
            name
            for name, task in tasks.items()
            if task["level"] == level or (level is None and task["level"] not in summary["levels"])
        ]
        if level:
            yield level, members, summary["levels"][level], True
        for name in members:
            yield f"  {name}" if level else name, [name], tasks[name]["score"], False
    yield "overall", list(tasks), summary["overall"], True


def show_run(summary: Summary) -> None:
    tasks = summary["tasks"]
    counted = [name for name in _COUNTED if summary[name] or name in _COUNTED[:3]]
    table = new_table(
        ["task", "protocol"], ["score", *(name.replace("_", " ") for name in counted)]
    )
    for title, members, score, is_total in _rows(summary):
        counts = {name: sum(tasks[task][name] for task in members) for name in _COUNTED}
        table.add_row(
            printable(title),
            "" if is_total else tasks[members[0]]["protocol"],
            _figure(score, counts["error"]),
            *(str(counts[name]) for name in counted),
            style="bold" if is_total else None,
        )
    control = " (a control, not a model)" if summary["control"] else ""
    say(f"\n{summary['model']}{control} on {summary['benchmark']}", "bold")
    console().print(table)
    for note in _notes(summary):
        say(note)


def _protocol_notes(summary: Summary) -> Iterator[str]:
    if judged := [name for name, task in summary["tasks"].items() if task["judge"]]:
        yield f"Read by the judge {summary['judge']}: {', '.join(judged)}."
    for generation in dict.fromkeys(task["generation"] for task in summary["tasks"].values()):
        if generation:
            names = [n for n, task in summary["tasks"].items() if task["generation"] == generation]
            yield f"Built protocols, {generation}: {', '.join(names)}."
    for name, task in summary["tasks"].items():
        if task["hints_from_truth"]:
            yield f"{name}: {', '.join(task['hints_from_truth'])} was taken from the truth."
        for change in task["corrections"]:
            yield (
                f"{name}: {change['name']} has been corrected since the protocol was frozen "
                f"(version {change['frozen_version']}, now {change['version']})."
            )


def _notes(summary: Summary) -> Iterator[str]:
    yield from _protocol_notes(summary)
    if summary["median_latency"] is not None:
        yield (
            f"These replies cost: {_dollars(summary['cost'])}. Paid in this folder: "
            f"{_dollars(summary['spent'])}. Median latency: {summary['median_latency']:.1f} s."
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
    """Runs of one benchmark, side by side."""
    table = new_table(["task"], list(summaries))
    for rows in zip(*map(_rows, summaries.values()), strict=True):
        title, members, _, is_total = rows[0]
        errors = [sum(s["tasks"][task]["error"] for task in members) for s in summaries.values()]
        figures = [_figure(row[2], count) for row, count in zip(rows, errors, strict=True)]
        table.add_row(printable(title), *figures, style="bold" if is_total else None)
    console().print(table)


def show_estimate(estimate: Mapping[str, Any]) -> None:
    for name, task in estimate["tasks"].items():
        say(
            f"{name}: {task['requests']} requests, by {task['protocol']} ({task['reason']})", "bold"
        )
        say(textwrap.indent(task["prompt"], "    ") + "\n")
    say(f"{estimate['requests']} requests to {estimate['model']}; {estimate['cached']} need none.")
    if estimate["judge_requests"]:
        say(f"Up to {estimate['judge_requests']} requests to the judge {estimate['judge']}.")
    if estimate["estimated_cost"] is None:
        say("Estimated cost: unknown. Give a model's price as a setting: PROVIDER:NAME,price=USD.")
    else:
        typical, worst = _dollars(estimate["estimated_cost"]), _dollars(estimate["worst_case_cost"])
        say(f"Estimated cost: {typical}, and {worst} at worst.")
    say("Nothing was sent.")


def show_reading(reading: Mapping[str, Any]) -> None:
    if reading["steps"]:
        table = new_table(["step", "component", "found", "picture"])
        for step in reading["steps"]:
            table.add_row(*(printable(value or "") for value in step.values()))
        console().print(table)
    if reading["outcome"] == "no_answer":
        say(f"no_answer: {reading['reason']}", "bold")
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
