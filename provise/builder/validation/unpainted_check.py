"""The certificates of protocols that have no painter, since a judge reads them or they measure.

They show that the reader runs, is steady, and makes nothing of nothing. Whether it agrees with
people is for `provise agree` to show.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from provise.baselines.scribbles import STYLES, Scribble, scribble
from provise.benchmarks.sources import open_benchmark
from provise.builder.briefs import varied
from provise.builder.validation.certificate import (
    MIN_ABSTAIN_RATE,
    MIN_AGREEMENT_RATE,
    Certificate,
    certificate_of,
)
from provise.builder.validation.made_up_questions import SOURCES
from provise.builder.validation.metric_check import (
    METRIC_LIMITS,
    MetricUse,
    require_fit,
    scored_by,
    try_metric,
)
from provise.builder.validation.trials import hinted_places
from provise.core.answers import Answer, Count, Score
from provise.core.errors import InputError, ProviseError
from provise.core.samples import Question, Target
from provise.core.workers import parallel_map
from provise.drawings.base import Picture
from provise.drawings.graph import BoundStep, Reading
from provise.engine.calls.judge import ModelJudge
from provise.metrics.base import UNVERIFIED, score
from provise.protocols.protocol import Protocol, source_of
from provise.verification.tool import all_tools
from provise.vision.images import RGB, load, pixels_of

SCRIBBLES = 12
_AT_A_MARK = 0.1  # Of the image: how far a place may be from the centre of a scribbled mark.
_BLANKS = (0, 128, 255)
_JUDGE_SLACK = 0.2  # Of the larger: two of a judge's ratings that are this close agree.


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


def _tried(metric: MetricUse, questions: Sequence[Question]) -> MetricUse:
    if metric.name == UNVERIFIED:
        return metric
    require_fit(metric, questions)
    return try_metric(metric, varied(scored_by(metric, questions), SOURCES))


def check_judge(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    judge: ModelJudge,
) -> Certificate:
    """Show the judge some untouched sources twice, and then sources with meaningless marks."""
    few, metrics = varied(questions, SOURCES), [_tried(metric, questions) for metric in metrics]
    parser = replace(protocol.parser, steps=tuple(map(_unguarded, protocol.parser.steps)))

    def twice(question: Question) -> list[Answer | None]:
        source = pixels_of(question.images[0])
        return [parser.read(question, source, source, judge.afresh(n)).answer for n in (0, 1)]

    pairs = parallel_map(twice, few, judge.caller.concurrency)
    abstain = fmean(answer is None for pair in pairs for answer in pair)
    agreement = fmean(first == second for first, second in pairs)
    scribbled = _scribble_abstain_rate(protocol, few, judge)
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
        metrics,
        failures,
        method="judged",
        abstain_rate=round(abstain, 4),
        scribble_abstain_rate=round(scribbled, 4),
        agreement_rate=round(agreement, 4),
        limits=limits | METRIC_LIMITS,
        questions=len(pairs),
    )


def _agree(first: Reading, second: Reading, slack: float) -> bool:
    if not (isinstance(first.answer, Score) and isinstance(second.answer, Score)):
        return first.answer == second.answer
    one, other = first.answer.value, second.answer.value
    return abs(one - other) <= slack * max(abs(one), abs(other))


def _scenery(count: int) -> list[RGB]:
    with open_benchmark("synth", ["grounding"], count) as benchmark:
        return [load(sample.question.images[0].path) for sample in benchmark.samples]


def _with_made_up_hints(protocol: Protocol, question: Question, *, blank: bool) -> Question:
    """With whatever the protocol expects to come with an image, such as its mask."""
    known = protocol.parser.check(question).steps.values()
    made_up = (tool.made_up_hints(known, blank=blank) for tool in all_tools())
    hints = {k: v for own in made_up for k, v in own.items() if k in protocol.spec.hints}
    return question.model_copy(update={"hints": hints | question.hints})


def _metric_failure(metric: MetricUse, answers: Sequence[Score]) -> str | None:
    try:
        for answer in answers:
            score(answer, Target(answer=answer, metric=metric.name, settings=metric.settings))
    except ValueError as error:
        return f"The metric cannot take its values: {error}."
    return None


def check_measuring(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    judge: ModelJudge | None,
) -> Certificate:
    """Measure some questions' sources twice, or rendered scenes if they have none, and blanks."""
    few, judged = varied(questions, SOURCES), protocol.needs_judge
    stand_ins = [] if all(question.images for question in few) else _scenery(len(few))

    def measure(question: Question, picture: RGB, repeat: int, blank: bool = False) -> Reading:
        try:
            hinted = _with_made_up_hints(protocol, question, blank=blank)
            reader = judge and judge.afresh(repeat)
            return protocol.read(hinted, source_of(question), picture, reader)
        except ProviseError:
            raise
        except Exception as error:
            raise InputError(f"it crashed ({type(error).__name__}: {error}).") from error

    def thrice(number: int) -> list[Reading]:
        question = few[number]
        picture = pixels_of(question.images[0]) if question.images else stand_ins[number]
        blank = np.full_like(picture, _BLANKS[number % len(_BLANKS)])
        twice = [measure(question, picture, repeat) for repeat in (0, 1)]
        return [*twice, measure(question, blank, 0, blank=True)]

    firsts, seconds, blanks = zip(*parallel_map(thrice, range(len(few)), len(few)), strict=True)
    slack, least = (_JUDGE_SLACK, MIN_AGREEMENT_RATE) if judged else (0, 1)
    agreement = fmean(_agree(*pair, slack) for pair in zip(firsts, seconds, strict=True))
    false = fmean(reading.answer is not None for reading in blanks)
    answers = [reading.answer for reading in firsts if isinstance(reading.answer, Score)]
    failures = {
        f"It can measure no image: {firsts[0].reason}.": all(r.unscored for r in firsts),
        f"It gives a value for {false:.0%} of blank images.": false > 0,
        f"It agrees with itself {agreement:.0%} of the time, under {least:.0%}.": agreement < least,
    }
    overflows = filter(None, (_metric_failure(metric, answers) for metric in metrics))
    return certificate_of(
        protocol,
        questions,
        metrics,
        failures | dict.fromkeys(overflows, True),
        method="measured",
        measured_rate=round(len(answers) / len(firsts), 4),
        false_answer_rate=round(false, 4),
        agreement_rate=round(agreement, 4),
        limits={"max_false_answer_rate": 0, "min_agreement_rate": least},
        questions=len(firsts),
    )
