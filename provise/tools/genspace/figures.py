"""GenSpace's figures: beside each score, how often the objects were not found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from provise.core.samples import Sample
from provise.engine.summary import groups_of
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.tools.genspace.geometry.task_types import RULES
from provise.verification.figures import (
    Figures,
    Row,
    Summaries,
    ToolTable,
    by_generator,
    cell,
    rate,
)

_CATEGORIES = ("correct", "partially_correct", "incorrect")


def columns(sample: Sample, result: Result) -> Row:
    score = None if result.score is None else round(100 * result.score, 6)
    ends: dict[float | None, str | None] = {None: None, 100: "correct", 0: "incorrect"}
    return {
        "sub_domain": sample.metadata["sub_domain"],
        "rule": sample.metadata.get("rule"),
        "score": score,
        "category": ends.get(score, "partially_correct"),
        **{name: value for name, value in result.findings.items() if name != "scene"},
    }


def figures(rows: Sequence[Row], folder: RunFolder) -> dict[str, Any]:
    groups = groups_of(folder.benchmark())

    def of(part: Sequence[Row]) -> dict[str, Any]:
        scored = [row for row in part if row["score"] is not None]
        missed = [(groups[row["id"]], row["outcome"] == "no_answer") for row in scored]
        categories = Counter(row["category"] for row in scored)
        unscored = Counter(row["reason"] for row in part if row["outcome"] == "unscored")
        return {
            "scored": len(scored),
            **rate("no_answer_rate", missed),
            "out_of_frame": sum("out_of_frame" in row for row in scored),
            "categories": {name: categories[name] for name in _CATEGORIES},
            "unscored_reasons": dict(unscored.most_common()),
        }

    def split(column: str, order: Sequence[str]) -> dict[str, Any]:
        parts = {name: [row for row in rows if row[column] == name] for name in order}
        return {name: {"score": _mean(part)} | of(part) for name, part in parts.items() if part}

    return of(rows) | {
        "sub_domains": split("task", list(folder.record().tasks)),
        "rules": split("rule", list(RULES)),
        "generators": split("generator", list(dict.fromkeys(row["generator"] for row in rows))),
    }


def _mean(rows: Sequence[Row]) -> float | None:
    scores = [row["score"] for row in rows if row["score"] is not None]
    return round(fmean(scores), 6) if scores else None


def _score_cells(found: Figures) -> tuple[str, str]:
    return cell(found, "score", ".1f"), cell(found, "no_answer_rate", ".0%")


def tables(summaries: Summaries) -> Iterator[ToolTable]:
    heading = ["sub-domain", "model", "score", "no answer", "correct", "partly", "incorrect"]
    rows, lacks = [[*heading, "unscored"]], dict[str, dict[str, None]]()
    for task in dict.fromkeys(task for s in summaries.values() for task in s["sub_domains"]):
        for run, summary in summaries.items():
            if (found := summary["sub_domains"].get(task)) is None:
                continue
            counts = (*found["categories"].values(), sum(found["unscored_reasons"].values()))
            rows.append([task, run, *_score_cells(found), *map(str, counts)])
            for reason in found["unscored_reasons"]:
                lacks.setdefault(reason, {})[task] = None
    notes = [
        "An image that clearly lacks an object, or has one too many, has no answer and scores 0. "
        "Where the local models are unsure, it is unscored.",
        *(f"Unscored in {', '.join(tasks)}: {reason}." for reason, tasks in lacks.items()),
    ]
    notes += [
        f"{run}: {summary['out_of_frame']} score 100 because the object is gone, as it would be "
        "after the move. A detector's miss looks the same."
        for run, summary in summaries.items()
        if summary["out_of_frame"]
    ]
    notes += [
        f"{run}: {s['error']} errors are left out." for run, s in summaries.items() if s["error"]
    ]
    several = len(summaries) > 1
    rows = rows if several else [[task, *rest] for task, _, *rest in rows]
    yield ToolTable("sub-domains", "Scores beside missing objects", rows, notes, 1 + several)
    if pooled := {run: s for run, s in summaries.items() if len(s["generators"]) > 1}:
        rows = [["generator", "images", "mean score", "no answer"]]
        for name, own in by_generator(pooled).items():
            rows.append([name, str(own["scored"]), *_score_cells(own)])
        note = "The other scores pool these. For a leaderboard, verify each on its own."
        yield ToolTable("generators", "By generator", rows, [note])
