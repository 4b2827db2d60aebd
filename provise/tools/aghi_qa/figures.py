"""AGHI-QA's figures for each generator: mean ratings, and how often each part is distorted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from provise.core.samples import Sample
from provise.core.yaml_files import read_yaml
from provise.stats.intervals import Interval
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.tools.aghi_qa.components import LABELS, PARTS, SCORES
from provise.verification.figures import (
    Row,
    Summaries,
    ToolTable,
    by_generator,
    cell,
    left_out_notes,
    mean,
    measured_counts,
    rate,
)

_JUDGED = (0, 5)
_FURTHER = {"prompt_similarity", *(f"{label}_score" for label in LABELS)}


def columns(sample: Sample, result: Result) -> Row:
    # Where a fitted head gave no rating, a judge's earlier one must not pass for it.
    findings = {} if result.prediction is None else result.findings
    further = {name: value for name, value in findings.items() if name in _FURTHER}
    return {name: findings.get(name) for name in (*SCORES, *LABELS)} | further


def _trials(column: str, rows: Sequence[Row]) -> list[tuple[str, Any]]:
    """Images of one prompt are alike, unless every image has the same one."""
    varied = len({row["prompt"] for row in rows}) > 1
    groups = ((varied and row["prompt"]) or row["repeat_of"] for row in rows)
    return [
        (g, row[column]) for g, row in zip(groups, rows, strict=True) if row[column] is not None
    ]


def _part(part: str, rows: Sequence[Row]) -> dict[str, Any]:
    shown = [row for row in rows if row[f"{part}_visible"]]
    seen = rate("visible_rate", _trials(f"{part}_visible", rows))
    return seen | rate("distorted_rate", _trials(f"{part}_distorted", shown))


def fitted_scales(folder: RunFolder) -> dict[str, Interval]:
    """The lowest and highest rating that each head of the run's scorer can give."""
    files = {folder.protocol_file(p) for task in folder.record().tasks.values() for p in task.parts}
    steps = (step for file in files for step in read_yaml(file)["parser"]["steps"])
    heads = (step["params"]["heads"] for step in steps if step["use"] == "fitted_ratings")
    return {name: (head["low"], head["high"]) for each in heads for name, head in each.items()}


def figures(rows: Sequence[Row], scales: Mapping[str, Interval]) -> dict[str, Any]:
    """`scales` has those of a fitted scorer. Any other rating is a judge's."""
    measured = sum(any(row[name] is not None for name in (*SCORES, *LABELS)) for row in rows)
    found = measured_counts(rows, measured)
    for name in SCORES:
        found |= mean(name, _trials(name, rows), scales.get(name, _JUDGED))
    return found | {"parts": {part: _part(part, rows) for part in PARTS}}


def tables(summaries: Summaries) -> Iterator[ToolTable]:
    sets = by_generator(summaries)
    rows = [["generator", "rated", "no result", *SCORES]]
    for name, found in sets.items():
        counts = str(found["measured"]), str(found["not_measured"])
        rows.append([name, *counts, *(cell(found, score) for score in SCORES)])
    note = (
        "Means with 95% intervals: in 0–5 from a judge, and on the scale of its ratings from a "
        "fitted scorer. Correspondence needs a prompt."
    )
    yield ToolTable("ratings", "Ratings", rows, [note, *left_out_notes(sets)])
    rows = [["generator", "part", "visible", "distorted, if visible"]]
    for name, found in sets.items():
        rows += [
            [name, part, cell(own, "visible_rate", ".0%"), cell(own, "distorted_rate", ".0%")]
            for part, own in found["parts"].items()
            if own["visible_rate"] is not None
        ]
    if len(rows) > 1:
        yield ToolTable("parts", "Body parts", rows, words=2)
