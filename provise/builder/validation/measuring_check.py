"""The certificate of a protocol that measures an image, which no painter can draw an answer for.

It shows that the instrument runs, is steady, and makes nothing of nothing. Whether it agrees with
people is for `provise agree` to show.
"""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from provise.benchmarks.sources import PROMPT_SETS, open_benchmark
from provise.builder.briefs import Brief
from provise.builder.validation.certificate import (
    MIN_AGREEMENT_RATE,
    Certificate,
    MetricUse,
    certificate_of,
)
from provise.core.answers import Score
from provise.core.errors import InputError, MissingExtraError, ProviseError
from provise.core.samples import Question, Target
from provise.core.workers import parallel_map
from provise.drawings.graph import Reading
from provise.engine.calls.judge import ModelJudge
from provise.metrics.base import MEASURING_METRICS, score
from provise.protocols.protocol import Protocol, source_of
from provise.verification.tool import all_tools
from provise.vision.images import RGB, load

SOURCES = 6  # The questions that are tried where each costs a judge's verdicts.
_BLANKS = (0, 128, 255)
_JUDGE_SLACK = 0.2  # Of the larger: two of a judge's ratings that are this close agree.


def _agree(first: Reading, second: Reading, slack: float) -> bool:
    if not (isinstance(first.answer, Score) and isinstance(second.answer, Score)):
        return first.answer == second.answer
    one, other = first.answer.value, second.answer.value
    return abs(one - other) <= slack * max(abs(one), abs(other))


def _scenery(count: int) -> list[RGB]:
    with open_benchmark("synth", ["grounding"], count) as benchmark:
        return [load(sample.question.images[0].path) for sample in benchmark.samples]


def _made_up_questions(protocol: Protocol) -> list[Question]:
    """Bare ones, or else those of the first tool's benchmark that it fits."""
    bare = [Question(id=str(n), task="", text="", kind="score") for n in range(SOURCES)]
    made = (prompts.bind({"per_task": 4})().samples for prompts in PROMPT_SETS)
    problems = []
    for questions in (bare, *([s.asked(protocol.spec.hints) for s in own] for own in made)):
        try:
            protocol.check(questions[0])
        except MissingExtraError:
            raise
        except InputError as error:
            problems.append(str(error).rstrip("."))
        else:
            return questions
    raise InputError(f"{problems[0]}. Give --bench, with questions that it fits.")


def made_up_brief(protocol: Protocol, metrics: Sequence[str]) -> Brief:
    """For a protocol that comes with no benchmark."""
    own = [name for tool in all_tools() if tool.is_used_by(protocol) for name in tool.metrics]
    names = metrics or protocol.spec.metrics or (*MEASURING_METRICS, *own)
    return Brief(protocol.name, _made_up_questions(protocol), [MetricUse(name=n) for n in names])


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
    """Measure each question's source twice, or a rendered scene where it has none, and blanks."""
    judged = protocol.parser.needs_judge
    stand_ins = [] if all(q.images for q in questions) else _scenery(len(questions))

    def read(number: int) -> list[Reading]:
        question = questions[number]
        source = source_of(question)
        picture = stand_ins[number] if source is None else source
        blank = np.full_like(picture, _BLANKS[number % len(_BLANKS)])
        judges = [judge.afresh(n) if judge and judged else None for n in (0, 1, 0)]
        try:
            return [
                protocol.read(
                    _with_made_up_hints(protocol, question, blank=d is blank), source, d, each
                )
                for d, each in zip((picture, picture, blank), judges, strict=True)
            ]
        except ProviseError:
            raise
        except Exception as error:
            raise InputError(f"it crashed ({type(error).__name__}: {error}).") from error

    firsts, seconds, blanks = zip(
        *parallel_map(read, range(len(questions)), len(questions)), strict=True
    )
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
