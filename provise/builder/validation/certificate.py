"""What certification found. It holds no path, so that a frozen protocol can carry it."""

from typing import Literal

from pydantic import Field, JsonValue

from provise.core.schema import Record

Interval = tuple[float, float]
LAX_FULL_RATE = 0.1  # A metric that gives full marks to more wrong answers than this is lax.


class Limits(Record):
    """What a protocol must reach. Each is compared with the measured rate, not its interval."""

    min_read_rate: float = 0.97
    max_false_answer_rate: float = 0.02
    full_marks: float = Field(0.9, description="The score from which a graded metric is full.")
    min_right_full_rate: float = 0.9
    max_farthest_full_rate: float = 0.1


class MetricUse(Record):
    name: str
    settings: dict[str, JsonValue] = Field(default_factory=dict)


class MetricCheck(MetricUse):
    """How a metric scores undamaged drawings: against what they show, and against other truths."""

    drawings: int
    right_full_rate: float
    right_mean_score: float
    wrong_full_rate: float = Field(description="High for a lax metric.")
    wrong_mean_score: float
    farthest_full_rate: float = Field(description="Drawings that no wrong truth marked down.")
    passed: bool

    def warning(self) -> str | None:
        """A lax metric is the benchmark's own choice, so it is shown and not refused."""
        if self.wrong_full_rate <= LAX_FULL_RATE:
            return None
        settings = ", ".join(f"{name}={value}" for name, value in self.settings.items())
        return (
            f"The metric {self.name}{settings and f' ({settings})'} is lax: it gives full marks "
            f"to {self.wrong_full_rate:.0%} of random wrong answers."
        )


class Tally(Record):
    """`count` of the `trials` were read right; or, among non-answers, were given an answer."""

    count: int
    trials: int
    rate: float
    rate_interval: Interval


class Certificate(Record):
    format: Literal["provise.certificate.v1"] = "provise.certificate.v1"
    protocol: str
    digest: str
    passed: bool
    failures: tuple[str, ...] = Field(description="Each limit that was missed, in words.")
    prompt_check: str = Field(description="`by construction`, `followed` or `unchecked`.")
    read_rate: float
    read_rate_interval: Interval
    false_answer_rate: float
    false_answer_rate_interval: Interval
    misread: int = Field(description="Drawn answers that were read as another answer.")
    errors: int = Field(description="Trials in which the parser crashed.")
    read_by_condition: dict[str, Tally]
    false_answers_by_condition: dict[str, Tally]
    metrics: tuple[MetricCheck, ...]
    limits: Limits
    questions: int
    samples: int
    seed: int
