"""Each library protocol that paints in colour, on real photos and on real generators' edits."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from provise.core.answers import PLACE_KINDS
from provise.metrics.sameness import same_answer
from provise.protocols.protocol import library, load_protocol
from provise.vision.arrays import with_area
from provise.vision.images import load
from tests.support.repainting import STYLES, in_style, painters_on, read_back


def paints_marks(protocol):
    uses = {step.component.name for step in protocol.parser.steps}
    is_plain = all(step.component.method == "deterministic" for step in protocol.parser.steps)
    return is_plain and "align" in uses and protocol.spec.marks and protocol.name != "relationship"


def outcome(reading, answer):
    if reading.answer is None:
        return "missed"
    return "right" if same_answer(reading.answer, answer) else "wrong"


def test_shaded_marks_on_untouched_photos(shared):
    photos, counts = sorted((shared / "data/coco/images").glob("*.jpg")), Counter()
    protocols = list(filter(paints_marks, library()))
    for seed, protocol in enumerate(protocols):
        for number, painter in enumerate(painters_on(protocol, photos, seed)):
            answer, image = in_style(painter, STYLES[(seed + number) % len(STYLES)])
            counts[outcome(read_back(painter, image), answer)] += 1
    print(f"\nShaded marks of {len(protocols)} protocols: {dict(counts)}")
    assert counts["right"] >= 0.98 * counts.total()


def unmarked_edits(shared):
    subprocess.run([sys.executable, shared / "tools/make_real_corpus.py", "corpus"], check=True)
    for row in map(json.loads, Path("corpus/data.jsonl").read_text().splitlines()):
        if row["task"] == "counting" and row["metadata"]["expect"] != "answer":
            paths = row["input"]["media"][0]["path"], row["metadata"]["drawn"]
            yield [Path("corpus", path) for path in paths]


def test_boxes_and_tints_on_real_edits(shared):
    """An edit may be framed otherwise than its source, so only the number of boxes is checked."""
    sources, edits = zip(*unmarked_edits(shared), strict=True)
    for name in ("boxes", "relationship"):
        protocol, counts = load_protocol(name), Counter()
        for painter, path in zip(painters_on(protocol, sources), edits, strict=True):
            answer, painting = painter.paint(edit := with_area(load(path), 800))
            found = read_back(painter, painting.image).answer
            measure = len if protocol.kind in PLACE_KINDS else bool
            is_right = found and measure(found.plain()) == measure(answer.plain())
            counts["missed" if found is None else "right" if is_right else "wrong"] += 1
            counts["false"] += read_back(painter, edit).answer is not None
        print(f"\n{name} on {len(edits)} real edits: {dict(counts)}")
        assert counts["wrong"] <= 0.01 * len(edits)
        assert counts["false"] <= 0.02 * len(edits)
