import json
import shutil
from itertools import cycle
from pathlib import Path

import pytest

import provise
from provise.core.answers import Mask
from provise.reviews.kept_audit import latest_audit
from provise.reviews.label_answers import same
from provise.vision.images import load_mask
from tests.support.packages import cli, counting_package, record, write_package
from tests.support.report_files import words_of
from tests.support.reviewing import PATH, ask, drawn_run, serving, write_labels
from tests.support.scored import scored_run


def truths(run, ids, **fields):
    """Labels by which each of these replies is right."""
    truth = {result["id"]: result["truth"] for result in run.results}
    return [{"id": f"q{n}", "drawn": truth[f"q{n}"], **fields} for n in ids]


def audited(run, *files):
    paths = [write_labels(f"{name}.jsonl", rows) for name, rows in zip("abc", files, strict=False)]
    return provise.audit(run, labels=paths)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    kinds = ["choice", "numbered", "compass", "angle", "points", "box", "mask"]
    return drawn_run(tmp_path_factory.mktemp("drawn"), kinds).path


@pytest.fixture
def drawn(original):
    return provise.Run(Path(shutil.copytree(original, "drawn")))


def test_tasks_count_equally_as_in_overall_and_the_parsers_score_stays():
    run = scored_run("run", {"small": "+?+?", "large": "++++++++++++---?"})
    before = (run.summary, run.results)
    labels = [*truths(run, [0, 1, *range(4, 11)]), {"id": "q16", "drawn": 9}]
    found = audited(run, labels)
    assert (found["n"], found["agreement"], found["overall"]) == (10, 90, 62.5)
    assert found["corrected_overall"] == 62.5 + 50 / 2
    assert found["agreement_interval"] == pytest.approx([59.6, 98.2], abs=0.1)
    assert [task["agreement"] for task in found["tasks"].values()] == [50, 100]
    assert [task["corrected_score"] for task in found["tasks"].values()] == [100, 75]
    assert (run.summary, run.results) == before


def test_a_perfect_parser_wholly_checked_keeps_its_score_and_interval():
    run = scored_run("run", {"one": "++-?+!", "two": "+--+++-+"}, images=5, repeats=2)
    labels = [{**result, "drawn": result["prediction"]} for result in run.results]
    found = audited(run, labels)
    assert (found["n"], found["agreement"]) == (26, 100)
    assert found["corrected_overall"] == pytest.approx(run.overall)
    assert found["corrected_overall_interval"] == pytest.approx(run.summary["overall_interval"])
    assert "nothing to read for them: 2, such as that of 'q5'" in found["warnings"][0]


def test_a_reply_with_nothing_to_read_is_not_corrected():
    run = scored_run("run", {"task": "????"})
    for name in ("q2", "q3"):
        Path(f"run-replies/{name}.txt").write_text("")
    run = provise.run("bench", "folder:run-replies", answer="text", progress=False)
    assert audited(run, truths(run, [0]))["corrected_overall"] == 50


def test_the_kinds_of_disagreement_and_the_reviewers():
    run = scored_run("run", {"task": "+?+-+"})
    first = [*truths(run, [0, 1, 3]), {"id": "q2", "drawn": None}]
    found = audited(run, first, truths(run, [0, 1, 2]))
    assert found["kinds"] == {"missed": 2, "invented": 1, "misread": 1, "rejected": 0}
    assert (found["n"], found["agreement"]) == (4, 100 * 1.5 / 4)
    assert found["corrected_overall"] == 60 + 100 * 1.5 / 4
    assert [each["n"] for each in found["reviewers"].values()] == [4, 3]
    (pair,) = found["between_reviewers"]
    assert (pair["reviewers"], pair["n"], round(pair["agreement"])) == (["a", "b"], 3, 67)
    shown = cli("audit", "run", "--labels", "a.jsonl", "--labels", "b.jsonl").out
    assert "a and b agree with each other on 66.7%" in shown
    assert "9 (incorrect)" in shown


def test_what_was_picked_by_hand_enters_no_figure():
    run = scored_run("run", {"task": "+++?" * 5})
    alone = audited(run, truths(run, [0, 1, 2]))
    found = audited(run, truths(run, [0, 1, 2]), truths(run, [3, 7], picked=True))
    assert [label["id"] for label in found.pop("picked")] == ["q3", "q7"]
    assert found | {"picked": []} == alone
    only = audited(run, truths(run, [3], picked=True))
    assert (only["n"], only["agreement"], only["corrected_overall"]) == (0, None, None)


