"""The versions that a run in text began with, and what has been corrected since."""

from collections.abc import Iterable, Mapping
from itertools import product

from provise.language.replies import VERSION
from provise.metrics.base import METRICS
from provise.protocols.freezing import Correction
from provise.protocols.text import TextProtocol
from provise.store.records import TaskRecord


def text_corrections(protocol: TextProtocol, metrics: Mapping[str, int]) -> list[Correction]:
    parts = [Correction("text_reader", protocol.spec.reader_version, VERSION)]
    parts += [Correction(name, own, METRICS[name].version) for name, own in metrics.items()]
    return [part for part in parts if part.frozen_version != part.version]


def frozen_metrics(protocol: TextProtocol, tasks: Iterable[TaskRecord]) -> dict[str, int]:
    """A run keeps its metrics' versions only within its digests, so each is tried in turn."""
    found: dict[str, int] = {}
    for task in tasks:
        names = [name for name in task.metrics if name in METRICS]
        for versions in product(*(range(1, METRICS[name].version + 1) for name in names)):
            metrics = dict(zip(names, versions, strict=True))
            if protocol.frozen(metrics)[1] == task.digest:
                found |= metrics
    return found
