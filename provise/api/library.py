"""Looking at what is installed, and trying it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, name_or_path, optional_path
from provise.api.catalogue import CATALOGUE
from provise.core.errors import unknown
from provise.protocols.explain import explain
from provise.protocols.protocol import load_protocol


def parse(
    protocol: Place,
    source: Place,
    drawn: Place,
    *,
    question: str = "",
    choices: Sequence[str] = (),
    hints: Mapping[str, Any] | None = None,
    out: Place | None = None,
) -> dict[str, Any]:
    """Read one drawing. With `out`, write a picture of each step there."""
    loaded = load_protocol(name_or_path(protocol))
    return explain(
        loaded, Path(source), Path(drawn), question, choices, hints or {}, optional_path(out)
    )


def list_(what: str) -> list[dict[str, Any]]:
    """The installed protocols, components, painters, metrics, benchmarks or models."""
    if what not in CATALOGUE:
        raise unknown("list", what, CATALOGUE)
    return CATALOGUE[what]()
