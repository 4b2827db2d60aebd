from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from provise.baselines.floors import task_floors
from provise.core.answers import Boolean, Choice, Count, Mask, Polyline, Quantity
from provise.core.samples import Benchmark, ImageFile, Option, Question, Sample, Target
from provise.vision.images import inspect_image
from tests.support.packages import scene


def sample(truth, metric="accuracy", metadata=None, **asked):
    question = Question(task="task", **{"id": "q", "text": "", "kind": truth.kind} | asked)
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


def worded(number, text, texts, right, images=()):
    order = np.random.default_rng(number).permutation(len(texts))
    truth = Choice(label=chr(65 + list(order).index(right)))
    shown = options(*(texts[n] for n in order))
    return sample(truth, id=str(number), text=text, options=shown, images=images)


def test_words_that_give_the_answer_away_raise_the_floor():
    pairs = [("on", "under"), ("near", "far"), ("upright", "upside down")]
    by_option = floors(*(worded(n, f"Item {n}?", pairs[n % 3], 0) for n in range(60)))
    assert by_option["words"] == 100 > 70 > by_option["constant"]
    things = ("bird", "fish")
    by_question = [worded(n, f"{things[n % 2]} {n}?", ("up", "down"), n % 2) for n in range(60)]
    assert floors(*by_question)["words"] == 100


def test_the_guess_from_words_is_not_scored_on_what_it_was_fitted_to():
    right = np.random.default_rng(0).integers(2, size=150)
    image = ImageFile(path=Path("one.png"), digest="one", width=1, height=1)
    twice = [
        worded(2 * n + k, f"Is thing{n} up?", ("up", "down"), right[n], [image])
        for n in range(150)
        for k in (0, 1)
    ]
    assert floors(*twice)["words"] < 62


def test_a_grid_of_points_is_a_floor_where_the_metric_pays_for_it():
    masks = [np.roll(np.pad(np.ones((20, 20)), (0, 80)), 20 * n, (0, 1)) for n in range(5)]
    points = [sample(Mask.of(mask), "point_in_mask", kind="points") for mask in masks]
    assert floors(*points)["grid"] < 8
    lax = {"settings": {"aggregation": "any"}}
    points = [s.model_copy(update={"target": s.target.model_copy(update=lax)}) for s in points]
    assert floors(*points)["grid"] == 100


def test_chance_counts_the_twin_of_the_true_option_as_a_run_does():
    twins = sample(Choice(label="A"), options=options("cup", "jug", "cup", "pot"))
    plain = sample(Choice(label="A"), options=options("cup", "jug", "pan", "pot"))
    assert floors(twins, plain)["chance"] == (50 + 25) / 2
