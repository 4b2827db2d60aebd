"""What earlier releases stored in another form."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from pathlib import Path

from provise.core.replies import Reply
from provise.core.samples import Benchmark, Sample
from provise.store.records import ModelRecord, TaskRecord

log = logging.getLogger(__name__)
CODE = "code"  # Among a named function's settings: the fingerprint of its code.


def model_without_code(model: ModelRecord) -> ModelRecord:
    """A named function as runs and the cache first knew it, by its name alone."""
    if not model.spec.startswith("python:"):
        return model
    settings = {name: value for name, value in model.settings.items() if name != CODE}
    return model.model_copy(update={"settings": settings})


def is_false_refusal(reply: Reply, faults: Iterable[re.Pattern[str]]) -> bool:
    """Whether an earlier release stored one of the provider's own `faults` as a refusal."""
    from_an_error = reply.cost == 0 and not reply.usage and not reply.details
    return from_an_error and any(fault.search(reply.refusal or "") for fault in faults)


def earlier_folders(usual: Path) -> list[Path]:
    """Where an earlier release may have begun the run whose default folder is now `usual`.

    The name ends in a digest of the protocols, which the library may have changed since.
    """
    stem = usual.name.rpartition("-")[0]
    return [] if usual.exists() else sorted(usual.parent.glob(f"{stem}-????????"))


def text_metric_versions(
    tasks: Iterable[TaskRecord],
    latest: Mapping[str, int],
    digest_with: Callable[[dict[str, int]], str],
) -> dict[str, int]:
    """A run in text keeps its metrics' versions only within its digests, so each is tried."""
    found: dict[str, int] = {}
    for task in tasks:
        names = [name for name in task.metrics if name in latest]
        for versions in product(*(range(1, latest[name] + 1) for name in names)):
            metrics = dict(zip(names, versions, strict=True))
            if digest_with(metrics) == task.digest:
                found |= metrics
    return found


def with_earlier_synth(stored: Iterable[Sample], benchmark: Benchmark, named: bool) -> Benchmark:
    """`synth` as a run began it, before some of its tasks were revised. The tasks that were not
    revised must show that the seed is the same. With none, the user must have `named` the run."""
    if benchmark.name != "synth":
        return benchmark
    old, new = list(stored), benchmark.samples
    if [s.question.id for s in old] != [s.question.id for s in new]:
        return benchmark
    pairs = list(zip(old, new, strict=True))
    kept = [(a, b) for a, b in pairs if a.metadata.get("revision") == b.metadata.get("revision")]
    same_seed = all(a.digest() == b.digest() for a, b in kept) if kept else named
    if len(kept) == len(pairs) or not same_seed:
        return benchmark
    if not kept:
        log.warning("This run goes on with its own samples, which an earlier `synth` made.")
    return benchmark.model_copy(update={"samples": tuple(old)})
