"""Find where a drawing lies on its source, through bars, stretching, zoom, shift and crops."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from provise.vision.arrays import (
    Array,
    blur,
    chroma,
    correlation,
    grey,
    grown,
    opened,
    shrunk,
    side_of,
    size_of,
    with_area,
)
from provise.vision.frames import (
    WHOLE,
    Rect,
    are_blurred,
    centred,
    content,
    presumed_frame,
    same_aspect,
)
from provise.vision.images import RGB, resize

Feature = Callable[[Array], Array]

COARSE, FINE = 56, 112  # Sides of the thumbnails: one to find the place, one to settle it.
GRAIN = 4.0  # Grey levels of contrast that are noise, and are not to be amplified.
EXACT = 0.97  # Nothing is left to refine.
CONVINCING = 0.7  # No wider search would find a better place.
REGISTERED = 0.3  # Unrelated photos reach about 0.2 after the same search.
PLAUSIBLE = 0.15  # Enough for a small move, which chance seldom picks among so many.
WORTH_MOVING = 0.04  # The gain in agreement for which the presumed place is given up.
ZOOMS = np.geomspace(0.6, 1.9, 17)  # Steps of 7%, which refinement can close.
CROP_ZOOMS, SQUEEZES = np.geomspace(1.02, 1.3, 7), (0.91, 0.955, 1, 1.047, 1.1)
LINE_CHROMA, WIDEST_LINE = 120, 0.03  # Of a drawn line. Its width is a share of the image's side.
THINNEST_BLURRED = 0.04  # A slight zoom bares thinner bands, which are no bars.
MAX_STEP = 0.2  # A refinement that scales or shears by more has run away.


@dataclass(frozen=True)
class Placement:
    to_source: Array  # 3×3, from the drawing's 0–1 coordinates to the source's.
    agreement: float  # The correlation of their detail, so placed.
    frame: Rect  # The drawing less its bars.

    @property
    def registered(self) -> bool:
        return self.agreement >= REGISTERED


def detail(image: Array) -> Array:
    """Local contrast on an even scale, which tone curves and translucent paint leave alone."""
    fine = image - blur(image, 2)
    return np.asarray(fine / (np.sqrt(cv2.blur(fine * fine, (9, 9)).clip(0)) + GRAIN))


def outlines(image: Array) -> Array:
    """The direction of edges, whichever side is brighter: what a depth map keeps of a photo."""
    x, y = (cv2.Sobel(image, cv2.CV_32F, *axis) for axis in ((1, 0), (0, 1)))
    energy = x * x + y * y
    scale = 1 / (energy + cv2.blur(energy, (15, 15)) + (2 * GRAIN) ** 2)
    # Doubling the angle makes opposite gradients equal.
    directions = cv2.merge([(x * x - y * y) * scale, 2 * x * y * scale])
    return np.asarray(blur(directions, 0.8) - cv2.blur(directions, (15, 15)))


def moved(points: Array, matrix: Array) -> Array:
    return np.asarray(points @ matrix[:2, :2].T + matrix[:2, 2])


def _to_pixels(size: Array) -> Array:
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])


def warp(image: Array, matrix: Array, size: Array, border: int = cv2.BORDER_REPLICATE) -> Array:
    """Carry an image, by a matrix between 0–1 coordinates, onto a grid of some width and height."""
    in_pixels = _to_pixels(size) @ matrix @ np.linalg.inv(_to_pixels(size_of(image)))
    return cv2.warpAffine(image, in_pixels[:2], (int(size[0]), int(size[1])), borderMode=border)


class _Level:
    """The two images at one thumbnail size, compared in the source's frame."""

    def __init__(self, source: Array, drawn: Array, inner: Rect, side: int, see: Feature) -> None:
        self._see = see
        self.target = see(with_area(source, side, enlarge=True).astype(np.float32))
        self._size = size_of(self.target)
        # Bars are cut off, with their blurred edge, or they would be the strongest lines of all.
        cut = inner.margins.astype(bool) * 1.5 / np.tile(size_of(drawn), 2)
        rows, columns = Rect(*(np.array(inner) + cut * (1, 1, -1, -1))).window(drawn)
        kept = np.array([columns.start, rows.start, columns.stop, rows.stop])
        self._uncut = WHOLE.onto(Rect(*kept / np.tile(size_of(drawn), 2)))
        piece = drawn[rows, columns] if drawn[rows, columns].size else drawn
        self._drawn = with_area(piece, side).astype(np.float32)

    def _seen(self, matrix: Array, size: Array) -> tuple[Array, Array]:
        matrix = matrix @ self._uncut
        covered = warp(np.ones_like(self._drawn), matrix, size, cv2.BORDER_CONSTANT) > 0.5
        return self._see(warp(self._drawn, matrix, size)), covered

    def agreement(self, matrix: Array) -> float:
        seen, covered = self._seen(matrix, self._size)
        # A small overlap agrees by chance more easily.
        weight = float(np.sqrt(min(1.0, 2 * covered.mean())))
        return correlation(seen[covered], self.target[covered]) * weight

    def refine(self, matrix: Array, rounds: int) -> Array:
        if self.target.ndim == 3:  # OpenCV's refinement takes one channel only.
            return self._climb(matrix, rounds)
        seen, covered = self._seen(matrix, self._size)
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, rounds, 2e-3)
        start, mask = np.eye(2, 3, dtype=np.float32), shrunk(covered, 1).view(np.uint8)
        try:
            _, step = cv2.findTransformECC(
                self.target, seen, start, cv2.MOTION_AFFINE, stop, mask, 3
            )
        except cv2.error:  # How OpenCV says that the images have nothing in common.
            return matrix
        if not np.abs(step[:, :2] - np.eye(2)).max() < MAX_STEP:
            return matrix
        pixels = _to_pixels(self._size)
        return np.asarray(np.linalg.inv(np.vstack([step, (0, 0, 1)]) @ pixels) @ pixels @ matrix)

    def _climb(self, matrix: Array, rounds: int) -> Array:
        """Move the drawing's edges by a pixel, singly or in opposite pairs, while that helps."""
        moves = np.vstack([np.eye(4), (1, 0, -1, 0), (0, 1, 0, -1)])
        best, nudges = self.agreement(matrix), moves / np.tile(self._size, 2)
        for _ in range(rounds):
            before = best
            for nudge in nudges:
                for sign in (1, -1):
                    trial = WHOLE.onto(Rect(*(WHOLE + sign * nudge))) @ matrix
                    if (score := self.agreement(trial)) > best:
                        best, matrix = score, trial
                        break
            if best == before:
                break
        return matrix

    def search(self, extents: list[Array], zooms: Array = ZOOMS) -> Array:
        """Try every shift at every zoom, for each size that the content may have in the source."""
        pad = (self._size * 0.4).astype(int)
        x, y = pad.tolist()
        field = cv2.copyMakeBorder(self.target, y, y, x, x, cv2.BORDER_CONSTANT)
        best, place = -np.inf, WHOLE
        for extent in (extent / zoom for extent in extents for zoom in zooms):
            size = np.rint(extent * self._size).astype(int)
            if size.min() < 8 or (size > size_of(field)).any():
                continue
            piece = self._see(cv2.resize(self._drawn, size.tolist(), interpolation=cv2.INTER_AREA))
            _, peak, _, at = cv2.minMaxLoc(cv2.matchTemplate(field, piece, cv2.TM_CCORR))
            if (score := peak / (float(np.linalg.norm(piece)) + 1e-6)) > best:
                corner = np.array(at) - pad
                best, place = score, Rect(*corner / self._size, *(corner + size) / self._size)
        return np.asarray(WHOLE.onto(place) @ np.linalg.inv(self._uncut))


