"""The runs of a report. Only runs on the same data stand in one leaderboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from provise.engine.summary import scored_tasks
from provise.reports.compare import RunPair, tested_pairs
from provise.reports.reported_run import ReportedRun, load_runs
from provise.reports.score_rows import ScoreRow
from provise.store.records import RunRecord

MOST_COMPARED = 8  # That is 28 pairs, which fill a page.


@dataclass(frozen=True)
class Leaderboard:
    """Models by their overall score, and then the controls. Systems follow in the same order."""

    runs: tuple[ReportedRun, ...]
    suffix: str  # What sets the files of a second leaderboard apart from those of the first.
    fields: Sequence[str] = ()  # Those of `--by`.

    @property
    def record(self) -> RunRecord:
        return self.runs[0].record

    def rows(self, *kinds: str) -> list[ScoreRow]:
        return [row for kind in kinds for row in self.runs[0].rows.values() if row.kind == kind]

    @property
    def models(self) -> list[ReportedRun]:
        """With any people, but no controls."""
        return [run for run in self.runs if run.role != "control"]

    @property
    def contenders(self) -> list[ReportedRun]:
        """Those among which one is called the best: models' single attempts, if there are any."""
        runs = [run for run in self.models if run.role != "person"] or self.models or self.runs
        return [run for run in runs if run.is_system == runs[0].is_system]

    def rank(self, run: ReportedRun) -> int | None:
        """Systems are ranked by themselves. Controls and people have no rank."""
        ranked = [r for r in self.models if r.role != "person" and r.is_system == run.is_system]
        if run not in ranked or (own := run.overall.score) is None:
            return None
        return 1 + sum((other.overall.score or 0) > own for other in ranked)

    @property
    def to_compare(self) -> Sequence[ReportedRun]:
        """The models, or with the controls too where there is at most one model."""
        return self.models if len(self.models) > 1 else self.runs

    @cached_property
    def pairs(self) -> list[RunPair]:
        """Of the best of those."""
        runs = self.to_compare[:MOST_COMPARED] if scored_tasks(self.record) else ()
        return tested_pairs(runs, combined=False)


def load_leaderboards(paths: Sequence[Path]) -> list[Leaderboard]:
    """Those that hold only a tool's measurements come last."""

    def order(run: ReportedRun) -> tuple[bool, bool, bool, float, int]:
        score, lucky = run.overall.score, run.summary.get("right_by_luck", 0)
        return run.is_system, run.role == "control", score is None, -(score or 0), lucky

    by_data: dict[str, list[ReportedRun]] = {}
    for run in load_runs(list({path.resolve(): path for path in paths}.values())):
        by_data.setdefault(run.record.data_digest, []).append(run)
    groups = sorted(by_data.values(), key=lambda runs: runs[0].only_measures)
    return [
        Leaderboard(tuple(sorted(runs, key=order)), f"-{number}" if number > 1 else "")
        for number, runs in enumerate(groups, 1)
    ]
