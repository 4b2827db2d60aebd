"""Each kind of answer goes through a run, text, a vote, a review, an audit and a report."""

from pathlib import Path
from typing import get_args

import pytest

import provise
from provise.core.answers import Kind, from_plain
from provise.core.samples import Question
from provise.protocols.protocol import load_protocol
from provise.reports.shown_answers import shown
from provise.store.run_folder import RunFolder
from tests.support import reviewing
from tests.support.packages import record, write_package

BOXES = [[x, y, x + 0.25, y + 0.25] for x in (0.125, 0.625) for y in (0.125, 0.625)]
CASES = reviewing.KINDS | {"boxes": ("boxes", {"answer": BOXES, "answer_type": "boxes"})}


def run_of(name, **options):
    protocol, fields = CASES[name]
    bench = write_package("bench", [record("q", task="task", question=name, **fields)])
    drawn = {} if "answer" in options else {"routes": {"task": protocol}}
    return provise.run(bench, "control:oracle", progress=False, **drawn, **options)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_a_kind_is_right_in_text_and_by_vote_and_its_audit_agrees(name):
    told, drawn = run_of(name, answer="text", out="told"), run_of(name, vote=2, out="drawn")
    assert (told.overall, drawn.overall) == pytest.approx((100, 100), abs=3)
    (result,) = drawn.results
    assert result["agreement"] == 1

    with reviewing.serving(drawn.path) as server:
        assert reviewing.ask(server.url, "state").json["card"]
    labels = reviewing.write_labels("labels.jsonl", [{"id": "q", "drawn": result["prediction"]}])
    assert provise.audit(drawn.path, labels=labels)["agreement"] == 100
    assert provise.report(drawn.path, told.path, out="report").is_file()

    (sample,) = RunFolder(Path("drawn")).samples()
    truth = sample.target.answer
    assert from_plain(truth.plain(), truth.kind) == truth


def test_the_cases_cover_every_kind_that_is_drawn():
    drawn = {load_protocol(name).kind for name, _ in CASES.values()}
    assert drawn == set(get_args(Kind)) - {"score"}  # The verification tools' tests cover that.


@pytest.mark.parametrize("count", range(6))
def test_a_report_draws_any_number_of_boxes(count):
    question = Question(id="q", task="task", text="Where?", kind="boxes")
    found = shown([[0.1 * n, 0.2, 0.1 * n + 0.05, 0.3] for n in range(count)], question)
    assert found["words"].startswith(str(count or "no"))
    assert [line[0] for line in found["shape"]["lines"]] == [[100 * n, 200] for n in range(count)]


def test_a_true_box_just_over_the_edge_is_not_taken_for_pixels():
    edge = record("q", task="task", answer=[0.2, 0.1, 1.01, 0.9], answer_type="box")
    run = provise.run(write_package("bench", [edge]), "control:oracle", answer="text")
    assert run.results[0]["truth"] == [0.2, 0.1, 1, 0.9]
