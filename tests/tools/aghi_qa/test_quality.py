from functools import cache
from itertools import combinations

import numpy as np
import pytest
import skimage.data
from numpy.random import default_rng
from scipy.stats import spearmanr

from provise.tools.aghi_qa.quality import quality_features
from provise.tools.aghi_qa.ridge import fit_ridge
from provise.vision.images import load, shrink
from tests.support.damaged import KINDS, LEVELS, blurred, compressed, damaged, noisy

BUNDLED = ("astronaut", "coffee", "chelsea", "rocket", "camera", "coins", "immunohistochemistry")


@cache
def photo(name):
    pixels = getattr(skimage.data, name)()
    return shrink(pixels if pixels.ndim == 3 else np.dstack([pixels] * 3), 256)


def flat(colour, height=64, width=64):
    return np.full((height, width, 3), colour, np.uint8)


def chart(height, width):
    y, x = np.indices((height, width))
    channels = [(x * x + 3 * y * y) // 40 % 256, (x // 20 + y // 16) % 2 * 200, x % 256]
    return np.dstack(channels).astype(np.uint8)


def ladders(image):
    return {
        kind: [quality_features(damaged(image, kind, level)) for level in LEVELS] for kind in KINDS
    }


def rated(photos, kinds):
    """Features, ratings and groups."""
    rows = [
        (photos[index][kind][level], -level, index)
        for index in range(len(photos))
        for kind in kinds
        for level in LEVELS
    ]
    return list(zip(*rows, strict=True))


def srcc(ridge, photos, kinds):
    features, ratings, _ = rated(photos, kinds)
    return spearmanr([ridge.predict(row) for row in features], ratings).statistic


@pytest.fixture(scope="module")
def bundled():
    return [ladders(photo(name)) for name in BUNDLED]


@pytest.fixture(scope="module")
def coco(shared):
    return [ladders(shrink(load(path), 256)) for path in sorted(shared.glob("data/coco/images/*"))]


each_and_all = pytest.mark.parametrize("kinds", [*([kind] for kind in KINDS), KINDS], ids="+".join)


@each_and_all
def test_a_fit_ranks_photos_that_it_has_not_seen(bundled, kinds):
    scores = []
    for held in combinations(bundled, 2):
        ridge = fit_ridge(*rated([photo for photo in bundled if photo not in held], kinds))
        scores.append(srcc(ridge, held, kinds))
    assert np.mean(scores) > 0.9


@each_and_all
def test_a_fit_carries_over_to_photos_from_elsewhere(coco, bundled, kinds):
    assert srcc(fit_ridge(*rated(coco, kinds)), bundled, kinds) > 0.9
    assert srcc(fit_ridge(*rated(bundled, kinds)), coco, kinds) > 0.9


def test_shuffled_ratings_teach_nothing(bundled):
    features, ratings, groups = rated(bundled[:5], KINDS)
    rng = default_rng(0)
    fits = [fit_ridge(features, rng.permutation(ratings), groups) for _ in range(100)]
    assert abs(np.mean([srcc(ridge, bundled[5:], KINDS) for ridge in fits])) < 0.12


@pytest.mark.parametrize("size", [(1, 1), (1, 300), (7, 9), (15, 16), (193, 17), (3000, 2)])
def test_any_image_has_the_same_finite_features(size):
    names = list(quality_features(flat(0)))
    grain = default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    for image in (flat(0, *size), flat(128, *size), flat(255, *size), grain, grain[::-1, ::-1]):
        image.flags.writeable = False
        features = quality_features(image)
        assert list(features) == names
        assert all(type(value) is float and np.isfinite(value) for value in features.values())


def test_a_flat_image_has_no_texture_at_any_size():
    small = quality_features(flat(77, 1, 1))
    assert quality_features(np.broadcast_to(np.uint8(77), (4320, 7680, 3))) == pytest.approx(
        small, abs=1e-3
    )
    textures = ("noise", "colour_noise", "blockiness_8", "contrast", "normalised_shape")
    assert [small[name] for name in textures] == pytest.approx([0] * 5, abs=1e-3)


@pytest.mark.parametrize("deviation", [5, 20])
def test_noise_is_in_grey_levels_and_tells_colour_from_grey(deviation):
    coloured = noisy(flat(128, 256, 256), deviation)
    grey = quality_features(np.dstack([coloured[..., 0]] * 3))
    # The quietest blocks lie a tenth under the mean.
    assert (grey["noise"], grey["colour_noise"]) == pytest.approx((0.9 * deviation, 0), rel=0.05)
    assert quality_features(coloured)["colour_noise"] == pytest.approx(1.27 * deviation, rel=0.05)


def test_softness_follows_blur_whatever_the_content():
    softness = [
        [quality_features(blurred(photo(name), sigma))["edge_softness_fine"] for name in BUNDLED]
        for sigma in (0.5, 1.5, 4)
    ]
    assert np.all(np.max(softness, axis=1)[:-1] < np.min(softness, axis=1)[1:])


@pytest.mark.parametrize("repeats", [(1, 1), (2, 3), (7, 5)])
def test_blockiness_finds_the_grid_in_every_tile(repeats):
    image = np.tile(photo("astronaut")[:251, :243], (*repeats, 1))
    assert abs(quality_features(image)["blockiness_8"]) < 0.2
    assert abs(quality_features(compressed(image, 90))["blockiness_32"]) < 0.2
    assert quality_features(compressed(image, 20))["blockiness_8"] > 0.8


def test_a_large_image_is_sampled_all_over():
    image = flat(0, 2000, 3000)
    image[1500:, 2250:] = 255
    assert quality_features(image)["exposure"] == pytest.approx(1 / 16, abs=0.005)


def test_tone():
    halves = quality_features(np.vstack([flat(0, 48), flat(255, 48)]))
    flag = quality_features(np.vstack([flat((200, 50, 50), 48), flat((50, 200, 50), 48)]))
    names = ("exposure", "contrast", "clipping", "colourfulness")
    assert [halves[name] for name in names] == pytest.approx([0.5, 0.5, 0.99, 0], abs=0.001)
    assert [flag[name] for name in names] == pytest.approx([0.457, 0.085, 0, 0.588], abs=0.001)


def test_the_last_bit_of_a_few_pixels_moves_nothing():
    image = compressed(photo("coffee"), 50)
    nudged = image ^ (default_rng(0).random(image.shape) < 0.01)
    assert quality_features(nudged) == pytest.approx(quality_features(image), abs=0.03)


def test_the_definitions_never_change():
    """Saved scorers hold weights for these. A measure that must change takes a new name."""
    recorded = {
        "edge_strength": 4.3537,
        "edge_softness_finest": 0.7315,
        "edge_softness_fine": 0.4901,
        "edge_softness_medium": 0.4991,
        "edge_softness_coarse": 0.4754,
        "detail_finest": -0.4577,
        "detail_fine": 0.0385,
        "detail_medium": -0.1038,
        "noise": 10.0404,
        "noise_log": 2.4016,
        "colour_noise": 33.1003,
        "colour_noise_log": 3.5293,
        "flat_blocks": 0.1219,
        "blockiness_2": -0.0497,
        "blockiness_4": -0.111,
        "blockiness_8": -0.1551,
        "blockiness_16": -0.0185,
        "blockiness_32": -0.1091,
        "blockiness_64": -0.0508,
        "normalised_spread": 0.7734,
        "normalised_shape": 0.6118,
        "normalised_correlation": 0.3085,
        "exposure": 0.4293,
        "contrast": 0.2471,
        "clipping": 0.1573,
        "colourfulness": 0.5905,
    }
    assert quality_features(chart(300, 1000)) == pytest.approx(recorded, abs=2e-4)
