"""Compare a depth map at two points."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from provise.core.answers import Choice
from provise.core.errors import NoAnswer
from provise.drawings.base import Picture, component
from provise.drawings.questions import Options, Places
from provise.paper.components.pictures import file_grey
from provise.vision.arrays import size_of


@component(version=1)
def paper_brighter_point(
    image: Picture,
    points: Places,
    options: Options,
    *,
    kernel_size: PositiveInt = 5,
    minimum_depth_delta: NonNegativeFloat = 0,
) -> Choice:
    """The option whose point has the higher mean grey in a small square, whatever the picture
    shows. A difference within `minimum_depth_delta` is no answer.
    """
    grey, reach, size = file_grey(image.rgb), kernel_size // 2, size_of(image.rgb)
    first, second = (
        grey[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1].mean()
        for x, y in np.minimum(points.points * size, size - 1).astype(int)
    )
    if abs(first - second) <= minimum_depth_delta:
        raise NoAnswer("the two points are equally bright")
    return Choice(label=options.options[int(second > first)].label)
