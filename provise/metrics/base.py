"""The metric registry. A metric is `(prediction, truth, *, settings) -> Verdict`.

One that judges a measurement by itself takes no truth. A third input is the target's walls.
"""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from provise.core.answers import Answer, Choice, Kind, Quantity, kinds_in
from provise.core.errors import InputError, within
from provise.core.registry import Registry
from provise.core.samples import Benchmark, Sample, Target
from provise.language.equal_options import as_in_key
from provise.language.units import converted

METRICS = Registry("metric", "provise.metrics")
metric = METRICS.register

UNVERIFIED = "unverified"
# What a protocol that measures an image is frozen for, if nothing names its metric.
MEASURING_METRICS = (UNVERIFIED, "in_range", "numeric_relative_error")
Fraction = Annotated[float, Field(ge=0, le=1)]
Limit = Annotated[float, Field(ge=0)]
# An error that equals its limit on paper must not fail by the last bit of a float.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Verdict:
    """A score in 0–1, whether it counts as correct, and the measurements behind it."""

    score: float
    passed: bool
    details: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, passed: bool, **details: float) -> "Verdict":
        """Full marks or none."""
        return cls(float(passed), passed, details)


@metric(version=1)
def unverified(prediction: Answer, truth: Answer) -> None:
    """Read the answer and leave it unscored."""


def needs_truth(name: str) -> bool:
    return name != UNVERIFIED and len(METRICS[name].inputs) > 1


def metric_settings(target: Target) -> dict[str, object]:
    """Packages call a metric's one limit `threshold` or `tolerance`; take either for it."""
    if target.metric == UNVERIFIED:
        return {}
    names = {"threshold", "tolerance"}
    own = names & METRICS[target.metric].params.model_fields.keys()
    if len(own) != 1:
        return dict(target.settings)
    if len({str(target.settings[name]) for name in names & target.settings.keys()}) > 1:
        raise InputError("`threshold` and `tolerance` mean the same here. Give only one.")
    given = {min(own) if key in names else key: value for key, value in target.settings.items()}
    return {**target.defaults, **given}


def check_target(target: Target, kind: Kind) -> None:
    """Raise an `InputError` unless answers of this kind can be scored against the target."""
    definition = METRICS[target.metric]
    with within(f"metric {target.metric}"):
        definition.bind(metric_settings(target))
        predictions, *others = map(kinds_in, definition.inputs.values())
        if kind not in predictions:
            raise InputError(
                f"it scores {' or '.join(predictions)}, but the answer is a {kind}. "
                "Correct `answer_type` or `evaluation.metric`."
            )
        if not needs_truth(target.metric):
            return
        truths = others[0]
        if target.answer is None or target.answer.kind not in truths:
            raise InputError(
                f"it needs a {' or '.join(truths)} as the truth. Give `answer` or "
                f"`evaluation.mask_path`, or run without scores under the metric {UNVERIFIED}."
            )


def check_targets(benchmark: Benchmark) -> None:
    for sample in benchmark.samples:
        with within(f"{benchmark.name}, sample {sample.question.id!r}"):
            check_target(sample.target, sample.question.kind)


def score(prediction: Answer, target: Target) -> Verdict | None:
    """Judge a prediction; None where there is nothing to judge it by."""
    if target.metric == UNVERIFIED:
        return None
    if isinstance(target.answer, Choice) and not isinstance(prediction, Choice):
        return Verdict.of(False)  # A clear drawing of something that is not among the options.
    if prediction.kind == "quantity" and target.metric == "exact_count":
        return Verdict.of(False)  # A number that is not whole.
    unit = getattr(target.answer, "unit", None)
    # Lending a bare number the truth's unit would be half the answer.
    if isinstance(prediction, Quantity) and unit and converted(0, prediction.unit, unit) is None:
        return Verdict.of(False)
    given = (prediction, target.answer, target.walls)[: len(METRICS[target.metric].inputs)]
    verdict: Verdict = METRICS[target.metric].bind(metric_settings(target))(*given)
    if not 0 <= verdict.score <= 1:
        raise ValueError(f"the metric {target.metric} gave {verdict.score}, outside 0–1")
    return verdict


def score_sample(prediction: Answer, sample: Sample) -> Verdict | None:
    """As `score`, where an option that has the true one's words is right too."""
    return score(as_in_key(prediction, sample), sample.target)
