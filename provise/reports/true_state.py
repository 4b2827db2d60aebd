"""For the gallery: what a checked drawing should have shown, as a shape to lay over it."""

from typing import Any

import numpy as np

from provise.core.samples import Sample
from provise.faithfulness.verdict import true_geometry
from provise.reports.report_images import ReportImages
from provise.reports.shown_answers import shape, shown
from provise.store.records import Flaw, Result

FLAWS: dict[Flaw, str] = {
    "missed": "missed marks",
    "extra": "extra marks",
    "misplaced": "misplaced marks",
    "wrong_scale": "wrong scale",
    "wrong_path": "wrong path",
    "wrong_order": "depths out of order",
    "wrong_answer": "true marks, wrong answer",
}


def _true_shape(sample: Sample) -> dict[str, Any] | None:
    true, answer = true_geometry(sample), sample.target.answer
    if own := (shown(answer and answer.plain(), sample.question) or {}).get("shape"):
        return dict(own)
    regions = [part for region in true.instances or true.in_view or () for part in region]
    if regions := regions + [each for each in (true.footprint, true.subject, true.object) if each]:
        return shape("area", *regions)
    if points := true.points or list((true.places or {}).values()):
        return shape("points", points)
    return shape("path", true.path) if true.path else None


def true_state(sample: Sample, result: Result, images: ReportImages) -> dict[str, Any]:
    """`words` say how the drawing compares. The truth is a `shape` on it, or a `file` beside it."""
    words = FLAWS[result.flaw].capitalize() if result.flaw else "Faithful to the scene"
    state: dict[str, Any] = {"words": words, "faithful": result.faithful}
    true = true_geometry(sample)
    if true.nearness_png:
        state["file"] = images.add(true.nearness())
    elif true.lengths:
        ratios = " : ".join(f"{length / max(true.lengths):.2f}" for length in true.lengths)
        state["note"] = f"The true lengths are as {ratios}."
    elif true.bearing is not None:
        state["note"] = f"The true direction is {true.bearing:g}° clockwise from the front."
    elif found := _true_shape(sample):
        corner, far = np.reshape(result.source_frame or (0, 0, 1, 1), (2, 2))
        lines = (corner + np.divide(line, 1000) * (far - corner) for line in found["lines"])
        state["shape"] = shape(found["kind"], *lines)
    return state
