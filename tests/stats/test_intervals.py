import pytest
from scipy.stats import binomtest

from provise.stats.intervals import wilson


@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.999])
@pytest.mark.parametrize("trials", [1, 2, 7, 24, 1000])
def test_wilson_agrees_with_scipy(trials, confidence):
    for hits in {0, 1, trials // 3, trials - 1, trials}:
        expected = binomtest(hits, trials).proportion_ci(confidence, "wilson")
        assert wilson(hits, trials, confidence) == pytest.approx(tuple(expected), abs=1e-12)


def test_no_trials_say_nothing():
    assert wilson(0, 0) == (0, 1)


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="impossible"):
        wilson(3, 2)
