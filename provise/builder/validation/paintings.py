"""What a painter did to a picture, found by comparing the two, so that any painter will do."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, chroma, grey, grown, opened, side_of, size_of
from provise.vision.colour import like, to_rgb
from provise.vision.frames import Rect
from provise.vision.images import RGB, resize
from provise.vision.shapes import blobs, union

UNTOUCHED = 3  # Levels by which rounding moves a pixel.
SCENE_KEPT = 0.4  # The share of the scene's edges that marks, even large tints, leave as they were.
CLEARANCE = 0.02  # Kept in view around the marks.
HAIRLINE = 0.004  # Of the side: guide lines, which two answers may share.
MOST_SHARED = 0.15  # Two answers that share more ink than this merge into a third.
OUTLINE = 0.012  # Of the side: the widest white outline.
WHITE = 200
DULL = 40  # The chroma under which ink is white, grey or black.
LETTER = 0.06  # Of the side: the largest hole that type leaves in the ink.


def _all_within(image: Array, low: int, high: int) -> Bits:
    return np.asarray(cv2.inRange(image, np.full(3, low), np.full(3, high)) > 0)


def _is_dull(pixels: Array) -> bool:
    return bool(np.median(np.ptp(pixels, axis=1)) < DULL)


@dataclass(frozen=True)
class Painting:
    scene: RGB
    image: RGB

    @cached_property
    def _under(self) -> RGB:
        return resize(self.scene, self.image.shape[1], self.image.shape[0])

    @cached_property
    def ink(self) -> Bits:
        return ~_all_within(cv2.absdiff(self.image, self._under), 0, UNTOUCHED)

    @cached_property
    def keeps_scene(self) -> bool:
        """False for a mask, a depth map or a new view, which replace it."""
        before = grey(self._under)
        edges = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) + 0.01
        kept = cv2.absdiff(grey(self.image), before) <= UNTOUCHED
        return bool(edges[kept].sum() > SCENE_KEPT * edges.sum())

    def inked_in(self, colour: str) -> Bits:
        return np.asarray(self.ink & like(self.image, np.array(to_rgb(colour), float), UNTOUCHED))

    def extent(self, places: Array) -> Rect:
        """The rectangle that holds the ink and some (x, y) places."""
        x, y, width, height = cv2.boundingRect(self.ink.view(np.uint8))
        corners = np.array([(x, y), (x + width, y + height)]) / size_of(self.image)
        points = np.vstack([corners, places])
        edges = np.r_[points.min(axis=0) - CLEARANCE, points.max(axis=0) + CLEARANCE]
        return Rect(*edges.clip(0, 1).tolist())

    def bare(self) -> "Painting":
        """Without the white outlines that painters add and that no prompt asks for."""
        reach = OUTLINE * side_of(self.image)
        white = self.ink & _all_within(self.image, WHITE, 255)
        # A label is thin around its type, which may also be as dark as the scene that it hides.
        dull = self.ink & (chroma(self.image) < DULL)
        small = [hole for hole in blobs(~dull)[1:] if hole.area < (LETTER * side_of(dull)) ** 2]
        holes = union([h for h in small if _is_dull(self.image[h.window()][h.bits])], dull)
        rim = white & ~opened(dull | holes, reach) & grown(~(self.ink | holes), reach)
        # Its smooth outer edge goes too, which is the scene with some white mixed in.
        paler = _all_within(cv2.subtract(self._under, self.image), 0, 0)
        # On a dark scene the mark itself is paler too, but it adds colour, which white does not.
        rim |= (
            grown(rim, 2) & paler & (cv2.subtract(chroma(self.image), chroma(self._under)) < DULL)
        )
        return Painting(self.scene, np.where(rim[..., None], self._under, self.image))

    def beside(self, other: "Painting") -> RGB | None:
        """Both answers in one picture, or None if they would not show as two."""
        if self.image.shape != other.image.shape or not (self.keeps_scene and other.keeps_scene):
            return None
        shared = opened(self.ink & other.ink, HAIRLINE * side_of(self.image))
        if shared.sum() >= MOST_SHARED * min(self.ink.sum(), other.ink.sum()):
            return None
        return np.where((other.ink & ~self.ink)[..., None], other.image, self.image)
