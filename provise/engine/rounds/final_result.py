"""Score a sample's rounds. Only here, when nothing more will be asked, do they meet the truth."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import fsum

from provise.engine.grading import Fields, Read, scored
from provise.engine.rounds.attempts import RoundDrawing, Rounds, elected
from provise.engine.rounds.retry_policy import RetryPolicy
from provise.engine.rounds.voting import agreement
from provise.protocols.item import Item
from provise.store.records import Attempt

_OF_AN_ATTEMPT = ("reply", "text", "outcome", "prediction", "score", "reason")


def result_fields(
    item: Item, policy: RetryPolicy, rounds: Rounds, failure: Fields | None
) -> Fields:
    """`failure` is the error that ended it, if one did. Earlier rounds never stand in for it."""
    if policy.is_single:
        return failure or scored(item, rounds.drawings[0].read)
    shown, fields = (None, failure) if failure else _final(item, policy, rounds)
    attempts = [_attempt(item, drawing, final=drawing is shown) for drawing in rounds.drawings]
    history = {"rounds": rounds.used, "attempts": attempts, "decisions": rounds.decisions}
    return fields | _totals(rounds, shown) | history | {"cut_short": rounds.cut_short}


def _final(item: Item, policy: RetryPolicy, rounds: Rounds) -> tuple[RoundDrawing, Fields]:
    standing = rounds.standing()
    shown, answer = elected(standing)
    read, by = replace(shown.read, answer=answer), "vote" if policy.vote > 1 else "drawing"
    if policy.planner and rounds.decision and rounds.decision.action == "answer":
        told = policy.planner.read(item, rounds.decision.words)
        kept = {k: v for k, v in read.fields.items() if k not in ("outcome", "score", "reason")}
        read, by = Read(kept | told.fields, told.answer), "planner"
    votes = [drawing.read.answer for drawing in standing]
    share = agreement(read.answer, votes) if policy.vote > 1 else None
    return shown, scored(item, read) | {"answered_by": by, "agreement": share}


def _sum(amounts: Iterable[float | None]) -> float | None:
    """Unknown if any part is, or there is none."""
    listed = list(amounts)
    return None if None in listed or not listed else round(fsum(filter(None, listed)), 9)


def _cost(drawing: RoundDrawing) -> float | None:
    fields = drawing.read.fields
    return _sum([fields["cost"], *(verdict["cost"] for verdict in fields["verdicts"])])


def _attempt(item: Item, drawing: RoundDrawing, *, final: bool) -> Attempt:
    fields, turn = scored(item, drawing.read), drawing.turn
    return Attempt(
        round=turn.round,
        voter=turn.voter,
        feedback=turn.feedback,
        failed_checks=drawing.read.failed_checks,
        final=final,
        cost=_cost(drawing),
        **{name: fields[name] for name in _OF_AN_ATTEMPT if name in fields},
    )


def _totals(rounds: Rounds, shown: RoundDrawing | None) -> Fields:
    """The shown drawing's verdicts stand in the result with their own costs."""
    drawings, decisions = rounds.drawings, rounds.decisions
    costs = [d.read.fields["cost"] if d is shown else _cost(d) for d in drawings]
    latencies = [d.read.fields["latency"] for d in drawings] + [d.latency for d in decisions]
    return {
        "cost": _sum(costs + [decision.cost for decision in decisions]),
        "latency": _sum(latency for latency in latencies if latency is not None),
        "usage": dict(sum((Counter(d.read.fields["usage"]) for d in drawings), Counter[str]())),
    }
