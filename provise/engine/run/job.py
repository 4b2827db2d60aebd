"""All that a run needs before its first request. Every kind of run is assembled as one of these."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from provise.baselines.controls import Control
from provise.baselines.specialist import Specialist
from provise.core.errors import InputError
from provise.core.version import __version__
from provise.engine.calls.caller import Caller
from provise.engine.calls.open_models import caller_of
from provise.engine.plan import Plan
from provise.engine.rounds.retry_policy import RetryPolicy
from provise.models.cluster import on_ray
from provise.models.folder import FolderModel
from provise.protocols.source_faults import warn_if_unusable
from provise.store.records import RunRecord

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """A plan, and the models that carry it out. `facts` are further fields of its record."""

    plan: Plan
    caller: Caller
    judge: Caller | None = None
    policy: RetryPolicy = field(default_factory=RetryPolicy)
    repeats: int = 1
    facts: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def record(self) -> RunRecord:
        """Its `run.json`. Raises `InputError` if these models cannot carry out the plan."""
        plan, caller = self.plan, self.caller
        if self.repeats < 1:
            raise InputError("--repeats must be at least 1.")
        caller.require(plan.answer)
        self.introduce_samples()
        if (judged := plan.judged_tasks) and self.judge is None:
            raise InputError(
                f"a VLM reads the drawings of {' and '.join(judged)}. Name one with --judge SPEC; "
                "or use --route TASK=PROTOCOL for one that needs none (see `provise list "
                "protocols`), or --task for the other tasks."
            )
        return RunRecord(
            provise_version=__version__,
            benchmark=plan.benchmark.name,
            data_digest=plan.benchmark.digest(),
            samples=len(plan.items),
            repeats=self.repeats,
            model=caller.record,
            answer=plan.answer,
            judge=self.judge.record if self.judge and judged else None,
            tasks=plan.tasks,
            places=plan.places,
            left_out=plan.left_out,
            shard=plan.shard,
            official=plan.benchmark.official,
            origin=plan.benchmark.origin,
            tool=plan.benchmark.tool,
            **self.facts,
        )

    def introduce_samples(self) -> None:
        """Tell a control the truths, and a folder of replies the ids."""
        model, plan = self.caller.model, self.plan
        if isinstance(model, Control):
            model.learn_targets(plan.items)
        if isinstance(model, FolderModel):
            model.learn_ids([*plan.benchmark.all_ids, *plan.items])

    @contextmanager
    def served(self, address: str | None, workers: int | None) -> Iterator["Job"]:
        """With its model on a Ray cluster, if one is named."""
        caller = self.caller
        if address is None and workers is not None:
            raise InputError("--workers is for --ray. Without a cluster, use --concurrency.")
        if address is not None and not caller.model.portable:
            log.warning("%s runs here, not on Ray: it needs this machine's files.", caller.spec)
        if address is None or not caller.model.portable:
            yield self
            return
        with on_ray(caller.spec, caller.model, address, workers) as pool:
            yield replace(self, caller=caller_of(caller.spec, pool, None, caller.budget))

    def noting(self, **facts: Any) -> "Job":
        return replace(self, facts={**self.facts, **facts})

    def within_reach(self) -> "Job":
        """Without asking what the model cannot do."""
        caller = self.caller
        caller.require(self.plan.answer)
        if not isinstance(model := caller.model, Specialist):
            return replace(self, plan=_within_its_views(self.plan, caller))
        plan = _within_its_skills(self.plan, model)
        # Its record now names the models that these tasks need.
        caller = caller_of(caller.spec, model, caller.concurrency, caller.budget)
        return replace(self, plan=plan, caller=caller)


def _within_its_views(plan: Plan, caller: Caller) -> Plan:
    """A sample with more images than the model takes is not asked."""
    if (most := caller.spec.terms.most_views or caller.model.most_views(plan.answer)) is None:
        return plan
    takes = f"{caller.spec} takes {most if most > 1 else 'one image'}"
    over = {
        name: replace(
            item,
            unusable=f"it has {count} images, and {takes}. To send fewer, pass --max-views {most}.",
        )
        for name, item in plan.items.items()
        if not item.unusable and (count := len(item.request(0).images)) > most
    }
    warn_if_unusable(plan.items | over if over else {})
    return replace(plan, items=plan.items | over)


def _within_its_skills(plan: Plan, specialist: Specialist) -> Plan:
    left_out = {}
    for task, samples in plan.benchmark.by_task().items():
        items = [plan.items[sample.question.id] for sample in samples]
        for protocol in plan.routes[task]:
            questions = [item.question for item in items if item.protocol is protocol]
            if questions and (reason := specialist.why_not(protocol.spec, questions)):
                left_out[task] = reason
    if not left_out:
        return plan
    kept = [name for name, item in plan.items.items() if item.sample.question.task not in left_out]
    reasons = "; ".join(f"{task} ({reason})" for task, reason in left_out.items())
    if not kept:
        raise InputError(f"the specialist can do none of these tasks: {reasons}.")
    log.warning("The specialist leaves out: %s.", reasons)
    return replace(plan.only(kept), left_out=left_out)
