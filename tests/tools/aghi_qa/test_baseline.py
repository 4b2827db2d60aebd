"""A correlation that only tells generators apart stands beside the figures that show it."""

import numpy as np
import pytest

import provise
from provise.tools.aghi_qa.heads import Measured, rating_head
from tests.support.damaged import damaged
from tests.support.packages import cli, scene
from tests.support.pictures import save, write_rows


@pytest.mark.slow
def test_fit_and_agree_give_the_generators_names_alone_and_each_generator_apart():
    # Noise gives the generator away, and says nothing of which of its images are better.
    rng = np.random.default_rng(0)
    rows = [
        {
            "image": str(save(f"{n}.png", damaged(scene(n, (64, 48)), "noise", 2 * (n % 3)))),
            "generator": f"[red]{n % 3}",
            "mos_quality": 3 * (n % 3) + rng.random(),
            "s": n % 3 + rng.random(),
        }
        for n in range(60)
    ]
    table = write_rows("t.jsonl", rows)
    found = provise.fit("aghi-qa", table, out="s.yaml")
    assert min(found["srcc"], found["generator_baseline"]["srcc"]) > 0.8
    assert abs(np.mean([own["srcc"] for own in found["generators"].values()])) < 0.4
    printed = cli("fit", "aghi-qa", table, "--out", "s.yaml").out
    assert ("name alone" in printed, "within [red]2" in printed) == (True, True)
    command = ("agree", "aghi-qa", table, "--score", "s", "--human", "mos_quality")
    assert cli(*command, "--json").json["splits"]["generator_baseline"]["srcc"] > 0.8
    assert "alone" in cli(*command).out


@pytest.mark.parametrize("makers", [1, 2])
def test_a_scorer_that_sees_quality_beats_the_names_and_holds_within_each(makers):
    ratings = {f"{n}": value for n, value in enumerate(np.random.default_rng(0).random(100))}
    features = {name: {"x": value} for name, value in ratings.items()}
    generators = {name: "ab"[int(name) % makers] for name in ratings}
    measured = Measured(features, {name: name for name in ratings}, generators, 0)
    _, found = rating_head(measured, {name: [value] for name, value in ratings.items()}, "quality")
    if makers == 1:
        assert (found["generator_baseline"], found["generators"]) == (None, {})
    else:
        assert abs(found["generator_baseline"]["srcc"]) < 0.3
        assert [own["srcc"] > 0.98 for own in found["generators"].values()] == [True, True]
