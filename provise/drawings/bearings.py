"""Bearings: where a thing lies for a viewer, or which way it points, on a plan or the scene."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.random import Generator
from pydantic import Field

from provise.core.answers import Boolean, Choice, Direction
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.arrows import arrow
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states, wordless
from provise.drawings.lines import Line
from provise.drawings.marks import Markers
from provise.drawings.painting import option_index
from provise.drawings.plans import PLAN_WORDS, SAME_PLACE, blank_plan, centres, plan_dot
from provise.drawings.ranking import clear_winner
from provise.language.bearings import Bearings, bearings
from provise.language.choice_words import unlisted
from provise.language.claims import claim_in
from provise.language.directions import FRONT, RIGHT, UP, described
from provise.language.forms import faces_the_camera, is_own_view, meaning_of, named
from provise.language.names import with_article
from provise.vision import drawing
from provise.vision.arrays import Array, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

EQUAL_ANGLES = 4.0  # Degrees. Directions that fit a drawing this nearly alike are not told apart.
# A dot is the viewer if it lies beside the arrow's tail or shaft: in lengths of the arrow, at most
# this far towards its tip, and this far from its tail. What a viewer looks at lies past the tip.
BEFORE_TIP, NEAR_TAIL = 0.7, 0.8
# From tail to tip, in lengths of the arrow.
_HALF_ARROW = np.array([(0, 0.035), (0.68, 0.035), (0.68, 0.15), (1, 0)])
_PLAN_ARROW = np.vstack([_HALF_ARROW, _HALF_ARROW[-2::-1] * (1, -1)])


@dataclass(frozen=True)
class Offset:
    """To the right, to the front and up, in the sense that the question gives those words."""

    way: Array

    def __str__(self) -> str:
        return f"drawn towards {described(self.way.tolist())}"


@component(version=1)
def option_bearings(question: Question, *, axes: Annotated[int, Field(ge=2, le=3)] = 3) -> Bearings:
    """The direction that each option names: sides such as `back-left` or `above`, points of the
    compass, or hours of the clock. Any other option is unfit, as are more than `axes` axes.
    """
    found = bearings(question.options)
    if axes < 3 and found.uses(FRONT) and found.uses(UP):
        raise InputError("one arrow cannot show both front or back, and up or down")
    return replace(found, own=is_own_view(question))


@component(version=1)
def level_bearings(question: Question) -> Bearings:
    """As `option_bearings`, for directions that are neither up nor down."""
    if (found := bearings(question.options)).uses(UP):
        raise InputError("an arrow on a plan cannot point up or down")
    if faces_the_camera(question) and found.system == "sides":
        # The front is then against the camera's arrow, though left and right are still its own.
        return replace(found, ways={label: (x, -y, z) for label, (x, y, z) in found.ways.items()})
    return found


@component(version=1)
def claimed_bearing(question: Question) -> Bearings:
    """The direction in a yes-or-no claim that one thing is in front of another, or behind it."""
    if (claim := claim_in(question)).sort != "depth":
        raise InputError("it needs a statement that one thing is in front of another, or behind it")
    behind = "behind" in claim.relation or "back" in claim.relation
    return Bearings({"claim": (0, -1 if behind else 1, 0)}, own=is_own_view(question))


def _seen_along(arrow: Line, shift: Array) -> Array:
    """A shift on the plan, as its parts to the right of an arrow and along it."""
    x, y = (ahead := arrow.pixels[-1] - arrow.pixels[0]) / np.hypot(*ahead)
    return np.array([shift @ (-y, x), shift @ (x, y)])


def _is_viewer(place: Array, viewer: Line) -> bool:
    length = np.hypot(*(viewer.pixels[-1] - viewer.pixels[0]))
    aside, along = _seen_along(viewer, place - viewer.pixels[0]) / length
    return bool(along < BEFORE_TIP and np.hypot(aside, along) < NEAR_TAIL)


@component(version=1)
def plan_offset(viewer: Line, reference: Markers, subject: Markers, bearings: Bearings) -> Offset:
    """Where the subject's dot lies from the reference's, for a viewer drawn as an arrow. If the
    arrow starts at the reference, front is ahead of it; otherwise front is nearer to the viewer.
    Where the options have up or down, a second pair of dots to the right gives the heights.
    """
    views = 2 if bearings.uses(UP) else 1
    starts, ends = centres(reference, views), centres(subject, views)
    if views == 2 and max(starts[0, 0], ends[0, 0]) >= min(starts[1, 0], ends[1, 0]):
        raise NoAnswer("the plan and the view from the side are not side by side")
    right, ahead = _seen_along(viewer, ends[0] - starts[0])
    own = _is_viewer(starts[0], viewer) if bearings.own is None else bearings.own
    faces_us = bearings.system == "sides" and not own
    way = np.array([right, -ahead if faces_us else ahead, (starts - ends)[1:, 1].sum()])
    if np.linalg.norm(way) < SAME_PLACE * side_of(viewer.marks.bits):
        raise NoAnswer("the two dots are in the same place")
    return Offset(way)


@states(plan_offset)
def _plan_offset_words(
    question: Question, viewer: str, reference: str, subject: str, bearings: Bearings
) -> str:
    asked = named(question, "subject", "the thing whose position is asked for")
    looker = named(question, "viewer", "the camera")
    target = named(question, "facing", "")
    way = f"straight towards {target}" if target else f"the way that {looker} faces"
    origin = named(
        question,
        "reference",
        looker if bearings.own else "the thing or person that its position is measured from",
    )
    pointing = {
        "sides": "for the viewer whose point of view the question takes, which is the camera if it "
        "names none. It starts where the viewer stands, and points the way that they face. If the "
        "position is measured from the viewer, it starts at their dot; if not, keep it well short "
        "of both dots",
        "compass": "that points north, clear of the dots",
        "clock": "that points to 12 o'clock, the way that the viewer faces",
    }[bearings.system]
    if bearings.own is not None and bearings.system == "sides":
        start = "beside that dot" if bearings.own else f"where {looker} is, clear of both dots"
        pointing = f"that starts {start}, and points {way}"
    heights = (
        " Keep this plan to the left half of the picture. In the right half draw the same scene "
        "from the side, to the same scale, with the same two dots side by side at their heights, "
        "and no arrow."
    )
    return (
        f"{PLAN_WORDS} Mark on it, each where it really is:\n"
        f"- one {subject} on {asked}\n"
        f"- one {reference} on {origin}\n"
        f"- one {viewer} {pointing}\n"
        "If one dot would hide the other, let them just touch."
        f"{heights if bearings.uses(UP) else ''}"
    )


@component(version=1)
def plan_heading(viewer: Line, heading: Line) -> Offset:
    """The way that one arrow on a plan points, where another shows the front."""
    return Offset(np.r_[_seen_along(viewer, heading.pixels[-1] - heading.pixels[0]), 0])


@states(plan_heading)
def _plan_heading_words(question: Question, viewer: str, heading: str) -> str:
    front = {
        "sides": "the way that the question counts as the front: the way that the camera looks, if "
        "it takes the camera's point of view, or else the way that the body of the person or thing "
        "whose view it takes is turned, before any move",
        "compass": "north",
        "clock": "to 12 o'clock, the way that the viewer faces",
    }[system := bearings(question.options).system]
    mover, asked = (
        "the person or thing in question",
        "that is asked for: the way that it looks, faces or moves",
    )
    if (meaning := meaning_of(question)) and meaning.subject:
        mover, asked = with_article(meaning.subject), "that it faces or moves"
        if meaning.viewer == meaning.subject:
            asked = "that its head and eyes are turned"
        if system == "sides" and meaning.viewer:
            front = f"the way that the body of {with_article(meaning.viewer)} is turned"
        elif system == "sides":
            front = "the way that the camera looks"
    return (
        f"{PLAN_WORDS} Draw two arrows on it that do not touch:\n"
        f"- one {viewer} that points {front}\n"
        f"- one {heading} from {mover}, that points the way {asked}"
    )


@component(version=1)
def arrow_offset(line: Line, bearings: Bearings) -> Offset:
    """The way that an arrow on the scene points. Down the picture is down, if the options have up
    or down; or else south; or else front, towards the camera.
    """
    scene = line.marks.scene
    tail, tip = scene.in_source(line.pixels[[0, -1]]) * scene.source_size
    right, down = tip - tail
    if bearings.uses(UP):
        return Offset(np.array([right, 0, -down]))
    return Offset(np.array([right, down if bearings.system == "sides" else -down, 0]))


@states(arrow_offset)
def _arrow_offset_words(question: Question, line: str, bearings: Bearings) -> str:
    depth = {
        "sides": " Towards the camera is straight down, and away from it is straight up.",
        "compass": " North is straight up.",
        "clock": " 12 o'clock is straight up.",
    }[bearings.system]
    return (
        f"Draw exactly one {line} about a third of the image's height long, on "
        f"{named(question, 'subject', 'the thing in question')}. Point it the way that the thing "
        "faces, points or moves, as that runs across "
        f"the picture.{'' if bearings.uses(UP) else depth}"
    )


@component(version=2)
def side_offset(front: Line, other: Markers) -> Offset:
    """Where a dot lies for a thing that is drawn as an arrow from its centre, by its own sides."""
    way = _seen_along(front, centres(other, 1)[0] - front.pixels[0])
    if np.hypot(*way) < SAME_PLACE * side_of(front.marks.bits):
        raise NoAnswer("the dot is where the arrow starts")
    return Offset(np.r_[way, 0])


@states(side_offset)
def _side_offset_words(question: Question, front: str, other: str) -> str:
    thing = named(question, "subject", "the thing whose side is asked for")
    return (
        f"{PLAN_WORDS} Mark on it, each where it really is:\n"
        f"- one short {front} that starts at the centre of {thing}, and points the way that its "
        "own front faces\n"
        f"- one {other} on {named(question, 'reference', 'what that side is turned to')}, clear of "
        "the arrow"
    )


def _angles(offset: Offset, bearings: Bearings) -> dict[str, float]:
    way = offset.way / np.linalg.norm(offset.way)
    return {
        label: float(np.degrees(np.arccos(np.clip(way @ offered, -1, 1))))
        for label, offered in bearings.ways.items()
    }


@component(version=1)
@wordless
def bearing_choice(offset: Offset, bearings: Bearings) -> Choice:
    """The option nearest in angle to what was drawn. Two that are equally near are no answer, and
    a drawing at a right angle or more to every option is a wrong one.
    """
    angles = _angles(offset, bearings)
    if min(angles.values()) > 90 - EQUAL_ANGLES / 2:
        return unlisted(described(offset.way.tolist()), None)
    return clear_winner(angles, "the drawing fits both {}", by=EQUAL_ANGLES, least=True)


@component(version=1)
@wordless
def bearing_holds(offset: Offset, bearings: Bearings) -> Boolean:
    """Whether what was drawn lies clearly to the claimed side. Level with it is false."""
    return Boolean(value=max(_angles(offset, bearings).values()) < 90 - EQUAL_ANGLES)


def _frame(rng: Generator) -> Array:
    """The (x, y) ways on the sheet of a viewer's right and front, for a viewer turned at random."""
    cos, sin = np.cos(turn := rng.uniform(0, 2 * np.pi)), np.sin(turn)
    return np.array([(cos, sin), (sin, -cos)])


