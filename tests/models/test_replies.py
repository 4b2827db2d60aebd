"""Other harnesses' files. These are written here, with the fields that those tools write."""

import json
from pathlib import Path

import pandas
import pytest

import provise
from provise.models.harness_files import zipfile
from tests.support.packages import cli, counting_package, record, write_package

IDS, REPLIES = ("7", "8", "9"), ("3", "There are four.", "")
QUESTIONS = [record(name)["question"] for name in IDS]


@pytest.fixture
def bench():
    return write_package("bench", [record(name) for name in IDS])


def lines(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def vlmevalkit(replies=(3, *REPLIES[1:])):
    columns = {"index": map(int, IDS), "question": QUESTIONS, "answer": 3, "prediction": replies}
    pandas.DataFrame(columns)[::-1].to_excel("sheet.xlsx", index=False)
    return "sheet.xlsx"


def lmms_eval(questions=QUESTIONS):
    rows = [
        {"doc_id": n, "target": "3", "filtered_resps": text, "input": f"{asked}\nBe brief."}
        for n, (text, asked) in enumerate(zip(REPLIES, questions, strict=True))
    ]
    rows[1] |= {"resps": [REPLIES[1]], "filtered_resps": "3"}
    return lines("samples.jsonl", rows)


def inspect_samples(**changes):
    def sample(name, asked, text):
        message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
        output = {"choices": [{"message": message, "stop_reason": "stop"}], "completion": text}
        given = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": asked}]}]
        return {"id": int(name), "epoch": 1, "input": given, "target": "3", "output": output}

    return [each | changes for each in map(sample, IDS, QUESTIONS, REPLIES)]


def inspect_json(samples=None):
    log = {"version": 2, "samples": samples or inspect_samples(), "reductions": [{"scorer": "a"}]}
    Path("log.json").write_text(json.dumps(log))
    return "log.json"


def inspect_eval():
    with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_ZSTANDARD) as log:
        for sample in inspect_samples():
            log.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
    return "log.eval"


def plain():
    pandas.DataFrame({"ID": IDS, "Reply": REPLIES}).to_csv("a, b.csv", sep=";", index=False)
    return "a, b.csv"


@pytest.mark.parametrize("write", [vlmevalkit, lmms_eval, inspect_json, inspect_eval, plain])
def test_each_format_is_joined_and_read(bench, write):
    done = cli("run", bench, "--model", f"replies:{write()}", "--out", "run")
    results = provise.Run("run").results
    assert [result["outcome"] for result in results] == ["correct", "incorrect", "no_answer"]
    assert (done.status, results[1]["prediction"]) == (0, 4)
    assert "Answer:" not in results[0]["prompt"]  # Ours was never sent.
    assert provise.rescore("run", out="again").summary["changed"] == []


def test_a_failure_in_the_other_harness_or_a_missing_reply_is_an_error(bench):
    failed = vlmevalkit(["Failed to obtain answer via API. 429"] * 3)
    assert provise.run(bench, f"replies:{failed}").summary["error"] == 3
    crashed = inspect_json(inspect_samples(error={"message": "Timed out."})[:2])
    reasons = [result["reason"] for result in provise.run(bench, f"replies:{crashed}").results]
    assert ("Timed out." in reasons[0], "no reply for '9'" in reasons[2]) == (True, True)


def test_epochs_are_repeats(bench):
    log = inspect_json([*inspect_samples(), *inspect_samples(epoch=2)])
    assert provise.run(bench, f"replies:{log}", repeats=2).summary["correct"] == 2


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: lmms_eval(QUESTIONS[::-1]), "answers another question"),
        (lambda: lines("a.jsonl", [{"id": "x", "reply": "3"}]), "none of the benchmark's ids"),
        (lambda: lines("a.jsonl", [{"id": 7, "reply": "3"}] * 2), "both for '7'"),
        (lambda: lines("a.jsonl", [{"id": 7, "answer": "3"}]), "one for the reply"),
        (lambda: lines("a.jsonl", [{"doc_id": 0, "resps": [[-1.5], [-2.5]]}]), "likelihoods"),
        (lambda: lines("a.eval", [{}]), "not a whole inspect_ai log"),
        (lambda: "absent.csv", "not a file"),
    ],
)
def test_a_file_that_cannot_be_joined_is_refused(bench, write, words):
    with pytest.raises(provise.InputError, match=words):
        provise.run(bench, f"replies:{write()}")


def test_a_json_list_is_a_table_too():
    Path("replies.json").write_text(json.dumps([{"id": "q0", "reply": "Three."}]))
    assert provise.run(counting_package(size=1), "replies:replies.json").overall == 100
