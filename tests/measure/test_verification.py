"""VTL's speed and memory, fitted scorers on held-out images, and GenSpace's real perception."""

import csv
import json
import os
from collections import Counter
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from skimage import data

import provise
from provise.core.answers import Box
from provise.core.errors import Unscored
from provise.core.workers import cores
from provise.models.local.perception import MATCHER, TOOL_DETECTOR, Detector, Matcher
from provise.models.local.weights import Weights
from provise.tools.genspace.facing import azimuth
from provise.tools.genspace.geometry.lifting import Sighting
from provise.tools.vtl.composition import VALUES
from provise.vision.images import load, resize
from tests.support.damaged import KINDS, LEVELS, damaged
from tests.support.pictures import closed_form, disc, save, write_rows

DECODE = """import sys; from pathlib import Path; from PIL import Image
for path in Path(sys.argv[1]).iterdir(): Image.open(path).load()"""


def linked(name, images, count):
    """Many files from a few pictures. Nothing is cached by content, so each is full work."""
    originals = [save(f"{name}-originals/{n}.png", image) for n, image in enumerate(images)]
    Path(name).mkdir()
    for number in range(count):
        os.link(originals[number % len(originals)], f"{name}/{number}.png")
    return name


def photos(side):
    bundled = (data.astronaut, data.coffee, data.chelsea, data.rocket)
    return [resize(photo(), side, side) for photo in bundled]


def test_vtl_costs_at_most_twice_the_decoding_and_uses_every_core(timed):
    folder = linked("photos", photos(1024), 1000)
    decoding = timed("-c", DECODE, folder)
    verifying = timed("-m", "provise", "verify", "vtl", folder, "--json")
    ratio, busy = verifying.cpu / decoding.cpu, verifying.cpu / verifying.wall
    print(f"\n1,000 PNGs: {ratio:.2f} times the CPU of decoding, on {busy:.2f} of {cores()} cores")
    assert ratio <= 2
    assert busy > 0.7 * min(cores(), 4)


def test_vtls_memory_is_flat(timed):
    # Plain pictures, so that the run folders stay small. Their pixels fill as much memory.
    images = [disc(0.3 + n / 20, 0.2, 1024) for n in range(8)]
    few, many = (
        timed("-m", "provise", "verify", "vtl", linked(f"set{count}", images, count), "--json").peak
        for count in (500, 5000)
    )
    print(f"\nVTL's peak memory: {few >> 10} MB for 500 images, {many >> 10} MB for 5,000")
    assert many < 1.25 * few


def measured(folder):
    images = provise.verify("vtl", folder, progress=False).images
    return np.array([[entry[name] for name in VALUES] for entry in images])


