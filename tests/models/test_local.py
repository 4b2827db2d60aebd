"""What local models do without their extra, and the parts of them that need no weights."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from provise.baselines import phrases, specialist
from provise.core.answers import Box
from provise.core.samples import Option, Question
from provise.models.hf import is_looping
from provise.models.local.batches import Batcher
from provise.models.local.perception import distinct
from tests.support.packages import cli, counting_package


@pytest.mark.parametrize("model", ["diffusers:a/b", "hf:a/b", "local:specialist"])
def test_a_missing_extra_gives_the_install_command(model):
    done = cli("run", counting_package(), "--model", model)
    assert (done.status, 'pip install ".[local]"' in done.err) == (2, True)


def test_a_missing_ray_gives_the_install_command(server, monkeypatch):
    monkeypatch.setattr("provise.models.cluster.find_spec", lambda name: None)
    done = cli("run", counting_package(), "--model", "openai:any", "--ray", "127.0.0.1:9")
    assert (done.status, 'pip install ".[ray]"' in done.err) == (2, True)


@pytest.mark.parametrize(
    ("read", "text", "phrase"),
    [
        (phrases.counted, "How many chairs are there in the image?", "chair"),
        (phrases.counted, "How many red wine glasses can you see?", "red wine glass"),
        (phrases.counted, "Count the people.", "person"),
        (phrases.counted, "What is the number of buses in this photo?", "bus"),
        (phrases.counted, 'How many instances of "skis" are there?', "skis"),
        (phrases.sought, "Mark every traffic light in the image.", "traffic light"),
        (phrases.counted, "Is it raining?", None),
        (phrases.sought, "Point to the stop sign.", "stop sign"),
        (phrases.sought, "Where is the ball that is closest to the cone?", "ball"),
        (phrases.sought, "Mark every pixel of the elephant in this image.", "elephant"),
    ],
)
def test_what_a_question_is_about(read, text, phrase):
    assert read(Question(id="q", task="t", text=text, kind="count")) == phrase


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("Which is taller?", "pole"),
        ("Which has the greatest height?", "pole"),
        ("Which is the widest?", "bench"),
        ("Which has the larger width?", "bench"),
        ("Which of the highlighted things is larger?", "crate"),
        ("Which metallic thing is the largest?", "crate"),
        ("Which thing in this wide room is the biggest?", "crate"),
    ],
)
def test_the_specialist_compares_the_dimension_that_is_asked_for(text, chosen):
    sizes = {"pole": (0.1, 0.9), "bench": (0.9, 0.1), "crate": (0.5, 0.5)}
    boxes = [Box(x1=0, y1=0, x2=width, y2=height) for width, height in sizes.values()]
    options = tuple(
        Option(label=label, text=name) for label, name in zip("ABC", sizes, strict=True)
    )
    question = Question(id="q", task="t", text=text, kind="choice", options=options)
    view = SimpleNamespace(image=np.zeros((8, 8, 3)), question=question, best=lambda names: boxes)
    answer, _ = specialist._size(view, list(sizes))
    assert question.words_of(answer.label) == chosen


def test_a_loop_is_told_from_a_reply_that_needed_more_room():
    assert is_looping([9, 8, 7, *[1, 2, 3] * 20, 1])
    assert not is_looping(list(range(64)))


def test_boxes_of_one_thing_count_once():
    corners = np.array(
        [[0, 0, 0.4, 0.4], [0.1, 0.1, 0.3, 0.3], [0.3, 0, 0.7, 0.4], [0.8, 0.8, 1, 1]]
    )
    found = distinct(corners, np.array([0.9, 0.5, 0.3, 0.05]), 0.1)
    assert [detection.score for detection in found] == [0.9, 0.3]


def test_calls_that_queue_up_are_served_together():
    queued, sizes = threading.Event(), []

    def double(items):
        queued.wait(20)
        sizes.append(len(items))
        return [2 * item for item in items]

    batcher = Batcher(double, most=3)
    with ThreadPoolExecutor(7) as pool:
        results = pool.map(batcher, range(7))
        while len(batcher._waiting) < 4:
            pass
        queued.set()
    assert (list(results), max(sizes)) == ([0, 2, 4, 6, 8, 10, 12], 3)
