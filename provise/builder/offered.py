"""Which components and painters the builder may build with."""

from collections.abc import Iterable

from provise.core.registry import Definition

# Our other packages hold parts that are made for one purpose, such as a published method's readers.
_GENERAL = ("provise.drawings.",)
_MEASURING = "provise.tools."


def is_plug_in(definition: Definition) -> bool:
    return not definition.function.__module__.startswith("provise.")


def offered(definitions: Iterable[Definition], *, measuring: bool = False) -> list[Definition]:
    """The general ones and plug-ins'; with `measuring`, the verification tools' too."""
    packages = (*_GENERAL, _MEASURING) if measuring else _GENERAL
    return [d for d in definitions if is_plug_in(d) or d.function.__module__.startswith(packages)]
