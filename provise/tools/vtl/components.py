"""How an image uses its frame, by Russell Parrish's 2025 VTL kernel."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from provise.core.answers import Mask, Points, Score
from provise.core.errors import InputError, NoAnswer, Unscored
from provise.core.samples import Question
from provise.core.schema import validated
from provise.drawings.base import Informative, Picture, component
from provise.tools.vtl.composition import Composition, composition
from provise.tools.vtl.subject import MaskMethod, subject_and_clutter
from provise.vision.arrays import Bits
from provise.vision.images import RGB, resize, shrink

Value = Literal["delta_x", "void_ratio", "packing_density", "cohesion", "peripheral_pull"]
VALUES: tuple[Value, ...] = get_args(Value)
_KEPT_SIDE = 128  # A mask is kept only to be shown and summed, and every result carries one.


@dataclass(frozen=True)
class Subject(Informative):
    """`mask` spans the whole picture, at any resolution."""

    picture: Picture
    mask: Bits
    clutter: float = 0  # A user's own mask says that all the rest is void.

    def findings(self) -> dict[str, Any]:
        return {"subject": Mask.of(shrink(self.mask * np.uint8(255), _KEPT_SIDE) > 127)}

    def view(self) -> RGB:
        rgb = self.picture.rgb
        inside = resize(self.mask * np.uint8(255), rgb.shape[1], rgb.shape[0]) > 127
        return np.where(inside[..., None], rgb, rgb // 4)

    def __str__(self) -> str:
        return f"a subject on {self.mask.mean():.1%} of the frame"


@dataclass(frozen=True)
class Kernel(Informative):
    values: Composition

    def findings(self) -> dict[str, Any]:
        found = self.values
        return {
            **{name: round(getattr(found, name), 6) + 0.0 for name in (*VALUES, "delta_y")},
            "basin": found.basin,
            "signatures": list(found.signatures),
            "collapse": found.collapse,
            "cues": list(found.cues),
            "diagnosis": found.diagnosis,
            "centroid": Points(points=((0.5 + found.delta_x, 0.5 + found.delta_y),)),
        }

    def __str__(self) -> str:
        figures = ", ".join(f"{name} {getattr(self.values, name):.3f}" for name in VALUES)
        return f"{figures}; {self.values.basin} (the 2025 VTL kernel)"


@component(version=2)
def find_subject(drawn: Picture, *, method: MaskMethod = "contrast") -> Subject:
    """What stands out from an image's ground, found without weights. `saliency`, `edges` and
    `dark` are the masks of VTL's author."""
    return Subject(drawn, *subject_and_clutter(drawn.rgb, method))


@component(version=1)
def given_subject(drawn: Picture, question: Question) -> Subject:
    """The mask that came with an image in `provise verify`, as the hint `subject_mask`."""
    if "subject_mask" not in question.hints:
        raise Unscored("it came with no mask")
    mask = validated(Mask, question.hints["subject_mask"])
    height, width = drawn.rgb.shape[:2]
    if abs(mask.width * height - mask.height * width) > max(width, height, mask.width, mask.height):
        raise InputError(
            f"the mask is {mask.width}×{mask.height} and its image {drawn}, which is another "
            "shape. Give a mask of the whole frame."
        )
    return Subject(drawn, mask.pixels())


@component(version=2)
def vtl_kernel(subject: Subject) -> Kernel:
    """How a subject uses the frame: the five values of Russell Parrish's 2025 VTL kernel, with a
    basin and a verdict."""
    if (values := composition(subject.mask, subject.clutter)) is None:
        raise NoAnswer("the image has no subject: its mask is empty")
    return Kernel(values)


@component(version=1)
def vtl_value(kernel: Kernel, *, value: Value = "peripheral_pull") -> Score:
    """One of the kernel's five values. The results hold them all."""
    return Score(value=kernel.findings()[value])
