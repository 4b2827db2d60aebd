"""Trying a protocol on one drawing, and listing what is installed."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import AnyImage, FilePath, as_files, checked, name_or_path, optional_path
from provise.benchmarks import cards
from provise.benchmarks.package_records import as_list
from provise.benchmarks.sources import PROMPT_SETS, SynthSettings
from provise.core.errors import unknown
from provise.core.registry import Definition, type_name
from provise.drawings.base import COMPONENTS, PAINTERS
from provise.metrics.base import METRICS
from provise.models.base import PROVIDERS
from provise.models.specs import Terms
from provise.protocols.explain import explain
from provise.protocols.protocol import library, load_protocol

Listing = dict[str, Any]


@checked
def parse(
    protocol: FilePath,
    source: AnyImage,
    drawn: AnyImage,
    *,
    question: str = "",
    choices: Sequence[AnyImage] = (),
    hints: Mapping[str, Any] | None = None,
    out: FilePath | None = None,
) -> dict[str, Any]:
    """Read one drawing.

    Args:
        protocol: A library protocol's name, or a protocol's file.
        source: The image that the model was given: a path, a PIL image, an array or bytes.
        drawn: What it drew, in any of those forms.
        question: The question, for a protocol that reads its words.
        choices: The choices in order, each as its words or as an image.
        hints: Any hints that the protocol needs, such as `start_point`.
        out: A folder for a picture of each step.

    Returns:
        The `prediction`, or the `reason` why there is none, and what each of the `steps` found.

    Example:
        ```python
        provise.parse("counting", photo, photo)["reason"]
        ```
    """
    loaded = load_protocol(name_or_path(protocol))
    with as_files([source, drawn, *choices]) as (before, after, *options):
        return explain(
            loaded, Path(before), Path(after), question, options, hints or {}, optional_path(out)
        )


@checked
def list_(what: str) -> list[dict[str, Any]]:
    """List what is installed.

    Args:
        what: `protocols`, `components`, `painters`, `metrics`, `benchmarks` or `models`.

    Returns:
        An entry for each, with its `name` and `description`.

    Example:
        ```python
        [entry["name"] for entry in provise.list_("protocols")]
        ```
    """
    if what not in _CATALOGUE:
        raise unknown("list", what, _CATALOGUE)
    return _CATALOGUE[what]()


def _entry(definition: Definition) -> Listing:
    return {
        "name": definition.name,
        "version": definition.version,
        "description": definition.summary,
        "params": definition.params.model_json_schema()["properties"],
    }


def _typed(definition: Definition) -> Listing:
    inputs = {name: type_name(kind) for name, kind in definition.inputs.items()}
    return _entry(definition) | {"inputs": inputs}


def _protocols() -> list[Listing]:
    fields = {"name", "description", "shows", "tasks", "metrics", "hints"}
    return [
        p.spec.model_dump(mode="json", include=fields)
        | {"answer": p.kind, "needs_judge": p.parser.needs_judge}
        for p in library()
    ]


def _models() -> list[Listing]:
    terms = Terms.model_json_schema()["properties"]
    entries = list(map(_entry, PROVIDERS))
    for entry in entries:
        if "base_url" in entry["params"]:
            entry["params"] |= terms
    return entries


def _benchmarks() -> list[Listing]:
    description = "Rendered scenes and boards with exact truth, for all 14 tasks. Works offline."
    params = SynthSettings.model_json_schema()["properties"]
    return [
        {"name": "synth", "description": description, "params": params},
        *({k: v for k, v in _entry(each).items() if k != "version"} for each in PROMPT_SETS),
        *map(_card, cards.library()),
    ]


def _card(card: cards.Card) -> Listing:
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


_CATALOGUE: dict[str, Callable[[], list[Listing]]] = {
    "protocols": _protocols,
    "components": lambda: [
        _typed(c) | {"output": type_name(c.output), "method": c.method} for c in COMPONENTS
    ],
    "painters": lambda: list(map(_entry, PAINTERS)),
    "metrics": lambda: list(map(_typed, METRICS)),
    "benchmarks": _benchmarks,
    "models": _models,
}
