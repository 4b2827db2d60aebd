"""Open the models of a run, without sending anything."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from provise.baselines.controls import Control
from provise.baselines.specialist import Specialist
from provise.core.errors import InputError
from provise.core.workers import cores
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import DEFAULT_CONCURRENCY, Caller
from provise.engine.plan import Plan
from provise.models.base import Model
from provise.models.cluster import on_ray
from provise.models.function import Function, FunctionModel
from provise.models.specs import ModelSpec
from provise.protocols.protocol import Protocol
from provise.protocols.sources import warn_if_unusable
from provise.store.records import ModelRecord

log = logging.getLogger(__name__)
# Where and how fast a model runs is no part of what it is, so shards and resumes may differ in it.
# Nor is `max_tokens`, since a reply that it cuts off is never kept; nor `recommended`, since
# the settings that it adds are recorded themselves.
_CIRCUMSTANCES = ("api_key_env", "device", "offload", "batch_size", "max_tokens", "recommended")


def _caller(
    spec: ModelSpec, model: Model, concurrency: int | None, budget: Budget | None
) -> Caller:
    if concurrency is not None and concurrency < 1:
        raise InputError("--concurrency must be at least 1.")
    settings = {
        k: v for k, v in {**spec.settings, **model.context}.items() if k not in _CIRCUMSTANCES
    }
    record = ModelRecord(spec=str(spec), settings=settings, control=isinstance(model, Control))
    usual = model.concurrency or (DEFAULT_CONCURRENCY if model.portable else cores())
    return Caller(spec, model, record, concurrency or usual, budget)


def open_caller(text: str, concurrency: int | None = None, budget: Budget | None = None) -> Caller:
    spec = ModelSpec.parse(text)
    return _caller(spec, spec.open(), concurrency, budget)


def open_model(
    model: str | Function, name: str | None, concurrency: int | None, budget: Budget
) -> Caller:
    """A function is known by its `name`, if the user gave one."""
    if isinstance(model, str):
        return open_caller(model, concurrency, budget)
    # The two prefixes keep a named function's run apart from that of any with no name.
    own = getattr(model, "__name__", type(model).__name__)
    spec = ModelSpec("python", name) if name else ModelSpec("function", own)
    return _caller(spec, FunctionModel(model, named=bool(name)), concurrency, budget)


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


def without_impossible_tasks(plan: Plan, caller: Caller) -> tuple[Plan, Caller]:
    """Leave out the tasks that a specialist cannot do. Its record then names its models."""
    caller.require(plan.answer)
    if not isinstance(model := caller.model, Specialist):
        return _within_its_views(plan, caller), caller
    left_out = {}
    for task, samples in plan.benchmark.by_task().items():
        items = [plan.items[sample.question.id] for sample in samples]
        for protocol in dict.fromkeys(item.protocol for item in items):
            assert isinstance(protocol, Protocol)
            questions = [item.question for item in items if item.protocol is protocol]
            if reason := model.why_not(protocol.spec, questions):
                left_out[task] = reason
    kept = [name for name, item in plan.items.items() if item.sample.question.task not in left_out]
    reasons = [f"{task} ({reason})" for task, reason in left_out.items()]
    if not kept:
        raise InputError(f"the specialist can do none of these tasks: {'; '.join(reasons)}.")
    if left_out:
        log.warning("The specialist leaves out: %s.", "; ".join(reasons))
        plan = replace(plan.only(kept), left_out=left_out)
    return plan, _caller(caller.spec, model, caller.concurrency, caller.budget)


@contextmanager
def served(caller: Caller, address: str | None, workers: int | None) -> Iterator[Caller]:
    """The same model, on a Ray cluster if one is named."""
    if address is None and workers is not None:
        raise InputError("--workers is for --ray. Without a cluster, use --concurrency.")
    if address is not None and not caller.model.portable:
        log.warning("%s runs here, not on Ray: it needs this machine's files.", caller.spec)
    if address is None or not caller.model.portable:
        yield caller
        return
    with on_ray(caller.spec, caller.model, address, workers) as pool:
        yield _caller(caller.spec, pool, None, caller.budget)


def open_judge(text: str, concurrency: int | None = None, budget: Budget | None = None) -> Caller:
    judge = open_caller(text, concurrency, budget)
    if not judge.model.takes_any_prompt:
        raise InputError(f"{judge.spec} cannot look at an image and answer. Name a VLM.")
    judge.require("text")
    return judge


def open_agent(text: str, concurrency: int | None = None, budget: Budget | None = None) -> Caller:
    agent = open_caller(text, concurrency, budget)
    if not agent.model.takes_any_prompt:
        raise InputError(f"{agent.spec} cannot be an agent. Give --agent a language model.")
    return agent


def frozen_judge(protocols: Sequence[Protocol]) -> str | None:
    judges = [protocol.spec.frozen.judge for protocol in protocols if protocol.spec.frozen]
    named = next(filter(None, judges), None)
    # Freezing writes neither, and a file from elsewhere must not choose where a key is sent.
    return None if named and ("base_url" in named or "api_key_env" in named) else named


def judge_name(record: ModelRecord) -> str:
    """A judge as a frozen protocol names it: with its settings, and wherever it is served."""
    settings = sorted(item for item in record.settings.items() if item[0] != "base_url")
    return ",".join([record.spec, *(f"{key}={value}" for key, value in settings)])
