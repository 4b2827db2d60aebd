"""Painters of plans from above, and of an arrow or an outline that answers a choice."""

import numpy as np
from numpy.random import Generator

from provise.core.answers import Boolean, Choice, Direction, Points
from provise.core.errors import InputError
from provise.language.bearings import FRONT, RIGHT, UP, Bearings, bearings, picture_parts
from provise.language.claims import claim_in
from provise.language.comparatives import wants_largest
from provise.language.distances import compared_distances
from provise.language.forms import faces_the_camera, is_own_view
from provise.painters.arrows import arrow
from provise.painters.base import Canvas, painter
from provise.painters.marks import dots
from provise.painters.regions import OUTLINE
from provise.painters.sheets import option_index, sheet, trace
from provise.vision import drawing, relations
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

DOT = 0.016  # Its radius, as a share of the side.
GREY = "#909090"
CLEAR_LEAD = 1.8  # Of the wanted distance over the next: more than a stretch can undo.
ATTEMPTS = 2000
# From tail to tip, in lengths of the arrow.
_HALF_ARROW = np.array([(0, 0.035), (0.68, 0.035), (0.68, 0.15), (1, 0)])
_ARROW = np.vstack([_HALF_ARROW, _HALF_ARROW[-2::-1] * (1, -1)])


def _plan(canvas: Canvas) -> RGB:
    """A white sheet, with the outlines of some things."""
    image = np.full_like(sheet(canvas), 255)
    for centre in canvas.rng.uniform(0.15, 0.85, (4, 2)):
        corners = drawing.box(centre, canvas.rng.uniform(0.04, 0.12, 2))
        drawing.stroke(image, corners, GREY, 0.004, close=True)
    return image


def _frame(rng: Generator) -> Array:
    """The (x, y) ways on the sheet of a viewer's right and front, for a viewer turned at random."""
    cos, sin = np.cos(turn := rng.uniform(0, 2 * np.pi)), np.sin(turn)
    return np.array([(cos, sin), (sin, -cos)])


def _arrow(tail: Array, way: Array) -> Array:
    return np.asarray(tail + _ARROW @ np.array([way, (-way[1], way[0])]))


def _fitted(image: RGB, shapes: list[Array], left: float = 0, right: float = 1) -> list[Array]:
    """Shapes in 0–1, as large as fits between two edges with their angles kept."""
    points, size = np.vstack(shapes), size_of(image)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.76 * (size * (right - left, 1) / np.maximum(high - low, 1)).min()
    middle = np.array([(left + right) / 2, 0.5])
    return [middle + (shape - (low + high) / 2) * scale / size for shape in shapes]


def _dot(image: RGB, place: Array, colour: str) -> None:
    drawing.fill(image, drawing.circle(image, place, DOT), colour)


def _way(canvas: Canvas, answer: Choice | Boolean) -> tuple[Array, Bearings]:
    if isinstance(answer, Choice):
        offered = bearings(canvas.question.options)
        return np.array(list(offered.ways.values())[option_index(canvas, answer)]), offered
    relation = claim_in(canvas.question).relation
    behind = ("behind" in relation or "back" in relation) == answer.value
    return np.array([canvas.rng.uniform(-0.5, 0.5), -1 if behind else 1, 0]), Bearings({})


@painter(version=1)
def plan_of_places(
    canvas: Canvas, answer: Choice | Boolean, *, viewer: Colour, reference: Colour, subject: Colour
) -> RGB:
    """A plan with two dots that lie as the answer says, and a viewer who is one of them or looks
    at both. Where the options have up or down, their heights stand beside it.
    """
    image, rng, (way, offered) = _plan(canvas), canvas.rng, _way(canvas, answer)
    way = way / (np.hypot(*way[:UP]) or 1)  # So that the dot lies past the arrow's head.
    frame, split = _frame(rng), 0.6 if offered.uses(UP) else 1
    own = offered.system == "sides" and rng.random() < 0.5
    if (known := is_own_view(canvas.question)) is not None:
        own = known and offered.system == "sides"
    front = way[FRONT] if own or offered.system != "sides" else -way[FRONT]
    # A thing straight above another is drawn just behind it, so that neither hides the other.
    place = np.array([way[RIGHT], front] if way[:UP].any() else [0, -0.2]) @ frame
    tail = (0.12 if own else -1.9) * frame[FRONT]
    shapes = [np.zeros((1, 2)), place[None], _arrow(tail, 0.65 * frame[FRONT])]
    shapes.append(np.array([(-0.9, -0.9), (0.9, 0.9)]))  # Room for the heights.
    start, end, pointer, room = _fitted(image, shapes, right=split)
    drawing.fill(image, pointer, viewer)
    _dot(image, start[0], reference)
    _dot(image, end[0], subject)
    if offered.uses(UP):
        rise = way[UP] * np.ptp(room[:, 1]) / 1.8
        _dot(image, np.array([0.74, 0.5 + rise / 2]), reference)
        _dot(image, np.array([0.86, 0.5 - rise / 2]), subject)
    return image


@painter(version=1)
def plan_of_heading(canvas: Canvas, answer: Choice, *, viewer: Colour, heading: Colour) -> RGB:
    """A plan with an arrow for the front, and one that is turned from it as the choice says."""
    image, frame, (way, offered) = _plan(canvas), _frame(canvas.rng), _way(canvas, answer)
    if offered.system == "sides" and faces_the_camera(canvas.question):
        way[FRONT] *= -1
    arrows = [_arrow(-2.4 * frame[FRONT], frame[FRONT]), _arrow(np.zeros(2), way[:UP] @ frame)]
    for shape, colour in zip(_fitted(image, arrows), (viewer, heading), strict=True):
        drawing.fill(image, shape, colour)
    return image


