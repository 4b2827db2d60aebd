"""The share of real benchmarks' questions that get a drawn state, with no card, agent or judge."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import provise
from tests.support.raw_records import with_pictures, without_routes


def scores(package):
    oracle, copy = (provise.run(package, f"control:{name}") for name in ("oracle", "copy"))
    outcomes = Counter(result["outcome"] for result in oracle.results)
    drawn = sum(result["shows"] == "state" for result in oracle.results)
    print(f"\n{package}: {drawn} of {outcomes.total()} drawn; oracle {dict(outcomes)}", end="")
    assert oracle.complete
    assert copy.overall == 0
    return oracle, outcomes


@pytest.mark.parametrize("name", ["viewspatial", "spatialmqa"])
def test_real_records_get_a_drawn_state(shared, name):
    provise.import_(with_pictures(shared, name), out=name)
    oracle, _ = scores(without_routes(name))
    assert oracle.summary["state_share"] >= 90
    assert oracle.overall >= 98


def test_blinks_real_images_are_all_read(shared):
    provise.import_(shared / "data/blink", out="blink")
    _, outcomes = scores("blink")
    assert outcomes.total() - outcomes["correct"] <= 1


def test_new_kinds_of_task_freeze_with_a_drawn_state(shared):
    maker = shared / "tools/make_tasks.py"
    subprocess.run([sys.executable, maker, shared / "data/coco", "tasks"], check=True)
    drawn = []
    for package in sorted(Path("tasks").iterdir()):
        out = Path("built", package.name)
        try:
            (task,) = provise.build(package, out=out)["tasks"].values()
            oracle = provise.run(package, "control:oracle", protocols=out)
        except provise.InputError as error:
            print(f"\n{package.name}: {error!s:.200}", end="")
            continue
        share = oracle.summary["state_share"]
        print(f"\n{package.name}: {task['protocol']}, {share}% drawn, {oracle.overall}", end="")
        if share == 100 and oracle.overall >= 95:
            drawn.append(package.name)
    assert len(drawn) >= 12