def _without_lines(source: RGB, drawn: RGB) -> Array | None:
    """A drawing in grey, less any lines more vivid than its source. On a bare scene they would be
    most of the detail.
    """
    vivid = chroma(drawn) > max(LINE_CHROMA, float(np.percentile(chroma(source)[::4, ::4], 99)))
    lines = vivid & ~opened(vivid, WIDEST_LINE * side_of(drawn) / 2)
    if not 0.002 < lines.mean() < 0.1:
        return None
    light, reach = grey(drawn), 2 * round(WIDEST_LINE * side_of(drawn)) + 1
    clear = ~grown(lines, 0.008 * side_of(drawn))  # With its outline.
    total, count = (
        cv2.boxFilter(x, cv2.CV_32F, (reach, reach)) for x in (light * clear, clear.view(np.uint8))
    )
    return np.where(clear, light, total / (count + 1e-6)).astype(np.uint8)


def register(source: RGB, drawn: RGB, see: Feature = detail) -> Placement:
    """Place a drawing on its source. Where they do not agree, the place is the presumed one."""
    source_inner, inner = content(source), content(drawn)
    frame = presumed_frame(source, source_inner, drawn, inner)
    greys = grey(source), grey(drawn)
    fine = _Level(*greys, inner, FINE, see)
    presumed = frame.onto(WHOLE)
    agreement = fine.agreement(presumed)
    if agreement < CONVINCING and (unlined := _without_lines(source, drawn)) is not None:
        greys = greys[0], unlined
        fine = _Level(*greys, inner, FINE, see)
        agreement = fine.agreement(presumed)
    best = agreement, presumed
    if agreement < EXACT:
        coarse = _Level(*greys, inner, COARSE, see)

        def settled(matrix: Array) -> tuple[float, Array]:
            matrix = fine.refine(coarse.refine(matrix, 12), 6)
            return fine.agreement(matrix), matrix

        cropped = inner.onto(centred(inner.aspect(drawn), source))
        guesses = [presumed, np.eye(3), inner.onto(WHOLE), inner.onto(source_inner), cropped]
        found = settled(max(guesses, key=coarse.agreement))
        if max(found[0], agreement) < CONVINCING:
            extents = [inner.extent * np.diag(guess)[:2] for guess in (presumed, cropped)]
            alike = same_aspect(*(float(width / height) for width, height in extents))
            searched = settled(coarse.search(extents[:1] if alike else extents))
            found = searched if searched[0] > found[0] + WORTH_MOVING else found
        if see is detail and PLAUSIBLE < found[0] < CONVINCING and agreement < CONVINCING:
            # An uneven crop that was then stretched has an aspect that nothing declares.
            whole = inner.extent * np.diag(presumed)[:2]
            for squeeze in SQUEEZES:
                searched = settled(fine.search([whole * (squeeze, 1 / squeeze)], CROP_ZOOMS))
                found = searched if searched[0] > found[0] + WORTH_MOVING else found
        corners = np.reshape(frame, (2, 2))
        distance = np.abs(moved(corners, found[1]) - moved(corners, presumed)).max()
        needed = min(REGISTERED, PLAUSIBLE + distance / 2)
        if found[0] >= max(needed, agreement + WORTH_MOVING * (1 - agreement)):
            best = found
    if best[0] >= REGISTERED:
        frame = _without_bars(best[1], source_inner, inner, greys[1])
    return Placement(best[1], best[0], frame)


