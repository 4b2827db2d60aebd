"""Who wins, the union, rescues and routing: in `compare` and in the report."""

from pathlib import Path

import pytest

import provise
from provise.stats.intervals import wilson
from tests.support.packages import cli, record, write_package
from tests.support.report_files import table
from tests.support.scored import scored_run

FIRST = {"counting": "+" * 16 + "-" * 4, "size": "+-" + "-" * 8}
SECOND = {"counting": "+" * 4 + "-" * 15 + "+", "size": "+" * 9 + "-"}


def test_two_runs_have_a_winner_a_union_rescues_and_a_routed_score():
    scored_run("a", FIRST), scored_run("b", SECOND)
    found = provise.compare("a", "b")
    counting, size, overall = *found["tasks"].values(), found["overall"]
    assert [own["winner"] for own in (counting, size, overall)] == ["a", "b", "b"]
    assert (counting["union"], size["union"], overall["union"]) == (85, 90, 87.5)
    assert counting["union_interval"] == pytest.approx([100 * end for end in wilson(17, 20)])
    assert (size["union_by_chance"], overall["union_by_chance"]) == (91, (85 + 91) / 2)
    assert (counting["a_rescues_b"], counting["b_rescues_a"], size["a_rescues_b"]) == (80, 25, 0)
    assert overall["b_rescues_a"] == pytest.approx(100 * 9 / 13)
    low, high = overall["routed_interval"]
    assert low < overall["routed"] == (80 + 90) / 2 < high
    assert "85.0 (" in cli("compare", "a", "b").out


def test_any_number_of_runs_are_taken_together_on_the_samples_that_all_answered():
    scored_run("a", FIRST), scored_run("b", SECOND)
    scored_run("c", {"counting": "-" * 16 + "++!!", "size": "+" * 9 + "-"})
    found = provise.compare("a", "b", "c")
    counting, size = found["tasks"].values()
    assert counting["scores"] == pytest.approx([100 * right / 18 for right in (16, 4, 2)])
    assert (counting["winner"], counting["union"], size["winner"]) == ("a", 100, None)
    assert found["overall"]["routed"] == pytest.approx((100 * 16 / 18 + 90) / 2)
    lines = [line.split()[:6] for line in cli("compare", "a", "b", "c").out.splitlines()]
    assert ["counting", "88.9", "22.2", "11.1", "1", "100.0"] in lines


def test_what_cannot_be_known_is_null():
    scored_run("a", {"counting": "++", "size": "!"})
    scored_run("b", {"counting": "+-", "size": "+"})
    found = provise.compare("a", "b")
    assert found["tasks"]["counting"]["b_rescues_a"] is None  # There was nothing to rescue.
    keys = ("winner", "union", "union_by_chance", "routed", "routed_interval")
    assert [found["overall"][key] for key in keys] == [None] * 5


@pytest.mark.slow
def test_the_report_sets_each_run_that_draws_against_each_that_writes():
    options = {"progress": False}
    records = [record(f"q{n}", input={"media": [f"assets/{n}.png"]}) for n in range(3)]
    provise.run(write_package("bench", records), "control:oracle", out="shown", **options)
    provise.report("shown", out="out")
    assert not Path("out/tables/showing.csv").exists()
    provise.run("bench", "control:chance", out="blank", **options)
    provise.run("bench", "control:copy", answer="text", out="told", name="Words", **options)
    provise.report("told", "blank", "shown", out="out")
    overall = next(row for row in table("showing") if row["figure"] == "overall")
    assert (overall["model_showing"], overall["model_telling"]) == (
        "control:oracle",
        "Words (control)",
    )
    assert [float(overall[key]) for key in ("showing_rescues", "routed", "telling")] == [
        100,
        100,
        0,
    ]
    text = Path("out/tables/together.md").read_text()
    assert ("| (showing) |" in text, "A control is not a model" in text) == (True, True)
    assert len(list(Path("out/tables").glob("showing-*.tex"))) == 1
    provise.run("bench", "control:chance", answer="text", out="guessed", **options)
    provise.report("guessed", "blank", "shown", out="out")
    assert table("showing")[0]["model_showing"] == "control:chance"  # One model, in both ways.
