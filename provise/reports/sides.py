"""A run as one side of a comparison."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from provise.core.errors import InputError
from provise.engine.summary import (
    counts_in_score,
    groups_of,
    level_weights,
    official_weights,
    scored_tasks,
)
from provise.reports.figures import Kind, checked_summary, protocol_notes
from provise.stats.grouped import Weights, equally
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder

Figure = dict[str, Any]


@dataclass(frozen=True)
class SampleScore:
    """A model on one sample, over its repeats. It is right if it was in most of them."""

    score: float
    right: bool


class Side:
    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.record, self.summary = self.folder.record(), checked_summary(self.folder)
        self.errors: defaultdict[str, set[str]] = defaultdict(set)
        tries: defaultdict[tuple[str, str], list[tuple[float, bool]]] = defaultdict(list)
        for result in self.folder.results():
            if counts_in_score(result):
                tries[result.task, result.id].append(
                    (result.score or 0, result.outcome == "correct")
                )
            elif result.outcome == "error":
                self.errors[result.task].add(result.id)
        self.scores: defaultdict[str, dict[str, SampleScore]] = defaultdict(dict)
        for (task, name), own in tries.items():
            score, right = map(fmean, zip(*own, strict=True))
            self.scores[task][name] = SampleScore(score, right > 0.5)

    @cached_property
    def groups(self) -> dict[str, str]:
        return groups_of(self.folder.benchmark())

    def described(self) -> dict[str, Any]:
        facts = {key: self.summary[key] for key in ("model", "answer", "control", "complete")}
        notes = list(protocol_notes(self.summary))
        named = {"name": self.record.name} if self.record.name else {}
        return {"run": str(self.folder.path), **named, **facts, "notes": notes}


def load_sides(paths: Sequence[Path]) -> list[Side]:
    first, *others = sides = list(map(Side, paths))
    for other in others:
        a, b = first.record, other.record
        if a.data_digest != b.data_digest:
            raise InputError(
                f"these runs are on different data: {first.folder.path} has {a.samples} samples "
                f"of {a.benchmark}, and {other.folder.path} has {b.samples} of {b.benchmark}, with "
                "another digest. Run both on one benchmark, with the same --task and --limit."
            )
    if not scored_tasks(first.record):
        raise InputError("these runs have no scored task, so there is nothing to compare.")
    return sides


def answered_by_all(sides: Sequence[Side], task: str) -> list[str]:
    return sorted(set.intersection(*(set(side.scores[task]) for side in sides)))


def every_figure(record: RunRecord, figure: Callable[[Weights], Figure]) -> dict[str, Any]:
    """Under the keys that a comparison has."""
    tasks, official = scored_tasks(record), dict[str, Any]()
    if record.official:
        official["official"] = figure(official_weights(record))
        official["official_name"] = record.official.name
    return {
        "overall": figure(equally(tasks)),
        **official,
        "levels": {name: figure(weights) for name, weights in level_weights(record).items()},
        "tasks": {name: figure({name: 1}) for name in tasks},
    }


def compared_figures(found: Mapping[str, Any]) -> Iterator[tuple[Kind, str, Figure]]:
    """Each figure of a comparison, with its kind and name."""
    yield from (("task", name, task) for name, task in found["tasks"].items())
    yield from (("level", name, level) for name, level in found["levels"].items())
    yield "overall", "overall", found["overall"]
    if "official" in found:
        yield "official", f"official: {found['official_name']}", found["official"]
