"""How well scores follow ratings. A figure that is undefined is None."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import product
from math import log
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from provise.stats.grouped import Array
from provise.stats.splits import Indices, group_numbers

Measure = Callable[[ArrayLike, ArrayLike], float | None]

FEWEST_TO_FIT = 20  # Five for each of the curve's parameters: with fewer it bends to fit noise.
_MOST_BLOCKS = 100  # Left out in turn. A standard error is then within about 7% of its limit.
_SEED = 0
_ROUNDING = 1e-12  # Values that differ by less than this share of their size are one value.
# In standard deviations of the scores. Beyond these the curve is a step, a line or an exponential.
_MIDPOINTS, _WIDTHS = (-30.0, 30.0), (1e-3, 1e3)
_GRID_WIDTHS = (0.25, 1.0, 4.0)  # The first is the usual start. Steeper ones find steps in noise.
_SETTLED = 1e-11  # A share of the ratings' variance, far below any printed digit.
_MOST_STEPS = 1000  # A search usually takes under 100.


def _varies(values: Array) -> bool:
    return len(values) > 1 and bool(np.ptp(values) > _ROUNDING * np.abs(values).max())


def _arrays(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    a, b = np.asarray(x, np.float64), np.asarray(y, np.float64)
    if a.ndim != 1 or a.shape != b.shape or not np.isfinite([a, b]).all():
        raise ValueError("a correlation needs two equally long lists of finite numbers")
    return a, b


def _standard(values: Array) -> Array:
    values = values / np.abs(values).max()  # So that squares neither overflow nor vanish.
    return np.asarray((values - values.mean()) / values.std())


def plcc(x: ArrayLike, y: ArrayLike) -> float | None:
    """Pearson's correlation, with its sign and with no fit."""
    a, b = _arrays(x, y)
    if not (_varies(a) and _varies(b)):
        return None
    value = float(np.mean(_standard(a) * _standard(b)))
    return float(round(value)) if abs(value) > 1 - _ROUNDING else value


def srcc(x: ArrayLike, y: ArrayLike) -> float | None:
    """Spearman's correlation: Pearson's on ranks, where ties share their mean rank."""
    from scipy.stats import rankdata

    a, b = _arrays(x, y)
    return plcc(rankdata(a), rankdata(b)) if _varies(a) and _varies(b) else None


def krcc(x: ArrayLike, y: ArrayLike) -> float | None:
    """Kendall's tau-b."""
    from scipy.stats import kendalltau

    a, b = _arrays(x, y)
    return float(kendalltau(a, b).statistic) if _varies(a) and _varies(b) else None


MEASURES: dict[str, Measure] = {"srcc": srcc, "plcc": plcc, "krcc": krcc}


def correlations(
    x: ArrayLike, y: ArrayLike, groups: Sequence[Hashable] | None = None
) -> dict[str, Any]:
    """`srcc`, `plcc` and `krcc`, each with its `_interval`. A group's rows may be dependent."""
    figures: dict[str, Any] = {}
    for name, measure in MEASURES.items():
        figures[name], figures[f"{name}_interval"] = with_interval(measure, x, y, groups)
    return figures


def with_interval(
    measure: Measure, x: ArrayLike, y: ArrayLike, groups: Sequence[Hashable] | None = None
) -> tuple[float | None, list[float] | None]:
    """A correlation and its 95% interval, from a jackknife over groups on Fisher's z scale."""
    from scipy.special import ndtri, stdtrit

    a, b = _arrays(x, y)
    numbers = group_numbers(len(a), groups)
    order = np.lexsort((numbers, b, a))  # Whatever order the rows came in.
    a, b, n = a[order], b[order], len(a)
    if (value := measure(a, b)) is None:
        return None, None
    blocks = _blocks(numbers[order] if groups is not None and numbers.any() else np.arange(n))
    count = int(blocks.max()) + 1
    without = [measure(a[blocks != block], b[blocks != block]) for block in range(count)]
    if n <= 4 or None in without:
        return value, [-1.0, 1.0]
    # A perfect sample does not prove a perfect scorer: allow for one pair out of order.
    highest = 1 - 4 / (n * (n - 1))
    z = np.arctanh(np.clip(np.array([value, *without], np.float64), -highest, highest))
    jackknife = stdtrit(count - 1, 0.975) * np.sqrt((count - 1) * z[1:].var())
    # A few rows can look steady by luck, so never go below the variance for normal data.
    normal = ndtri(0.975) * np.sqrt(0.437 / (n - 4) if measure is krcc else 1 / (n - 3))
    low, high = np.tanh(z[0] + max(jackknife, normal) * np.array([-1, 1]))
    return value, [min(float(low), value), max(float(high), value)]


