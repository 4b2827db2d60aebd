"""A linear score from named features, fitted to ratings and kept as plain data."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Self

import numpy as np
from pydantic import model_validator

from provise.core.errors import InputError
from provise.core.schema import Record
from provise.vision.arrays import Array

FEWEST_ROWS = 5  # One for each fold.
_FOLDS = 5
# From nearly least squares to nearly the mean rating, even with a thousand features that agree.
_PENALTIES = np.logspace(-4, 4, 33)
_ROUNDING = 1e-9  # A feature that varies by less than this share of its size is constant.


class Ridge(Record):
    weights: dict[str, float]  # On each feature's own scale.
    intercept: float
    penalty: float  # On the squared weights of standardised features, beside the mean square error.
    low: float
    high: float

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`low` must be under `high`; give the lowest and the highest rating")
        return self

    def predict(self, features: Mapping[str, float]) -> float:
        """The rating, held between `low` and `high`. Features that have no weight are ignored."""
        terms = _values(features, list(self.weights)) * list(self.weights.values())
        return min(max(self.intercept + math.fsum(terms), self.low), self.high)


def fit_ridge(
    features: Sequence[Mapping[str, float]],
    ratings: Sequence[float],
    groups: Sequence[Hashable] | None = None,
    block_of: Callable[[str], str] = lambda name: "",
) -> Ridge:
    """Choose the penalty by how it predicts rows left out, whole groups at a time, and fit.

    Each block of features weighs the same, however many it has, so that a thousand cannot drown
    one. The order of the rows, and the names of the groups, change nothing.
    """
    groups = range(len(ratings)) if groups is None else groups
    _check(features, ratings, groups)
    names = sorted(set().union(*features))
    rows = np.column_stack([ratings, [_values(row, names) for row in features]])
    order, folds = _folds(rows, groups)
    rated, table = rows[order, 0], rows[order, 1:]

    varies = np.ptp(table, axis=0) > _ROUNDING * np.abs(table).max(axis=0)
    if not varies.any():
        raise InputError("no feature differs between the rated images. Rate images that differ.")
    centre, spread = table.mean(axis=0), table.std(axis=0)
    sizes = Counter(block_of(name) for name, own in zip(names, varies, strict=True) if own)
    spread *= np.sqrt([sizes[block_of(name)] * len(sizes) / sizes.total() for name in names])
    standard = ((table - centre) / np.where(varies, spread, 1))[:, varies]
    penalty, fitted = _cross_validated(standard, rated - rated.mean(), folds)
    weights = np.zeros(len(names))
    weights[varies] = fitted / spread[varies]
    return Ridge(
        weights=dict(zip(names, weights.tolist(), strict=True)),
        intercept=float(rated.mean() - centre @ weights),
        penalty=penalty,
        low=float(rated.min()),
        high=float(rated.max()),
    )


def _check(
    features: Sequence[Mapping[str, float]], ratings: Sequence[float], groups: Sequence[Hashable]
) -> None:
    for what, given in (("rows of features", features), ("group labels", groups)):
        if len(given) != len(ratings):
            raise InputError(
                f"there are {len(given)} {what} for {len(ratings)} ratings. Give one for each."
            )
    if len(ratings) < FEWEST_ROWS:
        raise InputError(
            f"a fit needs at least {FEWEST_ROWS} rated images, and has {len(ratings)}. Rate more."
        )
    if not np.isfinite(ratings).all():
        raise InputError("a rating is not a finite number. Correct it, or leave its image out.")
    if min(ratings) == max(ratings):
        raise InputError(
            f"every rating is {ratings[0]:g}, so there is nothing to fit. "
            "Add images with different ratings."
        )
    if len(set(groups)) < 2:
        raise InputError(
            "all rated images are in one group, so none can be left out to check the fit. "
            "Add images of another group, or fit without groups."
        )


def _values(features: Mapping[str, float], names: Sequence[str]) -> Array:
    try:
        values = np.fromiter(map(features.__getitem__, names), float, len(names))
    except KeyError as error:
        raise InputError(
            f"the feature {error} is missing. Measure the same features for every image, "
            "in fitting and in scoring."
        ) from None
    if not (finite := np.isfinite(values)).all():
        name = names[finite.argmin()]
        raise InputError(f"the feature {name!r} is {features[name]}. Give a finite number.")
    return values


def _folds(rows: Array, groups: Sequence[Hashable]) -> tuple[list[int], Array]:
    """An order of the rows, and the fold of each in that order, both set by content alone.

    Groups are dealt out by their lowest rating, so that each fold spans the scale.
    """
    keys = [(row[0], row.tobytes()) for row in rows]
    members = defaultdict(list)
    for index in sorted(range(len(rows)), key=keys.__getitem__):
        members[groups[index]].append(index)
    dealt = sorted(members.values(), key=lambda group: [keys[index] for index in group])
    folds = np.repeat(np.arange(len(dealt)) % _FOLDS, [len(group) for group in dealt])
    return [index for group in dealt for index in group], folds


def _cross_validated(table: Array, rated: Array, folds: Array) -> tuple[float, Array]:
    """The chosen penalty and its weights, for columns and ratings whose means are 0."""
    if table.shape[1] > len(table):
        # The weights lie in the span of the rows, which is the smaller problem.
        basis, turned = np.linalg.qr(table.T)
        penalty, weights = _cross_validated(turned.T, rated, folds)
        return penalty, basis @ weights
    gram, moments = table.T @ table, table.T @ rated
    errors = []
    for fold in np.unique(folds):
        held, truth = table[folds == fold], rated[folds == fold]
        # The sums over the other rows are those over all, less those over this fold.
        kept = len(table) - len(held)
        centre, mean = -held.sum(axis=0) / kept, -truth.sum() / kept
        spectrum, axes = np.linalg.eigh((gram - held.T @ held) / kept - np.outer(centre, centre))
        along = ((moments - held.T @ truth) / kept - centre * mean) @ axes
        paths = axes @ (along[:, None] / (spectrum[:, None] + _PENALTIES))
        errors.append(np.square((held - centre) @ paths + mean - truth[:, None]).sum(axis=0))
    penalty = _safest_penalty(np.array(errors))
    return penalty, np.linalg.solve(gram + len(table) * penalty * np.eye(len(gram)), moments)


def _safest_penalty(errors: Array) -> float:
    """The largest that is within a standard error of the best, given errors by fold × penalty.

    With few groups the very best is often small by luck, and fits what sets those groups apart.
    """
    excess = errors - errors[:, [errors.sum(axis=0).argmin()]]
    doubt = excess.std(axis=0, ddof=1) / len(errors) ** 0.5
    return float(_PENALTIES[excess.mean(axis=0) <= doubt].max())