def test_labels_of_the_failures_alone_give_no_corrected_score():
    run = scored_run("run", {"task": "+++?" * 10})
    found = audited(run, truths(run, range(3, 40, 4)))
    assert (found["n"], found["corrected_overall"]) == (10, None)
    assert "no random sample" in found["warnings"][0]


def test_a_models_labels_are_marked_and_give_way_to_a_persons():
    run = scored_run("run", {"task": "+??+"})
    found = audited(run, truths(run, [0, 1], model_labelled=True), [{"id": "q1", "drawn": None}])
    assert (found["n"], found["model_labelled"], found["agreement"]) == (2, 1, 100)
    assert found["reviewers"]["model:a"]["model_labelled"]
    assert "Model-labelled: 2 of the 2" in cli("audit", "run", "--labels", "a.jsonl").out


def test_a_table_as_a_spreadsheet_saves_it(drawn):
    rows = {
        "choice": "(b)",
        "numbered": "7",
        "compass": "Front left",
        "angle": "44,5",
        "points": "[[80, 48], [224, 216]]",
        "box": "no_answer",
    }
    text = "ID;Drawn\r\n" + "".join(f"secret-id-{kind};{cell}\r\n" for kind, cell in rows.items())
    Path("mine.csv").write_text(text, encoding="utf-16")
    found = cli("audit", drawn.path, "--labels", "mine.csv", "--json").json
    differing = {each["id"]: (each["drawn"], each["kind"]) for each in found["disagreements"]}
    assert differing == {"secret-id-numbered": (7, "misread"), "secret-id-box": (None, "invented")}
    assert found["n"] == 6
    assert "no label for secret-mask" in found["warnings"][0]


def test_a_rough_click_changes_no_score_but_another_place_does(drawn):
    def box_score(edges):
        found = audited(drawn, [{"id": "secret-id-box", "drawn": edges}])
        return found["tasks"]["secret-box"]["corrected_score"]

    own = drawn.summary["tasks"]["secret-box"]["score"]
    assert box_score([0.22, 0.12, 0.58, 0.68]) == pytest.approx(own)
    assert box_score([0.2, 0.1, 0.6, 1.004]) == pytest.approx(100 * 0.6 / 0.9)


def test_a_rejected_overlay_may_hide_any_score(drawn, original):
    labels = [{"id": result["id"], "drawn": result["prediction"]} for result in drawn.results]
    accepted = audited(drawn, labels)
    labels[-1] |= {"drawn": None, "rejected": True}
    rejected = audited(drawn, labels)
    assert rejected["kinds"]["rejected"] == 1
    assert rejected["corrected_overall"] == accepted["corrected_overall"]
    labels[-1]["rejected"] = False
    at_worst = audited(drawn, labels)["corrected_overall_interval"][0]
    at_best = accepted["corrected_overall_interval"][1]
    assert rejected["corrected_overall_interval"] == pytest.approx([at_worst, at_best], abs=0.1)
    elsewhere = Mask.of(~load_mask(original.with_name("bench") / "assets/mask.png")).plain()
    found = audited(drawn, [{"id": "secret-id-mask", "drawn": elsewhere}])
    assert found["disagreements"][0]["label_score"] == 0


@pytest.mark.parametrize(
    ("kind", "reading", "alike", "unlike"),
    [
        ("points", [[0.2, 0.2], [0.7, 0.7]], [[0.71, 0.69], [0.2, 0.22]], [[0.2, 0.2]]),
        ("polyline", PATH, [[0.2, 0.8], [0.45, 0.35], [0.55, 0.35], [0.8, 0.6]], PATH[::-1]),
        ("boxes", [[0, 0, 0.2, 0.2], [0.5, 0.5, 1, 1]], [[0.5, 0.51, 1, 1], [0, 0, 0.2, 0.21]], []),
        ("direction", "right", 355.0, "back-right"),
        ("quantity", {"value": 1, "unit": "ft"}, {"value": 30.5, "unit": "cm"}, 1),
        ("count", 0, 0, None),
    ],
)
def test_what_counts_as_the_same_answer(kind, reading, alike, unlike):
    assert same(reading, alike, kind)
    assert not same(reading, unlike, kind)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([{"id": "secret-id-choise", "drawn": "A"}], "line 1: unknown id .* Did you mean"),
        ([{"id": "secret-id-choice", "repeat": 1, "drawn": "A"}], "no repeat 1"),
        ([{"id": "secret-id-choice", "answer": "A"}], "unknown column 'drawn'"),
        ([{"id": "secret-id-choice", "drawn": "E"}], "not one of its choices"),
        ([{"id": "secret-id-choice", "drawn": "A", "picked": "maybe"}], "true or false"),
        ([{"id": "secret-id-choice", "drawn": each} for each in "AB"], "line 2: .*another label"),
        ([{"id": "secret-id-numbered", "drawn": "none"}], "may be a count of 0"),
        ([{"id": "secret-id-mask", "drawn": {"size": [1, 1], "counts": [10**15]}}], "not a mask"),
        ([{"id": "secret-id-box", "drawn": None, "format": "provise.label.v2"}], "Upgrade"),
        ([{"id": "secret-id-box", "drawn": None, "reply_digest": "0"}], "of other drawings"),
    ],
)
def test_bad_labels_are_named(drawn, labels, message):
    with pytest.raises(provise.InputError, match=message):
        audited(drawn, labels)


