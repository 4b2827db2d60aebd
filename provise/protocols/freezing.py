"""Fix a protocol for one task, as self-contained data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from provise.drawings.base import COMPONENTS
from provise.drawings.graph import current_steps
from provise.metrics.base import METRICS
from provise.protocols.digests import sealed
from provise.protocols.protocol import Protocol
from provise.store.renamed_steps import MERGED_COMPONENTS


@dataclass(frozen=True)
class Correction:
    """A component or metric that has been corrected since a protocol was frozen with it."""

    name: str
    frozen_version: int
    version: int


def frozen_data(
    protocol: Protocol, task: str, metrics: Iterable[str], judge: str | None = None
) -> dict[str, Any]:
    """Every default is written out, so that a later change of default cannot reach it."""
    judged = {"judge": judge} if judge and protocol.needs_judge else {}
    if protocol.spec.frozen:  # An export freezes a protocol before it has a judge.
        data = protocol.spec.model_dump(mode="json", exclude_unset=True)
        return sealed(data | {"tasks": [task], "frozen": data["frozen"] | judged})
    data = protocol.spec.model_dump(mode="json", exclude_none=True)
    data["tasks"] = [task]
    data["parser"]["steps"] = [s.model_dump() for s in current_steps(protocol.spec.parser.steps)]
    if protocol.spec.checks:
        current = current_steps(protocol.spec.checks)
        data["checks"] = [check.model_dump(exclude_none=True) for check in current]
    if protocol.spec.painter:
        data["painter"] = protocol.spec.painter.current().model_dump()
    steps, checks = [*data["parser"]["steps"], *data.get("checks", ())], protocol.checks.steps
    for step, bound in zip(steps, (*protocol.parser.steps, *checks), strict=True):
        step["inputs"] = dict(zip(bound.component.inputs, bound.inputs, strict=True))
        defaults = bound.component.params.model_construct().model_dump(mode="json", warnings=False)
        step["params"] = defaults | step["params"]
    data["frozen"] = {
        "components": {s.component.name: s.component.version for s in protocol.parser.steps},
        "metrics": {name: METRICS[name].version for name in sorted(metrics)},
        **judged,
    }
    if checks:  # Outside the digest, since a single attempt never runs them.
        data["frozen"]["check_components"] = {s.component.name: s.component.version for s in checks}
    return sealed(data)


def corrections(protocol: Protocol) -> list[Correction]:
    if not (frozen := protocol.spec.frozen):
        return []
    components: dict[str, int] = {}
    for name, version in ((frozen.check_components or {}) | frozen.components).items():
        successor = MERGED_COMPONENTS.get(name)
        components |= {successor.use: successor.version} if successor else {name: version}
    return [
        Correction(name, version, registry[name].version)
        for registry, versions in ((COMPONENTS, components), (METRICS, frozen.metrics))
        for name, version in versions.items()
        if registry[name].version != version
    ]
