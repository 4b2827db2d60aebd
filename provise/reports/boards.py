"""The runs of a report. Only runs on the same data stand in one leaderboard."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.samples import Benchmark
from provise.reports.figures import (
    SHARES,
    Row,
    Summary,
    checked_summary,
    only_measures,
    protocol_notes,
    rows,
    used_marks,
)
from provise.reports.metric_notes import metric_notes
from provise.reports.sides import Side
from provise.reports.system_notes import system_notes
from provise.reviews.kept_audit import latest_audit
from provise.store.records import Result, RunRecord
from provise.store.run_folder import RunFolder


@dataclass(frozen=True)
class ShownRun:
    label: str
    key: str  # Names it in addresses and files, whatever its rank or its display name.
    folder: RunFolder
    record: RunRecord
    summary: Summary

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.folder.benchmark()

    @cached_property
    def results(self) -> list[Result]:
        ids = {sample.question.id for sample in self.benchmark.samples}
        results = list(self.folder.results())
        for result in results:
            if result.id not in ids or result.task not in self.record.tasks:
                raise InputError(
                    f"{self.folder.path} has a result for {result.id!r}, but not that sample. "
                    "Restore the folder, or run its command again."
                )
        return results

    @cached_property
    def metrics(self) -> dict[str, dict[str, str]]:
        """For each task, what each of its metrics means."""
        tasks = self.benchmark.by_task().items()
        return {task: metric_notes(s.target for s in samples) for task, samples in tasks}

    @cached_property
    def side(self) -> Side:
        return Side(self.folder.path)

    @cached_property
    def audit(self) -> dict[str, Any] | None:
        return latest_audit(self.folder.path)

    @property
    def labelled_by(self) -> str:
        """Whose labels its audit rests on."""
        if not (self.audit and (by_model := self.audit["model_labelled"])):
            return "labelled by people" if self.audit and self.audit["n"] else "no random sample"
        if by_model == self.audit["n"]:
            return "model-labelled"
        return f"{by_model} of {self.audit['n']} model-labelled"

    @property
    def spec(self) -> str:
        return _short_spec(self.record)

    @property
    def full_label(self) -> str:
        """For a place that does not give its role: no display name may hide a control."""
        return (
            f"{self.label} (control)" if self.role == "control" and self.record.name else self.label
        )

    @property
    def role(self) -> str:
        if self.record.model.control:
            return "control"
        return "generator" if self.record.answer == "image" else "text model"

    @property
    def is_system(self) -> bool:
        return self.record.system is not None

    @property
    def only_measures(self) -> bool:
        return only_measures(self.summary)

    @cached_property
    def rows(self) -> dict[tuple[str, str], Row]:
        return {(row.kind, row.name): row for row in rows(self.summary)}

    @property
    def overall(self) -> Row:
        return self.rows["overall", "overall"]

    def like(self, row: Row) -> Row:
        """This run's figure for another run's row."""
        blank = Row(row.name, row.kind, floor=row.floor, level=row.level)
        return self.rows.get((row.kind, row.name), blank)

    @property
    def settings(self) -> str:
        """Without the server's address, which is no business of the report's readers."""
        settings = self.record.model.settings.items()
        return ", ".join(f"{key}={value}" for key, value in settings if key != "base_url")

    @property
    def notes(self) -> list[str]:
        summary = self.summary
        notes = [*protocol_notes(summary), *filter(None, [" ".join(system_notes(summary))])]
        if summary["error"]:
            notes.append(f"* {summary['error']} of {summary['results']} ended in an error.")
        return notes


@dataclass(frozen=True)
class Board:
    """Models by their overall score, and then the controls. Systems follow in the same order."""

    runs: tuple[ShownRun, ...]

    @property
    def record(self) -> RunRecord:
        return self.runs[0].record

    @property
    def only_measures(self) -> bool:
        """Then its tool's own tables stand in for a leaderboard."""
        return self.runs[0].only_measures

    def rows(self, *kinds: str) -> list[Row]:
        return [row for kind in kinds for row in self.all_rows if row.kind == kind]

    @property
    def all_rows(self) -> list[Row]:
        return list(self.runs[0].rows.values())

    def lines(self, rows: Sequence[Row]) -> list[list[Row]]:
        """For each of these figures, every run's row."""
        return [[run.like(row) for run in self.runs] for row in rows]

    @property
    def models(self) -> list[ShownRun]:
        return [run for run in self.runs if run.role != "control"]

    @property
    def groups(self) -> list[list[ShownRun]]:
        """Single attempts, and then systems. Each group is ranked by itself."""
        return [list(runs) for _, runs in groupby(self.runs, lambda run: run.is_system)]

    def rank(self, run: ShownRun) -> int | None:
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


def _short_spec(record: RunRecord) -> str:
    """Without the folders above a path, which are no business of the report's readers."""
    return re.sub(r"^(folder|replies):.*[/\\](?=.)", r"\1:", record.model.spec)


def _keys(folders: Sequence[RunFolder], records: Sequence[RunRecord]) -> list[str]:
    """From what was run, and from where it lies only if the same was run twice."""

    def key(record: RunRecord, *place: str) -> str:
        protocols = {name: task.digest for name, task in record.tasks.items()}
        system = [record.system.label] if record.system else []
        identity = digest(
            [record.model.model_dump(), record.data_digest, protocols, *system, *place]
        )
        words = re.findall(r"[a-z0-9]+", _short_spec(record).lower()[-40:])
        return "-".join([*words, identity[:6]])

    plain = list(map(key, records))
    return [
        own if plain.count(own) == 1 else key(record, str(folder.path.resolve()))
        for own, folder, record in zip(plain, folders, records, strict=True)
    ]


def _name(record: RunRecord) -> str:
    """No display name may hide a system."""
    name = record.name or _short_spec(record)
    return f"{name} ({record.system.label})" if record.system else name


def _labels(folders: Sequence[RunFolder], records: Sequence[RunRecord]) -> list[str]:
    """A model's name, and its folder's too where two runs on the same data have one name."""
    drawn = {(_name(each), each.data_digest) for each in records if each.answer == "image"}
    names = [
        f"{_name(each)} (text)"
        if each.answer == "text" and (_name(each), each.data_digest) in drawn
        else _name(each)
        for each in records
    ]
    keys = [(name, record.data_digest) for name, record in zip(names, records, strict=True)]
    labels, seen = [], Counter[tuple[str, str]]()
    for key, folder in zip(keys, folders, strict=True):
        label = key[0] if keys.count(key) == 1 else f"{key[0]} ({folder.path.resolve().name})"
        seen[label, key[1]] += 1
        labels.append(label if (count := seen[label, key[1]]) == 1 else f"{label} {count}")
    return labels


def load_boards(paths: Sequence[Path]) -> list[Board]:
    if not paths:
        raise InputError("name at least one finished run.")
    folders = list({path.resolve(): RunFolder(path) for path in paths}.values())
    records = [folder.record() for folder in folders]
    by_data: dict[str, list[ShownRun]] = {}
    labels, keys = _labels(folders, records), _keys(folders, records)
    for label, key, folder, record in zip(labels, keys, folders, records, strict=True):
        run = ShownRun(label, key, folder, record, checked_summary(folder))
        by_data.setdefault(record.data_digest, []).append(run)

    def order(run: ShownRun) -> tuple[bool, bool, bool, float]:
        score = run.overall.score
        return run.is_system, run.role == "control", score is None, -(score or 0)

    boards = (Board(tuple(sorted(runs, key=order))) for runs in by_data.values())
    return sorted(boards, key=lambda board: board.only_measures)
