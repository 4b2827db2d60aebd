import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from provise.stats.correlation import (
    FitError,
    correlations,
    fit_logistic,
    krcc,
    plcc,
    srcc,
    with_interval,
)

tied_pairs = st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 5)), min_size=2, max_size=30)


@pytest.mark.parametrize("truth", [[1, 2, 3, 4], [2, 1, 4, 3]])
def test_ties_share_their_rank_in_whichever_order_they_come(truth):
    assert srcc([1, 1, 2, 2], truth) == pytest.approx(0.8944, abs=5e-5)
    assert krcc([1, 1, 2, 2], truth) == pytest.approx(0.8165, abs=5e-5)


@pytest.mark.parametrize("x", [[3, 3, 3, 3], [0, 0, 0, 0], [0.3, 0.1 + 0.2, 0.3, 0.3], [1], []])
def test_a_constant_column_is_undefined(x):
    y = list(range(len(x)))
    assert set(correlations(x, y).values()) == set(correlations(y, x).values()) == {None}


def test_the_sign_is_kept():
    assert [f([4, 3, 2, 1], [1, 2, 3, 4]) for f in (srcc, plcc, krcc)] == pytest.approx([-1] * 3)


@pytest.mark.parametrize("x", [[1, 2], [1, 2, float("nan")]])
def test_unequal_or_missing_values_are_refused(x):
    with pytest.raises(ValueError, match="equally long lists of finite"):
        srcc(x, [1, 2, 3])


@given(tied_pairs, st.sampled_from([1e-200, 1, 1e200]))
def test_each_figure_is_scipys_at_any_scale(pairs, scale):
    x, y = np.array(pairs, float).T
    assume(np.ptp(x) and np.ptp(y))
    for ours, theirs in ((srcc, stats.spearmanr), (plcc, stats.pearsonr), (krcc, stats.kendalltau)):
        assert ours(x * scale, y) == pytest.approx(theirs(x, y).statistic, abs=1e-9)


@given(tied_pairs)
def test_an_interval_holds_its_figure(pairs):
    figures = correlations(*zip(*pairs, strict=True))
    for name in ("srcc", "plcc", "krcc"):
        if figures[name] is not None:
            low, high = figures[f"{name}_interval"]
            assert -1 <= low <= figures[name] <= high <= 1
            assert low < high


@pytest.mark.parametrize("grouped", [False, True])
def test_row_order_changes_nothing(grouped):
    rng = np.random.default_rng(1)
    rows = rng.integers(0, [6, 6, 150], (300, 3))
    found = [
        correlations(x, y, groups.tolist() if grouped else None)
        for x, y, groups in (rows.T, rng.permutation(rows).T)
    ]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("measure", "truth", "copies"),
    [(plcc, 0.6, 1), (plcc, 0.6, 5), (srcc, 6 / np.pi * np.arcsin(0.3), 1)],
)
@pytest.mark.slow
def test_intervals_cover_the_truth_even_where_a_group_repeats_itself(measure, truth, copies):
    rng, held, widths = np.random.default_rng(2), [], []
    for _ in range(120):
        x, y = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 20).repeat(copies, 0).T
        _, (low, high) = with_interval(measure, x, y, np.arange(20).repeat(copies).tolist())
        held.append(low <= truth <= high)
        widths.append(high - low)
    assert np.mean(held) >= 0.91
    assert np.mean(widths) < 0.8  # Fisher's interval for 20 normal pairs is 0.6 wide.


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (-1, 0), (1e-9, 0), (1e3, 1e6)])
def test_a_logistic_curve_is_recovered_on_any_scale(scale, offset):
    x = np.linspace(0, 10, 40)
    y = 1 + 4 / (1 + np.exp(-(x - 7) / 0.8))
    assert fit_logistic(x * scale + offset, y)(x * scale + offset) == pytest.approx(y, abs=1e-4)


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 5)), min_size=20, max_size=30))
def test_a_fit_is_never_worse_than_a_line(pairs):
    x, y = np.array(pairs, float).T
    assume(abs(plcc(x, y) or 0) > 0.01)
    assert plcc(fit_logistic(x, y)(x), y) >= abs(plcc(x, y)) - 1e-4


def test_one_far_score_does_not_leave_the_fit_a_straight_line():
    x = np.array([*np.linspace(0.1, 2, 19), 50])
    assert plcc(x, np.tanh(x)) < 0.5
    assert plcc(fit_logistic(x, np.tanh(x))(x), np.tanh(x)) > 0.99


def test_a_failed_fit_says_why(monkeypatch):
    with pytest.raises(FitError, match="needs 20 pairs, and has 4"):
        fit_logistic([1, 2, 3, 4], [1, 3, 2, 4])
    with pytest.raises(FitError, match="constant"):
        fit_logistic([1] * 20, range(20))
    monkeypatch.setattr("provise.stats.correlation._MOST_STEPS", 2)
    with pytest.raises(FitError, match="converge"):
        fit_logistic(range(27), sorted([1, 1, 1, 2, 1, 2, 4, 5, 5] * 3))
