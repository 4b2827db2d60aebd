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
from provise.protocols.protocol import Protocol
from provise.protocols.router import (
    AS_A_CODE,
    BY_MEANING,
    BY_NAME,
    Candidate,
    candidates_for,
    distinct,
    is_for,
    named,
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
                    if explicit := _explicit(name, routes, own, benchmark):
                        parts.append(_followed(_readable(explicit, judged), own_samples, places))
                    else:
                        parts.append(_search(own_samples, own, judged))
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
    by: RoutedBy = meaning.by if meaning else "default"
    if reason.startswith(GIVEN):
        return "user"
    if by == "agent" and reason.startswith((BY_CARD, BY_NAME)):
        return by
    if reason.startswith(BY_MEANING) or (reason.startswith(AS_A_CODE) and by != "rules"):
        return by
    return "card" if reason.startswith(BY_CARD) else "default"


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
    if task in routes:
        return [Candidate(named(name, own), BY_COMMAND) for name in _listed(routes[task])]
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
        return [Candidate(named(name, own), BY_CARD) for name in names]
    return []


def _readable(parts: Sequence[Candidate], judged: bool) -> list[Candidate]:
    return [
        part
        for part in parts
        if judged
        or not part.protocol.needs_judge
        or part is parts[-1]
        or part.reason in (*GIVEN, BY_NAME)
        or part.protocol.spec.metrics
    ]


def _misfit(protocol: Protocol, item: Item) -> str | None:
    if why := protocol.misfit(item.question):
        return why
    frozen, metric = protocol.spec.frozen, item.sample.target.metric
    only_measured = protocol.measures and metric == UNVERIFIED
    if frozen and metric not in frozen.metrics and not only_measured:
        return f"it was frozen for the metric {', '.join(frozen.metrics)}"
    return None


def _first_fit(parts: Sequence[Candidate], sample: Sample, misfits: dict[str, str]) -> Item:
    """A protocol that cannot use the source is taken only if no other fits, and is not asked.

    `misfits` gains the reason why each protocol was passed over, unless it has one.
    """
    unusable, reasons = [], []
    for protocol, reason in parts:
        item = Item(sample, protocol, routed_by=routed_by(reason, sample.meaning))
        if not (why := _misfit(protocol, item)):
            if not (why := source_fault(protocol, item.question)):
                return item
            unusable.append(replace(item, unusable=why))
        opening = f"the protocol {protocol.name} does not fit sample {sample.question.id!r}"
        reasons.append(f"{opening}: {why.rstrip('.')}.")
        misfits.setdefault(protocol.name, reasons[-1])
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
    parts, items = distinct(parts), []
    for sample in samples:
        suited = (p for p in parts[:-1] if suits(p.protocol, sample.question, sample.meaning))
        tried = [*suited, parts[-1]]
        with suppress(KeyError, IndexError):
            tried = [parts[places[sample.question.id]]]
        items.append(_first_fit(tried, sample, {}))
    return _route(parts, items, whole=any(sample.question.id in places for sample in samples))


def _search(samples: Sequence[Sample], own: Sequence[Protocol], judged: bool) -> Route:
    task, items = samples[0].question.task, []
    found = cache(partial(candidates_for, task, own=own))
    parts: dict[Protocol, Candidate] = {}
    misfits: dict[str, str] = {}
    for sample in samples:
        kind, metric = sample.question.kind, sample.target.metric
        every = _readable(found(kind, metric), judged)
        tried = distinct(part for part in every if is_for(part, sample))
        try:
            items.append(_first_fit(tried, sample, misfits))
        except InputError:
            answers = f"no protocol fits its {kind} answers, scored by {metric}."
            raise InputError(" ".join([answers, *_passed_over(tried, misfits)])) from None
        taken = {part.protocol: part for part in tried if part.protocol is items[-1].protocol}
        parts = {part.protocol: part for part in every} | parts | taken
    route = _route(list(parts.values()), items)
    reasons = _passed_over(found(kind, metric), misfits)
    return _explained(task, route, reasons) if reasons else route


def _passed_over(parts: Sequence[Candidate], misfits: Mapping[str, str]) -> list[str]:
    """Why each protocol that is meant for the task was passed over."""
    meant = dict.fromkeys(part.protocol.name for part in parts if part.reason != BY_MEANING)
    return [misfits[name] for name in meant if name in misfits]


def _explained(task: str, route: Route, reasons: Sequence[str]) -> Route:
    *earlier, last = route.parts
    reason = f"{last.reason}, since {' '.join(reasons)}"
    log.warning("Task %r uses %s, chosen %s", task, last.protocol.name, reason)
    return Route((*earlier, Candidate(last.protocol, reason)), route.items)
