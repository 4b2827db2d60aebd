import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import provise
from provise.vision.images import load, resize
from tests.support.packages import cli, counting_package
from tests.support.pictures import (
    GENERATOR,
    blank,
    closed_form,
    disc,
    save,
    shy_painter,
    write_rows,
)
from tests.support.servers import failure

FIVE = ("delta_x", "void_ratio", "packing_density", "cohesion", "peripheral_pull")


def values(entry):
    return [entry[name] for name in FIVE]


def test_each_image_has_its_five_values_and_a_blank_one_has_none():
    save("in/a.png", disc())
    save("in/b.png", disc(0.25, 0.2, side=700, ground=20, ink=240))
    save("in/c.png", blank())
    done = cli("verify", "vtl", "in", "--json")
    centred, left, empty = done.json["images"]
    assert done.status == 0
    assert values(centred) == pytest.approx(closed_form(0.5, 0.25), abs=0.03)
    assert values(left) == pytest.approx(closed_form(0.25, 0.2), abs=0.03)
    assert (centred["basin"], centred["signatures"]) == ("B0", ["hard_collapse"])
    assert (left["basin"], left["signatures"]) == ("B3", [])
    assert (values(empty), empty["outcome"]) == ([None] * 5, "no_answer")
    assert (done.json["measured"], done.json["not_measured"]) == (2, 1)
    assert done.json["collapse_rate"] == 0.5
    assert done.json["collapse_rate_interval"] == pytest.approx([0.0945, 0.9055], abs=1e-4)
    assert (done.json["overall"], done.json["kernel"]) == (None, "VTL 2025")


def test_the_report_credits_the_author_and_says_which_limits_are_ours():
    said = provise.report(provise.verify("vtl", save("a.png", disc()))).read_text()
    assert all(words in said for words in ("Russell Parrish", "2025", "CC BY-NC-ND", "are ours"))


def test_a_set_of_blank_images_has_no_figures():
    summary = provise.verify("vtl", save("a.png", blank())).summary
    assert (summary["collapse_rate"], summary["heat_map"], summary["complete"]) == (
        None,
        None,
        True,
    )
    assert cli("verify", "vtl", "a.png").status == 0


def test_folders_stand_side_by_side_with_the_zones_that_they_leave_empty():
    for n in range(3):
        save(f"centred/out/{n}.png", disc(0.5, 0.15 + n / 100))
        save(f"cornered/out/{n}.png", disc(0.84, 0.14, y=0.16))
    sets = provise.verify("vtl", "centred/out", "cornered/out").summary["generators"]
    centred, cornered = sets["centred/out"], sets["cornered/out"]
    assert (centred["collapse_rate"], cornered["collapse_rate"]) == (1, 0)
    assert (len(centred["empty_zones"]), "centre" in centred["empty_zones"]) == (8, False)
    assert (len(cornered["empty_zones"]), "top right" in cornered["empty_zones"]) == (8, False)
    assert (cornered["heat_map"][2][15], cornered["heat_map"][15][2]) == (1, 0)


@pytest.mark.parametrize(("method", "found"), [("contrast", 0.75), ("edges", 0.75), ("dark", None)])
def test_the_authors_masks_are_options(method, found):
    save("a.png", disc(0.75, 0.2, ground=10, ink=250))
    (entry,) = provise.verify("vtl", "a.png", mask=method).images
    if found:
        assert entry["delta_x"] == pytest.approx(found - 0.5, abs=0.01)
    else:  # The dark side of this image is its ground.
        assert entry["void_ratio"] == pytest.approx(math.pi * 0.2**2, abs=0.01)


def test_the_users_masks_give_the_tabled_values_whatever_the_image_shows():
    pair = np.maximum(*(disc(x, 0.1, 400, 0, 255) for x in (0.25, 0.75)))
    for name, mask in {"pair": pair, "full": disc(ground=1, ink=1), "none": blank() * 0}.items():
        save(f"in/{name}.jpg", disc())
        save(f"in/masks/{name}.png", mask)
    run = provise.verify("vtl", "in", masks="in/masks")
    full, none, two = run.images
    assert values(two) == pytest.approx([0, 0.937, 0.449, 0.930, 0.398], abs=0.01)
    assert values(full) == pytest.approx([0, 0, 1, 0.799, 0.020], abs=0.01)
    assert (full["signatures"], none["outcome"]) == (["void_starvation"], "no_answer")
    assert provise.rescore(run, out="again").images == run.images


