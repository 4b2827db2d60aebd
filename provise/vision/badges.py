"""The half-opaque badge that some generators stamp in a corner of whatever they draw."""

import cv2
import numpy as np

from provise.vision.amounts import LITTLE, MINOR, MOST
from provise.vision.arrays import grey, size_of
from provise.vision.images import RGB
from provise.vision.shapes import Blob, blobs, union


def without_badges(mask: RGB) -> RGB:
    """A mask of white on black, less whatever lies apart in a corner and is nowhere white."""
    light = cv2.medianBlur(grey(mask), 3)
    black = float(np.percentile(light[::4, ::4], 5))
    # A region that the generator meant comes close to white somewhere.
    visible, opaque = (round(black + x * (light.max() - black)) for x in (LITTLE, MOST))
    white = light > opaque
    badges = [b for b in blobs(light > visible) if _in_a_corner(b, mask) and not b.touches(white)]
    return np.where(union(badges, mask)[..., None], np.uint8(black), mask) if badges else mask


def _in_a_corner(blob: Blob, image: RGB) -> bool:
    corner, size = np.array([blob.left, blob.top]), size_of(image)
    reach = np.minimum(corner + size_of(blob.bits), size - corner) / size
    is_a_line_of_words = (reach <= (1 / 2, MINOR / 2)).all()
    return bool((reach <= MINOR).all() or is_a_line_of_words)
