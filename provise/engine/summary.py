"""From results to task, level and overall scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import fsum
from statistics import fmean, median
from typing import Any, cast, get_args

from provise.metrics.base import UNVERIFIED
from provise.store.records import Charge, Outcome, Result, RunRecord

_CAUSES_SHOWN = 5


def mean_of_tasks(scores: Iterable[float | None]) -> float | None:
    """Each task counts once, whatever its size. A task with no score leaves no mean."""
    listed = list(scores)
    known = [score for score in listed if score is not None]
    return fmean(known) if known and len(known) == len(listed) else None


def by_level(
    scores: Mapping[str, float | None], levels: Mapping[str, str | None]
) -> dict[str, float | None]:
    grouped: defaultdict[str, list[float | None]] = defaultdict(list)
    for task, score in scores.items():
        if level := levels.get(task):
            grouped[level].append(score)
    return {level: mean_of_tasks(members) for level, members in grouped.items()}


def total_cost(costs: Iterable[float | None]) -> float | None:
    """Unknown if any part is."""
    listed = list(costs)
    return None if None in listed else round(fsum(filter(None, listed)), 6)


def summarise(
    record: RunRecord, results: Iterable[Result], charges: Iterable[Charge]
) -> dict[str, Any]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    points: defaultdict[str, list[float]] = defaultdict(list)
    causes: dict[tuple[str | None, str | None], list[str]] = {}
    costs: list[float | None] = []
    latencies: list[float] = []
    for result in results:
        if result.outcome != "error" or result.latency is not None:
            costs += [result.cost, *(cast(float | None, v["cost"]) for v in result.verdicts)]
        if result.latency is not None:
            latencies.append(result.latency)
        counts[result.task][result.outcome] += 1
        if result.score is not None and result.metric != UNVERIFIED:
            points[result.task].append(100 * result.score)
        if result.outcome == "error":
            causes.setdefault((result.stage, result.reason), []).append(result.id)
    scores = {
        name: fmean(points[name]) if points[name] else None
        for name, task in record.tasks.items()
        if task.metrics != (UNVERIFIED,)
    }
    total = sum(counts.values(), Counter[str]())
    commonest = sorted(causes.items(), key=lambda cause: -len(cause[1]))[:_CAUSES_SHOWN]
    return {
        "format": "provise.summary.v1",
        "benchmark": record.benchmark,
        "model": record.model.spec,
        "control": record.model.control,
        "answer": record.answer,
        "judge": record.judge and record.judge.spec,
        "complete": not total["error"],
        "overall": mean_of_tasks(scores.values()),
        "levels": by_level(scores, {name: task.level for name, task in record.tasks.items()}),
        **_tally(total),
        "cost": total_cost(costs) if costs else None,
        "spent": total_cost(charge.cost for charge in charges),
        "median_latency": median(latencies) if latencies else None,
        "error_causes": [
            {"stage": stage, "reason": reason, "count": len(ids), "first_id": ids[0]}
            for (stage, reason), ids in commonest
        ],
        "tasks": {
            name: {
                "score": scores.get(name),
                **_tally(counts[name]),
                **task.model_dump(mode="json"),
            }
            for name, task in record.tasks.items()
        },
    }


def _tally(counts: Counter[str]) -> dict[str, int]:
    return {
        "results": counts.total(),
        **{outcome: counts[outcome] for outcome in get_args(Outcome)},
    }
