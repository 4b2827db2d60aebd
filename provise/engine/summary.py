"""From results to task, level and overall scores, each with its interval and floor."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from statistics import median
from typing import Any, cast, get_args

from provise.baselines.floors import task_floors
from provise.core.samples import Benchmark, Sample
from provise.metrics.base import UNVERIFIED
from provise.stats.grouped import GroupedScores, Weights, equally
from provise.store.records import Charge, Flaw, Outcome, Result, RunRecord

_WRONG = ("incorrect", "no_answer", "refused")
_CAUSES_SHOWN = 5
_NEAR_FLOOR = 5  # Points. In a large task, a lead can be certain and still too small to matter.


def groups_of(benchmark: Benchmark) -> dict[str, str]:
    """Each sample's group: questions about one source image are not independent."""

    def group(sample: Sample) -> str:
        question = sample.question
        # A tool that is given a run takes each of its repeats as a sample.
        first = benchmark.tool and sample.metadata.get("repeat_of")
        return question.images[0].digest if question.images else f"id {first or question.id}"

    return {sample.question.id: group(sample) for sample in benchmark.samples}


def scored_tasks(record: RunRecord) -> list[str]:
    return [name for name, task in record.tasks.items() if task.metrics != (UNVERIFIED,)]


def level_weights(record: RunRecord) -> dict[str, Weights]:
    members: defaultdict[str, list[str]] = defaultdict(list)
    for name in scored_tasks(record):
        if level := record.tasks[name].level:
            members[level].append(name)
    return {level: equally(tasks) for level, tasks in members.items()}


def official_weights(record: RunRecord) -> Weights:
    weights = record.official.weights if record.official else {}
    return {task: weight for task, weight in weights.items() if weight}


def counts_in_score(result: Result) -> bool:
    return result.score is not None and result.metric != UNVERIFIED


def total_cost(costs: Iterable[float | None]) -> float | None:
    """Unknown if any part is."""
    listed = list(costs)
    return None if None in listed else round(fsum(filter(None, listed)), 6)


def figure(key: str, scores: GroupedScores, weights: Weights) -> dict[str, Any]:
    """A mean and its interval, in percent. Both are null if any of its tasks has no score."""
    if not scores.covers(weights):
        return {key: None, f"{key}_interval": None}
    ends = list(map(percent, scores.interval(weights)))
    return {key: percent(scores.mean(weights)), f"{key}_interval": ends}


class _Figures:
    def __init__(self, scores: GroupedScores, floors: Mapping[str, dict[str, float]]) -> None:
        self._scores, self._floors = scores, floors

    def of(self, weights: Weights, key: str = "score", floor_key: str = "floor") -> dict[str, Any]:
        floors = [w * max(own.values()) for t, w in weights.items() if (own := self._floors.get(t))]
        floor = round(fsum(floors), 9) if floors and len(floors) == len(weights) else None
        return figure(key, self._scores, weights) | {floor_key: floor}

    def of_task(self, name: str) -> dict[str, Any]:
        own, floors = self.of({name: 1}), self._floors.get(name, {})
        score = own["score"]
        return own | {
            "interval_method": None if score is None else self._scores.method(name),
            "floors": {name: round(value, 9) for name, value in floors.items()},
            "near_floor": near_floor(score, own["score_interval"], own["floor"]),
        }


