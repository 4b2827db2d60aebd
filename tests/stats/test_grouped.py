from statistics import fmean

import numpy as np
import pytest
from scipy.stats import binomtest, bootstrap

from provise.stats.grouped import GroupedScores, equally
from tests.support.coverage import WORLDS, score_coverage


def interval(**tasks):
    return GroupedScores(tasks).interval(equally(list(tasks)))


def alone(scores, prefix=""):
    return [(f"{prefix}{number}", float(score)) for number, score in enumerate(scores)]


def width(ends):
    return ends[1] - ends[0]


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (0, 30), (19, 35), (40, 40)])
def test_independent_right_or_wrong_samples_get_wilsons_interval(hits, trials):
    expected = tuple(binomtest(hits, trials).proportion_ci(0.95, "wilson"))
    assert interval(task=alone(np.arange(trials) < hits)) == pytest.approx(expected)


def test_a_large_task_agrees_with_scipys_bootstrap_of_its_groups():
    rng = np.random.default_rng(0)
    scores = (rng.beta(2, 3, (300, 1)) + rng.normal(0, 0.1, (300, 4))).clip(0, 1)
    expected = bootstrap((scores.mean(axis=1),), np.mean, method="percentile", rng=rng)
    ours = interval(task=[pair for repeat in scores.T for pair in alone(repeat)])
    assert ours == pytest.approx(tuple(expected.confidence_interval), abs=0.002)


def test_tasks_about_the_same_images_are_not_independent():
    scores = np.arange(40) % 2
    apart = interval(**{task: alone(scores, task) for task in "abcd"})
    together = interval(**{task: alone(scores) for task in "abcd"})
    assert together == pytest.approx(interval(a=alone(scores)), abs=0.003)
    assert width(apart) == pytest.approx(width(together) / 2, rel=0.1)


@pytest.mark.parametrize("score", [0, 0.5, 0.9999, 1])
def test_equal_scores_still_leave_doubt(score):
    ends = interval(a=alone([score] * 8, "a"), b=alone([score] * 8, "b"))
    assert ends[0] <= score <= ends[1]
    assert width(ends) > 0.1


def test_the_order_of_the_samples_does_not_matter():
    scores = alone(np.random.default_rng(0).random(30))
    assert interval(task=scores) == pytest.approx(interval(task=scores[::-1]), abs=1e-12)


def test_a_small_task_that_is_all_right_leaves_the_overall_score_uncertain():
    low, high = interval(large=alone(np.arange(200) % 2, "a"), small=alone([1] * 5, "b"))
    assert low < 0.65 < 0.8 < high


@pytest.mark.slow
def test_intervals_cover_the_truth():
    """A short form of the simulation in tests/measure."""
    small = [world for world in WORLDS.values() if len(world.images) < 10]
    coverages = [score_coverage(world, runs=400) for world in small]
    assert fmean(coverages) < 0.975
    assert min(coverages) >= 0.93


def test_a_graded_score_allows_for_rare_misses_that_the_sample_lacks():
    """If one answer in thirteen scores 0, then 9% of the samples of 30 hold none."""
    assert interval(task=alone([0.8] * 30))[0] < 0.8 * 12 / 13
