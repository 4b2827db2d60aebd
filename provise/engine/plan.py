"""Settle what will be asked and how it will be scored, before any request is sent."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from provise.core.errors import unknown, within
from provise.core.files import file_stem
from provise.core.samples import Benchmark, Question, Sample
from provise.metrics.base import check_target
from provise.models.base import Request
from provise.protocols.freezing import corrections, frozen_data
from provise.protocols.protocol import Protocol, load_folder
from provise.protocols.router import route_tasks
from provise.store.records import TaskRecord


@dataclass(frozen=True, slots=True)
class Item:
    """A sample, and the way in which it is asked."""

    sample: Sample
    protocol: Protocol
    task: TaskRecord

    @property
    def question(self) -> Question:
        return self.sample.asked(self.protocol.spec.hints)

    def request(self, repeat: int) -> Request:
        question = self.question
        return Request(self.protocol.prompt.render(question), question.images, question.id, repeat)


@dataclass(frozen=True)
class Plan:
    benchmark: Benchmark
    items: dict[str, Item]
    tasks: dict[str, TaskRecord]
    protocol_files: dict[str, dict[str, Any]]


def make_plan(
    benchmark: Benchmark, routes: Mapping[str, str] | None = None, protocols: Path | None = None
) -> Plan:
    by_task = benchmark.by_task()
    for task in (routes or {}).keys() - by_task.keys():
        raise unknown("task in --route", task, by_task)
    for sample in benchmark.samples:
        with within(f"{benchmark.name}, sample {sample.question.id!r}"):
            check_target(sample.target, sample.question.kind)
    chosen = route_tasks(benchmark, routes or {}, load_folder(protocols) if protocols else ())
    tasks, files = {}, {}
    for task, samples in by_task.items():
        protocol, file = chosen[task].protocol, f"protocols/{file_stem(task)}.yaml"
        metrics = sorted({sample.target.metric for sample in samples})
        borrowed = {hint for sample in samples for hint in sample.hints_from_truth}
        files[file] = frozen_data(protocol, task, metrics)
        tasks[task] = TaskRecord(
            level=benchmark.levels.get(task),
            metrics=tuple(metrics),
            protocol=protocol.name,
            digest=files[file]["frozen"]["digest"],
            file=file,
            reason=chosen[task].reason,
            frozen=protocol.spec.frozen is not None,
            corrections=tuple(map(asdict, corrections(protocol))),
            hints_from_truth=tuple(sorted(borrowed & protocol.spec.hints.keys())),
        )
    items = {
        sample.question.id: Item(sample, chosen[task].protocol, tasks[task])
        for sample in benchmark.samples
        for task in (sample.question.task,)
    }
    return Plan(benchmark, items, tasks, files)
