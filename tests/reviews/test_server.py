"""What the server tells, whom it answers, and what it samples."""

import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import provise
from provise.reviews.reviewed_run import ReviewedRun
from tests.support.packages import cli
from tests.support.reviewing import ask, drawn_run, package_of, saved, serving
from tests.support.scored import scored_run


@pytest.fixture
def run():
    return scored_run("run", {"task": "+-?"})


def label_all(server):
    """The cards, as they came."""
    cards, state = [], ask(server.url, "state").json
    while card := state["card"]:
        cards.append(card)
        state = ask(server.url, f"cards/{card['number']}", {"drawn": None}).json
    return cards


def test_only_its_own_page_is_answered(run):
    with serving(run) as server:
        home, label = urlsplit(server.url), {"drawn": 1}
        assert home.hostname == "127.0.0.1"
        strangers = [
            ask(server.url, "/"),
            ask(server.url, "/state"),
            ask(server.url, f"{home.path[:-2]}/state"),
            ask(server.url, "/cards/0", label),
            ask(server.url, "state", Host=f"elsewhere.invalid:{home.port}"),
            ask(server.url, "state", Origin="http://elsewhere.invalid"),
            ask(server.url, "cards/0", label, Origin="http://127.0.0.1"),
            ask(server.url, "cards/0", label, Origin="null"),
            ask(server.url, "finish", {}, Origin=None),
        ]
        assert {reply.status for reply in strangers} == {403}
        own = ask(server.url, "state", Host=f"localhost:{home.port}")
        assert own.json["labelled"] == 0
        assert "frame-ancestors 'none'" in own.headers["Content-Security-Policy"]


def test_it_serves_no_other_file(run):
    routes = ("run.json", "../cards.py", "cards/0/../../run.json", "cards/3/input-0", "undo")
    with serving(run) as server:
        assert ask(server.url, "cards/0/input-0").status == 200
        assert {ask(server.url, route).status for route in routes} == {404}


def test_a_bad_entry_is_refused_and_saves_nothing(run):
    entries = (b"{", b"[" * 9000, [], {"drawn": -1}, {"drawn": [1]}, {"overlay": "accept"})
    with serving(run) as server:
        assert {ask(server.url, "cards/0", entry).status for entry in entries} == {400}
        assert b"out of date" in ask(server.url, "cards/1", {"drawn": 1}).body
        assert ask(server.url, "cards/0", b"", **{"Content-Length": "2000000"}).status == 413
    assert server.ended["labelled"] == 0


def test_the_page_learns_no_model_no_truth_and_no_reading(tmp_path):
    def all_that_is_sent(run):
        sent = []
        with serving(run) as server:
            for number in range(server.total):
                routes = ("", "state", f"cards/{number}/drawing", f"cards/{number}/input-0")
                sent += [ask(server.url, route).body for route in routes]
                sent.append(ask(server.url, f"cards/{number}", {"drawn": None}).body)
        (run.path / "labels/ada.jsonl").unlink()
        return [re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+", b"the time of a label", own) for own in sent]

    run = drawn_run(tmp_path, ["choice", "count", "points"])
    before = all_that_is_sent(run)
    assert not any(b"secret" in body for body in before)
    changes = {
        "samples.jsonl": [('"label":"B"}', '"label":"A"}'), ('"value":3', '"value":4')],
        "results.jsonl": [('"correct"', '"incorrect"'), ('"prediction":3', '"prediction":5')],
    }
    summary = run.summary
    for task in summary["tasks"].values():
        task["correct"], task["incorrect"] = task["incorrect"], task["correct"]
    (run.path / "summary.json").write_text(json.dumps(summary))
    for name, pairs in changes.items():
        for old, new in pairs:
            text = (run.path / name).read_text()
            assert old in text
            (run.path / name).write_text(text.replace(old, new))
    assert all_that_is_sent(run) == before


def test_the_sample_is_spread_over_tasks_and_takes_in_unread_replies():
    run = scored_run("run", {"large": "+?" * 20, "middle": "+-!" * 5, "small": "?+"})
    order = [drawing.result for drawing in ReviewedRun(run.path).in_random_order()]
    assert Counter(result.task for result in order[:14]) == {"large": 6, "middle": 6, "small": 2}
    assert Counter(result.outcome for result in order).keys() == {
        "correct",
        "incorrect",
        "no_answer",
    }
    assert len(order) == 52
    with serving(run, sample=5) as server:
        label_all(server)
    with serving(run, sample=8) as server:
        assert (server.labelled, len(label_all(server))) == (5, 3)
    assert list(saved("run/labels/ada.jsonl")) == [result.id for result in order[:8]]
    with serving(run, as_="grace") as server:
        assert (server.labelled, server.total) == (0, 50)


def test_several_runs_are_mixed_and_each_keeps_its_own_labels():
    runs = [scored_run(name, {"task": sign * 12}) for name, sign in (("a", "-"), ("b", "?"))]
    with serving(*runs, sample=10) as server:
        firsts = [card["text"] for card in label_all(server)[::2]]
        ask(server.url, "undo", {})
    assert len(set(firsts)) == 2
    assert sorted(provise.audit(run)["n"] for run in runs) == [9, 10]


def test_a_pick_is_kept_apart_from_the_sample(run):
    with serving(run, pick="q2") as server:
        ask(server.url, "cards/0", {"drawn": 3})
    with serving(run) as server:
        assert len(label_all(server)) == 3
    found = provise.audit(run)
    assert (found["n"], found["corrected_overall"]) == (3, 0)
    assert [(each["id"], each["label_outcome"]) for each in found["picked"]] == [("q2", "correct")]


def test_a_name_is_only_a_name(run):
    with serving(run, as_="../model:x") as first, serving(run, as_="model:x") as second:
        label_all(first)
        label_all(second)
        assert "another review is writing" in cli("review", "run", "--as", "model:x").err
    assert len(list(Path("run/labels").glob("*.jsonl"))) == 2
    marked = {name: own["model_labelled"] for name, own in provise.audit(run)["reviewers"].items()}
    assert marked == {"../model:x": False, "model:x": True}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bench"], "not a run folder"),
        (["run", "--sample", "0"], "at least 1"),
        (["run", "--pick", "q9"], "unknown id 'q9'"),
        (["run", "--out", "x"], "for --answer"),
        (["run", "--port", "70000"], "cannot be used"),
        (["run", "--as", " "], "needs a name"),
        (["bench", "--answer", "--sample", "5"], "--limit"),
        (["bench", "--answer", "--out", "run"], "another model"),
    ],
)
def test_bad_usage_is_explained(run, arguments, message):
    refused = cli("review", *arguments)
    assert refused.status == 2
    assert message in refused.err


def test_an_answer_that_is_undone_leaves_the_run_incomplete():
    with serving(package_of("bench", ["count"]), answer=True, out="person") as server:
        assert "prompt" not in label_all(server)[0]
        assert provise.Run(Path("person")).results[0]["outcome"] == "no_answer"
        ask(server.url, "undo", {})
    assert not server.ended.complete
