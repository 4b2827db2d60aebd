"""Settle what will be asked and how it will be scored, before any request is sent."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from provise.core.errors import InputError, unknown
from provise.core.paths import file_stem
from provise.core.samples import Benchmark, Sample
from provise.metrics.base import METRICS, check_targets
from provise.models.base import Medium
from provise.protocols.freezing import corrections, frozen_data
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol
from provise.protocols.router import Route, route_tasks
from provise.protocols.text import TextProtocol
from provise.store.records import Shard, TaskRecord


@dataclass(frozen=True)
class Plan:
    benchmark: Benchmark
    answer: Medium
    items: dict[str, Item]
    tasks: dict[str, TaskRecord]
    protocol_files: dict[str, dict[str, Any]]
    left_out: dict[str, str] = field(default_factory=dict)
    shard: Shard | None = None

    def only(self, ids: Sequence[str]) -> "Plan":
        """The same plan for some of its samples, which have no official figure of their own."""
        items = {name: self.items[name] for name in ids}
        samples = tuple(item.sample for item in items.values())
        benchmark = self.benchmark.model_copy(update={"samples": samples, "official": None})
        tasks = {name: self.tasks[name] for name in benchmark.by_task()}
        files = {task.file: self.protocol_files[task.file] for task in tasks.values()}
        return replace(self, benchmark=benchmark, items=items, tasks=tasks, protocol_files=files)

    @property
    def judged_tasks(self) -> list[str]:
        return list(dict.fromkeys(i.sample.question.task for i in self.items.values() if i.judged))


@dataclass(frozen=True)
class _Method:
    """How one task is asked: its protocol, that as frozen data, and what the run says of it."""

    protocol: Protocol | TextProtocol
    data: dict[str, Any]
    facts: dict[str, Any]


def _metrics(samples: Sequence[Sample]) -> dict[str, int]:
    return {name: METRICS[name].version for name in sorted({s.target.metric for s in samples})}


def _checked_tasks(benchmark: Benchmark) -> dict[str, list[Sample]]:
    if reasons := [f"task {task!r}: {why}" for task, why in benchmark.unsupported.items()]:
        raise InputError("\n".join([*reasons, "Select the other tasks with --task."]))
    check_targets(benchmark)
    return benchmark.by_task()


def make_plan(
    benchmark: Benchmark,
    routes: Mapping[str, str] | None = None,
    own: Sequence[Protocol] = (),
    judge: str | None = None,
) -> Plan:
    """A plan for answers that are drawn. `judge` is the spec to freeze judged protocols with."""
    by_task = _checked_tasks(benchmark)
    for task in (routes or {}).keys() - by_task.keys():
        raise unknown("task in --route", task, by_task)
    chosen = route_tasks(benchmark, routes or {}, own)
    methods = {task: _drawn(task, chosen[task], by_task[task], judge) for task in by_task}
    return _plan(benchmark, "image", methods)


def _drawn(task: str, route: Route, samples: Sequence[Sample], judge: str | None) -> _Method:
    protocol, frozen = route.protocol, route.protocol.spec.frozen
    if frozen and protocol.parser.needs_judge and judge and frozen.judge not in (judge, None):
        raise InputError(
            f"task {task!r}: its protocol was frozen with the judge {frozen.judge}, not {judge}. "
            "Give that one as --judge, or read the finished run again with `provise rescore`."
        )
    data = frozen_data(protocol, task, _metrics(samples), judge)
    facts = {
        "digest": data["frozen"]["digest"],
        "judge": data["frozen"].get("judge"),
        "reason": route.reason,
        "frozen": frozen is not None,
        "shows": protocol.spec.shows,
        "mode": frozen and frozen.mode,
        "generation": frozen and frozen.generation,
        "corrections": tuple(map(asdict, corrections(protocol))),
    }
    return _Method(protocol, data, facts)


def make_text_plan(benchmark: Benchmark, protocol: TextProtocol) -> Plan:
    if benchmark.tool:
        raise InputError(f"{benchmark.name} measures images, so leave out --answer text.")
    methods = {}
    for task, samples in _checked_tasks(benchmark).items():
        data, digest = protocol.frozen(_metrics(samples))
        facts = {"digest": digest, "reason": "answers are given in text", "frozen": False}
        methods[task] = _Method(protocol, data, facts)
    return _plan(benchmark, "text", methods)


def _plan(benchmark: Benchmark, answer: Medium, methods: Mapping[str, _Method]) -> Plan:
    tasks, files = {}, {}
    for task, samples in benchmark.by_task().items():
        method = methods[task]
        file = f"protocols/{file_stem(task) if answer == 'image' else 'text'}.yaml"
        borrowed = {hint for sample in samples for hint in sample.hints_from_truth}
        files[file] = method.data
        tasks[task] = TaskRecord(
            level=benchmark.levels.get(task),
            metrics=tuple(_metrics(samples)),
            protocol=method.protocol.name,
            file=file,
            hints_from_truth=tuple(sorted(borrowed.intersection(method.protocol.spec.hints))),
            **method.facts,
        )
    items = {s.question.id: Item(s, methods[s.question.task].protocol) for s in benchmark.samples}
    return Plan(benchmark, answer, items, tasks, files)
