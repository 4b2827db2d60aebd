"""A run goes on with the protocols that it froze, whatever the library holds by now."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.samples import Benchmark, Sample
from provise.engine.calls.open_models import judge_name
from provise.engine.plan import Plan, make_text_plan, stored_plan
from provise.engine.run.folder_choice import default_folder, usual_folder
from provise.engine.run.job import Job
from provise.engine.run.shards import take_shard
from provise.protocols.protocol import Protocol, library, load_protocol
from provise.protocols.routes import GIVEN
from provise.protocols.text import TextProtocol
from provise.store.migrations import earlier_folders, with_earlier_synth
from provise.store.records import TaskRecord
from provise.store.run_folder import RunFolder


def settled(job: Job, out: Path | None, shard: str | None) -> Job:
    """The job as it will be carried out: what its model can do of one shard, and with the frozen
    protocols of any run that it resumes."""

    def narrowed(plan: Plan) -> Job:
        whole = replace(job, plan=plan).within_reach()
        whole = whole.noting(system=job.policy.record(whole.plan, whole.caller, job.judge))
        return replace(whole, plan=take_shard(whole.plan, shard)) if shard else whole

    chosen, judge = narrowed(job.plan), judge_name(job.judge.record) if job.judge else None
    usual = usual_folder(chosen.record)
    for begun in [out] if out else earlier_folders(usual):
        frozen = _with_frozen_protocols(job.plan, RunFolder(begun), judge, named=bool(out))
        if frozen is not job.plan:
            resumed = narrowed(frozen)
            if out or default_folder(resumed.record) == begun:
                chosen = resumed
    return chosen


def _with_frozen_protocols(plan: Plan, folder: RunFolder, judge: str | None, named: bool) -> Plan:
    """The plan as the run in a folder began it. What the user has since changed stays changed, so
    that the folder is then refused.
    """
    if not folder.holds_a_run() or folder.record().answer != plan.answer:
        return plan
    begun = folder.samples() if (folder.path / "samples.jsonl").is_file() else ()
    benchmark = with_earlier_synth(begun, plan.benchmark, named)
    if plan.answer == "text":
        return _in_text(plan, benchmark, folder)
    old, routes = folder.record(), plan.routes
    stored = {
        task: route
        for task in plan.tasks.keys() & old.tasks.keys()
        if (route := _stored(plan, task, routes[task], old.tasks[task], folder))
    }
    benchmark = with_meanings_of(folder, benchmark)
    if not stored and benchmark == plan.benchmark:
        return plan
    drawn = (name for name, item in plan.items.items() if item.sample.question.task in stored)
    places = {name: old.places[name] for name in drawn if name in old.places}
    try:
        kept = {task: old.tasks[task] for task in stored}
        resumed = stored_plan(benchmark, routes | stored, judge, places, kept)
    except (InputError, ValueError):  # They were frozen for other questions, or another judge.
        return plan
    return replace(resumed, tasks=plan.tasks | {task: resumed.tasks[task] for task in stored})


def with_meanings_of(folder: RunFolder, benchmark: Benchmark) -> Benchmark:
    """Each question that a run holds, as that run understood and routed it."""

    def asked(sample: Sample) -> object:
        question = sample.question
        return question.id, question.text, [option.text for option in question.options]

    if not (folder.path / "samples.jsonl").is_file():
        return benchmark
    frozen = {sample.question.id: sample for sample in folder.samples()}
    samples = (
        s.model_copy(update={"meaning": old.meaning, "routed_by": old.routed_by})
        if (old := frozen.get(s.question.id)) and asked(old) == asked(s)
        else s
        for s in benchmark.samples
    )
    return benchmark.model_copy(update={"samples": tuple(samples)})


def _in_text(plan: Plan, benchmark: Benchmark, folder: RunFolder) -> Plan:
    old = folder.record().tasks.values()
    file = next(map(folder.protocol_file, old), None)
    if not (file and file.is_file()):
        return plan
    stored, now = TextProtocol.load(file), next(iter(plan.items.values())).protocol.spec
    # Our own wording may have changed since, and the user's may not.
    ours = now.prompt == TextProtocol.load().spec.prompt
    kept = ("reader_version", "prompt", "hints") if ours else ("reader_version",)
    if now.model_copy(update={name: getattr(stored.spec, name) for name in kept}) != stored.spec:
        return plan
    return make_text_plan(benchmark, stored, stored.frozen_metrics(old))


def _stored(
    plan: Plan, task: str, route: Sequence[Protocol], old: TaskRecord, folder: RunFolder
) -> list[Protocol]:
    """The protocols that the run froze for a task, if they are to replace those of `route`."""
    now, files = plan.tasks[task], list(map(folder.protocol_file, old.parts))
    checked = folder.record().system is not None  # Checks are no part of a digest.
    # A route also keeps its samples.
    unchanged = old.digest == now.digest and not old.route and not checked
    if unchanged or not all(file.is_file() for file in files):  # Or it had not asked anything.
        return []
    stored, shipped = list(map(load_protocol, files)), [p.spec for p in library()]
    ours = all(protocol.spec in shipped for protocol in route)
    routed = not any(part.reason.startswith(GIVEN) for part in (*now.parts, *old.parts))
    same = [_as_written(p, checked) for p in stored] == [_as_written(p, checked) for p in route]
    return stored if same or (ours and (routed or now.protocol == old.protocol)) else []


def _as_written(protocol: Protocol, checked: bool) -> list[Any]:
    """All of a protocol that its author wrote, in today's names, and no version of ours."""
    spec = protocol.spec
    if spec.paper:  # The rest is our translation of it.
        return [spec.paper]
    steps = (*protocol.parser.steps, *(protocol.checks.steps if checked else ()))
    wiring = [(step.id, step.component.name, step.inputs, step.params) for step in steps]
    feedback = [check.otherwise for check in spec.checks or () if checked]
    return [spec.prompt, spec.hints, spec.marks, wiring, feedback]
