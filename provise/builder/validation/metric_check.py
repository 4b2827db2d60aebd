"""Whether a metric gives full marks to a right drawing, and not to a wrong one."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field, JsonValue

from provise.benchmarks.package_records import USUAL_METRIC
from provise.builder.validation.trials import AnswerRange
from provise.core.answers import Answer, Box, Direction, Kind, Mask, Points, kinds_in
from provise.core.errors import InputError
from provise.core.samples import Question, Sample, Target
from provise.core.schema import Record, validated
from provise.metrics.base import METRICS, check_target, metric_settings, score
from provise.metrics.sameness import same_answer
from provise.protocols.protocol import Protocol

FULL_MARKS = 0.9  # The score from which a graded metric counts as full.
MIN_RIGHT_FULL_RATE = 0.9
MAX_FARTHEST_FULL_RATE = 0.1
METRIC_LIMITS = {
    "full_marks": FULL_MARKS,
    "min_right_full_rate": MIN_RIGHT_FULL_RATE,
    "max_farthest_full_rate": MAX_FARTHEST_FULL_RATE,
}
LAX_FULL_RATE = 0.1  # A metric that gives full marks to more wrong answers than this is lax.
WRONG_TRUTHS = 16
_ANSWERS_TRIED = 24
REGION = 0.05  # The radius of the true region that is made up around a point.
_REGION_GRID = 128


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

    def failure(self) -> str | None:
        if self.passed:
            return None
        return (
            f"The metric {self.name} gives full marks to {self.right_full_rate:.0%} of right "
            f"drawings, and to {self.farthest_full_rate:.0%} whatever the truth is."
        )

    def warning(self) -> str | None:
        """A lax metric is the benchmark's own choice, so it is shown and not refused."""
        if self.wrong_full_rate <= LAX_FULL_RATE:
            return None
        settings = ", ".join(f"{name}={value}" for name, value in self.settings.items())
        return (
            f"The metric {self.name}{settings and f' ({settings})'} is lax: it gives full marks "
            f"to {self.wrong_full_rate:.0%} of random wrong answers."
        )


def _takes(metric: MetricUse, kind: Kind) -> bool:
    prediction, *_ = METRICS[metric.name].inputs.values()
    return kind in kinds_in(prediction)


def scored_by(metric: MetricUse, questions: Sequence[Question]) -> list[Question]:
    return [question for question in questions if _takes(metric, question.kind)]


def commonest_metrics(samples: Sequence[Sample]) -> list[MetricUse]:
    """Each metric, with its commonest settings."""
    uses = Counter(json.dumps([s.target.metric, s.target.settings]) for s in samples)
    commonest: dict[str, MetricUse] = {}
    for name, settings in (json.loads(text) for text, _ in uses.most_common()):
        commonest.setdefault(name, MetricUse(name=name, settings=settings))
    return list(commonest.values())


def default_metrics(protocol: Protocol, questions: Sequence[Question]) -> list[MetricUse]:
    """Those that a protocol was frozen for or lists, or else the usual one for each kind."""
    spec = protocol.spec
    listed = [MetricUse(name=n) for n in (spec.frozen.metrics if spec.frozen else spec.metrics)]
    usual = [MetricUse(name=name) for name in sorted({USUAL_METRIC[q.kind] for q in questions})]
    return [metric for metric in listed if scored_by(metric, questions)] or usual


def _target(metric: MetricUse, answer: Answer) -> Target:
    """The target for which an answer is right. Points may need a region around them."""
    *_, truth = METRICS[metric.name].inputs.values()
    kinds = kinds_in(truth)
    if isinstance(answer, Points) and "points" not in kinds:
        points = np.array(answer.points)
        if "mask" in kinds:
            grid = (np.indices((_REGION_GRID, _REGION_GRID)).T[:, :, None] + 0.5) / _REGION_GRID
            answer = Mask.of(np.linalg.norm(grid - points, axis=3).min(axis=2) <= REGION)
        else:
            (x1, y1), (x2, y2) = points.min(axis=0) - REGION, points.max(axis=0) + REGION
            answer = Box(x1=x1, y1=y1, x2=x2, y2=y2)
    return Target(answer=answer, metric=metric.name, settings=metric.settings)


def real_settings(metric: MetricUse) -> dict[str, Any]:
    """Every setting that scoring will use, the defaults among them."""
    given = metric_settings(Target(answer=None, metric=metric.name, settings=metric.settings))
    return validated(METRICS[metric.name].params, given).model_dump(mode="json")


def _score(metric: MetricUse, read: Answer | None, truth: Answer) -> float:
    verdict = score(read, _target(metric, truth)) if read else None
    return verdict.score if verdict else 0.0


def require_fit(metric: MetricUse, questions: Sequence[Question]) -> None:
    """Raise an `InputError` unless the metric, so set, scores some of these questions."""
    if not (scored := scored_by(metric, questions)):
        raise InputError(f"the metric {metric.name} cannot score a {questions[0].kind}.")
    answer = AnswerRange().pick(scored[0], np.random.default_rng(0))
    check_target(_target(metric, answer), scored[0].kind)


def grades_angles(metric: MetricUse) -> bool:
    """Does it take directions as angles, and not as eight names?"""
    return _takes(metric, "direction") and (
        _score(metric, Direction(degrees=1), Direction(degrees=0)) > 0
    )


def try_metric(metric: MetricUse, questions: Sequence[Question]) -> MetricCheck:
    """On random answers to questions that it scores, as a faultless judge would report them."""
    rng, answer_range = np.random.default_rng(0), AnswerRange()
    asked = islice(cycle(questions), _ANSWERS_TRIED)
    readings = [(q, answer, answer) for q in asked for answer in (answer_range.pick(q, rng),)]
    return check_metric(metric, readings, answer_range, rng)


def check_metric(
    metric: MetricUse,
    readings: Sequence[tuple[Question, Answer, Answer | None]],
    answer_range: AnswerRange,
    rng: np.random.Generator,
) -> MetricCheck:
    """`readings` holds a question, what was painted and what was read, for undamaged drawings."""
    right, wrong, farthest = [], [], []
    for question, painted, read in readings:
        right.append(_score(metric, read, painted))
        others = (answer_range.pick(question, rng) for _ in range(WRONG_TRUTHS))
        scores = [_score(metric, read, o) for o in others if not same_answer(o, painted)]
        wrong += scores
        farthest.append(min(scores, default=0))

    def full(scores: list[float]) -> float:
        return round(fmean([value >= FULL_MARKS for value in scores] or [0]), 4)

    return MetricCheck(
        name=metric.name,
        settings=real_settings(metric),
        drawings=len(right),
        right_full_rate=full(right),
        right_mean_score=round(fmean(right), 4),
        wrong_full_rate=full(wrong),
        wrong_mean_score=round(fmean(wrong or [0]), 4),
        farthest_full_rate=full(farthest),
        passed=full(right) >= MIN_RIGHT_FULL_RATE and full(farthest) <= MAX_FARTHEST_FULL_RATE,
    )
