"""A record's `evaluation.geometry`: the true state behind an answer that is only a label."""

import base64
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, PositiveFloat

from provise.benchmarks.polygons import filled
from provise.core.answers import Answer, Count, Point
from provise.core.errors import InputError, within
from provise.core.schema import Record, validated
from provise.vision.arrays import depth_inside
from provise.vision.images import RGB, decode

Polygon = Annotated[list[Point], Field(min_length=3)]
Region = Annotated[list[Polygon], Field(min_length=1)]  # A thing that is partly hidden has several.
# A shape may reach this far over the image's edge. A larger number shows that pixels are meant.
_OVERHANG = 0.5
_OUTLINE_ERROR = 1  # Pixels.


class Geometry(Record):
    """Places in an image are in 0–1. Other keys are kept for other packages' painters."""

    model_config = ConfigDict(extra="allow")

    instances: list[Region] | None = None
    points: list[Point] | None = None
    places: dict[str, Point] | None = None
    path: Annotated[list[Point], Field(min_length=2)] | None = None
    footprint: Polygon | None = None
    subject: Polygon | None = None
    object: Polygon | None = None
    in_view: Annotated[list[Region], Field(min_length=1)] | None = None
    lengths: Annotated[list[PositiveFloat], Field(min_length=2)] | None = None
    nearness_png: str | None = None
    bearing: float | None = None
    plan: dict[str, Point] | None = None

    def nearness(self) -> RGB:
        try:
            return decode(base64.b64decode(self.nearness_png or ""))
        except ValueError:
            raise InputError("`nearness_png` is not an image. Give a grey PNG in base64.") from None


def _polygon(value: Any) -> Any:
    """A box, as [x1, y1, x2, y2] or two corners, becomes its four corners."""
    points = np.array(value, float).reshape(-1, 2)
    if len(points) == 2:
        (x1, y1), (x2, y2) = points
        points = np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2)])
    return points.tolist()


def _region(value: Any) -> Any:
    in_parts = isinstance(value[0], list) and np.size(value[0]) > 2
    return [_polygon(part) for part in (value if in_parts else [value])]


def _regions(value: Any) -> Any:
    return [_region(each) for each in value]


# The keys that hold places in an image, and how each is brought into its one form.
_IN_IMAGE: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("instances", "in_view"), _regions),
    **dict.fromkeys(("footprint", "subject", "object"), _polygon),
    **dict.fromkeys(("points", "places", "path"), lambda value: value),
}


def _each_point(value: Any, change: Callable[[Point], Any]) -> Any:
    if isinstance(value, dict):
        return {name: _each_point(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [_each_point(item, change) for item in value]
    return change(value)


def _in_fractions(value: Any, size: tuple[int, int]) -> Any:
    """All places of one key are on one scale, so a small one in pixels is not taken for 0–1."""
    points: list[Point] = []
    _each_point(value, points.append)
    scale = size if np.max(points, initial=0) > 1 + _OVERHANG else (1, 1)
    if np.abs(np.reshape(points, (-1, 2)) / scale - 0.5).max(initial=0) > 0.5 + _OVERHANG:
        raise InputError(
            f"it lies outside the {size[0]}×{size[1]} image. Give places in 0–1 or in its pixels."
        )
    return _each_point(value, lambda point: np.divide(point, scale).tolist())


def read_geometry(given: Mapping[str, Any], size: tuple[int, int]) -> dict[str, Any]:
    """Checked, and in 0–1. `size` is the image's, in case places are given in pixels."""
    data = {key: value for key, value in given.items() if value is not None}
    placed = sorted(data.keys() & _IN_IMAGE.keys())
    for key in placed:
        try:
            data[key] = _IN_IMAGE[key](data[key])
        except (ValueError, TypeError, LookupError):
            raise InputError(
                f"`{key}` is {data[key]!r:.80}. Write a shape as a box, [x1, y1, x2, y2], or as a "
                "polygon, [[x, y], …]."
            ) from None
    geometry = validated(Geometry, data)
    if geometry.nearness_png is not None:
        geometry.nearness()
    data = geometry.model_dump(exclude_none=True)
    for key in placed:
        with within(f"`{key}`"):
            data[key] = _in_fractions(data[key], size)
    if geometry.plan:
        data["plan"] = _each_point(geometry.plan, list)
    if "instances" in data and "points" not in data:  # Where the oracle puts its stars.
        data["points"] = _innermost(data["instances"], size)
    return data


def check_count(geometry: Mapping[str, Any], truth: Answer | None) -> None:
    """With a thing left out, no drawing could have both the right count and the true state."""
    key = "instances" if "instances" in geometry else "points"
    if isinstance(truth, Count) and key in geometry and len(geometry[key]) != truth.value:
        raise InputError(
            f"`{key}` lists {len(geometry[key])}, but the answer is {truth.value}. List every "
            "counted thing, or leave the key out."
        )


def _innermost(instances: list[Region], size: tuple[int, int]) -> list[list[float]]:
    points = []
    for region in instances:
        parts = [np.multiply(part, size) for part in region]
        corner = np.floor(np.vstack(parts).min(axis=0)) - 1
        width, height = np.ceil(np.vstack(parts).max(axis=0) - corner).astype(int) + 2
        depth = depth_inside(filled([part - corner for part in parts], (width, height)))
        deepest = np.argwhere(depth >= depth.max() - 0.5)[:, ::-1]
        middle = deepest[np.hypot(*(deepest - deepest.mean(axis=0)).T).argmin()]
        points.append(((middle + corner + 0.5) / size).round(4).tolist())
    return points


def outlines(mask: NDArray[np.bool_]) -> list[Any]:
    """A mask as a region: a polygon in 0–1 for each of its parts, the largest first."""
    found, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    polygons = []
    for contour in sorted(found, key=cv2.contourArea, reverse=True):
        corners = cv2.approxPolyDP(contour, _OUTLINE_ERROR, True)[:, 0] + 0.5
        if len(corners) < 3:
            corners = np.array(_polygon([corners.min(axis=0) - 0.5, corners.max(axis=0) + 0.5]))
        polygons.append((corners / mask.shape[::-1]).round(4).tolist())
    return polygons
