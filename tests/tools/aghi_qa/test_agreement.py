import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import provise
from provise import InputError
from provise.stats.correlation import fit_logistic
from provise.stats.splits import splits


def write(name, rows):
    Path(name).write_text(json.dumps(rows))
    return name


def agree(rows, **options):
    return provise.agree("aghi-qa", write("t.json", rows), **{"score": "s", "human": "h"} | options)


def rated(n=40):
    rng = np.random.default_rng(3)
    truths = rng.integers(0, 6, n).tolist()
    return [
        {"id": f"{i:03}", "prompt": f"p{i // 4}", "generator": "ab"[i % 2], "h": h}
        | {"s": round(h**2 + rng.normal(0, 4))}
        for i, h in enumerate(truths)
    ]


def columns(rows):
    return np.array([[row["s"], row["h"]] for row in rows], float).T


def test_each_generator_has_its_own_figures_and_missing_scores_are_counted():
    rows = rated(24)
    rows[0]["s"], rows[1]["h"] = None, float("nan")
    result = agree(rows)
    assert (result["n"], result["missing"], result["unrated"]) == (22, 1, 1)
    assert result["srcc"] == pytest.approx(stats.spearmanr(*columns(rows[2:])).statistic)
    first = result["generators"]["a"]
    assert (first["n"], first["missing"]) == (11, 1)
    assert first["plcc"] == pytest.approx(stats.pearsonr(*columns(rows[2::2])).statistic)
    assert any("no score for 1 of 23" in warning for warning in result["warnings"])
    assert any("only 6 prompts" in warning for warning in result["warnings"])


@pytest.mark.parametrize("keep_prompts", [False, True, None])
def test_splits_are_averaged_with_the_fit_made_on_the_training_part(keep_prompts):
    rows = rated()
    found = agree(rows, keep_prompts=keep_prompts, seed=5)["splits"]
    x, y = columns(rows)
    parts = splits(
        40, [row["prompt"] for row in rows] if keep_prompts is not False else None, seed=5
    )
    ranked = [stats.spearmanr(x[test], y[test]).statistic for _, test in parts]
    fitted = [stats.pearsonr(fit_logistic(x[a], y[a])(x[b]), y[b]).statistic for a, b in parts]
    assert [split["srcc"] for split in found["each"]] == pytest.approx(ranked)
    assert (found["srcc"], found["srcc_sd"]) == pytest.approx((np.mean(ranked), stats.tstd(ranked)))
    assert found["plcc_logistic"] == pytest.approx(np.mean(fitted))


@pytest.mark.parametrize("kept", [("s", "h"), ("s", "h", "prompt", "generator"), ("s", "h", "id")])
def test_row_order_changes_nothing(kept):
    rows = [{name: row[name] for name in kept} for row in rated(20)]
    assert agree(rows) == agree(rows[::-1])


def test_a_falling_score_keeps_its_sign_through_the_fit():
    result = agree([{"s": -n, "h": n} for n in range(30)])
    fitted = (result["plcc_logistic"], result["splits"]["plcc_logistic"])
    assert (result["plcc"], *fitted) == pytest.approx((-1, -1, -1))
    assert "falls as ratings rise" in result["warnings"][0]


@pytest.mark.parametrize(("n", "reason"), [(13, "needs 20 pairs"), (25, "against the order")])
def test_one_far_image_gives_no_logistic_figure_above_a_falling_order(n, reason):
    result = agree([{"s": s, "h": 5 - s / n} for s in range(n - 1)] + [{"s": 99, "h": 20}])
    assert result["srcc"] < -0.3
    assert (result["plcc_logistic"], reason in result["reason"]) == (None, True)


@pytest.mark.parametrize(
    ("scores", "reason"),
    [([3] * 20, "the scores are constant"), ([None] * 20, "under two rows have a score")],
)
def test_what_is_undefined_is_null_with_a_reason(scores, reason):
    result = agree([{"s": s, "h": h} for h, s in enumerate(scores)], plot="a.svg")
    assert result["srcc"] is result["plcc_logistic"] is result["splits"]["srcc"] is None
    assert result["reason"] == reason
    assert reason in result["warnings"][-1]
    json.dumps(result, allow_nan=False)


def test_a_score_column_called_model_is_no_generator():
    assert agree([{"model": n, "h": n} for n in range(4)], score="model")["generators"] == {}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"human": "word"}, "t.json, record 1: `word` is 'good', which is not a number"),
        ({"keep_prompts": True}, "Name their column with --prompt"),
        ({"by": "empty"}, "`empty` is empty in every row"),
        ({"plot": "a.png"}, "ending in .svg"),
        ({"seed": -1}, "0 or more"),
        ({"score": (), "human": None}, "name the columns"),
    ],
)
def test_bad_usage(options, words):
    with pytest.raises(InputError, match=words):
        agree([{"s": 1, "h": 1, "word": "good", "empty": None}], **options)


def hands(pairs, pattern="{}"):
    names = [pattern.format(f"hand_{state}") for state in ("visible", "distorted")]
    return [{"id": n} | dict(zip(names, pair, strict=True)) for n, pair in enumerate(pairs)]


GIVEN = [(True, True), (True, False), (True, True), (False, False), (None, None)]
TRUE = [(1, 1), ("yes", "1.0"), (0, None), ("No", 0), (1, 0)]


@pytest.mark.parametrize("names", [None, ("{}", "human_{}"), ("pred_{}", "{}"), ("{}", "{}_human")])
def test_body_parts_in_two_tables_or_in_one(names):
    if names:
        rows = [a | b for a, b in zip(hands(GIVEN, names[0]), hands(TRUE, names[1]), strict=True)]
        result = agree(rows, score=(), human=None)
    else:
        result = agree(hands(GIVEN), score=(), human=None, ratings=write("r.json", hands(TRUE)))
    keys = ("accuracy", "floor", "f1", "f1_floor", "n", "missing")
    found = {state: [round(own[k]) for k in keys] for state, own in result["parts"]["hand"].items()}
    assert found == {"visible": [75, 50, 80, 67, 4, 1], "distorted": [50, 50, 50, 67, 4, 1]}
    assert result["warnings"] == ["2 labels of parts have no prediction, and are left out."]


def test_parts_are_never_compared_with_themselves():
    assert agree([row | {"s": 1, "h": 1} for row in hands(TRUE)])["parts"] == {}


def test_distorted_implies_visible():
    result = agree(hands([(0, 1)]), score=(), human=None, ratings=write("r.json", hands([(1, 1)])))
    assert result["parts"]["hand"]["visible"]["accuracy"] == 100
    assert "t.json, record 1. They count as visible" in result["warnings"][0]


def test_a_probability_is_no_label():
    with pytest.raises(InputError, match=r"record 1: `hand_visible` is 0.7. Write 1 or 0"):
        agree(hands([(0.7, 0)]), score=(), human=None, ratings=write("r.json", hands([(1, 1)])))
