import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr
from skimage import data

import provise
from provise.core.yaml_files import read_yaml
from provise.store.run_folder import RunFolder
from provise.tools.aghi_qa import fitting
from provise.tools.aghi_qa.heads import Measured, label_head, rating_head
from provise.vision.images import decode, load, shrink
from tests.support.damaged import LEVELS, damaged
from tests.support.packages import cli, scene
from tests.support.pictures import GENERATOR, JUDGE, blank, person, save, write_rows
from tests.support.servers import failure, verdict


def test_a_judge_rates_images_with_their_prompts_and_labels_six_parts(server):
    rows = [
        {
            "image": str(save(f"{n}.png", scene(n))),
            "prompt": f"A {{{{ dancer }}}} {n}",
            "generator": g,
        }
        for n, g in enumerate("aab")
    ]
    server.respond = lambda call: verdict(
        person(20, hand="Distorted", foot="absent") if '}} 0"' in call.prompt else person()
    )
    done = cli("verify", "aghi-qa", write_rows("t.jsonl", rows), "--judge", JUDGE, "--json")
    first, sets = done.json["images"][0], done.json["generators"]
    assert (first["quality"], first["correspondence"], done.status) == (1, 3, 0)
    labels = ("hand_visible", "hand_distorted", "foot_visible", "foot_distorted")
    assert [first[label] for label in labels] == [True, True, False, False]
    assert (sets["a"]["quality"], sets["b"]["quality"], done.json["quality"]) == (2.5, 4, 3)
    assert sets["a"]["parts"]["hand"]["distorted_rate"] == 0.5
    assert sets["a"]["parts"]["foot"]["visible_rate"] == 0.5


def test_with_no_prompt_there_is_no_correspondence_and_a_blank_is_not_rated(server):
    save("in/a.png", scene(0)).with_suffix(".txt").write_text("a runner\n")
    save("in/b.png", scene(1))
    save("in/c.png", blank())
    server.respond = lambda call: verdict(person())
    run = provise.verify("aghi-qa", "in", judge=JUDGE)
    assert [(e["quality"], e["correspondence"]) for e in run.images] == [
        (4, 3),
        (4, None),
        (None,) * 2,
    ]
    assert sorted("correspondence" in json.dumps(call.schema) for call in server.calls) == [
        False,
        True,
    ]


@pytest.mark.parametrize("said", [person(quality=500), person(hand="fine"), {"quality": 3}, 3])
def test_a_malformed_verdict_is_an_error_and_no_rating(server, said):
    server.respond = lambda call: verdict(said)
    done = cli("verify", "aghi-qa", save("a.png", scene()), "--judge", f"{JUDGE},tries=1", "--json")
    assert (done.status, done.json["quality"], done.json["error"]) == (3, None, 1)


def test_it_needs_a_scorer():
    done = cli("verify", "aghi-qa", save("a.png", scene()))
    assert (done.status, "provise fit" in done.err) == (2, True)


def ladder(name, photos, kinds=("mixture",)):
    """Each photo at every degree of damage, rated by that degree."""
    rows = []
    for number, photo in enumerate(photos):
        for kind, level in ((kind, level) for kind in kinds for level in LEVELS):
            image = save(f"{name}/{number}-{kind}-{level}.png", damaged(photo, kind, level))
            rows.append(
                {"image": str(image), "prompt": f"photo {number}", "mos_quality": 5 - level}
            )
    return rows


@pytest.mark.slow
def test_a_fitted_scorer_ranks_photos_that_it_never_saw_and_shuffled_ratings_do_not(shared):
    known = [shrink(load(path), 320) for path in sorted((shared / "data/coco/images").iterdir())]
    others = [shrink(photo(), 320) for photo in (data.astronaut, data.coffee, data.chelsea)]
    rows, unseen = ladder("known", known), ladder("unseen", others)
    fitted = provise.fit("aghi-qa", write_rows("t.jsonl", rows), out="s.yaml", keep_prompts=True)
    run = provise.verify("aghi-qa", write_rows("unseen.jsonl", unseen), scorer="s.yaml")
    agreed = provise.agree(
        "aghi-qa", run, score="quality", human="mos_quality", ratings="unseen.jsonl"
    )
    assert min(fitted["srcc"], agreed["srcc"]) > 0.9
    features = fitting._features_of(RunFolder(Path(fitted["run"])))
    groups, held_out = {row["image"]: row["prompt"] for row in rows}, []
    for seed in range(20):
        ratings = np.random.default_rng(seed).permutation([row["mos_quality"] for row in rows])
        shuffled = dict(zip(groups, ratings[:, None].tolist(), strict=True))
        measured = Measured(features, groups, {}, seed)
        held_out.append(rating_head(measured, shuffled, "quality")[1]["srcc"])
    assert abs(np.mean(held_out)) < 0.1


