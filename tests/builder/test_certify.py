import json
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from PIL import Image

import provise
from provise.benchmarks.sources import open_benchmark
from provise.builder.validation.certificate import Certificate
from provise.builder.validation.metric_check import MetricUse
from provise.builder.validation.painted_check import Trials, certify
from provise.builder.validation.trial_questions import from_benchmark, from_synth
from provise.builder.validation.trials import AnswerRange
from provise.core.answers import Boolean, Count
from provise.core.errors import NoAnswer
from provise.core.paths import library_folder
from provise.core.registry import Definition
from provise.core.yaml_files import read_yaml, yaml_text
from provise.drawings.base import COMPONENTS, Picture
from provise.protocols.protocol import load_protocol
from tests.support.packages import cli, counting_package, record, scene, write_package

POINT = {"task": "pointing", "answer": [[0.5, 0.5]], "answer_type": "points"}
POINT["evaluation"] = {"metric": "point_distance"}


def variant(of, **changes):
    """A library protocol with some keys replaced, in a file of a user's."""
    data = read_yaml(library_folder("protocols") / f"{of}.yaml") | {"name": "own", "tasks": []}
    Path("own.yaml").write_text(yaml.safe_dump(data | changes))
    return "own.yaml"


def verdicts_by(function, monkeypatch, method="deterministic"):
    """A protocol for yes or no, whose whole parser is one function of the drawing."""
    COMPONENTS["align"]  # Loads the registry.
    definition = Definition("trial_reader", 1, method, function)
    monkeypatch.setitem(COMPONENTS._definitions, definition.name, definition)
    parser = {"steps": [{"id": "verdict", "use": definition.name}]}
    prompt = "{{ question }} Draw a square at the bottom left for yes, or at the right for no."
    return variant("verdict_slots", parser=parser, prompt=prompt)


@pytest.mark.slow
def test_the_command_passes_a_sound_protocol_and_writes_its_certificate():
    arguments = ["certify", "counting", "--bench", counting_package(), "--samples", 1]
    done = cli(*arguments, "--json")
    assert (done.status, done.json["passed"], done.json["contact_sheet"]) == (0, True, None)
    assert done.json == json.loads(Path("runs/certify/counting/certificate.json").read_text())
    low, high = done.json["read_rate_interval"]
    assert 0.7 < low < high == done.json["read_rate"] == 1
    ran = provise.run("bench", "control:copy", progress=False)
    assert done.json["digest"] == ran.summary["tasks"]["counting"]["digest"]
    table = cli(*arguments).out
    assert ["bars", "1/1", "100.0%", "20.6–100.0%"] in [row.split() for row in table.splitlines()]
    assert "Passed" in table


@pytest.mark.slow
def test_a_parser_that_answers_on_anything_fails(monkeypatch):
    def eager(drawn: Picture) -> Boolean:
        red, green, blue = drawn.rgb.astype(int).transpose(2, 0, 1)
        columns = (np.minimum(red, blue) - green).max(axis=0)
        return Boolean(value=columns.argmax() < len(columns) / 2)

    done = cli("certify", verdicts_by(eager, monkeypatch), "--samples", 2, "--out", "x", "--json")
    assert (done.status, done.json["read_rate"], done.json["false_answer_rate"]) == (1, 1, 1)
    assert "conflict" in done.json["false_answers_by_condition"]
    assert Image.open(done.json["contact_sheet"]).width > 1000


def test_a_crash_fails_even_where_no_answer_is_right(monkeypatch):
    def brittle(drawn: Picture) -> Boolean:
        if not np.ptp(drawn.rgb.reshape(-1, 3), axis=0).any():
            raise ZeroDivisionError
        raise NoAnswer("nothing")

    certificate = provise.certify(verdicts_by(brittle, monkeypatch), samples=1)
    assert certificate["errors"] == 1
    assert "crashed" in " ".join(certificate["failures"])


@pytest.mark.usefixtures("quick_certificates")
def test_a_painter_and_a_parser_that_disagree_fail():
    painter = {"use": "slot_square", "params": {"colour": "$square", "slots": 6}}
    certificate = provise.certify(variant("prediction", painter=painter), samples=1)
    assert not certificate["passed"]
    assert certificate["read_rate"] < 0.3
    assert not certificate["metrics"][0]["passed"]


@pytest.mark.slow
def test_a_mark_colour_that_is_common_in_the_images_fails_where_a_rare_one_passes():
    records = [
        record(f"q{n}", **POINT, input={"media": [{"path": f"assets/{n}.png"}]}) for n in range(3)
    ]
    write_package("bench", records)
    for seed in range(3):
        image = np.dstack([scene(seed)[..., 0]] * 3)
        for centre in np.random.default_rng(seed).integers(0, (320, 240), (40, 2)).tolist():
            cv2.circle(image, centre, 22, (0, 255, 255), cv2.FILLED)
        Image.fromarray(image).save(f"bench/assets/{seed}.png")
    common, rare = (
        provise.certify(variant("grounding", marks={"dot": colour}), bench="bench", samples=3)
        for colour in ("#00FFFF", "#FF00FF")
    )
    assert (common["passed"], rare["passed"]) == (False, True)


