import csv

import pytest

from provise.benchmarks.package import LEVEL_OF_TASK
from provise.engine.summary import by_level, mean_of_tasks


def test_the_published_level_and_overall_columns_are_recomputed(shared):
    with (shared / "data/leaderboard.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 39
    for row in rows:
        scores = {task: float(row[task]) for task in LEVEL_OF_TASK}
        ours = by_level(scores, LEVEL_OF_TASK) | {"overall": mean_of_tasks(scores.values())}
        assert len(ours) == 5
        # The table is rounded to two places.
        assert ours == pytest.approx({name: float(row[name]) for name in ours}, abs=0.0051)


def test_a_task_without_a_score_leaves_no_mean():
    assert mean_of_tasks([50, 100]) == 75
    assert mean_of_tasks([50, None]) is None
    assert mean_of_tasks([]) is None
