"""A real generator's answers, in which the scene was redrawn at another size."""

import pytest

from provise.benchmarks.package import read_package
from provise.drawings.base import Viewable
from provise.vision.images import load
from tests.drawings.pictures import protocol, read, refusal


@pytest.fixture(scope="module")
def examples(shared):
    folder = shared / "data" / "paper-examples"
    return folder, {sample.question.task: sample for sample in read_package(folder).samples}


@pytest.mark.parametrize("task", ["counting", "depth", "orientation", "relationship", "navigation"])
def test_the_drawing_reads_right_and_its_source_holds_no_answer(examples, task):
    folder, samples = examples
    asked = samples[task].asked(protocol(task).spec.hints)
    source = load(asked.images[0].path)
    reading = read(task, source, load(folder / "drawn" / f"{task}.png"), asked)
    assert reading.answer == samples[task].target.answer
    assert refusal(task, source, source, asked)
    pictures = [step.view() for step in reading.steps.values() if isinstance(step, Viewable)]
    assert {(picture.shape[2], picture.dtype.name) for picture in pictures} == {(3, "uint8")}