@pytest.fixture
def rated():
    return ladder("rated", [scene(seed, (128, 96)) for seed in range(4)], ["noise"])


def test_the_scorer_is_a_frozen_protocol_of_plain_numbers_that_runs_anywhere(rated, server):
    done = cli("fit", "aghi-qa", write_rows("t.jsonl", rated), "--out", "own/scorer.yaml")
    saved = read_yaml(Path("own/scorer.yaml"))
    head = saved["parser"]["steps"][-2]["params"]["heads"]["quality"]
    assert (done.status, {type(weight) for weight in head["weights"].values()}) == (0, {float})
    assert str(Path.cwd()) not in Path("own/scorer.yaml").read_text()
    routes = {"plain": "own/scorer.yaml"}
    run = provise.run("vtl", GENERATOR, tasks="plain", limit=1, routes=routes)
    assert 1 <= run.results[0]["prediction"] <= 5
    assert run.results[0]["protocol_digest"] == saved["frozen"]["digest"]


@pytest.mark.slow
def test_the_judges_scores_are_features_and_the_scorer_remembers_its_judge(server):
    # The ratings have nothing to do with the pixels, so only the judge can explain them.
    ratings = np.random.default_rng(0).integers(0, 101, 60).tolist()
    images = [scene(seed, (64, 48)) for seed in range(60)]
    known = {image.tobytes(): rating for image, rating in zip(images, ratings, strict=True)}
    rows = [
        {"image": str(save(f"{n}.png", images[n])), "prompt": "p", "q": 2 * rating, "c": -rating}
        for n, rating in enumerate(ratings)
    ]
    server.respond = lambda call: verdict(person(*[known[decode(call.images[0]).tobytes()]] * 2))
    table = write_rows("t.jsonl", rows)
    alone = provise.fit("aghi-qa", table, out="s.yaml", human="q")
    fitted = provise.fit("aghi-qa", table, out="s.yaml", human="q", correspondence="c", judge=JUDGE)
    assert alone["srcc"] < 0.5 < 0.9 < min(fitted["srcc"], fitted["correspondence"]["srcc"])
    run = provise.verify("aghi-qa", table, scorer="s.yaml")
    assert spearmanr([e["correspondence"] for e in run.images], ratings).statistic < -0.9
    assert len(server.calls) == 60
    server.respond = lambda call: verdict(person())
    assert provise.verify("aghi-qa", "0.png", scorer="s.yaml").images[0]["quality"] is None
    assert (
        "fitted on images with prompts"
        in cli("verify", "aghi-qa", "0.png", "--scorer", "s.yaml").out
    )


def test_parts_are_fitted_from_a_row_for_each_rater_and_prompts_stay_together(server, caplog):
    images = [scene(seed, (64, 48)) for seed in range(24)]
    bad = {image.tobytes(): n % 4 > 0 for n, image in enumerate(images)}
    rows = [
        {"image": str(save(f"{n}.png", images[n])), "prompt": f"p{n // 6}", "rater": rater}
        | {"hands_distorted": int(n % 4 > 0 and (rater, n) != ("b", 1)), "face_distorted": 0}
        for n in range(24)
        for rater in "ab"
    ]
    server.respond = lambda call: verdict(
        person(hand="distorted" if bad[decode(call.images[0]).tobytes()] else "sound")
    )
    done = cli("fit", "aghi-qa", write_rows("t.jsonl", rows), "--out", "s.yaml", "--judge", JUDGE)
    assert (done.status, "held-out prompts" in done.out) == (0, True)
    assert "`face_distorted` has too few labels that differ" in caplog.text
    run = provise.verify("aghi-qa", "t.jsonl", scorer="s.yaml")
    hand = provise.agree("aghi-qa", run, ratings="t.jsonl")["parts"]["hand"]["distorted"]
    assert (hand["n"], hand["auc"], hand["balanced_accuracy"], hand["floor"]) == (24, 1, 100, 75)
    assert hand["raters"]["balanced_accuracy"] == pytest.approx(50 * (34 / 35 + 12 / 13))


