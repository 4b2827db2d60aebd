"""A finished run, as reports and comparisons see it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import urlencode

from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.samples import Benchmark
from provise.engine.summary import counts_in_score, groups_of
from provise.reports.metric_notes import metric_notes
from provise.reports.score_rows import (
    ScoreRow,
    Summary,
    checked_summary,
    only_measures,
    protocol_notes,
    rows,
)
from provise.reports.system_notes import system_notes
from provise.reviews.answering import HUMAN_PREFIX
from provise.reviews.kept_audit import latest_audit
from provise.store.records import Result, RunRecord
from provise.store.run_folder import RunFolder

_FILTERS = ("model", "task", "level", "outcome", "only")


@dataclass(frozen=True)
class SampleScore:
    """A model on one sample, over its repeats. It is right if it was in most of them."""

    score: float
    right: bool


@dataclass(frozen=True)
class Subset:
    """Results that the gallery's own filters cannot pick out."""

    words: str
    results: frozenset[tuple[str, int]]  # Their ids and repeats.
    beside: str | None  # The key of a run whose answers are shown next to them.


def address(view: str, **filters: str) -> str:
    query = urlencode({name: value for name, value in filters.items() if value})
    return f"#{view}?{query}".removesuffix("?")


def gallery_link(**filters: str) -> str:
    """Any other filter, such as `overall`, stands for all the samples."""
    return address("gallery", **{name: filters.get(name, "") for name in _FILTERS})


@dataclass(frozen=True, eq=False)
class ReportedRun:
    label: str
    key: str  # Names it in addresses and files, whatever its rank or its display name.
    folder: RunFolder
    record: RunRecord
    summary: Summary
    subsets: dict[str, Subset] = field(default_factory=dict)

    def link(self, **filters: str) -> str:
        """To its results in the gallery, by `task`, `level`, `outcome`, or `only` a subset."""
        return gallery_link(model=self.key, **filters)

    def subset(
        self, words: str, results: Iterable[Result], beside: "ReportedRun | None" = None
    ) -> str:
        """Tell the gallery of some results, which `words` describe. Returns a value for `only`."""
        other = beside.key if beside else None
        key = digest([words, other])[:8]
        self.subsets[key] = Subset(words, frozenset((r.id, r.repeat) for r in results), other)
        return key

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.folder.benchmark()

    @cached_property
    def results(self) -> list[Result]:
        return list(self.folder.results())

    @cached_property
    def scores(self) -> defaultdict[str, dict[str, SampleScore]]:
        """By task, and then by the sample's id."""
        repeats: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
        for result in filter(counts_in_score, self.results):
            repeats[result.task, result.id].append(result)
        scores: defaultdict[str, dict[str, SampleScore]] = defaultdict(dict)
        for (task, name), own in repeats.items():
            right = fmean(result.outcome == "correct" for result in own) > 0.5
            scores[task][name] = SampleScore(fmean(result.score or 0 for result in own), right)
        return scores

    @cached_property
    def groups(self) -> dict[str, str]:
        return groups_of(self.benchmark)

    @cached_property
    def metrics(self) -> dict[str, dict[str, str]]:
        """For each task, what each of its metrics means."""
        tasks = self.benchmark.by_task().items()
        return {task: metric_notes(s.target for s in samples) for task, samples in tasks}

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
        if self.record.model.spec.startswith(HUMAN_PREFIX):
            return "person"
        return "generator" if self.record.answer == "image" else "text model"

    @property
    def is_system(self) -> bool:
        return self.record.system is not None

    @property
    def only_measures(self) -> bool:
        return only_measures(self.summary)

    @cached_property
    def rows(self) -> dict[tuple[str, str], ScoreRow]:
        return {(row.kind, row.name): row for row in rows(self.summary)}

    @property
    def overall(self) -> ScoreRow:
        return self.rows["overall", "overall"]

    def like(self, row: ScoreRow) -> ScoreRow:
        """This run's figure for another run's row."""
        blank = ScoreRow(row.name, row.kind, floor=row.floor, level=row.level)
        return self.rows.get((row.kind, row.name), blank)

    @property
    def settings(self) -> str:
        """Without the server's address, which is no business of the report's readers."""
        settings = self.record.model.settings.items()
        words = [f"{key}={value}" for key, value in settings if key != "base_url"]
        words += [f"{self.record.repeats} repeats"] * (self.record.repeats > 1)
        return ", ".join(words + [f"judge {self.summary['judge']}"] * bool(self.summary["judge"]))

    @property
    def notes(self) -> list[str]:
        summary = self.summary
        notes = [*protocol_notes(summary), *filter(None, [" ".join(system_notes(summary))])]
        if summary["error"]:
            notes.append(f"{summary['error']} of {summary['results']} ended in an error.")
        return notes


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


def load_runs(paths: Sequence[Path]) -> list[ReportedRun]:
    if not paths:
        raise InputError("name at least one finished run.")
    folders = list(map(RunFolder, paths))
    records = [folder.record() for folder in folders]
    named = zip(_labels(folders, records), _keys(folders, records), folders, records, strict=True)
    return [
        ReportedRun(label, key, folder, record, checked_summary(folder))
        for label, key, folder, record in named
    ]
