"""Looking at what is installed, and trying it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from provise.api.arguments import (
    AnyImage,
    FilePath,
    as_files,
    checked,
    name_or_path,
    optional_path,
)
from provise.api.catalogue import CATALOGUE
from provise.core.errors import unknown
from provise.protocols.explain import explain
from provise.protocols.protocol import load_protocol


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
    if what not in CATALOGUE:
        raise unknown("list", what, CATALOGUE)
    return CATALOGUE[what]()
