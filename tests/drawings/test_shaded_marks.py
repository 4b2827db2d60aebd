"""Shaded paint, where a drawing has marks of several colours or is a new sheet."""

from importlib.resources import files
from pathlib import Path

import pytest

from provise.metrics.sameness import same_answer
from tests.drawings.pictures import protocol
from tests.fit.marks import glossy, graded
from tests.support.repainting import in_style, painters_on, read_back

PHOTOS = [Path(str(files("skimage.data"))) / name for name in ("coffee.png", "chelsea.png")]


@pytest.mark.parametrize("name", ["zone", "grid_moves", "size_bars", "plan_side", "mask_overlay"])
def test_shaded_marks_are_read_whole(name):
    for painter in painters_on(protocol(name), PHOTOS):
        for style in (glossy, graded):
            answer, image = in_style(painter, style)
            reading = read_back(painter, image)
            assert reading.answer, reading.reason
            assert same_answer(reading.answer, answer)
