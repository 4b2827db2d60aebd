"""Other harnesses' files. The tools wrote those in `harnesses/`, and the rest are made here."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pandas
import pytest

import provise
from provise.core.text_files import MAX_LINE
from provise.models.harness_files import zipfile
from tests.models.harnesses import write as written
from tests.support.packages import cli, counting_package, lettered, record, write_package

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


def inspect_eval(content=None):
    with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_ZSTANDARD) as log:
        for sample in inspect_samples():
            log.writestr(f"samples/{sample['id']}_epoch_1.json", content or json.dumps(sample))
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
    assert provise.run(bench, f"replies:{log}").summary["correct"] == 2


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: lmms_eval(["Why?"] * 3), "none of its rows has one of our questions"),
        (
            lambda: lines("a.jsonl", [{"index": 7, "question": "Why?", "reply": "3"}]),
            "another question",
        ),
        (
            lambda: lines(
                "a.jsonl",
                [
                    {"id": n, "question": q, "reply": "3"}
                    for n, q in ((7, QUESTIONS[0]), (8, "Why?"))
                ],
            ),
            "remove that row",
        ),
        (lambda: lines("a.jsonl", [{"id": 7, "answer": 4, "reply": "3"}]), "has the target '4'"),
        (lambda: lines("a.jsonl", [{"doc_id": 0, "resps": "3"}]), "no questions or targets"),
        (
            lambda: lines("a.jsonl", [{"id": 7, "text": QUESTIONS[0], "said": "3"}]),
            "our questions in place",
        ),
        (lambda: inspect_eval(" " * (MAX_LINE + 1)), "--no-log-images"),
        (lambda: inspect_eval("[" * 100_000), "nested over"),
        (lambda: inspect_eval('{"id": 7, "epoch": 1, "output": {"choices": 3}}'), "choices"),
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


def outcomes(bench, file, **options):
    return [
        result["outcome"] for result in provise.run(bench, f"replies:{file}", **options).results
    ]


def sided(name, thing, truth, task="sides", choices=written.CHOICES):
    return record(
        name, task=task, question=written.question(thing), choices=lettered(*choices), answer=truth
    )


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("lmms-eval.jsonl", "correct incorrect error correct correct error"),
        ("vlmevalkit.xlsx", "correct incorrect error error error error"),
    ],
)
def test_a_real_file_for_one_task_is_joined_by_its_questions(file, expected):
    others = [record(f"count-{n}") for n in range(6)]
    own = [
        sided(f"s-{t}", t, truth) for t, truth in zip(written.THINGS, written.TRUTHS, strict=True)
    ]
    bench, file = write_package("bench", [*others, *own[::-1]]), written.HERE / file
    assert outcomes(bench, file) == ["error"] * 6 + expected.split()[::-1]
    assert outcomes(bench, file, tasks="sides", limit=5) == expected.split()[:0:-1]
    swapped = [sided(f"s-{t}", t, "A", choices=written.CHOICES[::-1]) for t in written.THINGS]
    with pytest.raises(provise.InputError, match="choices in our order"):
        provise.run(write_package("swapped", swapped), f"replies:{file}")


def test_a_card_that_asks_in_both_orders_takes_the_replies_to_its_first():
    truths = "ABBABAAB"
    records = []
    for n, truth in enumerate(truths):
        twin = sided(f"r{n}", "cup", "AB"[truth == "A"], choices=written.CHOICES[::-1])
        records += [sided(f"q{n}", "cup", truth), twin]
    asked = f"{written.question('cup')}\nMind the camera.\n\nA. left\nB. right\n\nOnly the letter."
    rows = [{"doc_id": n, "input": asked, "target": t, "resps": t} for n, t in enumerate(truths)]
    found = outcomes(write_package("bench", records), lines("sat.jsonl", rows))
    assert found == ["correct", "error"] * 8


@pytest.mark.parametrize(
    "failed",
    [
        {"response": None, "error": "Timed out."},
        {"response": None},
        {"error": {"code": 429}},
        {"response": "There are", "finish_reason": "length"},
        {"response": "", "finish_reason": "content_filter"},
        {"response": "", "status_code": 500},
        {"response": "", "status": "FAILED"},
        {"response": "[GENERATION_FAILED] out of memory"},
    ],
    ids=str,
)
def test_every_recorded_failure_is_an_error(bench, failed):
    fine = {"response": "3", "error": None, "finish_reason": "stop", "status_code": 200}
    file = lines("a.jsonl", [{"id": 7, **fine}, {"id": 8, **failed}, {"id": 9, **fine}])
    done = cli("run", bench, "--model", f"replies:{file}", "--json")
    assert (done.status, done.json["overall"], done.json["error"]) == (3, 100, 1)


def test_an_error_value_in_a_workbook_is_an_error(bench):
    sheet = pandas.DataFrame({"id": IDS, "reply": [0, "#N/A", ""]})
    sheet.to_excel("a.xlsx", index=False, engine="openpyxl")
    assert outcomes(bench, "a.xlsx") == ["incorrect", "error", "no_answer"]


@pytest.mark.parametrize(("column", "first"), [("repeat", 0), ("repeat", 1), ("epoch", 1)])
def test_all_of_a_files_repeats_are_used(bench, column, first):
    rows = [
        {"id": name, column: first + n, "text": asked, "output": str(3 + n)}
        for name, asked in zip(IDS, QUESTIONS, strict=True)
        for n in range(3)
    ]
    assert outcomes(bench, lines("a.jsonl", rows)) == ["correct", "incorrect", "incorrect"] * 3


@pytest.mark.slow
def test_a_file_with_no_ids_is_joined_rightly_or_refused():
    """Questions repeat within and across tasks. Each reply is its own sample's truth."""
    joined = 0
    for seed in range(60):
        rng = random.Random(seed)
        things = written.THINGS[: rng.choice([1, 2, 6])]
        records = [
            record(
                f"{task}{n}",
                task=task,
                question=f"How many {rng.choice(things)}s are there?",
                answer=rng.randint(1, 5),
            )
            for task in "ab"
            for n in range(8)
        ]
        own = rng.choice([records, records[:8], records[8:], records[:5] + records[6:]])
        if shuffled := rng.random() < 0.3:
            own = rng.sample(own, len(own))
        evidence = rng.choice([("input",), ("target",), ("input", "target")])
        rows = [
            {"doc_id": n, "resps": str(r["answer"])}
            | {name: {"input": r["question"], "target": r["answer"]}[name] for name in evidence}
            for n, r in enumerate(own)
        ]
        bench, file = write_package(f"bench{seed}", records), lines(f"{seed}.jsonl", rows)
        with suppress(provise.InputError):
            assert "incorrect" not in outcomes(bench, file), (seed, shuffled, evidence)
            joined += 1
    assert joined > 15
