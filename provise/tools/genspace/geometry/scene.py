"""A scene as a camera saw it: objects with a position, a size and a facing."""

from typing import Annotated, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from provise.core.schema import Record

# No picture needs more range than this, and within it no ratio or volume can overflow.
SMALLEST_M, LARGEST_M = 1e-6, 1e6

Extent = Annotated[float, Field(ge=SMALLEST_M, le=LARGEST_M)]
Coordinate = Annotated[float, Field(ge=-LARGEST_M, le=LARGEST_M)]
Triple = tuple[Coordinate, Coordinate, Coordinate]


class Size(Record):
    """Metres along the object's own axes: side to side, bottom to top, and front to back."""

    width: Extent
    height: Extent
    length: Extent


class SceneObject(Record):
    """One object, in the camera's frame: x right, y down and z away, in metres.

    `facing` is an azimuth in degrees about the true vertical (0 faces the camera, 90 faces
    image-left), or the direction of the object's front in the camera's frame. `box` is
    (x1, y1, x2, y2) in 0-1 in the image, and is only for display. `unseen` names the sizes that
    the view does not show.
    """

    name: str
    position: Triple
    size: Size | None = None
    unseen: tuple[Literal["width", "height", "length"], ...] | None = None
    facing: float | Triple | None = None
    box: tuple[float, float, float, float] | None = None

    @field_validator("name")
    @classmethod
    def _named(cls, name: str) -> str:
        if not name.strip():
            raise ValueError("give the object's class, such as 'cat'")
        return name

    @field_validator("position")
    @classmethod
    def _before_the_camera(cls, position: Triple) -> Triple:
        if position[2] < SMALLEST_M:
            raise ValueError("z must be positive: it points away, and nothing behind is seen")
        return position

    @field_validator("facing", mode="wrap")
    @classmethod
    def _a_direction(cls, given: object, parse: ValidatorFunctionWrapHandler) -> object:
        try:
            facing = parse(given)
        except ValidationError:
            raise ValueError("give an azimuth in degrees, or a vector [x, y, z]") from None
        if facing == (0, 0, 0):
            raise ValueError("a zero vector has no direction; leave it out if it is unknown")
        return facing

    @field_validator("box")
    @classmethod
    def _in_the_image(cls, box: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if box and not (0 <= box[0] <= box[2] <= 1 and 0 <= box[1] <= box[3] <= 1):
            raise ValueError("give [x1, y1, x2, y2] in 0-1, the top left corner first")
        return box


class Camera(Record):
    """Angles in degrees.

    `pitch` is positive looking up, and `roll` positive clockwise as the photographer sees it.
    `fov` spans the image's width, and `aspect` is its width over its height.
    """

    pitch: float = Field(default=0, ge=-90, le=90)
    roll: float = Field(default=0, ge=-180, le=180)
    fov: float = Field(default=60, gt=0, lt=180)
    aspect: Extent = 1


class TypedScene(Record):
    """What one image shows. Unless `metric`, depth is unknown and positions lie on z = 1."""

    objects: tuple[SceneObject, ...]
    camera: Camera = Field(default_factory=Camera)
    metric: bool = True
