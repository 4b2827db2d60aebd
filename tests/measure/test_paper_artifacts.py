"""The authors' seven artifacts themselves."""

import json
from pathlib import Path

import pytest

import provise
from provise.paper.artifact import find_artifact, open_artifact
from tests.support.artifacts import CASES, SIDES, drawn_package
from tests.support.packages import lettered

_LAST_OPERATORS = {
    "normalize_point": "point",
    "count_components": "count",
    "point_in_mask": "zone",
    "map_relation_to_choice": "relation",
    "validate_dimension_between": "length",
}
_PICTURED = [choice | {"media": "assets/0.png"} for choice in lettered("A", "B")]
_FIELDS = {
    "dense_depth_ab": {"answer": "(A)", "evaluation": {"coordinates": [[0.2, 0.2], [0.8, 0.8]]}},
    "direction_grid": {"answer": "left"},
    "binary_color_presence": {"answer": True},
    "label_code": {"answer": "A", "choices": lettered("1", "2")},
    "region_mask": {"answer": None, "evaluation": {"mask_path": "assets/mask.png"}},
    "state_similarity": {"answer": "A", "choices": _PICTURED},
    "trajectory": {"answer": [[9, 9], [99, 99]]},
}


@pytest.fixture(scope="module")
def artifacts(shared):
    folders = sorted((shared / "data/authors/configs/protocols").iterdir())
    return {folder: open_artifact(find_artifact(folder)).tasks for folder in folders}


def sort_of(task):
    steps = task.settings.get("parser_pipeline", {}).get("steps")
    return steps and _LAST_OPERATORS.get(steps[-1]["op"])


def test_all_37_tasks_compile_under_both_readings_and_leave_no_name_unfilled(
    artifacts, monkeypatch
):
    monkeypatch.setattr("provise.paper.components.clip.require_local", lambda: None)
    compiled = 0
    for folder, tasks in artifacts.items():
        fields = {
            name: CASES[sort_of(t)][0][0]
            if sort_of(t)
            else _FIELDS.get(t.reader, SIDES | {"answer": "A"})
            for name, t in tasks.items()
        }
        drawn_package([(each | {"task": name}, []) for name, each in fields.items()])
        asked = []
        for reading in ("paper", "ours"):
            out = Path(folder.name, reading)
            provise.export("bench", protocols=folder, reading=reading, out=out)
            assert len(list(out.glob("protocols/*.yaml"))) == len(tasks)
            lines = (out / "requests.jsonl").read_text().splitlines()
            asked.append([json.loads(line)["prompt"] for line in lines])
        assert asked[0] == asked[1]
        assert not any("{" in prompt for prompt in asked[0])
        compiled += len(tasks)
    assert compiled == 37


def test_each_graph_without_clip_reads_a_drawing_that_follows_its_prompt(artifacts):
    read = 0
    for folder, tasks in artifacts.items():
        graphs = {name: sort_of(task) for name, task in tasks.items() if sort_of(task)}
        cases = [
            (f | {"task": name}, pens) for name, sort in graphs.items() for f, pens in CASES[sort]
        ]
        if cases:
            drawn_package(cases, size=(800, 800))
            run = provise.run("bench", "folder:drawn", protocols=folder, out=folder.name)
            assert [r["outcome"] for r in run.results] == ["correct"] * len(cases)
            read += len(graphs)
    assert read == 16