class _Tally:
    """What is counted of a run's results, for each task."""

    def __init__(self) -> None:
        self.points: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
        self._faithful_points: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, result: Result, group: str, shows: str | None) -> None:
        counts, score = self._counts[result.task], result.score or 0
        counts[result.outcome] += 1
        counts["extracted"] += result.findings.get("read_by") == "extractor"
        if result.registered is not None:
            counts["registered" if result.registered else "unregistered"] += 1
        if shows:
            counts["state" if shows == "state" else "code"] += 1
        if not counts_in_score(result):
            return
        self.points[result.task].append((group, score))
        self._faithful_points[result.task].append((group, 0 if result.faithful is False else score))
        counts["checked"] += result.faithful is not None
        counts["unchecked"] += result.faithful is None and (score > 0 or result.shows is None)
        if result.flaw:
            counts["lucky" if result.outcome == "correct" else result.flaw] += 1

    def _total(self, tasks: Iterable[str]) -> Counter[str]:
        return sum((self._counts[task] for task in tasks), Counter[str]())

    def outcomes(self, tasks: Iterable[str]) -> dict[str, Any]:
        counts = self._total(tasks)
        outcomes = {outcome: counts[outcome] for outcome in get_args(Outcome)}
        wrong = sum(counts[outcome] for outcome in _WRONG)
        shares = {name: percent(counts[name] / wrong) for name in _WRONG} if wrong else None
        return {
            "results": sum(outcomes.values()),
            **outcomes,
            "wrong": wrong,
            "wrong_shares": shares,
            "extracted": counts["extracted"],
            "registered_share": _share(counts["registered"], counts["unregistered"]),
            "state_share": _share(counts["state"], counts["code"]),
        }

    def faithfulness(self, weights: Weights) -> dict[str, Any]:
        """A score in which an answer with a false state counts 0. One that cannot be checked keeps
        its score, so the figure is over the same samples as the score, and is never above it.

        It is null where it would only repeat a score of which nothing was checked.
        """
        counts = self._total(weights)
        known = counts["checked"] or not counts["unchecked"]
        scores = GroupedScores({task: self._faithful_points[task] for task in weights if known})
        return {
            **figure("faithful_score", scores, weights),
            "checked": counts["checked"],
            "right_by_luck": counts["lucky"],
            "flaws": {flaw: counts[flaw] for flaw in get_args(Flaw) if counts[flaw]},
        }


def near_floor(score: float | None, interval: Sequence[float] | None, floor: float | None) -> bool:
    if score is None or floor is None or not interval:
        return False
    return floor >= min(interval[0], score - _NEAR_FLOOR)


def percent(share: float) -> float:
    """Without the last bits, which depend on the order of a sum."""
    return round(100 * share, 9) + 0.0


def summarise(
    record: RunRecord, benchmark: Benchmark, results: Iterable[Result], charges: Iterable[Charge]
) -> dict[str, Any]:
    groups, tally = groups_of(benchmark), _Tally()
    causes: dict[tuple[str | None, str | None], list[str]] = {}
    costs: list[float | None] = []
    latencies: list[float] = []
    for result in results:
        tally.add(result, groups[result.id], record.part(result.task, result.id).shows)
        if result.outcome != "error" or result.latency is not None:
            costs += [result.cost, *(cast(float | None, v["cost"]) for v in result.verdicts)]
        if result.latency is not None:
            latencies.append(result.latency)
        if result.outcome == "error":
            causes.setdefault((result.stage, result.reason), []).append(result.id)
    figures = _Figures(GroupedScores(tally.points), task_floors(benchmark))
    official = {}
    if record.official:
        official = figures.of(official_weights(record), "official", "official_floor") | {
            "official_name": record.official.name,
            "official_weights": record.official.weights,
        }
    commonest = sorted(causes.items(), key=lambda cause: -len(cause[1]))[:_CAUSES_SHOWN]
    return {
        "format": "provise.summary.v1",
        "benchmark": record.benchmark,
        "model": record.model.spec,
        "name": record.name,
        "control": record.model.control,
        "answer": record.answer,
        "judge": record.judge and record.judge.spec,
        "left_out": record.left_out,
        "shard": record.shard and f"{record.shard.index}/{record.shard.count}",
        "complete": not causes,
        **figures.of(equally(scored_tasks(record)), "overall", "overall_floor"),
        **tally.faithfulness(equally(scored_tasks(record))),
        **official,
        **({"origin": record.origin.model_dump(mode="json")} if record.origin else {}),
        "levels": {name: figures.of(weights) for name, weights in level_weights(record).items()},
        **tally.outcomes(record.tasks),
        "cost": total_cost(costs) if costs else None,
        "spent": total_cost(charge.counted if charge.worst else charge.cost for charge in charges),
        "median_latency": median(latencies) if latencies else None,
        "error_causes": [
            {"stage": stage, "reason": reason, "count": len(ids), "first_id": ids[0]}
            for (stage, reason), ids in commonest
        ],
        "tasks": {
            name: {
                **figures.of_task(name),
                **tally.faithfulness({name: 1}),
                **tally.outcomes([name]),
                **task.model_dump(mode="json"),
            }
            for name, task in record.tasks.items()
        },
    }


def _share(some: int, others: int) -> float | None:
    return percent(some / (some + others)) if some + others else None
