"""The share of real benchmarks' questions that get a drawn state, with no card, agent or judge."""

from collections import Counter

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
def test_what_is_drawn_for_real_records_is_read_back(shared, name):
    provise.import_(with_pictures(shared, name), out=name)
    oracle, _ = scores(without_routes(name))
    assert oracle.overall >= 98


def test_blinks_real_images_are_all_read(shared):
    provise.import_(shared / "data/blink", out="blink")
    _, outcomes = scores("blink")
    assert outcomes.total() - outcomes["correct"] <= 1
