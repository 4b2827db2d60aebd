"""Find the points that a question circles and letters on its own picture."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import dist

import cv2
import numpy as np

from provise.core.errors import InputError
from provise.core.hashing import digest_bytes
from provise.vision.arrays import Array, blur, chroma, grey, side_of, size_of, with_area
from provise.vision.blink_marks import blink_marks
from provise.vision.colour import EDGE, colour_name, to_rgb
from provise.vision.images import RGB, resize
from provise.vision.writing import lettering

SIDE = 800
RADII = 3.5 * 1.17 ** np.arange(15)  # In pixels: 3.5 to 32.
STRETCHES = (1, 1.6, 1 / 1.6)  # A picture that was squeezed to another shape has oval rings.
RESIZED = np.geomspace(0.35, 1.45, 30)  # Scales that may bring a BLINK picture back to its size.
PROPOSALS, RINGS = 150, 8  # How many places are measured, and how many searched for a letter.
FAINTEST_RING = 22  # Chroma by which a ring exceeds both its middle and its surroundings.
SURE_RING = 50  # The same, for one that is believed without its letter.
LEGIBLE = 0.6  # A glyph's correlation with a letter, less the clutter around it.
CLEAR_LEAD = 0.1  # In the worth of a pairing, over any that gives other points.
_GLYPH = (16, 20)
_LETTERS = "ABCDEHKOPTUX"  # The others give stray shapes something better to match.
# A source is searched when the run is planned, and is asked about again when its reply is read.
_found: dict[tuple[object, ...], Array] = {}


class UnmarkedSourceError(InputError):
    """The source has no sign of the marks that its question is about."""


@dataclass(frozen=True, eq=False)
class _Ring:
    centre: Array
    radius: float
    contrast: float


@dataclass(frozen=True)
class _Letter:
    name: str
    centre: Array
    height: float
    legibility: float


_Mark = tuple[_Ring, _Letter]


def _strength(rgb: RGB, colour: str) -> Array:
    """Each pixel's chroma, fading to nothing 40° from the colour's hue."""
    hue = int(cv2.cvtColor(np.array([[to_rgb(colour)]], np.uint8), cv2.COLOR_RGB2HSV)[0, 0, 0])
    apart = np.abs((np.arange(256) - hue + 90) % 180 - 90)
    weights = ((20 - apart) / 15).clip(0, 1).astype(np.float32)
    return np.asarray(weights[cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)[..., 0]] * chroma(rgb))


def _ring_kernel(radius: float) -> Array:
    steps = np.arange(-round(1.6 * radius + 2), round(1.6 * radius + 2) + 1)
    off = np.hypot(steps, steps[:, None]) - radius
    band = np.exp(-((off / max(1, 0.12 * radius)) ** 2))
    inner, outer = off < -0.4 * radius, (off > 0.3 * radius + 1) & (off < 0.6 * radius + 2)
    return np.asarray(band / band.sum() - (inner / inner.sum() + outer / outer.sum()) / 2, "f4")


def _ring_contrast(strength: Array, centre: Array, radius: float) -> float:
    """How well all that is in view of a ring stands out, which an arc or a corner does not."""
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)[:, None]
    reach = radius * np.array([0.2, 0.45, 0.88, 1, 1.12, 1.35, 1.6]) + (0, 0, 0, 0, 0, 1, 2)
    x, y = centre[0] + reach * np.cos(angles), centre[1] + reach * np.sin(angles)
    rays = cv2.remap(strength, x.astype("f4"), y.astype("f4"), cv2.INTER_LINEAR)
    inside = (np.minimum(x, y) >= 0) & (x <= strength.shape[1] - 1) & (y <= len(strength) - 1)
    rays = rays[inside[:, 3]] if inside[:, 3].any() else rays
    band, inner, outer = rays[:, 2:5].max(axis=1), rays[:, :2].min(axis=1), rays[:, 5:].min(axis=1)
    # A tag may hide a part of the ring, and a thing of its colour may touch another.
    return float(min(np.percentile(band - inner, 20), np.percentile(band - outer, 30)))


def _rings(strength: Array) -> list[_Ring]:
    """The clearest first."""
    kernels, border = map(_ring_kernel, RADII), cv2.BORDER_CONSTANT
    responses = np.array([cv2.filter2D(strength, -1, k, borderType=border) for k in kernels])
    best = responses.max(axis=0)
    y, x = np.nonzero((best >= cv2.dilate(best, np.ones((7, 7)))) & (best > FAINTEST_RING / 2))
    rings = []
    for index in np.argsort(-best[y, x], kind="stable")[:PROPOSALS]:
        centre = np.array([x[index], y[index]], float)
        radius = RADII[responses[:, y[index], x[index]].argmax()]
        rings.append(_Ring(centre, radius, _ring_contrast(strength, centre, radius)))
    rings.sort(key=lambda ring: -ring.contrast)
    return [ring for ring in rings[:RINGS] if ring.contrast >= FAINTEST_RING]


def _shape(glyph: Array) -> Array:
    small = blur(cv2.resize(glyph.astype(np.float32), _GLYPH, interpolation=cv2.INTER_AREA), 1.0)
    small = (small - small.mean()).ravel()
    return np.asarray(small / max(float(np.linalg.norm(small)), 1e-6))


@cache
def _alphabet() -> tuple[str, Array]:
    """Each letter in three weights, plain and with the feet that serifs add at its sides."""
    names, shapes = "", []
    for name, weight, feet in product(_LETTERS, (0, 2, 4), (0, 5)):
        glyph = np.pad(lettering(name, 64, weight), ((0, 0), (feet, feet * (name != "B"))))
        if feet:
            glyph[-3:, : 3 * feet] = 255
        names += name
        shapes.append(_shape(glyph))
    return names, np.array(shapes)


def _read_glyph(plane: Array, own: Array, margin: int) -> tuple[str, float]:
    """The letter that a bright shape is, and how legible. Both arrays include a margin."""
    near = cv2.dilate(own, np.ones((2 * margin + 1,) * 2, np.uint8)) > 0
    ground = plane[near & (cv2.dilate(own, np.ones((margin | 1,) * 2, np.uint8)) == 0)]
    contrast = np.percentile(plane[own > 0], 75) - np.median(ground)
    if contrast < EDGE:
        return "", 0.0
    names, shapes = _alphabet()
    likeness = shapes @ _shape((plane - np.median(ground)).clip(0)[margin:-margin, margin:-margin])
    clutter = (np.percentile(ground, 90) - np.median(ground)) / contrast
    return names[likeness.argmax()], float(likeness.max() - clutter / 2)


def _letters_near(planes: list[Array], ring: _Ring) -> list[_Letter]:
    """Each A and B that is brighter than its ground in one of the planes."""
    reach = round(max(6 * ring.radius, 0.1 * side_of(planes[0])))
    left, top = (ring.centre - reach).clip(0).astype(int)
    right, bottom = (ring.centre + reach).astype(int)
    zoom, found = 2, []  # Enlarged, the thin strokes of a small letter hold together.
    for whole, level in product(planes, range(60, 230, 32)):
        plane = cv2.resize(whole[top:bottom, left:right], None, None, zoom, zoom, cv2.INTER_CUBIC)
        plane = np.pad(plane, pad := 20, mode="edge")
        _, labels, stats, _ = cv2.connectedComponentsWithStats((plane > level).view(np.uint8))
        for label, (x, y, width, height, area) in enumerate(stats.tolist()):
            margin = min(pad, max(3, height // 6))
            sized = 6 * zoom <= height <= reach * zoom and 0.5 <= width / height <= 1.35
            if not (label and sized and min(x, y) >= pad and 0.15 < area / width / height < 0.92):
                continue
            window = np.s_[y - margin : y + height + margin, x - margin : x + width + margin]
            own = (labels[window] == label).view(np.uint8)
            name, legibility = _read_glyph(plane[window], own, margin)
            if name in ("A", "B") and legibility >= LEGIBLE:
                centre = (np.array([x + width / 2, y + height / 2]) - pad) / zoom + (left, top)
                found.append(_Letter(name, centre, height / zoom, legibility))
    return found


def _worth(first: _Mark, second: _Mark) -> float:
    """Two marks are clear, close to their letters, and made alike."""
    (ring, letter), (other_ring, other_letter) = first, second
    offset, other_offset = letter.centre - ring.centre, other_letter.centre - other_ring.centre
    unit = ring.radius + other_ring.radius + letter.height + other_letter.height
    spread = np.hypot(*offset) + np.hypot(*other_offset) + np.hypot(*(offset - other_offset)) / 2
    ratios = (ring.radius / other_ring.radius, letter.height / other_letter.height)
    clear = letter.legibility + other_letter.legibility
    clear += np.log(ring.contrast * other_ring.contrast) / 4
    return float(clear - spread / unit / 3 - np.abs(np.log(ratios)).sum() / 2)


def _is_bowl(ring: _Ring, letter: _Letter) -> bool:
    """Is it only a round part of the letter?"""
    return max(dist(letter.centre, ring.centre), 1.1 * ring.radius) < 0.6 * letter.height


def _passes_over(rings: list[_Ring], *pair: _Ring) -> bool:
    """Marks are of one ink, so a ring that is far fainter than an unused one is scenery."""
    unused = max((ring.contrast for ring in rings if ring not in pair), default=0)
    return min(ring.contrast for ring in pair) < unused / 2


def _tags(rings: list[_Ring], marks: list[_Mark]) -> set[_Ring]:
    """A tag of the rings' colour looks like a ring round its letter, but has an empty one by it."""
    full = {ring for ring, letter in marks if dist(ring.centre, letter.centre) < ring.radius}
    return {
        ring
        for ring, other in product(full, set(rings) - full)
        if other.contrast > ring.contrast / 2
        and dist(ring.centre, other.centre) < 2 * (ring.radius + other.radius)
    }