def _blocks(numbers: Indices) -> Indices:
    """Groups dealt at random into few enough blocks that the cost does not grow with them."""
    dealt = np.random.default_rng(_SEED).permutation(int(numbers.max()) + 1)
    return np.asarray(dealt[numbers] % _MOST_BLOCKS)


class FitError(Exception):
    """No logistic curve could be fitted. The message says why."""


@dataclass(frozen=True)
class Logistic:
    """The four-parameter curve from scores to ratings."""

    start: float
    rise: float
    midpoint: float
    width: float

    def __call__(self, x: ArrayLike) -> Array:
        from scipy.special import expit

        along = (np.asarray(x, np.float64) - self.midpoint) / self.width
        return np.asarray(self.start + self.rise * expit(along))

    def rising(self, x: ArrayLike) -> Array:
        """Turned over if it falls, so that a correlation with it has the scores' own sign."""
        return np.asarray(np.sign(self.rise * self.width) * self(x))


def fit_logistic(x: ArrayLike, y: ArrayLike) -> Logistic:
    """By least squares. Only midpoint and width are searched: the other two follow from them."""
    a, b = _arrays(x, y)
    if len(a) < FEWEST_TO_FIT:
        raise FitError(f"it needs {FEWEST_TO_FIT} pairs, and has {len(a)}")
    if not (_varies(a) and _varies(b)):
        raise FitError("a column is constant")
    scores, ratings = _standard(a), _standard(b)

    def curve(shape: Array) -> Logistic:
        # Work in the tail that is near 0, where floats keep their precision.
        midpoint, width = shape[0], np.copysign(np.exp(shape[1]), shape[0])
        unit = Logistic(0, 1, midpoint, width)(scores)
        rise = np.mean(unit * ratings) / unit.var() if unit.var() > _ROUNDING**4 else 0.0
        return Logistic(-rise * unit.mean(), rise, midpoint, width)

    def error(shape: Array) -> float:
        return float(np.mean((curve(shape)(scores) - ratings) ** 2))

    # Search from the usual start, and from the best of a grid that includes a straight line.
    grid = product(np.quantile(scores, np.linspace(0, 1, 9)), np.log([*_GRID_WIDTHS, _WIDTHS[1]]))
    starts = (np.array([0, log(_GRID_WIDTHS[0])]), min(map(np.array, grid), key=error))
    _, converged, shape = min((_search(error, start) for start in starts), key=itemgetter(0))
    if not converged:
        raise FitError("the search did not converge")
    best = curve(shape)
    (x_mean, x_unit), (y_mean, y_unit) = _scale(a, scores), _scale(b, ratings)
    return Logistic(
        y_mean + y_unit * best.start,
        y_unit * best.rise,
        x_mean + x_unit * best.midpoint,
        x_unit * best.width,
    )


def fit_with_ranks(x: ArrayLike, y: ArrayLike) -> Logistic:
    """The logistic curve, unless a few far points have turned it against the order of the rest."""
    curve = fit_logistic(x, y)
    if curve.rise * curve.width * (srcc(x, y) or 0) < 0:
        raise FitError("the fitted curve goes against the order of the scores")
    return curve


def _search(error: Callable[[Array], float], start: Array) -> tuple[float, bool, Array]:
    """By simplex: Gauss–Newton crawls where ratings scatter widely, as they do."""
    from scipy.optimize import minimize

    found = minimize(
        error,
        start,
        method="Nelder-Mead",
        bounds=[_MIDPOINTS, (log(_WIDTHS[0]), log(_WIDTHS[1]))],
        options={
            "initial_simplex": start + np.array([[0, 0], [0.25, 0], [0, -0.25]]),
            "xatol": np.inf,  # Many shapes give one curve, so only the error need settle.
            "fatol": _SETTLED,
            "maxiter": _MOST_STEPS,
        },
    )
    return float(found.fun), bool(found.success), found.x


def _scale(values: Array, standard: Array) -> tuple[float, float]:
    return float(values.mean()), float(np.ptp(values) / np.ptp(standard))
