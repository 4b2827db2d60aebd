from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from provise.baselines.floors import task_floors
from provise.core.answers import Boolean, Choice, Count, Mask, Polyline, Quantity
from provise.core.samples import Benchmark, Option, Question, Sample, Target
from provise.vision.images import inspect_image
from tests.support.packages import scene


def sample(truth, metric="accuracy", metadata=None, **asked):
    question = Question(id="q", task="task", text="", **{"kind": truth.kind} | asked)
    target = Target(answer=truth, metric=metric)
    return Sample(question=question, target=target, metadata=metadata or {})


def floors(*samples):
    return task_floors(Benchmark(name="b", samples=samples))["task"]


def options(*texts):
    return [Option(label=chr(65 + number), text=text) for number, text in enumerate(texts)]


def test_chance_follows_the_number_of_options_and_the_constant_the_commonest_label():
    two = [sample(Choice(label=label), options=options("a", "b")) for label in "AAB"]
    four = sample(Choice(label="A"), options=options("w", "x", "y", "z"))
    assert floors(*two, four) == {"chance": 43.75, "constant": 75}


def test_shuffling_the_options_does_not_hide_a_constant_answer():
    first = sample(Choice(label="A"), options=options("yes", "no"))
    second = sample(Choice(label="B"), options=options("no", "yes"))
    assert floors(first, second)["constant"] == 100


def test_a_large_task_of_labels_is_counted_whole():
    samples = [sample(Boolean(value=number % 1000 < 617)) for number in range(2000)]
    assert floors(*samples) == pytest.approx({"chance": 50, "constant": 61.7})


def test_the_best_constant_is_the_best_under_the_metric():
    lengths = [sample(Quantity(value=v, unit="m"), "qspatial_ratio") for v in (9, 9, 1, 1.5, 2.5)]
    assert floors(*lengths)["constant"] == 60
    counts = [sample(Count(value=value), "exact_count") for value in (2, 2, 3, 40)]
    assert floors(*counts) == pytest.approx({"chance": 7.5, "constant": 50})


@pytest.mark.parametrize(
    ("kind", "metric"), [("points", "point_in_mask"), ("mask", "mask_precision")]
)
def test_a_place_that_most_truths_share_is_found(kind, metric):
    masks = np.zeros((4, 100, 100))
    masks[0, :30, :30] = masks[1, 20:50, 20:50] = masks[2, 20:30, :] = masks[3, 70:, 70:] = 1
    found = floors(*(sample(Mask.of(mask), metric, kind=kind) for mask in masks))
    assert found["constant"] == 75
    assert 2 < found["chance"] < 20


def test_a_short_path_is_passed_by_standing_still():
    def path(*points):
        return sample(Polyline(points=points), "dfd", {"start_point": list(points[0])})

    assert floors(path((0.1, 0.1), (0.3, 0.3)), path((0.9, 0.9), (0.1, 0.9)))["still_path"] == 50


def test_the_candidate_most_like_the_source():
    pictures = {"source": scene(0), "near": np.roll(scene(0), 6, axis=1), "far": scene(1)}
    for name, picture in pictures.items():
        Image.fromarray(picture).save(f"{name}.png")
    source, near, far = (inspect_image(Path(f"{name}.png")) for name in pictures)

    def view(truth, *candidates):
        shown = [Option(label=n, text=n, image=c) for n, c in zip("AB", candidates, strict=True)]
        return sample(Choice(label=truth), images=[source], options=shown)

    found = floors(*(view("A", near, far), view("B", far, near)) * 3, view("A", far, near))
    assert found["nearest_view"] == pytest.approx(600 / 7)


def test_an_unscored_task_has_no_floor():
    assert floors(sample(Count(value=1), "unverified")) == {}
