"""Runs with every kind of answer, and review servers on them."""

import json
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
from PIL import Image, ImageOps, PngImagePlugin

import provise
from tests.support.packages import lettered, record, write_package

SECRET_MODEL = "secret-model"
BAR = 40  # Pixels above and below the picture, in every drawing.
PATH = [[0.2, 0.8], [0.5, 0.3], [0.8, 0.6]]
BOXES = [[0.15, 0.2, 0.4, 0.5], [0.55, 0.45, 0.8, 0.85]]
SHIFT = np.array([0.05, -0.075])  # Of the scene in a shifted drawing: right and up.
REGION = {"mask_path": "assets/mask.png"}  # 0.4 to 0.6 both ways.
# For each task: its protocol, and its record's own fields.
KINDS = {
    "choice": ("choice_slots", {"answer": "B", "choices": lettered("cup", "<b>hat</b>", "key")}),
    "boolean": ("verdict_slots", {"answer": True, "answer_type": "boolean"}),
    "count": ("counting", {"answer": 3, "answer_type": "count"}),
    "numbered": ("counting", {"answer": "B", "choices": lettered("two", "four")}),
    "compass": ("orientation", {"answer": "front-left", "answer_type": "direction"}),
    "angle": ("arrow", {"answer": 45, "evaluation": {"metric": "angle_error"}}),
    "points": (
        "points",
        {"answer": [[0.25, 0.2], [0.7, 0.9]], "evaluation": {"metric": "point_distance"}},
    ),
    "box": ("box", {"answer": [0.2, 0.1, 0.6, 0.7], "evaluation": {"metric": "bbox_iou"}}),
    "path": (
        "trajectory",
        {"answer": PATH, "evaluation": {"metric": "dfd"}, "metadata": {"start_point": PATH[0]}},
    ),
    "mask": ("affordance", {"answer": None, "evaluation": {"metric": "mask_iou", **REGION}}),
    "length": ("dimension_line", {"answer": "1.5 m", "evaluation": {"metric": "qspatial_ratio"}}),
}


def package_of(folder, kinds):
    """One question for each, whose words are the kind's name."""
    records = [
        record(f"secret-id-{kind}", task=f"secret-{kind}", question=kind, **KINDS[kind][1])
        for kind in kinds
    ]
    return write_package(folder, records)


def drawn_run(folder, kinds):
    """Right drawings between bars, in files whose names and tags say who made them."""
    bench, replies = package_of(folder / "bench", kinds), folder / SECRET_MODEL
    options = {"routes": {f"secret-{kind}": KINDS[kind][0] for kind in kinds}, "progress": False}
    oracle = provise.run(bench, "control:oracle", out=folder / "oracle", **options)
    replies.mkdir()
    tags = PngImagePlugin.PngInfo()
    tags.add_text("Software", SECRET_MODEL)
    for result in oracle.results:
        with Image.open(oracle.path / result["reply"]) as image:
            framed = ImageOps.expand(image, (0, BAR), "black")
        framed.save(replies / f"{result['id']}.png", pnginfo=tags)
    return provise.run(bench, f"folder:{replies}", out=folder / "secret-run", **options)


def boxes_package(boxes=BOXES):
    return write_package("bench", [record("q", task="boxes", answer=boxes, answer_type="boxes")])


def shifted_boxes_run():
    """A right drawing of `BOXES`, by a generator that moved the whole scene by `SHIFT`."""
    bench, options = boxes_package(), {"routes": {"boxes": "boxes"}, "progress": False}
    oracle = provise.run(bench, "control:oracle", out="oracle", **options)
    with Image.open(oracle.path / oracle.results[0]["reply"]) as image:
        shifted = image.rotate(0, translate=tuple(SHIFT * image.size), fillcolor="grey")
    Path("replies").mkdir()
    shifted.save("replies/q.png")
    return provise.run(bench, "folder:replies", out="run", **options)


def written_boxes_run(boxes=BOXES):
    return provise.run(boxes_package(boxes), "control:oracle", answer="text", progress=False)


def saved(path):
    """The labels in a file, by their ids."""
    return {label["id"]: label for label in map(json.loads, Path(path).read_text().splitlines())}


def write_labels(path, labels):
    Path(path).write_text("".join(json.dumps(label) + "\n" for label in labels))
    return path


def near(found, wanted, tolerance=0.015):
    return np.shape(found) == np.shape(wanted) and np.allclose(found, wanted, atol=tolerance)


def ask(url, route="", body=None, **headers):
    """As the page would, unless `headers` say otherwise."""
    parts, posting = urlsplit(url), body is not None
    headers = {"Origin": f"http://{parts.netloc}" if posting else None} | headers
    connection = HTTPConnection(parts.netloc, timeout=60)
    connection.request(
        "POST" if posting else "GET",
        route if route.startswith("/") else parts.path + route,
        body if isinstance(body, bytes | None) else json.dumps(body).encode(),
        {name: value for name, value in headers.items() if value is not None},
    )
    reply = connection.getresponse()
    content = reply.read()
    connection.close()
    document = json.loads(content) if reply.headers["Content-Type"].endswith("json") else None
    return SimpleNamespace(status=reply.status, body=content, json=document, headers=reply.headers)


@contextmanager
def serving(*runs, **options):
    """`provise.review` in a thread. Afterwards, `ended` has what it returned."""
    page = Future()
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(provise.review, *runs, ready=page.set_result, **{"as_": "ada", **options})
        job.add_done_callback(lambda _: page.done() or page.set_exception(job.exception()))
        server = SimpleNamespace(**page.result())
        try:
            yield server
        finally:
            with suppress(ConnectionError):
                ask(server.url, "finish", {})
        server.ended = job.result()


@contextmanager
def review_command(*arguments):
    """The command in a process of its own, which is killed afterwards."""
    command = [sys.executable, "-m", "provise", "review", *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            opening = "".join(iter(lambda: process.stdout.readline().replace("}\n", ""), ""))
            yield SimpleNamespace(**json.loads(opening + "}"), process=process)
        finally:
            process.kill()
