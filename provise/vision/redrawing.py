"""What generators add of their own accord: scenery, light and labels. Each gives a new image."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from provise.vision import drawing
from provise.vision.amounts import JITTER
from provise.vision.arrays import Array, Bits, blur, depth_inside, grown, side_of
from provise.vision.colour import to_rgb
from provise.vision.damage import as_bytes, drifted, off_shade
from provise.vision.images import RGB
from provise.vision.shapes import blobs

THINGS = 2  # For each colour.
THING_RADII = 0.03, 0.09  # As shares of the image's side.
SHADOW = 0.3  # The light on a thing's dark side.
RELIGHTING = 0.6, 1.25  # The gain in light, from one part of the picture to another.
LETTER_HEIGHT = 0.024  # Of the side.
MOST_LABELS = 6
_WORDS = ("target", "object", "item", "here", "answer")


def _waves(like: Array, rng: Generator, knots: int) -> Array:
    """A smooth random field, from about −1 to 1."""
    field = rng.uniform(-1, 1, (knots, knots)).astype(np.float32)
    return cv2.resize(field, like.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def with_scenery(image: RGB, rng: Generator, colours: Sequence[str]) -> RGB:
    """New things in about these colours. Like real ones they are lumpy, textured and lit.

    One more is grey, since what is new in a mark's colour counts as a mark if nothing else is new.
    """
    image = image.copy()
    for colour in [*[*colours] * THINGS, "#F0F0F0"]:
        turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        lumps = sum(rng.uniform(0, 0.3) * np.sin(n * turn + rng.uniform(0, 7)) for n in (2, 3, 4))
        radii = rng.uniform(*THING_RADII) * (1 + np.asarray(lumps)).clip(0.3)
        outline = drawing.around(image, rng.uniform(0.15, 0.85, 2), radii)
        for thing in blobs(drawing.region(outline, image))[:1]:
            depth = depth_inside(thing.bits)
            light = np.sqrt(depth / depth.max()) + 0.3 * _waves(depth, rng, 4)
            light = (SHADOW + (1 - SHADOW) * light) * (0.85 + 0.15 * _waves(depth, rng, 14))
            lit = light[..., None] * to_rgb(off_shade(colour, rng)) + 25 * light[..., None] ** 4
            image[thing.window()][thing.bits] = as_bytes(lit)[thing.bits]
    return image


def repainted(image: RGB, rng: Generator) -> RGB:
    """The same scene in another light and tone, with other fine detail."""
    pixels = drifted(image, rng).astype(np.float32)
    scale = JITTER * side_of(image)
    coarse = blur(pixels, scale)
    contrast = blur(np.abs(pixels - coarse).mean(axis=2), 2 * scale)
    noise = blur(rng.standard_normal(image.shape[:2], np.float32), scale / 2)
    detail = 0.4 * (pixels - coarse) + (contrast * noise / noise.std())[..., None]
    light = np.interp(_waves(image, rng, 3), (-1, 1), RELIGHTING).astype(np.float32)
    return as_bytes((coarse + detail) * light[..., None])


def with_labels(image: RGB, rng: Generator, marks: Bits, colour: str) -> RGB:
    """A word beside each mark that has room: in white, in its colour, or on a tag of its colour."""
    image, taken = image.copy(), grown(marks, 0.008 * side_of(image))
    style, word = rng.choice(("white", "coloured", "tag")), rng.choice(_WORDS)
    ink = to_rgb(colour if style == "coloured" else "#FFFFFF")
    height = round(LETTER_HEIGHT * side_of(image))
    weight, font = max(1, round(height / 9)), cv2.FONT_HERSHEY_SIMPLEX
    scale = cv2.getFontScaleFromHeight(font, height, weight)
    for number, mark in enumerate(blobs(marks, height**2 / 2)[:MOST_LABELS]):
        text = f"{word} {chr(65 + number)}"
        width = cv2.getTextSize(text, font, scale, weight)[0][0] + height
        rows, columns = mark.window(height)
        beside = columns.stop, (rows.start + rows.stop) // 2 - height
        middle = (columns.start + columns.stop - width) // 2
        for x, y in (beside, (middle, rows.stop), (middle, rows.start - 2 * height)):
            window = np.s_[y : y + 2 * height, x : x + width]
            if min(x, y) >= 0 and np.count_nonzero(~taken[window]) == 2 * height * width:
                if style == "tag":
                    image[window] = to_rgb(colour)
                start = x + height // 2, y + round(1.4 * height)
                cv2.putText(image, text, start, font, scale, ink, weight, cv2.LINE_AA)
                taken[max(0, y - 3) : y + 2 * height + 3, max(0, x - 3) : x + width + 3] = True
                break
    return image
