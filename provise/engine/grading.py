"""From a stored reply to a result. A fault is an `error`, never a wrong answer."""

import logging
from typing import Any

from provise.core.errors import ProviseError
from provise.core.replies import Reply
from provise.engine.plan import Item
from provise.metrics.base import score
from provise.store.records import Stage
from provise.vision.images import decode, load

log = logging.getLogger(__name__)
Fields = dict[str, Any]  # The part of a `Result` that depends on the reply.


def failure(stage: Stage, error: BaseException) -> Fields:
    expected = isinstance(error, ProviseError)
    log.debug("The %s stage failed.", stage, exc_info=None if expected else error)
    reason = str(error) if expected else f"{type(error).__name__}: {error}"
    return {"outcome": "error", "stage": stage, "reason": reason}


def grade(item: Item, reply: Reply) -> Fields:
    if reply.refusal is not None:
        return {"outcome": "refused", "score": 0, "reason": reply.refusal}
    if reply.image is None:
        said = f" It said: {reply.text}" if reply.text else ""
        return {"outcome": "no_answer", "score": 0, "reason": f"The model drew nothing.{said}"}
    stage: Stage = "provider"
    try:
        drawn = decode(reply.image)
        stage = "input"
        question = item.question
        source = load(question.images[0].path)
        stage = "parser"
        reading = item.protocol.read(question, source, drawn)
        if reading.answer is None:
            return {"outcome": "no_answer", "score": 0, "reason": reading.reason}
        stage = "metric"
        verdict = score(reading.answer, item.sample.target)
    except Exception as error:
        return failure(stage, error)
    read = {"prediction": reading.answer.plain()}
    if verdict is None:
        return read | {"outcome": "unscored"}
    outcome = "correct" if verdict.passed else "incorrect"
    return read | {"outcome": outcome, "score": verdict.score, "details": verdict.details}
