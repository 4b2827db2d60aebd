from pathlib import Path

import pytest

import provise
from provise import InputError


def agree(*lines, header="judge,human", **options):
    Path("t.csv").write_text("\n".join([header, *lines]) + "\n")
    return provise.agree("genspace", "t.csv", **{"score": "judge", "human": "human"} | options)


def test_only_the_ends_of_the_scale_are_incorrect_and_correct():
    result = agree(
        *("0,Incorrect", "0.01,partially_correct", "99.9,PARTIALLY  correct", "100,correct."),
        *("Partially-Correct,40", "Correct,0", "99,100", "PartiallyCorrect,Partial"),
    )
    assert (result["agreement"], result["floor"], result["n"]) == (75, 50, 8)
    assert result["agreement_interval"] == pytest.approx([40.93, 92.85], abs=0.01)
    assert result["kappa"] == pytest.approx((48 - 26) / (64 - 26))
    assert result["confusion"]["incorrect"] == {
        "incorrect": 1,
        "partially_correct": 0,
        "correct": 1,
    }
    assert result["warnings"] == []


def test_missing_scores_are_counted_and_the_figure_is_given_both_ways():
    result = agree("100,Correct", "0,Correct", ",Correct", "NA,Incorrect", "100,")
    assert (result["agreement"], result["agreement_of_all"]) == (50, 25)
    assert (result["rows"], result["n"], result["missing"], result["unrated"]) == (5, 2, 2, 1)
    assert "1 of 5 rows have no `human`" in result["warnings"][0]
    assert "no score for 2 of 4" in result["warnings"][1]


def test_a_scorer_that_scored_nothing_has_no_agreement():
    result = agree(",Correct", ",Incorrect")
    assert (result["agreement"], result["kappa"], result["agreement_of_all"]) == (None, None, 0)


def test_scorers_stand_side_by_side_in_each_sub_domain():
    lines = ("Size,100,0,Correct", "size,0,0,Incorrect", "Size,0,0,50", "Pose,0,50,50", ",0,0,0")
    result = agree(*lines, header="Sub-Domain,judge,rules,human", score=["judge", "rules"])
    found = {
        scorer: {name: round(own["agreement"]) for name, own in figures["sub_domains"].items()}
        for scorer, figures in result["scorers"].items()
    }
    assert found == {
        "judge": {"(none)": 100, "Pose": 0, "Size": 67},
        "rules": {"(none)": 100, "Pose": 100, "Size": 33},
    }
    assert result["sub_domains"] == result["scorers"]["judge"]["sub_domains"]
    assert list(agree("a,0,0", header="kind,judge,human", by="kind")["sub_domains"]) == ["a"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (("1,Correct", "0.5,0", "0,0"), "`judge` is never above 1, so it seems to be on a 0–1"),
        (("100,2", "0,0"), "`human` is never above 2"),
    ],
)
def test_a_column_on_another_scale_is_refused(lines, words):
    with pytest.raises(provise.InputError, match=words):
        agree(*lines)


@pytest.mark.parametrize("line", ["100.5,0", "-1,0", "0,Right", "true,0", "inf,0"])
def test_a_bad_score_or_label_names_its_row(line):
    with pytest.raises(InputError, match=r"t.csv, line 3: `\w+` is '.*'. Write a score from 0 to"):
        agree("0,0", line)


@pytest.mark.parametrize(
    ("lines", "options", "words"),
    [
        (["0,0"], {"score": "juge"}, "t.csv: unknown column 'juge'. Did you mean 'judge'"),
        (["0,0"], {"by": "task"}, "unknown column 'task'"),
        (["0,0"], {"human": None}, "--score and --human. t.csv has: judge, human"),
        (["0,0"], {"plot": "a.svg"}, "--plot is only for aghi-qa"),
        (["0,NA"], {}, "`human` is empty"),
        ([], {}, "has no rows"),
        (["a,0,0", "Mean,0,0"], {"header": "id,judge,human"}, "line 3: 'Mean' is a summary"),
    ],
)
def test_bad_usage(lines, options, words):
    with pytest.raises(InputError, match=words):
        agree(*lines, **options)


def test_a_full_stop_or_full_width_letters_make_no_new_group():
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "pose")
    lines = [f"{name},100,100" for name in ("pose", "pose", "Pose.", wide)]
    groups = agree(*lines, header="sub_domain,judge,human")["sub_domains"]
    assert {name: own["n"] for name, own in groups.items()} == {"pose": 4}
