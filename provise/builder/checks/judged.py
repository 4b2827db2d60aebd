"""The first two gates for a protocol that a judge reads, which has no painter to test it with."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from provise.builder.certification.certificate import Limits, MetricUse
from provise.builder.certification.metric_check import check_metric, scores_kind
from provise.builder.certification.trials import AnswerRange
from provise.core.samples import Question
from provise.core.workers import parallel_map
from provise.engine.judging import ModelJudge
from provise.metrics.base import UNVERIFIED
from provise.parsers.base import Picture
from provise.parsers.graph import BoundStep, Reading
from provise.protocols.protocol import Protocol
from provise.vision.images import RGB, load

SOURCES = 6
MIN_ABSTAIN_RATE = 0.9  # Of twelve verdicts, one may be wrong.
MIN_AGREEMENT_RATE = 0.8  # Of six pairs, likewise.
_ANSWERS_SCORED = 24


def _unguarded(step: BoundStep) -> BoundStep:
    """A step that turns copies away would answer for the judge, whose own eye is on trial."""
    component = step.component
    if component.method != "deterministic" or component.output is not Picture:
        return step
    return replace(step, call=lambda *inputs: next(i for i in inputs if isinstance(i, Picture)))


def check_judge(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    judge: ModelJudge,
) -> dict[str, Any]:
    """Show the judge each untouched source twice."""
    parser = replace(protocol.parser, steps=tuple(map(_unguarded, protocol.parser.steps)))

    def twice(question: Question) -> tuple[Reading, Reading]:
        source: RGB = load(question.images[0].path)
        first, second = (parser.read(question, source, source, judge.afresh(n)) for n in (0, 1))
        return first, second

    pairs = parallel_map(twice, questions, judge.caller.concurrency)
    abstain = fmean(reading.answer is None for pair in pairs for reading in pair)
    agreement = fmean(first.answer == second.answer for first, second in pairs)
    checks = [_check_metric(metric, questions) for metric in metrics if metric.name != UNVERIFIED]
    failures = {
        f"The judge abstains on {abstain:.0%} of untouched sources, under {MIN_ABSTAIN_RATE:.0%}: "
        "the rule lets it answer with nothing drawn.": abstain < MIN_ABSTAIN_RATE,
        f"The judge agrees with itself {agreement:.0%} of the time, under "
        f"{MIN_AGREEMENT_RATE:.0%}.": agreement < MIN_AGREEMENT_RATE,
        "The metric does not tell right answers from wrong.": not all(c["passed"] for c in checks),
    }
    return {
        "format": "provise.judge-certificate.v1",
        "passed": not any(failures.values()),
        "failures": [failure for failure, happened in failures.items() if happened],
        "abstain_rate": round(abstain, 4),
        "agreement_rate": round(agreement, 4),
        "sources": len(pairs),
        "metrics": checks,
        "limits": {"min_abstain_rate": MIN_ABSTAIN_RATE, "min_agreement_rate": MIN_AGREEMENT_RATE},
    }


def _check_metric(metric: MetricUse, questions: Sequence[Question]) -> dict[str, Any]:
    """On random answers as a faultless judge would report them."""
    rng, answer_range = np.random.default_rng(0), AnswerRange()
    scored = [question for question in questions if scores_kind(metric.name, question.kind)]
    asked = (scored * _ANSWERS_SCORED)[:_ANSWERS_SCORED]
    readings = [(q, answer, answer) for q in asked for answer in (answer_range.pick(q, rng),)]
    return check_metric(metric, readings, answer_range, Limits(), rng).model_dump(mode="json")
