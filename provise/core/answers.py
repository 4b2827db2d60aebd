"""The kinds of answer. Coordinates are (x, y) in 0–1, in the source image's frame."""

import base64
import zlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, assert_never, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, JsonValue

from provise.core.schema import Record

Point = tuple[float, float]
# Annotation tools let a point stray this far over the edge. Further out, the scale is another.
OVERHANG = 0.05

# Anticlockwise from the image's right, in steps of 45°. Front is towards the camera, so down.
COMPASS = ("right", "back-right", "back", "back-left", "left", "front-left", "front", "front-right")


def _rounded(points: tuple[Point, ...]) -> JsonValue:
    return [[round(x, 4), round(y, 4)] for x, y in points]


class Choice(Record):
    """One of a question's options, by its label."""

    kind: Literal["choice"] = "choice"
    label: str

    def plain(self) -> JsonValue:
        return self.label


class Boolean(Record):
    kind: Literal["boolean"] = "boolean"
    value: bool

    def plain(self) -> JsonValue:
        return self.value


class Count(Record):
    """A whole number: how many, or which of some numbered places."""

    kind: Literal["count"] = "count"
    value: int = Field(ge=0)

    def plain(self) -> JsonValue:
        return self.value


class Quantity(Record):
    """A number, and its unit as `provise.language.units` names it."""

    kind: Literal["quantity"] = "quantity"
    value: float
    unit: str | None = None

    def plain(self) -> JsonValue:
        return {"value": self.value, "unit": self.unit} if self.unit else self.value


class Direction(Record):
    """Degrees anticlockwise from the image's right. `name` is set for one of the `COMPASS`."""

    kind: Literal["direction"] = "direction"
    degrees: float
    name: str | None = None

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(degrees=45 * COMPASS.index(name), name=name)

    def apart(self, other: "Direction") -> float:
        """The smaller angle between two directions, in degrees."""
        return abs((self.degrees - other.degrees + 180) % 360 - 180)

    def plain(self) -> JsonValue:
        return self.name or round(self.degrees % 360, 2)


class Points(Record):
    kind: Literal["points"] = "points"
    points: tuple[Point, ...] = Field(min_length=1)

    def plain(self) -> JsonValue:
        return _rounded(self.points)


class Polyline(Record):
    """A path, from its start to its end."""

    kind: Literal["polyline"] = "polyline"
    points: tuple[Point, ...] = Field(min_length=2)

    def plain(self) -> JsonValue:
        return _rounded(self.points)


class Box(Record):
    kind: Literal["box"] = "box"
    x1: float
    y1: float
    x2: float
    y2: float

    def plain(self) -> JsonValue:
        return [round(edge, 4) for edge in (self.x1, self.y1, self.x2, self.y2)]


class Boxes(Record):
    """Any number of boxes, none too, in no order."""

    kind: Literal["boxes"] = "boxes"
    boxes: tuple[Box, ...]

    def plain(self) -> JsonValue:
        return [box.plain() for box in self.boxes]


class Mask(Record):
    """A region. Its grid spans the whole source, at any resolution, and is kept compressed."""

    kind: Literal["mask"] = "mask"
    width: int
    height: int
    bits: str = Field(repr=False)

    @classmethod
    def of(cls, pixels: NDArray[np.generic]) -> Self:
        """The mask of the non-zero entries of a 2-D array."""
        bits = base64.b64encode(zlib.compress(np.packbits(pixels.astype(bool)).tobytes()))
        return cls(width=pixels.shape[1], height=pixels.shape[0], bits=bits.decode())

    def pixels(self) -> NDArray[np.bool_]:
        packed = np.frombuffer(zlib.decompress(base64.b64decode(self.bits)), np.uint8)
        flat = np.unpackbits(packed, count=self.width * self.height)
        return flat.reshape(self.height, self.width).view(bool)

    def plain(self) -> JsonValue:
        """COCO's run-length encoding: by column, starting with a run of background."""
        pixels = self.pixels()  # Reading them by column would take ten times as long.
        before = np.vstack([np.r_[False, pixels[-1, :-1]], pixels[:-1]])
        rows, columns = np.divmod(np.flatnonzero(pixels != before), self.width)
        counts = np.diff(np.sort(columns * self.height + rows), prepend=0, append=pixels.size)
        return {"size": [self.height, self.width], "counts": counts.tolist()}


def run_length_pixels(runs: Mapping[str, Any]) -> NDArray[np.uint8]:
    """The inverse of `Mask.plain`, as 0 and 1."""
    height, width = runs["size"]
    flat = np.repeat(np.arange(len(runs["counts"]), dtype=np.uint8) & 1, runs["counts"])
    return np.ascontiguousarray(flat.reshape(width, height).T)


class Score(Record):
    """A measurement of an image, on its scorer's own scale."""

    kind: Literal["score"] = "score"
    value: float

    def plain(self) -> JsonValue:
        return self.value


Answer = (
    Choice | Boolean | Count | Quantity | Direction | Points | Polyline | Box | Boxes | Mask | Score
)
TaggedAnswer = Annotated[Answer, Field(discriminator="kind")]
Kind = Literal[
    "choice", "boolean", "count", "quantity", "direction", "points", "polyline", "box", "boxes",
    "mask", "score",
]  # fmt: skip
PLACE_KINDS = ("points", "polyline", "box", "boxes", "mask")
KIND_OF: dict[type, Kind] = {cls: cls.model_fields["kind"].default for cls in get_args(Answer)}


def kinds_in(annotation: object) -> list[Kind]:
    """The answer kinds that a type, or a union of types, admits."""
    return [KIND_OF[cls] for cls in get_args(annotation) or (annotation,) if cls in KIND_OF]


def from_plain(plain: Any, kind: Kind) -> Answer:
    """The inverse of `plain`. A choice may be drawn as any kind, so words stand for its label."""
    if isinstance(plain, str):
        named = kind == "direction" and plain in COMPASS
        return Direction.named(plain) if named else Choice(label=plain)
    match kind:
        case "choice" | "boolean" | "count" | "quantity" | "score":
            return _number(plain, kind)
        case "direction":
            return Direction(degrees=plain)
        case "points" | "polyline":
            return Points(points=plain) if kind == "points" else Polyline(points=plain)
        case "box":
            return _box(plain)
        case "boxes":
            return Boxes(boxes=tuple(map(_box, plain)))
        case "mask":
            return Mask.of(run_length_pixels(plain))
    assert_never(kind)


def _number(plain: Any, kind: Kind) -> Answer:
    if isinstance(plain, bool):
        return Boolean(value=plain)
    if kind == "score":
        return Score(value=plain)
    if isinstance(plain, int) and kind != "quantity":
        return Count(value=plain)
    return Quantity(**plain) if isinstance(plain, dict) else Quantity(value=plain)


def _box(edges: list[float]) -> Box:
    return Box(x1=edges[0], y1=edges[1], x2=edges[2], y2=edges[3])
