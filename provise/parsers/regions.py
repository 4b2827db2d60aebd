"""Read marks as places in the source: points, a box, a mask, or the option that lies there."""

from dataclasses import dataclass

import numpy as np

from provise.core.answers import Box, Choice, Mask, Points
from provise.core.errors import NoAnswer
from provise.core.samples import Question
from provise.parsers.alignment import SIDE, Scene
from provise.parsers.base import component
from provise.parsers.marks import Markers, Marks, Patch, Tint
from provise.parsers.questions import choices
from provise.vision import boxes
from provise.vision.arrays import Array, closed
from provise.vision.outlines import bounds, enclosed
from provise.vision.shapes import union

BEYOND = 0.02  # How far outside the source registration can put a mark on its edge.
SAME_BOX = 0.3  # The IoU from which an outline is around an option's box.
CLEAR_LEAD = 1.15  # The best option's IoU, or nearness, over the next one's.
NEAR_POINT = 0.12  # Of the image's side: how far from an option's point its mark may be.
SMALLEST_REGION = 0.0003  # Of the source's area.


@dataclass(frozen=True)
class OptionPlaces:
    """Each option's label, and its box in the source. A point is a box of no size."""

    labels: tuple[str, ...]
    boxes: Array

    def __str__(self) -> str:
        centres = zip(self.labels, self.boxes.mean(axis=1), strict=True)
        return ", ".join(f"{label} at ({x:.2f}, {y:.2f})" for label, (x, y) in centres)


def in_scene(scene: Scene, pixels: Array) -> Array:
    points = scene.in_source(pixels)
    within = np.abs(points - 0.5).max(axis=1) <= 0.5 + BEYOND
    if not within.any():
        raise NoAnswer("the mark lies outside the source's scene")
    return np.asarray(points[within].clip(0, 1))


def _box(patch: Patch) -> Array:
    corners = patch.marks.scene.in_source(bounds(patch.blob, patch.marks.bits)).clip(0, 1)
    if not boxes.area(corners):
        raise NoAnswer("the mark lies outside the source's scene")
    return np.asarray(corners)


@component(version=2)
def find_outline(marks: Marks) -> Patch:
    """The region inside the one outline among the marks, of any form and size. It may be filled,
    dashed, crossed by other lines or cut by the image's edge. Two outlines are no answer.
    """
    marks.require()
    return Patch(marks, enclosed(marks.bits, marks.scene.pair.inside))


@component(version=1)
def marker_points(markers: Markers) -> Points:
    """The centre of every marker, as points in the source, from left to right."""
    if not len(markers.circles):
        raise NoAnswer(f"no {markers.marks.colour} marker was drawn")
    return Points(points=sorted(in_scene(markers.marks.scene, markers.circles[:, :2]).tolist()))


@component(version=1)
def patch_box(patch: Patch) -> Box:
    """The upright box of a patch, in the source. An outline counts from the middle of its line,
    and a tag on a straight side is left out.
    """
    (x1, y1), (x2, y2) = _box(patch).tolist()
    return Box(x1=x1, y1=y1, x2=x2, y2=y2)


@component(version=1)
def region_mask(region: Marks | Tint | Patch) -> Mask:
    """All that some marks, a tint or a patch cover, as a mask of the source."""
    marks = region.marks if isinstance(region, Patch) else region
    bits = union([region.blob], marks.bits) if isinstance(region, Patch) else closed(marks.bits, 1)
    pixels = marks.scene.bits_in_source(bits, SIDE)
    if pixels.mean() < SMALLEST_REGION:
        raise NoAnswer(f"no region of the scene was painted {marks.colour}")
    return Mask.of(pixels)


@component(version=1)
def option_places(question: Question, *, hint: str) -> OptionPlaces:
    """Where each option is in the source, from a hint that lists a point [x, y] or a box
    [x1, y1, x2, y2] for each, in order or by label.
    """
    labels = tuple(option.label for option in choices(question).options)
    return OptionPlaces(labels, boxes.option_boxes(question, hint))


@component(version=1)
def marked_option(patch: Patch, places: OptionPlaces) -> Choice:
    """The option that a patch marks: the box that it outlines, the smallest box that it is a dot
    in, or the point that it is nearest to. A mark on none, or between two, is no answer.
    """
    box, size = _box(patch), patch.marks.scene.source_size
    centre, areas = box.mean(axis=0), boxes.area(places.boxes)
    if not areas.any():
        apart = np.hypot(*((places.boxes[:, 0] - centre) * size).T) / np.sqrt(size.prod())
        fit = (boxes.holds(box, places.boxes[:, 0]) | (apart < NEAR_POINT)) / (apart + 0.005)
    elif (fit := boxes.overlap(places.boxes, box)).max() < SAME_BOX:
        fit = (boxes.holds(places.boxes, centre) & (areas > boxes.area(box))) / (areas + 1e-9)
    second, best = np.argsort(fit, kind="stable")[-2:]
    if not fit[best]:
        raise NoAnswer("the mark is on none of the choices")
    if fit[best] < CLEAR_LEAD * fit[second]:
        raise NoAnswer(f"the mark fits both {places.labels[best]} and {places.labels[second]}")
    return Choice(label=places.labels[best])
