"""Fourteen tasks that the library was not made for, through the builder."""

import subprocess
import sys
from pathlib import Path

import provise
from tests.builder.test_agent import step, turn

# Types alone cannot tell that a pictured choice is a missing piece, so that takes an agent.
SCRIPTED = {
    "jigsaw": {
        "description": "The missing piece, matched to candidates that the generator never sees.",
        "shows": "state",
        "prompt": "{{ question }} Draw only the missing part. {{ convention }}",
        "hints": [],
        "marks": [],
        "steps": [
            step("options", "choices", with_images="true"),
            step("likenesses", "compare_views"),
            step("choice", "closest_view"),
        ],
        "painter": {"use": "candidate_view", "params": []},
    }
}


def test_most_freeze_with_a_drawn_state_and_no_judge(shared, server):
    maker = shared / "tools/make_tasks.py"
    subprocess.run([sys.executable, maker, shared / "data/coco", "tasks"], check=True)
    drawn = []
    for package in sorted(Path("tasks").iterdir()):
        name, options = package.name, {"progress": False}
        if draft := SCRIPTED.get(name):
            server.script = [turn("finish", draft=draft)]
        built = provise.build(package, out=name, agent=draft and "openai:scripted", **options)
        if (task := built["tasks"][name])["status"] != "frozen":
            print(f"\n{name}: {task['status']}, {task['reason']:.300}", end="")
            continue
        oracle = provise.run(package, "control:oracle", protocols=name, **options)
        print(f"\n{name}: {task['protocol']}, a {task['shows']}, {oracle.overall:.1f}", end="")
        if task["shows"] == "state" and oracle.overall >= 95:
            drawn.append(name)
    assert len(drawn) >= 12
