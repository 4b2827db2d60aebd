import csv
import json
import shutil
from pathlib import Path

import pytest

import provise
from provise.core.files import write_whole
from provise.core.yaml_files import read_yaml, yaml_text
from tests.support.packages import cli, counting_package
from tests.support.report_files import data_of, words_of
from tests.support.scored import scored_run


def drawn_run(out="run", model="control:oracle"):
    return provise.run(counting_package(), model, out=out, progress=False)


def test_a_moved_run_folder_is_all_that_is_needed_and_each_image_is_written_once():
    drawn_run(model="control:copy")
    shutil.move("run", "moved")
    shutil.rmtree("bench")
    done = cli("report", "moved", "--out", "out", "--json")
    data = data_of(Path(done.json["report"]))
    files = {result["drawing"] for result in data["results"]}
    files |= {sample["images"][0]["file"] for sample in data["samples"]}
    assert (len(data["results"]), len(files)) == (3, 1)
    assert Path("out/images", *files).is_file()


def test_the_exports_hold_the_summarys_figures():
    run = scored_run("run", {"counting": "+++-!", "=size": "+-"})
    provise.report(run, out="out")
    with Path("out/tables/tasks.csv").open(encoding="utf-8") as file:
        counting, size = csv.DictReader(file)
    expected = [75, *run.summary["tasks"]["counting"]["score_interval"]]
    assert [float(counting[key]) for key in ("score", "low", "high")] == pytest.approx(
        expected, 1e-5
    )
    assert (counting["error"], size["name"]) == ("1", "'=size")
    assert "Errors are left out" in counting["notes"]
    assert r"75.0\*" in Path("out/tables/tasks.md").read_text()
    assert "unknown" in Path("out/tables/costs.tex").read_text()


@pytest.mark.parametrize(
    ("outcomes", "findings"),
    [
        (
            ["!!"],
            ["There is no overall score", "no scored answers", "2 results of folder:a-replies"],
        ),
        (["+-", "-+"], ["share the highest score, 50.0", "score the same on their shared samples"]),
        (["+" * 12, "-" * 12], ["by 100.0 points, which is a clear", "no reason to doubt"]),
        (["+???"], ["not clearly above 25.0", "No answer could be read in 75% of the replies"]),
    ],
)
def test_the_opening_is_made_from_the_figures(outcomes, findings):
    runs = [scored_run(name, {"task": own}) for name, own in zip("ab", outcomes, strict=False)]
    opening = words_of(provise.report(*runs)).partition("Leaderboard")[0]
    assert [words for words in findings if words not in opening] == []


@pytest.mark.slow
def test_only_an_earlier_report_is_overwritten():
    drawn_run("first")
    drawn_run("second", "control:copy")
    for folder in ("first", "bench", "bench/data.jsonl"):
        done = cli("report", "first", "--out", folder)
        assert (done.status, "holds other files" in done.err) == (2, True)
    provise.report("first", "second", out="out", by="task")
    for mine in ("images/mine.jpg", "tables/leaderboard-mine.tex", "plots/mine.svg"):
        Path("out", mine).touch()
    page = provise.report(["second"], out="out")
    assert "control:oracle" not in page.read_text()
    left = {path.name for path in Path("out/images").iterdir()}
    assert {name for name in left if name not in page.read_text()} == {"mine.jpg"}
    files = [path.name for folder in ("tables", "plots") for path in Path("out", folder).iterdir()]
    assert {name for name in files if name not in page.read_text()} == {
        *("leaderboard-mine.tex", "mine.svg")
    }


def test_what_is_not_a_finished_run_is_refused_before_anything_is_written():
    drawn_run()
    Path("run/summary.json").write_text("{}")
    for run, message in (("bench", "not a run folder"), ("run", "damaged")):
        done = cli("report", run, "--out", "out")
        assert (done.status, message in done.err, Path("out").exists()) == (2, True, False)


def test_runs_on_different_data_never_share_a_leaderboard():
    first = scored_run("a", {"counting": "++"})
    second = scored_run("b", {"counting": "+"}, question="How many towers?")
    page = provise.report(first, second, out="out")
    assert "2 different sets of data" in page.read_text()
    assert "b-replies" not in Path("out/tables/leaderboard.md").read_text()
    assert "b-replies" in Path("out/tables/leaderboard-2.md").read_text()
    one, alone, other = data_of(page)["samples"]
    assert (one["id"], other["id"], "variant" in alone) == ("q0", "q0", False)
    assert one["variant"] != other["variant"]


def test_the_parsers_view_is_shown_and_a_missing_drawing_or_plug_in_is_survived():
    run = drawn_run()
    assert "markers: 3" in data_of(provise.report(run))["results"][0]["views"][0]["caption"]
    Path("run", run.results[0]["reply"]).unlink()
    file = Path("run/protocols/counting.yaml")
    file.write_text(file.read_text().replace("use: count_markers", "use: from_a_plug_in"))
    first, second, _ = data_of(provise.report(run))["results"]
    assert (first["drawing"], bool(second["drawing"]), "views" in second) == (None, True, False)


def test_a_protocols_certificate_and_untested_generation_are_shown():
    run = drawn_run()
    assert "provise certify counting" in provise.report(run).read_text()
    file, summary = Path("run/protocols/counting.yaml"), run.summary
    protocol = read_yaml(file)
    protocol["frozen"]["certificate"] = {"read_rate": 0.987, "read_rate_interval": [0.95, 0.99]}
    write_whole(file, yaml_text(protocol))
    summary["tasks"]["counting"]["generation"] = "generation untested"
    write_whole(Path("run/summary.json"), json.dumps(summary))
    page = provise.report(run).read_text()
    assert ("98.7%" in page, "95.0–99.0" in page) == (True, True)
    for table in ("leaderboard.csv", "tasks.md", "leaderboard.tex"):
        assert "generation untested" in Path("runs/report/tables", table).read_text()
