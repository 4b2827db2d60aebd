"""Find where a drawing lies on its source, through bars, stretching, zoom, shift and crops."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from provise.vision.amounts import HAIRLINE, LITTLE, MINOR, MUCH, TRACE
from provise.vision.arrays import SMALL, Array, blur, grey, size_of, with_area
from provise.vision.colour import GRAIN, unpainted
from provise.vision.frames import (
    WHOLE,
    Rect,
    are_blurred,
    centred,
    content,
    presumed_frame,
    same_aspect,
    within_still_bars,
)
from provise.vision.images import RGB, resize
from provise.vision.once import once_per_image

Feature = Callable[[Array], Array]

FINE_OUTLINES = 160  # The side of a thumbnail of outlines, which are fewer than details.
# Marks spoil the agreement only where they lie, so it is also taken tile by tile.
TILES, FEWEST_TILES = 5, 3  # Along a side; more than agree by chance.
PLAIN_TILE = 0.02  # The mean square of detail under which a tile has nothing to agree on.
EXACT = 0.92  # A shift of a third of a percent already lowers a tile's agreement to this.
CONVINCING = 0.7  # No wider search would find a better place.
REGISTERED = 0.3  # Unrelated photos reach about 0.2 after the same search.
PLAUSIBLE = REGISTERED / 2  # Enough for a small move, which chance seldom picks among so many.
FAR_PLAUSIBLE = 0.5  # One object that has moved can reach less, and would take the frame with it.
STEP = 1.075  # In zoom or aspect. Refinement can close a gap of this size.
ZOOMS = STEP ** np.arange(-7.5, 10, 1.5)
CROP_ZOOMS = STEP ** np.arange(0.5, 4)  # What a crop of each edge can make.
LEAST_REPEATED = 0.4  # Bounds the step where the pictures have little in common.
ROUNDS, SETTLED = 8, 0.1  # A refinement is done when it moves by fewer pixels than this.


@dataclass(frozen=True)
class Placement:
    to_source: Array  # 3×3, from the drawing's 0–1 coordinates to the source's.
    agreement: float  # The correlation of their detail, so placed.
    frame: Rect  # The drawing less its bars.
    partly_kept: bool = False  # Some of the source is there as it was, whatever became of the rest.
    rigid: bool = False  # Half of it is there exactly, so nothing was redrawn.

    @property
    def registered(self) -> bool:
        return self.agreement >= REGISTERED


class _Fit(NamedTuple):
    agreement: float
    matrix: Array
    tiles: Array  # The agreement in each tile where the source has detail.

    def keeps(self, part: float, agreement: float) -> bool:
        return bool((self.tiles >= agreement).sum() >= max(FEWEST_TILES, part * len(self.tiles)))

    @property
    def rigid(self) -> bool:
        return self.keeps(1 / 2, EXACT)


def detail(image: Array) -> Array:
    """Local contrast on an even scale, which tone curves and translucent paint leave alone."""
    fine = image - blur(image, 2)
    return np.asarray(fine / (np.sqrt(np.abs(cv2.blur(fine * fine, (9, 9)))) + GRAIN))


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


def warp(image: Array, matrix: Array, size: Array, border: int = cv2.BORDER_REPLICATE) -> Array:
    """Carry an image, by a matrix between 0–1 coordinates, onto a grid of some width and height."""
    grid = int(size[0]), int(size[1])
    if np.abs(matrix[:2] - np.eye(2, 3)).max() < 1e-9:
        return image if image.shape[1::-1] == grid else cv2.resize(image, grid)
    in_pixels = size[:, None] * matrix[:2] / (image.shape[1], image.shape[0], 1)
    # Pixels are counted at their centres.
    in_pixels[:, 2] += in_pixels[:, :2].sum(axis=1) / 2 - 0.5
    return cv2.warpAffine(image, in_pixels, grid, borderMode=border)


def _smooth(features: Array) -> Array:
    """Slopes are true only of what changes slowly from pixel to pixel."""
    return cv2.GaussianBlur(features, (3, 3), 0)


@cache
def _tiling(length: int) -> Array:
    """The matrix that takes the mean of each tile along one side."""
    edges = np.linspace(0, length, TILES + 1)[:, None]
    covered = np.diff((edges - np.arange(length)).clip(0, 1), axis=0)
    return np.asarray(covered * TILES / length, np.float32)


class _Target:
    """The source's features at one thumbnail size."""

    def __init__(self, source: Array, side: int, see: Feature) -> None:
        self.features = see(with_area(source, side, enlarge=True).astype(np.float32))
        self.smooth, self.size = _smooth(self.features), size_of(self.features)

    @cached_property
    def pulls(self) -> Array:
        """The step in each of an affine map's six numbers that each pixel's error asks for."""
        width, height = self.size.astype(int).tolist()
        x, y = ((np.arange(size, dtype=np.float32) + 0.5) / size for size in (width, height))
        across, down = (
            np.atleast_3d(cv2.Sobel(self.smooth, -1, *axis, ksize=1, scale=size / 2))
            for axis, size in (((1, 0), width), ((0, 1), height))
        )
        factors = x[:, None], y[:, None, None], 1
        slopes = np.reshape([slope * by for slope in (across, down) for by in factors], (6, -1))
        return np.asarray(np.linalg.inv(slopes @ slopes.T + np.eye(6)).astype("f4") @ slopes)


