"""The certificate of a protocol that a judge reads, which has no painter to test it with."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from provise.baselines.scribbles import STYLES, Scribble, scribble
from provise.builder.validation.certificate import (
    METRIC_LIMITS,
    MIN_ABSTAIN_RATE,
    MIN_AGREEMENT_RATE,
    Certificate,
    MetricUse,
    certificate_of,
)
from provise.builder.validation.metric_check import try_metric
from provise.builder.validation.trials import hinted_places
from provise.core.answers import Answer, Count
from provise.core.samples import Question
from provise.core.workers import parallel_map
from provise.drawings.base import Picture
from provise.drawings.graph import BoundStep, Reading
from provise.engine.calls.judge import ModelJudge
from provise.metrics.base import UNVERIFIED
from provise.protocols.protocol import Protocol
from provise.vision.images import RGB, pixels_of

SCRIBBLES = 12
_AT_A_MARK = 0.1  # Of the image: how far a place may be from the centre of a scribbled mark.


def _unguarded(step: BoundStep) -> BoundStep:
    """A step that turns copies away would answer for the judge, whose own eye is on trial."""
    component = step.component
    if component.method != "deterministic" or component.output is not Picture:
        return step
    return replace(step, call=lambda *inputs: next(i for i in inputs if isinstance(i, Picture)))


def _only_reports_marks(answer: Answer, marks: Scribble) -> bool:
    """Where any mark is itself an answer, as a point is, a judge may fairly report the scribble."""
    if isinstance(answer, Count):
        return answer.value in marks.counts
    gaps = [np.hypot(*(marks.centres - place).T).min() for place in hinted_places(answer.plain())]
    return bool(gaps) and max(gaps) <= _AT_A_MARK


def _scribble_abstain_rate(
    protocol: Protocol, questions: Sequence[Question], judge: ModelJudge
) -> float:
    def abstains(number: int) -> bool:
        question, style = questions[number * len(questions) // SCRIBBLES], number % len(STYLES)
        source = pixels_of(question.images[0])
        marks = scribble(protocol, source, STYLES[style], np.random.default_rng(number))
        answer = protocol.parser.read(question, source, marks.image, judge.afresh(0)).answer
        return answer is None or _only_reports_marks(answer, marks)

    return fmean(parallel_map(abstains, range(SCRIBBLES), judge.caller.concurrency))


def check_judge(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    judge: ModelJudge,
) -> Certificate:
    """Show the judge each untouched source twice, and then sources with meaningless marks."""
    parser = replace(protocol.parser, steps=tuple(map(_unguarded, protocol.parser.steps)))

    def twice(question: Question) -> tuple[Reading, Reading]:
        source: RGB = pixels_of(question.images[0])
        first, second = (parser.read(question, source, source, judge.afresh(n)) for n in (0, 1))
        return first, second

    pairs = parallel_map(twice, questions, judge.caller.concurrency)
    abstain = fmean(reading.answer is None for pair in pairs for reading in pair)
    agreement = fmean(first.answer == second.answer for first, second in pairs)
    scribbled = _scribble_abstain_rate(protocol, questions, judge)
    failures = {
        f"The judge abstains on {abstain:.0%} of untouched sources, under {MIN_ABSTAIN_RATE:.0%}: "
        "the rule lets it answer with nothing drawn.": abstain < MIN_ABSTAIN_RATE,
        f"The judge abstains on {scribbled:.0%} of sources with meaningless marks, under "
        f"{MIN_ABSTAIN_RATE:.0%}: the rule lets it answer from the scene, and not from what was "
        "drawn.": scribbled < MIN_ABSTAIN_RATE,
        f"The judge agrees with itself {agreement:.0%} of the time, under "
        f"{MIN_AGREEMENT_RATE:.0%}.": agreement < MIN_AGREEMENT_RATE,
    }
    limits = {"min_abstain_rate": MIN_ABSTAIN_RATE, "min_agreement_rate": MIN_AGREEMENT_RATE}
    return certificate_of(
        protocol,
        questions,
        [m if m.name == UNVERIFIED else try_metric(m, questions) for m in metrics],
        failures,
        method="judged",
        abstain_rate=round(abstain, 4),
        scribble_abstain_rate=round(scribbled, 4),
        agreement_rate=round(agreement, 4),
        limits=limits | METRIC_LIMITS,
        questions=len(pairs),
    )
