"""Components state what they read. Frozen prompts hold those words, so a snapshot pins them."""

import json
import re
from pathlib import Path

import pytest

from provise.core.errors import InputError, ProviseError
from provise.drawings.codes import slot_verdict
from provise.drawings.conventions import convention, states
from provise.drawings.graph import Graph, Step
from provise.protocols.protocol import load_protocol
from tests.drawings.pictures import FOUR, question
from tests.protocols.test_library import ASKED

SNAPSHOT = Path(__file__).with_name("conventions.txt")
RECORDED = dict(re.findall(r"=== (\w+)\n(.*?)\n\n", SNAPSHOT.read_text("utf-8"), re.DOTALL))


def _with_graph(protocol, graph):
    fields = {"name": "own", "prompt": "Draw.", "marks": protocol.spec.marks, "parser": graph}
    (path := Path("own.yaml")).write_text(json.dumps(fields))
    return path


@pytest.mark.parametrize("name", RECORDED)
def test_the_words_of_a_graph_never_change(name):
    protocol = load_protocol(name)
    if name == "relation_choice":  # The graph of this name, which the protocol does not use.
        protocol = load_protocol(str(_with_graph(protocol, name)))
    try:
        assert convention(protocol.parser, ASKED[name]) == RECORDED[name]
    except InputError as error:
        if "` extra. In a clone" not in str(error):
            raise
        pytest.skip(str(error))


def test_a_prompt_that_includes_the_convention_follows_the_parameters_and_the_question():
    slots = load_protocol("prediction").changed(prompt="{{ convention }}")
    other = slots.with_step("slot", params={"slots": 7}).changed(marks={"square": "#00FFFF"})
    said = other.prompt.render(question("count"))
    assert ("7 slots" in said, "cyan (#00FFFF)" in said, "magenta" in said) == (True, True, False)
    by_choice = load_protocol("choice_slots").changed(prompt="{{ convention }}")
    assert f"- slot 4: {FOUR.options[3].text}" in by_choice.prompt.render(FOUR)


def test_a_step_that_the_answer_does_not_use_says_nothing():
    point = load_protocol("grounding")
    *first, last = point.spec.parser.steps
    idle = Step(id="idle", use="find_marks", params={"colour": "#FF0000"})
    longer = point.changed(parser=Graph(steps=(*first, idle, last)))
    assert "red" not in convention(longer.parser, question("points")).split()


def test_a_graph_that_reads_a_code_cannot_claim_to_show_a_state():
    assert load_protocol("choice_slots").changed(shows="state").spec.shows == "code"
    assert load_protocol("counting").spec.shows == "state"


def test_a_component_with_no_statement_is_named():
    silent = load_protocol("vtl").changed(prompt="{{ convention }}")
    with pytest.raises(InputError, match="does not state one"):
        silent.prompt.render(question("score"))


def test_a_statement_takes_only_what_its_component_does():
    with pytest.raises(ProviseError, match="takes `colour`, which slot_verdict does not"):
        states(slot_verdict)(lambda colour: colour)
