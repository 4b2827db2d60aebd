"""What is installed, as plain data made from the registries."""

from collections.abc import Callable
from typing import Any

from provise.benchmarks import cards
from provise.benchmarks.package_records import as_list
from provise.benchmarks.sources import PROMPT_SETS, SynthSettings
from provise.core.registry import Definition, type_name
from provise.drawings.base import COMPONENTS, PAINTERS
from provise.metrics.base import METRICS
from provise.models.base import PROVIDERS
from provise.models.specs import Terms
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
    return [
        {"name": "synth", "description": description, "params": params},
        *({k: v for k, v in _entry(each).items() if k != "version"} for each in PROMPT_SETS),
        *map(_card, cards.library()),
    ]


def _card(card: cards.Card) -> Entry:
    source = card.source
    lines = [
        card.description,
        f"Downloads {source.hub}." if source.hub else source.how_to_get,
        f"Licence: {source.licence}.",
        "Tested on real data." if card.met_real_data else "Not tested on real data.",
    ]
    entry = card.model_dump(mode="json", include={"name", "met_real_data", "quirks", "official"})
    return entry | {
        "description": "\n".join([" ".join(filter(None, lines)), *card.quirks]),
        "source": source.url,
        "hub": source.hub,
        "licence": source.licence,
        "routes": sorted({name for task in card.tasks for name in as_list(task.route) if name}),
    }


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
