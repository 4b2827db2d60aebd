"""Simulated runs whose parser errs, to count how often the corrected interval holds the truth."""

from dataclasses import dataclass
from itertools import chain, zip_longest
from types import SimpleNamespace

import numpy as np

from provise.stats.corrected import Stratum, corrected
from provise.stats.grouped import GroupedScores, equally

EVEN = (34,) * 8 + (33,) * 6  # 470 samples.
UNEVEN = (250, 120, 60, 25, 10, 5)


@dataclass(frozen=True)
class World:
    """`missed` is the share of right drawings read as wrong, and `invented` the reverse.

    `only` is the one task in which the parser errs. Without `in_turns`, the sample ignores tasks.
    """

    sizes: tuple[int, ...] = EVEN
    missed: float = 0.1
    invented: float = 0
    only: int | None = None
    labels: int = 50
    in_turns: bool = True
    graded: bool = False
    repeats: int = 1
    scores: tuple[float, float] = (0.3, 0.9)


WORLDS = {
    "misses 10% of right drawings": World(),
    "the same, in one task": World(sizes=(470,)),
    "never errs": World(missed=0),
    "misses 3%": World(missed=0.03),
    "misses 30%": World(missed=0.3),
    "misses 60%": World(missed=0.6),
    "misses 10%, and passes 10% of wrong ones": World(invented=0.1),
    "misses all of one task": World(missed=1, only=0),
    "tasks of 5 to 250": World(sizes=UNEVEN),
    "the same, sampled without regard to task": World(sizes=UNEVEN, in_turns=False),
    "the same, missing half of the task of 10": World(UNEVEN, 0.5, only=4, in_turns=False),
    "tasks of 200 and 5": World(sizes=(200, 5)),
    "the same, with 200 labels": World(sizes=(200, 5), labels=200),
    "graded scores": World(graded=True),
    "3 repeats": World(repeats=3),
    "20 labels": World(labels=20),
    "200 labels": World(labels=200),
    "2,000 samples": World(sizes=(500,) * 4),
}


def _task(world, number, chance, rng):
    """Each drawing's score by a person, and by the parser. Repeats are as alike as can be."""
    size = world.sizes[number]
    true = rng.beta(2 * chance, 2 - 2 * chance, size) if world.graded else rng.random(size) < chance
    true = np.repeat(true, world.repeats).astype(float)
    errs = rng.random(len(true)) if world.only in (None, number) else np.ones(len(true))
    return true, np.where(true > 0, true * (errs >= world.missed), errs < world.invented)


def _sample(world, sizes, rng):
    turns = [[(t, n) for n in rng.permutation(sizes[t])] for t in rng.permutation(len(sizes))]
    order = list(filter(None, chain(*zip_longest(*turns))))
    chosen = range(len(order)) if world.in_turns else rng.permutation(len(order))
    return [order[place] for place in chosen[: world.labels]]


def _audit(world, rng):
    level, count = rng.uniform(*world.scores), len(world.sizes)
    chances = rng.beta(10 * level, 10 - 10 * level, count) if count > 1 else np.array([level])
    tasks = [_task(world, n, chance, rng) for n, chance in enumerate(chances.clip(0.01, 0.99))]
    changes, known = [[] for _ in tasks], [parsed.copy() for _, parsed in tasks]
    for task, n in _sample(world, [len(scores) for scores in known], rng):
        changes[task].append(tasks[task][0][n] - known[task][n])
        known[task][n] = tasks[task][0][n]
    points = {
        str(task): [(f"{task} {n // world.repeats}", score) for n, score in enumerate(scores)]
        for task, scores in enumerate(known)
    }
    trials = GroupedScores(points).trials(equally(list(points)))
    by_people, by_parser = np.mean([[true.mean(), parsed.mean()] for true, parsed in tasks], axis=0)
    strata = [Stratum(1 / count, len(all_), own) for all_, own in zip(known, changes, strict=True)]
    value, (low, high) = corrected(by_parser, trials, strata)
    truth = chances.clip(0.01, 0.99).mean()
    return low <= truth <= high, low <= by_people <= high, high - low, value - truth


def simulate(world, runs, seed=0):
    """`covers` is for the model's true score, and `covers_run` for people's on these samples."""
    rng = np.random.default_rng(seed)
    means = np.mean([_audit(world, rng) for _ in range(runs)], axis=0)
    return SimpleNamespace(
        **dict(zip(("covers", "covers_run", "width", "bias"), means, strict=True))
    )
