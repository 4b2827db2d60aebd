"""Display names, scores by a field, marks, and the plots' files."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import provise
from provise.core.samples import Target
from provise.reports.metric_notes import metric_notes
from provise.reports.svg_plots import wrapped
from tests.support.packages import cli, counting_package
from tests.support.report_files import table
from tests.support.scored import benchmark_of, scored_run

SVG = "{http://www.w3.org/2000/svg}"


def texts(name):
    return [text.text for text in ElementTree.parse(f"out/plots/{name}.svg").iter(f"{SVG}text")]


def run_with(metadata, outcomes):
    """As `scored_run`, with each sample's own metadata."""
    scored_run("first", outcomes)
    records = benchmark_of({task: len(signs) for task, signs in outcomes.items()})
    lines = (r | {"metadata": own} for r, own in zip(records, metadata, strict=True))
    Path("bench/data.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return provise.run("bench", "folder:first-replies", answer="text", out="run", progress=False)


@pytest.mark.slow
def test_a_name_is_shown_everywhere_and_changes_nothing_else(server):
    asked = "run", counting_package(), "--model", "openai:gpt-image-2", "--json"
    plain = cli(*asked).json
    named = cli(*asked, "--name", " Our\nmodel ").json
    assert (named, len(server.calls)) == (plain | {"name": "Our model"}, 3)
    assert cli(*asked).json["name"] == "Our model"
    again = provise.rescore(named["run"], out="again", progress=False)
    assert provise.compare(again, again)["a"]["name"] == "Our model"
    provise.report(named["run"], out="out")
    assert (table("leaderboard")[0]["model"], texts("overall")[0]) == ("Our model",) * 2
    cli(*asked, "--name", "Another")
    assert provise.rescore(named["run"], out="again", progress=False).summary["name"] == "Another"


def test_a_name_survives_a_merge_and_never_hides_a_control():
    options = {"model": "control:copy", "progress": False}
    provise.run(counting_package(), out="a", shard="1/2", **options)
    provise.run("bench", out="b", shard="2/2", name="Best", **options)
    provise.report(provise.merge("a", "b", out="whole"), out="out")
    assert (texts("overall")[0], table("leaderboard")[0]["kind"]) == ("Best (control)", "control")


@pytest.mark.parametrize("name", [" ", "x" * 121, "\x1b[2J"])
def test_a_name_that_cannot_be_shown_is_refused(name):
    done = cli("run", counting_package(), "--model", "control:copy", "--out", "r", "--name", name)
    assert (done.status, "--name" in done.err, Path("r").exists()) == (2, True, False)


def test_scores_by_a_field_count_each_task_once_and_no_metadata_is_asked():
    sizes = [10, 10, 10, 2, 2.0, None, 10, 2]
    metadata = [{"scene": {"size": size}, "tags": ["all", f"t{size}"]} for size in sizes]
    run = run_with(metadata, {"counting": "++-+!?", "size": "--"})
    assert (
        cli("report", "run", "--out", "out", "--by", "metadata.scene.size", "--by", "tags").status
        == 0
    )
    (name,) = (path.stem for path in Path("out/tables").glob("by-scene*.csv"))
    two, ten, rest = table(name)
    assert [row["name"] for row in (two, ten, rest)] == ["2", "10", "(not given)"]
    assert [float(row["score"]) for row in (two, ten, rest)] == pytest.approx(
        [50, 100 / 3, 0], 1e-4
    )
    assert (two["error"], rest["no_answer"], "Errors" in two["notes"]) == ("1", "1", True)
    assert "Errors" not in ten["notes"]
    every, overall = table("by-tags")[0], table("leaderboard")[0]
    assert every | {"figure": "overall", "name": "overall"} == overall
    assert "scene.size: 10" in texts(name)
    assert [r["prompt"] for r in run.results] == [
        r["prompt"] for r in provise.Run(Path("first")).results
    ]


def test_a_field_that_is_unknown_or_has_too_many_values_is_refused_before_anything_is_written():
    run_with([{"serial": number} for number in range(61)], {"counting": "+" * 61})
    for field, message in (("serials", "Did you mean 'serial'"), ("serial", "61 values")):
        done = cli("report", "run", "--out", "out", "--by", field)
        assert (done.status, message in done.err, Path("out").exists()) == (2, True, False)


def test_runs_of_the_first_release_are_scored_by_a_field():
    shutil.copytree(Path(__file__).parents[1] / "stored/v1", "old")
    provise.report("old/drawn", "old/told", out="out", by="task")
    scores = [{(r["model"], r["name"]): r["score"] for r in table(n)} for n in ("by-task", "tasks")]
    assert (scores[0], len(scores[0])) == (scores[1], 4)


def test_overall_and_level_scores_near_their_floor_are_marked():
    low, high = scored_run("a", {"counting": "+-------"}), scored_run("b", {"counting": "+" * 8})
    provise.report(low, high, out="out")
    marked = [(r["figure"], "floor" in r["notes"]) for r in table("leaderboard")]
    assert marked == [("overall", False), ("level", False), ("overall", True), ("level", True)]
    assert {"100.0", "12.5≈"} <= set(texts("overall"))


def test_each_plot_is_an_svg_to_scale_and_a_pdf_with_its_fonts():
    run = scored_run("run", {"counting": "+++-", "<b>&\x07": "+?"})
    provise.report(run, out="out")
    assert {path.name for path in Path("out/plots").iterdir()} == {
        f"{name}.{end}"
        for name in ("overall", "outcomes", "levels", "tasks")
        for end in ("svg", "pdf")
    }
    assert "<b>&" in texts("tasks")
    for path in Path("out/plots").glob("*.pdf"):
        assert (path.read_bytes()[:5], b"/FontFile" in path.read_bytes()) == (b"%PDF-", True)
    svg = Path("out/plots/overall.svg").read_text()
    zero, *_, hundred = map(float, re.findall(r'd="M([\d.]+),0v', svg))
    low, high, score = re.search(r'M([\d.]+),[\d.]+H([\d.]+)".*\s*.*translate\((\S+)', svg).groups()
    drawn = [100 * (float(x) - zero) / (hundred - zero) for x in (score, low, high)]
    assert drawn == pytest.approx([run.overall, *run.summary["overall_interval"]], abs=0.1)


@given(st.text(max_size=150))
def test_a_label_in_a_plot_is_wrapped_and_never_cut(text):
    kept = "".join(letter for letter in text if letter.isprintable() and letter != " ")
    assert "".join(wrapped(text, 140)).replace(" ", "") == kept


def test_a_metric_is_explained_with_the_limits_of_its_samples():
    def note(metric, *settings):
        return metric_notes(Target(answer=None, metric=metric, settings=s) for s in settings)[
            metric
        ]

    assert note("mask_iou", {}).endswith("correct from threshold. Here threshold is 0.5.")
    assert "threshold is 0.5 or 0.7, by sample" in note("mask_iou", {}, {"tolerance": 0.7})
    assert "0.1 to 0.9, by sample" in note(
        "bbox_iou", *({"threshold": n / 10} for n in range(1, 10))
    )
    assert "e is the error; tolerance is 15" in note("angle_error", {})
    assert "not installed" in note("absent", {})
