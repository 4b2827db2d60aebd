"""Looking at finished runs."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from provise.api.arguments import Place
from provise.reports import compare as comparing
from provise.reports.site import write_report


def report(*runs: Place | Sequence[Place], out: Place = "runs/report") -> Path:
    """Write a static report on some runs, and return the path of its `index.html`."""
    places = [p for run in runs for p in ([run] if isinstance(run, str | PathLike) else run)]
    return write_report([Path(place).expanduser() for place in places], Path(out).expanduser())


def compare(a: Place, b: Place) -> dict[str, Any]:
    """Pair the samples of two runs on the same data. Each `difference` is A − B, in points."""
    return comparing.compare(Path(a).expanduser(), Path(b).expanduser())
