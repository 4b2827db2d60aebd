"""Read a run's replies again, into a new run folder. No generator is called."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.replies import Reply
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import judge_name, open_judge
from provise.engine.plan import Plan, make_text_plan, stored_plan
from provise.engine.rounds.attempts import Recorded, stored_name
from provise.engine.rounds.planner import Planner
from provise.engine.rounds.retry_policy import RetryPolicy, checks_digest
from provise.engine.run.execution import KEPT_FACTS, ExtraFigures, execute
from provise.engine.run.job import Job
from provise.models.base import Model, ProviderError, Request
from provise.models.folder import SENT_PROMPT
from provise.models.specs import ModelSpec
from provise.protocols.own import OwnProtocols
from provise.protocols.protocol import Protocol, load_protocol
from provise.protocols.text import TextProtocol
from provise.store.records import ModelRecord, Result, RunRecord, SystemRecord
from provise.store.run_folder import RunFolder, reply_name

_COMPARED = {"outcome", "prediction", "score"}


class _StoredReplies(Model):
    cached = False

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder

    def send(self, request: Request) -> Reply:
        if reply := self._folder.replies.get(stored_name(request)):
            return reply
        raise ProviderError("the run has no reply for it. Finish that run first.", "this_request")


class _AbsentJudge(Model):
    """A run folder may come from anyone, so the address in it is never sent a key."""

    def send(self, request: Request) -> Reply:
        fix = "Give --judge, or for answers in text --extractor."
        raise ProviderError(f"the run has no judge's verdict for it. {fix}", "this_request")


def _stand_in(model: Model, record: ModelRecord, budget: Budget) -> Caller:
    provider, _, name = record.spec.partition(":")
    return Caller(ModelSpec(provider, name), model, record, budget=budget)


def rescore(
    path: Path,
    out: Path,
    own: OwnProtocols,
    judge_spec: str | None,
    concurrency: int | None,
    budget: Budget,
    progress: bool,
    extra_figures: ExtraFigures,
) -> Path:
    folder = RunFolder(path)
    old = folder.record()
    if out.resolve() == path.resolve():
        raise InputError("--out is the run itself. Name a new folder, so that both are kept.")
    judge = open_judge(judge_spec, concurrency, budget) if judge_spec else None
    if old.judge and not judge:
        judge = _stand_in(_AbsentJudge(), old.judge, Budget())
    if judge:
        judge.also_read(folder.verdicts)
    if old.answer == "image":
        own = own.for_benchmark(folder.benchmark())
    own.warn_if_unused(old.tasks, (p.protocol for task in old.tasks.values() for p in task.parts))
    plan = _plan(folder, old, own.protocols, judge_name(judge.record) if judge else None)
    _require_same_questions(folder, old, plan)
    caller = _stand_in(_StoredReplies(folder), old.model, budget)
    plan = replace(plan, left_out=old.left_out, shard=old.shard)
    origin = digest(old.model_dump(mode="json", exclude_unset=True, exclude=set(KEPT_FACTS)))
    kept = {key: getattr(old, key) for key in KEPT_FACTS}
    job = Job(plan, caller, judge, _replay(folder, old), old.repeats, kept)
    job = job.noting(rescored_from=origin, system=_system_record(old, plan, judge))
    return execute(job, out, progress, lambda new: extra_figures(new) | _changes(folder, new))


def _replay(folder: RunFolder, old: RunRecord) -> RetryPolicy:
    if (system := old.system) is None:
        return RetryPolicy()
    recorded = {(r.id, r.repeat): Recorded.of(r, fixed=bool(old.tool)) for r in folder.results()}
    planner = Planner(None) if system.planner else None
    return RetryPolicy(system.rounds, system.vote, planner, recorded=recorded)


def _system_record(old: RunRecord, plan: Plan, judge: Caller | None) -> SystemRecord | None:
    """A score is no longer optimistic once a judge that took no part gives all of it."""
    if (system := old.system) is None:
        return None
    took_part = (system.feedback_judge, system.planner and system.planner.spec)
    judged = all(item.judged for item in plan.items.values())
    independent = judged and judge is not None and judge.record.spec not in took_part
    checks = system.checks if old.shard else checks_digest(plan)
    return system.model_copy(
        update={"checks": checks, "optimistic": bool(old.tool) and not independent}
    )


def _require_same_questions(folder: RunFolder, old: RunRecord, plan: Plan) -> None:
    for result in folder.results():
        if plan.items[result.id].request(result.repeat).prompt == result.prompt:
            continue
        reply = folder.replies.get(reply_name(result.id, result.repeat))
        if not (reply and SENT_PROMPT in reply.details):  # No protocol of ours was asked.
            raise InputError(
                f"task {result.task!r}: the new protocol has a different prompt, so these replies "
                "do not answer it. Change only how it is read, or make a new run."
            )
    for name, task in plan.tasks.items():
        if task.reading and not old.tasks[name].reading:
            raise InputError(
                f"task {name!r} was not loaded for the authors' protocols, which bring their own "
                "metrics. Give them to `provise run`."
            )


def _plan(folder: RunFolder, old: RunRecord, own: Sequence[Protocol], judge: str | None) -> Plan:
    benchmark = folder.benchmark()
    if old.answer == "text":
        if own:
            raise InputError("this run's answers are in text, so --protocols does not apply.")
        file = folder.protocol_file(next(iter(old.tasks.values())))
        stored = TextProtocol.load(file)
        metrics = stored.frozen_metrics(old.tasks.values())
        return make_text_plan(benchmark, stored.with_extractor(judge), metrics)
    routes, kept = {}, {}
    for name, task in old.tasks.items():
        claims = [p for p in own if name in p.spec.tasks]
        if task.route and (others := {p.name for p in claims} - {p.protocol for p in task.route}):
            raise InputError(
                f"task {name!r} was asked by {task.protocol}. Give {min(others)} the `name` of "
                "the one that it replaces."
            )
        route, replaced = [], False
        for part in task.parts:
            named = [p for p in claims or own if p.name == part.protocol]
            new = named if task.route else claims or named
            if len(new) > 1:
                raise InputError(f"{' and '.join(p.name for p in new)} are both for {name!r}.")
            protocol = new[0] if new else load_protocol(folder.protocol_file(part))
            spec, replaced = protocol.spec, replaced or bool(new)
            rejudged = protocol.parser.needs_judge and spec.frozen and spec.frozen.judge != judge
            route.append(protocol.changed(frozen=None if rejudged else spec.frozen))
        routes[name] = route
        if not replaced:
            kept[name] = task
    return stored_plan(benchmark, routes, judge, old.places, kept)


def _changes(old: RunFolder, new: RunFolder) -> dict[str, Any]:
    def reading(result: Result) -> dict[str, Any]:
        return result.model_dump(include=_COMPARED)

    return {
        "changed": [
            {"id": now.id, "repeat": now.repeat, "before": reading(then), "after": reading(now)}
            for then, now in zip(old.results(), new.results(), strict=True)
            if reading(then) != reading(now)
        ]
    }
