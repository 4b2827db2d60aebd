"""AGHI-QA's figures for each generator: mean ratings, and how often each part is distorted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from provise.core.samples import Sample
from provise.parsers.people import LABELS, PARTS, SCORES
from provise.stats.intervals import student
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.verifiers.sheets import Row, Sheet, Summaries, by_generator, cell, rate

ABOUT = (
    "The questions follow AGHI-QA (arXiv 2504.21308). The scorers are ours, and none is the "
    "paper's model. Zero-shot VLMs are weak at this: check a scorer against your own ratings with "
    "the command provise agree."
)


def columns(sample: Sample, result: Result) -> Row:
    return {name: result.findings.get(name) for name in (*SCORES, *LABELS)}


def _mean(name: str, rows: Sequence[Row]) -> dict[str, Any]:
    values = [row[name] for row in rows if row[name] is not None]
    ends = student(values)
    return {
        name: round(fmean(values), 6) if values else None,
        f"{name}_interval": ends and [round(end, 6) for end in ends],
    }


def _part(part: str, rows: Sequence[Row]) -> dict[str, Any]:
    visible, distorted = f"{part}_visible", f"{part}_distorted"
    seen = [(row["id"], row[visible]) for row in rows if row[visible] is not None]
    spoilt = [(row["id"], row[distorted]) for row in rows if row[visible]]
    return rate("visible_rate", seen) | rate("distorted_rate", spoilt)


def _of_set(rows: Sequence[Row]) -> dict[str, Any]:
    measured = sum(any(row[name] is not None for name in SCORES) for row in rows)
    return {
        "measured": measured,
        "not_measured": len(rows) - measured,
        **_mean("quality", rows),
        **_mean("correspondence", rows),
        "parts": {part: _part(part, rows) for part in PARTS},
    }


def figures(rows: Sequence[Row], folder: RunFolder) -> dict[str, Any]:
    sets: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        sets[row["generator"]].append(row)
    return _of_set(rows) | {"generators": {name: _of_set(part) for name, part in sets.items()}}


def sheets(summaries: Summaries) -> Iterator[Sheet]:
    sets = by_generator(summaries)
    rows = [["generator", "rated", "no result", *SCORES]]
    for name, found in sets.items():
        counts = str(found["measured"]), str(found["not_measured"])
        rows.append([name, *counts, *(cell(found, score) for score in SCORES)])
    note = (
        "Means with 95% intervals: in 0–5 from a judge, and on the scale of its ratings from a "
        "fitted scorer. Correspondence needs a prompt and a judge. A blank image has no result."
    )
    yield Sheet("ratings", "Ratings", rows, [note])
    rows = [["generator", "part", "visible", "distorted, if visible"]]
    for name, found in sets.items():
        rows += [
            [name, part, cell(own, "visible_rate", ".0%"), cell(own, "distorted_rate", ".0%")]
            for part, own in found["parts"].items()
            if own["visible_rate"] is not None
        ]
    if len(rows) > 1:
        yield Sheet("parts", "Body parts", rows, words=2)
