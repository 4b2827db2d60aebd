"""VTL over a set of images: where mass gathers, and how often the composition collapses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import Any, get_args

import cv2
import numpy as np

from provise.core.answers import run_length_pixels
from provise.core.samples import Sample
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.tools.vtl.benchmark import BASELINE
from provise.tools.vtl.composition import VALUES, Basin
from provise.tools.vtl.experiment import EXPERIMENT_KEYS, experiment
from provise.verification.figures import Row, mean, measured_counts, rate, split_by
from provise.verification.inputs import is_seeded
from provise.vision.arrays import Array

GRID = 18  # Cells along each side of the heat map. Thirds of the frame are whole cells.
EMPTY = 0.05  # A place stays empty if subjects cover it in under this share of the images.
ZONES = (
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
)
_FINDINGS = (*VALUES, "delta_y", "basin", "signatures", "collapse", "cues", "diagnosis")
_JUDGED = "judged_following"


def columns(sample: Sample, result: Result) -> Row:
    found = {name: result.findings.get(name) for name in _FINDINGS}
    known = {"draw": result.repeat, **sample.metadata} if "push" in sample.metadata else {}
    found |= {key: result.findings[key] for key in [_JUDGED] if key in result.findings}
    return found | {key: known[key] for key in EXPERIMENT_KEYS if key in known}


def _coverage(rows: Sequence[Row], folder: RunFolder) -> dict[str, Array]:
    """For each generator, how many of its subjects cover each cell."""
    totals: defaultdict[str, Array] = defaultdict(lambda: np.zeros((GRID, GRID)))
    for row, result in zip(rows, folder.results(), strict=True):
        if row["basin"] and isinstance(runs := result.places.get("subject"), dict):
            pixels = run_length_pixels(runs).astype(np.float32)
            totals[row["generator"]] += cv2.resize(
                pixels, (GRID, GRID), interpolation=cv2.INTER_AREA
            )
    return totals


def _heat(coverage: Array, images: int) -> dict[str, Any]:
    if not images:
        return {"heat_map": None, "empty_share": None, "empty_zones": []}
    heat = coverage / images
    zones = heat.reshape(3, GRID // 3, 3, GRID // 3).mean(axis=(1, 3)).ravel()
    return {
        "heat_map": heat.round(3).tolist(),
        "empty_share": round(float((heat < EMPTY).mean()), 6),
        "empty_zones": [name for name, share in zip(ZONES, zones, strict=True) if share < EMPTY],
    }


def _of_set(rows: Sequence[Row], coverage: Array, seeded: bool | None) -> dict[str, Any]:
    measured = [row for row in rows if row["basin"]]
    # One subject under several prompts is not several independent trials.
    groups = [str(row.get("subject", row["repeat_of"])) for row in measured]
    collapsed = [row["collapse"] in ("hard", "soft") for row in measured]
    starved = ["void_starvation" in row["signatures"] for row in measured]
    basins, kinds = (Counter(row[key] for row in measured) for key in ("basin", "collapse"))
    values = {name: [row[name] for row in measured] for name in VALUES}
    judged = [
        (row["subject"], row[_JUDGED])
        for row in measured
        if row.get("push", BASELINE) != BASELINE and _JUDGED in row
    ]
    seeds = {row.get("seeded", seeded) for row in rows}
    return {
        **measured_counts(rows, len(measured)),
        **rate("collapse_rate", list(zip(groups, collapsed, strict=True))),
        **rate("void_starvation_rate", list(zip(groups, starved, strict=True))),
        "collapses": {kind: kinds[kind] for kind in ("hard", "soft", "borderline", "none")},
        "basins": {basin: basins[basin] for basin in get_args(Basin)},
        "means": {name: round(fmean(v), 6) + 0.0 if v else None for name, v in values.items()},
        "spreads": {name: round(pstdev(v), 6) if v else None for name, v in values.items()},
        **_heat(coverage, len(measured)),
        **experiment(measured),
        **(mean(_JUDGED, judged) if judged else {}),
        "seeded": seeds.pop() if len(seeds) == 1 else None,
    }


def figures(rows: Sequence[Row], folder: RunFolder) -> dict[str, Any]:
    coverage, sets = _coverage(rows, folder), split_by("generator", rows)
    seeded = is_seeded(folder.record().model)
    each = {name: _of_set(part, coverage[name], seeded) for name, part in sets.items()}
    whole = _of_set(rows, np.sum(list(coverage.values()), axis=0), seeded)
    return {"kernel": "VTL 2025", **whole, "generators": each}
