"""Give each task a list of protocols, and each sample the first of them that fits it.

Only the question is looked at, and the name of its metric: never the truth.
"""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from provise.core.errors import InputError, within
from provise.core.meanings import Meaning, RoutedBy
from provise.core.samples import Benchmark, Sample
from provise.language.forms import group_of
from provise.metrics.base import UNVERIFIED
from provise.protocols.item import Item
from provise.protocols.protocol import Protocol, load_protocol
from provise.protocols.router import (
    AS_A_CODE,
    BY_MEANING,
    BY_NAME,
    Candidate,
    candidates_for,
    is_for,
    suits,
)
from provise.protocols.source_faults import source_fault

log = logging.getLogger(__name__)
# The reasons for a route that the user gave.
BY_COMMAND = "explicit route: given with the command"
BY_FOLDER = "explicit route: a protocol in the given folder names this task"
GIVEN = BY_COMMAND, BY_FOLDER
BY_CARD = "explicit route: the benchmark names this protocol"
Routes = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class Route:
    """The protocols of a task, in order. An item's `place` is that of its own among them."""

    parts: tuple[Candidate, ...]
    items: tuple[Item, ...]


def route_tasks(
    benchmark: Benchmark,
    routes: Routes,
    own: Sequence[Protocol] = (),
    places: Mapping[str, int] = {},
    judged: bool = False,
) -> dict[str, Route]:
    """`routes` and `own`, the user's protocols, come before the benchmark's own routes. `places`
    holds the samples of a stored run to the protocols that they had. Unless a run is `judged`,
    a drawing that needs a judge is taken only where it is the user's choice or the task's own.
    """
    chosen, problems = {}, []
    for task, samples in benchmark.by_task().items():
        try:
            with within(f"task {task!r}"):
                parts = []
                for name, own_samples in _by_route(task, samples, routes).items():
                    explicit = _explicit(name, routes, own, benchmark)
                    parts.append(
                        _followed(_readable(explicit, judged), own_samples, places)
                        if explicit
                        else _search(own_samples, own, judged)
                    )
                chosen[task] = _together(parts)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError(
            "\n".join(problems) + "\nName another protocol with --route TASK=PROTOCOL (see "
            "`provise list protocols`), make one with `provise build` and pass its folder as "
            "--protocols, or select the other tasks with --task."
        )
    return chosen


def _by_route(task: str, samples: Sequence[Sample], routes: Routes) -> dict[str, list[Sample]]:
    """A group of questions that has a route of its own stands apart from its task."""
    parts: dict[str, list[Sample]] = {}
    by_group = any(name.startswith("@") for name in routes)
    for sample in samples:
        group = by_group and group_of(sample.question, sample.meaning)
        parts.setdefault(group if group and group in routes else task, []).append(sample)
    return parts


def _together(routes: Sequence[Route]) -> Route:
    if len(routes) == 1:
        return routes[0]
    parts = [part for route in routes for part in route.parts]
    firsts = {part.protocol.name: part for part in reversed(parts)}
    items = [replace(i, protocol=firsts[i.protocol.name].protocol) for r in routes for i in r.items]
    kept = [firsts[name] for name in dict.fromkeys(part.protocol.name for part in parts)]
    return _route(sorted(kept, key=lambda part: part.protocol.spec.shows == "code"), items)


def routed_by(reason: str, meaning: Meaning | None) -> RoutedBy:
    """Who chose a sample's protocol, from the reason for it."""
    if reason.startswith((*GIVEN, BY_CARD)):
        by_agent = meaning and meaning.by == "agent" and reason.startswith(BY_CARD)
        return "agent" if by_agent else "card" if reason.startswith(BY_CARD) else "user"
    if meaning and meaning.by == "agent" and reason.startswith(BY_NAME):
        return "agent"
    if meaning and reason.startswith((BY_MEANING, AS_A_CODE)):
        return "default" if meaning.by == "rules" and reason.startswith(AS_A_CODE) else meaning.by
    return "default"


def _labelled(item: Item, reason: str) -> Item:
    return replace(item, routed_by=routed_by(reason, item.sample.meaning))


def as_route(task: str, protocols: Sequence[Protocol]) -> list[Protocol]:
    """Protocols that name a task, and keep their order wherever they are stored."""
    if len(protocols) == 1:
        return [protocols[0].changed(tasks=(task,))]
    return [p.changed(tasks=(task,), order=n) for n, p in enumerate(protocols, 1)]


def _listed(route: str | Sequence[str]) -> Sequence[str]:
    if not isinstance(route, str):
        return route
    return [route] if Path(route).is_file() else [name.strip() for name in route.split(",")]


def _explicit(
    task: str, routes: Routes, own: Sequence[Protocol], benchmark: Benchmark
) -> list[Candidate]:
    def named(name: str) -> Protocol:
        return next((p for p in own if p.name == name), None) or load_protocol(name)

    if task in routes:
        return [Candidate(named(name), BY_COMMAND) for name in _listed(routes[task])]
    claims = [protocol for protocol in own if task in protocol.spec.tasks]
    if len(claims) > max(1, len({p.spec.order for p in claims} - {None})):
        raise InputError(
            f"{' and '.join(p.name for p in claims)} both list it in `tasks`. Keep one, or give "
            "each an `order`."
        )
    if claims:
        return [Candidate(p, BY_FOLDER) for p in sorted(claims, key=lambda p: p.spec.order or 0)]
    if task in benchmark.routes:
        names = benchmark.routes[task], *benchmark.fallbacks.get(task, ())
        return [Candidate(named(name), BY_CARD) for name in names]
    return []


