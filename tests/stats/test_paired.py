import numpy as np
import pytest
from scipy.stats import binomtest, permutation_test, ttest_rel

from provise.stats.paired import PairedScores, holm, sign_flip_test


def difference(a, b, groups=None):
    pairs = zip(map(str, range(len(a)) if groups is None else groups), a, b, strict=True)
    return PairedScores({"task": list(pairs)}).difference({"task": 1})


def scipys_p(values, **options):
    return permutation_test((values,), np.sum, permutation_type="samples", **options).pvalue


@pytest.mark.parametrize(("only_a", "only_b"), [(9, 2), (0, 6), (4, 4), (30, 17)])
def test_independent_right_or_wrong_samples_get_mcnemars_exact_test(only_a, only_b):
    a, b = [1] * only_a + [0] * only_b + [1] * 10, [0] * only_a + [1] * only_b + [1] * 10
    found = difference(a, b)
    assert (found.test, found.difference) == ("mcnemar", pytest.approx((only_a - only_b) / len(a)))
    assert found.p_value == pytest.approx(binomtest(only_a, only_a + only_b).pvalue)


def test_groups_are_permuted_whole():
    a, b = np.random.default_rng(1).random((2, 10, 3))
    found = difference(a.ravel(), b.ravel(), np.arange(30) // 3)
    assert found.test == "permutation"
    assert found.p_value == pytest.approx(scipys_p((a - b).sum(axis=1), n_resamples=np.inf))


def test_many_groups_are_permuted_at_random():
    values = np.random.default_rng(2).normal(0.2, 1, 60)
    assert sign_flip_test(values) == pytest.approx(scipys_p(values, rng=0), abs=0.015)


def test_the_interval_is_that_of_the_pairs():
    rng = np.random.default_rng(3)
    a = rng.random(400)
    b = (a + rng.normal(-0.05, 0.3, 400)).clip(0, 1)
    expected = tuple(ttest_rel(a, b).confidence_interval())
    assert difference(a, b).interval == pytest.approx(expected, abs=0.002)


def test_runs_that_agree_show_no_difference_and_no_certainty():
    found = difference([1, 0] * 15, [1, 0] * 15)
    assert (found.difference, found.p_value) == (0, 1)
    assert found.interval[0] < -0.05 < 0.05 < found.interval[1]


def test_holm():
    adjusted = holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005, "e": 0.9})
    assert adjusted == pytest.approx({"d": 0.025, "a": 0.04, "c": 0.09, "b": 0.09, "e": 0.9})
