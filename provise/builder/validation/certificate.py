"""What validation found. It holds no path, so that a frozen protocol can carry it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field, JsonValue

from provise.builder.validation.metric_check import MetricCheck, MetricUse
from provise.core.samples import Question
from provise.core.schema import Record
from provise.metrics.base import UNVERIFIED
from provise.protocols.freezing import frozen_data
from provise.protocols.prompt_marks import colour_fault, prompt_check
from provise.protocols.protocol import Protocol
from provise.stats.intervals import Interval

# What a protocol must reach. Each limit is compared with the measured rate, not its interval.
MIN_READ_RATE = 0.97
MAX_FALSE_ANSWER_RATE = 0.02
MIN_ABSTAIN_RATE = 0.9  # Of a judge's twelve verdicts, one may be wrong.
MIN_AGREEMENT_RATE = 0.8  # Of six pairs, likewise.


class Rate(Record):
    """`count` of the `trials` were read right; or, among non-answers, were given an answer."""

    count: int
    trials: int
    rate: float
    rate_interval: Interval


class Certificate(Record):
    """A figure is None, and is left out, where the `method` does not measure it."""

    format: Literal["provise.certificate.v1"] = "provise.certificate.v1"
    method: Literal["painted", "judged", "measured"] = "painted"
    protocol: str
    digest: str
    passed: bool
    failures: tuple[str, ...] = Field(description="Each limit that was missed, in words.")
    prompt_check: str | None = Field(None, description="None for a measurement of the image.")
    read_rate: float | None = None
    read_rate_interval: Interval | None = None
    measured_rate: float | None = None
    false_answer_rate: float | None = None
    false_answer_rate_interval: Interval | None = None
    abstain_rate: float | None = None
    scribble_abstain_rate: float | None = None
    agreement_rate: float | None = None
    misread: int | None = Field(None, description="Answers that were read as another answer.")
    errors: int | None = Field(None, description="Trials in which the parser crashed.")
    read_by_condition: dict[str, Rate] | None = None
    false_answers_by_condition: dict[str, Rate] | None = None
    metrics: tuple[MetricCheck | MetricUse, ...]
    limits: dict[str, float]
    questions: int
    samples: int | None = None
    seed: int | None = None
    following: dict[str, JsonValue] | None = Field(None, description="The test of its prompt.")

    def plain(self) -> dict[str, Any]:
        return {k: v for k, v in self.model_dump(mode="json").items() if v is not None}

    def rates(self) -> dict[str, Any]:
        return {key: value for key, value in self.plain().items() if "_rate" in key}


def about_prompt(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    judge: str | None,
) -> dict[str, Any]:
    """The fields of a certificate that another wording of the prompt changes."""
    frozen = frozen_data(protocol, protocol.name, {metric.name for metric in metrics}, judge)
    check = None if protocol.measures else prompt_check(protocol, questions)
    return {"digest": frozen["frozen"]["digest"], "prompt_check": check}


def certificate_of(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    failures: Mapping[str, bool],
    /,
    **figures: Any,
) -> Certificate:
    """`failures` says of each of a method's own faults whether it happened. Those of the prompt's
    colours and of the metrics are added."""
    checks = [metric for metric in metrics if isinstance(metric, MetricCheck)]
    found = (
        None if protocol.measures else colour_fault(protocol, questions),
        *(failure for failure, happened in failures.items() if happened),
        *(check.failure() for check in checks),
    )
    return Certificate(
        protocol=protocol.name,
        passed=not any(found),
        failures=tuple(filter(None, found)),
        metrics=tuple(metric for metric in metrics if metric.name != UNVERIFIED),
        **about_prompt(protocol, questions, metrics, None),
        **figures,
    )
