"""Looking at finished runs."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, listed
from provise.reports import compare as comparing
from provise.reports.site import write_report


def report(
    *runs: Place | Sequence[Place], out: Place = "runs/report", by: str | Sequence[str] | None = ()
) -> Path:
    """Write a static report on some runs, and return the path of its `index.html`.

    `by` names fields of the samples' metadata, each of which gets a table and a plot of its own.
    """
    places = [p for run in runs for p in ([run] if isinstance(run, str | PathLike) else run)]
    paths = [Path(place).expanduser() for place in places]
    return write_report(paths, Path(out).expanduser(), listed(by or ()))


def compare(a: Place, b: Place, *others: Place) -> dict[str, Any]:
    """Pair the samples of runs on the same data. Each `difference` is A − B, in points.

    Each figure also has its `winner`, the `union` of right answers, and the `routed` score. With
    more than two runs those are of them all, and `pairs` holds the comparison of every two.
    """
    return comparing.compare([Path(place).expanduser() for place in (a, b, *others)])
