"""Rounds, votes and the planner, against stand-ins and controls."""

import json
import signal
import subprocess
import sys
import time
from math import comb
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import provise
from provise.core.answers import Box, Boxes, Choice, Count, Mask, Points, Polyline
from provise.engine.rounds.voting import agreement, combined, most_central
from provise.vision.images import decode, encode, resize
from tests.support.apis import b64
from tests.support.packages import cli, counting_package, record, write_package
from tests.support.servers import failure, with_stars

MODEL, PLANNER = "openai:gpt-image-2,price=0.01", "openai:vlm,price=0.001"
AGAIN = "Start afresh"


def picture(image):
    return {"data": [{"b64_json": b64(encode(image))}]}


def source(call):
    return resize(decode(call.images[0]), *call.size)


def mending(call):
    """It returns its input until it is given feedback."""
    return None if AGAIN in call.prompt else picture(source(call))


def decision(action, words=""):
    return json.dumps({"reasoning": "So.", "action": action, "instruction": words, "answer": words})


def planning(*decisions):
    def respond(call):
        turns = (n for n in range(len(decisions)) if f"round {n + 1} of" in call.prompt)
        return None if call.draws else decisions[next(turns)]

    return respond


def test_an_unreadable_drawing_is_mended_in_round_two(server):
    server.respond = mending
    run = provise.run(counting_package(), MODEL, rounds=3)
    assert (run.overall, run.summary["first_round_overall"], len(server.calls)) == (100, 0, 6)
    assert (run.summary["cost"], run.summary["system"]["first_round_cost"]) == (0.06, 0.03)
    for result in run.results:
        first, second = result["attempts"]
        assert (result["rounds"], result["reply"]) == (2, second["reply"])
        assert first["reason"].rstrip(".") in second["feedback"]
        assert (run.path / first["reply"]).is_file()


def test_a_readable_wrong_drawing_is_not_asked_for_again(server):
    run = provise.run(write_package("bench", [record(answer=5)]), MODEL, rounds=3)
    assert (run.overall, run.results[0]["rounds"], len(server.calls)) == (0, 1, 1)


def test_a_single_attempt_is_one_round_and_shares_its_cache(server):
    server.respond = mending
    single = provise.run(bench := counting_package(), MODEL)
    assert (single.results[0]["rounds"], single.summary["first_round_overall"]) == (1, 0)
    assert provise.run(bench, MODEL, rounds=2).path != single.path
    assert len(server.calls) == 6


@pytest.mark.slow
def test_changing_every_truth_changes_no_request(server, monkeypatch, tmp_path):
    plans = planning(decision("redraw", "Mark each."), decision("redraw"), decision("answer", "4"))
    server.respond = lambda call: mending(call) if call.draws else plans(call)
    asked, scores = [], []
    for truth in (4, 3):
        monkeypatch.setenv("PROVISE_CACHE_DIR", str(tmp_path / f"cache{truth}"))
        bench = write_package(f"bench{truth}", [record(f"q{n}", answer=truth) for n in range(2)])
        scores.append(provise.run(bench, MODEL, rounds=3, vote=2, planner=PLANNER).overall)
        asked.append(sorted((call.prompt, call.images) for call in server.calls))
        server.calls.clear()
    assert (scores, len(asked[0])) == ([100, 0], 2 * 3 * (2 + 1))
    assert asked[0] == asked[1]


@pytest.mark.parametrize(
    ("decisions", "by", "rounds", "prediction"),
    [
        ([decision("accept")], "drawing", 1, 3),
        ([decision("answer", "seven")], "planner", 1, 7),
        ([decision("redraw", "Look again."), decision("accept")], "drawing", 2, 3),
    ],
)
def test_the_planner_accepts_redirects_or_answers(server, decisions, by, rounds, prediction):
    server.respond = planning(*decisions)
    run = provise.run(counting_package(size=1), MODEL, rounds=2, planner=PLANNER)
    (result,) = run.results
    assert [result[key] for key in ("answered_by", "rounds", "prediction")] == [
        by,
        rounds,
        prediction,
    ]
    seen = server.calls[1]
    assert (len(seen.images), "Read as: 3" in seen.prompt) == (2, True)
    assert any("Look again." in call.prompt for call in server.calls if call.draws) == (rounds == 2)
    sent = len(server.calls)
    again = provise.rescore(run, out="again")
    assert (again.results, len(server.calls)) == (run.results, sent)


