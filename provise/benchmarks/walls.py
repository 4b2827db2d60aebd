"""What a path through a maze or a map may not touch."""

import cv2
import numpy as np

from provise.benchmarks.true_masks import true_region
from provise.core.answers import Mask, Polyline
from provise.core.errors import InputError
from provise.core.samples import ImageFile, Target
from provise.vision.arrays import Bits, grown, hull_of, shrunk, side_of
from provise.vision.colour import apart, commonest
from provise.vision.drawing import crossed
from provise.vision.images import RGB, load
from provise.vision.shapes import blobs, union

CONTRAST = 90  # Levels from the floor's colour. Grid lines and shading have less.
SAME_COLOUR = 60
GRAZE = 0.005  # Of the side: half a drawn line's width, by which it may overlap a wall's edge.
END_MARK = 0.2  # Of the side: the largest letter or icon that stands on the true path.
ENCLOSED = 0.7  # The share of the walls' rim that is wall, in a maze with an entrance and an exit.
DOORSTEP = 0.08  # Of the side: how far a path may stray from the true one outside such a maze.
_FIX = "Give `evaluation.mask_path`: an image with the walls in white on black."


def pictured_walls(source: RGB, truth: Polyline) -> Bits:
    """The commonest colour that stands out from the floor, which is what the true path runs on.
    A small mark of that colour on the true path, such as a letter, is no wall.
    """
    path = crossed(np.array(truth.points), source)
    other = apart(source, np.median(source[path], axis=0)) > CONTRAST
    if not other.any():
        raise InputError(f"its image shows no walls beside the true path. {_FIX}")
    colour = commonest(source[other])
    walls = other & (apart(source, colour) <= SAME_COLOUR)
    small = (part for part in blobs(walls) if max(part.bits.shape) < END_MARK * side_of(walls))
    return walls & ~union([part for part in small if path[part.window()].any()], walls)


def _outside(walls: Bits) -> Bits:
    """What lies beyond an outer wall. A way round a maze is no way through it."""
    long = [part for part in blobs(walls) if max(part.bits.shape) >= END_MARK * side_of(walls)]
    if not long:
        return np.zeros_like(walls)
    hull = hull_of(union(long, walls))
    rim = hull & grown(~hull, 1)
    is_enclosed = rim.any() and grown(walls, GRAZE * side_of(walls))[rim].mean() > ENCLOSED
    return np.asarray(~hull & is_enclosed)


def forbidden(walls: Bits, truth: Polyline) -> Mask:
    """The walls less their edges, which a drawn line may graze, and what lies outside a maze."""
    from skimage.morphology import skeletonize

    side, path = side_of(walls), crossed(np.array(truth.points), walls)
    margin = round(DOORSTEP * side) + 1  # Thinning would part a wall from the image's edge.
    middles = skeletonize(np.pad(walls, margin, "edge"))[margin:-margin, margin:-margin]
    cores = shrunk(walls, GRAZE * side) | middles
    if (cores & path).any():
        raise InputError(f"its true path crosses a detected wall. {_FIX}")
    beside_path = cv2.distanceTransform((~path).view(np.uint8), cv2.DIST_L2, 3) < DOORSTEP * side
    return Mask.of(cores | (_outside(walls) & ~beside_path))


def with_walls(target: Target, source: ImageFile, given: ImageFile | None) -> Target:
    """The target of a path, with the walls that are given, or else those that its source shows."""
    if not isinstance(truth := target.answer, Polyline):
        return target
    walls = true_region(given.path) if given else pictured_walls(load(source.path), truth)
    return target.model_copy(update={"walls": forbidden(walls, truth)})
