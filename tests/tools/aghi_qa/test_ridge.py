import numpy as np
import pytest
import yaml
from numpy.random import default_rng

from provise.core.errors import InputError
from provise.core.schema import validated
from provise.tools.aghi_qa.ridge import Ridge, fit_ridge

SAVED = {"weights": {"a": 2.0, "b": -1.0}, "intercept": 1.0, "penalty": 0.1, "low": 0, "high": 5}


def named(table):
    return [{f"f{i:03}": value for i, value in enumerate(row)} for row in table.tolist()]


def problem(rows, columns, noise=0.5, seed=0):
    """Features of unlike scales and offsets, of which three set the rating."""
    rng = default_rng(seed)
    standard = rng.standard_normal((rows, columns))
    ratings = 3 + standard[:, :3] @ [1, -2, 0.5] + noise * rng.standard_normal(rows)
    return (standard + 5) * np.logspace(-3, 3, columns), ratings


def closed_form(table, ratings, penalty):
    """Least squares on the standardised table, with a row added to penalise each weight."""
    rows, columns = table.shape
    standard = np.c_[(table - table.mean(axis=0)) / table.std(axis=0), np.ones(rows)]
    padded = np.r_[standard, (rows * penalty) ** 0.5 * np.eye(columns, columns + 1)]
    *weights, mean = np.linalg.lstsq(padded, np.r_[ratings, np.zeros(columns)])[0]
    weights = weights / table.std(axis=0)
    return weights, mean - table.mean(axis=0) @ weights


@pytest.mark.parametrize("shape", [(60, 6), (30, 80)])
def test_the_fit_is_the_closed_form(shape):
    table, ratings = problem(*shape)
    ridge = fit_ridge(named(table), ratings)
    weights, intercept = closed_form(table, ratings, ridge.penalty)
    assert list(ridge.weights.values()) == pytest.approx(weights, rel=1e-6)
    assert ridge.intercept == pytest.approx(intercept)
    assert (ridge.low, ridge.high) == (ratings.min(), ratings.max())


@pytest.mark.parametrize("columns", [8, 50])
@pytest.mark.parametrize("seed", range(3))
def test_the_penalty_is_the_one_that_refitting_without_each_group_chooses(columns, seed):
    table, ratings = problem(40, columns, seed=seed)
    groups = np.repeat(range(4), [4, 8, 12, 16])
    standard, penalties = table / table.std(axis=0), np.logspace(-4, 4, 33)

    def error(held, penalty):
        centre, mean = standard[~held].mean(axis=0), ratings[~held].mean()
        kept = standard[~held] - centre
        gram = kept.T @ kept + len(kept) * penalty * np.eye(columns)
        weights = np.linalg.solve(gram, kept.T @ ratings[~held])
        return np.sum(((standard[held] - centre) @ weights + mean - ratings[held]) ** 2)

    errors = np.array([[error(groups == g, penalty) for g in range(4)] for penalty in penalties])
    excess = errors - min(errors, key=sum)
    as_good = penalties[excess.mean(axis=1) <= excess.std(axis=1, ddof=1) / 2]
    assert fit_ridge(named(table), ratings, groups).penalty == pytest.approx(as_good[-1])


def test_a_large_block_of_noise_does_not_drown_a_small_one():
    rng = default_rng(0)
    signal, noise = rng.normal(size=60), rng.normal(size=(60, 500))
    rows = [row | {"own": value} for row, value in zip(named(noise), signal, strict=True)]
    head = fit_ridge(rows[:40], signal[:40], block_of=lambda name: str(name == "own"))
    assert np.corrcoef([head.predict(row) for row in rows[40:]], signal[40:])[0, 1] > 0.95


def test_an_exact_relation_is_recovered():
    table, ratings = problem(50, 6, noise=0)
    ridge = fit_ridge(named(table[:40]), ratings[:40])
    predicted = [ridge.predict(row) for row in named(table[40:])]
    assert predicted == pytest.approx(ratings[40:].clip(ridge.low, ridge.high), abs=0.01)


def test_groups_keep_copies_from_vouching_for_each_other():
    rng = default_rng(0)
    rows, ratings = named(rng.standard_normal((30, 40))) * 3, rng.random(30).tolist() * 3
    assert fit_ridge(rows, ratings).penalty < 0.01
    assert fit_ridge(rows, ratings, list(range(30)) * 3).penalty > 10


@pytest.mark.parametrize("grouped", [False, True])
def test_the_order_of_rows_and_names_of_groups_change_nothing(grouped):
    rng = default_rng(0)
    table = rng.integers(0, 2, (60, 3))  # Many rows are alike, within groups and across them.
    ratings, groups = table[:, 0] + rng.integers(0, 2, 60), rng.integers(0, 12, 60)
    first = fit_ridge(named(table), ratings, groups if grouped else None)
    for _ in range(5):
        order = rng.permutation(60)
        rows = [dict(reversed(row.items())) for row in named(table[order])]
        labels = [f"group {label}" for label in rng.permutation(12)[groups[order]]]
        assert fit_ridge(rows, ratings[order], labels if grouped else None) == first


def test_a_constant_has_no_weight_and_copies_share_theirs():
    values = np.linspace(0, 1, 21).tolist()
    rows = [{"x": x, "twice": 2 * x, "zero": 0, "rounded": (0.1 + x) - x} for x in values]
    assert len({row["rounded"] for row in rows}) > 1
    weights = fit_ridge(rows, values).weights
    assert weights == pytest.approx({"x": 0.5, "twice": 0.25, "zero": 0, "rounded": 0}, rel=0.01)


def test_predictions_are_held_to_the_range_and_ignore_other_features():
    ridge = Ridge(**SAVED)
    assert [ridge.predict({"b": 1, "a": a, "c": np.nan}) for a in (-9, 1.5, 9)] == [0, 3, 5]


def test_a_fit_survives_yaml():
    table, ratings = problem(20, 4)
    ridge = fit_ridge(named(table), ratings)
    assert validated(Ridge, yaml.safe_load(yaml.safe_dump(ridge.model_dump()))) == ridge


def test_a_saved_range_must_rise():
    with pytest.raises(InputError, match="`low` must be under `high`"):
        validated(Ridge, SAVED | {"low": 5})


@pytest.mark.parametrize(
    ("features", "message"), [({"a": 1}, "'b' is missing"), ({"a": 1, "b": np.inf}, "'b' is inf")]
)
def test_a_feature_that_cannot_be_used_is_named(features, message):
    with pytest.raises(InputError, match=message):
        Ridge(**SAVED).predict(features)


ROWS = [{"a": float(a)} for a in range(6)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "at least 5 rated images, and has 0"),
        ((ROWS[:4], range(4)), "at least 5 rated images, and has 4"),
        ((ROWS, [3] * 6), "every rating is 3"),
        ((ROWS, [*range(5), np.nan]), "a rating is not a finite number"),
        ((ROWS, range(7)), "6 rows of features for 7 ratings"),
        ((ROWS, range(6), "ab"), "2 group labels for 6 ratings"),
        ((ROWS, range(6), "aaaaaa"), "in one group"),
        (([{"a": 1}] * 6, range(6)), "no feature differs"),
        (([{}] * 6, range(6)), "no feature differs"),
        (([*ROWS, {"a": 1, "b": 2}], range(7)), "'b' is missing"),
        (([*ROWS, {"a": np.nan}], range(7)), "'a' is nan"),
    ],
)
def test_what_cannot_be_fitted_says_why(arguments, message):
    with pytest.raises(InputError, match=message):
        fit_ridge(*arguments)
