"""Scores by a field of the samples' metadata, worked out from finished runs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from provise.baselines.floors import task_floors
from provise.core.errors import InputError, unknown
from provise.core.paths import file_stem
from provise.core.samples import Benchmark, Sample
from provise.engine.summary import counts_in_score, figure, scored_tasks
from provise.reports.formats import number
from provise.reports.leaderboard import Leaderboard
from provise.reports.reported_run import ReportedRun, gallery_link
from provise.reports.score_rows import ScoreRow, marked_row
from provise.reports.section import Plot, Section, highest_and_lowest
from provise.reports.sections.score_tables import score_notes
from provise.reports.table import Cell, Line, Table, name_cell, score_cell
from provise.stats.grouped import GroupedScores, equally
from provise.store.records import Result

MOST_VALUES = 60  # Beyond this a field names samples, and no longer groups them.
_OF_RESULTS = ("shows", "protocol", "routed_by", "faithful")
_NOT_GIVEN = "(not given)"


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


def _values(found: Any) -> set[str]:
    """A sample with a list of values counts under each."""
    values = found if isinstance(found, list) else [found]
    return {_words(value) for value in values if value is not None} - {""} or {_NOT_GIVEN}


def _row(run: ReportedRun, value: str, results: Sequence[Result], floor: float | None) -> ScoreRow:
    """As for the overall score, each task counts once."""
    tasks = tuple(dict.fromkeys(result.task for result in results))
    points: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    for result in filter(counts_in_score, results):
        points[result.task].append((run.groups[result.id], result.score or 0))
    found = figure("score", GroupedScores(points), equally(tasks))
    score, interval = found["score"], found["score_interval"]
    counts = Counter(result.outcome for result in results)
    return marked_row(run.summary, ScoreRow(value, "field", tasks, score, interval, floor, counts))


def _floor(benchmark: Benchmark, samples: Sequence[Sample]) -> float | None:
    part = benchmark.model_copy(update={"samples": tuple(samples)})
    floors = [max(own.values()) for own in task_floors(part).values() if own]
    return sum(floors) / len(floors) if len(floors) == len(part.by_task()) else None


def _section(board: Leaderboard, benchmark: Benchmark, field: str) -> Section:
    samples = {sample.question.id: sample for sample in benchmark.samples}
    given = {name: _fields(sample, benchmark).get(field) for name, sample in samples.items()}
    # Runs may have asked a sample in different ways, so each is split by its own results.
    split: defaultdict[str, dict[ReportedRun, list[Result]]] = defaultdict(
        lambda: {run: [] for run in board.runs}
    )
    for run in board.runs:
        for result in (each for each in run.results if each.id in samples):
            found = getattr(result, field) if field in _OF_RESULTS else given[result.id]
            for value in _values(found):
                split[value][run].append(result)
    if len(split) > MOST_VALUES:
        raise InputError(
            f"--by {field}: it has {len(split):,} values in {benchmark.name}, and a table takes "
            f"{MOST_VALUES}. Name a field that puts the samples into fewer groups."
        )
    lines, panels = list[Line](), list[list[Cell]]()
    for value in sorted(sorted(split), key=_order):
        ids = {result.id for results in split[value].values() for result in results}
        floor = _floor(benchmark, [sample for name, sample in samples.items() if name in ids])
        scores: Line = {}
        for run, results in split[value].items():
            only = run.subset(f"{field}: {value}", results)
            row = _row(run, value, results, floor)
            scores[name_cell(run)] = score_cell(run, row, run.link(only=only), field)
        link = gallery_link(only=only)
        first: Line = {
            Cell(field): Cell(value),
            "n": Cell(len(ids), link),
            "floor": Cell(number(floor), link),
        }
        lines.append({**first, **scores})
        panels.append(list(scores.values()))
    name = f"by-{file_stem(field)}{board.suffix}"
    finding = highest_and_lowest(board, panels, "value")
    notes = [*score_notes(board), "Each score is a mean of the tasks that have the value."]
    plots = [Plot(name, f"By {field}", finding, panels, f"{field}: ")]
    return Section(f"By {field}", finding, Table(name, lines, notes), plots=plots)


def _scored_part(board: Leaderboard) -> Benchmark:
    whole, tasks = board.runs[0].benchmark, set(scored_tasks(board.record))
    samples = tuple(sample for sample in whole.samples if sample.question.task in tasks)
    return whole.model_copy(update={"samples": samples})


def _known(benchmark: Benchmark) -> set[str]:
    return {name for s in benchmark.samples for name in (*_fields(s, benchmark), *_OF_RESULTS)}


def field_names(boards: Sequence[Leaderboard], fields: Sequence[str]) -> list[str]:
    """Those of `--by`, as the samples spell them."""
    if not fields:
        return []
    known = {name for board in boards for name in _known(_scored_part(board))}
    if not known:
        raise InputError("these runs have no scored task, so leave out --by.")
    spellings = ((f, bare := f.removeprefix("metadata."), f"raw_{bare}") for f in fields)
    names = dict.fromkeys(next((n for n in each if n in known), each[1]) for each in spellings)
    for name in names:
        if name not in known:
            raise unknown("field in --by", name, sorted(known))
    return list(names)


def by_field(board: Leaderboard) -> Iterator[Section]:
    for field in board.fields:
        if field in _known(benchmark := _scored_part(board)):
            yield _section(board, benchmark, field)
