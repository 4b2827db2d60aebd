"""The painter of a written number."""

import numpy as np

from provise.core.answers import Quantity
from provise.painters.arrows import TEXT_SIZE, WIDTH
from provise.painters.base import Canvas, painter
from provise.painters.sheets import sheet, trace
from provise.vision import drawing
from provise.vision.arrays import side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.writing import lettering

ROOM = 0.8  # The share of the image's width and height in which the label lies.


@painter(version=1)
def number_label(canvas: Canvas, answer: Quantity, *, colour: Colour) -> RGB:
    """The value and its unit, in black on a white label with a frame."""
    image = sheet(canvas)
    text = f"{np.format_float_positional(answer.value, 12, trim='-')} {answer.unit or ''}".strip()
    size, room = 1.3 * TEXT_SIZE * side_of(image), ROOM * size_of(image)
    size *= min(1, *room / (size_of(lettering(text, size)) + 1.4 * size))
    label = 255 - np.pad(lettering(text, size), round(0.6 * size))
    slack = (room - size_of(label)).clip(0) / 2
    corner = (size_of(image) - size_of(label)) / 2 + canvas.rng.uniform(-slack, slack)
    left, top = corner.astype(int)
    image[top : top + label.shape[0], left : left + label.shape[1]] = label[..., None]
    half = size_of(label) / size_of(image) / 2
    trace(image, drawing.box(corner / size_of(image) + half, half), colour, WIDTH, close=True)
    return image