def _without_bars(to_source: Array, source_inner: Rect, inner: Rect, drawn: Array) -> Rect:
    """A plain band of the drawing is a bar, except as far as it is the source's own. So is a pair
    of blurred bands beyond the source.
    """
    corners = moved(np.array([[0.0, 0.0], [1.0, 1.0]]), np.linalg.inv(to_source))
    beyond = Rect(*corners.ravel()).margins
    bars = np.where(source_inner.margins > 0, beyond.clip(0, inner.margins), inner.margins)
    for axis, rows in enumerate((drawn.T, drawn)):
        if (beyond - bars)[axis::2].min() > THINNEST_BLURRED and are_blurred(rows, beyond[axis::2]):
            bars[axis::2] = beyond[axis::2]
    left, top, right, bottom = bars.tolist()
    return Rect(left, top, 1 - right, 1 - bottom)


def seen_from(drawn: RGB, source: RGB, placement: Placement) -> RGB:
    """The source in the drawing's frame and on its grid."""
    size = size_of(drawn) / np.abs(np.diag(placement.to_source)[:2])
    if (size < 0.7 * size_of(source)).all():  # Warping alone would alias.
        source = resize(source, *np.ceil(size).astype(int).tolist())
    return warp(source, np.linalg.inv(placement.to_source), size_of(drawn), cv2.BORDER_REFLECT)
