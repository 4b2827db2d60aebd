"""From a stored reply to a result. A fault is an `error`, never a wrong answer."""

import logging
from typing import Any

from provise.core.answers import Answer
from provise.core.equal_options import as_in_key
from provise.core.errors import InputError, ProviseError
from provise.core.replies import Reply
from provise.engine.budget import OverBudgetError
from provise.engine.judging import JudgeError
from provise.metrics.base import score
from provise.parsers.base import Judge
from provise.parsers.graph import Reading
from provise.protocols.item import Item
from provise.protocols.protocol import source_of
from provise.protocols.text import TextProtocol
from provise.store.records import Stage
from provise.vision.images import decode

log = logging.getLogger(__name__)
Fields = dict[str, Any]  # The part of a `Result` that depends on the reply.
_STAGES: dict[type, Stage] = {OverBudgetError: "budget", JudgeError: "judge"}


def failure(stage: Stage, error: BaseException) -> Fields:
    expected = isinstance(error, ProviseError)
    log.debug("The %s stage failed.", stage, exc_info=None if expected else error)
    reason = str(error) if expected else f"{type(error).__name__}: {error}"
    return {"outcome": "error", "stage": _STAGES.get(type(error), stage), "reason": reason}


def _found(reading: Reading) -> Fields:
    found = reading.findings()
    places = {name: value.plain() for name, value in found.items() if isinstance(value, Answer)}
    findings = {name: value for name, value in found.items() if name not in places}
    return {"findings": findings, "places": places, "registered": reading.registered}


def grade(item: Item, reply: Reply, judge: Judge | None) -> Fields:
    if reply.image is None and (lack := item.unscorable):  # Its zeros would be the only scores.
        return {"outcome": "unscored", "reason": lack}
    if reply.refusal is not None:
        return {"outcome": "refused", "score": 0, "reason": reply.refusal}
    try:
        drawn = None if reply.image is None else decode(reply.image)
    except InputError as error:
        return failure("provider", error)
    stage: Stage = "parser"
    try:
        question = item.sample.asked(item.protocol.spec.hints, reply.hints)
        if isinstance(item.protocol, TextProtocol):
            reading = item.protocol.read(question, reply.text or "", judge)
        elif drawn is None:
            reading = Reading(None, "the reply holds no image", {})
        else:
            reading = item.protocol.read(question, source_of(question), drawn, judge)
        found = _found(reading)
        if reading.unscored:
            return found | {"outcome": "unscored", "reason": reading.reason}
        if reading.answer is None:
            return found | {"outcome": "no_answer", "score": 0, "reason": reading.reason}
        stage = "metric"
        verdict = score(as_in_key(reading.answer, item.sample), item.sample.target)
    except Exception as error:
        return failure("input" if isinstance(error, InputError) else stage, error)
    read = found | {"prediction": reading.answer.plain()}
    if verdict is None:
        return read | {"outcome": "unscored"}
    outcome = "correct" if verdict.passed else "incorrect"
    return read | {"outcome": outcome, "score": verdict.score, "details": verdict.details}
