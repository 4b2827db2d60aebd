"""The component registry, and the type in which a graph is handed its images."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from provise.core.registry import Registry
from provise.vision.images import RGB

COMPONENTS = Registry("component", "provise.parsers")
component = COMPONENTS.register


@runtime_checkable
class Viewable(Protocol):
    """A step's value that can show itself in `provise parse`. Its `str` is the caption."""

    def view(self) -> RGB: ...


@dataclass(frozen=True)
class Picture:
    """An image at its full resolution."""

    rgb: RGB

    def view(self) -> RGB:
        return self.rgb

    def __str__(self) -> str:
        return f"{self.rgb.shape[1]}×{self.rgb.shape[0]} pixels"
