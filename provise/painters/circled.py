"""The painter of a depth map for points that are circled on the source."""

from dataclasses import replace

from provise.core.answers import Choice
from provise.painters.base import Canvas, painter
from provise.painters.pictures import nearness_map
from provise.vision.circled import circled_points, option_letters
from provise.vision.colour import Colour
from provise.vision.images import RGB


@painter(version=1)
def circled_nearness_map(canvas: Canvas, answer: Choice, *, colour: Colour = "#FF0000") -> RGB:
    """As `nearness_map`, for the source's own rings, lettered A and B."""
    points = circled_points(canvas.source, colour, option_letters(canvas.question))
    question = canvas.question.model_copy(update={"hints": {"coordinates": points.tolist()}})
    return nearness_map(replace(canvas, question=question), answer)
