"""Simulated benchmarks whose true score is known, to see how often an interval holds it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from provise.stats.grouped import GroupedScores, equally
from provise.stats.paired import PairedScores


@dataclass(frozen=True)
class World:
    """Each run draws every task's true score anew, evenly from `scores`."""

    images: tuple = (30,)  # For each task.
    questions: tuple = (1, 1)  # The least and most for each image.
    repeats: int = 1
    alike: float = 0.0  # The share of the latent variance that comes from the image.
    shared: bool = False  # Every task asks about the same images.
    graded: bool = False
    scores: tuple = (0.05, 0.95)

    def run(self, rng, difficulty=None):
        """The truth, and the scores of each task."""
        truths, tasks = rng.uniform(*self.scores, len(self.images)), {}
        sizes, images = difficulty or self.difficulty(rng)
        for number, truth in enumerate(truths):
            owner = 0 if self.shared else number
            count = self.images[number]
            image = np.repeat(np.arange(count), sizes[owner, :count] * self.repeats)
            noise = rng.normal(size=len(image))
            latent = np.sqrt(self.alike) * images[owner, image] + np.sqrt(1 - self.alike) * noise
            # Both forms have the mean `truth`. The graded one is skewed towards either end.
            graded = ndtr(np.sqrt(2) * ndtri(truth) - latent)
            scores = graded if self.graded else latent < ndtri(truth)
            pairs = zip(image.tolist(), scores.tolist(), strict=True)
            tasks[str(number)] = [(f"{owner} {group}", float(score)) for group, score in pairs]
        return truths.mean(), tasks

    def difficulty(self, rng):
        shape = (len(self.images), max(self.images))
        return rng.integers(*self.questions, shape, endpoint=True), rng.normal(size=shape)


WORLDS = {
    "one task of 30": World(),
    "one task of 8": World(images=(8,)),
    "nearly all right": World(scores=(0.9, 1)),
    "graded, 35": World(images=(35,), graded=True),
    "graded, 8": World(images=(8,), graded=True),
    "3 repeats": World(repeats=3, alike=0.7),
    "3 repeats, nearly all wrong": World(repeats=3, alike=0.7, scores=(0, 0.1)),
    "13 images, 1 to 7 questions each": World(images=(13,), questions=(1, 7), alike=0.5),
    "a level: 3 tasks of 30": World(images=(30,) * 3),
    "a level: 4 tasks of 2": World(images=(2,) * 4),
    "a level, nearly all right": World(images=(8,) * 4, scores=(0.9, 1)),
    "4 tasks about the same 20 images": World(images=(20,) * 4, alike=0.7, shared=True),
    "overall: 14 tasks of 8": World(images=(8,) * 14),
    "overall: 14 tasks of 33": World(images=(33,) * 14),
    "tasks of 200 and 5": World(images=(200, 5)),
    "the same, mostly right": World(images=(200, 5), scores=(0.7, 0.95)),
    "tasks of 100, 100 and 3": World(images=(100, 100, 3)),
    "six tasks of 5 to 250": World(images=(250, 120, 60, 25, 10, 5)),
    "3 images, 30 questions each": World(images=(3,), questions=(30, 30), alike=0.5),
    "2 images, 50 questions each": World(images=(2,), questions=(50, 50), alike=0.5),
}


def score_coverage(world, runs, seed=0):
    rng, held = np.random.default_rng(seed), 0
    for _ in range(runs):
        truth, tasks = world.run(rng)
        low, high = GroupedScores(tasks).interval(equally(list(tasks)))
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
