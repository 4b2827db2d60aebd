"""Protocols that were frozen before some components were merged ask and read as they did then."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from provise.drawings.base import COMPONENTS, PAINTERS, Canvas
from provise.protocols.freezing import frozen_data
from provise.protocols.protocol import compile_protocol, library, load_protocol
from provise.store.renamed_steps import INLINED_GRAPHS, MERGED_COMPONENTS, MERGED_PAINTERS
from tests.golden import fingerprints as golden

SAMPLES = Path(__file__).with_name("merged-steps-v1")
THEN = json.loads((SAMPLES / "read.json").read_text())
CASES = golden.recorded_cases(golden.DATA)


@pytest.mark.parametrize("name", THEN["protocols"])
def test_a_frozen_protocol_asks_reads_and_paints_as_it_did(name):
    protocol, then = load_protocol(SAMPLES / f"{name}.yaml"), THEN["protocols"][name]
    question = golden.question_of(CASES[name], golden.DATA)
    source, drawings = golden.pictures(CASES[name], golden.DATA)
    answers = {
        each: protocol.read(question, source, drawings[each]).answer for each in then["answers"]
    }
    assert protocol.prompt.render(question) == then["prompt"]
    assert {each: answer and answer.plain() for each, answer in answers.items()} == then["answers"]
    painted = protocol.paint(Canvas(source, question, np.random.default_rng(0)), answers["clean"])
    assert protocol.read(question, source, painted).answer == answers["clean"]
    assert frozen_data(protocol, "task", [])["frozen"]["digest"] == protocol.spec.frozen.digest


def test_the_samples_hold_every_old_name_and_none_is_registered():
    used = set(re.findall(r"use: (\w+)", "".join(map(Path.read_text, SAMPLES.glob("*.yaml")))))
    assert used >= {*MERGED_COMPONENTS, *MERGED_PAINTERS}
    assert not any(name in COMPONENTS for name in MERGED_COMPONENTS)
    assert not any(name in PAINTERS for name in MERGED_PAINTERS)


def test_a_file_with_old_names_is_frozen_with_the_new_ones():
    data = yaml.safe_load((SAMPLES / "depth_circled.yaml").read_text())
    del data["frozen"]
    frozen = frozen_data(compile_protocol(data, SAMPLES / "own.yaml"), "task", [])
    assert [step["use"] for step in frozen["parser"]["steps"]][-2:] == [
        "wanted_depth",
        "depth_choice",
    ]
    assert frozen["painter"] == {"use": "nearness_map", "params": {"rings": "#FF0000"}}


@pytest.mark.parametrize("graph", THEN["graphs"])
def test_a_graph_is_still_found_by_its_name(graph):
    marks = {name: "#FF00FF" for p in library() for name in p.spec.marks}
    marks |= {"first": "#FF00FF", "second": "#00FFFF"}
    data = {"name": "own", "prompt": "Draw.", "marks": marks, "parser": graph}
    used = {step.component.name for step in compile_protocol(data, SAMPLES / "own").parser.steps}
    successors = {name: successor.use for name, successor in MERGED_COMPONENTS.items()}
    assert used >= {successors.get(name, name) for name in THEN["graphs"][graph]}
    assert INLINED_GRAPHS.keys() <= THEN["graphs"].keys()
