"""What a change to the parsers breaks: `python -m tests.fit.compare FILE CORPUS...`.

Run it before the change, to save each drawing's outcome in the file, and again after the change.
"""

import argparse
import json
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2

from tests.fit.cases import from_corpus, generated
from tests.vision.marker_styles import SITUATIONS, STYLES, outcome


def read(case):
    return case()()


def styled(*case):
    return partial(outcome, *case)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument("--pictures", type=int, default=1000, help="how many to generate")
    given = parser.parse_args()
    cases = {
        f"{x}: {case.args[0].question.id}": case for x in given.corpora for case in from_corpus(x)
    }
    for seed in range(100_000, 100_000 + given.pictures):
        style = STYLES[seed % len(STYLES)], SITUATIONS[seed // len(STYLES) % len(SITUATIONS)], seed
        cases |= {
            f"picture {seed}": partial(generated, seed),
            f"mask {style}": partial(styled, *style),
        }
    cv2.setNumThreads(1)
    with Pool() as pool:
        now = dict(zip(cases, pool.map(read, cases.values(), 20), strict=True))
    if not given.file.exists():
        given.file.write_text(json.dumps(now))
    before = json.loads(given.file.read_text())
    for name in (name for name in now if before.get(name, now[name]) != now[name]):
        print(f"{name}: {before[name]} → {now[name]}")
    print(dict(Counter(now.values())))
