"""Find the picture inside bars and borders."""

from typing import NamedTuple

import cv2
import numpy as np

from provise.vision.amounts import HAIRLINE, NEARLY_ALL, THIN, TRACE
from provise.vision.arrays import Array, Bits, blur, grey, size_of
from provise.vision.colour import GRAIN, PLAIN
from provise.vision.images import RGB
from provise.vision.once import once_per_image


class Rect(NamedTuple):
    """Edges in 0–1 of an image's width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @property
    def origin(self) -> Array:
        return np.array([self.left, self.top])

    @property
    def extent(self) -> Array:
        return np.array([self.right - self.left, self.bottom - self.top])

    @property
    def margins(self) -> Array:
        return np.array([self.left, self.top, 1 - self.right, 1 - self.bottom])

    def window(self, image: Array) -> tuple[slice, slice]:
        left, top, right, bottom = np.rint(np.tile(size_of(image), 2) * self).astype(int).tolist()
        return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))

    def covers(self, image: Array, inset: int = 0) -> Bits:
        """Less `inset` pixels along each bar."""
        pixel, bits = 1 / np.tile(size_of(image), 2), np.zeros(image.shape[:2], bool)
        inner = Rect(*self + (self.margins >= pixel / 2) * pixel * (inset, inset, -inset, -inset))
        bits[inner.window(image)] = True
        return bits

    def aspect(self, image: Array) -> float:
        width, height = self.extent * size_of(image)
        return float(width / height)

    def onto(self, other: "Rect") -> Array:
        """The 3×3 matrix that takes this rectangle to another."""
        scale = other.extent / self.extent
        matrix = np.diag([*scale, 1.0])
        matrix[:2, 2] = other.origin - self.origin * scale
        return matrix


WHOLE = Rect()


def _plain_rows(rows: Array) -> int:
    """How many rows from the top are of one plain colour."""
    colour = np.sort(rows[0], axis=0)[rows.shape[1] // 2].astype(float)

    def plain(some: Array) -> Array:
        within = cv2.inRange(some, colour - PLAIN, colour + PLAIN)
        return np.asarray(within.sum(axis=1, dtype=np.uint16) >= 255 * NEARLY_ALL * some.shape[1])

    if not plain(rows[:1])[0]:
        return 0
    return int(np.argmin(np.append(plain(rows), False)))


def _bars(rows: Array) -> tuple[int, int]:
    """The thickness of the plain bands at the top and the bottom."""
    both = rows, cv2.flip(rows, 0)
    top, bottom = map(_plain_rows, both)
    if 0 < min(top, bottom) <= HAIRLINE < len(rows):
        one, other = (HAIRLINE + _plain_rows(each[HAIRLINE:]) for each in both)
        if abs(one - other) <= HAIRLINE < one / 4:
            top, bottom = one, other
    return (top, bottom) if top + bottom < len(rows) else (0, 0)


@once_per_image
def content(rgb: RGB) -> Rect:
    """What is left without the plain bands along the edges: bars, or just a plain background."""
    height, width = rgb.shape[:2]
    top, bottom = _bars(cv2.resize(rgb, (min(width, 96), height), interpolation=cv2.INTER_NEAREST))
    inner = rgb[top : height - bottom]
    left, right = _bars(cv2.transpose(inner[:: max(1, len(inner) // 96)]))
    return Rect(left / width, top / height, 1 - right / width, 1 - bottom / height)


def within_still_bars(source: RGB, source_inner: Rect, drawn: RGB, inner: Rect) -> Rect:
    """A drawing's content, less any pair of the source's bars that it kept, even with a logo on
    them. They stay still when the scene zooms, and would hold the registration in place.
    """
    edges, soft = np.array(inner), HAIRLINE / size_of(drawn)
    for axis in (0, 1):
        first, second = source_inner.margins[axis::2]
        is_border = source_inner.margins.min() > 0
        if first > THIN > abs(first - second) and not is_border:
            bar = Rect(*np.where(np.arange(4) == axis + 2, first, WHOLE))
            before, after = (np.median(grey(x[bar.window(x)])[::2, ::2]) for x in (source, drawn))
            if abs(before - after) < PLAIN and same_aspect(*map(WHOLE.aspect, (source, drawn))):
                edges[axis], edges[axis + 2] = (
                    max(edges[axis], first + soft[axis]),
                    min(edges[axis + 2], 1 - second - soft[axis]),
                )
    return Rect(*edges) if (edges[:2] < edges[2:]).all() else inner


def are_blurred(light: Array, shares: Array) -> bool:
    """Are the bands of some share of the height, at the top and the bottom, free of all detail?"""
    top, bottom = np.maximum(1, shares * len(light) - 3).astype(int)
    bands = (band.astype(np.float32) for band in (light[:top], light[-bottom:]))
    return all(np.percentile(np.abs(band - blur(band, 1.5)), 99.8) < GRAIN for band in bands)


def same_aspect(first: float, second: float) -> bool:
    return bool(abs(np.log(first / second)) < TRACE)


def presumed_frame(source: RGB, source_content: Rect, drawn: RGB, inner: Rect) -> Rect:
    """Where the source lies in a drawing whose content is `inner`, going by its bars alone."""
    aspect = WHOLE.aspect(source)
    left, top, right, bottom = inner.margins
    even_x, even_y = abs(left - right) < THIN, abs(top - bottom) < THIN
    bordered = even_x and even_y and inner.margins.min() > 0
    if bordered and source_content.margins.min() == 0:
        return inner
    if same_aspect(WHOLE.aspect(drawn), aspect):
        return WHOLE
    for padded in (Rect(0, inner.top, 1, inner.bottom), Rect(inner.left, 0, inner.right, 1)):
        if same_aspect(padded.aspect(drawn), aspect):
            return padded
    # A plain background can run on from a bar, so one bar of a pair may look too thick.
    fitted = centred(aspect, drawn)
    if (np.abs(inner.margins - fitted.margins)[fitted.margins > 0] < THIN / 2).any() and (
        inner.margins > fitted.margins - THIN / 2
    ).all():
        return fitted
    return WHOLE


def centred(aspect: float, image: Array) -> Rect:
    """The largest rectangle of some aspect in the middle of an image."""
    ratio = aspect / WHOLE.aspect(image)
    x, y = (1 - min(1, ratio)) / 2, (1 - min(1, 1 / ratio)) / 2
    return Rect(x, y, 1 - x, 1 - y)
