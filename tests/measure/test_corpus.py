"""The parsers, on corpora that were written apart from them."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

from provise import Run
from provise.core.workers import cores
from provise.vision.shapes import blobs
from tests.fit.marks import bevelled, glossy

SEED = os.environ.get("CORPUS_SEED", "101")
RUN = "-m", "provise", "run", "corpus", "--model", "folder:corpus/drawn", "--out", "run"
DECODE = """import json, sys
from PIL import Image
for row in map(json.loads, open("corpus/data.jsonl")):
    for path in (row["input"]["media"][0]["path"], row["metadata"]["drawn"]):
        Image.open("corpus/" + path).load()"""


def make(script):
    subprocess.run([sys.executable, script, "corpus", "--seed", SEED], check=True)


def make_with_shading(script, folder, per_cell, photos=None):
    """The synthetic corpus, with two more conditions in which the paint is shaded."""
    tool = runpy.run_path(str(script))

    def pen(colouring):
        def restyle(case, cover, colour):
            ink, own = 255 * colour.ravel(), (255 * cover).astype(np.uint8)
            shaded = np.broadcast_to(ink, case.canvas.shape).astype(np.uint8)
            for mark in blobs(own > 0):
                colouring(shaded[mark.window()], own[mark.window()], ink, case.rng)
            return cover, shaded.astype(np.float32) / 255

        return restyle

    skip = (*tool["MAPS"], "relationship")
    shading = [tool["Condition"](s.__name__, pen(s), skip=skip) for s in (glossy, bevelled)]
    own = photos and [tool["load_photo"](path) for path in sorted(photos.glob("*.jpg"))]
    tool["build"](folder, int(SEED), per_cell, own, (*tool["CONDITIONS"], *shading))


def tally(group_of):
    """The outcomes of the answers in each group, and whether each non-answer was given one."""
    outcomes = {result["id"]: result["outcome"] for result in Run(Path("run")).results}
    answers, false = defaultdict(list), []
    for row in map(json.loads, Path("corpus/data.jsonl").read_text().splitlines()):
        if row["metadata"]["expect"] == "answer":
            answers[group_of(row)].append(outcomes[row["id"]])
        else:
            false.append(outcomes[row["id"]] != "no_answer")
    shutil.rmtree("corpus")
    shutil.rmtree("run")
    return answers, false


def share(outcome, *groups):
    return fmean(each == outcome for group in groups for each in group)


@pytest.mark.parametrize("photos", [None, "data/coco/images"])
def test_fidelity_and_cost(shared, timed, photos):
    make_with_shading(
        shared / "tools/make_corpus.py", Path("corpus"), 10, photos and shared / photos
    )
    decoding, run = timed("-c", DECODE), timed(*RUN)
    tasks, false = tally(lambda row: row["task"])
    worst = min(tasks, key=lambda task: share("correct", tasks[task]))
    print(
        f"\nCorpus on {photos or 'its own photos'}, seed {SEED}: "
        f"{dict(sum(map(Counter, tasks.values()), Counter()))}; "
        f"worst task {worst}, {share('correct', tasks[worst]):.1%}; "
        f"false answers {sum(false)}/{len(false)}; "
        f"{run.cpu / decoding.cpu:.2f} times the CPU time of decoding; "
        f"{run.cpu / run.wall:.2f} of {cores()} cores busy"
    )
    assert share("correct", *tasks.values()) >= 0.995
    assert share("correct", tasks[worst]) >= 0.97
    assert fmean(false) <= 0.005
    assert run.cpu <= 2.5 * decoding.cpu
    assert run.cpu / run.wall >= 0.75 * min(cores(), 4)


def test_marks_painted_on_real_edits(shared, timed):
    make(shared / "tools/make_real_corpus.py")
    decoding, run = timed("-c", DECODE), timed(*RUN)
    generators, false = tally(lambda row: row["metadata"]["condition"])
    print(f"\nReal edits, seed {SEED}: false answers {sum(false)}/{len(false)}")
    for generator, outcomes in sorted(generators.items()):
        print(f"  {generator}: {dict(Counter(outcomes))}")
    print(f"  {run.cpu / decoding.cpu:.1f} times the CPU time of decoding their JPEGs")
    assert share("correct", *generators.values()) >= 0.99
    assert min(share("correct", outcomes) for outcomes in generators.values()) >= 0.9
    assert share("incorrect", *generators.values()) <= 0.01
    assert fmean(false) <= 0.003
    assert run.cpu <= 5 * decoding.cpu


def test_real_generators_answers(shared):
    outcomes = runpy.run_path(str(shared / "tools/score_drawings.py"))["outcomes"]
    command = Path(sys.executable).with_name("provise")
    counts = Counter(outcomes(shared / "data/real-drawings", str(command)).values())
    print(f"\nReal answers: {dict(counts)}")
    assert counts["right"] > 0
    assert counts["misread"] == counts["failed"] == 0
    assert counts["missed"] <= 1
