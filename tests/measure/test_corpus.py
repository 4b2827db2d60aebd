"""The parsers, on a stress corpus that was written apart from them."""

import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pytest

from provise import Run
from provise.core.workers import cores

SEED = os.environ.get("CORPUS_SEED", "101")
DECODE = """import json, sys
from PIL import Image
for row in map(json.loads, open("corpus/data.jsonl")):
    for path in (row["input"]["media"][0]["path"], row["metadata"]["drawn"]):
        Image.open("corpus/" + path).load()"""


@pytest.mark.parametrize(("photos", "slack"), [(None, 0), ("data/coco/images", 0.01)])
def test_fidelity_and_cost(shared, timed, photos, slack):
    make = [sys.executable, shared / "tools/make_corpus.py", "corpus", "--seed", SEED]
    subprocess.run(
        [*make, "--per-cell", "10", *(["--photos", shared / photos] if photos else [])], check=True
    )
    decoding = timed("-c", DECODE)
    run = timed("-m", "provise", "run", "corpus", "--model", "folder:corpus/drawn", "--out", "run")
    outcomes = {result["id"]: result["outcome"] for result in Run(Path("run")).results}
    read, false = defaultdict(list), []
    for row in map(json.loads, Path("corpus/data.jsonl").read_text().splitlines()):
        if row["metadata"]["expect"] == "answer":
            read[row["task"]].append(outcomes[row["id"]] == "correct")
        else:
            false.append(outcomes[row["id"]] != "no_answer")
    shutil.rmtree("corpus")
    shutil.rmtree("run")
    every = [hit for hits in read.values() for hit in hits]
    worst = min(read, key=lambda task: fmean(read[task]))
    print(
        f"\nCorpus on {photos or 'its own photos'}, seed {SEED}: read {sum(every)}/{len(every)}; "
        f"worst task {worst}, {fmean(read[worst]):.1%}; false answers {sum(false)}/{len(false)}; "
        f"{run.cpu / decoding.cpu:.2f} times the CPU time of decoding; "
        f"{run.cpu / run.wall:.2f} of {cores()} cores busy"
    )
    assert fmean(every) >= 0.99 - slack
    assert fmean(read[worst]) >= 0.97 - slack
    assert fmean(false) <= 0.01 + slack
    assert run.cpu <= 4 * decoding.cpu
    assert run.cpu / run.wall >= 0.75 * min(cores(), 4)
