"""A frozen protocol means what it says. The follower and the judges here are stand-ins."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import provise
from provise.builder.validation.listed_shapes import ListedShape, drawn
from provise.builder.validation.prompt_check import TRIALS, ListedDrawing
from provise.core.errors import MissingExtraError
from provise.core.paths import library_folder
from provise.core.yaml_files import read_yaml, yaml_text
from provise.protocols.prompt_marks import colour_fault
from provise.protocols.protocol import load_protocol
from provise.vision.images import decode
from tests.drawings.pictures import question
from tests.protocols.test_library import ASKED, NAMES
from tests.support.follower import follow, is_following, shape, told
from tests.support.packages import cli, lettered, record, scene, write_package
from tests.support.servers import failure, verdict

pytestmark = pytest.mark.usefixtures("quick_certificates")
AGENT, JUDGE = ("--agent", "openai:agent"), ("--judge", "openai:judge")
SLOTS = "{{ question }} The bottom has {{ choices | length }} slots. "
SQUARE = "Draw a {{ marks.square }} square in the answer's slot, counting from "
BACKWARDS, FORWARDS = SLOTS + SQUARE + "right to left.", SLOTS + SQUARE + "left to right."
LETTER = "{{ question }} In {{ marks.square }}, write the letter of the answer."
ORDER = {"task": "order", "choices": lettered("ab", "ba", "aa", "bb"), "answer": "B"}


def written(base="choice_slots", fields=ORDER, **changes):
    write_package("bench", [record(**fields)])
    data = read_yaml(library_folder("protocols") / f"{base}.yaml")
    Path("mine").mkdir(exist_ok=True)
    Path("mine/p.yaml").write_text(yaml_text(data | {"tasks": [fields["task"]]} | changes))


def freeze(*options):
    done = cli("freeze", "mine/p.yaml", "--bench", "bench", "--samples", 1, "--json", *options)
    assert ("frozen" in read_yaml(Path("mine/p.yaml"))) == (done.status == 0)
    return done.json


def marks_on_scores(**options):
    run = provise.run("bench", "control:oracle", **options)
    return {each["prompt_check"] for each in (*run.results, *run.summary["tasks"].values())}


def test_a_prompt_that_asks_for_another_colour_cannot_freeze():
    written(prompt=SLOTS + "Draw a magenta square.", marks={"square": "#00FFFF"})
    (reason,) = freeze()["failures"]
    assert "reads cyan, which the prompt never names (it asks for magenta)" in reason


@pytest.mark.parametrize(
    ("prompt", "text", "fault"),
    [
        ("{{ convention }} Ring it in red.", "Where?", "names red, which no step reads"),
        ("{{ convention }} Ring it in #FE0101.", "Where?", "names red"),
        ("{{ convention }} Keep off the red cup.", "Where is the red cup?", None),
        ("{{ question }} Draw a dot.", "Where is the cyan cup?", "reads cyan"),
        ("{% if false %}{{ marks.dot }}{% endif %}Draw a dot.", "Where?", "reads cyan"),
        ("Draw a Turquoise dot with a black edge, as is required.", "Where?", None),
    ],
)
def test_colours_are_compared_both_ways(prompt, text, fault):
    found = colour_fault(
        load_protocol("grounding").changed(prompt=prompt), [question("points", text=text)]
    )
    assert fault in found if fault else found is None


@pytest.mark.parametrize("name", [name for name in NAMES if "learned" not in name])
def test_the_librarys_prompts_name_the_colours_that_are_read(name):
    try:
        assert colour_fault(load_protocol(name), [ASKED[name]]) is None
    except MissingExtraError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(("prompt", "model"), [(BACKWARDS, AGENT), (LETTER, JUDGE)])
def test_free_wording_that_misleads_is_refused_by_a_model_and_else_marked(server, prompt, model):
    server.respond = follow
    written(prompt=prompt, shows="state")
    (reason,) = freeze(*model)["failures"]
    assert "does not ask for what the parser reads" in reason
    frozen = freeze("--smoke-model", "control:oracle")
    assert (frozen["prompt_check"], frozen["shows"]) == ("unchecked", "code")
    assert marks_on_scores(protocols="mine") == {"unchecked"}


def test_free_wording_that_is_right_is_followed(server):
    server.respond = follow
    written(prompt=FORWARDS)
    assert freeze(*AGENT)["gates"]["following"]["read_back"] == TRIALS
    assert read_yaml(Path("mine/p.yaml"))["frozen"]["certificate"]["prompt_check"] == "followed"
    assert marks_on_scores(protocols="mine") == {"followed"}
    assert {told(call)[1][7] for call in server.calls} == set("ABCD")
    assert not any("slot_choice" in call.prompt for call in server.calls)


def test_the_convention_holds_by_construction_unless_the_prompt_contradicts_it(server):
    server.respond = follow
    written(prompt="{{ question }} {{ convention }}")
    assert marks_on_scores(protocols="mine", out="loose") == {"by construction"}
    assert freeze()["prompt_check"] == "by construction"
    written(prompt="{{ question }} {{ convention }} But number them from right to left.")
    assert not freeze(*AGENT)["passed"]
    written(prompt="{% if false %}{{ convention }}{% endif %}" + FORWARDS)
    assert freeze()["prompt_check"] == "unchecked"


@pytest.mark.parametrize(
    ("prompt", "reply", "check", "note"),
    [
        (FORWARDS, "I would rather not.", "unchecked", "no list of shapes"),
        (FORWARDS, '{"possible": false, "shapes": []}', "unchecked", "shapes cannot make"),
        ("{{ question }}! {{ convention }}", '{"shapes": []}', "by construction", "own words"),
    ],
)
def test_a_model_that_cannot_follow_shows_nothing(server, prompt, reply, check, note):
    server.respond = lambda call: reply
    written(prompt=prompt)
    frozen = freeze(*AGENT)
    assert (frozen["prompt_check"], note in frozen["warnings"][0]) == (check, True)


def test_a_follower_that_is_down_is_an_error_and_no_finding(server):
    server.respond = lambda call: failure(401)
    written(prompt=FORWARDS)
    assert "error" in freeze(*AGENT)


def judged(use, rule, fields=ORDER):
    options = [{"id": "options", "use": "choices"}] if "choices" in fields else []
    last = {"id": "answer", "use": use, "params": {"rule": rule}}
    steps = [*options, {"id": "image", "use": "edited"}, last]
    prompt = "{{ question }} Draw in {{ marks.square }}."
    written(fields=fields, prompt=prompt, parser={"steps": steps}, painter=None, shows="state")


def judge_that_sees_magenta(answer):
    """It abstains if there is no mark. Else it gives `answer`, or for None counts the marks."""

    def respond(call):
        if is_following(call):
            return json.dumps({"possible": False, "shapes": []})
        magenta = np.abs(decode(call.images[0]) - np.array((255, 0, 255))).max(2) < 90
        marks = cv2.connectedComponents(magenta.view(np.uint8))[0] - 1
        return verdict(answer or marks) if marks else verdict(None, "no_answer")

    return respond


def test_a_judge_that_solves_the_task_cannot_freeze_and_the_control_shows_it(server):
    server.respond = judge_that_sees_magenta("B")
    judged("judge_choice", "With no magenta dot, no answer; else give the objects' order.")
    result = freeze(*JUDGE)
    (reason,) = result["failures"]
    assert (result["gates"]["parsing"]["abstain_rate"], "meaningless marks" in reason) == (1, True)
    run = provise.run("bench", "control:scribble", protocols="mine", judge=JUDGE[1], repeats=4)
    assert (run.overall, run.summary["control"]) == (100, True)


@pytest.mark.slow
def test_a_judge_may_count_the_scribbles_but_not_the_scene(server):
    fields = {"task": "tally", "answer": 7}
    judged("judge_count", "With no magenta dot, no answer; else count the blocks.", fields)
    server.respond = judge_that_sees_magenta(7)
    assert not freeze(*JUDGE)["passed"]
    judged("judge_count", "Count the magenta marks.", fields)
    server.respond = judge_that_sees_magenta(None)
    assert freeze(*JUDGE)["gates"]["parsing"]["scribble_abstain_rate"] == 1


def test_a_judge_is_tried_with_a_metric_that_few_questions_have(server):
    server.respond = judge_that_sees_magenta(None)
    judged("judge_count", "Count the magenta marks.", {"task": "tally", "answer": 7})
    among = record("among", task="tally", choices=lettered("2", "7"), answer="B")
    rare = record("rare", task="tally", answer=7, evaluation={"metric": "smape"})
    write_package("bench", [among, rare])
    checks = freeze(*JUDGE)["gates"]["metric"]
    assert {check["name"]: check["right_full_rate"] for check in checks} == {
        "accuracy": 1,
        "smape": 1,
    }


def test_a_lax_metric_is_shown_with_its_real_settings():
    path = {"task": "way", "answer": [[0.2, 0.2], [0.8, 0.8]], "answer_type": "trajectory"}
    done = cli("build", write_package("bench", [record(**path)]), "--out", "built", "--samples", 2)
    assert (done.status, "dfd (threshold=0.4, num_points=20) is lax" in done.err) == (0, True)
    (metric,) = read_yaml(Path("built/way.yaml"))["frozen"]["certificate"]["metrics"]
    assert metric["settings"]["threshold"] == 0.4


NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


@given(
    st.sampled_from(ListedShape.model_fields["kind"].annotation.__args__),
    st.lists(st.tuples(NUMBERS, NUMBERS), max_size=4),
    st.fixed_dictionaries({"size": NUMBERS, "opacity": NUMBERS, "filled": st.booleans()}),
    st.text(max_size=8),
)
def test_any_shape_can_be_drawn(kind, points, looks, text):
    shapes = ListedDrawing(shapes=[shape(kind, "#00FF00", *points, text=text, **looks)]).shapes
    source = scene(size=(64, 48))
    assert drawn(source, shapes).shape == source.shape
    assert (source == scene(size=(64, 48))).all()
