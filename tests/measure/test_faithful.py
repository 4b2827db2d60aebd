"""How often the oracle's drawings are found faithful, clean and under certification's damage."""

from collections import Counter

import numpy as np
import pytest

from provise.builder.validation.trials import ANSWERS, CLEAN
from tests.support.faithful import CHECKED, Synth, damaged

SAMPLES, EACH_CONDITION = 32, 8


@pytest.mark.parametrize("task", CHECKED)
def test_the_oracle_is_faithful(task, tmp_path):
    synth, rng = Synth(tmp_path / "synth", [task], SAMPLES, seed=28), np.random.default_rng(0)
    # A false statement is answered by a grey picture, which shows no state.
    items = [item for item in synth.items(task) if item.sample.target.answer.plain() is not False]
    trials = [(CLEAN, item) for item in items] + [
        (name, items[number])
        for name in list(ANSWERS)[1:]
        for number in rng.choice(len(items), EACH_CONDITION, replace=False)
    ]
    results = [(n, synth.grade(item, damaged(item, ANSWERS[n], rng))) for n, item in trials]
    right = [(name, result) for name, result in results if result["outcome"] == "correct"]
    doubted = Counter((name, result["flaw"]) for name, result in right if not result["faithful"])
    unread = Counter(name for name, result in results if result["outcome"] != "correct")
    print(
        f"\n{task}: {len(right) - doubted.total()} of {len(results)} faithful; "
        f"misread {dict(unread)}; read but found false {dict(doubted)}",
        end="",
    )
    assert all(result["faithful"] for name, result in results if name == CLEAN)
    assert doubted.total() <= 0.01 * len(right)
