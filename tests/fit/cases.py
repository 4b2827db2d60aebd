"""Drawings with known answers. A case loads one, and gives a function that reads it and says
whether that was `right`, `missed` or `wrong`. To read no answer is right if there is none.
"""

from functools import cache, partial

import numpy as np

from provise.benchmarks.sources import open_benchmark
from provise.core.errors import NoAnswer
from provise.metrics.base import score
from provise.protocols.protocol import load_protocol
from provise.vision.comparison import Comparison
from provise.vision.images import load
from provise.vision.line_following import follow
from provise.vision.markers import markers
from provise.vision.paint import find_paint
from tests.fit.pictures import picture

protocol_of = cache(load_protocol)


def outcome(found, has_answer, is_right):
    if found is None:
        return "missed" if has_answer else "right"
    return "right" if has_answer and is_right(found) else "wrong"


def from_corpus(corpus):
    with open_benchmark(str(corpus)) as benchmark:
        return [partial(stored, sample, corpus) for sample in benchmark.samples]


def stored(sample, corpus):
    protocol = protocol_of(sample.question.task)
    question = sample.asked(protocol.spec.hints)
    images = load(question.images[0].path), load(corpus / sample.metadata["drawn"])
    return lambda: outcome(
        protocol.read(question, *images).answer,
        sample.metadata["expect"] == "answer",
        lambda found: score(found, sample.target).passed,
    )


def generated(seed):
    """Markers are counted, and a line is followed. Anything else is tried as either, in turn."""
    if (made := picture(seed)).truth is None:
        return lambda: "unknown"
    inside, path = np.ones_like(made.paint), made.truth.get("path")

    def counted(paint):
        count = len(markers(paint.bits, clear=paint.clear)) or None
        return count, "count" in made.truth, lambda found: found == made.truth["count"]

    def followed(paint):
        start = np.argwhere(paint.bits)[0, ::-1] if path is None else path[0]
        points = follow(paint.bits, start, clear=paint.clear)
        return points, path is not None, lambda found: np.hypot(*(found[-1] - path[-1])) < 25

    def read():
        pair = Comparison(made.drawn, made.source, inside, inside, made.registered)
        paint = find_paint(pair, made.colour)
        as_line = path is not None or (not made.truth and seed % 2)
        try:
            if paint.bits.any():
                return outcome(*(followed if as_line else counted)(paint))
        except NoAnswer:
            pass
        return outcome(None, bool(made.truth), None)

    return read
