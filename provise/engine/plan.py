"""Settle what will be asked and how it will be scored, before any request is sent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any

from provise.core.errors import InputError, unknown
from provise.core.hashing import digest
from provise.core.paths import file_stem
from provise.core.samples import Benchmark, Sample, fields_of
from provise.language.forms import group_of
from provise.metrics.base import METRICS, check_targets
from provise.models.base import Medium
from provise.protocols.freezing import corrections, frozen_data
from provise.protocols.item import Item
from provise.protocols.prompt_marks import PROMPT_CHECKS, prompt_mark
from provise.protocols.protocol import Protocol
from provise.protocols.routes import Route, Routes, as_route, route_tasks
from provise.protocols.schema import UNTESTED
from provise.protocols.text import TextProtocol
from provise.store.records import Shard, TaskRecord


@dataclass(frozen=True)
class Plan:
    benchmark: Benchmark
    answer: Medium
    items: dict[str, Item]
    tasks: dict[str, TaskRecord]
    protocol_files: dict[str, dict[str, Any]]
    routes: dict[str, list[Protocol]] = field(default_factory=dict)  # Empty for answers in text.
    left_out: dict[str, str] = field(default_factory=dict)
    shard: Shard | None = None

    def only(self, ids: Sequence[str]) -> "Plan":
        """The same plan for some of its samples, which have no official figure of their own."""
        items = {name: self.items[name] for name in ids}
        samples = tuple(item.sample for item in items.values())
        benchmark = self.benchmark.model_copy(update={"samples": samples, "official": None})
        tasks = {name: self.tasks[name] for name in benchmark.by_task()}
        files = {p.file: self.protocol_files[p.file] for task in tasks.values() for p in task.parts}
        return replace(self, benchmark=benchmark, items=items, tasks=tasks, protocol_files=files)

    def drawing_for(self, item: Item) -> Protocol | None:
        route = self.routes.get(item.sample.question.task)
        return route[item.place] if route else None

    def drawn_items(self) -> list[tuple[Item, Protocol]]:
        """The items that are answered by drawing, each with its protocol."""
        return [(item, own) for item in self.items.values() if (own := self.drawing_for(item))]

    @property
    def places(self) -> dict[str, int]:
        items = sorted(self.items.items())
        return {name: i.place for name, i in items if self.tasks[i.sample.question.task].route}

    def state_share(self, task: str | None = None) -> float | None:
        """The percentage of samples, in one task or in all, whose drawing is not a code."""
        states = [
            protocol.spec.shows == "state"
            for item, protocol in self.drawn_items()
            if task in (None, item.sample.question.task)
        ]
        return round(100 * sum(states) / len(states), 9) if states else None

    @property
    def judged_tasks(self) -> list[str]:
        return list(dict.fromkeys(i.sample.question.task for i in self.items.values() if i.judged))


@dataclass(frozen=True)
class _Method:
    """One way in which a task is asked: a protocol, its frozen data, and what the run says."""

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
    routes: Routes | None = None,
    own: Sequence[Protocol] = (),
    judge: str | None = None,
    places: Mapping[str, int] = {},
    *,
    stored: bool = False,
) -> Plan:
    """A plan for answers that are drawn. `judge` is the spec to freeze judged protocols with.

    If the samples are those of a `stored` run, they already say who routed them.
    """
    by_task = _checked_tasks(benchmark)
    for task in (routes or {}).keys() - by_task.keys():
        if not any(task == group_of(s.question, s.meaning) for s in benchmark.samples):
            raise unknown("task or group in --route", task, by_task)
    chosen = route_tasks(benchmark, routes or {}, own, places, judged=judge is not None)
    methods = {task: list(_drawn(task, chosen[task], by_task[task], judge)) for task in by_task}
    items = [item for route in chosen.values() for item in route.items]
    if not stored:
        items = list(map(_with_router, items))
    protocols = {task: [part.protocol for part in route.parts] for task, route in chosen.items()}
    return replace(_plan(benchmark, "image", methods, items), routes=protocols)


def _with_router(item: Item) -> Item:
    return replace(item, sample=item.sample.model_copy(update={"routed_by": item.routed_by}))


def _drawn(
    task: str, route: Route, samples: Sequence[Sample], judge: str | None
) -> Iterator[_Method]:
    for place, protocol in enumerate(as_route(task, [part.protocol for part in route.parts])):
        frozen = protocol.spec.frozen
        if frozen and protocol.parser.needs_judge and judge and frozen.judge not in (judge, None):
            raise InputError(
                f"task {task!r}: its protocol was frozen with the judge {frozen.judge}, not "
                f"{judge}. Give that one as --judge, or read the finished run again with "
                "`provise rescore`."
            )
        data = frozen_data(protocol, task, _metrics(samples), judge)
        asked = (item.question for item in route.items if item.place == place)
        facts = {
            "digest": data["frozen"]["digest"],
            "judge": data["frozen"].get("judge"),
            "reason": route.parts[place].reason,
            "frozen": frozen is not None,
            "shows": protocol.spec.shows,
            "reading": (protocol.spec.paper or {}).get("reading"),
            "mode": frozen and frozen.mode,
            "generation": frozen and frozen.generation,
            "prompt_check": prompt_mark(protocol, list(islice(asked, 1))),
            "corrections": tuple(map(asdict, corrections(protocol))),
        }
        yield _Method(protocol, data, facts)


def make_text_plan(
    benchmark: Benchmark, protocol: TextProtocol, frozen_metrics: Mapping[str, int] = {}
) -> Plan:
    """`frozen_metrics` has the versions that a run began with."""
    if benchmark.tool:
        raise InputError(f"{benchmark.name} measures images, so leave out --answer text.")
    methods = {}
    for task, samples in _checked_tasks(benchmark).items():
        versions = {name: frozen_metrics.get(name, now) for name, now in _metrics(samples).items()}
        data, frozen_as = protocol.frozen(versions)
        facts = {
            "digest": frozen_as,
            "reason": "answers are given in text",
            "frozen": False,
            "judge": protocol.spec.extractor,
            "corrections": tuple(map(asdict, protocol.corrections(versions))),
        }
        methods[task] = [_Method(protocol, data, facts)]
    return _plan(benchmark, "text", methods, [Item(s, protocol) for s in benchmark.samples])


def _plan(
    benchmark: Benchmark, answer: Medium, methods: Mapping[str, list[_Method]], items: list[Item]
) -> Plan:
    tasks, files = {}, {}
    for task, samples in benchmark.by_task().items():
        borrowed = {hint for sample in samples for hint in sample.hints_from_truth}
        stem, parts = file_stem(task) if answer == "image" else "text", []
        for number, method in enumerate(methods[task], 1):
            file = f"protocols/{stem}{f'.{number}' if len(methods[task]) > 1 else ''}.yaml"
            files[file] = method.data
            hints = fields_of(method.protocol.spec.hints).values()
            part = TaskRecord(
                level=benchmark.levels.get(task),
                metrics=tuple(_metrics(samples)),
                protocol=method.protocol.name,
                file=file,
                hints_from_truth=tuple(sorted(borrowed.intersection(hints))),
                **method.facts,
            )
            parts.append(part)
        tasks[task] = joined(parts)
    by_id = {item.sample.question.id: item for item in items}
    ordered = {s.question.id: by_id[s.question.id] for s in benchmark.samples}
    benchmark = benchmark.model_copy(update={"samples": tuple(i.sample for i in ordered.values())})
    return Plan(benchmark, answer, ordered, tasks, files)


def joined(parts: Sequence[TaskRecord]) -> TaskRecord:
    """The record of a task that is asked in these ways. It has the caveats of each."""
    if len(parts) == 1:
        return parts[0]
    generations = [part.generation for part in parts if part.generation]
    checks = {part.prompt_check for part in parts}
    whole = {
        "route": tuple(parts),
        "protocol": ", ".join(part.protocol for part in parts),
        "digest": digest([part.digest for part in parts]),
        "reason": "; ".join(dict.fromkeys(part.reason for part in parts)),
        "frozen": all(part.frozen for part in parts),
        "shows": parts[0].shows if len({part.shows for part in parts}) == 1 else "mixed",
        "generation": UNTESTED if UNTESTED in generations else next(iter(generations), None),
        "prompt_check": next((check for check in PROMPT_CHECKS if check in checks), None),
        "judge": next((part.judge for part in parts if part.judge), None),
        "corrections": tuple({c["name"]: c for p in parts for c in p.corrections}.values()),
        "hints_from_truth": tuple(sorted({h for part in parts for h in part.hints_from_truth})),
    }
    return parts[0].model_copy(update=whole)


def stored_plan(
    benchmark: Benchmark,
    routes: Mapping[str, Sequence[Protocol]],
    judge: str | None,
    places: Mapping[str, int],
    kept: Mapping[str, TaskRecord],
) -> Plan:
    """For a stored run's samples. The `kept` tasks still say why that run chose their protocols."""
    own = [protocol for task, route in routes.items() for protocol in as_route(task, route)]
    plan = make_plan(benchmark, own=own, judge=judge, places=places, stored=True)
    for task, old in kept.items():
        reasons = (part.model_dump(include={"reason", "frozen"}) for part in old.parts)
        parts = zip(plan.tasks[task].parts, reasons, strict=True)
        plan.tasks[task] = joined([part.model_copy(update=facts) for part, facts in parts])
    return plan
