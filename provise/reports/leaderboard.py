"""The runs of a report. Only runs on the same data stand in one leaderboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from provise.reports.reported_run import ReportedRun, load_runs
from provise.reports.score_rows import (
    SHARES,
    ScoreRow,
    used_marks,
)
from provise.store.records import RunRecord


@dataclass(frozen=True)
class Leaderboard:
    """Models by their overall score, and then the controls. Systems follow in the same order."""

    runs: tuple[ReportedRun, ...]

    @property
    def record(self) -> RunRecord:
        return self.runs[0].record

    @property
    def only_measures(self) -> bool:
        """Then its tool's own tables stand in for a leaderboard."""
        return self.runs[0].only_measures

    def rows(self, *kinds: str) -> list[ScoreRow]:
        return [row for kind in kinds for row in self.all_rows if row.kind == kind]

    @property
    def all_rows(self) -> list[ScoreRow]:
        return list(self.runs[0].rows.values())

    def lines(self, rows: Sequence[ScoreRow]) -> list[list[ScoreRow]]:
        """For each of these figures, every run's row."""
        return [[run.like(row) for run in self.runs] for row in rows]

    @property
    def models(self) -> list[ReportedRun]:
        return [run for run in self.runs if run.role != "control"]

    @property
    def groups(self) -> list[list[ReportedRun]]:
        """Single attempts, and then systems. Each group is ranked by itself."""
        return [list(runs) for _, runs in groupby(self.runs, lambda run: run.is_system)]

    def rank(self, run: ReportedRun) -> int | None:
        if run.role == "control" or (own := run.overall.score) is None:
            return None
        rivals = (other for other in self.models if other.is_system == run.is_system)
        return 1 + sum((other.overall.score or 0) > own for other in rivals)

    @property
    def marks(self) -> dict[str, str]:
        return used_marks(row for run in self.runs for row in run.rows.values())

    @property
    def shares(self) -> dict[str, str]:
        """Those of `SHARES` that any of its runs has."""
        known = {
            key for run in self.runs for key, own in run.overall.shares.items() if own is not None
        }
        return {key: words for key, (words, _) in SHARES.items() if key in known}

    @property
    def notes(self) -> dict[str, list[str]]:
        """Each note, with the runs that it is about."""
        notes: dict[str, list[str]] = {}
        for run in self.runs:
            for note in run.notes:
                notes.setdefault(note, []).append(run.label)
        return notes

    @property
    def mixed_protocols(self) -> list[str]:
        """The tasks that the runs which draw did not all ask and read in the same way."""
        drawn = [e.record.tasks for e in self.runs if e.record.answer == "image"]
        return [name for name in self.record.tasks if len({t[name].digest for t in drawn}) > 1]


def load_leaderboards(paths: Sequence[Path]) -> list[Leaderboard]:
    by_data: dict[str, list[ReportedRun]] = {}
    for run in load_runs(list({path.resolve(): path for path in paths}.values())):
        by_data.setdefault(run.record.data_digest, []).append(run)

    def order(run: ReportedRun) -> tuple[bool, bool, bool, float]:
        score = run.overall.score
        return run.is_system, run.role == "control", score is None, -(score or 0)

    boards = (Leaderboard(tuple(sorted(runs, key=order))) for runs in by_data.values())
    return sorted(boards, key=lambda board: board.only_measures)
