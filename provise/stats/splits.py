"""Random splits into a training part and a test part."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]

TEST_SHARE = 0.2
_SPLITS = 5


def group_numbers(n: int, groups: Sequence[Hashable] | None) -> Indices:
    """Each row's group as 0, 1, …, in the order of the groups' names and not of the rows."""
    if groups is None:
        return np.arange(n)
    if len(groups) != n:
        raise ValueError(f"{len(groups)} groups were given for {n} rows")
    numbers = {group: number for number, group in enumerate(sorted(set(groups), key=repr))}
    return np.array([numbers[group] for group in groups], np.intp)


def splits(
    n: int, groups: Sequence[Hashable] | None = None, seed: int = 0
) -> list[tuple[Indices, Indices]]:
    """Five independent 80/20 splits of `n` rows, as (train, test). A group is never divided.

    There are none for fewer than two groups, since neither part may be empty.
    """
    numbers = group_numbers(n, groups)
    sizes = np.bincount(numbers)
    if len(sizes) < 2:
        return []
    rng, found = np.random.default_rng(seed), []
    for _ in range(_SPLITS):
        order = rng.permutation(len(sizes))
        taken = 1 + np.abs(np.cumsum(sizes[order])[:-1] - TEST_SHARE * n).argmin()
        tested = np.isin(numbers, order[:taken])
        found.append((np.flatnonzero(~tested), np.flatnonzero(tested)))
    return found
