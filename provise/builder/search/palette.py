"""Mark colours that a task's own images seldom hold."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import cv2
import numpy as np

from provise.builder.briefs import varied
from provise.core.samples import Question
from provise.vision.colour import colour_name
from provise.vision.images import load, shrink

# The six colours that generators name and draw most surely, in order of hue.
COLOURS = ("#FF0000", "#FFFF00", "#00FF00", "#00FFFF", "#0000FF", "#FF00FF")
COMMON = 0.01  # Of the pixels. From here on, scenery of a colour is as large as a mark.
_IMAGES, _SIDE = 24, 128
_STEEPNESS = 3  # A pixel at half of full chroma counts for an eighth of a pure one.


def colour_shares(questions: Sequence[Question]) -> dict[str, float]:
    """For each colour, the share of pixels nearest to it in hue, weighted by how vivid."""
    shares = []
    for source in (image for q in varied(questions, _IMAGES) for image in q.images[:1]):
        image = shrink(load(source.path), _SIDE)
        hue = cv2.cvtColor(image, cv2.COLOR_RGB2HSV)[..., 0].astype(int) * 2
        vividness = (np.ptp(image, axis=2) / 255) ** _STEEPNESS
        shares.append(np.bincount((hue.ravel() + 30) // 60 % 6, vividness.ravel(), 6) / hue.size)
    means = (fmean([row[n] for row in shares] or [0]) for n in range(len(COLOURS)))
    return {colour: round(mean, 4) for colour, mean in zip(COLOURS, means, strict=True)}


def rare_marks(
    marks: Mapping[str, str], shares: Mapping[str, float], common: float
) -> dict[str, str]:
    """Swap each common colour for the rarest that no other mark has."""
    share_of = {colour_name(colour): share for colour, share in shares.items()}
    chosen = dict(marks)
    for name, colour in marks.items():
        taken = set(map(colour_name, chosen.values()))
        free = [other for other in shares if colour_name(other) not in taken]
        rarest = min(reversed(free), key=shares.__getitem__, default=None)
        if rarest and share_of.get(colour_name(colour), 0) >= max(common, 2 * shares[rarest]):
            chosen[name] = rarest
    return chosen