_target_of = once_per_image(_Target)


class _Level:
    """The two images at one thumbnail size, compared in the source's frame."""

    def __init__(self, source: Array, drawn: Array, inner: Rect, side: int, see: Feature) -> None:
        self._see, self.target = see, _target_of(source, side, see)
        self._size = self.target.size
        # Bars are cut off, with their blurred edge, or they would be the strongest lines of all.
        cut = inner.margins.astype(bool) * HAIRLINE / 2 / np.tile(size_of(drawn), 2)
        rows, columns = Rect(*(np.array(inner) + cut * (1, 1, -1, -1))).window(drawn)
        kept = np.array([columns.start, rows.start, columns.stop, rows.stop])
        self._uncut = WHOLE.onto(Rect(*kept / np.tile(size_of(drawn), 2)))
        piece = drawn[rows, columns] if drawn[rows, columns].size else drawn
        self._drawn = with_area(piece, side).astype(np.float32)

    def _seen(self, matrix: Array) -> tuple[Array, Array]:
        """The drawing's features on the source's grid, and 1 where it covers that grid."""
        matrix = matrix @ self._uncut
        covered = warp(np.ones_like(self._drawn), matrix, self._size, cv2.BORDER_CONSTANT) > 0.5
        seen = self._see(warp(self._drawn, matrix, self._size))
        return seen, covered.astype(np.float32).reshape(*covered.shape, *[1] * (seen.ndim - 2))

    def fit(self, matrix: Array) -> _Fit:
        seen, covered = self._seen(matrix)
        seen, target = seen * covered, self.target.features * covered
        rows, columns = (_tiling(length) for length in seen.shape[:2])
        products = seen * target, seen * seen, target * target
        # Each row of `columns` is repeated for a feature's planes, which lie side by side.
        across = columns.T.repeat(seen[0, 0].size, axis=0)
        shared, own, other = (rows @ x.reshape(len(x), -1) @ across for x in products)
        whole = shared.sum() / (np.sqrt(own.sum() * other.sum()) + 1e-6)
        # A small overlap agrees by chance more easily.
        weight = np.sqrt(min(1.0, 2 * covered.mean()))
        tiles = (shared / (np.sqrt(own * other) + 1e-6))[other > PLAIN_TILE]
        return _Fit(float(whole * weight), matrix, tiles)

    def refine(self, start: Array) -> Array:
        """Lucas and Kanade's method, for an affine map."""
        features, covered = self._seen(start)
        features, target = _smooth(features) * covered, (self.target.smooth * covered).ravel()
        change, energy = np.eye(3), float(target @ target) + 1e-6
        planes = cv2.split(features)  # Warping two at once takes four times as long.
        for _ in range(ROUNDS):
            seen = cv2.merge(
                [warp(x, change, self._size, cv2.BORDER_CONSTANT) for x in planes]
            ).ravel()
            # Only the part of the drawing that repeats the source can say where that lies.
            repeated = float(seen @ target) / energy
            pull = self.target.pulls @ (seen - repeated * target)
            step = pull.reshape(2, 3) / max(repeated, LEAST_REPEATED)
            change[:2] += step @ change
            if np.abs(step).max() * self._size.max() < SETTLED:
                break
        # One that scales or shears by much has run away.
        return change @ start if np.abs(change - np.eye(3))[:2, :2].max() < MINOR else start

    def search(self, extents: list[Array], zooms: Array) -> Array:
        """Try every shift at every zoom, for each size that the content may have in the source."""
        pad = (self._size * 0.4).astype(int)
        (x, y), reach = pad.tolist(), self._size.astype(int) + 2 * pad
        grid = [cv2.getOptimalDFTSize(length) for length in reach.tolist()]

        def spectrum(image: Array, x: int = 0, y: int = 0) -> Array:
            """Two planes count as one of complex numbers."""
            right, bottom = grid[0] - x - image.shape[1], grid[1] - y - image.shape[0]
            return cv2.dft(cv2.copyMakeBorder(image, y, bottom, x, right, cv2.BORDER_CONSTANT))

        field = spectrum(self.target.features, x, y)
        best, place = -np.inf, WHOLE
        for extent in (extent / zoom for extent in extents for zoom in zooms):
            size = np.rint(extent * self._size).astype(int)
            if size.min() < 8 or (size > reach).any():
                continue
            piece = self._see(cv2.resize(self._drawn, size.tolist(), interpolation=cv2.INTER_AREA))
            matches = cv2.idft(cv2.mulSpectrums(field, spectrum(piece), 0, conjB=True))
            columns, rows = reach - size + 1
            _, peak, _, at = cv2.minMaxLoc(np.atleast_3d(matches)[:rows, :columns, 0])
            if (score := peak / (float(np.linalg.norm(piece)) + 1e-6)) > best:
                corner = np.array(at) - pad
                best, place = score, Rect(*corner / self._size, *(corner + size) / self._size)
        return np.asarray(WHOLE.onto(place) @ np.linalg.inv(self._uncut))


