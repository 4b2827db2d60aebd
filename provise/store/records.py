"""What a run folder's JSON files hold."""

from typing import Literal

from pydantic import Field, JsonValue

from provise.core.schema import Record

Outcome = Literal["correct", "incorrect", "no_answer", "refused", "unscored", "error"]
Stage = Literal["input", "provider", "parser", "judge", "metric"]


class ModelRecord(Record):
    spec: str
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    control: bool = False


class TaskRecord(Record):
    """How a task was asked. `file` is its frozen protocol, within the run folder."""

    level: str | None
    metrics: tuple[str, ...]
    protocol: str
    digest: str
    file: str
    reason: str
    frozen: bool = Field(description="Whether the protocol had been frozen before this run.")
    corrections: tuple[dict[str, JsonValue], ...] = ()
    hints_from_truth: tuple[str, ...] = ()


class RunRecord(Record):
    """`run.json`."""

    format: Literal["provise.run.v1"] = "provise.run.v1"
    provise_version: str
    benchmark: str
    data_digest: str
    samples: int
    repeats: int
    model: ModelRecord
    tasks: dict[str, TaskRecord]


class Result(Record):
    """A line of `results.jsonl`."""

    id: str
    repeat: int
    task: str
    outcome: Outcome
    prediction: JsonValue = None
    score: float | None = None
    truth: JsonValue = None
    metric: str
    details: dict[str, float] = Field(default_factory=dict)
    reason: str | None = Field(None, description="Why there is no answer, or an error's cause.")
    stage: Stage | None = None
    protocol: str
    protocol_digest: str
    prompt: str
    reply: str | None = Field(None, description="The drawing, within the run folder.")
    latency: float | None = None
    hints_from_truth: tuple[str, ...] = ()
    control: bool = False
