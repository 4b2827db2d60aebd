"""Evaluating a model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

from provise.api.arguments import Place, listed, name_or_path, optional_path
from provise.benchmarks.doubts import warn_of_doubts
from provise.benchmarks.sources import open_benchmark
from provise.core.errors import InputError, unknown
from provise.core.samples import Benchmark
from provise.engine import rescore as rescoring
from provise.engine import shards
from provise.engine.budget import Budget
from provise.engine.calls import Caller
from provise.engine.estimate import estimate
from provise.engine.export import export_plan
from provise.engine.models import (
    frozen_judge,
    judge_name,
    open_caller,
    open_judge,
    served,
    without_impossible_tasks,
)
from provise.engine.plan import Plan, make_plan, make_text_plan
from provise.engine.planner import Planner
from provise.engine.resume import with_frozen_protocols
from provise.engine.run import Run, default_folder, describe, earlier_folders, execute
from provise.engine.system import System
from provise.paper.protocols import open_protocols
from provise.protocols.own import OwnProtocols
from provise.protocols.protocol import Protocol
from provise.protocols.routes import Routes
from provise.protocols.sources import warn_if_unusable
from provise.protocols.text import TextProtocol
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder
from provise.verification.runs import tool_figures, warn_if_unscorable
from provise.verification.tool import checked_options, open_tool

_LONGEST_NAME = 120  # It has to fit in a table's heading.


def _plan(
    benchmark: Benchmark,
    answer: str,
    coordinates: str | None,
    routes: Routes | None,
    own: OwnProtocols,
    judge: str | None,
    perceiving: Sequence[Protocol] = (),
) -> Plan:
    if answer == "text":
        if routes:
            raise InputError("--route chooses a drawing, so it is not for --answer text.")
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
    plan = make_plan(benchmark, routes, perceiving or own.protocols, judge)
    warn_if_unscorable(plan)
    warn_if_unusable(plan.items)
    own.warn_if_unused(plan.tasks, (item.protocol.name for item in plan.items.values()))
    return plan


def _own(protocols: Place | None, reading: str | None, answer: str = "image") -> OwnProtocols:
    if reading and answer == "text":
        raise InputError("--reading is for drawings, so it is not for --answer text.")
    return open_protocols(optional_path(protocols), reading)


def _reader(answer: str, judge: str | None, extractor: str | None) -> str | None:
    """The model that reads replies. An extractor is to text what a judge is to drawings."""
    if extractor and answer != "text":
        raise InputError("--extractor is for answers in text. Leave it out.")
    return extractor if answer == "text" else judge


def _display_name(name: str | None) -> str | None:
    if name is None:
        return None
    line = " ".join(name.split())
    if not (0 < len(line) <= _LONGEST_NAME and line.isprintable()):
        raise InputError(f"--name must be 1 to {_LONGEST_NAME} printable characters.")
    return line


@overload
def run(bench: Place, model: str, *, dry_run: Literal[True], **options: Any) -> dict[str, Any]: ...
@overload
def run(bench: Place, model: str, *, dry_run: Literal[False] = False, **options: Any) -> Run: ...
def run(  # type: ignore[misc]
    bench: Place,
    model: str,
    *,
    out: Place | None = None,
    name: str | None = None,
    protocols: Place | None = None,
    reading: str | None = None,
    routes: Routes | None = None,
    answer: str = "image",
    coordinates: str | None = None,
    judge: str | None = None,
    extractor: str | None = None,
    tasks: str | Sequence[str] = (),
    limit: int | None = None,
    repeats: int = 1,
    rounds: int = 1,
    vote: int = 1,
    planner: str | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    dry_run: bool = False,
    ray: str | None = None,
    workers: int | None = None,
    shard: str | None = None,
    perception: str | None = None,
    semantic: Place | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> Run | dict[str, Any]:
    """Evaluate `model` on `bench`, a package's path, or a name such as `synth`.

    A run with errors returns like any other, with `complete` false. A dry run returns the requests
    that would be sent, and their cost. `name` is what tables and plots call the run.
    """
    spending, own, folder = Budget(budget), _own(protocols, reading, answer), optional_path(out)
    caller = open_caller(model, concurrency, spending)
    judge = _reader(answer, judge or frozen_judge(own.protocols), extractor)
    judging = open_judge(judge, concurrency, spending) if judge else None
    planning = Planner(open_judge(planner, concurrency, spending)) if planner else None
    with open_benchmark(
        name_or_path(bench), listed(tasks), limit, allow_outside, own.reader
    ) as benchmark:
        table = optional_path(semantic)
        options = checked_options(benchmark.tool, perception=perception, semantic=table)
        tool = open_tool(benchmark.tool, **options) if benchmark.tool else None
        local = tool.protocols(benchmark, (), judged=bool(judge)) if tool and perception else ()
        named = judge_name(judging.record) if judging else None
        plan = _plan(benchmark, answer, coordinates, routes, own, named, local)
        if not tool:
            warn_of_doubts(benchmark.samples)
        if tool and tool.no_scorer and plan.judged_tasks and not judge:
            raise InputError(tool.no_scorer)
        system = System(rounds, vote, planning, tool.feedback if tool else None)

        def settled(plan: Plan) -> tuple[Plan, Caller, RunRecord]:
            plan, able = without_impossible_tasks(plan, caller)
            around = {"system": system.record(plan, able, judging)}
            plan = shards.take_shard(plan, shard) if shard else plan
            return plan, able, describe(plan, able, judging, repeats).model_copy(update=around)

        fresh = settled(plan)
        for begun in [folder] if folder else earlier_folders(fresh[2]):
            if (kept := with_frozen_protocols(plan, RunFolder(begun), named)) is not plan:
                resumed = settled(kept)
                if folder or default_folder(resumed[2]) == begun:
                    fresh = resumed
        plan, caller, record = fresh
        record = record.model_copy(update={"name": _display_name(name)})
        if dry_run:
            return estimate(plan, record, caller, judging, folder, system)
        if tool:
            tool.connect()
        figures = partial(tool_figures, tool=tool)
        with served(caller, ray, workers) as caller:
            return execute(plan, record, caller, judging, folder, progress, figures, system)


def merge(*runs: Place, out: Place) -> Run:
    """Join the shards of a run."""
    paths = [Path(each).expanduser() for each in runs]
    return shards.merge(paths, Path(out).expanduser(), tool_figures)


def rescore(
    run: Place,
    *,
    out: Place,
    protocols: Place | None = None,
    reading: str | None = None,
    judge: str | None = None,
    extractor: str | None = None,
    concurrency: int | None = None,
    budget: float | None = None,
    progress: bool = True,
) -> Run:
    """Read a run's replies again. The new run's summary lists what `changed`."""
    old, new = Path(run).expanduser(), Path(out).expanduser()
    if reading and not protocols:  # The run's own protocols hold what both readings need.
        protocols = old / "protocols"
    own, record = _own(protocols, reading), RunFolder(old).record()
    wants_second_opinion = judge and record.system and not protocols
    if wants_second_opinion and record.tool and (scorer := open_tool(record.tool).second_opinion()):
        own = replace(own, protocols=(scorer.changed(tasks=tuple(record.tasks)),))
    return rescoring.rescore(
        old,
        new,
        own,
        _reader(record.answer, judge, extractor),
        concurrency,
        Budget(budget),
        progress,
        tool_figures,
    )


def export(
    bench: Place,
    *,
    out: Place,
    protocols: Place | None = None,
    reading: str | None = None,
    routes: Routes | None = None,
    answer: str = "image",
    coordinates: str | None = None,
    tasks: str | Sequence[str] = (),
    limit: int | None = None,
    allow_outside: bool = False,
) -> dict[str, Any]:
    """Write each sample's prompt and input images, to generate elsewhere."""
    own = _own(protocols, reading, answer)
    with open_benchmark(
        name_or_path(bench), listed(tasks), limit, allow_outside, own.reader
    ) as benchmark:
        plan = _plan(benchmark, answer, coordinates, routes, own, None)
        return export_plan(plan, Path(out).expanduser())
