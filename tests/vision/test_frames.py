import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provise.vision.frames import WHOLE, content


@pytest.mark.parametrize("turned", [False, True])
def test_a_plain_picture_between_hairlines_has_no_bars(turned):
    image = np.full((84, 112, 3), 128, np.uint8)
    image[:2] = image[-1:] = 40
    assert content(np.ascontiguousarray(image.swapaxes(0, 1)) if turned else image) == WHOLE


@settings(max_examples=200)
@given(st.lists(st.sampled_from([0, 128]), min_size=1, max_size=24), st.integers(1, 40))
def test_something_is_always_left_between_the_bars(stripes, width):
    image = np.tile(np.uint8(stripes)[:, None, None], (1, width, 3))
    for each in (image, np.ascontiguousarray(image.swapaxes(0, 1))):
        assert (content(each).extent > 0).all()
