"""`--extractor`, against a stand-in server that gives scripted verdicts."""

from pathlib import Path

import pytest

import provise
from tests.support.packages import cli, lettered, record, write_package
from tests.support.servers import failure, verdict

EXTRACTOR = "openai:small"
CHOICE = {"question": "Which is nearer?", "choices": lettered("the cup", "the sofa"), "answer": "B"}
POINT = {"answer": [0.8, 0.3], "answer_type": "points"}


def replies(*said):
    """Each is a reply, and the fields of its sample."""
    Path("said").mkdir(exist_ok=True)
    for number, (reply, _) in enumerate(said):
        Path(f"said/q{number}.txt").write_text(reply)
    write_package("bench", [record(f"q{n}", **fields) for n, (_, fields) in enumerate(said)])


def run(**options):
    return provise.run("bench", "folder:said", answer="text", **options)


def test_it_reads_only_what_the_rules_cannot_and_sees_only_the_reply_and_the_choices(server):
    said = [
        "<think>secret</think>沙发更近。",
        "Answer: A",
        "Answer: I don't know",
        "<think>It is A",
    ]
    replies(*((reply, CHOICE) for reply in said))
    server.script = [verdict("B")]
    done = run(extractor=EXTRACTOR)
    assert [r["outcome"] for r in done.results] == ["correct", "incorrect", *["no_answer"] * 2]
    assert [r["findings"].get("read_by") for r in done.results] == ["extractor", None, None, None]
    assert (done.summary["extracted"], done.results[0]["verdicts"][0]["model"]) == (1, EXTRACTOR)
    (call,) = server.calls
    shown = [words in call.prompt for words in ("沙发更近", "the sofa", "nearer", "secret")]
    assert (shown, call.images) == ([True, True, False, False], [])
    replies((said[0], CHOICE | {"answer": "A"}))
    assert (run(extractor=EXTRACTOR).overall, len(server.calls)) == (0, 1)


@pytest.mark.parametrize(
    ("fields", "said", "outcome"),
    [
        ({"answer": 3}, verdict(3), "correct"),
        ({"answer": False}, verdict(False), "correct"),
        ({"answer": "250 cm"}, verdict("2.5 m"), "correct"),
        ({"answer": "250 cm"}, verdict("2 to 3 m"), "no_answer"),
        (POINT, verdict("[[0.8, 0.3]]"), "correct"),
        (POINT, verdict("[[800, 300]]"), "no_answer"),
        (CHOICE, verdict(None, "no_answer"), "no_answer"),
        (CHOICE, verdict("Z"), "error"),
        (CHOICE, failure(500), "error"),
    ],
)
def test_what_it_restates_is_checked_and_its_failure_is_no_score(server, fields, said, outcome):
    replies(("ответ выше", fields))
    server.respond = lambda call: said
    (result,) = run(extractor=f"{EXTRACTOR},tries=1").results
    assert (result["outcome"], result["score"] is None) == (outcome, outcome == "error")


def test_it_is_asked_only_on_request_and_can_be_added_to_a_finished_run(server):
    replies(("Das Sofa ist nicht weit, die Tasse schon.", CHOICE))
    plain = run(judge=EXTRACTOR, out="plain")
    assert (plain.overall, plain.summary["extracted"], server.calls) == (0, 0, [])
    server.script = [verdict("B")]
    done = cli("rescore", "plain", "--out", "read", "--extractor", EXTRACTOR)
    assert (done.status, provise.Run(Path("read")).overall) == (0, 100)
    assert "extractor" in done.out
    again = provise.rescore("read", out="again")
    assert (again.overall, again.summary["extracted"], len(server.calls)) == (100, 1, 1)


def test_it_is_not_for_drawings(server):
    with pytest.raises(provise.InputError, match="--extractor is for answers in text"):
        provise.run("synth", "control:oracle", extractor=EXTRACTOR)
