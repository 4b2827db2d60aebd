"""The two convolutional networks, on pictures that were made apart from those that they saw."""

from collections import Counter
from itertools import product

import numpy as np
import pyarrow.parquet as pq

from provise.core.errors import InputError
from provise.vision.arrays import size_of
from provise.vision.circled import circled_points
from provise.vision.images import decode, encode, load, resize
from tests.drawings.test_circled import BLACK, RED, WHITE, circled
from tests.vision.marker_styles import SITUATIONS, STYLES, outcome


def test_markers_of_many_styles():
    counts = Counter(outcome(*case) for case in product(STYLES, SITUATIONS, range(1000, 1040)))
    print(f"\nMarkers of many styles: {dict(counts)}")
    assert counts["right"] >= 0.97 * counts.total()


def found(image, points):
    try:
        centres = circled_points(decode(encode(np.ascontiguousarray(image), ".jpg", 88)), "#FF0000")
    except InputError:
        return "refused"
    return "found" if np.abs(centres - points).max() < 0.02 else "wrong"


def test_blinks_rings_when_resized_or_cropped(shared):
    """The truth is where they are found in the published image, which must have both."""
    rows = pq.read_table(shared / "data/blink/Relative_Depth").to_pylist()
    rng, counts = np.random.default_rng(1), Counter()
    for number, image in enumerate(decode(row["image_1"]["bytes"]) for row in rows):
        pixels = circled_points(image, "#FF0000") * size_of(image)
        through = np.array([(0, rng.uniform(3, 28)), (rng.uniform(0, 4), 0)][number % 2])
        left, top = ((pixels.min(axis=0) - through) * (through > 0)).clip(0).astype(int)
        for part, corner, scale in (
            (image, (0, 0), (0.8, 1.5, 2.1)[number % 3]),
            (image[top:, left:], (left, top), (1, 1.5)[number // 2 % 2]),
        ):
            changed = resize(part, *np.int32(size_of(part) * scale))
            counts[found(changed, (pixels - corner) / size_of(part))] += 1
    print(f"\nBLINK's {len(rows)} images, resized or cropped: {dict(counts)}")
    assert counts["found"] >= 0.9 * counts.total()
    assert counts["wrong"] <= 0.01 * counts.total()


def test_rings_of_other_styles(shared):
    """Each picture also has a red disc, and a third ring with no letter."""
    photos = map(load, sorted((shared / "data/coco/images").glob("*.jpg")))
    styles = (WHITE, BLACK), (BLACK, WHITE), (RED, None), (WHITE, RED)
    rng, counts = np.random.default_rng(1), Counter()
    for photo, (ink, tag), font in product(photos, styles, (0, 3)):
        points = rng.permutation(rng.uniform([(0.1, 0.3), (0.6, 0.3)], [(0.4, 0.9), (0.9, 0.9)]))
        marked = circled(photo, "AB", ink, tag, int(rng.integers(5, 25)), font, points)
        counts[found(marked, points)] += 1
    print(f"\nRings in four styles on photos: {dict(counts)}")
    assert counts["found"] >= 0.9 * counts.total()
    assert counts["wrong"] <= 0.02 * counts.total()
