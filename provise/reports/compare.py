"""Runs on the same data, sample by sample."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.engine.summary import level_weights, official_weights, scored_tasks
from provise.reports.joint_scores import Figure, JointScores
from provise.reports.reported_run import ReportedRun, load_runs
from provise.reports.score_rows import RowKind, protocol_notes
from provise.stats.grouped import Weights, equally
from provise.stats.paired import holm
from provise.store.records import RunRecord


@dataclass(frozen=True)
class RunPair:
    a: ReportedRun
    b: ReportedRun
    found: dict[str, Any]  # As `provise compare` gives it.


def compare(paths: Sequence[Path]) -> dict[str, Any]:
    """Of two runs, their comparison. Of more, that of every pair, and what they reach together."""
    runs = _on_the_same_data(paths)
    pairs = [pair.found for pair in tested_pairs(runs, combined=True)]
    if len(pairs) == 1:
        return pairs[0]
    return {
        "format": "provise.comparisons.v1",
        "benchmark": pairs[0]["benchmark"],
        "runs": [_described(run) for run in runs],
        **_every_figure(runs[0].record, JointScores(runs).combined),
        "pairs": pairs,
        "warnings": [
            f"{pair['a']['run']} and {pair['b']['run']}: {warning}"
            for pair in pairs
            for warning in pair["warnings"]
        ],
    }


def tested_pairs(runs: Sequence[ReportedRun], *, combined: bool) -> list[RunPair]:
    """In the order of `itertools.combinations`. Several get Holm's p for their overall scores."""
    pairs = [tested_pair(a, b, combined=combined) for a, b in combinations(runs, 2)]
    if len(pairs) > 1:
        _add_holm([pair.found["overall"] for pair in pairs])
    return pairs


def tested_pair(a: ReportedRun, b: ReportedRun, *, combined: bool) -> RunPair:
    """With `combined`, each figure also says what the two reach together, which takes longer."""
    joint = JointScores((a, b))
    figures = _every_figure(
        a.record,
        lambda weights: joint.difference(weights) | (joint.combined(weights) if combined else {}),
    )
    _add_holm(list(figures["tasks"].values()))
    found = {
        "format": "provise.comparison.v1",
        "benchmark": a.record.benchmark,
        "a": _described(a),
        "b": _described(b),
        **figures,
        "warnings": list(_warnings(a.record, b.record, figures["overall"]["left_out"])),
    }
    return RunPair(a, b, found)


def _add_holm(figures: Sequence[dict[str, Any]]) -> None:
    tested = {str(n): f["p_value"] for n, f in enumerate(figures) if f["p_value"] is not None}
    adjusted = holm(tested)
    for number, figure in enumerate(figures):
        figure["p_value_holm"] = adjusted.get(str(number))


def _warnings(a: RunRecord, b: RunRecord, left_out: int) -> Iterator[str]:
    if a.answer != b.answer:
        yield "One run drew its answers and the other wrote them, so their protocols differ."
    elif other := [name for name, task in a.tasks.items() if task.digest != b.tasks[name].digest]:
        yield (
            f"The runs used different protocols or judges for {', '.join(other)}. A difference "
            "there may come from the protocol and not from the model."
        )
    if left_out:
        yield f"Samples left out, for an error on either side: {left_out}."


def _on_the_same_data(paths: Sequence[Path]) -> list[ReportedRun]:
    first, *others = runs = load_runs(paths)
    for other in others:
        a, b = first.record, other.record
        if a.data_digest != b.data_digest:
            raise InputError(
                f"these runs are on different data: {first.folder.path} has {a.samples} samples "
                f"of {a.benchmark}, and {other.folder.path} has {b.samples} of {b.benchmark}, "
                "which differ. Run both on one benchmark, with the same --task and --limit."
            )
    if not scored_tasks(first.record):
        raise InputError("these runs have no scored task, so there is nothing to compare.")
    return runs


def _described(run: ReportedRun) -> dict[str, Any]:
    facts = {key: run.summary[key] for key in ("model", "answer", "control", "complete")}
    named = {"name": run.record.name} if run.record.name else {}
    notes = list(protocol_notes(run.summary))
    return {"run": str(run.folder.path), **named, **facts, "notes": notes}


def _every_figure(record: RunRecord, figure: Callable[[Weights], Figure]) -> dict[str, Any]:
    """Under the keys that a comparison has."""
    tasks, official = scored_tasks(record), dict[str, Any]()
    if record.official:
        official["official"] = figure(official_weights(record))
        official["official_name"] = record.official.name
    return {
        "overall": figure(equally(tasks)),
        **official,
        "levels": {name: figure(weights) for name, weights in level_weights(record).items()},
        "tasks": {name: figure({name: 1}) for name in tasks},
    }


def compared_figures(found: Mapping[str, Any]) -> Iterator[tuple[RowKind, str, Figure]]:
    """Each figure of a comparison, with its kind and name."""
    yield from (("task", name, task) for name, task in found["tasks"].items())
    yield from (("level", name, level) for name, level in found["levels"].items())
    yield "overall", "overall", found["overall"]
    if "official" in found:
        yield "official", f"official: {found['official_name']}", found["official"]