def test_a_label_of_another_drawing_is_asked_again():
    scored_run("run", {"task": "++"})
    with serving("run") as server:
        for number in range(2):
            ask(server.url, f"cards/{number}", {"drawn": 1})
    Path("run-replies/q1.txt").write_text("Answer: 7")
    provise.run("bench", "folder:run-replies", answer="text", out="later", progress=False)
    shutil.copytree("run/labels", "later/labels")
    assert provise.audit("later")["n"] == 1
    with serving("later") as server:
        assert ask(server.url, "state").json["card"]["text"] == "Answer: 7"


def test_a_run_without_labels_says_how_to_get_some(drawn):
    refused = cli("audit", drawn.path, "--json")
    assert refused.status == 2
    assert "provise review" in json.dumps(refused.json)


def test_an_empty_cell_is_no_label():
    run = scored_run("run", {"task": "+" * 20})
    filled = {label["id"]: label["drawn"] for label in truths(run, range(0, 20, 4))}
    rows = [f"q{n},{filled.get(f'q{n}', ('', 'NA', ' ')[n % 3])}" for n in range(20)]
    Path("sheet.csv").write_text("\n".join(["id,drawn", *rows]))
    found = provise.audit(run, labels="sheet.csv")
    assert (found["n"], found["agreement"]) == (5, 100)


def test_the_report_keeps_an_audit_of_a_file_and_follows_its_corrections():
    run = scored_run("run", {"task": "++++"})
    file = write_labels("ada.jsonl", [*truths(run, [0, 1, 2]), {"id": "q3", "drawn": 9}])
    provise.audit(run, labels=file)
    with serving("run", pick=["q0"]) as server:
        ask(server.url, "cards/0", {"drawn": 7})
    shown = latest_audit(run.path)
    assert (shown["n"], shown["agreement"], len(shown["picked"])) == (4, 75, 1)
    write_labels(file, truths(run, range(4)))
    assert latest_audit(run.path)["agreement"] == 100
    provise.audit(run, labels=file)
    Path(file).unlink()
    assert latest_audit(run.path)["agreement"] == 100
    assert "corrected to" in words_of(provise.report(run, out="out"))


def test_every_drawing_of_a_vote_is_offered_and_the_vote_is_taken_again():
    """The parser reads one wrong answer, and misses two right ones."""
    replies = cycle(["III", "Answer: 9", "iii"])
    bench = counting_package(size=2)
    run = provise.run(bench, lambda prompt, images: next(replies), answer="text", vote=3)
    with serving(run.path) as server:
        for number in range(server.total):
            text = ask(server.url, "state").json["card"]["text"]
            ask(server.url, f"cards/{number}", {"drawn": 9 if "9" in text else 3})
    found = provise.audit(run)
    assert (found["n"], found["kinds"]["missed"]) == (6, 4)
    assert (found["overall"], found["corrected_overall"]) == (0, 100)


def test_a_label_that_picks_the_twin_of_the_true_choice_is_right_as_in_a_run():
    twins = record(
        "q", task="task", choices=["cup", "jug", "cup"], answer="A", answer_type="choice"
    )
    run = provise.run(write_package("bench", [twins]), "control:copy", progress=False)
    (listed,) = audited(run, [{"id": "q", "drawn": "C"}])["disagreements"]
    assert listed["label_outcome"] == "correct"
