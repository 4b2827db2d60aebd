import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import provise
from provise.vision.images import decode, encode, resize
from tests.support import apis
from tests.support.packages import cli, lettered, record, scene, write_package
from tests.support.servers import StandIn, failure, verdict

JUDGE = "openai:vlm"
SIZE = {"task": "size", "question": "Which tower is taller?", "answer": "B"}
SIZE["choices"] = lettered("the near one", "the far one")


@pytest.fixture
def bench():
    """One size question, and a drawing with a thin measuring line."""
    Path("drawn").mkdir()
    Image.fromarray(cv2.line(scene(), (90, 60), (90, 100), (0, 255, 0))).save("drawn/q1.png")
    return write_package("bench", [record(**SIZE)])


def judged(judge=JUDGE, **options):
    (result,) = provise.run("bench", "folder:drawn", judge=judge, **options).results
    return result


@pytest.mark.parametrize("judge", [JUDGE, "anthropic:vlm", "gemini:vlm"])
def test_the_judge_sees_the_drawing_the_rule_and_the_choices_only(server, bench, judge):
    server.script = [verdict("B")]
    result = judged(judge)
    assert (result["outcome"], result["prediction"]) == ("correct", "B")
    (said,), (call,) = result["verdicts"], server.calls
    assert (said["model"], said["evidence"], said["confidence"]) == (judge, "A mark.", 0.9)
    (image,) = call.images
    assert (decode(image) == decode(Path("drawn/q1.png").read_bytes())).all()
    assert ("green line" in call.prompt, "the far one" in call.prompt) == (True, True)
    assert "tower" not in call.prompt
    assert call.schema["properties"].keys() == {"status", "prediction", "evidence", "confidence"}


def test_the_judge_is_told_the_same_whatever_the_truth_and_is_paid_once(server, bench):
    server.script = [verdict("B")]
    assert judged()["outcome"] == "correct"
    write_package("bench", [record(**SIZE | {"answer": "A", "question": "Which is shorter?"})])
    assert (judged()["outcome"], len(server.calls)) == ("incorrect", 1)


@pytest.mark.parametrize(
    "malformed",
    [
        "GRID: C",
        "GRADE: CI",
        verdict("C"),
        verdict(None),
        verdict("B", "sure"),
        '{"prediction": "B"}',
    ],
)
def test_a_malformed_verdict_is_retried_then_an_error_and_never_cached(server, bench, malformed):
    server.respond = lambda call: malformed
    result = judged()
    assert (result["outcome"], result["stage"], result["score"]) == ("error", "judge", None)
    assert len(server.calls) == 6
    server.script = [malformed, f"Here it is:\n```json\n{verdict('(b)')}\n```"]
    assert judged()["outcome"] == "correct"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (verdict(None, "no_answer"), "no_answer"),
        (failure(401), "error"),
        (apis.chat_reply(None, None, refusal="No."), "error"),
    ],
)
def test_only_the_judges_finding_counts_against_the_generator(server, bench, reply, outcome):
    server.script = [reply]
    assert judged()["outcome"] == outcome


@pytest.mark.parametrize(
    "copy",
    [
        lambda image: image,
        lambda image: decode(encode(resize(image, 1024, 1024), ".jpg", 60)),
        lambda image: (255 * (image / 255) ** 1.2).astype(np.uint8),
        np.zeros_like,
    ],
)
def test_doing_nothing_never_reaches_the_judge(server, bench, copy):
    Image.fromarray(copy(scene())).save("drawn/q1.png")
    assert (judged()["outcome"], server.calls) == ("no_answer", [])


def test_a_judged_task_needs_a_judge_before_any_request(server, bench):
    done = cli("run", bench, "--model", "openai:gpt-image-2.6-flare")
    assert (done.status, server.calls, "--judge" in done.err) == (2, [], True)


def test_generator_and_judge_at_different_addresses(server):
    fits = {"task": "feasibility", "choices": lettered("no", "yes"), "answer": "A. no"}
    bench = write_package("bench", [record(), record("q2", **fits)])
    with StandIn() as second:
        second.script = [verdict(False)]
        judge = f"{JUDGE},base_url={second.url},api_key_env=OPENAI_API_KEY"
        done = cli(
            "run", bench, "--model", "openai:gpt-image-2.6-flare", "--judge", judge, "--out", "r"
        )
        second.shutdown()
    assert (done.status, len(server.calls), len(second.calls)) == (0, 2, 1)
    assert f"Read by the judge {JUDGE}: feasibility." in done.out
    tasks = provise.Run(Path("r")).summary["tasks"]
    assert [(task["score"], task["judge"]) for task in tasks.values()] == [
        (100, None),
        (100, JUDGE),
    ]


@pytest.mark.parametrize("protocol", ["multihop_scene", "mental_modeling_plan"])
def test_the_other_judged_protocols(server, bench, protocol):
    server.script = [verdict("A")]
    assert judged(routes={"size": protocol})["prediction"] == "A"


def test_a_frozen_protocol_keeps_its_judge(server, bench):
    server.respond = lambda call: verdict("B")
    first = judged(out="first")
    assert judged(None, protocols="first/protocols") == first | {"routed_by": "user"}
    with pytest.raises(provise.InputError, match=f"frozen with the judge {JUDGE}"):
        judged("openai:other", protocols="first/protocols")
    with pytest.raises(provise.InputError, match="another judge"):
        judged("openai:other", out="first")


def test_rescoring_uses_the_stored_verdicts_or_a_new_judge(server, bench, monkeypatch):
    server.script = [verdict("B"), verdict("A")]
    judged(out="first")
    monkeypatch.setenv("PROVISE_CACHE_DIR", "elsewhere")
    assert provise.rescore("first", out="same").summary["changed"] == []
    assert len(server.calls) == 1
    other = provise.rescore("first", out="other", judge="openai:other")
    assert (other.overall, other.summary["judge"]) == (0, "openai:other")
    assert (
        json.loads(Path("other/run.json").read_text())["tasks"]["size"]["judge"] == "openai:other"
    )


def test_a_judge_with_a_bad_key_stops_the_generator_too(server):
    bench = write_package(
        "bench", [record(f"q{n}", **SIZE | {"question": f"{n}?"}) for n in range(60)]
    )
    server.delay = 0.05
    server.respond = lambda call: None if call.draws else failure(401)
    run = provise.run(bench, "openai:gpt-image-2.6-flare", judge=JUDGE, concurrency=1)
    assert (run.summary["error"], len(server.calls) < 30) == (60, True)


def test_a_judges_refusal_is_tried_again_on_resuming(server, bench):
    server.script = [apis.chat_reply(None, None, refusal="No."), verdict("B")]
    assert [judged()["outcome"] for _ in range(2)] == ["error", "correct"]


def test_an_exported_protocol_takes_the_judge_of_its_run(server, bench):
    server.script = [verdict("B")]
    provise.export(bench, out="out")
    assert judged(protocols="out/protocols")["protocol_digest"] == judged()["protocol_digest"]
