"""From a stored reply to a result. A fault is an `error`, never a wrong answer."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from provise.core.answers import Answer, Mask
from provise.core.errors import InputError, ProviseError
from provise.core.replies import Reply
from provise.core.samples import Question
from provise.drawings.base import Judge
from provise.drawings.graph import Reading
from provise.engine.calls.budget import OverBudgetError
from provise.engine.calls.judge import JudgeError
from provise.faithfulness.drawn_state import DrawnState, drawn_state
from provise.faithfulness.verdict import faithfulness
from provise.metrics.base import score_sample
from provise.protocols.item import Item
from provise.protocols.routes import routed_by
from provise.protocols.schema import ProtocolSpec
from provise.store.records import Result, Stage, TaskRecord
from provise.vision.images import RGB, decode

log = logging.getLogger(__name__)
Fields = dict[str, Any]  # The part of a `Result` that depends on the reply.
_STAGES: dict[type, Stage] = {OverBudgetError: "budget", JudgeError: "judge"}


def failure(stage: Stage, error: BaseException) -> Fields:
    expected = isinstance(error, ProviseError)
    log.debug("The %s stage failed.", stage, exc_info=None if expected else error)
    reason = str(error) if expected else f"{type(error).__name__}: {error}"
    reason = reason.encode(errors="replace").decode()  # Half a surrogate pair could not be saved.
    return {"outcome": "error", "stage": _STAGES.get(type(error), stage), "reason": reason}


def _found(reading: Reading) -> Fields:
    found = reading.findings()
    places = {name: value.plain() for name, value in found.items() if isinstance(value, Answer)}
    findings = {name: value for name, value in found.items() if name not in places}
    return {"findings": findings, "places": places, "registered": reading.registered}


@dataclass(frozen=True)
class Read:
    """What was made of a reply, before any truth is looked at.

    With no `answer`, `fields` has the outcome. `measures` are for a planner.
    """

    fields: Fields
    answer: Answer | None = None
    failed_checks: Sequence[str] = ()
    measures: Sequence[str] = ()
    state: DrawnState | None = None


# From a drawing and its reading: the checks that it fails, and what was measured.
Inspect = Callable[[Question, RGB, Reading], tuple[Sequence[str], Sequence[str]]]


def read_reply(
    item: Item, reply: Reply, judge: Judge | None, inspect: Inspect | None = None
) -> Read:
    if reply.image is None and (lack := item.unscorable):  # Its zeros would be the only scores.
        return Read({"outcome": "unscored", "reason": lack})
    if reply.refusal is not None:
        return Read({"outcome": "refused", "score": 0, "reason": reply.refusal})
    try:
        drawn = None if reply.image is None else decode(reply.image)
    except InputError as error:
        return Read(failure("provider", error))
    return read_content(item, drawn, reply, judge, inspect)


def read_content(
    item: Item, drawn: RGB | None, reply: Reply, judge: Judge | None, inspect: Inspect | None = None
) -> Read:
    """`drawn` is the reply's image, decoded."""
    state = None
    try:
        question = item.sample.asked(item.protocol.spec.hints, reply.hints)
        reading = item.protocol.read_reply(question, drawn, reply.text, judge)
        spec = item.protocol.spec
        if reading.answer and isinstance(spec, ProtocolSpec) and spec.shows != "code":
            state = drawn_state(reading, spec.marks)
        found = _found(reading)
        seen = inspect(question, drawn, reading) if inspect and drawn is not None else ((), ())
    except Exception as error:
        return Read(failure("input" if isinstance(error, InputError) else "parser", error))
    if reading.unscored:
        found |= {"outcome": "unscored", "reason": reading.reason}
    elif reading.answer is None:
        found |= {"outcome": "no_answer", "score": 0, "reason": reading.reason}
    return Read(found, reading.answer, *seen, state)


def scored(item: Item, read: Read) -> Fields:
    if read.answer is None:
        return read.fields | {"reward": read.fields.get("score")}
    try:
        verdict = score_sample(read.answer, item.sample)
        compared = verdict and faithfulness(read.state, read.answer, verdict, item.sample)
    except Exception as error:
        return read.fields | failure("input" if isinstance(error, InputError) else "metric", error)
    fields = read.fields | {"prediction": read.answer.plain()}
    if verdict is None:
        return fields | {"outcome": "unscored"}
    outcome = "correct" if verdict.passed else "incorrect"
    fields |= {"outcome": outcome, "score": verdict.score, "details": verdict.details}
    return fields | (compared or {})


def result_of(item: Item, repeat: int, task: TaskRecord, fields: Fields) -> Result:
    """`task` says how this sample was asked. A prompt among the `fields` is not worded again."""
    target = item.sample.target
    truth = None if isinstance(target.answer, Mask) else target.answer
    return Result(
        id=item.sample.question.id,
        repeat=repeat,
        task=item.sample.question.task,
        truth=truth and truth.plain(),
        metric=target.metric,
        protocol=task.protocol,
        protocol_digest=task.digest,
        shows=task.shows,
        routed_by=item.sample.routed_by or (routed_by(task.reason, None) if task.shows else None),
        generation=task.generation,
        prompt_check=task.prompt_check,
        hints_from_truth=tuple(
            hint for hint in item.sample.hints_from_truth if hint in task.hints_from_truth
        ),
        **fields if "prompt" in fields else fields | {"prompt": item.request(repeat).prompt},
    )
