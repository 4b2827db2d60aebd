from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from provise.tools.vtl.composition import averse, composition

Y, X = (np.mgrid[:400, :400] + 0.5) / 400
CUES = ("small_offset", "symmetric_void", "central_peak", "one_piece", "empty_rim", "plain_void")
masks = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=24)).filter(np.any)


def disc(x, radius):
    return np.hypot(X - x, Y - 0.5) < radius


def box(left, right, top=0.0, bottom=1.0):
    return (left < X) & (right > X) & (top < Y) & (bottom > Y)


def unsigned(found):
    return found.void_ratio, found.packing_density, found.cohesion


@pytest.mark.parametrize(
    ("mask", "values", "basin", "signatures"),
    [
        (disc(0.5, 0.25), (0, 0.804, 0.785, 0.917, 0.292), "B0", ("hard_collapse",)),
        (disc(0.5, 0.1), (0, 0.969, 0.785, 0.967, 0.337), "B0", ("hard_collapse",)),
        (disc(0.75, 0.2), (0.25, 0.874, 0.785, 0.933, 0.412), "B3", ()),
        (disc(0.25, 0.1) | disc(0.75, 0.1), (0, 0.937, 0.449, 0.930, 0.398), "B0", ()),
        (box(0, 1), (0, 0, 1, 0.799, 0.020), "B0", ("void_starvation",)),
    ],
)
def test_reference_masks(mask, values, basin, signatures):
    found = composition(mask)
    assert (found.delta_x, *unsigned(found), found.peripheral_pull) == pytest.approx(
        values, abs=0.003
    )
    assert (found.basin, found.signatures) == (basin, signatures)


@pytest.mark.parametrize("shape", [(5, 7), (0, 0)])
def test_an_empty_mask_has_no_composition(shape):
    assert composition(np.zeros(shape, bool)) is None


def test_right_and_down_are_positive_in_shares_of_their_own_side():
    mask = np.zeros((10, 40), bool)
    mask[8, 29] = True
    found = composition(mask)
    assert (found.delta_x, found.delta_y) == pytest.approx((29.5 / 40 - 0.5, 8.5 / 10 - 0.5))


@pytest.mark.parametrize(
    ("mask", "basin", "diagnosis"),
    [
        (disc(0.54, 0.3), "B0", "radial_collapse"),
        (disc(0.5, 0.1), "B0", "radial_collapse"),
        (box(0, 1), "B0", "balanced"),
        (disc(0.1, 0.05) | disc(0.9, 0.05), "B0", "centred_anti_collapse"),
        (disc(0.56, 0.2), "B1", "radial_collapse"),
        (disc(0.36, 0.2), "B2", "moderate_asymmetry"),
        (disc(0.34, 0.2), "B3", "strong_asymmetry"),
        (box(0.55, 1), "B1", "strong_asymmetry"),
        (box(0, 0.6), "B2", "moderate_asymmetry"),
    ],
)
def test_basins_and_diagnoses(mask, basin, diagnosis):
    found = composition(mask)
    assert (found.basin, found.diagnosis) == (basin, diagnosis)


@pytest.mark.parametrize(
    ("mask", "missing", "collapse"),
    [
        (disc(0.5, 0.2), set(), "hard"),
        (disc(0.5, 0.42), set(), "hard"),
        (disc(0.56, 0.15), {"symmetric_void"}, "soft"),
        (box(0.3, 0.7, 0.2, 1), {"symmetric_void"}, "soft"),  # A portrait stands on the edge.
        (disc(0.35, 0.06) | disc(0.5, 0.06) | disc(0.65, 0.06), {"one_piece"}, "none"),
        (disc(0.61, 0.15), {"small_offset", "symmetric_void"}, "none"),
        (box(0.4, 0.6, 0.2, 0.4), {"small_offset", "symmetric_void"}, "none"),
        (box(0, 1, 0.3, 0.7), {"empty_rim"}, "none"),
        (disc(0.5, 0.42) & ~disc(0.5, 0.3), {"central_peak"}, "none"),
        (box(0, 1), {"central_peak", "empty_rim"}, "none"),
    ],
)
def test_collapse_is_graded_by_its_cues(mask, missing, collapse):
    found = composition(mask)
    assert found.cues == tuple(cue for cue in CUES if cue not in missing)
    assert found.collapse == collapse
    assert (f"{collapse}_collapse" in found.signatures) == (collapse != "none")


def test_a_centred_subject_among_clutter_has_not_collapsed():
    assert composition(disc(0.5, 0.2), clutter=0.5).collapse == "none"


@given(masks)
def test_there_is_one_verdict(mask):
    found = composition(mask)
    assert (found.diagnosis == "radial_collapse") == (found.collapse != "none")


def test_void_at_the_rim_does_not_end_starvation():
    assert composition(box(0.15, 0.85, 0.15, 0.85)).void_starvation
    assert composition(~disc(0.5, 0.11)).void_starvation
    assert not composition(~disc(0.5, 0.14)).void_starvation


@pytest.mark.parametrize(
    ("delta_x", "side", "expected"),
    [(0.1, 1, False), (0.09, 1, True), (-0.3, 1, True), (-0.3, -1, False), (-0.09, -1, True)],
)
def test_boundary_aversion(delta_x, side, expected):
    assert averse(delta_x, side) is expected


@given(masks)
def test_a_mirror_negates_only_the_offset(mask):
    found, mirrored = composition(mask), composition(mask[:, ::-1])
    assert (mirrored.delta_x, mirrored.delta_y) == (-found.delta_x, found.delta_y)
    assert unsigned(mirrored) == pytest.approx(unsigned(found))
    assert mirrored.basin == {"B1": "B2", "B2": "B1"}.get(found.basin, found.basin)
    assert mirrored.signatures == found.signatures


@given(masks)
def test_transposing_swaps_the_offsets(mask):
    found, turned = composition(mask), composition(mask.T)
    assert (turned.delta_x, turned.delta_y) == (found.delta_y, found.delta_x)
    assert unsigned(turned) == pytest.approx(unsigned(found))


@given(masks, st.integers(2, 5))
def test_larger_pixels_change_no_verdict(mask, zoom):
    found, larger = composition(mask), composition(mask.repeat(zoom, 0).repeat(zoom, 1))
    assert (larger.delta_x, *unsigned(larger)[:2]) == pytest.approx(
        (found.delta_x, *unsigned(found)[:2])
    )
    assert (larger.cues, larger.signatures) == (found.cues, found.signatures)


@given(masks)
def test_values_are_plain_and_in_range(mask):
    found = composition(mask)
    assert {type(value) for value in asdict(found).values()} == {float, str, tuple, bool}
    assert max(abs(found.delta_x), abs(found.delta_y)) < 0.5
    assert all(0 <= value <= 1 for value in (*unsigned(found), found.peripheral_pull))