def _readable(parts: Sequence[Candidate], judged: bool) -> list[Candidate]:
    return [
        part
        for part in parts
        if judged
        or not part.protocol.parser.needs_judge
        or part is parts[-1]
        or part.reason in (*GIVEN, BY_NAME)
        or part.protocol.spec.metrics
    ]


def _misfit(protocol: Protocol, sample: Sample) -> str | None:
    try:
        protocol.check(sample.asked(protocol.spec.hints))
        frozen, metric = protocol.spec.frozen, sample.target.metric
        only_measured = protocol.measures and metric == UNVERIFIED
        if frozen and metric not in frozen.metrics and not only_measured:
            raise InputError(f"it was frozen for the metric {', '.join(frozen.metrics)}")
    except InputError as error:
        return _does_not_fit(protocol, sample, str(error))
    return None


def _does_not_fit(protocol: Protocol, sample: Sample, why: str) -> str:
    return (
        f"the protocol {protocol.name} does not fit sample {sample.question.id!r}: "
        f"{why.rstrip('.')}."
    )


def _first_fit(protocols: Sequence[Protocol], sample: Sample, misfits: dict[str, str]) -> Item:
    """A protocol that cannot use the source is taken only if no other fits, and is not asked.

    `misfits` gains the reason why each protocol was passed over, unless it has one.
    """
    unusable, reasons = [], []
    for protocol in protocols:
        if not (reason := _misfit(protocol, sample)):
            if not (fault := source_fault(protocol, sample.asked(protocol.spec.hints))):
                return Item(sample, protocol)
            unusable.append(Item(sample, protocol, unusable=fault))
            reason = _does_not_fit(protocol, sample, fault)
        misfits.setdefault(protocol.name, reason)
        reasons.append(reason)
    if not unusable:
        raise InputError(" ".join(reasons))
    return unusable[0]


def _route(parts: Sequence[Candidate], items: Sequence[Item], whole: bool = False) -> Route:
    """Without the protocols that no sample takes, unless it is to stay `whole`."""
    taken = {item.protocol for item in items}
    kept = tuple(part for part in parts if whole or part.protocol in taken)
    places: dict[object, int] = {part.protocol: place for place, part in enumerate(kept)}
    return Route(kept, tuple(replace(item, place=places[item.protocol]) for item in items))


def _followed(
    parts: Sequence[Candidate], samples: Sequence[Sample], places: Mapping[str, int]
) -> Route:
    """The last protocol takes whatever it fits, whether or not it suits it."""
    parts = list({part.protocol: part for part in parts}.values())
    protocols, items = [part.protocol for part in parts], []
    for sample in samples:
        tried = [p for p in protocols if p is protocols[-1] or suits(p, sample)]
        with suppress(KeyError, IndexError):
            tried = [protocols[places[sample.question.id]]]
        items.append(_labelled(_first_fit(tried, sample, {}), parts[0].reason))
    return _route(parts, items, whole=any(sample.question.id in places for sample in samples))


def _search(samples: Sequence[Sample], own: Sequence[Protocol], judged: bool) -> Route:
    task, items = samples[0].question.task, []
    found = cache(partial(candidates_for, task, own=own))
    parts: dict[Protocol, Candidate] = {}
    misfits: dict[str, str] = {}
    for sample in samples:
        kind, metric = sample.question.kind, sample.target.metric
        every = _readable(found(kind, metric), judged)
        tried = {part.protocol: part for part in reversed(every) if is_for(part, sample)}
        order = [part.protocol for part in every if tried.get(part.protocol) is part]
        try:
            item = _first_fit(order, sample, misfits)
        except InputError:
            meant = [p.name for p in order if tried[p].reason != BY_MEANING]
            answers = f"no protocol fits its {kind} answers, scored by {metric}."
            raise InputError(" ".join([answers, *(misfits[name] for name in meant)])) from None
        parts = {part.protocol: part for part in every} | parts
        taken = next(part for part in tried.values() if part.protocol is item.protocol)
        items.append(_labelled(item, taken.reason))
        parts[taken.protocol] = taken
    route = _route(list(parts.values()), items)
    return _explained(task, route, found(kind, metric), misfits)


def _explained(
    task: str, route: Route, every: Sequence[Candidate], misfits: Mapping[str, str]
) -> Route:
    """Say aloud why a protocol that is meant for the task was passed over."""
    meant = [part.protocol.name for part in every if part.reason != BY_MEANING]
    if not (reasons := [misfits[name] for name in dict.fromkeys(meant) if name in misfits]):
        return route
    *earlier, last = route.parts
    reason = f"{last.reason}, since {' '.join(reasons)}"
    log.warning("Task %r uses %s, chosen %s", task, last.protocol.name, reason)
    return Route((*earlier, Candidate(last.protocol, reason)), route.items)
