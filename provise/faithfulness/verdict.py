"""Compare a drawn state with a sample's truth, and work out the reward. This is scoring."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from pydantic import ValidationError

from provise.benchmarks.geometry import Geometry
from provise.core.answers import Answer, Box, Boxes, Choice, Mask, Points, Polyline
from provise.core.samples import Sample
from provise.faithfulness import comparisons
from provise.faithfulness.comparisons import Mismatch
from provise.faithfulness.drawn_state import DrawnState
from provise.language.names import looked_up
from provise.metrics.base import Verdict
from provise.metrics.places import NEAR_PATH, on_one_grid, point_in_mask
from provise.vision.arrays import Array
from provise.vision.images import pixels_of

PARTIAL_CREDIT = 0.5  # The most that a wrong answer earns, however near its state is.


def faithfulness(
    state: DrawnState | None, answer: Answer, verdict: Verdict, sample: Sample
) -> dict[str, Any]:
    """A result's `faithful`, `flaw` and `reward`. There is no `state` for a code, or for words."""
    if state is None:
        return {"reward": verdict.score}
    found = list(_as_place(answer, verdict, sample))
    if not found and sample.target.geometry:
        true = true_geometry(sample)
        found = [*_on_scene(state, true, sample), *_new_picture(state, true, sample)]
    if not found:
        return {"reward": verdict.score}
    mismatch = next(filter(None, found), None if verdict.passed else Mismatch("wrong_answer"))
    fields = {"faithful": mismatch is None, "source_frame": state.source_frame}
    if mismatch is None:
        return fields | {"reward": verdict.score}
    reward = 0 if verdict.passed else PARTIAL_CREDIT * mismatch.nearness
    return fields | {"flaw": mismatch.flaw, "reward": reward}


def true_geometry(sample: Sample) -> Geometry:
    try:
        return Geometry.model_validate(sample.target.geometry)
    except ValidationError:  # An earlier release stored it unchecked.
        return Geometry()


def _as_place(answer: Answer, verdict: Verdict, sample: Sample) -> Iterator[Mismatch | None]:
    """An answer that is a place is its own state. A metric may pass it on a part of the truth."""
    match answer, sample.target.answer:
        case Mask() as drawn, Mask() as true:
            yield comparisons.same_region(*on_one_grid(drawn, true))
        case Points() as points, (Mask() | Box()) as region:
            inside = point_in_mask(points, region, aggregation="mean").score
            yield None if inside == 1 else Mismatch("extra" if inside else "misplaced")
        case Polyline() as line, Polyline() as path:
            if sample.target.metric == "avoids_walls":  # Any clear way is a true one.
                yield None if verdict.passed else Mismatch("wrong_path")
            else:
                yield comparisons.along_path(
                    np.array(line.points), np.array(path.points), NEAR_PATH
                )
        case Boxes(), Boxes() if not verdict.passed:
            missed, extra = (verdict.details.get(name) for name in ("missed", "extra"))
            flaw: Any = "missed" if not extra else "extra" if not missed else "misplaced"
            yield Mismatch(flaw, verdict.score)
        case Points() | Box() | Boxes(), _:
            yield None if verdict.passed else Mismatch("misplaced", verdict.score)


def _by_name(drawn: Mapping[str, Array], true: Mapping[str, Any]) -> tuple[Array, Array] | None:
    """The drawn and the true place of each drawn thing, if all of them are known."""
    places = looked_up(drawn, true)
    return (np.array(list(drawn.values())), np.array(places)) if places else None


def _on_scene(state: DrawnState, true: Geometry, sample: Sample) -> Iterator[Mismatch | None]:
    """A comparison for each kind of mark that was drawn and is also known."""
    source = sample.question.images[0]
    size = np.array([source.width, source.height])

    def square(points: Any) -> Array:
        """In shares of the side, so that distances are the same in every direction."""
        return np.asarray(np.reshape(points, (-1, 2)) * size / np.sqrt(size.prod()))

    if state.counted is not None and true.instances is not None:
        instances = [list(map(square, region)) for region in true.instances]
        yield comparisons.on_instances(square(state.counted), instances)
    elif state.counted is not None and true.points is not None:
        yield comparisons.on_points(square(state.counted), square(true.points))
    if state.places and true.places and (places := _by_name(state.places, true.places)):
        yield comparisons.on_points(*map(square, places), in_order=True)
    if state.path is not None and true.path:
        yield comparisons.along_path(square(state.path), square(true.path))
    for mark, thing in (("subject", true.subject), ("object", true.object)):
        if mark in state.regions and thing:
            yield comparisons.on_thing(state.regions[mark], np.array(thing))
    if (piece := state.regions.get("footprint") or state.regions.get("piece")) and true.footprint:
        yield comparisons.same_footprint(piece[0], np.array(true.footprint), state.space)
    if state.lengths is not None and len(state.lengths) == len(true.lengths or ()):
        yield comparisons.to_scale(state.lengths, np.array(true.lengths))


def _new_picture(state: DrawnState, true: Geometry, sample: Sample) -> Iterator[Mismatch | None]:
    """The same for a picture that replaces the scene."""
    if state.nearness is not None and true.nearness_png:
        yield comparisons.in_depth_order(state.nearness, true.nearness())
    if state.view is not None and true.in_view:
        things = [list(map(np.array, region)) for region in true.in_view]
        for option in sample.question.options:
            if option.image and Choice(label=option.label) == sample.target.answer:
                yield comparisons.things_in_view(state.view, pixels_of(option.image), things)
    if state.bearing is not None and true.bearing is not None:
        yield comparisons.same_bearing(state.bearing, true.bearing)
    if state.plan and true.plan and (places := _by_name(state.plan, true.plan)):
        yield comparisons.same_plan(*places)
