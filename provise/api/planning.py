"""From the arguments that say how to ask and read, to a plan."""

from collections.abc import Mapping, Sequence
from functools import partial

from provise.api.arguments import FilePath, optional_path
from provise.core.errors import InputError, unknown
from provise.core.samples import Benchmark
from provise.engine.calls.caller import Caller
from provise.engine.plan import Plan, make_plan, make_text_plan
from provise.engine.run.meaning_agent import plan_with_agent
from provise.engine.run.resume import with_meanings_of
from provise.paper.protocols import open_protocols
from provise.protocols.own import OwnProtocols
from provise.protocols.protocol import Protocol
from provise.protocols.routes import Routes
from provise.protocols.source_faults import warn_if_unusable
from provise.protocols.text import TextProtocol
from provise.store.run_folder import RunFolder
from provise.verification.runs import warn_if_unscorable


def plan_for(
    benchmark: Benchmark,
    answer: str,
    coordinates: str | None,
    routes: Routes | None,
    own: OwnProtocols,
    judge: str | None,
    perceiving: Sequence[Protocol] = (),
    agent: Caller | None = None,
) -> Plan:
    if answer == "text":
        if routes or agent:
            raise InputError(
                "--route and --agent choose drawings, so they are not for --answer text."
            )
        scale = {"coordinates": coordinates} if coordinates else {}
        protocol = TextProtocol.load(own.text, **scale).with_extractor(judge)
        return make_text_plan(benchmark, protocol)
    if answer != "image":
        raise unknown("--answer", answer, ("image", "text"))
    if coordinates:
        raise InputError("--coordinates is for --answer text. Leave it out.")
    own = own.for_benchmark(benchmark, routes or {})
    own.require_built(benchmark.by_task().keys() - (routes or {}).keys())
    if perceiving and own.protocols:
        raise InputError("--perception and --protocols both say how to score. Give one.")
    places: Mapping[str, int] = {}
    if own.folder and (origin := RunFolder(own.folder.parent)).holds_a_run():
        if agent:
            raise InputError(
                f"{own.folder} comes from a run, whose questions are interpreted already. Leave "
                "out --agent."
            )
        benchmark, places = (
            with_meanings_of(origin, benchmark),
            {} if routes else origin.record().places,
        )
    planned = partial(
        make_plan, routes=routes, own=perceiving or own.protocols, judge=judge, places=places
    )
    given = {*(routes or {}), *(task for protocol in own.protocols for task in protocol.spec.tasks)}
    plan = plan_with_agent(benchmark, planned, agent, given) if agent else planned(benchmark)
    warn_if_unscorable(plan)
    warn_if_unusable(plan.items)
    own.warn_if_unused(plan.tasks, (item.protocol.name for item in plan.items.values()))
    return plan


def own_protocols(
    protocols: FilePath | None, reading: str | None, answer: str = "image"
) -> OwnProtocols:
    if reading and answer == "text":
        raise InputError("--reading is for drawings, so it is not for --answer text.")
    return open_protocols(optional_path(protocols), reading)


def reading_model(answer: str, judge: str | None, extractor: str | None) -> str | None:
    """The model that reads replies. An extractor is to text what a judge is to drawings."""
    if extractor and answer != "text":
        raise InputError("--extractor is for answers in text. Leave it out.")
    return extractor if answer == "text" else judge