def _apart(one: Array, other: Array, part: Rect) -> float:
    """How far apart two placements put some part of the drawing."""
    return float(np.abs(moved(np.reshape(part, (2, 2)), one - other)).max())


def register(source: RGB, drawn: RGB, see: Feature = detail, zooms: Array = ZOOMS) -> Placement:
    """Place a drawing on its source. Where they do not agree, the place is the presumed one."""
    source_inner, inner = content(source), content(drawn)
    frame = presumed_frame(source, source_inner, drawn, inner)
    greys, bars = (grey(source), grey(drawn)), inner
    inner = within_still_bars(source, source_inner, drawn, inner)
    side = SMALL if see is detail else FINE_OUTLINES
    fine = _Level(*greys, inner, side, see)
    best = presumed = fine.fit(frame.onto(WHOLE))
    if not presumed.rigid:
        # On a bare scene, marks would be most of the detail. A wide tint lets the scene show.
        doubtful = presumed.agreement < CONVINCING and see is detail
        if doubtful and (bare := unpainted(source, drawn, most=LITTLE)) is not drawn:
            greys = greys[0], grey(bare)
            fine = _Level(*greys, inner, side, see)
            best = presumed = fine.fit(presumed.matrix)
        cropped = inner.onto(centred(inner.aspect(drawn), source))
        guesses = [presumed.matrix, cropped, np.eye(3), *map(inner.onto, (WHOLE, source_inner))]
        coarse = _Level(*greys, inner, SMALL // 2, see)
        found = _sought(coarse, fine, presumed, guesses, inner, zooms)
        distance = _apart(found.matrix, presumed.matrix, frame)
        gained = presumed.agreement + TRACE * (1 - presumed.agreement)
        if found.agreement >= max(gained, min(FAR_PLAUSIBLE, PLAUSIBLE + distance)):
            best = found
    if best.agreement >= REGISTERED:
        frame = _without_bars(best.matrix, source_inner, bars, grey(drawn))
    return Placement(best.matrix, best.agreement, frame, best.keeps(0, CONVINCING), best.rigid)


def _sought(
    coarse: _Level, fine: _Level, presumed: _Fit, guesses: list[Array], inner: Rect, zooms: Array
) -> _Fit:
    """The best place, by ever wider searches until one convinces. The first two guesses are the
    presumed place and a crop of the source's middle.
    """
    # A depth map shares few of a photo's edges.
    enough = CONVINCING if fine.target.features.ndim == 2 else REGISTERED

    def settled(matrix: Array) -> _Fit:
        return fine.fit(fine.refine(coarse.refine(matrix)))

    def searched(old: _Fit, extents: list[Array], zooms: Array) -> _Fit:
        if _apart(place := coarse.search(extents, zooms), old.matrix, inner) < TRACE:
            return old
        return new if (new := settled(place)).agreement > old.agreement + TRACE else old

    def convinces(fit: _Fit) -> bool:
        return fit.agreement >= enough or fit.keeps(1 / 2, CONVINCING)

    if convinces(presumed):
        return fine.fit(fine.refine(presumed.matrix))
    distinct = np.unique(np.round(guesses, 3), axis=0, return_index=True)[1]
    found = settled(max((guesses[n] for n in distinct), key=lambda g: coarse.fit(g).agreement))
    extents = [inner.extent * np.diag(guess)[:2] for guess in guesses[:2]]
    if not convinces(found):
        alike = same_aspect(*(float(width / height) for width, height in extents))
        found = searched(found, extents[:1] if alike else extents, zooms)
    if found.agreement > PLAUSIBLE and not convinces(found):
        # An uneven crop that was then stretched has an aspect that nothing declares.
        squeezed = [extents[0] * (squeeze, 1 / squeeze) for squeeze in (STEP, 1 / STEP)]
        found = searched(found, squeezed, CROP_ZOOMS[zooms.max() >= CROP_ZOOMS])
    return found


def _without_bars(to_source: Array, source_inner: Rect, inner: Rect, drawn: Array) -> Rect:
    """A plain band of the drawing is a bar, except as far as it is the source's own. So is a pair
    of blurred bands beyond the source.
    """
    corners = moved(np.array([[0.0, 0.0], [1.0, 1.0]]), np.linalg.inv(to_source))
    beyond = Rect(*corners.ravel()).margins
    bars = np.where(source_inner.margins > 0, beyond.clip(0, inner.margins), inner.margins)
    for axis, rows in enumerate((drawn.T, drawn)):
        if (beyond - bars)[axis::2].min() > TRACE and are_blurred(rows, beyond[axis::2]):
            bars[axis::2] = beyond[axis::2]
    left, top, right, bottom = bars.tolist()
    return Rect(left, top, 1 - right, 1 - bottom)


def seen_from(drawn: RGB, source: RGB, placement: Placement) -> RGB:
    """The source in the drawing's frame and on its grid."""
    size = size_of(drawn) / np.abs(np.diag(placement.to_source)[:2])
    if (size < MUCH * size_of(source)).all():  # Warping alone would alias.
        source = resize(source, *np.ceil(size).astype(int).tolist())
    return warp(source, np.linalg.inv(placement.to_source), size_of(drawn))
