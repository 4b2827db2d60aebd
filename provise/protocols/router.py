"""Choose a protocol for each task, check that it fits every sample, and say why it was chosen."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from provise.core.answers import Kind
from provise.core.errors import InputError, within
from provise.core.samples import Benchmark, Sample
from provise.metrics.base import UNVERIFIED
from provise.protocols.protocol import Protocol, library, load_protocol

log = logging.getLogger(__name__)
# The reasons for a route that the user gave.
BY_COMMAND = "explicit route: given with the command"
BY_FOLDER = "explicit route: a protocol in the given folder names this task"
GIVEN = BY_COMMAND, BY_FOLDER


@dataclass(frozen=True)
class Route:
    protocol: Protocol
    reason: str


def route_tasks(
    benchmark: Benchmark, routes: Mapping[str, str], own: Sequence[Protocol] = ()
) -> dict[str, Route]:
    """`routes` and `own`, the user's protocols, come before the benchmark's own routes."""
    chosen, problems = {}, []
    for task, samples in benchmark.by_task().items():
        try:
            with within(f"task {task!r}"):
                explicit = _explicit(task, routes, own, benchmark.routes)
                chosen[task] = _checked(explicit, samples) if explicit else _search(samples, own)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError(
            "\n".join(problems) + "\nName another protocol with --route TASK=PROTOCOL (see "
            "`provise list protocols`), make one with `provise build` and pass its folder as "
            "--protocols, or select the other tasks with --task."
        )
    return chosen


def _explicit(
    task: str, routes: Mapping[str, str], own: Sequence[Protocol], declared: Mapping[str, str]
) -> Route | None:
    def named(name: str) -> Protocol:
        return next((p for p in own if p.name == name), None) or load_protocol(name)

    if task in routes:
        return Route(named(routes[task]), BY_COMMAND)
    claims = [protocol for protocol in own if task in protocol.spec.tasks]
    if len(claims) > 1:
        raise InputError(f"{' and '.join(p.name for p in claims)} both list it in `tasks`.")
    if claims:
        return Route(claims[0], BY_FOLDER)
    if task in declared:
        return Route(named(declared[task]), "explicit route: the benchmark names this protocol")
    return None


def _checked(route: Route, samples: Sequence[Sample]) -> Route:
    protocol = route.protocol
    for sample in samples:
        try:
            protocol.check(sample.asked(protocol.spec.hints))
            frozen, metric = protocol.spec.frozen, sample.target.metric
            only_measured = protocol.measures and metric == UNVERIFIED
            if frozen and metric not in frozen.metrics and not only_measured:
                raise InputError(f"it was frozen for the metric {', '.join(frozen.metrics)}")
        except InputError as error:
            raise InputError(
                f"the protocol {protocol.name} does not fit sample {sample.question.id!r}: "
                f"{str(error).rstrip('.')}."
            ) from None
    return route


def library_name(task: str) -> str:
    """`Mental Modeling` as protocols list it: `mental_modeling`."""
    return "_".join(task.lower().replace("-", " ").split())


def candidates(
    task: str, kinds: set[Kind], metrics: set[str], own: Sequence[Protocol]
) -> Iterator[Route]:
    """The protocols that are meant for a task of this name, then those for any task like it."""
    name = library_name(task)
    for protocol in library():
        if name in protocol.spec.tasks:
            yield Route(protocol, "the default for a task of this name")
    metrics = metrics - {UNVERIFIED}
    for protocol in (*own, *library()):
        general = protocol.spec.metrics and metrics <= set(protocol.spec.metrics)
        if general and kinds == {protocol.kind}:
            metric = ", ".join(sorted(metrics)) or UNVERIFIED
            yield Route(protocol, f"by answer kind ({protocol.kind}) and metric ({metric})")


def _search(samples: Sequence[Sample], own: Sequence[Protocol]) -> Route:
    misfits: dict[str, str] = {}
    kinds, metrics = {s.question.kind for s in samples}, {s.target.metric for s in samples}
    for route in candidates(samples[0].question.task, kinds, metrics, own):
        try:
            _checked(route, samples)
        except InputError as error:
            misfits[route.protocol.name] = str(error)
            continue
        if not misfits:
            return route
        reason = f"{route.reason}, since {' '.join(misfits.values())}"
        log.warning(
            "Task %r uses %s, chosen %s", samples[0].question.task, route.protocol.name, reason
        )
        return Route(route.protocol, reason)
    answers = f"{' and '.join(sorted(kinds))} answers, scored by {' and '.join(sorted(metrics))}"
    raise InputError(" ".join([f"no protocol fits its {answers}.", *misfits.values()]))
