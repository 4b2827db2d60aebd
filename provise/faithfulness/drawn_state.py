"""What a protocol's graph found in a drawing, as plain geometry. No truth is looked at here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from provise.core.answers import Boolean, Count
from provise.drawings.alignment import Scene
from provise.drawings.bars import Bars
from provise.drawings.bearings import Offset
from provise.drawings.depth import DepthMap
from provise.drawings.graph import Reading
from provise.drawings.lines import Line
from provise.drawings.marks import Markers, Patch, Tint
from provise.drawings.orders import MarkedThings
from provise.drawings.plans import Dots
from provise.drawings.questions import Places
from provise.drawings.views import Likenesses
from provise.language.distances import Distances
from provise.vision.arrays import Array, grey, size_of
from provise.vision.colour import colour_name
from provise.vision.frames import content, presumed_frame
from provise.vision.images import RGB, resize
from provise.vision.registration import moved
from provise.vision.shapes import blobs

DEPTH_GRID = (64, 48)
VIEW_GRID = (128, 96)


@dataclass(frozen=True)
class DrawnState:
    """Places are in 0–1 of the source. It is small, as it waits through any further rounds."""

    source_frame: tuple[float, ...] | None = None  # The source's box, in 0–1 of the drawing.
    counted: Array | None = None  # The centre of each marker.
    places: dict[str, Array] | None = None  # By the name of the thing.
    path: Array | None = None
    regions: dict[str, list[Array]] = field(default_factory=dict)  # Polygons, by the mark's name.
    space: Array | None = None  # The polygon that a hint gave.
    lengths: Array | None = None
    nearness: Array | None = None  # On the `DEPTH_GRID`, and NaN where the map was cropped.
    view: RGB | None = None  # On the `VIEW_GRID`.
    bearing: float | None = None  # Degrees clockwise from the front.
    plan: dict[str, Array] | None = None  # With y upwards, by the name of the thing.


def drawn_state(reading: Reading, marks: Mapping[str, str]) -> DrawnState:
    """It goes by the types of the steps' values, so it serves any graph of these components."""
    names = {colour_name(colour): name for name, colour in marks.items()}
    values = list(reversed(reading.steps.values()))  # So that the earliest of a type stands.
    regions = {
        names.get(_colour(value), ""): _polygons(value)
        for value in values
        # "No" is drawn as the scene in grey, where any tint is an accident.
        if isinstance(value, Patch)
        or (isinstance(value, Tint) and value.bits.any() and reading.answer != Boolean(value=False))
    }
    return DrawnState(regions=regions, **dict([*_on_scene(values), *_new_picture(values)]))


def _on_scene(values: list[object]) -> Iterator[tuple[str, Any]]:
    for value in values:
        match value:
            case Scene():
                corners = value.in_drawing(np.array([(0.0, 0.0), (1, 1)])) / size_of(value.drawn)
                yield "source_frame", tuple(corners.round(4).ravel().tolist())
            case Markers() if any(isinstance(other, Count) for other in values):
                yield "counted", value.marks.scene.in_source(value.circles[:, :2])
            case MarkedThings():
                yield "places", value.places
            case Line():
                yield "path", value.points
            case Places() if len(value.points) > 2:
                yield "space", value.points
            case Bars():
                yield "lengths", np.array(list(value.lengths.values()))


def _new_picture(values: list[object]) -> Iterator[tuple[str, Any]]:
    things = next((value.things for value in values if isinstance(value, Distances)), None)
    for value in values:
        match value:
            case DepthMap():
                yield "nearness", _nearness(value)
            case Likenesses():
                yield "view", _view(*value.images[:2])
            case Offset() if value.way[:2].any():
                yield "bearing", float(np.degrees(np.arctan2(*value.way[:2])))
            case Dots() if things:
                yield "plan", dict(zip(things, value.pixels * (1, -1), strict=False))


def _colour(region: Patch | Tint) -> str:
    return region.marks.colour if isinstance(region, Patch) else region.colour


def _polygons(region: Patch | Tint) -> list[Array]:
    if isinstance(region, Patch):
        return [region.marks.scene.in_source(region.blob.corners())]
    scale = size_of(region.scene.drawn) / size_of(region.bits)
    return [region.scene.in_source(part.corners() * scale) for part in blobs(region.bits)]


def _nearness(depth: DepthMap) -> Array:
    cells = (np.indices(DEPTH_GRID).T + 0.5) / DEPTH_GRID
    places = moved(cells.reshape(-1, 2), depth.from_source).reshape(cells.shape)
    light = cv2.medianBlur(grey(depth.rgb), 5)
    x, y = np.moveaxis((places * size_of(light)).clip(0, size_of(light) - 1).astype(int), 2, 0)
    return np.where(np.abs(places - 0.5).max(axis=2) <= 0.5, light[y, x], np.nan)


def _view(drawn: RGB, candidate: RGB) -> RGB:
    frame = presumed_frame(candidate, content(candidate), drawn, content(drawn))
    return resize(drawn[frame.window(drawn)], *VIEW_GRID)
