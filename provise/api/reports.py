"""Looking at finished runs."""

from pathlib import Path
from typing import Any

from provise.api.arguments import FilePath, FilePaths, Names, checked, flattened, listed
from provise.reports import compare as comparing
from provise.reports.site import write_report


@checked
def report(*runs: FilePaths, out: FilePath = "runs/report", by: Names = ()) -> Path:
    """Write a static report on some runs.

    Args:
        *runs: Finished runs, or their folders.
        out: The report's folder.
        by: Fields of the samples' metadata. Each gets a table and a plot of its own.

    Returns:
        The path of its `index.html`.

    Example:
        ```python
        provise.report(run, out="report")
        ```
    """
    paths = [Path(place).expanduser() for place in flattened(runs)]
    return write_report(paths, Path(out).expanduser(), listed(by))


@checked
def compare(a: FilePath, b: FilePath, *others: FilePath) -> dict[str, Any]:
    """Compare runs on the same data, question by question.

    Args:
        a: A finished run. Each `difference` is A − B, in points.
        b: Another.
        *others: Any more. `pairs` then holds the comparison of every two.

    Returns:
        For each task, level and the whole: the `difference`, the `winner`, the `union` of right
        answers and the `routed` score, with intervals.

    Example:
        ```python
        chance = provise.run("synth", "control:chance", tasks="counting", limit=2)
        provise.compare(run, chance)["overall"]["difference"]
        ```
    """
    return comparing.compare([Path(place).expanduser() for place in (a, b, *others)])
