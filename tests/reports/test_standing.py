"""Runs of the authors' protocols in the report: among the published rows, and read both ways."""

import csv
import html
import json
import re
import shutil
from pathlib import Path

import pytest

import provise
from provise.core.yaml_files import read_yaml, yaml_text
from provise.paper import published
from provise.paper.artifact import find_artifact, open_artifact
from tests.support.artifacts import (
    GREEN,
    JUDGED,
    disk,
    drawn_package,
    task,
    write_artifact,
)
from tests.support.report_files import data_of
from tests.support.servers import verdict

COUNT = task("instance_marker_count", metric="exact_count")
STARS = [disk(x, 200, GREEN, 16) for x in (100, 300, 500)]
MARKUP = "<b>How many?</b>"


def publish(monkeypatch, artifact, samples):
    """A table for a benchmark of a few samples, with the paper's rows."""
    tasks = open_artifact(find_artifact(artifact)).tasks
    sizes = {name: {"samples": samples, "rules": each.digest()} for name, each in tasks.items()}
    table = read_yaml(published.TABLE) | {"benchmark": "tiny", "tasks": sizes}
    Path("table.yaml").write_text(yaml_text(table))
    monkeypatch.setattr(published, "TABLE", Path("table.yaml"))


@pytest.fixture
def artifact(monkeypatch):
    """The first drawing is right. The second is untouched, which the authors' rule reads as 0."""
    drawn_package([({"answer": 3}, STARS), ({"answer": 2, "question": MARKUP}, [])], (320, 240))
    publish(monkeypatch, written := write_artifact({"counting": COUNT}), samples=2)
    return written


def run(artifact, model="folder:drawn", out="run", **options):
    return provise.run("bench", model, protocols=artifact, out=out, **options)


def page(*runs):
    return html.unescape(provise.report(*runs, out="report").read_text())


def table(name):
    (path,) = Path("report/tables").glob(f"{name}*.csv")
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_comparable_run_is_ranked_and_a_control_is_not(artifact):
    text = page(run(artifact), run(artifact, "control:oracle", "control"))
    assert "folder:drawn scores 50.00. Beside the 11 published generators, it ranks 2 of 12" in text
    assert "no record of the prompts that were sent" in text
    assert "partial credit" in text
    rows = table("published")
    ours = [(row["model"], row["rank"]) for row in rows if row["from"] == "this report"]
    assert (len(rows), rows[0]["rank"], ours) == (40, "", [("folder:drawn", "11")])


def other_prompt(artifact):
    Path("out/counting").mkdir(parents=True)
    rows = [{"id": f"q{n}", "prompt": "Count, and cheat."} for n in (0, 1)]
    Path("out/counting/results.json").write_text(json.dumps({"detailed_results": rows}))
    for n in (0, 1):
        shutil.copy(f"drawn/q{n}.png", f"out/counting/q{n}_generated.png")
    return run(artifact, "folder:out")


def other_limit(artifact):
    spec = read_yaml(run(artifact, out="first").path / "protocols/counting.yaml")
    del spec["frozen"]
    spec["parser"]["steps"][-1]["params"]["max_relative_area"] = 9
    Path("own").mkdir()
    Path("own/counting.yaml").write_text(yaml_text(spec))
    return provise.rescore("first", protocols="own", out="run")


def lost_drawing(artifact):
    Path("drawn/q1.png").unlink()
    return run(artifact)


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda _: run(None), "its scores are from other prompts"),
        (lambda a: run(a, reading="ours"), "it was read by our parsers"),
        (lambda a: run(a, limit=1), "its samples are not the paper's 2"),
        (
            lambda _: run(write_artifact({"counting": COUNT | {"prompt": "Count."}})),
            "its protocols are not those that the authors published",
        ),
        (other_limit, "its protocols are not those that the authors published"),
        (other_prompt, "its drawings were made for other prompts"),
        (lost_drawing, "1 of its 2 results have no score"),
    ],
)
@pytest.mark.slow
def test_a_run_that_was_made_otherwise_is_not_ranked(artifact, make, why):
    assert f"is not comparable: {why}" in page(make(artifact))
    assert [row["overall"] for row in table("published")] == ["87.79", "81.74", "54.49"]


def test_the_judge_is_named_among_the_differences(server, monkeypatch):
    drawn_package([({"task": "fits", "answer": True}, STARS)], (320, 240))
    artifact = write_artifact({"fits": task(JUDGED, parse_prompt="Look.")})
    publish(monkeypatch, artifact, samples=1)
    server.script = [verdict(True)]
    text = page(run(artifact, judge="openai:vlm"))
    assert "The judge of fits was openai:vlm, instructed in our wording" in text


def test_two_readings_of_one_drawing_are_shown_where_they_differ(artifact):
    paper = run(artifact)
    ours = provise.rescore(paper, reading="ours", out="ours")
    source = provise.report(paper, ours, out="report").read_text()
    (row,) = table("readings")
    assert (row["id"], row["paper_read"], row["ours_outcome"]) == ("q1", "0", "no_answer")
    (only,) = re.findall(r'disagree on <a href="[^"]*only=(\w+)">1</a> of 2 drawings', source)
    data = data_of(Path("report/index.html"))
    (shown,) = (data["results"][number] for number in data["subsets"][only]["results"])
    assert (data["samples"][shown["sample"]]["id"], shown["read"]["words"]) == ("q1", "0")


def test_drawings_that_were_made_twice_are_not_taken_for_two_readings(artifact):
    paper = run(artifact)
    drawn_package([({"answer": 3}, []), ({"answer": 2, "question": MARKUP}, STARS)], (320, 240))
    assert "Two readings" not in page(paper, run(artifact, out="ours", reading="ours"))


@pytest.mark.parametrize(("name", "shown"), [("SpatialGen_Bench", True), ("tiny", False)])
def test_published_figures_are_shown_for_their_benchmark_only(name, shown):
    drawn_package([({"answer": 3, "benchmark": name}, STARS)], (320, 240))
    Path("bench/benchmark.yaml").write_text(f"benchmark: {name}\n")
    text = page(run(None))
    assert ("87.79" in text, "from other prompts" in text) == (shown, shown)


def test_the_published_figures_and_rules_are_the_papers(shared):
    ours = published.published_for("SpatialGen-Bench")
    with (shared / "data/leaderboard.csv").open() as file:
        theirs = [tuple(float(row[c]) for c in ours.columns) for row in csv.DictReader(file)]
    assert [scores for *_, scores in ours.rows] == sorted(theirs, reverse=True)
    folder = shared / "data/authors/configs/protocols/spatialgen_bench"
    tasks = open_artifact(find_artifact(folder)).tasks
    assert {n: t.rules for n, t in ours.tasks.items()} == {n: t.digest() for n, t in tasks.items()}
    assert sum(each.samples for each in ours.tasks.values()) == 470
