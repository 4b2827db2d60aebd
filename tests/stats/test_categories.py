import numpy as np
import pytest

from provise.stats.categories import confusion, f1, kappa, majority_floor, percent

WORKED = np.array([[20, 5], [10, 15]])


def test_a_worked_example():
    assert confusion([(0, 1), (0, 1), (1, 1)], 2).tolist() == [[0, 2], [0, 1]]
    assert kappa(WORKED)["kappa"] == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert f1(WORKED)["f1"] == pytest.approx(100 * 30 / 45)
    assert f1(WORKED)["f1_floor"] == pytest.approx(100 * 50 / 75)
    assert majority_floor(WORKED) == 50
    assert majority_floor(WORKED.T) == 60


def test_what_is_undefined_is_none():
    unanimous = np.array([[9, 0], [0, 0]])
    assert set((kappa(unanimous) | f1(unanimous) | percent("share", 0, 0)).values()) == {None}
    assert majority_floor(confusion([], 3)) is None


@pytest.mark.parametrize(("figure", "name"), [(kappa, "kappa"), (f1, "f1")])
@pytest.mark.parametrize("counts", [WORKED, np.array([[80, 5], [7, 8]])])
def test_intervals_cover_the_truth(figure, name, counts):
    samples = np.random.default_rng(0).multinomial(100, counts.ravel() / counts.sum(), 1000)
    low, high = np.array([figure(s.reshape(2, 2))[f"{name}_interval"] for s in samples]).T
    truth = figure(counts)[name]
    assert 0.93 <= np.mean((low <= truth) & (truth <= high)) < 1
