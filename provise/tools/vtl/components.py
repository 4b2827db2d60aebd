"""How an image uses its frame, by Russell Parrish's 2025 VTL kernel."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from provise.core.answers import Mask, Score
from provise.core.errors import InputError, NoAnswer, Unscored
from provise.core.samples import Question
from provise.core.schema import validated
from provise.drawings.base import Informative, Picture, component
from provise.tools.vtl.composition import Kernel, Value, composition
from provise.tools.vtl.subject import MaskMethod, subject_and_clutter
from provise.vision.arrays import Bits
from provise.vision.images import RGB, resize, shrink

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
    if (kernel := composition(subject.mask, subject.clutter)) is None:
        raise NoAnswer("the image has no subject: its mask is empty")
    return kernel


@component(version=1)
def vtl_value(kernel: Kernel, *, value: Value = "peripheral_pull") -> Score:
    """One of the kernel's five values. The results hold them all."""
    return Score(value=kernel.findings()[value])
