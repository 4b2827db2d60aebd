"""Scores by a field of the samples' metadata, worked out from finished runs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from provise.baselines.floors import task_floors
from provise.core.errors import InputError, unknown
from provise.core.paths import file_stem
from provise.core.samples import Benchmark, Sample
from provise.engine.summary import counts_in_score, groups_of, percent, scored_tasks
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun
from provise.reports.score_rows import ScoreRow, marked_row, used_marks
from provise.stats.grouped import GroupedScores, equally
from provise.store.records import Result

MOST_VALUES = 60  # Beyond this a field names samples, and no longer groups them.
_OF_RESULTS = ("shows", "protocol", "routed_by")
_NOT_GIVEN = "(not given)"


@dataclass(frozen=True)
class Breakdown:
    field: str
    sizes: dict[str, int]  # Each value, and how many samples have it.
    rows: dict[str, list[ScoreRow]]  # By the run's key, a row for each value.

    @property
    def name(self) -> str:
        """The stem of its files."""
        return f"by-{file_stem(self.field)}"

    @property
    def marks(self) -> dict[str, str]:
        return used_marks(row for rows in self.rows.values() for row in rows)

    @property
    def lines(self) -> list[tuple[ScoreRow, ...]]:
        """For each value, every run's row."""
        return list(zip(*self.rows.values(), strict=True))


def _flattened(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, value


def _fields(sample: Sample, benchmark: Benchmark) -> dict[str, Any]:
    question = sample.question
    level = benchmark.levels.get(question.task)
    ours = {"task": question.task, "level": level, "answer_type": question.kind}
    return dict(_flattened(ours | sample.metadata))


def _words(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value.strip() if isinstance(value, str) else json.dumps(value)


def _order(value: str) -> tuple[bool, float, list[str | int]]:
    """Numbers by size, and words as people sort them: `level 2` before `level 10`."""
    is_number = re.fullmatch(r"-?\d+(\.\d+)?(e[+-]?\d+)?", value)
    parts = re.split(r"(\d{1,18})", value.casefold())
    natural = [int(part) if place % 2 else part for place, part in enumerate(parts)]
    return value == _NOT_GIVEN, float(value) if is_number else float("inf"), natural


def _members(benchmark: Benchmark, field: str) -> dict[str, list[Sample]]:
    """The samples of each value. One with a list of values is among those of each."""
    members: defaultdict[str, list[Sample]] = defaultdict(list)
    for sample in benchmark.samples:
        found = _fields(sample, benchmark).get(field, [])
        values = set(map(_words, found if isinstance(found, list) else [found])) - {""}
        for value in values or {_NOT_GIVEN}:
            members[value].append(sample)
    if len(members) > MOST_VALUES:
        raise InputError(
            f"--by {field}: it has {len(members):,} values in {benchmark.name}, and a table takes "
            f"{MOST_VALUES}. Name a field that puts the samples into fewer groups."
        )
    return {value: members[value] for value in sorted(sorted(members), key=_order)}


def _row(
    run: ReportedRun,
    value: str,
    results: Sequence[Result],
    groups: Mapping[str, str],
    floor: float | None,
) -> ScoreRow:
    """As for the overall score, each task counts once."""
    tasks = list(dict.fromkeys(result.task for result in results))
    points: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    for result in filter(counts_in_score, results):
        points[result.task].append((groups[result.id], result.score or 0))
    scores, weights = GroupedScores(points), equally(tasks)
    known = scores.covers(weights)
    return marked_row(
        run.summary,
        ScoreRow(
            name=value,
            kind="field",
            tasks=tuple(tasks),
            score=percent(scores.mean(weights)) if known else None,
            interval=list(map(percent, scores.interval(weights))) if known else None,
            floor=floor,
            counts=Counter(result.outcome for result in results),
        ),
    )


def _floor(benchmark: Benchmark, samples: Sequence[Sample]) -> float | None:
    part = benchmark.model_copy(update={"samples": tuple(samples)})
    floors = [max(own.values()) for own in task_floors(part).values() if own]
    return sum(floors) / len(floors) if len(floors) == len(part.by_task()) else None


def _by_results(board: Leaderboard, benchmark: Benchmark, field: str) -> Breakdown:
    """Runs may have asked a sample in different ways, so each is split by its own results."""
    samples, groups = {s.question.id: s for s in benchmark.samples}, groups_of(benchmark)
    split: dict[str, dict[str, list[Result]]] = {run.key: defaultdict(list) for run in board.runs}
    members: defaultdict[str, dict[str, Sample]] = defaultdict(dict)
    for run in board.runs:
        for result in (each for each in run.results if each.id in samples):
            split[run.key][value := getattr(result, field) or _NOT_GIVEN].append(result)
            members[value][result.id] = samples[result.id]
    floors = {v: _floor(benchmark, list(members[v].values())) for v in sorted(members, key=_order)}
    rows = {
        run.key: [_row(run, v, split[run.key][v], groups, floor) for v, floor in floors.items()]
        for run in board.runs
    }
    return Breakdown(field, {value: len(members[value]) for value in floors}, rows)


def _breakdown(board: Leaderboard, benchmark: Benchmark, field: str) -> Breakdown:
    if field in _OF_RESULTS:
        return _by_results(board, benchmark, field)
    members, groups = _members(benchmark, field), groups_of(benchmark)
    floors = {value: _floor(benchmark, samples) for value, samples in members.items()}
    rows: dict[str, list[ScoreRow]] = {run.key: [] for run in board.runs}
    for run in board.runs:
        for value, samples in members.items():
            ids = {sample.question.id for sample in samples}
            own = [result for result in run.results if result.id in ids]
            rows[run.key].append(_row(run, value, own, groups, floors[value]))
    return Breakdown(field, {value: len(samples) for value, samples in members.items()}, rows)


def _scored_part(board: Leaderboard) -> Benchmark:
    whole, tasks = board.runs[0].benchmark, set(scored_tasks(board.record))
    samples = tuple(sample for sample in whole.samples if sample.question.task in tasks)
    return whole.model_copy(update={"samples": samples})


def breakdowns(boards: Sequence[Leaderboard], fields: Sequence[str]) -> list[list[Breakdown]]:
    """For each board, those of the fields that any of its scored samples has."""
    if not fields:
        return [[] for _ in boards]
    parts = list(map(_scored_part, boards))
    if not any(part.samples for part in parts):
        raise InputError("these runs have no scored task, so leave out --by.")
    known = [
        {name for s in part.samples for name in (*_fields(s, part), *_OF_RESULTS)} for part in parts
    ]
    every = set[str]().union(*known)
    spellings = ((f, bare := f.removeprefix("metadata."), f"raw_{bare}") for f in fields)
    names = dict.fromkeys(next((n for n in each if n in every), each[1]) for each in spellings)
    for name in names:
        if name not in every:
            raise unknown("field in --by", name, sorted(every))
    return [
        [_breakdown(board, part, name) for name in names if name in own]
        for board, part, own in zip(boards, parts, known, strict=True)
    ]
