"""Follow a scene that was redrawn, so that its parts moved by different amounts."""

from dataclasses import dataclass

import cv2
import numpy as np

from provise.vision.amounts import MINOR
from provise.vision.arrays import SMALL, Array, Bits, blur, correlation, grey, share, size_of
from provise.vision.images import RGB, resize
from provise.vision.registration import REGISTERED, detail

SMOOTHNESS = 5.0  # In cells of the grid. A stiff field cannot bend scenery into a mark.
CORNER = 1e-4  # The least texture that fixes a shift.
HELPED = 0.15  # A clear gain in local correlation.


@dataclass(frozen=True)
class Bend:
    """For each place in the drawing, the way to its match in the aligned source, in 0–1."""

    shifts: Array
    agreement: float

    def at(self, points: Array) -> Array:
        x, y = (points * SMALL).astype(int).clip(0, SMALL - 1).T
        return np.asarray(self.shifts[y, x])

    def apply(self, source: Array) -> Array:
        return _displaced(source, self.shifts)


def _displaced(image: Array, shifts: Array) -> Array:
    height, width = image.shape[:2]
    places: Array = cv2.resize(shifts * size_of(image).astype(np.float32), (width, height))
    places[..., 0] += np.arange(width, dtype=np.float32)
    places[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _local_agreement(first: Array, second: Array) -> Array:
    shared, energy = (cv2.blur(x, (9, 9)) for x in (first * second, first**2 + second**2))
    return np.asarray(2 * shared / (energy + 0.05))


def _smoothed(shifts: Array, trust: Array) -> Array:
    sums = resize(cv2.merge([*(x * trust for x in cv2.split(shifts)), trust]), *[SMALL // 2] * 2)
    # Where nothing nearby is trusted, the wider neighbourhood decides.
    wide = blur(resize(sums, *[SMALL // 8] * 2), 2)
    sums = blur(sums, SMOOTHNESS / 2) + 0.05 * resize(wide, *[SMALL // 2] * 2)
    return resize(sums[..., :2] / (sums[..., 2:] + 1e-5), SMALL, SMALL)


def bend(source: RGB, drawn: RGB, compared: Bits) -> Bend | None:
    """Smooth optical flow from a drawing to a source that is already roughly in its frame. There
    is none if the scene was kept as it was, or is another.
    """
    before, after = (resize(grey(image), SMALL, SMALL) for image in (source, drawn))
    inside = resize(compared.view(np.uint8), SMALL, SMALL).view(bool)
    # Along an edge, or across a plain ground, any shift fits as well as another.
    corners = (cv2.cornerMinEigenVal(image, 9) > CORNER for image in (before, after))
    textured, kept = (share(each & inside) for each in corners)
    if textured <= share(inside) / 2 or kept < textured / 2:
        return None
    after = np.where(inside, after, before)
    straight, target = (detail(image.astype(np.float32)) for image in (before, after))
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow.setFinestScale(0)
    flow.setVariationalRefinementIterations(0)
    shifts = np.zeros((SMALL, SMALL, 2), np.float32)
    for _ in range(2):
        found = shifts + flow.calc(after, _displaced(before, shifts), np.empty(0)) / SMALL
        match = _local_agreement(detail(_displaced(before, found).astype(np.float32)), target)
        # A poor match says nothing, as under a mark.
        shifts = _smoothed(found, (match - REGISTERED).clip(0) ** 2 * inside)
    bent = detail(_displaced(before, shifts).astype(np.float32))
    # On a bare scene, flow drags a few edges onto a mark. Redrawing moves much of the scene.
    helped = _local_agreement(bent, target) > _local_agreement(straight, target) + HELPED
    weight = straight**2 * inside
    agreement = correlation(bent[inside], target[inside])
    if agreement < REGISTERED or weight[helped].sum() <= MINOR * weight.sum():
        return None
    return Bend(shifts, agreement)
