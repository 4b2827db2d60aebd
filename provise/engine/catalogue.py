"""What is installed, as plain data made from the registries."""

from collections.abc import Callable
from typing import Any

from provise.benchmarks.sources import SynthSettings
from provise.core.registry import Definition, type_name
from provise.engine import controls  # noqa: F401 (registers the `control` provider)
from provise.metrics.base import METRICS
from provise.models.base import PROVIDERS
from provise.models.specs import Terms
from provise.painters.base import PAINTERS
from provise.parsers.base import COMPONENTS
from provise.protocols.protocol import library

Entry = dict[str, Any]


def _entry(definition: Definition) -> Entry:
    return {
        "name": definition.name,
        "version": definition.version,
        "description": definition.summary,
        "params": definition.params.model_json_schema()["properties"],
    }


def _typed(definition: Definition) -> Entry:
    inputs = {name: type_name(kind) for name, kind in definition.inputs.items()}
    return _entry(definition) | {"inputs": inputs}


def _protocols() -> list[Entry]:
    fields = {"name", "description", "shows", "tasks", "metrics", "hints"}
    return [
        p.spec.model_dump(mode="json", include=fields)
        | {"answer": p.kind, "needs_judge": p.parser.needs_judge}
        for p in library()
    ]


def _models() -> list[Entry]:
    terms = Terms.model_json_schema()["properties"]
    entries = list(map(_entry, PROVIDERS))
    for entry in entries:
        if "base_url" in entry["params"]:
            entry["params"] |= terms
    return entries


def _benchmarks() -> list[Entry]:
    description = "Rendered scenes and boards with exact truth, for all 14 tasks. Works offline."
    params = SynthSettings.model_json_schema()["properties"]
    return [{"name": "synth", "description": description, "params": params}]


CATALOGUE: dict[str, Callable[[], list[Entry]]] = {
    "protocols": _protocols,
    "components": lambda: [
        _typed(c) | {"output": type_name(c.output), "method": c.method} for c in COMPONENTS
    ],
    "painters": lambda: list(map(_entry, PAINTERS)),
    "metrics": lambda: list(map(_typed, METRICS)),
    "benchmarks": _benchmarks,
    "models": _models,
}
