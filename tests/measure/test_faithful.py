"""How often the oracle is found faithful under certification's damage, and a floor on real data."""

import shutil
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import provise
from provise.baselines.floors import task_floors
from provise.benchmarks.package import read_package
from provise.builder.validation.trials import ANSWERS, CLEAN
from provise.stats.intervals import wilson
from tests.support.faithful import CHECKED, Synth, damaged
from tests.support.raw_records import with_pictures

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


def test_a_guess_from_words_is_not_clearly_above_spatial_mms_floor(shared):
    """The guess is another than the floor's: each option's share of wins among other samples."""
    raw = with_pictures(shared, "spatial-mm/spatial_mm_one_obj.json")
    with_pictures(shared, "spatial-mm/spatial_mm_two_obj.json", "more")
    shutil.copytree("more", raw, dirs_exist_ok=True)
    provise.import_(raw, out="bench", skip_invalid=True)
    benchmark = read_package(Path("bench"))
    started = time.process_time()
    floors = task_floors(benchmark)
    print(f"\nFloors of {len(benchmark.samples)} samples: {time.process_time() - started:.1f} s")
    for task, samples in benchmark.by_task().items():
        offered = [{o.label: o.text.casefold() for o in s.question.options} for s in samples]
        right = [own[s.target.answer.label] for own, s in zip(offered, samples, strict=True)]
        shown, won = Counter(text for own in offered for text in own.values()), Counter(right)
        guessed = [
            max(own.values(), key=lambda t, r=r: (won[t] - (t == r) + 0.5) / (shown[t] + 1)) == r
            for own, r in zip(offered, right, strict=True)
        ]
        print(f"{task}: the guess scores {100 * np.mean(guessed):.1f}; floors {floors[task]}")
        assert 100 * wilson(sum(guessed), len(guessed))[0] <= max(floors[task].values())
