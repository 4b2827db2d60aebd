"""Let our parsers find the marks that the authors' prompts ask for."""

import cv2
import numpy as np

from provise.core.answers import Boolean, Mask
from provise.core.errors import NoAnswer
from provise.drawings.base import Picture, component
from provise.drawings.marks import Patch, Tint
from provise.paper.components.masks import Pixels
from provise.vision.arrays import grown, side_of, size_of
from provise.vision.images import resize
from provise.vision.shapes import union

# Of the image's side: from clear of a disk's soft edge, to as far as its surroundings are read.
NEAR_EDGE, FAR_EDGE = 0.005, 0.02


@component(version=1)
def paper_mask_pixels(mask: Mask, source: Picture) -> Pixels:
    """A region that our parsers found, in the source's pixels."""
    size = size_of(source.rgb).astype(int).tolist()
    bits = cv2.resize(mask.pixels().view(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT)
    return Pixels(source, bits > 0)


@component(version=1)
def paper_patch_on_tint(patch: Patch, tint: Tint) -> Boolean:
    """Whether a patch of any size lies on a tint, which is most of what surrounds it if so."""
    if not tint.bits.any():
        raise NoAnswer(f"no {tint.colour} region was drawn")
    own = union([patch.blob], patch.marks.bits)
    around = grown(own, FAR_EDGE * side_of(own)) & ~grown(own, NEAR_EDGE * side_of(own))
    tinted = resize(tint.bits.view(np.uint8), own.shape[1], own.shape[0])
    return Boolean(value=bool(tinted[around].mean() > 0.5))
