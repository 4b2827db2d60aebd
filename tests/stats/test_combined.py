import pytest

from provise.stats.combined import RoutedScores, independent_union
from provise.stats.intervals import wilson
from tests.support.routed import WORLDS, simulate


def routed(*models, groups=None):
    samples = zip(map(str, groups or range(len(models[0]))), zip(*models, strict=True), strict=True)
    return RoutedScores({"task": list(samples)}).of({"task": 1})


def test_a_clear_winner_keeps_its_own_score_and_about_its_interval():
    value, interval = routed([0] * 40, [1] * 30 + [0] * 10, [0.1] * 40)
    assert (value, *interval) == pytest.approx((0.75, *wilson(30, 40)), abs=0.01)


def test_no_sample_has_a_say_in_its_own_route_and_nor_has_its_group():
    assert routed([1, 0], [0, 1])[0] == 0
    assert routed([1] * 9 + [0], [0] * 9 + [1], groups=[0] * 9 + [1])[0] == 0
    assert routed([1], [0])[0] == 0.5  # With nothing to choose by, either is as likely.


def test_routing_between_equal_models_gains_nothing(monkeypatch):
    monkeypatch.setattr("provise.stats.combined.RESAMPLES", 50)
    seen = simulate(WORLDS["one task of 33, equal models"], 200)
    assert abs(seen.bias) < 0.02 < 0.035 < seen.naive_bias


def test_the_union_by_chance_is_that_of_independent_models():
    assert independent_union([(1, 1, 0), (1, 0, 0), (0, 0, 0), (0, 0, 0)]) == 1 - 0.5 * 0.75
