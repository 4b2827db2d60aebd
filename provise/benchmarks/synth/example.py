"""What a task is given to make one sample, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, TypeVar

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


class Randomness:
    """The randomness of one attempt at a sample.

    `words` and `balanced` are the same at every attempt and `layout` is not. A question worded
    only from the first two cannot hint at its answer through the layouts that were turned down.
    """

    def __init__(self, seed: int, task: str, index: int, attempt: int) -> None:
        self._series, self._index = (seed, task), index
        self.words = np.random.default_rng(stable_seed(seed, task, index, "words"))
        self.layout = np.random.default_rng(stable_seed(seed, task, index, attempt))

    def balanced(self, what: str, values: Sequence[T]) -> T:
        """Every run of `len(values)` samples takes each value once, in an order of its own."""
        run, place = divmod(self._index, len(values))
        order = np.random.default_rng(stable_seed(*self._series, what, run))
        return values[int(order.permutation(len(values))[place])]


def pick(rng: np.random.Generator, values: Sequence[T]) -> T:
    return values[int(rng.integers(len(values)))]


def shuffled(rng: np.random.Generator, values: Sequence[T]) -> list[T]:
    return [values[i] for i in rng.permutation(len(values))]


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


def lettered(texts: Sequence[str]) -> dict[str, str]:
    return dict(zip(ascii_uppercase, texts, strict=False))


def letter(index: int) -> str:
    return ascii_uppercase[index]


def options_around(random: Randomness, right: T, wrong: Sequence[T]) -> tuple[list[T], str]:
    """Options with the right one in a balanced place, and its letter."""
    options = shuffled(random.layout, wrong)
    place = random.balanced("answer", range(len(wrong) + 1))
    options.insert(place, right)
    return options, letter(place)
