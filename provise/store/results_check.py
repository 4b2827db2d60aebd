"""Whether a run's results are all there, and are the ones that its summary was made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import isclose
from statistics import fmean
from typing import Any, get_args

from provise.core.errors import InputError
from provise.store.records import Outcome, Result

RESTORE = (
    "It was cut or edited. Restore it, or run the command that made the folder again, which pays "
    "for nothing twice."
)
_UNSCORED_METRIC = "unverified"


def checked(
    results: Iterable[Result],
    tasks: Mapping[str, str],
    repeats: int,
    summary: Mapping[str, Any] | None,
    file: object,
) -> Iterator[Result]:
    """`tasks` gives each sample's task. A fault is raised where it shows, which may be the end."""
    seen: set[tuple[str, int]] = set()
    outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    scores: defaultdict[str, list[float]] = defaultdict(list)
    for result in results:
        key = (result.id, result.repeat)
        if tasks.get(result.id) != result.task or result.repeat not in range(repeats):
            raise InputError(
                f"{file} has a result, {result.id!r}, that matches none of its samples. {RESTORE}"
            )
        if key in seen:
            raise InputError(f"{file} has two results for {result.id!r}. {RESTORE}")
        seen.add(key)
        outcomes[result.task][result.outcome] += 1
        if result.score is not None and result.metric != _UNSCORED_METRIC:
            scores[result.task].append(100 * result.score)
        yield result
    if len(seen) != (expected := len(tasks) * repeats):
        raise InputError(f"{file} has {len(seen)} of its run's {expected} results. {RESTORE}")
    for task, figures in (summary or {}).get("tasks", {}).items():
        counted = all(figures.get(name) == outcomes[task][name] for name in get_args(Outcome))
        if not (counted and _is_mean(figures.get("score"), scores[task])):
            raise InputError(f"{file} disagrees with summary.json on the task {task!r}. {RESTORE}")


def _is_mean(stated: object, scores: list[float]) -> bool:
    if not scores:
        return stated is None
    return isinstance(stated, int | float) and isclose(stated, fmean(scores), abs_tol=1e-6)
