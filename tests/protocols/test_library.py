"""The protocols of the 14 tasks. After changing a prompt, delete prompts.txt and run twice."""

from collections import Counter
from pathlib import Path

import pytest

from provise.core.files import library_folder, read_yaml
from provise.core.samples import ImageFile, Option
from tests.parsers.pictures import QUESTIONS, protocol, question

SNAPSHOT = Path(__file__).with_name("prompts.txt")
VIEW = ImageFile(path=Path("view.png"), digest="0", width=4, height=3, label="from the door")
CANDIDATES = tuple(Option(label=label, text=f"secret {label}", image=VIEW) for label in "AB")
ASKED = QUESTIONS | {
    "navigation": question("choice").model_copy(update={"options": CANDIDATES}),
    "mental_modeling": QUESTIONS["mental_modeling"].model_copy(update={"images": (VIEW, VIEW)}),
    "relationship": question("boolean", subj="cat", obj="mat", caption="The cat is on the mat."),
}
NAMES = sorted(ASKED)
TASKS = """counting depth orientation size grounding relationship perspective mental_modeling
multihop prediction feasibility affordance navigation trajectory"""


@pytest.mark.parametrize("name", NAMES)
def test_a_protocol_is_named_as_its_file_and_fits_its_kind_of_question(name):
    assert protocol(name).name == name
    protocol(name).check(ASKED[name])


def test_prompts_are_as_recorded():
    prompts = "".join(f"=== {n}\n{protocol(n).prompt.render(ASKED[n])}\n\n" for n in NAMES)
    if not SNAPSHOT.exists():
        SNAPSHOT.write_text(prompts, encoding="utf-8")
        pytest.fail(f"{SNAPSHOT} was missing and has been written. Read it, and commit it.")
    assert prompts == SNAPSHOT.read_text(encoding="utf-8")


def test_each_task_has_a_default():
    library = [read_yaml(path) for path in library_folder("protocols").glob("*.yaml")]
    assert {task for spec in library for task in spec.get("tasks", ())} >= set(TASKS.split())


def test_no_metric_of_a_kind_has_two_defaults():
    by_kind = Counter((p.kind, metric) for p in map(protocol, NAMES) for metric in p.spec.metrics)
    assert set(by_kind.values()) == {1}


def test_the_generator_is_not_told_of_the_candidate_views():
    assert "secret" not in protocol("navigation").prompt.render(ASKED["navigation"])


def test_a_statement_can_be_posed_without_its_optional_hints():
    prompt = protocol("relationship").prompt.render(question("boolean", text="Is it on the mat?"))
    assert "Is it on the mat?" in prompt