def _arrow(tail: Array, way: Array) -> Array:
    return np.asarray(tail + _PLAN_ARROW @ np.array([way, (-way[1], way[0])]))


def _fitted(image: RGB, shapes: list[Array], left: float = 0, right: float = 1) -> list[Array]:
    """Shapes in 0–1, as large as fits between two edges with their angles kept."""
    points, size = np.vstack(shapes), size_of(image)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.76 * (size * (right - left, 1) / np.maximum(high - low, 1)).min()
    middle = np.array([(left + right) / 2, 0.5])
    return [middle + (shape - (low + high) / 2) * scale / size for shape in shapes]


def _way(canvas: Canvas, answer: Choice | Boolean) -> tuple[Array, Bearings]:
    """The answer's direction, turned to the geometry's `bearing` if there is one."""
    if isinstance(answer, Choice):
        offered = bearings(canvas.question.options)
        way = np.array(list(offered.ways.values())[option_index(canvas, answer)], float)
    else:
        relation = claim_in(canvas.question).relation
        behind = ("behind" in relation or "back" in relation) == answer.value
        way, offered = (
            np.array([canvas.rng.uniform(-0.5, 0.5), -1 if behind else 1, 0]),
            Bearings({}),
        )
    if "bearing" in canvas.geometry:
        turn = np.radians(canvas.geometry["bearing"])
        way[:UP] = np.hypot(*way[:UP]) * np.array([np.sin(turn), np.cos(turn)])
    return way, offered


