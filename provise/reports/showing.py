"""Where showing and telling differ: each run that draws, against each that writes."""

from collections.abc import Iterator
from itertools import product

from provise.engine.summary import scored_tasks
from provise.reports.compare import add_combined, compared_figures, tested_pair
from provise.reports.differences import RunPair
from provise.reports.formats import COMBINED_NOTES, combined_cells
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.table_formats import Cell, Export, Tables, table_of
from provise.reports.tables import rounded, with_ends

_MOST_OF_A_SIDE = 3  # That is nine pairs.
_NAMES = ("showing", "telling")
_WITH_INTERVALS = {
    "union": "union",
    "showing_rescues": "a_rescues_b",
    "telling_rescues": "b_rescues_a",
    "routed": "routed",
}
_HEADING = (
    *("model_showing", "model_telling", "figure", "name", "showing", "telling"),
    *(name + end for name in _WITH_INTERVALS for end in ("", "_low", "_high")),
    *("union_by_chance", "p_value", "p_value_holm", "pairs", "left_out"),
)


def _numbers(pair: RunPair) -> Iterator[list[Cell]]:
    for kind, name, own in compared_figures(pair.found):
        yield [
            *(pair.a.full_label, pair.b.full_label, kind, name, *map(rounded, own["scores"])),
            *(end for key in _WITH_INTERVALS.values() for end in with_ends(own, key)),
            rounded(own["union_by_chance"]),
            *(own.get(key) for key in _HEADING[-4:]),
        ]


def _by_task(pair: RunPair, name: str) -> Export:
    figures = compared_figures(pair.found)
    rows = [{"task": label} | combined_cells(own, _NAMES) for _, label, own in figures]
    notes = [f"Showing is {pair.a.full_label}, and telling is {pair.b.full_label}."]
    if "control" in (pair.a.role, pair.b.role):
        notes.append("A control is no model, so this says nothing of what models can do.")
    if left_out := pair.found["overall"]["left_out"]:
        notes.append(f"Samples left out, for an error on either side: {left_out}.")
    totals = range(len(pair.found["tasks"]) + 1, len(rows) + 1)
    numbers = [list[Cell](_HEADING), *_numbers(pair)]
    return Export(name, table_of(rows), numbers, [*notes, *COMBINED_NOTES], totals=totals)


def _best(board: Leaderboard, answer: str) -> list[ReportedRun]:
    """Of single attempts. Controls stand in only where no model answers in this way."""
    runs = [run for run in board.runs if run.record.answer == answer and not run.is_system]
    return ([run for run in runs if run.role != "control"] or runs)[:_MOST_OF_A_SIDE]


def showing_and_telling(board: Leaderboard, suffix: str) -> Tables | None:
    """The leaders of the two sides come first."""
    sides = list(product(_best(board, "image"), _best(board, "text")))
    if not sides or not scored_tasks(board.record):
        return None
    first, *others = (RunPair(a, b, add_combined(tested_pair(a, b), a, b)) for a, b in sides)
    return Tables(
        "Showing and telling",
        _by_task(first, f"showing{suffix}"),
        {pair.title: _by_task(pair, f"showing-{pair.a.key}-vs-{pair.b.key}") for pair in others},
    )