def test_vtl_on_discs_and_on_mirrored_and_halved_photos(shared):
    rng, exact = np.random.default_rng(101), []
    for number in range(100):
        side, radius = int(rng.integers(256, 2049)), rng.uniform(0.08, 0.4)
        x, levels = rng.uniform(radius + 0.02, 0.98 - radius), rng.permutation([40, 200])
        save(f"discs/{number:03}.png", disc(x, radius, side, *levels))
        exact.append(closed_form(x, radius))
    worst = np.abs(measured("discs") - exact).max()
    for path in (photographs := shared / "data/coco/images").iterdir():
        height, width = (photo := load(path)).shape[:2]
        save(f"mirrored/{path.stem}.png", photo[:, ::-1])
        save(f"halved/{path.stem}.png", resize(photo, width // 2, height // 2))
    whole = measured(photographs)
    mirrored = np.abs(measured("mirrored")[:, 0] + whole[:, 0]).max()
    moves = np.abs(measured("halved") - whole)
    print(f"\nDiscs: at worst {worst:.4f} off. Mirroring: Δx at worst {mirrored:.6f} off.")
    print(
        f"Halving: median {np.median(moves, axis=0).round(3)}, worst {moves.max(axis=0).round(3)}"
    )
    assert (worst < 0.03, mirrored < 0.002, np.median(moves, axis=0).max() < 0.02) == (True,) * 3


@pytest.mark.parametrize("kinds", [["mixture"], KINDS], ids=["mixture", "every kind"])
def test_a_fitted_scorer_ranks_held_out_photos(shared, kinds):
    rows = [
        {
            "image": str(save(f"{path.stem}-{kind}-{level}.png", damaged(load(path), kind, level))),
            "prompt": path.stem,
            "mos_quality": -level,
        }
        for path in sorted((shared / "data/coco/images").iterdir())
        for kind in kinds
        for level in LEVELS
    ]

    def held_out(ratings):
        rated = [row | {"mos_quality": int(n)} for row, n in zip(rows, ratings, strict=True)]
        table = write_rows("rated.jsonl", rated)
        return provise.fit("aghi-qa", table, out="s.yaml", features="classical")["srcc"]

    ratings = [row["mos_quality"] for row in rows]
    true = held_out(ratings)
    shuffled = [held_out(np.random.default_rng(seed).permutation(ratings)) for seed in range(5)]
    print(f"\nHeld-out SRCC on {len(rows)} images: {true:.3f}; shuffled: {np.round(shuffled, 2)}")
    assert true > 0.9
    assert abs(np.mean(shuffled)) < 0.2


@pytest.fixture
def without_the_local_extra():
    """Here it is used if it is installed."""


local = pytest.mark.skipif(not find_spec("torch"), reason="needs the `local` extra")


@local
def test_learned_scorers_on_real_ratings(shared):
    rated = provise.fit("aghi-qa", shared / "data/generated/avt/ratings.csv", out="a.yaml")
    for name, own in (("quality", rated), ("correspondence", rated["correspondence"])):
        print(f"\n{name}: {own['srcc']:.2f}; by name {own['generator_baseline']['srcc']:.2f}")
    labelled = provise.fit("aghi-qa", shared / "data/generated/people/labels.csv", out="b.yaml")
    print(json.dumps(labelled["parts"], indent=1))
    assert rated["srcc"] >= 0.7


@local
def test_the_local_facing_estimator_on_labelled_objects_and_their_mirror_images(shared):
    models = Matcher(Weights.pinned(MATCHER)), Detector(Weights.pinned(TOOL_DETECTOR))
    with (Path(__file__).parents[1] / "tools/labels/facing.csv").open() as file:
        rows = list(csv.DictReader(file))
    errors = Counter()
    for row in rows:
        image, truth = load(shared / "data/generated" / row["image"]), int(row["degrees"])
        x1, y1, x2, y2 = (float(row[edge]) for edge in ("x1", "y1", "x2", "y2"))
        for view, rgb, left, right, wanted in (
            ("as made", image, x1, x2, truth),
            ("mirrored", image[:, ::-1].copy(), 1 - x2, 1 - x1, -truth),
        ):
            seen = Sighting(row["name"], Box(x1=left, y1=y1, x2=right, y2=y2))
            try:
                error = abs((azimuth(rgb, seen, *models) - wanted + 180) % 360 - 180)
            except Unscored:
                error = "unsure"
            errors[view, "oblique" if truth % 90 else "straight", error] += 1
    print(f"\nDegrees off: {sorted(errors.items(), key=str)}")
    answered = {key: n for key, n in errors.items() if key[2] != "unsure"}
    assert sum(n for key, n in answered.items() if key[2] <= 45) > 0.85 * sum(answered.values())


@local
def test_the_examples_of_genspace_are_scored_with_no_judge(shared):
    run = provise.verify("genspace", shared / "data/generated/genspace", perception="local")
    print({entry["id"]: entry["score"] for entry in run.images})
    assert run.summary["scored"] >= 3


@local
def test_real_perception_on_every_pair_of_lone_objects(shared):
    coco = json.loads((shared / "data/coco/instances.json").read_text())
    names, rows = {each["id"]: each["name"] for each in coco["categories"]}, []
    for image in coco["images"]:
        found = [each for each in coco["annotations"] if each["image_id"] == image["id"]]
        counts = Counter(each["category_id"] for each in found)
        lone = [each for each in found if counts[each["category_id"]] == 1]
        lone.sort(key=lambda each: each["bbox"][0] + each["bbox"][2] / 2)
        photo = shared / "data/coco/images" / image["file_name"]
        for pair in combinations([names[each["category_id"]] for each in lone], 2):
            mirrored = save(f"{photo.stem}.png", load(photo)[:, ::-1])
            for side, path in (("as taken", photo), ("mirrored", mirrored)):
                row = {"image": str(path), "rule": "t2i/18", "objects": list(pair)}
                rows.append(row | {"id": f"{side}: {photo.stem} {pair}"})
    perception = "local,segmenter=none,depth=none"
    run = provise.verify("genspace", write_rows("t.jsonl", rows), perception=perception)
    outcomes = Counter((entry["id"].partition(":")[0], entry["outcome"]) for entry in run.images)
    print(f"\nA is left of B, for {len(rows) // 2} pairs: {dict(outcomes)}")
    assert outcomes["as taken", "correct"] > 3 * outcomes["as taken", "incorrect"]
    assert outcomes["mirrored", "incorrect"] > 3 * outcomes["mirrored", "correct"]