def test_a_failure_in_a_later_round_or_of_the_planner_is_an_error(server):
    server.respond = lambda call: failure(400) if AGAIN in call.prompt else mending(call)
    run = provise.run(bench := counting_package(size=1), MODEL, rounds=2)
    assert (run.complete, run.overall, run.results[0]["stage"]) == (False, None, "provider")
    assert provise.rescore(run, out="again").results[0]["outcome"] == "error"
    server.respond = lambda call: None if call.draws else "I would rather not."
    run = provise.run(bench, MODEL, rounds=2, planner=PLANNER)
    assert (run.complete, run.results[0]["stage"]) == (False, "planner")
    assert provise.rescore(run, out="replayed").results[0]["stage"] == "planner"


@pytest.mark.slow
def test_after_a_kill_in_a_later_round_nothing_stored_is_bought_again(server):
    server.respond, server.delay = mending, 0.05
    command = ["run", str(counting_package(size=8)), "--model", MODEL, "--rounds", "2"]
    command += ["--out", "run", "--concurrency", "1"]

    def stored():
        return list(Path("run/replies").glob("*-round2-*.json"))

    with subprocess.Popen([sys.executable, "-m", "provise", *command]) as process:
        while len(stored()) < 2 and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    time.sleep(2 * server.delay)
    kept, before = len(list(Path("run/replies").glob("*.json"))), len(server.calls)
    assert (process.returncode, kept < 16) == (-signal.SIGKILL, True)
    assert cli(*command, "--json").json["overall"] == 100
    assert len(server.calls) - before == 16 - kept


def test_a_dry_run_gives_the_worst_case_and_a_budget_leaves_no_sample_half_done(server):
    server.respond = mending
    bench, options = counting_package(size=4), {"rounds": 3, "vote": 2}
    dry = provise.run(bench, MODEL, dry_run=True, planner=PLANNER, **options)
    assert (dry["requests"], dry["later_requests"], dry["planner_requests"]) == (8, 16, 12)
    assert (dry["estimated_cost"], dry["worst_case_cost"], server.calls) == (0.084, 0.252, [])
    run = provise.run(bench, MODEL, budget=0.11, concurrency=2, **options)
    assert sorted(len(result["attempts"]) for result in run.results) == [0, 0, 4, 4]
    assert (run.summary["spent"], run.summary["error_causes"][0]["stage"]) == (0.08, "budget")
    assert provise.run(bench, MODEL, budget=1, **options).overall == 100
    assert len(server.calls) == 16


def test_a_path_through_a_wall_is_fed_back(server):
    maze = np.full((400, 400, 3), 235, np.uint8)
    cv2.rectangle(maze, (10, 10), (390, 390), (30, 30, 30), 6)
    cv2.line(maze, (200, 10), (200, 280), (30, 30, 30), 10)
    around = [[0.2, 0.2], [0.2, 0.85], [0.8, 0.85], [0.8, 0.2]]
    fields = {"task": "way", "answer": around, "answer_type": "trajectory"}
    bench = write_package("bench", [record(**fields, metadata={"start_point": around[0]})])
    Image.fromarray(maze).save(bench / "assets/0.png")

    def respond(call):
        path = np.array(around if AGAIN in call.prompt else [around[0], around[-1]]) * call.size
        line = [path.astype(np.int32)]
        return picture(cv2.polylines(source(call).copy(), line, False, (255, 0, 255), 9))

    server.respond = respond
    run = provise.run(bench, MODEL, rounds=3, routes={"way": "maze"})
    first, second = run.results[0]["attempts"]
    assert "crosses a wall 49%" in second["feedback"]
    assert (len(first["failed_checks"]), second["failed_checks"], run.overall) == (1, [], 100)


@pytest.mark.slow
def test_a_vote_of_five_gains_what_the_binomial_predicts():
    """The control guesses 60% of its yes-or-no answers, so that 70% are right."""
    asked = [
        record(f"q{n}", task="t", answer=n % 2 == 0, answer_type="boolean") for n in range(300)
    ]
    bench = write_package("bench", asked)
    run = provise.run(bench, "control:noisy,guess=0.6", answer="text", vote=5)
    predicted = 100 * sum(comb(5, k) * 0.7**k * 0.3 ** (5 - k) for k in (3, 4, 5))
    assert run.summary["first_round_overall"] == pytest.approx(70, abs=6)
    assert run.overall == pytest.approx(predicted, abs=5)
    steps = run.summary["system"]["coverage"]
    assert [step["agreement"] for step in steps] == [1, 0.8, 0.6]
    assert steps[0]["accuracy"] > steps[-1]["accuracy"] == pytest.approx(run.overall)


