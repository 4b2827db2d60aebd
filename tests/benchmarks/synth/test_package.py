import json

import pytest

from provise.benchmarks.package import read_package
from provise.benchmarks.synth import TASKS, write_package
from provise.benchmarks.synth.example import Randomness
from provise.core.errors import InputError


def lines(folder):
    return (folder / "data.jsonl").read_text().splitlines()


def assets(folder):
    return {path.name: path.read_bytes() for path in (folder / "assets").iterdir()}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synth")
    write_package(folder, per_task=2, seed=5)
    return folder


def test_the_package_reader_takes_every_task(package):
    samples = read_package(package).samples
    assert len(TASKS) == 14
    assert [s.question.id for s in samples] == [f"{t}-000{i}" for t in TASKS for i in (0, 1)]
    assert all(sample.target.answer is not None for sample in samples)
    questions = {sample.question.task: sample.question for sample in samples}
    assert [view.label for view in questions["mental_modeling"].images] == [
        f"View {number}" for number in (1, 2, 3, 4)
    ]
    assert len({option.image.digest for option in questions["navigation"].options}) == 4


@pytest.mark.parametrize(("per_task", "tasks"), [(1, TASKS), (3, ["trajectory", "depth"])])
def test_a_sample_is_the_same_bytes_whatever_else_is_written(package, tmp_path, per_task, tasks):
    write_package(tmp_path, per_task=per_task, seed=5, tasks=tasks)
    assert len(lines(tmp_path)) == per_task * len(tasks)
    assert {line for line in lines(tmp_path) if "-0002" not in line} <= set(lines(package))
    common = {name: data for name, data in assets(tmp_path).items() if "-0002" not in name}
    assert common.items() <= assets(package).items()


def test_another_seed_gives_other_images(package, tmp_path):
    write_package(tmp_path, per_task=2, seed=6, tasks=["size", "prediction"])
    assert not set(assets(tmp_path).values()) & set(assets(package).values())


def test_metadata_holds_only_the_hints(package):
    hints = {r["task"]: set(r["metadata"]) - {"revision"} for r in map(json.loads, lines(package))}
    assert {task: names for task, names in hints.items() if names} == {
        "size": {"compare"},
        "relationship": {"subj", "obj", "caption"},
        "prediction": {"start_point"},
        "feasibility": {"space", "piece"},
        "trajectory": {"start_point"},
    }


def test_every_prefix_is_balanced_in_an_order_that_the_seed_sets():
    series = [
        [Randomness(seed, "task", index, 0).balanced("answer", "ABCD") for index in range(40)]
        for seed in (0, 1)
    ]
    assert series[0] != series[1]
    assert series[0][:4] * 10 != series[0]
    for end in range(1, 41):
        counts = [series[0][:end].count(label) for label in "ABCD"]
        assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"per_task": 0}, "1 or more"),
        ({"per_task": 1, "tasks": ["countin"]}, "Did you mean 'counting'"),
        ({"per_task": 1, "tasks": []}, "no task"),
    ],
)
def test_bad_settings_write_nothing(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        write_package(tmp_path / "out", seed=0, **settings)
    assert not (tmp_path / "out").exists()


def test_an_existing_package_is_not_overwritten(tmp_path):
    (tmp_path / "data.jsonl").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_package(tmp_path, per_task=1, seed=0)
    assert lines(tmp_path) == ["mine"]
