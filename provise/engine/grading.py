"""From a stored reply to a result. A fault is an `error`, never a wrong answer."""

import logging
from typing import Any

from provise.core.errors import InputError, ProviseError
from provise.core.replies import Reply
from provise.engine.budget import OverBudgetError
from provise.engine.judging import JudgeError
from provise.engine.plan import Item
from provise.metrics.base import score
from provise.parsers.base import Judge
from provise.parsers.graph import Reading
from provise.protocols.text import TextProtocol
from provise.store.records import Stage
from provise.vision.images import decode, load

log = logging.getLogger(__name__)
Fields = dict[str, Any]  # The part of a `Result` that depends on the reply.
_STAGES: dict[type, Stage] = {OverBudgetError: "budget", JudgeError: "judge"}


def failure(stage: Stage, error: BaseException) -> Fields:
    expected = isinstance(error, ProviseError)
    log.debug("The %s stage failed.", stage, exc_info=None if expected else error)
    reason = str(error) if expected else f"{type(error).__name__}: {error}"
    return {"outcome": "error", "stage": _STAGES.get(type(error), stage), "reason": reason}


def grade(item: Item, reply: Reply, judge: Judge | None) -> Fields:
    if reply.refusal is not None:
        return {"outcome": "refused", "score": 0, "reason": reply.refusal}
    try:
        drawn = None if reply.image is None else decode(reply.image)
    except InputError as error:
        return failure("provider", error)
    stage: Stage = "parser"
    try:
        question = item.question
        if isinstance(item.protocol, TextProtocol):
            reading = item.protocol.read(question, reply.text or "")
        elif drawn is None:
            reading = Reading(None, "the reply holds no image", {})
        else:
            reading = item.protocol.read(question, load(question.images[0].path), drawn, judge)
        if reading.answer is None:
            return {"outcome": "no_answer", "score": 0, "reason": reading.reason}
        stage = "metric"
        verdict = score(reading.answer, item.sample.target)
    except Exception as error:
        return failure("input" if isinstance(error, InputError) else stage, error)
    read = {"prediction": reading.answer.plain()}
    if verdict is None:
        return read | {"outcome": "unscored"}
    outcome = "correct" if verdict.passed else "incorrect"
    return read | {"outcome": outcome, "score": verdict.score, "details": verdict.details}
