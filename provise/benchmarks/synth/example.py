"""What a task is given to make one sample, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from provise.benchmarks.synth.scene import Pixels
from provise.core.hashing import stable_seed

T = TypeVar("T")


class UnclearError(Exception):
    """This layout would not give the wanted answer by a clear margin: try another."""


def require(condition: object) -> None:
    if not condition:
        raise UnclearError


class Dice(np.random.Generator):
    """A generator that also draws from plain sequences, whose values keep their types."""

    def __init__(self, *seed: object) -> None:
        super().__init__(np.random.PCG64(stable_seed(*seed)))

    def pick(self, values: Sequence[T]) -> T:
        return values[int(self.integers(len(values)))]

    def shuffled(self, values: Sequence[T]) -> list[T]:
        return [values[i] for i in self.permutation(len(values))]


class Randomness:
    """The randomness of one attempt at a sample.

    `words` and `balanced` are the same at every attempt and `layout` is not. A question worded
    only from the first two cannot hint at its answer through the layouts that were turned down.
    """

    def __init__(self, seed: int, task: str, index: int, attempt: int) -> None:
        self._series, self._index = (seed, task), index
        self.words = Dice(seed, task, index, "words")
        self.layout = Dice(seed, task, index, attempt)

    def balanced(self, what: str, values: Sequence[T]) -> T:
        """Every run of `len(values)` samples takes each value once, in an order of its own."""
        run, place = divmod(self._index, len(values))
        return Dice(*self._series, what, run).shuffled(values)[place]

    def options(self, right: T, wrong: Sequence[T]) -> tuple[list[T], int]:
        """Options with the right one in a balanced place, and that place."""
        options = self.layout.shuffled(wrong)
        place = self.balanced("answer", range(len(wrong) + 1))
        options.insert(place, right)
        return options, place


def plain(numbers: ArrayLike, decimals: int = 4) -> Any:
    """Numbers as JSON."""
    return np.round(np.asarray(numbers, float), decimals).tolist()


@dataclass(frozen=True, eq=False)
class Example:
    """One sample. `choices` maps labels to texts, and `pictures` go with them in order."""

    question: str
    views: Sequence[Pixels]
    answer: Any
    answer_type: str = "choice"
    metric: str = "accuracy"
    choices: dict[str, str] = field(default_factory=dict)
    pictures: Sequence[Pixels] = ()
    mask: NDArray[np.bool_] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    evaluation: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def lettered(
        cls, question: str, views: Sequence[Pixels], texts: Sequence[str], right: int, **more: Any
    ) -> Self:
        """A choice among `texts`, of which the one at the index `right` is the answer."""
        choices = dict(zip(ascii_uppercase, texts, strict=False))
        return cls(question, views, ascii_uppercase[right], choices=choices, **more)
