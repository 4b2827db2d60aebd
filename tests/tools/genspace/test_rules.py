"""Every rule, on scenes with exact geometry."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from provise.core.errors import InputError, NoAnswer, Unscored
from provise.tools.genspace.geometry.measuring import measure
from provise.tools.genspace.geometry.scene import Camera, SceneObject, Size, TypedScene
from provise.tools.genspace.geometry.task_types import RULES, SUB_DOMAINS
from tests.support.rendering import (
    BINARY,
    STAGES,
    broken,
    front,
    obeyed,
    partial,
    seen,
    staged,
    standing,
    to_level,
)

every_rule = pytest.mark.parametrize("key", STAGES)


def score(key, case):
    return measure(RULES[key], case.names, case.scene, case.original).score


def changed(case, change, **fields):
    """The case with `change(object)` giving new fields for each object, in both scenes."""

    def of(scene):
        objects = [SceneObject(**dict(each) | change(each)) for each in scene.objects]
        return TypedScene(**dict(scene) | {"objects": objects} | fields)

    return case._replace(scene=of(case.scene), original=case.original and of(case.original))


def flattened(case):
    return changed(case, lambda o: {"position": np.divide(o.position, o.position[2])}, metric=False)


def test_the_table_has_four_tasks_of_each_sub_domain_in_each_half():
    assert list(RULES) == list(STAGES)
    assert all(key == rule.key for key, rule in RULES.items())
    found = Counter((rule.editing, rule.sub_domain) for rule in RULES.values())
    assert found == {(editing, name): 4 for editing in (False, True) for name in SUB_DOMAINS}
    fours = ["camera_pose", "object_pose", "intrinsic", "allocentric", "egocentric"]
    fours += ["object_distance", "camera_distance", "object_size", "complex_pose"]
    assert [rule.sub_domain for rule in RULES.values()][::4] == fours * 2
    assert [key for key in RULES if RULES[key].alike] == [f"t2i/{n}" for n in range(28, 32)]


@every_rule
def test_obeyed_is_exactly_one_and_broken_exactly_zero(key):
    assert score(key, obeyed(key)) == 1.0
    assert score(key, broken(key)) == 0.0
    assert score(key, staged(key, 0)) == 1.0
    assert score(key, staged(key, 1)) == 0.0


@every_rule
def test_the_worked_value_in_between(key):
    assert (partial(key).score == 1) == (key in BINARY)
    for fall in (0.25, 0.45, 0.55, 0.9):
        case = staged(key, fall)
        assert score(key, case) == pytest.approx(case.score)


@pytest.mark.parametrize("key", sorted(BINARY - {"t2i/16", "t2i/17"}))
def test_a_tie_fails(key):
    assert score(key, staged(key, 0.5, Camera(pitch=-17, roll=3))) == 0.0


@every_rule
def test_pitch_and_roll_change_nothing(key):
    camera = Camera(pitch=-38, roll=21)
    case = partial(key, camera)
    as_vectors = changed(case, lambda o: {"facing": tuple(3 * front(o.facing) @ to_level(camera))})
    assert score(key, case) == pytest.approx(case.score)
    assert score(key, as_vectors) == pytest.approx(case.score)


SWAPS = [("t2i", n, n + 1) for n in (2, 6, 14, 18, 33)] + [("imageedit_CR", 2, 3)]
SWAPS += [("imageedit", n, n + 1) for n in (1, 5, 13, 17, 22, 25)]
TWINS = {f"{s}/{a}": f"{s}/{b}" for s, x, y in SWAPS for a, b in ((x, y), (y, x))}


@every_rule
def test_a_mirror_swaps_left_and_right_and_nothing_else(key):
    case = partial(key)
    mirrored = changed(
        case, lambda o: {"position": np.multiply(o.position, (-1, 1, 1)), "facing": -o.facing}
    )
    assert score(TWINS.get(key, key), mirrored) == pytest.approx(case.score)
    if key in TWINS:
        assert score(key, mirrored) == 0.0


@every_rule
def test_a_rule_needs_just_what_it_says(key):
    rule, case = RULES[key], obeyed(key)
    lacking = {
        "depth": flattened(case),
        "size": changed(case, lambda o: {"size": None}),
        "facing": changed(case, lambda o: {"facing": None}),
        "original": case._replace(original=None),
    }
    assert rule.reads_original == (case.original is not None)
    for need, without in lacking.items():
        if need in rule.needs or (need == "original" and rule.reads_original):
            with pytest.raises(Unscored, match=need):
                score(key, without)
        else:
            assert score(key, without) == 1.0


def test_only_left_and_right_need_nothing():
    free = [key for key, rule in RULES.items() if not rule.needs]
    assert free == ["t2i/18", "t2i/19", "imageedit/17", "imageedit/18"]
    case = flattened(broken("t2i/18"))
    found = measure(RULES["t2i/18"], case.names, case.scene)
    assert (found.score, list(found.figures)) == (0.0, ["left_by_focal_lengths"])


def test_figures_say_what_was_measured():
    found = measure(RULES["t2i/33"], *partial("t2i/33")[:3])
    errors = {"sideways_error_deg": 33.75, "heading_error_deg": 33.75, "view_error_deg": 37.5}
    assert found.figures == pytest.approx(errors)
    assert measure(RULES["t2i/22"], *obeyed("t2i/22")[:3]).figures == pytest.approx(
        {"distance_m": 1.5}
    )


def test_closer_is_by_range_when_generating_and_by_z_when_editing():
    scene = seen([standing("fox", 3, 4), standing("dog", 0, 4.5)])
    assert measure(RULES["t2i/17"], ["fox", "dog"], scene).score == 1
    assert measure(RULES["imageedit/16"], ["dog", "fox"], scene).score == 1


def test_height_counts_in_an_allocentric_angle_and_not_in_a_bearing():
    fox = SceneObject(name="fox", position=(0, 0, 4), facing=90)
    owl = SceneObject(name="owl", position=(-math.sqrt(3), -1, 4), facing=270)
    scene = TypedScene(objects=[fox, owl])
    assert measure(RULES["t2i/12"], ["fox", "owl"], scene).score == pytest.approx(0.5)
    assert measure(RULES["t2i/10"], ["fox", "owl"], scene).figures["bearing_error_deg"] < 1e-9


@pytest.mark.parametrize(("key", "dog_faces"), [("imageedit/10", 0), ("imageedit/11", 180)])
@pytest.mark.parametrize(("bearing", "expected"), [(59, 1), (-59, 1), (60, 0), (61, 0), (170, 0)])
def test_an_inserted_partner_must_be_within_sixty_degrees(key, dog_faces, bearing, expected):
    x, _, z = front(bearing)
    scene = seen([standing("fox", x, 4 + z, 180 - dog_faces), standing("dog", 0, 4, dog_faces)])
    assert measure(RULES[key], ["fox", "dog"], scene).score == expected


@pytest.mark.parametrize(("key", "expected"), [("t2i/8", 1), ("imageedit/8", 1), ("t2i/32", 1 / 3)])
def test_side_by_side_is_judged_from_its_anchor(key, expected):
    x, _, z = front(130)
    scene = seen([standing("fox", 0, 4, 0), standing("dog", x, 4 + z, 25)])
    assert measure(RULES[key], ["fox", "dog"], scene).score == pytest.approx(expected)


def test_names_match_in_any_case_and_other_classes_are_ignored():
    trees = [standing("tree", x, 6) for x in range(30)]
    scene = seen([*trees, standing("Teddy  Bear", 1, 4), standing("FOX", -1, 4)])
    assert measure(RULES["t2i/18"], ["fox", "teddy bear"], scene).score == 1
    assert measure(RULES["t2i/18"], ["teddy bear", "fox"], scene).score == 0


@pytest.mark.parametrize("key", ["t2i/12", "t2i/29", "imageedit_CR/1"])
def test_objects_of_one_name_take_their_best_roles(key):
    case = changed(obeyed(key), lambda o: {"name": "fox"})
    backwards = case.scene.model_copy(update={"objects": case.scene.objects[::-1]})
    assert score(key, case._replace(names=["fox"] * len(case.names), scene=backwards)) == 1


def test_a_poor_original_is_never_the_models_fault():
    case, empty = obeyed("imageedit/22"), TypedScene(objects=[])
    twice = TypedScene(objects=case.original.objects * 2)
    for original in (empty, twice, flattened(case).original, None):
        for scene in (case.scene, empty):
            with pytest.raises(Unscored, match="original"):
                measure(RULES["imageedit/22"], case.names, scene, original)


def test_without_depth_an_empty_image_is_unscored_like_the_rest():
    with pytest.raises(Unscored, match="depth"):
        measure(RULES["t2i/20"], ["fox", "dog"], TypedScene(objects=[], metric=False))


@pytest.mark.parametrize("names", [["fox"], ["fox", "dog", "cat"], ["fox", " "], "ox"])
def test_wrong_names_are_bad_input(names):
    with pytest.raises(InputError, match="t2i/18 takes a list of 2"):
        measure(RULES["t2i/18"], names, TypedScene(objects=[]))


@pytest.mark.parametrize("key", [k for k, r in RULES.items() if 2 in r.counts and not r.alike])
def test_objects_in_one_place_never_pass(key):
    assert score(key, changed(obeyed(key), lambda o: {"position": (0.1, 0.2, 4)})) == 0.0


@pytest.mark.parametrize("key", [key for key, rule in RULES.items() if "facing" in rule.needs])
def test_an_object_that_faces_the_sky_never_passes(key):
    case = obeyed(key, Camera())
    assert score(key, changed(case, lambda o: {"facing": (0, -1, 0)})) == 0.0


numbers = st.sampled_from([0.0, 1.0, -1.0]) | st.floats(-1e6, 1e6)
extents = st.just(1.0) | st.floats(1e-6, 1e6)
objects = st.builds(
    SceneObject,
    name=st.just("fox"),
    position=st.tuples(numbers, numbers, extents),
    size=st.builds(Size, width=extents, height=extents, length=extents),
    facing=st.floats(allow_nan=False, allow_infinity=False)
    | st.tuples(numbers, numbers, numbers).filter(any),
)
cameras = st.builds(Camera, pitch=st.floats(-90, 90), roll=st.floats(-180, 180))


@given(st.lists(objects, min_size=6, max_size=6), cameras)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_scene_gives_a_score_in_range_and_finite_figures(drawn, camera):
    for rule in RULES.values():
        names = ["fox", "dog", "cat"][: rule.counts[-1]]
        named = [o.model_copy(update={"name": n}) for o, n in zip(drawn, names * 2, strict=False)]
        scene, original = (
            TypedScene(objects=half, camera=camera)
            for half in (named[: len(names)], named[len(names) :])
        )
        found = measure(rule, names, scene, original)
        assert 0 <= found.score <= 1
        assert all(map(math.isfinite, found.figures.values()))


@every_rule
def test_a_missing_or_extra_object_is_no_answer(key):
    case = obeyed(key)
    for objects in (case.scene.objects[1:], (*case.scene.objects, case.scene.objects[0])):
        with pytest.raises(NoAnswer, match=f"of '{case.names[0]}', not"):
            score(key, case._replace(scene=TypedScene(objects=objects)))
