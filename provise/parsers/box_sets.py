"""Read marks as any number of boxes."""

from provise.core.answers import Box, Boxes
from provise.core.errors import NoAnswer
from provise.parsers.base import component
from provise.parsers.conventions import states
from provise.parsers.marks import Markers, Marks
from provise.vision.arrays import side_of, size_of
from provise.vision.rectangles import rectangles


@component(version=1)
def outlined_boxes(marks: Marks, zero: Markers) -> Boxes:
    """Every upright rectangle among the marks, also where they overlap or nest, from left to right.
    None at all needs a mark of its own, given as `zero`. Lines that make no boxes are no answer.
    """
    none = zero.marks.colour
    bits = marks.scene.bits_in_source(marks.bits, side_of(marks.bits))
    found = rectangles(bits) / size_of(bits)
    if len(found) and len(zero.circles):
        raise NoAnswer(f"{marks.colour} boxes conflict with the {none} mark for none")
    if not len(found) and not len(zero.circles):
        raise NoAnswer(f"no {marks.colour} box was drawn, nor the {none} mark for none")
    edges = sorted(found.reshape(-1, 4).clip(0, 1).tolist())
    return Boxes(boxes=tuple(Box(x1=x1, y1=y1, x2=x2, y2=y2) for x1, y1, x2, y2 in edges))


@states(outlined_boxes)
def _box_words(marks: str, zero: str) -> str:
    return (
        "Draw one upright rectangle around each thing that is asked for, as tightly as will hold "
        "all of it. Draw all four sides of each, also where rectangles overlap, as an unbroken "
        f"{marks} line about 0.5% of the image's width thick. One that lies inside another may "
        f"touch it on one side at most. If there is no such thing, draw only one {zero}."
    )
