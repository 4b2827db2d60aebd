"""Scores against human ratings, as an SVG: a panel for each scorer, a colour for each generator."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

import numpy as np

from provise.reports.rendering import render
from provise.stats.correlation import FitError, fit_with_ranks
from provise.stats.grouped import Array
from provise.tools.aghi_qa.agreement import Rated

_TEMPLATE = Path(__file__).with_name("scatter.svg")
_WIDTH, _HEIGHT = 420, 340  # Of the plotting area, in pixels.
_MOST_TICKS = 8
_MARGIN = 0.04  # Of the range, so that no point lies on the frame.
_CURVE_POINTS = 200
_RADIUS_BY_COUNT = ((50, 1000), (3.6, 2.0))  # Smaller marks for more points, to keep them apart.
# Far apart in hue or lightness. With more generators than colours, all points take the first.
_COLOURS = (
    *("#4346d3", "#e07b00", "#0e9a6c", "#d2303a", "#18aed0"),
    *("#a04fd6", "#7a4a21", "#ee74b8", "#9aa513", "#555b66"),
)


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: int
    end: int

    @classmethod
    def around(cls, values: Array, start: int, end: int) -> "_Axis":
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        margin = _MARGIN * (high - low) or abs(low) / 2 or 1
        return cls(low - margin, high + margin, start, end)

    def pixels(self, values: Array) -> list[float]:
        shares = (values - self.low) / (self.high - self.low)
        return [round(self.start + share * (self.end - self.start), 1) for share in shares.tolist()]

    def ticks(self) -> list[tuple[float, str]]:
        least = (self.high - self.low) / _MOST_TICKS
        step = next(s for k in (1, 2, 5, 10) if (s := k * 10.0 ** floor(log10(least))) >= least)
        values = step * np.array(range(ceil(self.low / step), floor(self.high / step) + 1), float)
        return list(zip(self.pixels(values), (f"{value:.6g}" for value in values), strict=True))


def scatter(
    rated: Mapping[str, Rated], figures: Mapping[str, Mapping[str, Any]], human: str
) -> str:
    generators = next(iter(rated.values())).by_generator()
    colours = dict(zip(generators, _COLOURS, strict=False))
    if len(generators) > len(_COLOURS):
        colours = {}
    return render(
        _TEMPLATE,
        label=_label,
        panels=[
            _panel(own, colours) | {"name": s, "figures": figures[s]} for s, own in rated.items()
        ],
        human=human,
        colours=colours,
        width=_WIDTH,
        height=_HEIGHT,
    )


def _panel(rated: Rated, colours: Mapping[str, str]) -> dict[str, Any]:
    x, y = rated.scored.scores, rated.scored.ratings
    across, up = _Axis.around(x, 0, _WIDTH), _Axis.around(rated.ratings, _HEIGHT, 0)
    fills = [colours.get(name, _COLOURS[0]) for name in rated.scored.generators]
    counts = Counter(zip(across.pixels(x), up.pixels(y), fills, strict=True))
    radius = float(np.interp(len(x), *_RADIUS_BY_COUNT))
    # The cube root shows ties, and still keeps a pile of hundreds from hiding its neighbours.
    points = [(*point, round(radius * count ** (1 / 3), 1)) for point, count in counts.items()]
    curve = []
    with suppress(FitError):
        fitted, along = fit_with_ranks(x, y), np.linspace(x.min(), x.max(), _CURVE_POINTS)
        curve = list(zip(across.pixels(along), up.pixels(fitted(along)), strict=True))
    return {
        # Shuffled, so that no generator's points cover all the others.
        "points": [points[n] for n in np.random.default_rng(0).permutation(len(points))],
        "curve": [(left, top) for left, top in curve if 0 <= top <= _HEIGHT],
        "tied": len(points) < len(x),
        "x_ticks": across.ticks(),
        "y_ticks": up.ticks(),
    }


def _label(text: str, longest: int) -> str:
    """Short enough for its place, and without the characters that XML forbids."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
