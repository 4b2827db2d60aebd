import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from provise.stats.corrected import Stratum, corrected, surprise
from provise.stats.intervals import wilson
from tests.support.audited import WORLDS, simulate

ENDLESS = 10**12


def test_the_interval_holds_the_true_score_as_often_as_it_should():
    seen = simulate(WORLDS["misses 10% of right drawings"], 400)
    assert 0.93 <= seen.covers <= 0.98
    assert abs(seen.bias) < 0.005


def test_no_disagreement_is_no_proof_of_a_perfect_parser():
    value, interval = corrected(0.5, ENDLESS, [Stratum(1, ENDLESS, [0] * 50)])
    unseen = wilson(0, 50)[1]
    assert value == 0.5
    assert interval == pytest.approx((0.5 - unseen, 0.5 + unseen), abs=1e-5)


def test_many_labels_give_the_textbook_interval():
    changes = [1] * 1500 + [-1] * 500 + [0] * 8000
    value, interval = corrected(0.5, ENDLESS, [Stratum(1, ENDLESS, changes)])
    reach = 1.96 * ((0.2 - 0.1**2) / len(changes)) ** 0.5
    assert value == pytest.approx(0.6)
    assert interval == pytest.approx((0.6 - reach, 0.6 + reach), abs=1e-4)


def test_a_run_that_is_wholly_labelled_has_the_interval_of_any_run():
    value, interval = corrected(0.5, 20, [Stratum(1, 20, [1] * 3 + [0] * 17)])
    assert (value, *interval) == pytest.approx((0.65, *wilson(13, 20)))


def test_a_task_without_labels_widens_the_interval():
    labelled = Stratum(0.5, 400, [0] * 50)
    _, both = corrected(0.5, 400, [labelled, labelled])
    _, one = corrected(0.5, 400, [labelled, Stratum(0.5, 10, [])])
    assert both[1] - both[0] < 0.15
    assert one[0] < 0.25 < 0.75 < one[1]  # The other task may be anything from 0 to 1.


@given(
    st.floats(0, 1),
    st.lists(st.lists(st.sampled_from([-1, -0.3, 0, 1]), min_size=1, max_size=9), min_size=1),
    st.integers(0, 30),
)
def test_the_score_lies_in_its_interval(score, tasks, others):
    strata = [Stratum(1 / len(tasks), len(own) + others, own) for own in tasks]
    value, (low, high) = corrected(score, 30, strata)
    assert 0 <= low <= value <= high <= 1
    assert low < high


def test_surprise_is_the_nearer_tail():
    assert surprise(2, [0.5] * 12) == pytest.approx(binom.cdf(2, 12, 0.5))
    assert surprise(9, [0.3] * 12) == pytest.approx(binom.sf(8, 12, 0.3))


def test_the_interval_holds_with_one_task_of_five():
    assert simulate(WORLDS["tasks of 200 and 5"], 400).covers >= 0.93
