"""Simulated benchmarks whose true score is known, to see how often an interval holds it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from provise.stats.grouped import GroupedScores, equally
from provise.stats.paired import PairedScores


@dataclass(frozen=True)
class World:
    """Each run draws every task's true score anew, evenly from `scores`."""

    tasks: int = 1
    images: int = 30  # For each task.
    questions: tuple = (1, 1)  # The least and most for each image.
    repeats: int = 1
    alike: float = 0.0  # The share of the latent variance that comes from the image.
    shared: bool = False  # Every task asks about the same images.
    graded: bool = False
    scores: tuple = (0.05, 0.95)

    def run(self, rng, difficulty=None):
        """The truth, and the scores of each task."""
        truths, tasks = rng.uniform(*self.scores, self.tasks), {}
        sizes, images = difficulty or self.difficulty(rng)
        for number, truth in enumerate(truths):
            owner = 0 if self.shared else number
            image = np.repeat(np.arange(self.images), sizes[owner] * self.repeats)
            noise = rng.normal(size=len(image))
            latent = np.sqrt(self.alike) * images[owner, image] + np.sqrt(1 - self.alike) * noise
            # Both forms have the mean `truth`. The graded one is skewed towards either end.
            graded = ndtr(np.sqrt(2) * ndtri(truth) - latent)
            scores = graded if self.graded else latent < ndtri(truth)
            pairs = zip(image.tolist(), scores.tolist(), strict=True)
            tasks[str(number)] = [(f"{owner} {group}", float(score)) for group, score in pairs]
        return truths.mean(), tasks

    def difficulty(self, rng):
        shape = (self.tasks, self.images)
        return rng.integers(*self.questions, shape, endpoint=True), rng.normal(size=shape)


WORLDS = {
    "one task of 30": World(),
    "one task of 8": World(images=8),
    "nearly all right": World(scores=(0.9, 1)),
    "graded, 35": World(images=35, graded=True),
    "graded, 8": World(images=8, graded=True),
    "3 repeats": World(repeats=3, alike=0.7),
    "3 repeats, nearly all wrong": World(repeats=3, alike=0.7, scores=(0, 0.1)),
    "13 images, 1 to 7 questions each": World(images=13, questions=(1, 7), alike=0.5),
    "a level: 3 tasks of 30": World(tasks=3),
    "a level: 4 tasks of 2": World(tasks=4, images=2),
    "a level, nearly all right": World(tasks=4, images=8, scores=(0.9, 1)),
    "4 tasks about the same 20 images": World(tasks=4, images=20, alike=0.7, shared=True),
    "overall: 14 tasks of 8": World(tasks=14, images=8),
    "overall: 14 tasks of 33": World(tasks=14, images=33),
}


def score_coverage(world, runs, seed=0):
    rng, held = np.random.default_rng(seed), 0
    for _ in range(runs):
        truth, tasks = world.run(rng)
        low, high = GroupedScores(tasks, world.repeats).interval(equally(list(tasks)))
        held += low <= truth <= high
    return held / runs


def over_repeats(tasks, repeats):
    """Each question's mean, which is what a comparison pairs."""
    return {
        task: [
            (own[start][0], sum(score for _, score in own[start : start + repeats]) / repeats)
            for start in range(0, len(own), repeats)
        ]
        for task, own in tasks.items()
    }


def difference_coverage(world, runs, seed=0):
    """Two models, which find the same images hard."""
    rng, held = np.random.default_rng(seed), 0
    for _ in range(runs):
        difficulty = world.difficulty(rng)
        (first, a), (second, b) = world.run(rng, difficulty), world.run(rng, difficulty)
        a, b = over_repeats(a, world.repeats), over_repeats(b, world.repeats)
        pairs = {t: [(g, x, y) for (g, x), (_, y) in zip(a[t], b[t], strict=True)] for t in a}
        low, high = PairedScores(pairs).difference(equally(list(pairs))).interval
        held += low <= first - second <= high
    return held / runs