@pytest.mark.usefixtures("quick_certificates")
def test_a_lax_metric_shows_and_a_blind_one_fails_without_changing_what_is_read():
    protocol = load_protocol("trajectory")
    metrics = [MetricUse(name="dfd", settings={"threshold": limit}) for limit in (0.05, 0.4, 2)]
    with from_synth(protocol, 2, seed=0) as material:
        certificate = certify(protocol, material.questions, metrics, samples=2).certificate
    strict, lax, blind = certificate.metrics
    assert strict.wrong_full_rate < 0.05 < lax.wrong_full_rate < blind.wrong_full_rate == 1
    assert [check.passed for check in certificate.metrics] == [True, True, False]
    assert not certificate.passed


@pytest.mark.usefixtures("quick_certificates")
def test_the_truth_changes_nothing_and_the_seed_does():
    def certified(folder, answers, seed=0):
        bench = write_package(folder, [record(f"q{n}", answer=a) for n, a in enumerate(answers)])
        protocol = load_protocol("counting")
        with open_benchmark(bench) as benchmark:
            material = from_benchmark(protocol, benchmark)
            found = certify(protocol, material.questions, material.metrics, samples=1, seed=seed)
            drawn = Trials(protocol, material.questions, seed, AnswerRange()).draw("compressed", 0)[
                2
            ]
        return found.certificate, drawn.tobytes()

    certificate, drawn = certified("first", [1, 2, 3])
    assert certified("swapped", [3, 0, 7]) == (certificate, drawn)
    assert certified("seeded", [1, 2, 3], seed=1)[1] != drawn
    stored = yaml_text(certificate.plain())
    assert Certificate.model_validate(yaml.safe_load(stored)) == certificate
    assert "first" not in stored


def test_damage_leaves_a_code_in_its_slot():
    protocol = load_protocol("prediction")
    with open_benchmark(counting_package()) as benchmark:
        trials = Trials(protocol, from_benchmark(protocol, benchmark).questions, 0, AnswerRange())
    for condition in ("cropped", "zoomed", "redrawn"):
        for index in range(8):
            _, answer, image = trials.draw(condition, index)
            columns = np.flatnonzero((image == (255, 0, 255)).all(axis=2).any(axis=0))
            assert Count(value=int(12 * columns.mean() / image.shape[1]) + 1) == answer


def test_a_place_moves_with_the_scene_and_a_mask_stays_put():
    def offset(index):
        _, answer, image = trials.draw("zoomed", index)
        dot = np.argwhere((image == (0, 255, 255)).all(axis=2)).mean(axis=0) / image.shape[:2]
        return np.abs(dot[::-1] - answer.points[0]).max()

    with from_synth(load_protocol("grounding"), 2, seed=0) as material:
        trials = Trials(load_protocol("grounding"), material.questions, 0, AnswerRange())
        assert 0.04 < max(map(offset, range(10))) < 0.2
        masks = [question.model_copy(update={"kind": "mask"}) for question in material.questions]
        assert not Trials(load_protocol("affordance"), masks, 0, AnswerRange()).draw("zoomed", 0)


def test_questions_are_made_up_for_hints_of_any_name():
    graph = read_yaml(library_folder("protocols") / "feasibility_footprint.yaml")["parser"]
    graph["steps"][0]["params"]["hint"] = "bay"
    painter = {"use": "footprint", "params": {"colour": "$footprint", "space": "bay"}}
    own = variant("feasibility_footprint", hints={"bay": "required"}, parser=graph, painter=painter)
    with from_synth(load_protocol(own), 4, seed=0) as material:
        assert all(len(question.hints["bay"]) >= 3 for question in material.questions)
        assert len({q.images[0].width / q.images[0].height for q in material.questions}) == 4


@pytest.mark.usefixtures("quick_certificates")
def test_a_plain_number_is_tried_without_a_unit():
    angle = Path(__file__).parents[1] / "golden/protocols/angle.yaml"
    assert provise.certify(angle, samples=1)["read_rate"] > 0.9


def test_tasks_that_a_protocol_is_meant_for_come_before_those_that_it_fits():
    records = [record(), record("q2", task="tally"), record("q3", **POINT)]
    with open_benchmark(write_package("bench", records, "routes: {tally: prediction}")) as bench:
        assert from_benchmark(load_protocol("counting"), bench).tasks == ["counting"]
        assert from_benchmark(load_protocol("prediction"), bench).tasks == ["tally"]
        assert from_benchmark(load_protocol(variant("counting")), bench).tasks == [
            "counting",
            "tally",
        ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("trajectory --bench bench", "it reads a polyline, but the answer is a count"),
        ("counting --bench bench --task tally", "tally"),
        ("counting --bench bench --samples 0", "at least 1"),
        ("counting --seed -1", "0 or more"),
        ("own.yaml", "has no painter"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(arguments, message):
    counting_package()
    variant("counting", painter=None)
    done = cli("certify", *arguments.split())
    assert (done.status, message in done.err, Path("runs").exists()) == (2, True, False)


def test_a_protocol_that_a_judge_reads_is_refused(monkeypatch):
    def ask(drawn: Picture) -> Boolean:
        raise AssertionError

    with pytest.raises(provise.InputError, match="read by a judge"):
        provise.certify(verdicts_by(ask, monkeypatch, "vlm"))
