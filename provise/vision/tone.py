"""Tell changes of the whole picture's colour from things drawn on it."""

import cv2
import numpy as np

from provise.vision.amounts import TRACE
from provise.vision.arrays import Bits, lab, share, shrunk, with_area
from provise.vision.colour import EDGE
from provise.vision.images import RGB

THUMBNAIL = 40  # Enough pixels to fit 21 numbers, and too coarse for small shifts to matter.
OUTLIER_SCALES = (0.2, 0.1, 0.05, 0.03)  # Each round trusts only pixels that fit better.
STIFFNESS = 2e-4  # Colours that the source lacks stay as they are.
STRONGEST_CAST = 40.0  # The chroma that sepia or a wrong white balance gives a grey picture.


def match_tone(source: RGB, drawn: RGB, compared: Bits) -> RGB:
    """Give an aligned source the drawing's overall gamma, cast and saturation, but no mark."""
    thumbnails = [with_area(image, THUMBNAIL) for image in (source, drawn)]
    cells = cv2.resize(compared.view(np.uint8), thumbnails[0].shape[1::-1])
    inside = shrunk(cells.view(bool), 1).ravel()
    if np.count_nonzero(inside) < THUMBNAIL:
        return source
    # A row for each channel, since NumPy is slow along short rows.
    before, after = (x.reshape(-1, 3).T.compress(inside, 1) / np.float32(255) for x in thumbnails)
    terms, change = np.vstack([before, np.ones_like(before[0]), before**2]), after - before
    # Paint over most of the picture is no change of tone, if the rest is as it was. Black says
    # nothing, as a cast leaves it.
    if share((np.abs(change).max(axis=0) < 3 / 255) & (before.max(axis=0) > EDGE / 255)) > TRACE:
        return source
    error, stiffness = change - np.median(change, axis=1)[:, None], STIFFNESS * before.shape[1]
    for scale in OUTLIER_SCALES:
        weighted = terms / (1 + (error**2).sum(axis=0) / scale**2) ** 2
        fit = np.linalg.solve(weighted @ terms.T + stiffness * np.eye(7), weighted @ change.T)
        error = change - fit.T.astype("f4") @ terms
    # In bytes, which are several times as quick: x² is x less the arch x(1 − x), which is small.
    arch = cv2.multiply(source, cv2.bitwise_not(source), scale=4 / 255)
    line = cv2.transform(source, np.c_[(fit[:3] + fit[4:]).T + np.eye(3), 255 * fit[3]])
    curve = cv2.transform(arch, np.c_[-fit[4:].T / 4, np.full(3, 128)])
    return np.asarray(cv2.addWeighted(line, 1, curve, 1, -128))


def colourfulness(rgb: RGB) -> tuple[float, float]:
    """The chroma that a tenth of the pixels exceed: as it is, and less any overall cast."""
    small = lab(with_area(rgb, 2 * THUMBNAIL))
    pixels = small.reshape(-1, 3).astype(np.float32)
    # A cast is a colour that depends on lightness alone. It bends where a channel is clipped.
    tint, terms = pixels[:, 1:] - 128, np.vander(pixels[:, 0] / 255, 5)
    uncast = tint - terms @ np.linalg.lstsq(terms, tint)[0]
    raw, left = (float(np.percentile(np.hypot(*part.T), 90)) for part in (tint, uncast))
    return raw, left


def keeps_colour(source: RGB, drawn: RGB) -> bool:
    """Does most of a drawing have its source's colour? A scene of one hue looks like a cast."""
    before, after = (lab(with_area(x, THUMBNAIL))[..., 1:] - 128.0 for x in (source, drawn))
    change, own = (np.linalg.norm(x, axis=2) for x in (after - before, before))
    return bool((change < own / 4).mean() > 1 / 2)
