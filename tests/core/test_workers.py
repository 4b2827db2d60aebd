from threading import Barrier, Event

import pytest

from provise.core.workers import parallel_map


def test_work_runs_side_by_side_and_keeps_its_order():
    all_begun = Barrier(3, timeout=20)
    assert parallel_map(lambda n: (all_begun.wait(), n * n)[1], range(3), 3) == [0, 1, 4]


def test_the_failure_that_is_raised_does_not_depend_on_timing():
    second_failed = Event()

    def work(number):
        second_failed.set() if number else second_failed.wait(20)
        raise ValueError(f"number {number}")

    with pytest.raises(ValueError, match="number 0"):
        parallel_map(work, range(2), 2)
