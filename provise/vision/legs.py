"""Cut a line on a grid into its level and upright legs."""

from itertools import groupby, pairwise

import numpy as np

from provise.language.moves import STEPS, Leg
from provise.vision.amounts import MINOR
from provise.vision.arrays import Array
from provise.vision.line_pieces import evenly, length

_WAYS, _STEPS = list(STEPS), np.array(list(STEPS.values()))
SAMPLES_PER_LEG = 8  # Along the shortest leg.


def _stretches(points: Array, shortest: float) -> list[tuple[int, Array]]:
    """The way and the points of each run that gets at least `shortest` along it."""
    points = evenly(points, 2 + round(SAMPLES_PER_LEG * length(points) / shortest))
    ways = (np.gradient(points, axis=0) @ _STEPS.T).argmax(axis=1)
    runs = [(way, list(run)) for way, run in groupby(range(len(points)), ways.__getitem__)]
    # A rounded corner gives half of itself to each of its legs.
    kept = [(way, run) for way, run in runs if length(points[run]) > shortest / 2]
    found = []
    for way, group in groupby(kept, key=lambda pair: pair[0]):
        own = [index for _, run in group for index in run]
        found.append((int(way), points[own[0] : own[-1] + 1]))
    return found


def _measured(stretches: list[tuple[int, Array]], points: Array) -> Array:
    """From corner to corner, where the middle lines of two legs meet or the line turns back."""
    corners = [points[0]]
    for (way, run), (onward, after) in pairwise(stretches):
        if _STEPS[way] @ _STEPS[onward]:
            corners.append((run[-1] + after[0]) / 2)
        else:
            corners.append(np.where(_STEPS[way], np.median(after, axis=0), np.median(run, axis=0)))
    ways = _STEPS[[way for way, _ in stretches]]
    return np.asarray((np.diff([*corners, points[-1]], axis=0) * ways).sum(axis=1))


def grid_legs(points: Array, shortest: float) -> tuple[Leg, ...] | None:
    """The legs of a line, less any jog under `shortest`; or None if some of it runs askew."""
    stretches = _stretches(points, shortest)
    while stretches and (lengths := _measured(stretches, points)).min() < shortest:
        del stretches[int(lengths.argmin())]
        runs = groupby(stretches, key=lambda pair: pair[0])
        stretches = [(way, np.vstack([run for _, run in group])) for way, group in runs]
    if sum(length(run) for _, run in stretches) < length(points) / 2:
        return None
    for (way, run), size in zip(stretches, lengths, strict=True):
        low, high = np.percentile(run @ _STEPS[way][::-1], (10, 90))
        if high - low > max(shortest, MINOR * size):
            return None
    return tuple(
        Leg(_WAYS[w], float(size)) for (w, _), size in zip(stretches, lengths, strict=True)
    )
