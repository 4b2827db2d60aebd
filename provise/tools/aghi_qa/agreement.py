"""AGHI-QA's test of a scorer: how closely its scores follow mean human ratings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from provise.core.errors import InputError
from provise.core.tables import Row
from provise.stats.correlation import (
    MEASURES,
    FitError,
    correlations,
    fit_with_ranks,
    plcc,
    with_interval,
)
from provise.stats.grouped import Array
from provise.stats.splits import Indices, group_numbers, splits
from provise.tools.aghi_qa.baseline import (
    FEWEST_PROMPTS,
    FEWEST_TESTED,
    correlated,
    generator_baseline,
    mean_and_sd,
)
from provise.verification.agreement.missing_codes import ratings_in, refuse_codes
from provise.verification.agreement.study import UNNAMED, Study

GENERATOR_COLUMNS = ("generator", "model")
PROMPT_COLUMNS = ("prompt_id", "prompt", "text_id", "text", "caption")
FIGURES = (*MEASURES, "plcc_logistic")
_FEW_PROMPTS = 10  # With fewer, Student's t widens an interval by over 15%.


@dataclass(frozen=True)
class Rated:
    """The rated images, in an order that does not depend on the table's."""

    scores: Array  # NaN where there is none.
    ratings: Array
    prompts: Indices
    generators: NDArray[np.str_]  # Empty names if there is no such column.

    def only(self, rows: Indices | NDArray[np.bool_]) -> "Rated":
        x, y = self.scores[rows], self.ratings[rows]
        return Rated(x, y, self.prompts[rows], self.generators[rows])

    @cached_property
    def scored(self) -> "Rated":
        return self.only(~np.isnan(self.scores))

    def by_generator(self) -> dict[str, "Rated"]:
        names = sorted(filter(None, set(self.generators.tolist())))
        return {name: self.only(self.generators == name) for name in names}


def read_rated(
    study: Study, scores: Sequence[str], human: str, by: str | None, prompt: str | None
) -> dict[str, Rated]:
    """For each scorer, with the rows in one order, so that all meet the same splits."""
    ratings = [fmean(own) if own else None for own in ratings_in(study.ratings, human)]
    study.count_unrated(human, ratings, scores)
    columns = [study.table.column(score, Row.number) for score in scores]
    for score, values in zip(scores, columns, strict=True):
        refuse_codes(study.table.rows, score, values, on_a_scale=False)
    given = np.array(columns, np.float64)
    generators = study.names("by", by, GENERATOR_COLUMNS, [human, *scores])
    prompts = study.names("prompt", prompt, PROMPT_COLUMNS, [human, *scores])
    prompts = prompts or [None] * len(ratings)
    named = np.array(
        [name or UNNAMED for name in generators] if generators else [""] * len(ratings)
    )
    y = np.array(ratings, np.float64)
    names = (np.array([name or "" for name in column]) for column in (prompts, study.ids()))
    order = np.lexsort([*given[::-1], y, named, *names])  # The last key leads.
    order = order[~np.isnan(y[order])]
    # An image with no prompt is a group of its own.
    groups = group_numbers(len(order), [prompts[row] or n for n, row in enumerate(order)])
    if len(order) > (count := groups.max() + 1) and 1 < count < _FEW_PROMPTS:
        study.warnings.append(
            f"there are only {count} prompts. The intervals are for other prompts, so are wide."
        )
    return {
        score: Rated(x[order], y[order], groups, named[order])
        for score, x in zip(scores, given, strict=True)
    }


def agreement(
    study: Study, name: str, rated: Rated, by_prompt: bool | None, seed: int
) -> dict[str, Any]:
    if by_prompt is None:
        by_prompt = bool(study.columns["prompt"] and rated.prompts.max() + 1 >= FEWEST_PROMPTS)
    if by_prompt and not study.columns["prompt"]:
        raise InputError("--keep-prompts needs the prompts. Name their column with --prompt.")
    figures = _figures(rated)
    if figures["missing"]:
        study.warnings.append(
            f"`{name}` has no score for {figures['missing']} of {len(rated.scores)} rated rows. "
            "They are left out of its figures."
        )
    if figures["reason"]:
        what = "correlation" if figures["plcc"] is None else "PLCC after a logistic fit"
        study.warnings.append(f"`{name}` has no {what}: {figures['reason']}.")
    if (figures["plcc"] or 0) < 0:
        study.warnings.append(f"`{name}` falls as ratings rise.")
    return figures | {
        "generators": {name: _figures(own) for name, own in rated.by_generator().items()},
        "splits": _over_splits(rated, by_prompt, seed),
    }


def _figures(rated: Rated) -> dict[str, Any]:
    x, y, prompts = rated.scored.scores, rated.scored.ratings, rated.scored.prompts.tolist()
    figures = correlations(x, y, prompts)
    try:
        fitted, interval = with_interval(plcc, fit_with_ranks(x, y).rising(x), y, prompts)
        reason = "the fitted curve is flat" if fitted is None else None
    except FitError as error:
        fitted, interval, reason = None, None, str(error)
    if figures["plcc"] is None:
        constant = "scores" if plcc(x, x) is None else "ratings"
        reason = f"the {constant} are constant" if len(x) > 1 else "under two rows have a score"
    return figures | {
        "plcc_logistic": fitted,
        "plcc_logistic_interval": interval,
        "reason": reason,
        "n": len(x),
        "missing": len(rated.scores) - len(x),
    }


def _over_splits(rated: Rated, by_prompt: bool, seed: int) -> dict[str, Any]:
    parts = splits(len(rated.scores), rated.prompts.tolist() if by_prompt else None, seed)
    each = [_tested(rated.only(train).scored, rated.only(test).scored) for train, test in parts]
    figures: dict[str, Any] = {}
    for name in FIGURES:
        figures[name], figures[f"{name}_sd"] = mean_and_sd(each, name)
    scored = np.flatnonzero(~np.isnan(rated.scores))
    same = [(np.intersect1d(train, scored), np.intersect1d(test, scored)) for train, test in parts]
    figures["generator_baseline"] = generator_baseline(rated.ratings, rated.generators, same)
    return figures | {"seed": seed, "keep_prompts": by_prompt, "each": each}


def _tested(train: Rated, test: Rated) -> dict[str, Any]:
    x, y = test.scores, test.ratings
    fitted = None
    if len(x) >= FEWEST_TESTED:
        with suppress(FitError):
            fitted = plcc(fit_with_ranks(train.scores, train.ratings).rising(x), y)
    return correlated(x, y) | {"plcc_logistic": fitted, "n": len(x)}