def test_nothing_is_fitted_on_what_an_outage_leaves(rated, server):
    server.respond = lambda call: failure(400) if "photo 2" in call.prompt else verdict(person())
    done = cli("fit", "aghi-qa", write_rows("t.jsonl", rated), "--out", "s.yaml", "--judge", JUDGE)
    assert (done.status, "nothing was fitted" in done.err, Path("s.yaml").exists()) == (
        3,
        True,
        False,
    )


def test_unrated_and_blank_images_are_counted(rated):
    rated[0]["mos_quality"] = None
    save(rated[1]["image"], blank())
    fitted = provise.fit("aghi-qa", write_rows("t.jsonl", rated), out="s.yaml")
    assert (fitted["rated"], fitted["unrated"], fitted["not_measured"]) == (18, 1, 1)


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ({"mos_quality": 3}, {}, "not all the same"),
        ({"mos_quality": "good"}, {}, "line 1.*not a number"),
        ({"prompt": None}, {"keep_prompts": True}, "no `prompt`"),
        ({}, {"human": "mos"}, "unknown column 'mos'"),
        ({}, {"features": "learned"}, "`local` extra"),
        ({}, {"correspondence": "mos_quality"}, "--judge"),
        ({}, {"out": "t.jsonl"}, "not made by this command"),
    ],
)
def test_a_fit_that_cannot_work_is_refused_before_any_image_is_measured(
    rated, change, options, words
):
    table = write_rows("t.jsonl", [row | change for row in rated])
    with pytest.raises(provise.InputError, match=words):
        provise.fit("aghi-qa", table, **{"out": "s.yaml"} | options)
    assert not Path("runs").exists()


def test_blank_images_alone_cannot_be_fitted(rated):
    for row in rated:
        save(row["image"], blank())
    with pytest.raises(provise.InputError, match="none of the rated images could be measured"):
        provise.fit("aghi-qa", write_rows("t.jsonl", rated), out="s.yaml")


def test_labels_of_one_group_cannot_be_fitted():
    features = {f"{n}": {"image:0": n} for n in range(12)}
    measured = Measured(features, dict.fromkeys(features, "one prompt"), {}, 0)
    with pytest.raises(provise.InputError, match="in one group"):
        label_head(measured, {name: [int(name) > 5] for name in features}, "hand")


def test_one_image_under_two_repeats_is_refused(rated):
    rows = [row | {"rater": "a", "repeat": repeat} for row in rated for repeat in (0, 1)]
    with pytest.raises(provise.InputError, match="line 2 has an earlier row's image"):
        provise.fit("aghi-qa", write_rows("t.jsonl", rows), out="s.yaml")


def test_copies_of_a_file_and_a_prompts_images_are_never_split():
    rows = [("a", "p"), ("a", "q"), ("b", "q"), ("c", "r")]
    listed = [
        {"image": str(save(f"{n}.png", scene(ord(picture)))), "prompt": prompt}
        for n, (picture, prompt) in enumerate(rows)
    ]
    given = fitting.listed_in(write_rows("t.jsonl", listed), None)
    for keep_prompts, wanted in ((False, [0, 0, 2, 3]), (True, [0, 0, 0, 3])):
        groups = list(fitting.groups_of(given, keep_prompts=keep_prompts).values())
        assert list(map(groups.index, groups)) == wanted


def test_one_missing_prompt_does_not_take_a_feature_from_the_whole_fit(rated, server):
    rated[3]["prompt"] = ""
    with pytest.raises(provise.InputError, match="line 4 has no `prompt`"):
        provise.fit("aghi-qa", write_rows("t.jsonl", rated), out="s.yaml", judge=JUDGE)
    assert not server.calls


def test_the_interval_of_a_mean_stays_within_the_scale(server):
    for n in range(3):
        save(f"in/{n}.png", scene(n))
    server.script = [verdict(person(quality)) for quality in (2, 40, 98)]
    assert provise.verify("aghi-qa", "in", judge=JUDGE).summary["quality_interval"] == [0, 5]
