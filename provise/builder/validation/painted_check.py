"""Measure how well a protocol is read, with random answers and no model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest

import numpy as np

from provise.builder.validation.certificate import (
    MAX_FALSE_ANSWER_RATE,
    MIN_READ_RATE,
    Certificate,
    Rate,
    certificate_of,
)
from provise.builder.validation.metric_check import (
    METRIC_LIMITS,
    MetricCheck,
    MetricUse,
    check_metric,
    grades_angles,
    require_fit,
    scored_by,
)
from provise.builder.validation.trials import (
    ANSWERS,
    CLEAN,
    CONFLICT,
    NON_ANSWERS,
    AnswerRange,
    TrialPainter,
)
from provise.core.answers import Answer, Count, Mask, Points, Polyline, Quantity
from provise.core.errors import InputError, within
from provise.core.hashing import stable_seed
from provise.core.samples import Question
from provise.core.workers import parallel_map
from provise.language.options import as_drawn
from provise.metrics.base import UNVERIFIED
from provise.metrics.sameness import same_answer
from provise.protocols.protocol import Protocol
from provise.stats.intervals import wilson
from provise.vision.images import RGB, pixels_of
from provise.vision.threads import opencv_on_one_thread

SAMPLES = 24
MOST_MISSES = 24  # As many as one sheet shows legibly.
MOST_POINTS = 5
PROBES = 6


@dataclass(frozen=True)
class Trial:
    """`painted` is None for a picture that holds no answer, and `read` if none was found."""

    condition: str
    index: int
    question: Question
    painted: Answer | None
    read: Answer | None = None
    reason: str | None = None
    crashed: bool = False

    @property
    def right(self) -> bool:
        if self.painted is None or self.read is None:
            return self.painted is None and self.read is None and not self.crashed
        return same_answer(self.read, self.painted)

    def __str__(self) -> str:
        def short(answer: Answer) -> str:
            if isinstance(answer, Mask):
                return f"a mask of {answer.pixels().mean():.1%}"
            if isinstance(answer, Polyline):
                return "a path from ({:.2f}, {:.2f}) to ({:.2f}, {:.2f})".format(
                    *answer.points[0], *answer.points[-1]
                )
            return f"{answer.plain()!s:.64}"

        drew = f"painted {short(self.painted)}" if self.painted else "no answer was painted"
        return f"{drew}; " + (f"read {short(self.read)}" if self.read else f"{self.reason}")


@dataclass(frozen=True)
class Miss:
    trial: Trial
    source: RGB
    drawn: RGB


@dataclass(frozen=True)
class Certification:
    """The certificate, and up to `MOST_MISSES` of the misses, from every condition in turn."""

    certificate: Certificate
    misses: tuple[Miss, ...]


@dataclass(frozen=True)
class Trials:
    """Each trial depends only on the seed, its condition and its index."""

    protocol: Protocol
    questions: Sequence[Question]
    seed: int
    answer_range: AnswerRange

    def painter(self, condition: str, index: int) -> TrialPainter:
        turn, place = divmod(index, len(self.questions))
        order = np.random.default_rng(stable_seed(self.seed, condition, "order", turn))
        question = self.questions[order.permutation(len(self.questions))[place]]
        rng = np.random.default_rng(stable_seed(self.seed, condition, index))
        return TrialPainter(
            self.protocol, question, pixels_of(question.images[0]), self.answer_range, rng
        )

    def draw(self, condition: str, index: int) -> tuple[TrialPainter, Answer | None, RGB] | None:
        painter = self.painter(condition, index)
        if condition in ANSWERS:
            drawn = painter.answer(ANSWERS[condition])
            return (painter, *drawn) if drawn else None
        image = painter.non_answer(condition, self.questions)
        return None if image is None else (painter, None, image)

    def run(self, condition: str, index: int) -> Trial | None:
        if (drawn := self.draw(condition, index)) is None:
            return None
        painter, painted, image = drawn
        trial = Trial(condition, index, painter.question, painted)
        try:
            reading = self.protocol.read(painter.question, painter.source, image)
        except Exception as error:
            return replace(trial, reason=f"{type(error).__name__}: {error}", crashed=True)
        return replace(trial, read=reading.answer, reason=reading.reason)

    def miss(self, trial: Trial) -> Miss:
        """Drawn again, since keeping every trial's picture would take gigabytes."""
        drawn = self.draw(trial.condition, trial.index)
        assert drawn is not None
        return Miss(trial, drawn[0].source, drawn[2])

    def adds_up(self) -> bool:
        """Are two answers in one picture a third, as with counted stars or several points?"""
        kind = self.protocol.kind
        for index in range(PROBES if kind in ("count", "points") else 0):
            painter = self.painter("probe", index)
            if two := painter.two_answers():
                total = _sum(*(as_drawn(answer, painter.question, kind) for answer in two[:2]))
                read = self._parsed(painter, two[2])
                if total and read and same_answer(read, total):
                    return True
        counts = any(step.component.name == "count_markers" for step in self.protocol.parser.steps)
        return kind in ("mask", "boxes") or (kind == "choice" and counts)

    def is_unitless(self) -> bool:
        """Does it read plain numbers, such as angles, and not lengths?"""
        for index in range(PROBES if self.protocol.kind == "quantity" else 0):
            painter = self.painter("probe", index)
            if isinstance(read := self._parsed(painter, painter.paint()[1].image), Quantity):
                return read.unit is None
        return False

    def _parsed(self, painter: TrialPainter, image: RGB) -> Answer | None:
        try:
            return self.protocol.parser.read(painter.question, painter.source, image).answer
        except Exception:  # The trials proper report a crash.
            return None


