"""Open the models of a run, without sending anything."""

from provise.core.errors import InputError
from provise.core.workers import cores
from provise.engine.budget import Budget
from provise.engine.calls import DEFAULT_CONCURRENCY, Caller
from provise.engine.controls import Control
from provise.models.specs import ModelSpec
from provise.store.records import ModelRecord


def open_caller(text: str, concurrency: int | None = None, budget: Budget | None = None) -> Caller:
    if concurrency is not None and concurrency < 1:
        raise InputError("--concurrency must be at least 1.")
    spec = ModelSpec.parse(text)
    model = spec.open()
    settings = {**spec.settings, **model.context}
    settings.pop("api_key_env", None)
    record = ModelRecord(spec=str(spec), settings=settings, control=isinstance(model, Control))
    width = concurrency or (DEFAULT_CONCURRENCY if model.cached else cores())
    return Caller(spec, model, record, width, budget)


def open_judge(text: str, concurrency: int | None = None, budget: Budget | None = None) -> Caller:
    judge = open_caller(text, concurrency, budget)
    if not judge.model.cached:
        raise InputError(f"{judge.spec} cannot look at an image and answer. Name a VLM.")
    judge.require("text")
    return judge


def judge_name(record: ModelRecord) -> str:
    """A judge as a frozen protocol names it: with its settings, and wherever it is served."""
    settings = sorted(item for item in record.settings.items() if item[0] != "base_url")
    return ",".join([record.spec, *(f"{key}={value}" for key, value in settings)])
