"""Open the models of a run, without sending anything."""

import logging
from collections.abc import Sequence

from provise.baselines.controls import Control
from provise.core.errors import InputError
from provise.core.workers import cores
from provise.engine.calls.budget import Budget
from provise.engine.calls.caller import DEFAULT_CONCURRENCY, Caller
from provise.models.base import Model
from provise.models.function import Function, FunctionModel
from provise.models.specs import ModelSpec
from provise.protocols.protocol import Protocol
from provise.store.records import ModelRecord

log = logging.getLogger(__name__)
# Where and how fast a model runs is no part of what it is, so shards and resumes may differ in it.
# Nor is `max_tokens`, since a reply that it cuts off is never kept; nor `recommended`, since
# the settings that it adds are recorded themselves.
_CIRCUMSTANCES = ("api_key_env", "device", "offload", "batch_size", "max_tokens", "recommended")


def caller_of(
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
    return caller_of(spec, spec.open(), concurrency, budget)


def open_model(
    model: str | Function, name: str | None, concurrency: int | None, budget: Budget
) -> Caller:
    """A function is known by its `name`, if the user gave one."""
    if isinstance(model, str):
        return open_caller(model, concurrency, budget)
    # The two prefixes keep a named function's run apart from that of any with no name.
    own = getattr(model, "__name__", type(model).__name__)
    spec = ModelSpec("python", name) if name else ModelSpec("function", own)
    return caller_of(spec, FunctionModel(model, named=bool(name)), concurrency, budget)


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
