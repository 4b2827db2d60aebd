import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from provise.vision.shapes import blobs


@given(st.integers(0, 10**6), st.integers(1, 30), st.integers(1, 30), st.floats(0, 1))
def test_regions_are_those_that_labelling_finds(seed, height, width, density):
    bits = np.random.default_rng(seed).random((height, width)) < density
    count, labels = cv2.connectedComponents(bits.view(np.uint8))
    found = blobs(bits)
    assert sorted(blob.within(bits, 30).tobytes() for blob in found) == sorted(
        (labels == label).tobytes() for label in range(1, count)
    )
    assert [blob.area for blob in found] == sorted((b.bits.sum() for b in found), reverse=True)
