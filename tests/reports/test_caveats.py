"""What stands beside a score: its audit, its shares and its prompt's check."""

import json
from pathlib import Path

import provise
from tests.support.packages import counting_package, lettered, record, write_package
from tests.support.report_files import data_of, table, words_of
from tests.support.reviewing import write_labels
from tests.support.scored import scored_run


def test_an_audit_stands_beside_the_parsers_score_and_a_models_labels_are_marked():
    run, other = scored_run("run", {"task": "+?+-"}), scored_run("other", {"task": "+++-"})
    labels = [{"id": f"q{n}", "drawn": n + 1, "reviewer": "ada"} for n in range(2)]
    labels += [{"id": "q2", "drawn": 3, "model_labelled": True}]
    labels += [{"id": "q3", "drawn": None, "picked": True, "model_labelled": True}]
    found = provise.audit(run, labels=write_labels("vlm.jsonl", labels))
    page = provise.report(run, other, out="out")
    _, overall = table("audit")
    assert (float(overall["score"]), overall["labels"]) == (50, "1 of 3 model-labelled")
    assert float(overall["corrected"]) == round(found["corrected_overall"], 4) > 80
    assert [row["score"] for row in table("leaderboard")] == ["75.0", "50.0"]
    assert "corrected to 83.3" in words_of(page)
    marked = [label for result in data_of(page)["results"] for label in result.get("labels", ())]
    assert [(m["kind"], m["reviewer"], m["model_labelled"], m["picked"]) for m in marked] == [
        ("missed", "ada", False, False),
        ("invented", "model:vlm", True, True),
    ]


def test_an_audit_of_other_results_is_left_out(caplog):
    run = scored_run("run", {"task": "+?!"})
    provise.audit(run, labels=write_labels("ada.jsonl", [{"id": "q1", "drawn": 2}]))
    Path("ada.jsonl").unlink()
    Path("run-replies/q2.txt").write_text("Answer: 2")
    provise.run("bench", "folder:run-replies", answer="text", out="run", progress=False)
    assert "corrected to" not in words_of(provise.report(run, out="out"))
    assert "Run `provise audit` again" in caplog.text


def test_the_drawn_and_registered_shares_are_in_the_tables_with_every_protocol_of_a_route():
    choices = [("two", "four")] * 3 + [("a cup", "a hat")]
    write_package(
        "bench",
        [
            record(
                f"q{n}", task="mixed", question="How many cups?", answer="B", choices=lettered(*own)
            )
            for n, own in enumerate(choices)
        ],
    )
    routes = {"mixed": ["counting", "choice_slots"]}
    run = provise.run("bench", "control:oracle", out="run", routes=routes, progress=False)
    page = provise.report(run, out="out").read_text()
    for name in ("leaderboard", "tasks"):
        row = table(name)[0]
        shares = float(row["state_share"]), float(row["registered_share"])
        assert shares == (75, run.summary["registered_share"])
    assert "| 75.0 | 100.0 |" in Path("out/tables/leaderboard.md").read_text()
    assert r"& 75 \\" in Path("out/tables/tasks.tex").read_text()
    assert ("(3 of 4 samples)" in page, "(1 of 4 samples)" in page) == (True, True)


def test_a_frozen_protocol_whose_prompt_is_unchecked_marks_its_scores():
    run = provise.run(counting_package(), "control:oracle", out="run", progress=False)
    summary, file = run.summary, Path("run/summary.json")
    for check, frozen in (("unchecked", True), ("followed", True), ("unchecked", False)):
        summary["tasks"]["counting"] |= {"prompt_check": check, "frozen": frozen}
        file.write_text(json.dumps(summary))
        provise.report(run, out="out")
        assert table("leaderboard")[0]["prompt_check"] == check
        explained = r"\dag{} The frozen prompt was not checked against its parser (counting)."
        marked = explained in Path("out/tables/leaderboard.tex").read_text()
        assert marked == (frozen and check == "unchecked")