def _cut_off(rings: list[_Ring], marks: list[_Mark], size: Array) -> list[_Mark]:
    """Of only two clear rings, one may lack its letter because that lies across the picture's edge.
    The letter is then the one that is seen nowhere, placed as the other is.
    """
    clear = [r for r in rings if r.contrast >= max(SURE_RING, rings[0].contrast / 2)]
    unseen = set("AB") - {letter.name for _, letter in marks}
    found = []
    for (ring, letter), other, name in product(marks, clear if len(clear) == 2 else (), unseen):
        centre = letter.centre - ring.centre + other.centre
        is_close = dist(letter.centre, ring.centre) < 2 * (ring.radius + letter.height)
        if is_close and np.minimum(centre, size - centre).min() < 0.7 * letter.height:
            found.append((other, _Letter(name, centre, letter.height, LEGIBLE)))
    return found


def _pairings(
    light: Array, strength: Array, rings: list[_Ring]
) -> list[tuple[float, Array, float]]:
    """The worth, the two centres and the radius of each way to pair two lettered rings."""
    planes = [light, 255 - light, strength]
    marks = [
        (ring, letter)
        for ring in rings
        for letter in _letters_near(planes, ring)
        if dist(letter.centre, ring.centre) < 3 * (ring.radius + letter.height)
    ]
    false = _tags(rings, marks) | {ring for ring, letter in marks if _is_bowl(ring, letter)}
    rings, marks = [r for r in rings if r not in false], [m for m in marks if m[0] not in false]
    marks += _cut_off(rings, marks, size_of(light))
    return [
        (_worth(one, other), np.array([one[0].centre, other[0].centre]), one[0].radius)
        for one, other in product(*([m for m in marks if m[1].name == name] for name in "AB"))
        if dist(one[0].centre, other[0].centre) > max(one[0].radius, other[0].radius)
        and dist(one[1].centre, other[1].centre) > one[1].height / 2
        and 1 / 2 < one[1].height / other[1].height < 2
        and not _passes_over(rings, one[0], other[0])
    ]