def test_a_mask_that_is_missing_or_of_another_shape_is_never_guessed():
    save("in/a.png", disc())
    Path("masks").mkdir()
    with pytest.raises(provise.InputError, match=r"holds no mask.*a\.png"):
        provise.verify("vtl", "in", masks="masks")
    save("masks/a.png", disc()[:100])
    done = cli("verify", "vtl", "in", "--masks", "masks")
    assert (done.status, "another shape" in done.err) == (3, True)


def test_photos_mirrored_and_halved(shared):
    for path in (shared / "data/coco/images").iterdir():
        photo = load(path)
        save(f"mirrored/{path.stem}.png", photo[:, ::-1])
        save(f"halved/{path.stem}.png", resize(photo, photo.shape[1] // 2, photo.shape[0] // 2))
    whole, mirrored, halved = (
        np.array(list(map(values, provise.verify("vtl", folder).images)))
        for folder in (shared / "data/coco/images", "mirrored", "halved")
    )
    assert np.abs(whole[:, 0]).max() > 0.05
    assert mirrored[:, 0] == pytest.approx(-whole[:, 0], abs=0.002)
    assert np.median(np.abs(halved - whole), axis=0).max() < 0.02


def test_the_verdict_agrees_with_clear_cases_that_it_was_not_tuned_to(shared):
    with (Path(__file__).parents[1] / "labels/collapse.csv").open() as file:
        cases = [row for row in csv.DictReader(file) if row["half"] == "held_out"]
    cases.append({"image": "avt/dall-e/p11.jpg", "collapsed": "1"})  # Large, round and central.
    run = provise.verify("vtl", write_rows("t.jsonl", cases), images=shared / "data/generated")
    said = {row["id"]: row["diagnosis"] == "radial_collapse" for row in run.images}
    *agreed, large = (said[case["image"]] == (case["collapsed"] == "1") for case in cases)
    print(f"{sum(agreed)} of {len(agreed)} agree")
    assert large
    assert np.mean(agreed) >= 0.85


def test_a_strip_of_floor_is_no_part_of_the_subject():
    image = disc(0.5, 0.15)
    image[-len(image) // 8 :, len(image) // 3 :] = 0
    (entry,) = provise.verify("vtl", save("a.png", image)).images
    assert values(entry) == pytest.approx(closed_form(0.5, 0.15), abs=0.03)


def test_the_drawings_of_any_run_can_be_measured():
    drawings = provise.run(counting_package(size=2), "control:copy", repeats=2)
    run = provise.verify("vtl", drawings)
    assert [entry["id"] for entry in run.images] == ["q0#0", "q0#1", "q1#0", "q1#1"]
    assert (list(run.summary["generators"]), run.summary["measured"]) == (["control:copy"], 4)


@pytest.fixture
def experiment(server):
    server.respond = shy_painter
    return provise.run("vtl,per_task=4", f"{GENERATOR},seed=5", out="pushed")


def test_the_experiment_reports_drift_and_boundary_aversion(experiment, server):
    summary, pushes = experiment.summary, experiment.summary["pushes"]
    assert ({call.fields["seed"] for call in server.calls}, summary["seeded"]) == ({5}, True)
    assert [pushes[name]["boundary_aversion"] for name in ("left", "right", "small")] == [
        1,
        0,
        None,
    ]
    assert summary["boundary_aversion"] == 0.5
    assert pushes["right"]["changes"]["delta_x"] == pytest.approx(0.25, abs=0.005)
    assert pushes["small"]["drift"] == pytest.approx(math.pi * (0.2**2 - 0.1**2), abs=0.005)
    assert (pushes["centre"]["drift"], summary["pairs"]) == (0, 28)
    measured_again = provise.verify("vtl", experiment, mask="dark").summary
    assert measured_again["boundary_aversion"] == 0.5


def test_a_model_with_no_seed_is_said_to_have_none(server):
    server.respond = shy_painter
    assert (
        "no fixed seed" in cli("run", "vtl", "--model", GENERATOR, "--limit", 1, "--out", "r").out
    )
    assert "no fixed seed" in cli("verify", "vtl", "r", "--mask", "edges").out


def test_semantic_scores_are_correlated_and_nothing_is_drawn_twice(experiment, server, caplog):
    rows = [{"id": e["id"], "clip": 1 - e["delta_x"], "note": "x"} for e in experiment.images[1:]]
    paid = len(server.calls)
    table = write_rows("clip.jsonl", rows)
    run = provise.run("vtl,per_task=4", f"{GENERATOR},seed=5", out="pushed", semantic=table)
    (found,) = run.summary["semantic"].values()
    assert (found["pairs"], found["missing"], len(server.calls)) == (31, 1, paid)
    assert found["delta_x"]["plcc"] == pytest.approx(-1)
    assert "for 1 of 32 images" in caplog.text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,clip\nplain-1,0.3\nplain-2,high\n", "line 3.*not a number"),
        ("id,clip\nplain-1,0.3\nplain-1,0.4\n", "also at"),
        ("name,clip\nplain-1,0.3\n", "no `id`"),
        ('[{"id": "", "clip": 0.3}]', "no `id`"),
        ("id,clip\nplain-1,high\n", "no column of numbers"),
    ],
)
def test_a_bad_semantic_table_stops_the_run_before_any_request(server, text, words):
    Path("clip.csv").write_text(text)
    with pytest.raises(provise.InputError, match=words):
        provise.run("vtl", GENERATOR, semantic="clip.csv")
    assert not server.calls


def test_shards_and_rescoring_keep_the_tools_figures(experiment):
    shards = [
        provise.run("vtl,per_task=4", f"{GENERATOR},seed=5", shard=f"{n}/2", out=f"part{n}")
        for n in (1, 2)
    ]
    for other in (provise.merge(*shards, out="whole"), provise.rescore(experiment, out="again")):
        assert other.images == experiment.images
        assert other.summary["pushes"] == experiment.summary["pushes"]


def test_an_outage_is_in_no_figure(server):
    server.respond = lambda call: failure(400) if "left" in call.prompt else shy_painter(call)
    done = cli("run", "vtl,per_task=2", "--model", GENERATOR, "--out", "cut", "--json")
    assert (done.status, done.json["error"], done.json["boundary_aversion"]) == (3, 4, 0)
    assert cli("verify", "vtl", "cut").status == 3


def test_the_prompts_can_be_exported_and_their_images_read_back():
    provise.export("vtl,per_task=1", out="asked")
    for line in Path("asked/requests.jsonl").read_text().splitlines():
        save(f"made/{json.loads(line)['save_as']}", disc())
    summary = provise.run("vtl,per_task=1", "folder:made").summary
    assert (summary["boundary_aversion"], summary["drift"], summary["seeded"]) == (1, 0, None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "vtl", "--model", "control:copy"], "no source image"),
        (["run", "vtl", "--model", GENERATOR, "--answer", "text"], "measures images"),
        (["run", "vtl", "--model", GENERATOR, "--route", "left=counting"], "does not fit"),
        (["run", "genspace", "--model", GENERATOR, "--semantic", "x.csv"], "only for vtl"),
        (["verify", "vtl", "a.png", "--judge", GENERATOR], "does not use a VLM"),
        (["verify", "vtl", "a.png", "--mask", "masks/"], "--masks"),
        (["verify", "vtl", "a.png", "--crop", "local"], "only for aghi-qa"),
        (["verify", "vtl", "a.png", "--scorer", "aghi_judge"], "none of vtl's components"),
        (["verify", "vtl", "a.png", "--scorer", "vtl", "--masks", "a.png"], "no `subject_mask`"),
        (["verify", "vlt", "a.png"], "Did you mean 'vtl'"),
    ],
)
def test_options_that_do_not_apply_are_refused(arguments, words):
    save("a.png", disc())
    done = cli(*arguments)
    assert (done.status, words in done.err, Path("runs").exists()) == (2, True, False)


@pytest.mark.parametrize("form", ["white on clear", "black on clear", "16 bits", "label 2"])
def test_a_mask_is_read_however_it_was_saved(form):
    inside = disc(0.75, 0.2, ground=0, ink=1)[..., 0]
    pixels = {
        "white on clear": np.dstack([inside * 0 + 255] * 3 + [inside * 255]),
        "black on clear": np.dstack([inside * 0] * 3 + [inside * 255]),
        "16 bits": inside.astype(np.uint16),
        "label 2": inside * 2,
    }[form]
    Image.fromarray(pixels).save("mask.png")
    (entry,) = provise.verify("vtl", save("a.png", blank()), masks="mask.png").images
    assert values(entry) == pytest.approx(closed_form(0.75, 0.2), abs=0.015)
