"""Where a picture's subject lies, found without weights."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from provise.vision.arrays import Array, Bits, closed, grey, grown, opened, side_of, square
from provise.vision.images import RGB

MaskMethod = Literal["contrast", "saliency", "edges", "dark"]

# Lengths are in pixels of the working copy, and contrasts in levels of 255 in any one channel.
SIDE = 256  # Of a square with the working copy's area, so a wide frame keeps its height.
CELLS = 32  # The ground is smooth, so it is fitted to a square grid of this many samples a side.
HAIRLINE = SIDE // CELLS // 2  # The margin outside that grid.

GROUND_ERROR = 10  # A sample further than this from the fit is not ground,
GROUND_SPREAD = 4  # unless it is within this many times the median error at the frame's edge.
# Per unit of squared error at the edge. A busy ground gets a stiff fit, which spares the subject.
STIFFNESS, GLOW_STIFFNESS = 0.025, 0.008
SLACK = 0.01  # The stiffness that is left on a perfect ground, for where no sample is trusted.
GLOW_REACH, GLOW_STEPS = 2.0, 3  # How far, in samples, and how often the fit creeps up a glow.

FAINTEST = 5  # Less is banding or compression.
GRAINS = 3.5  # Smoothed noise stays under this many times what the smoothing took away.
UNEVENNESS = 3  # Ground strays up to this many times its median contrast at the frame's edge.
WEAKEST = 0.2  # Of the strongest contrast. Anything weaker is a shadow or a reflection.
SPECK = 0.02  # Of the largest piece's area. One speck would stretch the subject's bounding box.
# A piece needs an outline, where its contrast climbs this many times the faintest within 5 pixels,
# for this many pixels and this share of its perimeter. A gradient has none, and noise too little.
STEEP, SHORTEST_OUTLINE, OUTLINED = 1.5, 20, 0.2
# A piece that touches the frame, keeps within this share of the height from its top or bottom, and
# is this many times as wide as tall, is a floor or a sky.
STRIP_REACH, STRIP_SHAPE = 1 / 3, 2
DETAIL = 24  # A step within 5 pixels that is seen at a glance, unlike grain or a soft shadow.
SMOOTHING = 4  # How far the smoothing of an outline reaches. More would round off corners.
FINEST = 4  # A small subject's mask is up to this much finer, or rounding would change its box.

_Y, _X = (np.mgrid[:CELLS, :CELLS].reshape(2, -1) + 0.5) * 2 / CELLS - 1
_QUARTIC = np.stack([_X ** (degree - n) * _Y**n for degree in range(5) for n in range(degree + 1)])
_TILT, _QUADRATIC = _QUARTIC[1:3], _QUARTIC[:6]
_EDGE = np.flatnonzero(np.maximum(abs(_X), abs(_Y)) == _X.max())
_ALL = slice(None)
_NEARBY = np.exp(-0.5 * (np.subtract.outer(range(CELLS), range(CELLS)) / GLOW_REACH) ** 2)
_NEARBY /= _NEARBY[CELLS // 2].sum()


def subject_and_clutter(rgb: RGB, method: MaskMethod) -> tuple[Bits, float]:
    """The mask, and the share of the frame outside it that holds detail, and so is not empty.

    The mask spans the whole frame, at any resolution. It is empty if there is no subject.
    """
    small = _working_copy(rgb)  # Made once, since it takes most of the time.
    mask = _contrast(small) if method == "contrast" else _AUTHORS_MASKS[method](rgb)
    image = cv2.GaussianBlur(small, (5, 5), 0)
    steps = _difference(cv2.dilate(image, square(2)), cv2.erode(image, square(2)))
    subject = cv2.resize(mask * np.uint8(255), image.shape[1::-1]) > 0
    void = ~grown(subject, SMOOTHING + 1)
    return mask, float((steps[void] > DETAIL).mean()) if void.any() else 0.0


def _contrast(sharp: Array) -> Bits:
    """What stands out from a smooth ground. No step tells left from right."""
    image = cv2.GaussianBlur(sharp, (5, 5), 0, borderType=cv2.BORDER_REPLICATE)
    height, width = image.shape[:2]
    samples = _sampled(image)
    grain = float(_median(cv2.absdiff(_sampled(sharp), samples).ravel()))
    faintest = max(FAINTEST, GRAINS * grain)
    smooth = cv2.resize(_ground(samples), (CELLS, height))
    # A floor or a sky is ground, unless there is nothing else to see.
    for ground in (_with_horizons(smooth, image), smooth):
        contrast = _difference(image, _resized(ground, width, height))
        mask = _standing_out(contrast, faintest, strips_are_ground=ground is not smooth)
        if mask.any():
            break
    return mask


def _working_copy(rgb: RGB) -> Array:
    """One step of under 2 and then halvings average areas, quickly and alike from either side."""
    shrink = side_of(rgb) / SIDE
    height, width = (max(1, round(side / shrink)) for side in rgb.shape[:2])
    halvings = max(0, int(shrink).bit_length() - 1)
    image: Array = rgb
    if rgb.shape[:2] != (height << halvings, width << halvings):
        image = _resized(rgb, width << halvings, height << halvings)
    for _ in range(halvings):
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return image


def _ground(samples: Array) -> Array:
    """The samples as they would be without a subject, taking most of the edge to be ground."""
    planes = np.ascontiguousarray(samples.transpose(2, 0, 1), float)
    colours = planes.reshape(3, -1)
    # Medians make a start that a subject on the edge cannot tilt.
    sides = np.stack([planes[:, [0, -1]], planes.swapaxes(1, 2)[:, [0, -1]]], axis=1)
    steps = np.diff(sides).reshape(3, 2, -1)
    fit = CELLS / 2 * _median(steps) @ _TILT
    fit += _median((colours - fit)[:, _EDGE])[:, None]
    # A ground that is mostly constant along the edge hides no glow, and may hold a faint subject.
    tolerance = FAINTEST if steps.any(axis=0).mean() < 0.5 else GROUND_ERROR
    # The edge comes first, or a large subject would outvote it.
    for surface, cells in ((_QUADRATIC, _EDGE), (_QUARTIC, _ALL), (_QUARTIC, _ALL)):
        weights, unevenness = _trust(colours - fit, tolerance)
        terms = surface[:, cells]
        weighted = terms * weights[cells]
        stiffness = SLACK + STIFFNESS * unevenness * terms.shape[1] / CELLS**2
        normal = weighted @ terms.T + np.diag([1e-6] + [stiffness] * (len(terms) - 1))
        fit = np.linalg.solve(normal, weighted @ colours[:, cells].T).T @ surface
    for _ in range(GLOW_STEPS):
        errors = colours - fit
        weights, unevenness = _trust(errors, tolerance)
        stack = np.concatenate([errors * weights, [weights]]).reshape(4, CELLS, CELLS)
        nearby = (_NEARBY @ stack @ _NEARBY).reshape(4, -1)
        fit += nearby[:3] / (nearby[3] + SLACK + GLOW_STIFFNESS * unevenness)
    # The extra thousandth keeps the noise of floating point from rounding an exact half.
    levels: Array = (fit + 0.501).clip(0, 255).astype(np.uint8).reshape(planes.shape)
    return np.ascontiguousarray(levels.transpose(1, 2, 0))


def _trust(errors: Array, tolerance: float) -> tuple[Array, float]:
    """Tukey's weight for each sample, and the median squared error at the frame's edge."""
    squares = np.square(errors).max(axis=0)
    unevenness = float(_median(squares[_EDGE]))
    limit = max(tolerance**2, GROUND_SPREAD**2 * unevenness)
    return np.square(np.maximum(1 - squares / limit, 0)), unevenness


def _with_horizons(ground: Array, image: Array) -> Array:
    """Where both ends of a row leave the ground alike, the whole row's ground goes with them."""
    inset = min(HAIRLINE, image.shape[1] - 1)
    ends = image[:, [0, inset, -1 - inset, -1]].astype(np.int16) - ground[:, [0, 0, -1, -1]]
    ends = np.ascontiguousarray(ends.transpose(1, 2, 0))
    shift = ends.sum(axis=0) / 4
    size, gap = abs(shift).max(axis=0), (ends.max(axis=0) - ends.min(axis=0)).max(axis=0)
    # In full while the gap is under a quarter of the shift, and not at all from a half.
    shift *= (2 - 4 * (gap + 1) / np.maximum(size, 1)).clip(0, 1)
    # Between a top and a bottom that match lies no horizon, but a subject as wide as the frame.
    top, bottom = _sampled(image)[[0, -1]][:, [0, -1]].mean(axis=1)
    shift *= (4 * abs(top - bottom).max() / np.maximum(size, 1) - 0.5).clip(0, 1)
    rows = np.rint(shift.T).astype(np.int16)[:, None].repeat(CELLS, axis=1)
    return cv2.add(ground, rows, dtype=cv2.CV_8U)


