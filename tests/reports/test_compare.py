import csv
from pathlib import Path

import pytest
from scipy.stats import binomtest

import provise
from tests.support.packages import cli, counting_package, record, write_package
from tests.support.scored import scored_run


def test_samples_are_paired_and_errors_left_out():
    scored_run("a", {"counting": "++++++++-?+!", "size": "++--"})
    scored_run("b", {"counting": "-------++-!+", "size": "+-+-"})
    done = cli("compare", "a", "b", "--json")
    counting, overall = done.json["tasks"]["counting"], done.json["overall"]
    assert (counting["difference"], counting["pairs"], counting["left_out"]) == (60, 10, 2)
    assert (counting["test"], counting["p_value"]) == ("mcnemar", binomtest(7, 8).pvalue)
    assert counting["p_value_holm"] == 2 * counting["p_value"]
    assert (counting["only_a_right"], counting["only_b_right"], counting["together"]) == (7, 1, 90)
    assert (overall["difference"], overall["test"]) == (30, "permutation")
    assert overall["interval"][0] < 30 < overall["interval"][1]
    assert "an error on either side: 2" in done.err
    reverse = provise.compare("b", "a")["overall"]
    assert reverse["interval"] == pytest.approx([-end for end in overall["interval"][::-1]])
    assert "10 (2 left out)" in cli("compare", "a", "b").out


def test_repeats_do_not_shrink_the_p_value():
    scored_run("a", {"counting": "++++++"}, repeats=4)
    scored_run("b", {"counting": "----++"})
    assert provise.compare("a", "b")["overall"]["p_value"] == 0.125


def test_a_task_with_no_pair_has_no_difference():
    scored_run("a", {"counting": "+", "size": "!"})
    scored_run("b", {"counting": "-", "size": "+"})
    comparison = provise.compare("a", "b")
    assert comparison["tasks"]["counting"]["difference"] == 100
    assert comparison["tasks"]["size"]["p_value_holm"] is comparison["overall"]["p_value"] is None
    assert cli("compare", "a", "b").status == 0


def test_runs_on_different_data_are_refused():
    scored_run("a", {"counting": "++"})
    scored_run("b", {"counting": "++"}, question="How many towers?")
    done = cli("compare", "a", "b")
    assert (done.status, "different data" in done.err) == (2, True)


def test_different_protocols_are_warned_of_and_text_shows_who_is_right_where():
    def run(out, model="control:oracle", **options):
        provise.run("bench", model, out=out, progress=False, **options)

    counting_package(size=2)
    run("stars")
    run("hidden", routes={"counting": "counting_hidden"})
    run("words", "control:copy", answer="text")
    assert provise.compare("stars", "stars")["warnings"] == []
    assert "different protocols or judges for counting" in cli("compare", "stars", "hidden").err
    out = cli("compare", "stars", "words").out
    assert "a control, not a model" in out
    assert ["overall", "0", "2", "0", "0", "100.0"] in [line.split() for line in out.splitlines()]


def test_more_runs_are_compared_in_every_pair_with_holms_correction():
    for out, signs in (("a", "++++++++"), ("b", "--------"), ("c", "++-----!")):
        scored_run(out, {"counting": signs})
    done = cli("compare", "a", "b", "c", "--json")
    assert done.json == provise.compare("a", "b", "c")
    assert [run["run"] for run in done.json["runs"]] == ["a", "b", "c"]
    adjusted = [pair["overall"].pop("p_value_holm") for pair in done.json["pairs"]]
    assert adjusted == [3 * 2 / 2**8, 2 * 2 / 2**5, 2 / 2**2]
    assert done.json["pairs"] == [provise.compare(a=a, b=b) for a, b in ("ab", "ac", "bc")]
    assert "b and c: Samples left out" in done.err
    lines = [line.split()[:5] for line in cli("compare", "a", "b", "c").out.splitlines()]
    assert ["2,", "3", "0.0", "28.6", "-28.6"] in lines
    scored_run("d", {"counting": "+"})
    assert "different data" in cli("compare", "a", "b", "d").err


def test_two_runs_give_the_keys_that_they_always_gave():
    scored_run("a", {"counting": "+-"})
    found = provise.compare("a", "a")
    assert list(found) == [
        "format",
        "benchmark",
        "a",
        "b",
        "overall",
        "levels",
        "tasks",
        "warnings",
    ]
    assert list(found["a"]) == ["run", "model", "answer", "control", "complete", "notes"]
    assert "p_value_holm" not in found["overall"]


def test_the_report_has_the_comparison_as_a_table():
    for out, signs in (("a", "++++++++"), ("b", "--------"), ("c", "++------")):
        scored_run(out, {"counting": signs})
    provise.report("b", "a", out="two")
    assert "| counting | 100.0 | 0.0 | +100.0 |" in Path("two/tables/compare.md").read_text()
    provise.report("a", "b", "c", out="three")
    with Path("three/tables/compare.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["figure"] == "overall"]
    pairs = [pair["overall"] for pair in provise.compare("a", "c", "b")["pairs"]]
    for key in ("difference", "p_value", "p_value_holm"):
        assert [float(row[key]) for row in rows] == [pair[key] for pair in pairs]
    assert (rows[2]["model_a"], rows[2]["model_b"]) == ("folder:c-replies", "folder:b-replies")


def test_an_official_figure_that_weighs_an_unscored_task_has_no_difference():
    unscored = record("q1", task="open", evaluation={"metric": "unverified"})
    write_package("bench", [record("q0"), unscored], "official: {name: pooled}\n")
    options = {"routes": {"open": "counting"}, "progress": False}
    drawn = provise.run("bench", "control:oracle", **options)
    told = provise.run("bench", "control:copy", answer="text", progress=False)
    found = provise.compare(drawn, told)
    assert (found["overall"]["difference"], found["official"]["difference"]) == (100, None)
    assert (found["official"]["union"], found["official"]["pairs"]) == (None, 1)
    assert provise.report(drawn, told, out="report").is_file()
