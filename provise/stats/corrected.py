"""Prediction-powered inference: a parser's score on everything, plus its error on a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, hypot, sqrt
from statistics import NormalDist

import numpy as np

from provise.stats.intervals import Interval, wilson

_Z = NormalDist().inv_cdf(0.975)
_UNKNOWN_SPREAD = sqrt(1 / 12)  # The standard deviation of a score that may be anywhere in 0–1.


@dataclass(frozen=True)
class Stratum:
    """A task's drawings: their weight in the figure, and their number.

    `changes` has, for each that was labelled, its score by the label less that by the parser.
    """

    weight: float
    size: int
    changes: Sequence[float]


def corrected(score: float, trials: float, strata: Sequence[Stratum]) -> tuple[float, Interval]:
    """The score had every drawing been labelled, with its 95% interval.

    `score` is the parser's, and is worth so many independent `trials`. At least one stratum must
    have a label. The interval joins the run's own error with that of the correction.
    """
    known = [stratum for stratum in strata if stratum.changes]
    whole, seen = fsum(s.weight for s in strata), fsum(s.weight for s in known)
    weights = np.concatenate([[s.weight / seen / len(s.changes)] * len(s.changes) for s in known])
    changes = np.concatenate([s.changes for s in known])
    gain, loss = (float(weights @ np.maximum(side * changes, 0)) for side in (1, -1))
    # One over Kish's effective number of labels. A task that is wholly labelled adds nothing.
    per_label = fsum((s.weight / seen) ** 2 * (1 / len(s.changes) - 1 / s.size) for s in known)
    unseen = _Z * _UNKNOWN_SPREAD * hypot(*(s.weight for s in strata if not s.changes))
    value = min(max(score + whole * (gain - loss), 0.0), 1.0)
    below, above = (
        hypot(own - value, whole * (end - (gain - loss)), unseen)
        for own, end in zip(
            wilson(value * trials, trials), _tango(gain, loss, per_label), strict=True
        )
    )
    return value, (max(value - below, 0.0), min(value + above, 1.0))


def _tango(gain: float, loss: float, per_label: float) -> Interval:
    """Tango's score interval for the difference of two paired proportions.

    It takes the variance that each candidate difference implies. The sample's own variance would
    give no width at all where no disagreement was seen.
    """
    from scipy.optimize import bisect

    seen = gain - loss

    def side(candidate: float) -> float:
        linear = (2 - seen) * candidate - gain - loss
        root = sqrt(max(linear**2 + 8 * loss * candidate * (1 - candidate), 0))
        variance = max((root - linear) / 2 + candidate * (1 - candidate), 0)
        return -1 if (seen - candidate) ** 2 <= _Z**2 * variance * per_label else 1

    low, high = (end if side(end) < 0 else bisect(side, seen, end, xtol=1e-9) for end in (-1, 1))
    return low, high


def surprise(hits: int, chances: Sequence[float]) -> float:
    """The chance of so few hits or of so many, whichever is less, in independent draws."""
    odds = np.ones(1)
    for chance in chances:
        odds = np.convolve(odds, (1 - chance, chance))
    return float(min(odds[: hits + 1].sum(), odds[hits:].sum()))
