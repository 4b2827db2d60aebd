"""The library's drawing protocols. After changing a prompt, delete prompts.txt and run twice."""

import re
from collections import Counter
from pathlib import Path

import pytest

from provise.core.errors import InputError
from provise.core.paths import library_folder
from provise.core.samples import ImageFile, Option
from provise.core.yaml_files import read_yaml
from provise.protocols.prompt_marks import prompt_check
from tests.drawings.pictures import FOUR, QUESTIONS, protocol, question
from tests.support.drawings import asking

SNAPSHOT = Path(__file__).with_name("prompts.txt")
VIEW = ImageFile(path=Path("view.png"), digest="0", width=4, height=3, label="from the door")
CANDIDATES = tuple(Option(label=label, text=f"secret {label}", image=VIEW) for label in "AB")
ASKED = QUESTIONS | {
    "navigation": question("choice").model_copy(update={"options": CANDIDATES}),
    "mental_modeling": QUESTIONS["mental_modeling"].model_copy(update={"images": (VIEW, VIEW)}),
    "relationship": question("boolean", subj="cat", obj="mat", caption="The cat is on the mat."),
    "marked_object": asking("choice", "cup", "cat", option_places=[[0.2, 0.5], [0.8, 0.5]]),
    "depth_circled": question("choice", ["A", "B"]),
    "relation_choice": question("choice", ["left", "right"], subj="cat", obj="mat"),
    "counting_choice": question("choice", ["1-2", "3 or more"], text="How many cups are there?"),
    "depth_points": asking(
        "choice", "cup", "cat", text="Which is nearer?", coordinates=[[0.2, 0.5], [0.8, 0.5]]
    ),
    "ordering": question("choice", ["cup, cat", "cat, cup"], text="From left to right?"),
    "grid_moves": question("choice", ["RRD", "RDR"], text="Which moves lead from S to E?"),
    "maze": QUESTIONS["trajectory"],
    "relation_verdict": question("boolean", relation="left of"),
    "arrow_choice": question("choice", ["left", "front"], text="Which way does the cat face?"),
    "plan_heading": question("choice", ["left", "front"], text="Which way does the cat face?"),
    "plan_view": question("choice", ["back-left", "above"], text="Where is the cat from the cup?"),
    "plan_side": question("choice", ["left", "front"], text="Which side of the cat faces us?"),
    "position": question("choice", ["left", "top"], text="Where is the cat?"),
    "heights": question("choice", ["cup", "cat"], text="Which is higher above the floor?"),
    "plan_distances": question("choice", ["cup", "cat"], text="Which is nearer to the door?"),
    "plan_relation": question("boolean", text="Is the cat behind the cup?"),
    "relation_zone": question("boolean", text="Is the cat under the table?"),
    "relation_sides": question("choice", ["blocking", "left of"], text="Where is the cat?"),
    "depth_boxes": asking(
        "choice", "cup", "cat", text="Which is nearer?", option_places=[[0.2, 0.5], [0.8, 0.5]]
    ),
}
NAMES = sorted(path.stem for path in library_folder("protocols").glob("*.yaml"))
ASKED |= {name: ASKED["navigation"] for name in NAMES if name.startswith("navigation")}
ASKED |= {
    name: FOUR if protocol(name).kind == "choice" else question(protocol(name).kind)
    for name in NAMES
    if name not in ASKED
}
TASKS = """counting depth orientation size grounding relationship perspective mental_modeling
multihop prediction feasibility affordance navigation trajectory"""


@pytest.mark.parametrize("name", NAMES)
def test_a_protocol_is_named_as_its_file_and_fits_its_kind_of_question(name):
    assert protocol(name).name == name
    try:
        protocol(name).check(ASKED[name])
    except InputError as error:
        if "` extra. In a clone" not in str(error):
            raise
        pytest.skip(str(error))


def test_prompts_are_as_recorded():
    prompts = "".join(f"=== {n}\n{protocol(n).prompt.render(ASKED[n])}\n\n" for n in NAMES)
    if not SNAPSHOT.exists():
        SNAPSHOT.write_text(prompts, encoding="utf-8")
        pytest.fail(f"{SNAPSHOT} was missing and has been written. Read it, and commit it.")
    assert prompts == SNAPSHOT.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_prompt_names_its_colours_through_its_marks(name):
    words = re.sub(r"\{[{%].*?[}%]\}", "", protocol(name).spec.prompt)
    assert not re.search(r"\b(red|orange|yellow|green|cyan|blue|violet|magenta|pink)\b", words)


@pytest.mark.parametrize("name", NAMES)
def test_a_prompt_agrees_with_its_parser_by_construction(name):
    assert prompt_check(protocol(name), [ASKED[name]]) == "by construction"


def test_each_task_has_a_default():
    library = [read_yaml(path) for path in library_folder("protocols").glob("*.yaml")]
    assert {task for spec in library for task in spec.get("tasks", ())} >= set(TASKS.split())


def test_no_metric_of_a_kind_has_two_defaults():
    defaults = map(protocol, set(NAMES) - {"written_number"})  # It takes what is not a length.
    by_kind = Counter((p.kind, metric) for p in defaults for metric in p.spec.metrics)
    assert set(by_kind.values()) == {1}


def test_the_generator_is_not_told_of_the_candidate_views():
    assert "secret" not in protocol("navigation").prompt.render(ASKED["navigation"])


def test_a_statement_can_be_posed_without_its_optional_hints():
    prompt = protocol("relationship").prompt.render(question("boolean", text="Is it on the mat?"))
    assert "Is it on the mat?" in prompt
