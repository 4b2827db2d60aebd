"""What the terminal shows before and after a run."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from shlex import quote
from typing import Any

from provise.cli.display import console, print_table, say, show_samples, show_table
from provise.reports.formats import dollars, number, span
from provise.reports.run_table import heading, indented, score_table, tool_tables
from provise.reports.score_rows import (
    ERRORS,
    MARKS,
    NEAR_FLOOR,
    Summary,
    only_measures,
    protocol_notes,
    rows,
    used_marks,
)
from provise.reports.system_notes import system_notes
from provise.store.run_folder import RunFolder

_MOST_NOTES = 3  # The report has the rest.
_NOTABLE = 10  # Percent. A smaller share of the replies does not earn one of those lines.
_ROOM_FOR_PROTOCOLS = 110  # Columns.


def show_run(summary: Summary, folder: Path) -> None:
    """The table, the few notes that matter most for this run, and the next command."""
    if only_measures(summary):
        say(f"\n{heading(summary)}", "bold")
    else:  # The notes below explain its marks.
        scores = score_table(summary, protocols=console().width >= _ROOM_FOR_PROTOCOLS)
        show_table(replace(scores, notes=()))
    for shown in tool_tables(summary):
        show_table(shown)
    _show_changes(summary.get("changed", ()))
    notes = list(_notes(summary, folder))
    for note in notes[:_MOST_NOTES]:
        say(note)
    more = " and more notes" if notes[_MOST_NOTES:] else ""
    say(f"To see each answer{more}: provise report {quote(str(folder))}", "bold")


def _notes(summary: Summary, folder: Path) -> Iterator[str]:
    """The most important come first."""
    if not summary["complete"]:
        yield (
            f"{ERRORS} Incomplete: {summary['error']} of {summary['results']} ended in an error "
            "and are left out of the scores. Run the same command again to retry them."
        )
    if "changed" in summary:
        yield f"{len(summary['changed'])} of {summary['results']} readings changed."
    system = list(system_notes(summary))[1:]  # The heading has said that it is a system.
    yield from system[:2]
    yield from protocol_notes(summary)
    if only_measures(summary):
        return
    if 100 * summary["no_answer"] >= _NOTABLE * summary["results"]:
        unread = (r.reason for r in RunFolder(folder).results() if r.outcome == "no_answer")
        ((reason, count),) = Counter(unread).most_common(1)
        yield (
            f"{summary['no_answer']} of {summary['results']} replies had no readable answer. "
            f"The commonest reason ({count}): {reason}"
        )
    if summary.get("right_by_luck"):
        yield luck_note(summary, "This run")
    if NEAR_FLOOR in used_marks(rows(summary)):
        yield f"{NEAR_FLOOR} {MARKS[NEAR_FLOOR]}."
    if (share := summary.get("registered_share")) is not None and 100 - share >= _NOTABLE:
        yield (
            f"Only {number(share)}% of the drawings could be aligned with their source image, so "
            "positions in the others are less exact."
        )
    if "tool" not in summary:
        yield from _coded(summary.get("state_share"))
    yield from system[2:]


def luck_note(summary: Summary, who: str) -> str:
    return (
        f"{who} gave {summary['right_by_luck']} right answers by luck, with its marks in the wrong "
        f"places. Without them it scores {number(summary['faithful_score'])} (its faithful score)."
    )


def _coded(state_share: float | None) -> Iterator[str]:
    if state_share is not None and state_share < 100:
        yield (
            f"{number(state_share)}% of the questions are answered by drawing the spatial state, "
            "and the rest by a code, such as marking a choice."
        )


def _show_changes(changes: Sequence[Mapping[str, Any]]) -> None:
    def reading(side: Mapping[str, Any]) -> str:
        return f"{side['outcome']} ({json.dumps(side['prediction']):.40})"

    listed = [
        (change["id"], str(change["repeat"]), reading(change["before"]), reading(change["after"]))
        for change in changes
    ]
    show_samples("Changed readings", ["id", "repeat", "before", "after"], listed)


def show_runs(summaries: Mapping[str, Summary]) -> None:
    """Runs of one benchmark, side by side."""
    table, totals, used = [["task", "floor", *summaries]], list[int](), set[str]()
    for place, alike in enumerate(zip(*map(rows, summaries.values()), strict=True), 1):
        figures = [f"{number(row.score)}{row.marks:1}" for row in alike]
        table.append([indented(alike[0]), number(alike[0].floor), *figures])
        if alike[0].kind != "task":
            totals.append(place)
        used.update(*(row.marks for row in alike))
    spans = (span(summary["overall_interval"], 0) for summary in summaries.values())
    print_table([*table, ["  95% interval", "", *spans]], totals=totals)
    say(" ".join(f"{mark} {meaning}." for mark, meaning in MARKS.items() if mark in used))


def show_estimate(estimate: Mapping[str, Any]) -> None:
    for name, task in estimate["tasks"].items():
        say(f"{name}: {task['requests']} requests ({task['reason']})", "bold")
        for part in task["route"] or [task]:
            count = f", for {part['samples']} of the questions" if task["route"] else ""
            say(f"  Example prompt of {part['protocol']}{count}:")
            say(textwrap.indent(part["prompt"] or "", "    ") + "\n")
    _show_groups(estimate["groups"])
    for name, fault in estimate["unusable"].items():
        say(f"Sample {name} will not be asked: {fault}")
    for note in _coded(estimate["state_share"]):
        say(note)
    stored = f", of which {estimate['cached']} have a stored reply" if estimate["cached"] else ""
    say(f"{estimate['requests']} requests to {estimate['model']}{stored}.")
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
    say(f"To use another protocol for a group: --route {groups[0]['group']}=PROTOCOL\n")