@painter(version=1)
def plan_of_places(
    canvas: Canvas, answer: Choice | Boolean, *, viewer: Colour, reference: Colour, subject: Colour
) -> RGB:
    """A plan with two dots that lie as the answer says, and a viewer who is one of them or looks
    at both. Where the options have up or down, their heights stand beside it.
    """
    image, rng, (way, offered) = blank_plan(canvas), canvas.rng, _way(canvas, answer)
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
    plan_dot(image, start[0], reference)
    plan_dot(image, end[0], subject)
    if offered.uses(UP):
        rise = way[UP] * np.ptp(room[:, 1]) / 1.8
        plan_dot(image, np.array([0.74, 0.5 + rise / 2]), reference)
        plan_dot(image, np.array([0.86, 0.5 - rise / 2]), subject)
    return image


@painter(version=1)
def plan_of_heading(canvas: Canvas, answer: Choice, *, viewer: Colour, heading: Colour) -> RGB:
    """A plan with an arrow for the front, and one that is turned from it as the choice says."""
    image, frame, (way, offered) = blank_plan(canvas), _frame(canvas.rng), _way(canvas, answer)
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
def plan_of_side(canvas: Canvas, answer: Choice, *, front: Colour, other: Colour) -> RGB:
    """A plan with an arrow for a thing's front, and a dot on the side that the choice names."""
    image, frame, (way, _) = blank_plan(canvas), _frame(canvas.rng), _way(canvas, answer)
    shapes = [_arrow(np.zeros(2), frame[FRONT]), (1.9 * way[:UP] @ frame)[None]]
    pointer, place = _fitted(image, shapes)
    drawing.fill(image, pointer, front)
    plan_dot(image, place[0], other)
    return image
