"""Labels of body parts in a table, and whether a scorer sees the same as people do."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from provise.core.tables import Row
from provise.stats.categories import confusion, f1, majority_floor, percent
from provise.tools.aghi_qa.components import PARTS
from provise.verification.agreement.raters import against_others, rated_twice
from provise.verification.agreement.sheet import Sheet, word_or_number
from provise.verification.agreement.study import Study

STATES = ("visible", "distorted")
LIMB, LIMBS = "limb", ("arm", "leg")  # Some sheets have one label for both.
_OTHER_NAMES = {"body": "torso", "foot": "feet"}
_WORDS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
_EXPECTED = "1 or 0, true or false, or yes or no"

Votes = list[list[bool]]  # For each image, what each rater says.


def part_figures(study: Study) -> dict[str, dict[str, Any]]:
    """For each part and state that has both a prediction and a truth."""
    figures: dict[str, dict[str, Any]] = {}
    for part in (*PARTS, LIMB):
        theirs = columns_of(study.ratings, part, "human")
        if not theirs or not (given := _predicted(study, part)):
            continue
        truths = labels_in(study.ratings, theirs, study.warnings)
        if states := [state for state in STATES if state in given and state in truths]:
            figures[part] = {state: label_figures(truths[state], *given[state]) for state in states}
    if missing := sum(state["missing"] for part in figures.values() for state in part.values()):
        study.warnings.append(f"{missing} labels of parts have no prediction, and are left out.")
    return figures


def _predicted(study: Study, part: str) -> dict[str, tuple[list[Any], list[Any]]]:
    """For each state, the scorer's labels, and its scores if it gives those too."""
    sheet, ours = study.table, columns_of(study.table, part, "pred")
    if sheet is study.ratings:
        theirs = columns_of(sheet, part, "human")
        ours = {state: name for state, name in ours.items() if theirs.get(state) != name}
    if part == LIMB and not ours:
        arm, leg = (_predicted(study, limb) for limb in LIMBS)
        return {
            state: (_larger(arm[state][0], leg[state][0]), _larger(arm[state][1], leg[state][1]))
            for state in arm.keys() & leg.keys()
        }
    found = {}
    for state, votes in labels_in(sheet, ours, study.warnings).items():
        labels = [majority(own) if own else None for own in votes]
        column = sheet.find([f"{ours[state]}_score"])
        found[state] = labels, sheet.column(column, Row.number) if column else []
    return found


def _larger(one: Sequence[Any], other: Sequence[Any]) -> list[Any]:
    return [None if None in pair else max(pair) for pair in zip(one, other, strict=False)]


def columns_of(sheet: Sheet, part: str, side: str) -> dict[str, str]:
    """`side` is `pred` or `human`, which a table that holds both puts in a column's name."""
    found = {}
    for state in STATES:
        names = [f"{name}_{state}" for name in (part, f"{part}s", _OTHER_NAMES.get(part, part))]
        forms = (f"{side}_{{}}", f"{{}}_{side}", "{}")
        found[state] = sheet.find(form.format(name) for form in forms for name in names)
    return {state: column for state, column in found.items() if column}


def _label(row: Row, column: str) -> bool | None:
    number = word_or_number(row, column, _WORDS, lambda number: number in (0, 1), _EXPECTED)
    return None if number is None else bool(number)


def majority(votes: Sequence[bool]) -> bool:
    """A tie is a yes, since a rater overlooks a flaw more easily than invents one."""
    return 2 * sum(votes) >= len(votes)


def labels_in(sheet: Sheet, columns: dict[str, str], warnings: list[str]) -> dict[str, Votes]:
    """What is distorted is visible, and so what is not visible is not distorted."""
    votes = {state: sheet.votes(column, _label) for state, column in columns.items()}
    conflicts = []
    for row, seen, bad in zip(sheet.rows, *(votes.get(s, ()) for s in STATES), strict=False):
        if bad and majority(bad) and not (seen and majority(seen)):
            conflicts += [row.place] if seen else []
            seen[:] = [True]
        elif seen and not bad and not majority(seen):
            bad.append(False)
    if conflicts:
        warnings.append(
            f"`{columns['distorted']}` is true and `{columns['visible']}` false in "
            f"{len(conflicts)} of the rows, such as {conflicts[0]}. They count as visible."
        )
    return votes


def auc(pairs: Sequence[tuple[bool, float]]) -> float | None:
    """The chance that a true case scores above a false one. Of labels, it is balanced accuracy."""
    from scipy.stats import rankdata

    truths = np.array([truth for truth, _ in pairs], bool)
    if truths.all() or not truths.any():
        return None
    ranks = rankdata([score for _, score in pairs])
    return float((ranks[truths].mean() - (truths.sum() + 1) / 2) / (~truths).sum())


def label_figures(
    votes: Votes, labels: Sequence[bool | None], scores: Sequence[float | None]
) -> dict[str, Any]:
    def paired(given: Sequence[Any]) -> list[tuple[bool, Any]]:
        both = zip(votes, given, strict=False)
        return [(majority(own), value) for own, value in both if own and value is not None]

    def balanced(pairs: Sequence[tuple[bool, bool]]) -> dict[str, float | None]:
        return {"balanced_accuracy": (share := auc(pairs)) and 100 * share}

    pairs, raters = paired(labels), list(against_others(votes, majority))
    counts = confusion(((int(truth), int(label)) for truth, label in pairs), 2)
    ceiling = None
    if raters:
        accuracy = 100 * fmean(others == own for others, own in raters)
        ceiling = {"n": rated_twice(votes), **balanced(raters), "accuracy": accuracy}
    return {
        **balanced(pairs),
        "auc": auc(paired(scores)),
        **percent("accuracy", int(counts.trace()), len(pairs)),
        "floor": majority_floor(counts),
        **f1(counts),
        "n": len(pairs),
        "missing": sum(map(bool, votes)) - len(pairs),
        "raters": ceiling,
    }
