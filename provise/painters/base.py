"""The painter registry. A painter is `(canvas, answer, *, parameters) -> RGB`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from provise.core.registry import Registry
from provise.core.samples import Question
from provise.vision.images import RGB

PAINTERS = Registry("painter", "provise.painters")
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
