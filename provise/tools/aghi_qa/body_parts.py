"""Whether a scorer sees the same body parts as people do, and the same distortions."""

from collections.abc import Mapping
from typing import Any

from provise.core.tables import Row
from provise.stats.categories import confusion, f1, majority_floor, percent
from provise.tools.aghi_qa.components import PARTS
from provise.verification.agreement.sheet import Sheet, number_or, refusal, word
from provise.verification.agreement.study import Study

STATES = ("visible", "distorted")
_WORDS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
_EXPECTED = "1 or 0, true or false, or yes or no"

Labels = list[bool | None]


def part_figures(study: Study) -> dict[str, dict[str, Any]]:
    """For each part and state that has both a prediction and a truth."""
    figures: dict[str, dict[str, Any]] = {}
    for part in PARTS:
        ours, theirs = _columns(study.table, part, "pred"), _columns(study.ratings, part, "human")
        if study.table is study.ratings:
            ours = {state: name for state, name in ours.items() if theirs.get(state) != name}
        if not (states := [state for state in STATES if state in ours and state in theirs]):
            continue
        given = _labels(study.table, ours, study.warnings)
        truths = _labels(study.ratings, theirs, study.warnings)
        figures[part] = {state: _figures(truths[state], given[state]) for state in states}
    if missing := sum(state["missing"] for part in figures.values() for state in part.values()):
        study.warnings.append(f"{missing} labels of parts have no prediction, and are left out.")
    return figures


def _columns(sheet: Sheet, part: str, side: str) -> dict[str, str]:
    names = {state: f"{part}_{state}" for state in STATES}
    found = {s: sheet.find([f"{side}_{name}", f"{name}_{side}", name]) for s, name in names.items()}
    return {state: column for state, column in found.items() if column}


def _label(row: Row, column: str) -> bool | None:
    if (name := word(row, column)) in _WORDS:
        return _WORDS[name]
    if (number := number_or(_EXPECTED, row, column)) not in (None, 0, 1):
        raise refusal(_EXPECTED, row, column)
    return None if number is None else bool(number)


def _labels(sheet: Sheet, columns: Mapping[str, str], warnings: list[str]) -> dict[str, Labels]:
    """What is distorted is visible, and so what is not visible is not distorted."""
    labels = {state: sheet.column(column, _label) for state, column in columns.items()}
    if len(labels) < len(STATES):
        return labels
    both = list(zip(labels["visible"], labels["distorted"], strict=True))
    if count := both.count((False, True)):
        warnings.append(
            f"`{columns['distorted']}` is true and `{columns['visible']}` false in {count} of the "
            f"rows, such as {sheet.rows[both.index((False, True))].place}. They count as visible."
        )
    return {
        "visible": [distorted or visible for visible, distorted in both],
        "distorted": [False if pair == (False, None) else pair[1] for pair in both],
    }


def _figures(truths: Labels, given: Labels) -> dict[str, Any]:
    rated = [(truth, own) for truth, own in zip(truths, given, strict=True) if truth is not None]
    counts = confusion(((int(truth), int(own)) for truth, own in rated if own is not None), 2)
    n = int(counts.sum())
    return {
        **percent("accuracy", int(counts.trace()), n),
        "floor": majority_floor(counts),
        **f1(counts),
        "n": n,
        "missing": len(rated) - n,
    }