def _sum(first: Answer, second: Answer) -> Answer | None:
    if isinstance(first, Points) and isinstance(second, Points):
        return Points(points=first.points + second.points)
    if isinstance(first, Count) and isinstance(second, Count) and first.value and second.value:
        return Count(value=first.value + second.value)
    return None


def require_certifiable(protocol: Protocol) -> None:
    if protocol.measures:
        raise InputError(
            f"the protocol {protocol.name} measures an image, and has no painter to draw test "
            "answers with. `provise freeze` checks such a protocol."
        )
    if judged := [s.component.name for s in protocol.parser.steps if s.component.method == "vlm"]:
        raise InputError(
            f"the protocol {protocol.name} is read by a judge ({judged[0]}), and only a parser "
            "can be certified. Name a protocol that needs no judge."
        )
    if protocol.spec.painter is None:
        raise InputError(
            f"the protocol {protocol.name} has no painter to draw test answers with. Give it one "
            "(see `provise list painters`)."
        )


def certify(
    protocol: Protocol,
    questions: Sequence[Question],
    metrics: Sequence[MetricUse],
    *,
    samples: int,
    seed: int = 0,
) -> Certification:
    """Try `samples` pictures under each condition, on questions that the protocol fits."""
    if samples < 1:
        raise InputError(f"--samples must be at least 1. Leave it out for {SAMPLES}.")
    scored = [metric for metric in metrics if metric.name != UNVERIFIED]
    for metric in scored:
        require_fit(metric, questions)
    answer_range = AnswerRange(any_angle=any(map(grades_angles, scored)))
    plan, conditions = Trials(protocol, questions, seed, answer_range), [*ANSWERS, *NON_ANSWERS]
    with within(f"the protocol {protocol.name}"), opencv_on_one_thread():
        if plan.adds_up():
            answer_range = replace(answer_range, most_points=MOST_POINTS)
            conditions.remove(CONFLICT)
        plan = replace(plan, answer_range=replace(answer_range, unitless=plan.is_unitless()))
        keys = [(condition, index) for condition in conditions for index in range(samples)]
        trials = [trial for trial in parallel_map(lambda key: plan.run(*key), keys) if trial]
        checks = [_metric_check(m, plan, trials) if m in scored else m for m in metrics]
    by_condition = [[t for t in trials if t.condition == c and not t.right] for c in conditions]
    shown = [trial for trial in chain(*zip_longest(*by_condition)) if trial][:MOST_MISSES]
    shown.sort(key=lambda trial: conditions.index(trial.condition))
    certificate = _certificate(plan, trials, checks, samples)
    return Certification(certificate, tuple(parallel_map(plan.miss, shown)))


def _metric_check(metric: MetricUse, plan: Trials, trials: Sequence[Trial]) -> MetricCheck:
    clean: Sequence[Trial | None] = [trial for trial in trials if trial.condition == CLEAN]
    scored = scored_by(metric, plan.questions)
    if len(scored) < len(plan.questions):
        clean = parallel_map(partial(replace(plan, questions=scored).run, CLEAN), range(len(clean)))
    readings = [(t.question, t.painted, t.read) for t in clean if t and t.painted]
    rng = np.random.default_rng(stable_seed(plan.seed, "wrong truths"))
    return check_metric(metric, readings, plan.answer_range, rng)


def _tally(trials: Sequence[Trial]) -> Rate:
    count = sum(trial.right if trial.painted else trial.read is not None for trial in trials)
    low, high = wilson(count, len(trials))
    rate, interval = round(count / len(trials), 4), (round(low, 4), round(high, 4))
    return Rate(count=count, trials=len(trials), rate=rate, rate_interval=interval)


def _by_condition(trials: Sequence[Trial]) -> dict[str, Rate]:
    conditions = dict.fromkeys(trial.condition for trial in trials)
    return {name: _tally([t for t in trials if t.condition == name]) for name in conditions}


def _certificate(
    plan: Trials, trials: Sequence[Trial], metrics: Sequence[MetricUse], samples: int
) -> Certificate:
    answers = [trial for trial in trials if trial.painted]
    non_answers = [trial for trial in trials if not trial.painted]
    read, false = _tally(answers), _tally(non_answers)
    crashes = sum(trial.crashed for trial in trials)
    failures = {
        f"It reads {read.rate:.1%} of answers right, under {MIN_READ_RATE:.0%}.": read.rate
        < MIN_READ_RATE,
        f"It finds an answer in {false.rate:.1%} of pictures that hold none, over "
        f"{MAX_FALSE_ANSWER_RATE:.0%}.": false.rate > MAX_FALSE_ANSWER_RATE,
        f"Its parser crashed on {crashes} pictures.": crashes > 0,
    }
    limits = {"min_read_rate": MIN_READ_RATE, "max_false_answer_rate": MAX_FALSE_ANSWER_RATE}
    return certificate_of(
        plan.protocol,
        plan.questions,
        metrics,
        failures,
        read_rate=read.rate,
        read_rate_interval=read.rate_interval,
        false_answer_rate=false.rate,
        false_answer_rate_interval=false.rate_interval,
        misread=sum(trial.read is not None and not trial.right for trial in answers),
        errors=crashes,
        read_by_condition=_by_condition(answers),
        false_answers_by_condition=_by_condition(non_answers),
        limits=limits | METRIC_LIMITS,
        questions=len({trial.question.id for trial in trials}),
        samples=samples,
        seed=plan.seed,
    )
