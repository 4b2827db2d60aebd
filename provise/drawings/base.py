"""The registries of components and painters, and the types of what they are handed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np

from provise.core.registry import Registry
from provise.core.samples import Question
from provise.vision.images import RGB

COMPONENTS = Registry("component", "provise.drawings")


component = COMPONENTS.register


@runtime_checkable
class Viewable(Protocol):
    """A step's value that can show itself in `provise parse`. Its `str` is the caption."""

    def view(self) -> RGB: ...


class Placed(ABC):
    """A step's value that lays the drawing on its source."""

    @property
    @abstractmethod
    def registered(self) -> bool | None:
        """False if the two could not be matched in detail, and None if they were not meant to."""


class Informative(ABC):
    """A step's value with more to put in the results than the answer."""

    @abstractmethod
    def findings(self) -> Mapping[str, Any]:
        """Plain data; or, as answers, places in the drawing."""


@dataclass(frozen=True)
class Picture:
    """An image at its full resolution."""

    rgb: RGB

    def view(self) -> RGB:
        return self.rgb

    def __str__(self) -> str:
        return f"{self.rgb.shape[1]}×{self.rgb.shape[0]} pixels"


class Judge(ABC):
    """The VLM that a run was given."""

    @abstractmethod
    def read(self, prompt: str, image: RGB | Sequence[RGB], answer: Mapping[str, Any]) -> Any:
        """Its prediction, which fits the JSON Schema `answer`. Raises `NoAnswer` if it has none."""


PAINTERS = Registry("painter", "provise.drawings")


painter = PAINTERS.register


@dataclass(frozen=True)
class Canvas:
    """What a painter draws on. It never changes `source`, and returns a new image.

    `geometry` holds the state behind the answer, where that is known. Whatever is missing from it
    the painter invents with `rng`.
    """

    source: RGB
    question: Question
    rng: np.random.Generator
    geometry: Mapping[str, Any] = field(default_factory=dict)
