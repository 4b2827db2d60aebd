"""The fitted weights, against the code that measures for them, and on new pictures."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from provise.core.errors import NoAnswer
from provise.drawings.marks import Marks, find_patch
from provise.vision import paint
from provise.vision.arrays import grown
from provise.vision.comparison import Comparison
from provise.vision.line_following import follow
from provise.vision.networks import file_of
from tests.drawings.pictures import photo
from tests.fit.network import fitted, predicted
from tests.fit.paint import examples
from tests.fit.pictures import picture


def paint_in(drawn, source, colour, registered):
    inside = np.ones(drawn.shape[:2], bool)
    return paint.find_paint(Comparison(drawn, source, inside, inside, registered), colour).bits


def test_the_weights_were_fitted_for_these_features():
    region = examples(0)[0]
    features = region.glance, region.features, paint.compared(0, region, 0, region)
    with np.load(file_of("paint")) as stored:
        for network, measured in zip(("glance", "alone", "beside"), features, strict=True):
            assert stored[f"{network}_features"].tolist() == list(measured), (
                "python -m tests.fit paint"
            )


@pytest.mark.slow
def test_most_paint_is_found_and_little_scenery_on_new_pictures():
    found, false = [], []
    for made in map(picture, range(50_000, 50_040)):
        bits = paint_in(made.drawn, made.source, made.colour, made.registered)
        if made.paint.any():
            found.append(grown(bits, 2)[made.paint].mean() > 0.7)
        false.append((bits & ~grown(made.paint, 6)).sum() > 100)
    assert np.mean(found) > 0.7
    # These pictures are hard, and a halo or a moved shape counts as false here. 9 of the 40 do.
    assert np.mean(false) < 0.25


def test_a_fit_learns_and_keeps_to_its_signs(monkeypatch):
    monkeypatch.setattr("tests.fit.network.STEPS", 400)
    inputs = np.random.default_rng(0).normal(5, 2, (500, 2)).astype(np.float32)
    labels, weights = inputs[:, 0] > inputs[:, 1], np.ones(500)
    free, rising = (fitted(inputs, labels, weights, np.array(s), 1) for s in ([1, -1], [1, 1]))
    assert ((predicted(free, inputs) > 0) == labels).mean() > 0.95
    assert (
        predicted(rising, inputs + np.float32([0, 1])) >= predicted(rising, inputs) - 1e-4
    ).all()


def test_a_clear_line_does_not_run_on_into_new_scenery_of_its_hue():
    source = np.full((400, 400, 3), (150, 30, 30), np.uint8)
    source += np.random.default_rng(0).integers(0, 12, source.shape, np.uint8)
    scene, line = source.copy(), np.zeros((400, 400), np.uint8)
    for centre in ((200, 186), (80, 60), (300, 70), (120, 330), (310, 320)):
        cv2.ellipse(scene, centre, (30, 12), 20, 0, 360, (215, 160, 130), cv2.FILLED)
    cv2.line(line, (40, 205), (360, 205), 1, 8)
    drawn = np.where(line[..., None], np.uint8((255, 0, 0)), cv2.GaussianBlur(scene, (0, 0), 2))
    bits = paint_in(drawn, source, "#FF0000", registered=True)
    assert bits[line > 0].mean() > 0.9
    assert not (bits & ~grown(line.view(bool), 3)).any()


@pytest.mark.parametrize("seed", [200_117, 200_654])  # In these a wash holds paint and scenery.
def test_a_wash_that_repeats_opaque_paint_adds_no_scenery_to_it(seed):
    made = picture(seed)
    bits = paint_in(made.drawn, made.source, made.colour, made.registered)
    assert grown(bits, 2)[made.paint].mean() > 0.75
    assert not (bits & ~grown(made.paint, 4)).any()


def test_a_doubtful_mark_is_a_path_only_if_its_width_is_even():
    sheet, start = np.zeros((400, 400), np.uint8), np.array([40, 200])
    even = cv2.line(sheet.copy(), (40, 200), (360, 200), 1, 9)
    lumpy = cv2.line(sheet.copy(), (40, 200), (360, 200), 1, 3)
    for x in range(40, 361, 64):
        cv2.ellipse(lumpy, (x, 200), (22, 11), 0, 0, 360, 1, cv2.FILLED)
    assert follow(even.view(bool), start, clear=False)[-1, 0] > 350
    assert follow(lumpy.view(bool), start)[-1, 0] > 350
    with pytest.raises(NoAnswer, match="not a line"):
        follow(lumpy.view(bool), start, clear=False)


def test_a_lump_on_a_doubtful_line_is_no_dot():
    sheet = cv2.line(np.zeros((400, 400), np.uint8), (40, 60), (340, 340), 1, 3)
    bits, inside = cv2.circle(sheet, (340, 340), 12, 1, cv2.FILLED).view(bool), sheet < 2
    marks = Marks(SimpleNamespace(pair=SimpleNamespace(inside=inside)), bits, "cyan")
    assert find_patch(marks).blob.left > 300
    with pytest.raises(NoAnswer, match="solid shape"):
        find_patch(replace(marks, clear=False))


@pytest.mark.parametrize("on_a_sheet", [False, True])
def test_a_mark_in_several_shades_is_given_whole(on_a_sheet):
    source = photo()
    drawn = np.full_like(source, 255) if on_a_sheet else source.copy()
    cv2.circle(drawn, (400, 60), 20, (0, 255, 0), cv2.FILLED)  # Another of the drawing's marks.
    drawn[150:200, 100:160] = (255, 0, 255)
    drawn[150:200, 160:330] = np.linspace(240, 130, 170)[:, None] * (1, 0, 1)
    bits = paint_in(drawn, source, "#FF00FF", registered=not on_a_sheet)
    assert bits[150:200, 100:330].mean() > 0.97
    assert bits.sum() < 1.05 * 50 * 230


def test_a_dot_is_not_merged_into_a_far_larger_new_thing_of_its_hue():
    source = photo()
    drawn = source.copy()
    shading = np.random.default_rng(0).uniform(0.4, 0.9, (6, 8)).astype("f4")
    drawn[120:280, 100:340] = cv2.resize(shading, (240, 160))[..., None] * (20, 190, 240)
    cv2.circle(drawn, (220, 116), 11, (0, 255, 255), cv2.FILLED)
    bits = paint_in(drawn, source, "#00FFFF", registered=True)
    assert bits[110:122, 214:226].all()
    assert bits.sum() < 600
