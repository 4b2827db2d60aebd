"""What each rule of the parsers is worth: `python -m tests.fit.ablate CORPUS... [--every N]`.

A corpus is a package whose samples name their `drawn` file and say what to `expect`. Each drawing
is read once, and then again without each rule that did anything to it.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from provise.benchmarks.sources import open_benchmark
from provise.drawings import alignment, routes
from provise.metrics.base import score
from provise.protocols.protocol import load_protocol
from provise.vision import candidates, markers, paint, paths, registration
from provise.vision.images import load


def first(value, *_):
    return value


def never(*_):
    return None


# Each rule's owner and name, and what stands in for it.
RULES = [
    (registration, "_unlined", never),
    (registration, "within_still_bars", lambda *given: given[-1]),
    (alignment, "bend", never),
    (alignment, "_is_false_match", never),
    (alignment, "unpainted", lambda _, drawn: drawn),
    (candidates.Search, "washes", lambda *_: []),
    (candidates.Search, "in_any_shade", lambda *_: []),
    (paint, "_all_that_is_new", never),
    (paint, "_was_moved", never),
    (paint, "without_writing", first),
    (paint, "without_tags", first),
    (markers, "_is_heap", never),
    (markers, "_is_unread_marker", never),
    (routes, "joined_under_dots", first),
    (paths, "_unbroken", first),
    (paths, "_without_barb", first),
    (paths, "_to_its_goal", first),
    (paths, "_to_tip", first),
    (paths, "_is_scribble", never),
    (paths, "folded", first),
    (paths, "without_rings", first),
]


def _differs(result, other):
    if isinstance(result, np.ndarray):
        return not np.array_equal(result, other)
    return result != other if other else bool(result)


def changes(is_right):
    """For each rule that acted on a drawing: is it read right with the rule, and without it?"""
    acted = set()

    def watched(owner, name, stand_in):
        rule = getattr(owner, name)

        def call(*given):
            if _differs(result := rule(*given), stand_in(*given)):
                acted.add((owner, name, stand_in))
            return result

        return patch.object(owner, name, call)

    watchers = [watched(*rule) for rule in RULES]
    for watcher in watchers:
        watcher.start()
    right = is_right()
    patch.stopall()
    for owner, name, stand_in in acted:
        with patch.object(owner, name, stand_in):
            yield name, right, is_right()


def drawings(corpus, every):
    with open_benchmark(str(corpus)) as benchmark:
        for sample in list(benchmark.samples)[::every]:
            protocol = load_protocol(sample.question.task)
            images = load(sample.question.images[0].path), load(corpus / sample.metadata["drawn"])

            def is_right(sample=sample, protocol=protocol, images=images):
                found = protocol.read(sample.asked(protocol.spec.hints, {}), *images).answer
                if sample.metadata["expect"] == "abstain":
                    return found is None
                return found is not None and score(found, sample.target).passed

            yield is_right


def report(cases):
    counts = defaultdict(Counter)
    for is_right in cases:
        for name, right, without in changes(is_right):
            counts[name].update(acted=1, mended=right > without, spoiled=right < without)
    for _, name, _ in RULES:
        print(name, *(f"{key} {counts[name][key]:d}" for key in ("acted", "mended", "spoiled")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    report(case for corpus in given.corpora for case in drawings(corpus, given.every))
