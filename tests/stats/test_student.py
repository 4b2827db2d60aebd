import numpy as np
import pytest
from scipy import stats

from provise.stats.intervals import student

VALUES = np.random.default_rng(0).normal(size=9).tolist()


def test_independent_values_give_students_interval():
    wanted = stats.ttest_1samp(VALUES, 0).confidence_interval()
    assert student(VALUES, range(9)) == pytest.approx(tuple(wanted))


def test_copies_within_a_group_add_nothing():
    assert student(VALUES * 3, [*range(9)] * 3) == pytest.approx(student(VALUES, range(9)))
    assert student(VALUES, [0] * 9) is None