def circled_points(rgb: RGB, colour: str, letters: str = "AB") -> Array:
    """The centres, in 0–1, of the rings lettered A and B, in the order of `letters`."""
    key = digest_bytes(rgb.tobytes()), rgb.shape, colour
    if key not in _found:
        _found[key] = _search(with_area(rgb, SIDE), colour)
    return _found[key][["AB".index(letter) for letter in letters]]


def _lettered_rings(small: RGB, colour: str) -> Array | None:
    plainest = 0.0
    for stretch in STRETCHES:
        size = np.rint(size_of(small) * (max(1, stretch), max(1, 1 / stretch))).astype(int)
        rings = _rings(strength := _strength(image := resize(small, *size), colour))
        # Every further try is a chance to misread, so it must make the rings clearer.
        if (contrast := sum(ring.contrast for ring in rings[:2])) < 1.1 * plainest:
            continue
        plainest = plainest or contrast
        if pairings := _pairings(grey(image).astype(np.float32), strength, rings):
            worth, centres, radius = max(pairings, key=lambda pairing: pairing[0])
            rivals = (other for each, other, _ in pairings if each > worth - CLEAR_LEAD)
            is_clear = all(np.abs(other - centres).max() <= radius for other in rivals)
            return (centres + 0.5) / size if is_clear else None
    return None


def _search(small: RGB, colour: str) -> Array:
    light, strength = grey(small), _strength(small, colour)
    centres = blink_marks(light, strength, [1])
    centres = _lettered_rings(small, colour) if centres is None else centres
    centres = blink_marks(light, strength, RESIZED) if centres is None else centres
    if centres is not None:
        return centres
    marks = f"{colour_name(colour)} rings lettered A and B"
    fix = "Give the record the two points as `coordinates`, or name another protocol with --route."
    if not any(ring.contrast >= SURE_RING for ring in _rings(strength)):
        raise UnmarkedSourceError(f"the source shows no two {marks}. {fix}")
    raise InputError(f"it is not clear which of the source's marks are the {marks}. {fix}")