@painter(version=1)
def arrow_for_choice(canvas: Canvas, answer: Choice, *, colour: Colour) -> RGB:
    """An arrow on the scene that points as the choice says."""
    way, offered = _way(canvas, answer)
    up = way[UP] + way[FRONT] * (-1 if offered.system == "sides" else 1)
    degrees = float(np.degrees(np.arctan2(up, way[RIGHT])))
    return arrow(canvas, Direction(degrees=degrees), colour=colour)


@painter(version=1)
def plan_of_things(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """A plan with a dot for each thing, on which the choice's distance is clearly the extreme."""
    image, asked = _plan(canvas), compared_distances(canvas.question)
    ones, others = np.transpose(list(asked.pairs.values()))
    chosen, count = option_index(canvas, answer), len(asked.things)
    places = canvas.rng.uniform(0.08, 0.92, (ATTEMPTS, count, 2)) * size_of(image) / side_of(image)
    gaps = np.linalg.norm(places[:, :, None] - places[:, None], axis=3)
    lengths = gaps[:, ones, others] ** (1 if asked.longest else -1)
    lead = lengths[:, chosen] / np.delete(lengths, chosen, axis=1).max(axis=1)
    lead *= (gaps + np.eye(count)).min(axis=(1, 2)) > 4 * DOT
    if lead.max() <= 1:
        raise InputError(f"no plan was found on which {answer.label} is the answer.")
    layout = places[np.minimum(lead, CLEAR_LEAD).argmax()] * side_of(image) / size_of(image)
    for place, colour in zip(layout, colours, strict=False):
        _dot(image, place, colour)
    return image


@painter(version=1)
def piece_in_space(canvas: Canvas, answer: Boolean, *, piece: Colour, space: Colour) -> RGB:
    """The outline of a space, and that of a piece that stays inside it or reaches out of it."""
    image, rng = sheet(canvas), canvas.rng
    centre, half = rng.uniform(0.42, 0.58, 2), rng.uniform(0.17, 0.22, 2)
    share = rng.permutation([0.55, 0.6 if answer.value else 1.6])
    trace(image, drawing.box(centre, half), space, OUTLINE, close=True)
    trace(image, drawing.box(centre, half * share), piece, OUTLINE, close=True)
    return image


@painter(version=1)
def boxes_in_layout(canvas: Canvas, answer: Choice, *, first: Colour, second: Colour) -> RGB:
    """Two boxes that lie as the choice says, and as no choice that comes before it would."""
    image, rng = sheet(canvas), canvas.rng
    offered = list(relations.worded(canvas.question).values())
    relation, size = offered[option_index(canvas, answer)], size_of(image)
    halves, way = np.full((2, 2), rng.uniform(0.1, 0.12)), relations.heading(relation)
    if "apart" in relation:
        sides = [way for side, way in relations.SIDES.items() if frozenset({side}) not in offered]
        if not sides:
            raise InputError("whatever is outside also lies to a side that is offered.")
        way = np.array(sides[0])
    if way.any():
        offset = 0.2 * (way / size) / np.abs(way / size).max()
    else:
        step = {"overlapping": 0.065, "covering": 0.02}.get(min(relation), 0)
        offset = step * rng.choice([-1, 1], 2)
        halves[int("inside" in relation)] += 0 if step else 0.15
    centre = rng.uniform(0.45, 0.55, 2)
    for sign, half, colour in zip((1, -1), halves, (first, second), strict=True):
        trace(image, drawing.box(centre + sign * offset, half), colour, OUTLINE, close=True)
    return image


@painter(version=1)
def dot_in_part(canvas: Canvas, answer: Choice, *, colour: Colour) -> RGB:
    """A dot in the part of the picture that the choice names."""
    way = np.array(picture_parts(canvas.question.options).ways.get(answer.label, (0, 0)))
    x, y = 0.5 + 0.35 * way + canvas.rng.uniform(-0.03, 0.03, 2)
    return dots(canvas, Points(points=((x, y),)), colour=colour)


@painter(version=1)
def plan_of_side(canvas: Canvas, answer: Choice, *, front: Colour, other: Colour) -> RGB:
    """A plan with an arrow for a thing's front, and a dot on the side that the choice names."""
    image, frame, (way, _) = _plan(canvas), _frame(canvas.rng), _way(canvas, answer)
    shapes = [_arrow(np.zeros(2), frame[FRONT]), (1.9 * way[:UP] @ frame)[None]]
    pointer, place = _fitted(image, shapes)
    drawing.fill(image, pointer, front)
    _dot(image, place[0], other)
    return image


@painter(version=1)
def dots_at_heights(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """A view from the side, in which the choice's dot is clearly the highest or the lowest."""
    image, count = np.full_like(sheet(canvas), 255), len(canvas.question.options)
    drawing.stroke(image, np.array([(0.03, 0.9), (0.97, 0.9)]), GREY, 0.004)
    rows = canvas.rng.uniform(0.4, 0.6, count)
    rows[option_index(canvas, answer)] = 0.2 if wants_largest(canvas.question) else 0.8
    for x, y, colour in zip(np.linspace(0.2, 0.8, count), rows, colours, strict=False):
        _dot(image, np.array([x, y]), colour)
    return image
