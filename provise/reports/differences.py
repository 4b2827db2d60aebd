"""A leaderboard's runs compared in pairs, as tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from provise.engine.summary import scored_tasks
from provise.reports.compare import compared_figures, tested_pairs
from provise.reports.formats import difference_cells
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.table_formats import Cell, Export, Tables, table_of
from provise.reports.tables import rounded

MOST_COMPARED = 8  # That is 28 pairs, which fill a page.
_METHOD = "A − B is in points, on the samples that both runs answered, and p is from a paired test."
_HEADING = (
    *("model_a", "model_b", "figure", "name", "a", "b", "difference", "low", "high"),
    *("p_value", "p_value_holm", "test", "pairs", "left_out"),
)


@dataclass(frozen=True)
class RunPair:
    a: ReportedRun
    b: ReportedRun
    found: Mapping[str, Any]  # As `provise compare` gives it.

    @property
    def title(self) -> str:
        return f"{self.a.label} against {self.b.label}, by task"

    def numbers(self) -> Iterator[list[Cell]]:
        for kind, name, own in compared_figures(self.found):
            scores = own["a"], own["b"], own["difference"], *(own["interval"] or (None, None))
            rest = (own.get(key) for key in _HEADING[-5:])
            yield [self.a.full_label, self.b.full_label, kind, name, *map(rounded, scores), *rest]

    def table(self, name: str) -> Export:
        # Holm's p of the overall score is over the pairs, and here that column is over the tasks.
        rows = [
            {"task": label} | difference_cells(own) | ({} if kind == "task" else {"p (Holm)": ""})
            for kind, label, own in compared_figures(self.found)
        ]
        notes = [
            f"A is {self.a.full_label}, and B is {self.b.full_label}.",
            f"{_METHOD} Holm's p allows for testing every task.",
            *self.found["warnings"],
        ]
        totals = range(len(self.found["tasks"]) + 1, len(rows) + 1)
        return Export(name, table_of(rows), [list(_HEADING), *self.numbers()], notes, totals=totals)


def differences(board: Leaderboard, suffix: str) -> Tables | None:
    """Between the best models, or with the controls too where there is at most one model."""
    runs = board.models if len(board.models) > 1 else board.runs
    if len(runs) < 2 or not scored_tasks(board.record):
        return None
    best = runs[:MOST_COMPARED]
    found = tested_pairs(best)
    pairs = [RunPair(a, b, own) for (a, b), own in zip(combinations(best, 2), found, strict=True)]
    if len(pairs) == 1:
        return Tables("Differences", pairs[0].table(f"compare{suffix}"))
    rows = [
        {"model A": p.a.full_label, "model B": p.b.full_label}
        | difference_cells(p.found["overall"])
        for p in pairs
    ]
    notes = [f"Overall scores. {_METHOD} Holm's p allows for testing all {len(pairs)} pairs."]
    if any(pair.found["warnings"] for pair in pairs):
        notes.append("Some pairs differ in their protocols or leave samples out: see their tables.")
    if len(runs) > len(best):
        notes.append(f"These are the first {len(best)} of {len(runs)} runs.")
    numbers = [list[Cell](_HEADING), *(line for pair in pairs for line in pair.numbers())]
    return Tables(
        "Differences",
        Export(f"compare{suffix}", table_of(rows), numbers, notes, words=2),
        {pair.title: pair.table(f"compare-{pair.a.key}-vs-{pair.b.key}") for pair in pairs},
    )
