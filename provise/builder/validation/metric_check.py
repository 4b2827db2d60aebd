"""Whether a metric gives full marks to a right drawing, and not to a wrong one."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from provise.benchmarks.package_records import USUAL_METRIC
from provise.builder.validation.certificate import (
    FULL_MARKS,
    MAX_FARTHEST_FULL_RATE,
    MIN_RIGHT_FULL_RATE,
    MetricCheck,
    MetricUse,
)
from provise.builder.validation.trials import AnswerRange
from provise.core.answers import Answer, Box, Direction, Kind, Mask, Points, kinds_in
from provise.core.errors import InputError
from provise.core.samples import Question, Target
from provise.core.schema import validated
from provise.metrics.base import METRICS, check_target, metric_settings, score
from provise.metrics.sameness import same_answer
from provise.protocols.protocol import Protocol

WRONG_TRUTHS = 16
_ANSWERS_TRIED = 24
REGION = 0.05  # The radius of the true region that is made up around a point.
_REGION_GRID = 128


def scores_kind(metric: str, kind: Kind) -> bool:
    prediction, *_ = METRICS[metric].inputs.values()
    return kind in kinds_in(prediction)


def default_metrics(protocol: Protocol, kinds: set[Kind]) -> list[MetricUse]:
    """Those that a protocol was frozen for or lists, or else the usual one for each kind."""
    spec = protocol.spec
    listed = spec.frozen.metrics if spec.frozen else spec.metrics
    names = [name for name in listed if any(scores_kind(name, kind) for kind in kinds)]
    return [
        MetricUse(name=name) for name in names or sorted({USUAL_METRIC[kind] for kind in kinds})
    ]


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
    question = next((q for q in questions if scores_kind(metric.name, q.kind)), None)
    if question is None:
        raise InputError(f"the metric {metric.name} cannot score a {questions[0].kind}.")
    answer = AnswerRange().pick(question, np.random.default_rng(0))
    check_target(_target(metric, answer), question.kind)


def grades_angles(metric: MetricUse) -> bool:
    """Does it take directions as angles, and not as eight names?"""
    return scores_kind(metric.name, "direction") and (
        _score(metric, Direction(degrees=1), Direction(degrees=0)) > 0
    )


def try_metric(metric: MetricUse, questions: Sequence[Question]) -> MetricCheck:
    """On random answers, as a faultless judge would report them."""
    rng, answer_range = np.random.default_rng(0), AnswerRange()
    scored = [question for question in questions if scores_kind(metric.name, question.kind)]
    asked = (scored * _ANSWERS_TRIED)[:_ANSWERS_TRIED]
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
