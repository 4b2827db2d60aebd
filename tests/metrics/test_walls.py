"""A path that may cross no wall, from a package to its score."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import provise
from provise.benchmarks.sources import open_benchmark
from provise.core.answers import Mask, Polyline
from provise.core.samples import Target
from provise.metrics.base import score
from tests.support.packages import record, write_package

SIDE = 300
# The first wall has a gap at each end, and the outer wall one beside the start and the goal.
WALLS = [(30, 30, 270, 30, 270, 190), (30, 110, 30, 270, 270, 270), (110, 110, 110, 190)]
WALLS += [(190, 30, 190, 190)]
TRUE = [(70, 70), (70, 230), (230, 230)]


def pictured(ground, ink):
    image = Image.new("RGB", (SIDE, SIDE), ground)
    for wall in WALLS:
        ImageDraw.Draw(image).line(wall, ink, 5)
    return image


def package(image, truth=TRUE, **evaluation):
    maze = record(task="maze", answer=np.divide(truth, SIDE).tolist(), answer_type="path")
    maze["evaluation"] = {"metric": "avoids_walls"} | evaluation
    folder = Path(write_package("bench", [maze]))
    image.save(folder / maze["input"]["media"][0]["path"])
    pictured("black", "white").save(folder / "walls.png")
    return folder


def passes(folder, *corners):
    with open_benchmark(folder) as benchmark:
        target = benchmark.samples[0].target
    return score(Polyline(points=np.divide(corners, SIDE).tolist()), target).passed


@pytest.mark.parametrize("colours", [("white", "black"), ("#202020", "#E0A000")])
def test_any_clear_way_counts_and_no_other(colours):
    image = pictured(*colours)
    ImageDraw.Draw(image).text(TRUE[0], "S", colours[1], anchor="mm", font_size=28)
    folder = package(image)
    assert passes(folder, *TRUE)
    assert passes(folder, (70, 70), (150, 70), (150, 230), (230, 230))
    assert not passes(folder, (70, 70), (230, 230))
    assert not passes(folder, (70, 70), (70, 230), (150, 230))
    assert not passes(folder, (70, 70), (10, 70), (10, 290), (290, 290), (290, 230), (230, 230))


def test_a_line_cannot_slip_through_a_thin_slanted_wall_or_end_behind_one():
    truth = Polyline(points=[(0.6, 0.4), (0.52, 0.48)])
    target = Target(answer=truth, metric="avoids_walls", walls=Mask.of(np.eye(100)))
    assert score(truth, target).passed
    assert not score(Polyline(points=[(0.6, 0.405), (0.485, 0.52)]), target).passed


def test_walls_may_be_given_as_a_mask():
    folder = package(Image.new("RGB", (SIDE, SIDE), "white"), mask_path="walls.png")
    assert (passes(folder, *TRUE), passes(folder, TRUE[0], TRUE[-1])) == (True, False)


@pytest.mark.parametrize(
    ("ink", "truth", "why"),
    [("white", TRUE, "shows no walls"), ("black", [(70, 70), (230, 70)], "true path crosses")],
)
def test_walls_that_cannot_be_found_are_asked_for(ink, truth, why):
    with pytest.raises(provise.InputError, match=f"{why}.*mask_path"):
        passes(package(pictured("white", ink), truth), *TRUE)


def test_the_oracle_gets_through_with_no_route():
    assert provise.run(package(pictured("white", "black")), "control:oracle").overall == 100
