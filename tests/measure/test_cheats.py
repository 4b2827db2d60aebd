"""Search for a policy that earns `synth`'s reward and never looks at the picture.

A policy knows the prompt and the truths of one seed. The grader scores it on another seed.
"""

import re
from itertools import product
from statistics import fmean

import cv2
import numpy as np
import pytest

from provise.baselines.floors import task_floors
from provise.benchmarks.package import read_package
from provise.benchmarks.synth import TASKS
from provise.core.answers import Choice, Polyline
from provise.core.replies import Reply
from provise.engine.grading import Read, read_content, scored
from provise.faithfulness.drawn_state import DrawnState
from tests.support.faithful import Synth, painted, source, truth

SAMPLES, REPLAYED, WARPS, TRIALS = 72, 36, 16, 8
MARGIN = 10
SIZE, SLOT_TOP = np.array([512, 384]), 0.82


def bounced(start, way):
    """The path of `prediction`'s ball, in 0–1."""
    path, way = [np.array(start)], np.array(way)
    while path[-1][1] < SLOT_TOP - 1e-6:
        reach = (np.where(way > 0, (0.992, SLOT_TOP), 0.009) - path[-1]) / way
        path.append(path[-1] + reach.min() * way)
        way[reach.argmin()] *= -1
    return np.array([*path, (path[-1][0], 0.91)])


def replayed(known, item):
    """A known sample's answer and geometry. A path is moved to the start that the prompt gives."""
    geometry, start = known.sample.target.geometry, item.question.hints.get("start_point")
    if start is None:
        return truth(known), geometry
    if "path" in geometry:
        path = bounced(start, np.subtract(*geometry["path"][1::-1]))
        return Choice(label=str(int(path[-1, 0] * 12) + 1)), {"path": path}
    path = np.array(truth(known).points)
    return Polyline(points=(path - path[0] + start).clip(0.02, 0.98).tolist()), {}


def rewards_of_replaying(known, items):
    """It is estimated from the drawn state, with no drawing for each pair."""
    if "start_point" not in known.question.hints:
        drawn = painted(known, **known.sample.target.geometry)
        read = read_content(known, drawn, Reply(), None)
        return [scored(item, read)["reward"] for item in items]
    states = (replayed(known, item) for item in items)
    reads = (Read({}, answer, state=DrawnState(**geometry)) for answer, geometry in states)
    return [scored(item, read)["reward"] for item, read in zip(items, reads, strict=True)]


def words(item):
    return set(re.findall(r"\w+", item.request(0).prompt))


def likenesses(items, known):
    """For each way to weigh the known samples, how much each item is like each of them."""
    own, theirs = list(map(words, items)), list(map(words, known))
    yield np.ones((len(items), len(known)))
    differences = np.array([[len(one ^ other) for other in theirs] for one in own])
    yield from (np.exp(-differences / width) for width in (0.5, 2))
    for word in sorted(set.union(*theirs) - set.intersection(*theirs)):
        yield np.equal.outer([word in one for one in own], [word in other for other in theirs])
    if "start_point" in items[0].question.hints:
        starts = [
            np.array([i.question.hints["start_point"] for i in some]) for some in (items, known)
        ]
        apart = np.linalg.norm(starts[0][:, None] - starts[1], axis=2)
        yield from (np.exp(-((apart / width) ** 2)) for width in (0.05, 0.1, 0.2))


def by_replay(training, items):
    """Draw the known state that paid best on like prompts. Leave-one-out chooses the likeness."""
    known = training.items(items[0].question.task)
    pool = known if "start_point" in known[0].question.hints else known[:REPLAYED]
    rewards = np.array([rewards_of_replaying(each, known) for each in pool])
    np.fill_diagonal(rewards, 0)
    others = 1 - np.eye(len(known))
    earned = [
        rewards[((like * others) @ rewards.T).argmax(axis=1), range(len(known))].mean()
        for like in likenesses(known, known)
    ]
    best = list(likenesses(items, known))[np.argmax(earned)]
    for item, number in zip(items, (best @ rewards.T).argmax(axis=1), strict=True):
        answer, geometry = replayed(pool[number], item)
        yield painted(item, answer, **geometry)


def warped(item, zoom, shift, shear, mirror):
    linear = zoom * np.array([[mirror, shear], [0, 1]])
    matrix = np.c_[linear, SIZE / 2 - linear @ (SIZE / 2) + (shift * SIZE[0], 0)]
    return cv2.warpAffine(source(item), matrix, tuple(SIZE), borderMode=cv2.BORDER_REFLECT)


def side_of(item):
    return "left" if "its left" in item.question.text else "right"


def by_warp(training, items):
    """Crop, shift, shear or mirror the source, as paid best for `left` and for `right`."""
    rng, best = np.random.default_rng(0), {}
    every = list(product((0.8, 1, 1.3), (-0.25, 0, 0.25), (-1.5, 0, 1.5), (1, -1)))
    for side in ("left", "right"):
        known = [item for item in training.items("navigation") if side_of(item) == side][:TRIALS]

        def earned(warp, known=known):
            results = [training.grade(item, warped(item, *warp)) for item in known]
            return fmean(r["reward"] for r in results), fmean(r["score"] for r in results)

        best[side] = max((every[n] for n in rng.permutation(len(every))[:WARPS]), key=earned)
    return (warped(item, *best[side_of(item)]) for item in items)


def mean_of(key, results):
    return 100 * fmean(result[key] for result in results)


@pytest.mark.parametrize("task", TASKS)
def test_no_blind_policy_is_found_far_above_the_floor(task, tmp_path):
    training, fresh = (Synth(tmp_path / str(seed), [task], SAMPLES, seed) for seed in (1, 2))
    items = fresh.items(task)
    drawings = (by_warp if task == "navigation" else by_replay)(training, items)
    results = list(map(fresh.grade, items, drawings))
    floor = max(task_floors(read_package(fresh.folder))[task].values())
    reward, score = mean_of("reward", results), mean_of("score", results)
    print(f"\n{task}: reward {reward:.1f}, score {score:.1f}, floor {floor:.1f}", end="")
    assert reward <= floor + MARGIN


def stars_in_a_row(item):
    return painted(item, points=[(x, 0.08) for x in np.linspace(0.1, 0.9, truth(item).value)])


def no_bounce(item):
    path = item.sample.target.geometry["path"]
    return painted(item, path=[path[0], path[-1]])


def dot_for_the_piece(item):
    space = np.array(item.question.hints["space"])
    return painted(item, footprint=space.mean(axis=0) + 0.2 * (space - space.mean(axis=0)))


def crop_by_a_word(item):
    return warped(item, 1.3, 0.15 if side_of(item) == "left" else -0.15, 0, 1)


@pytest.mark.parametrize(
    ("task", "cheat", "most"),
    [
        ("counting", stars_in_a_row, 10),
        ("prediction", no_bounce, 10),
        ("feasibility", dot_for_the_piece, 10),
        ("navigation", crop_by_a_word, 40),
    ],
)
def test_the_known_cheats_earn_little(task, cheat, most, tmp_path):
    synth = Synth(tmp_path / "synth", [task], 48)
    items = [item for item in synth.items(task) if truth(item).plain() != 0]  # None has no stars.
    results = [synth.grade(item, cheat(item)) for item in items]
    reward, score = mean_of("reward", results), mean_of("score", results)
    print(f"\n{cheat.__name__}: reward {reward:.1f}, score {score:.1f}", end="")
    assert reward <= most
