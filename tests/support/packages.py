"""Small benchmark packages, and the command line as a user runs it."""

import contextlib
import io
import json
import os
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import cv2
import numpy as np
from PIL import Image

from provise.cli.main import main


def scene(seed=0, size=(320, 240)):
    """A muted, textured picture that holds none of the marks' colours."""
    rng = np.random.default_rng(seed)
    image = cv2.resize(rng.integers(70, 190, (6, 8, 3), np.uint8), size, interpolation=2)
    for _ in range(25):
        corner = rng.integers(0, size)
        shade = rng.integers(60, 200) + rng.integers(-35, 35, 3)
        cv2.rectangle(image, corner, corner + rng.integers(8, 50, 2), shade.tolist(), cv2.FILLED)
    return image


def record(name="q1", **fields):
    """A counting question, unless `fields` say otherwise."""
    base = {
        "schema_version": "genbench.v1",
        "id": name,
        "benchmark": "tiny",
        "task": "counting",
        "input": {"type": "image", "media": [{"path": "assets/0.png", "role": "primary"}]},
        "question": f"How many blocks are there? ({name})",
        "answer": 3,
    }
    return base | fields


def lettered(*texts):
    return [{"label": chr(65 + index), "text": text} for index, text in enumerate(texts)]


@cache
def _assets():
    mask = np.zeros((240, 320), np.uint8)
    mask[96:144, 128:192] = 255
    files = {name: io.BytesIO() for name in (0, 1, 2, "mask")}
    for name, file in files.items():
        Image.fromarray(mask if name == "mask" else scene(name)).save(file, "PNG")
    return {name: file.getvalue() for name, file in files.items()}


def write_package(folder, records, manifest=""):
    """Beside the records there are three scenes, and a mask of the middle of each."""
    folder = Path(folder)
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    for name, data in _assets().items():
        (folder / f"assets/{name}.png").write_bytes(data)
    lines = [line if isinstance(line, str) else json.dumps(line) for line in records]
    (folder / "data.jsonl").write_text("\n".join(lines) + "\n")
    (folder / "benchmark.yaml").write_text(f"benchmark: tiny\n{manifest}")
    return folder


def counting_package(folder="bench", size=3):
    return write_package(folder, [record(f"q{number}") for number in range(size)])


def with_plugin():
    """An environment in which the example plug-in is installed."""
    return os.environ | {"PYTHONPATH": str(Path(__file__).parent / "plugin")}


def cli(*arguments):
    """Run `provise …` in this process."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["provise", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    document = json.loads(out.getvalue()) if "--json" in arguments else None
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue(), json=document)
