"""The paper's reading, against what the authors' own code read on a corpus."""

import hashlib
import json
import subprocess
import sys
from statistics import fmean

import provise


def test_the_papers_reading_agrees_with_the_authors_code(shared):
    maker = shared / "tools/make_corpus.py"
    subprocess.run([sys.executable, maker, "corpus", "--seed", "1", "--per-cell", "1"], check=True)
    lines = (shared / "data/authors/readings.jsonl").read_text().splitlines()
    theirs = {row["id"]: row for row in map(json.loads, lines)}
    artifact = shared / "data/authors/configs/protocols/spatialgen_bench"
    paper = provise.run("corpus", "folder:corpus/drawn", protocols=artifact, out="paper")
    ours = provise.rescore(paper, reading="ours", out="ours")
    prompts, readings = [], []
    for result in paper.results:
        row, outcome = theirs.pop(result["id"]), result["outcome"]
        digest = hashlib.sha256(result["prompt"].encode()).hexdigest()
        prompts.append(digest.startswith(row["prompt_sha256"]))
        read = outcome in ("correct", "incorrect")
        readings.append((read, outcome == "correct") == (row["read"], row["correct"]))
    print(f"\nOf {len(prompts)}: {sum(prompts)} prompts and {sum(readings)} readings are theirs.")
    with open("corpus/data.jsonl") as records:  # noqa: PTH123
        drawn = [json.loads(line)["metadata"]["expect"] == "answer" for line in records]
    for name, run in (("paper", paper), ("ours", ours)):
        outcomes = list(zip(drawn, (result["outcome"] for result in run.results), strict=True))
        right = [outcome == "correct" for answered, outcome in outcomes if answered]
        false = [outcome != "no_answer" for answered, outcome in outcomes if not answered]
        print(f"{name}: {sum(right)}/{len(right)} right, {sum(false)}/{len(false)} false answers.")
    assert not theirs
    assert min(fmean(prompts), fmean(readings)) >= 0.98