def _standing_out(contrast: Array, faintest: float, strips_are_ground: bool) -> Bits:
    """The subject in a map of each pixel's contrast with the ground."""
    # A hairline around the picture would be filled like any other outline.
    for side in (contrast, contrast[::-1], contrast.T, contrast.T[::-1]):
        np.minimum(side[:HAIRLINE], side[: HAIRLINE + 1][-1], out=side[:HAIRLINE])
    uneven = UNEVENNESS * float(_median(_sampled(contrast).ravel()[_EDGE]))
    # Otsu's threshold alone would lose the fainter of two subjects.
    level = int(max(faintest, min(_otsu(contrast), max(uneven, WEAKEST * int(contrast.max())))))
    highest = cv2.dilate(contrast, square(2))
    steep = highest - cv2.erode(contrast, square(2)) > int(STEEP * faintest)
    body = _outlined_pieces(closed(contrast > level, 1), steep, strips_are_ground)
    if not body.any():
        return body
    # The true outline lies halfway up each edge, wherever the threshold cut it.
    top = cv2.max(highest, np.full_like(highest, min(255, 2 * level)))
    cover = cv2.divide(contrast, top, scale=255) * grown(body, 1)
    core = cv2.erode(body * np.uint8(255), square(2), borderValue=0)
    return _traced(cv2.max(cover, core))


