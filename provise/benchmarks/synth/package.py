"""Write the synthetic benchmark as an ordinary `genbench.v1` package."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from provise.benchmarks.synth import interaction, perceiving, reasoning, understanding
from provise.benchmarks.synth.example import Example, Randomness, UnclearError
from provise.benchmarks.synth.scene import Pixels
from provise.core.errors import InputError, unknown
from provise.core.files import write_whole
from provise.core.workers import parallel_map
from provise.core.yaml_files import yaml_text

_MAKERS: dict[str, Callable[[Randomness], Example]] = {
    "counting": perceiving.counting,
    "depth": perceiving.depth,
    "orientation": perceiving.orientation,
    "size": perceiving.size,
    "grounding": understanding.grounding,
    "relationship": understanding.relationship,
    "perspective": understanding.perspective,
    "mental_modeling": understanding.mental_modeling,
    "multihop": reasoning.multihop,
    "prediction": reasoning.prediction,
    "feasibility": reasoning.feasibility,
    "affordance": interaction.affordance,
    "navigation": interaction.navigation,
    "trajectory": interaction.trajectory,
}
TASKS = tuple(_MAKERS)

_MANIFEST = {
    "schema_version": "provise.benchmark.v1",
    "benchmark": "synth",
    "data_file": "data.jsonl",
    "benchmark_root": ".",
    "routes": {
        "size": "size_bars",
        "prediction": "prediction_path",
        "feasibility": "feasibility_footprint",
    },
}
# Tasks whose samples have changed. A run that began with the earlier ones goes on with those.
_REVISIONS = dict.fromkeys(("mental_modeling", "prediction", "feasibility", "navigation"), 2)
_ATTEMPTS = 10_000  # Far beyond any sample's need: it only turns a fault into an error.
_BATCH = 256  # Samples queued at once, which keeps memory flat.


def make_item(seed: int, task: str, index: int) -> Example:
    """One sample, which depends on these three values and nothing else."""
    for attempt in range(_ATTEMPTS):
        with suppress(UnclearError):
            return _MAKERS[task](Randomness(seed, task, index, attempt))
    raise RuntimeError(f"no clear layout for {task} sample {index} with seed {seed}")


def _write_sample(folder: Path, seed: int, task: str, index: int) -> str:
    """Write a sample's images, and return its line of `data.jsonl`."""
    item, name = make_item(seed, task, index), f"{task}-{index:04d}"

    def saved(image: Pixels, suffix: str = "") -> str:
        path = f"assets/{name}{suffix}.png"
        pixels = cv2.cvtColor(image, cv2.COLOR_RGB2BGR) if image.ndim == 3 else image
        (folder / path).write_bytes(cv2.imencode(".png", pixels)[1].tobytes())
        return path

    if len(item.views) == 1:
        media = [{"type": "image", "path": saved(item.views[0]), "role": "primary"}]
    else:
        media = [
            {"type": "image", "path": saved(view, f"-{n}"), "role": "view", "label": f"View {n}"}
            for n, view in enumerate(item.views, 1)
        ]
    choices: list[dict[str, Any]] = [{"label": k, "text": v} for k, v in item.choices.items()]
    for choice, picture in zip(choices, item.pictures, strict=False):
        choice["media"] = {"type": "image", "path": saved(picture, f"-{choice['label']}")}
    answer, evaluation = item.answer, {"metric": item.metric, **item.evaluation}
    if item.mask is not None:
        path = evaluation["mask_path"] = saved(item.mask.astype(np.uint8) * np.uint8(255), "-mask")
        if answer is None:
            answer = {"type": "evaluation_target", "metric": item.metric, "path": path}
    record = {
        "schema_version": "genbench.v1",
        "id": name,
        "benchmark": "synth",
        "task": task,
        "split": "test",
        "input": {"type": "image" if len(media) == 1 else "multi_image", "media": media},
        "question": item.question,
        "answer": answer,
        "answer_type": item.answer_type,
        "choices": choices,
        "evaluation": evaluation,
        "metadata": item.metadata | ({"revision": _REVISIONS[task]} if task in _REVISIONS else {}),
    }
    return json.dumps(record) + "\n"


def write_package(folder: Path, *, per_task: int, seed: int, tasks: Sequence[str] = TASKS) -> None:
    """Write `per_task` samples of each task. `benchmark.yaml` comes last, and marks it whole."""
    for task in tasks:
        if task not in TASKS:
            raise unknown("synth task", task, TASKS)
    if not tasks:
        raise InputError(f"synth was given no task. Name one or more of: {', '.join(TASKS)}.")
    if per_task < 1:
        raise InputError(f"synth: per_task is {per_task}. Set it to 1 or more.")
    for name in ("benchmark.yaml", "data.jsonl", "assets"):
        if (folder / name).exists():
            raise InputError(f"{folder / name} already exists. Name a new or empty folder.")
    (folder / "assets").mkdir(parents=True)
    samples = ((task, index) for task in TASKS if task in tasks for index in range(per_task))
    with (folder / "data.jsonl").open("w", encoding="utf-8", newline="\n") as data:
        while batch := list(islice(samples, _BATCH)):
            data.writelines(parallel_map(lambda key: _write_sample(folder, seed, *key), batch))
    write_whole(folder / "benchmark.yaml", yaml_text(_MANIFEST))
