import csv
from pathlib import Path

import pytest
from PIL import Image
from scipy.stats import binomtest

import provise
from provise.benchmarks.package import LEVEL_OF_TASK, read_package
from provise.core.samples import Official
from provise.stats.grouped import GroupedScores, equally
from tests.drawings.pictures import other_detail
from tests.support.packages import cli, counting_package, scene
from tests.support.scored import benchmark_of, scored_run
from tests.support.servers import with_stars


def wilson(hits, trials):
    return pytest.approx(
        [100 * end for end in binomtest(hits, trials).proportion_ci(0.95, "wilson")]
    )


def test_the_published_level_and_overall_columns_are_recomputed(shared):
    with (shared / "data/leaderboard.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 39
    members = {level: [] for level in LEVEL_OF_TASK.values()} | {"overall": list(LEVEL_OF_TASK)}
    for task, level in LEVEL_OF_TASK.items():
        members[level].append(task)
    assert len(members) == 5
    for row in rows:
        scores = GroupedScores({task: [(task, float(row[task]) / 100)] for task in LEVEL_OF_TASK})
        ours = {name: 100 * scores.mean(equally(tasks)) for name, tasks in members.items()}
        # The table is rounded to two places.
        assert ours == pytest.approx({name: float(row[name]) for name in ours}, abs=0.0051)


def test_every_figure_has_its_interval_and_wrong_answers_their_sources():
    summary = scored_run("run", {"counting": "+++++--?!", "size": "+-"}).summary
    counting = summary["tasks"]["counting"]
    assert (counting["score"], counting["interval_method"]) == (62.5, "wilson")
    assert counting["score_interval"] == wilson(5, 8)
    assert summary["wrong_shares"] == {"incorrect": 75, "no_answer": 25, "refused": 0}
    assert (summary["wrong"], summary["error"]) == (4, 1)
    low, high = summary["overall_interval"]
    assert low < summary["overall"] == 56.25 < high
    assert summary["levels"]["perception"]["score_interval"] == [low, high]


def test_a_task_without_a_score_leaves_no_mean():
    summary = scored_run("run", {"counting": "++", "grounding": "!"}).summary
    assert (summary["overall"], summary["overall_interval"]) == (None, None)
    assert [level["score"] for level in summary["levels"].values()] == [100, None]


def test_repeating_the_same_answers_buys_no_certainty():
    task = scored_run("run", {"counting": "+++++---"}, repeats=3).summary["tasks"]["counting"]
    assert (task["results"], task["interval_method"]) == (24, "korn-graubard")
    assert task["score_interval"] == wilson(5, 8)


def test_questions_about_one_image_count_as_one():
    task = scored_run("run", {"counting": "+" * 12}, images=3).summary["tasks"]["counting"]
    assert task["score_interval"] == wilson(3, 3)


def test_a_score_near_its_floor_is_flagged():
    tasks = scored_run("run", {"counting": "+" * 12, "size": "+++" + "-" * 9}).summary["tasks"]
    assert [task["floor"] for task in tasks.values()] == [25, 25]
    assert [task["near_floor"] for task in tasks.values()] == [False, True]
    out = cli("run", "bench", "--model", "folder:run-replies", "--answer", "text").out
    assert "25.0≈" in out
    assert "100.0≈" not in out


def test_the_official_figure_is_shown_and_survives_rescoring(monkeypatch):
    official = Official(name="by question", weights={"counting": 0.75, "size": 0.25})
    benchmark_of({"counting": 3, "size": 1})
    weighted = read_package(Path("bench")).model_copy(update={"official": official})
    monkeypatch.setattr("provise.benchmarks.sources.read_package", lambda *_, **__: weighted)
    run = scored_run("run", {"counting": "+++", "size": "-"})
    for summary in (run.summary, provise.rescore(run, out="again", progress=False).summary):
        assert (summary["overall"], summary["official"]) == (50, 75)
        assert summary["official_interval"][0] < 75 < summary["official_interval"][1]
        assert summary["official_name"] == "by question"
    assert "official: by question" in cli("rescore", "run", "--out", "third").out
    assert "official: by question" in provise.report(run).read_text()
    assert provise.compare(run, "again")["official"]["a"] == 75


def test_the_share_of_registered_drawings_is_given():
    bench, drawn = counting_package(size=4), Path("drawn")
    drawn.mkdir()
    loose = other_detail(scene())
    for name, image in enumerate((scene(), scene(), scene(), loose)):
        Image.fromarray(with_stars(image)).save(drawn / f"q{name}.png")
    shown = cli("run", bench, "--model", "folder:drawn", "--out", "run")
    run = provise.Run(Path("run"))
    assert [result["registered"] for result in run.results] == [True, True, True, False]
    assert (run.overall, run.summary["registered_share"]) == (100, 75)
    assert run.summary["tasks"]["counting"]["registered_share"] == 75
    assert "75.0% of the drawings could be aligned" in shown.out
    provise.report("run", out="report")
    heading, _, line, *_ = Path("report/tables/leaderboard.md").read_text().splitlines()
    assert (heading.endswith("| registered (%) |"), line.endswith("| 75.0 |")) == (True, True)
    assert provise.run(bench, "control:oracle", answer="text").summary["registered_share"] is None