def _traced(cover: Array) -> Bits:
    """Where a subject covers over half of a pixel. A small one is smoothed, on a finer grid."""
    left, top, width, height = cv2.boundingRect(cover)
    zoom = min(FINEST, SIDE // max(width, height))
    if zoom < 2:
        return cover > 127
    left, top = max(0, left - SMOOTHING), max(0, top - SMOOTHING)
    near = cover[top : top + height + 2 * SMOOTHING, left : left + width + 2 * SMOOTHING]
    window = (2 * SMOOTHING + 1,) * 2
    smooth = cv2.GaussianBlur(near, window, SMOOTHING / 2, borderType=cv2.BORDER_REPLICATE)
    # What is fully covered stays over half, or smoothing would wipe out thin lines.
    smooth = cv2.max(smooth, near - np.minimum(near, 255 // 3))
    piece = cv2.resize(smooth, None, fx=zoom, fy=zoom) > 127
    mask = np.zeros(np.multiply(cover.shape, zoom), bool)
    mask[top * zoom :, left * zoom :][: piece.shape[0], : piece.shape[1]] = piece
    return mask


def _outlined_pieces(bits: Bits, steep: Bits, strips_are_ground: bool) -> Bits:
    """The pieces that have an outline and are no specks, filled."""
    edges, _ = cv2.findContours(bits.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    kept, largest = [], 0.0
    things = [edge for edge in edges if not _is_strip(edge, *bits.shape)]
    for edge in sorted(things if strips_are_ground else edges, key=cv2.contourArea, reverse=True):
        if (area := cv2.contourArea(edge)) < SPECK * largest:
            break
        points: Array = edge[:, 0]
        outline = np.count_nonzero(steep[points[:, 1], points[:, 0]])
        if outline >= max(SHORTEST_OUTLINE, OUTLINED * len(edge)):
            kept.append(edge)
            largest = max(largest, area)
    return _filled(kept, bits.shape)


def _is_strip(edge: Array, height: int, width: int) -> bool:
    left, top, across, down = cv2.boundingRect(edge)
    touches = min(left, top, width - left - across, height - top - down) == 0
    reach = min(top + down, height - top) / height
    return touches and reach < STRIP_REACH and across > STRIP_SHAPE * down


def _filled(edges: Sequence[Array], shape: tuple[int, ...]) -> Bits:
    return cv2.drawContours(np.zeros(shape, np.uint8), edges, -1, 1, cv2.FILLED).view(bool)


def _resized(image: Array, width: int, height: int) -> Array:
    """OpenCV rounds left and right alike only on the way to a width that is a power of two."""
    resized = cv2.resize(image, (width, height))
    if width.bit_count() == 1:
        return resized
    return cv2.max(resized, cv2.flip(cv2.resize(cv2.flip(image, 1), (width, height)), 1))


def _sampled(image: Array) -> Array:
    return cv2.resize(image, (CELLS, CELLS))


def _difference(first: Array, second: Array) -> Array:
    red, green, blue = cv2.split(cv2.absdiff(first, second))
    return cv2.max(cv2.max(red, green), blue)


def _median(values: Array) -> Array:
    """Along the last axis, whose length is even. NumPy's own takes several times as long."""
    ordered, middle = np.sort(values), values.shape[-1] // 2
    return np.asarray(ordered[..., middle - 1] / 2 + ordered[..., middle] / 2)


def _otsu(levels: Array) -> float:
    return cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0]


# The three masks of Russell Parrish's 2025 kernel. Their sizes are in pixels, as his are.


def _saliency(rgb: RGB) -> Bits:
    """The spectral residual of Hou and Zhang, at its usual 64 × 64, cut by Otsu's threshold."""
    small = cv2.resize(grey(rgb), (64, 64), interpolation=cv2.INTER_LINEAR_EXACT)
    if small.min() == small.max():
        return np.zeros(rgb.shape[:2], bool)
    spectrum = np.fft.fft2(small)
    amplitude = np.log1p(np.abs(spectrum))  # Drawn shapes have zeros in their spectra.
    residual = np.exp(amplitude - cv2.blur(amplitude, (3, 3)) + 1j * np.angle(spectrum))
    energy = cv2.GaussianBlur(np.abs(np.fft.ifft2(residual)), (5, 5), 8) ** 2
    scaled = (energy * (255 / energy.max())).astype(np.float32)
    levels = cv2.resize(scaled, rgb.shape[1::-1]).astype(np.uint8)
    return opened(closed(levels > _otsu(levels), 2), 2)


def _edges(rgb: RGB) -> Bits:
    lines = grown(grown(cv2.Canny(grey(rgb), 50, 150) > 0, 2), 2)
    edges, _ = cv2.findContours(lines.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return _filled(edges, lines.shape)


def _dark(rgb: RGB) -> Bits:
    levels = grey(rgb)
    return np.asarray((levels <= _otsu(levels)) & (levels < levels.max()))


_AUTHORS_MASKS = {"saliency": _saliency, "edges": _edges, "dark": _dark}
