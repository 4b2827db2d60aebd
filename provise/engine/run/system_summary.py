"""A system's figures, beside those of its first drawings alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, get_args

from provise.core.samples import Benchmark
from provise.engine.summary import (
    counts_in_score,
    figure,
    groups_of,
    percent,
    scored_tasks,
    summarise,
    total_cost,
)
from provise.stats.grouped import GroupedScores, equally
from provise.store.records import Answerer, Attempt, RunRecord
from provise.store.run_folder import RunFolder

_Vote = tuple[float, str, bool]  # A result's agreement, its group, and whether it is correct.


def whole_summary(record: RunRecord, benchmark: Benchmark, folder: RunFolder) -> dict[str, Any]:
    """Results that are errors are left out of every figure, as they are of `overall`."""
    summary = summarise(record, benchmark, folder.results(), folder.charges())
    if (system := record.system) is None:
        first = {f"first_round_{key}": summary[key] for key in ("overall", "overall_interval")}
        return summary | first | {"optimistic": False, "system": None}
    groups = groups_of(benchmark)
    points: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    votes: list[_Vote] = []
    used, costs, passed_first, passed = [], [], [], []
    answerers, drawings, cut_short = Counter[str | None](), 0, 0
    decisions = Counter[str]()
    for result in folder.results():
        decisions.update(decision.action for decision in result.decisions)
        if result.outcome == "error":
            continue
        earliest, group = result.attempts[0], groups[result.id]
        used.append(result.rounds)
        costs.append(earliest.cost)
        passed_first.append(_passed(earliest))
        passed.append(any(attempt.final and _passed(attempt) for attempt in result.attempts))
        answerers[result.answered_by] += 1
        drawings, cut_short = drawings + len(result.attempts), cut_short + result.cut_short
        if counts_in_score(result) and earliest.score is not None:
            points[result.task].append((group, earliest.score))
        if counts_in_score(result) and result.agreement is not None:
            votes.append((result.agreement, group, result.outcome == "correct"))
    scores = GroupedScores(points)
    return summary | {
        **figure("first_round_overall", scores, equally(scored_tasks(record))),
        "optimistic": system.optimistic,
        "system": {
            "label": system.label,
            "rounds": system.rounds,
            "vote": system.vote,
            "planner": system.planner and system.planner.spec,
            "mean_rounds": round(fmean(used), 6) if used else None,
            "drawings": drawings,
            "first_round_cost": total_cost(costs) if costs else None,
            "first_round_passed_share": percent(fmean(passed_first)) if used else None,
            "passed_share": percent(fmean(passed)) if used else None,
            "answered_by": {name: answerers[name] for name in get_args(Answerer)},
            "planner_decisions": decisions.total(),
            "planner_declined": decisions["declined"],
            "cut_short": cut_short,
            "coverage": _coverage(votes),
        },
        "tasks": {
            name: task | figure("first_round_score", scores, {name: 1})
            for name, task in summary["tasks"].items()
        },
    }


def _passed(attempt: Attempt) -> bool:
    return attempt.prediction is not None and not attempt.failed_checks


def _coverage(votes: Sequence[_Vote]) -> list[dict[str, Any]]:
    """For each level of agreement, the results that reach it, pooled over the tasks."""
    steps = []
    for level in sorted({agreement for agreement, _, _ in votes}, reverse=True):
        kept = [(group, float(right)) for agreement, group, right in votes if agreement >= level]
        accuracy = figure("accuracy", GroupedScores({"all": kept}), {"all": 1})
        share = percent(len(kept) / len(votes))
        steps.append({"agreement": level, "results": len(kept), "coverage": share, **accuracy})
    return steps