def test_a_vote_takes_the_median_of_drawn_counts(server):
    counts = iter([9, 3, 2])
    server.respond = lambda call: picture(with_stars(source(call), next(counts)))
    (result,) = provise.run(counting_package(size=1), MODEL, vote=3).results
    assert (result["prediction"], result["answered_by"]) == (3, "vote")
    assert result["agreement"] == pytest.approx(1 / 3)


def test_each_kind_of_answer_is_combined_as_suits_it():
    def line(y):
        return Polyline(points=((0, y), (1, y)))

    assert most_central([Choice(label=label) for label in "ABCB"]) == 1
    assert most_central([Count(value=n) for n in (40, 2, 3, 1, 4)]) == 2
    assert most_central([Points(points=((x, 0.5),)) for x in (0.9, 0.1, 0.2)]) == 2
    assert most_central([line(0.1), line(0.5), line(0.45)]) == 2
    masks = [Mask.of(np.array([row], bool)) for row in ([1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1])]
    assert combined(masks, masks[0]).pixels().tolist() == [[False, True, True, False]]
    assert agreement(line(0.5), [line(0.45), line(0.1), None, line(0.5)]) == 0.5


def test_shards_of_a_system_merge_to_the_whole():
    bench, options = counting_package(size=4), {"model": "control:noisy", "vote": 2}
    parts = [provise.run(bench, shard=f"{n}/2", out=f"part{n}", **options) for n in (1, 2)]
    assert provise.merge(*parts, out="joined").summary == provise.run(bench, **options).summary


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rounds": 0}, "--rounds must be"),
        ({"vote": 1000}, "--vote must be"),
        ({"planner": "control:oracle"}, "Name a VLM"),
        ({"planner": PLANNER, "answer": "text"}, "not for --answer text"),
        ({"rounds": 2, "model": "folder:bench/assets"}, "cannot be asked again"),
        ({"rounds": 2, "out": "single"}, "other rounds"),
    ],
)
def test_what_cannot_be_a_system_is_refused(options, words):
    provise.run(bench := counting_package(size=1), "control:oracle", out="single")
    with pytest.raises(provise.InputError, match=words):
        provise.run(bench, **{"model": "control:oracle"} | options)


@pytest.mark.parametrize("answer", ["", "  ", None])
def test_a_planners_empty_answer_is_an_error_and_no_zero(server, answer):
    server.respond = planning(json.dumps({"action": "answer", "answer": answer}))
    run = provise.run(counting_package(size=1), MODEL, planner=f"{PLANNER},tries=2")
    assert (run.overall, run.results[0]["stage"]) == (None, "planner")


def test_a_planner_is_paid_again_for_a_new_reading_but_not_for_a_new_measure(server, monkeypatch):
    server.respond, bench = planning(decision("accept")), counting_package(size=1)

    def requests_so_far():
        assert provise.run(bench, MODEL, planner=PLANNER, out="run").overall == 100
        return len(server.calls)

    assert requests_so_far() == 2
    monkeypatch.setattr("provise.drawings.marks.Marks.__str__", lambda marks: "a little more")
    assert requests_so_far() == 2
    monkeypatch.setattr("provise.engine.rounds.planner._in_words", lambda *given: "another")
    assert requests_so_far() == 3


def test_a_planner_that_is_always_filtered_is_counted_and_said(server):
    server.respond = lambda call: None if call.draws else failure(400, code="content_filter")
    done = cli("run", counting_package(), "--model", MODEL, "--planner", PLANNER, "--out", "run")
    assert provise.Run("run").summary["system"]["planner_declined"] == 3
    assert "declined 3 of its 3 requests" in " ".join(done.out.split())


def test_sets_of_boxes_that_are_nearly_alike_outvote_another():
    def boxes(*lefts):
        return Boxes(boxes=tuple(Box(x1=x, y1=0.1, x2=x + 0.2, y2=0.4) for x in lefts))

    votes = [boxes(0.4), boxes(0.1, 0.7), boxes(0.71, 0.11)]
    assert most_central(votes) == 1
    assert agreement(votes[1], votes) == pytest.approx(2 / 3)


def test_a_planner_is_told_of_a_drawing_that_matches_no_choice(server):
    server.respond = planning(decision("accept"))
    ranges = {"choices": ["5-6", "7 or more"], "answer": "A", "answer_type": "choice"}
    bench = write_package("bench", [record("q", task="task", question="How many?", **ranges)])
    run = provise.run(bench, MODEL, routes={"task": "counting_choice"}, planner=PLANNER)
    assert run.results[0]["outcome"] == "incorrect"
    assert "not offered: 3" in server.calls[1].prompt
