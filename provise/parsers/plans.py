"""Read a plan from above: where a thing lies for a viewer, which way it points, what is nearest.

A plan is a new picture, so it is measured in its own pixels and never in the source's frame.
"""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from provise.core.answers import Boolean, Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.language.bearings import FRONT, UP, Bearings, bearings, described
from provise.language.choice_words import unlisted
from provise.language.claims import claim_in
from provise.language.distances import Distances, compared_distances
from provise.language.forms import faces_the_camera, is_own_view, meaning_of, named
from provise.language.names import with_article
from provise.parsers.alignment import Scene, align
from provise.parsers.base import Picture, component
from provise.parsers.conventions import colour_words, states
from provise.parsers.lines import Line
from provise.parsers.marks import Markers, Marks, find_markers, find_marks, spotlight
from provise.vision.arrays import Array, Bits, side_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

SIDE = 576  # Arrow heads need more pixels than dots do.
TIE = 4.0  # Degrees. Directions that fit a drawing this nearly alike are not told apart.
SAME_PLACE = 0.01  # Of the plan's side: less than a dot's radius.
EQUAL_DISTANCES = 0.02  # Of the longer: a dot's centre is placed no more finely.
# A dot is the viewer if it lies beside the arrow's tail or shaft: in lengths of the arrow, at most
# this far towards its tip, and this far from its tail. What a viewer looks at lies past the tip.
BEFORE_TIP, NEAR_TAIL = 0.7, 0.8

_SHEET = (
    "Draw a new picture: a flat plan of the scene from straight above, on white, with its main "
    "things as thin grey outlines."
)


@dataclass(frozen=True)
class Sheet:
    """A new picture. It is laid on the source only so that a copy shows no new marks."""

    scene: Scene

    def __str__(self) -> str:
        return "a new picture"


@dataclass(frozen=True)
class Offset:
    """To the right, to the front and up, in the sense that the question gives those words."""

    way: Array

    def __str__(self) -> str:
        return f"drawn towards {described(self.way.tolist())}"


@dataclass(frozen=True)
class Dots:
    """The (x, y) pixel of each thing on a plan."""

    scene: Scene
    bits: Bits
    pixels: Array

    def view(self) -> RGB:
        return spotlight(self.scene.drawn, self.bits)

    def __str__(self) -> str:
        return f"{len(self.pixels)} things placed"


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
        raise InputError("it needs a claim that one thing is in front of another, or behind it")
    behind = "behind" in claim.relation or "back" in claim.relation
    return Bearings({"claim": (0, -1 if behind else 1, 0)}, own=is_own_view(question))


@component(version=1)
def plan_sheet(source: Picture, drawn: Picture, question: Question) -> Sheet:
    """The drawing as a plan, which need not resemble the source. A blank one is no answer."""
    alone = question.model_copy(update={"images": question.images[:1]})
    scene = align(source, drawn, alone, shows="anything", side=SIDE)
    if scene.registered:
        return Sheet(scene)
    # A plan's white margins pass for bars, which would cut off its outermost mark.
    return Sheet(replace(scene, pair=replace(scene.pair, inside=np.ones_like(scene.pair.inside))))


@component(version=1)
def plan_marks(sheet: Sheet, *, colour: Colour) -> Marks:
    """What was painted on a plan in a vivid colour, as `find_marks` finds it."""
    return find_marks(sheet.scene, colour=colour)


@states(plan_sheet)
def _no_words() -> str:
    return ""


@states(plan_marks)
def _colour_words(colour: str) -> str:
    return colour_words(colour)


def _centres(markers: Markers, count: int) -> Array:
    """From left to right."""
    if len(markers.circles) != count:
        raise NoAnswer(f"{markers.marks.colour} dots: {len(markers.circles)} drawn, {count} asked")
    return np.asarray(markers.circles[markers.circles[:, 0].argsort(), :2])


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
    starts, ends = _centres(reference, views), _centres(subject, views)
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
def _offset_words(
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
        f"{_SHEET} Mark on it, each where it really is:\n"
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
def _heading_words(question: Question, viewer: str, heading: str) -> str:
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
        f"{_SHEET} Draw two arrows on it that do not touch:\n"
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
def _arrow_words(question: Question, line: str, bearings: Bearings) -> str:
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


@component(version=1)
def side_offset(front: Line, other: Markers) -> Offset:
    """Where a dot lies for a thing that is drawn as an arrow from its centre, by its own sides."""
    way = _seen_along(front, _centres(other, 1)[0] - front.pixels[0])
    if np.hypot(*way) < SAME_PLACE * side_of(front.marks.bits):
        raise NoAnswer("the dot is where the arrow starts")
    return Offset(np.r_[way, 0])


@states(side_offset)
def _side_words(question: Question, front: str, other: str) -> str:
    thing = named(question, "subject", "the thing whose side is asked for")
    return (
        f"{_SHEET} Mark on it, each where it really is:\n"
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
def bearing_choice(offset: Offset, bearings: Bearings) -> Choice:
    """The option nearest in angle to what was drawn. Two that are equally near are no answer, and
    a drawing at a right angle or more to every option is a wrong one.
    """
    angles = _angles(offset, bearings)
    best, second = sorted(angles, key=angles.__getitem__)[:2]
    if angles[best] > 90 - TIE / 2:
        return unlisted(described(offset.way.tolist()), None)
    if angles[second] - angles[best] < TIE:
        raise NoAnswer(f"the drawing fits both {best} and {second}")
    return Choice(label=best)


@component(version=1)
def bearing_holds(offset: Offset, bearings: Bearings) -> Boolean:
    """Whether what was drawn lies clearly to the claimed side. Level with it is false."""
    return Boolean(value=max(_angles(offset, bearings).values()) < 90 - TIE)


@states(bearing_choice, bearing_holds)
def _same_words(offset: str) -> str:
    return offset


@component(version=1)
def option_distances(question: Question, *, most_things: int = 6) -> Distances:
    """The distances that are compared: from the camera or a named thing to each option, or between
    the two things of each option. A question that wants neither the nearest nor the farthest is
    unfit, as is one with over `most_things` things.
    """
    if len((found := compared_distances(question)).things) > most_things:
        raise InputError(f"it can place at most {most_things} things, not {len(found.things)}")
    return found


@component(version=1)
def place_things(sheet: Sheet, distances: Distances, *, colours: list[Colour]) -> Dots:
    """One dot for each of the things, in the colours' order."""
    return dots_in(sheet, colours, len(distances.things))


def dots_in(sheet: Sheet, colours: list[str], count: int) -> Dots:
    if len(colours) < count:
        raise InputError(f"give a colour for each of the {count} things")
    marks = [plan_marks(sheet, colour=colour) for colour in colours[:count]]
    pixels = np.vstack([_centres(find_markers(each), 1) for each in marks])
    return Dots(sheet.scene, np.any([each.bits for each in marks], axis=0), pixels)


@states(place_things)
def _things_words(distances: Distances, colours: list[str]) -> str:
    pairs = zip(map(colour_words, colours), distances.things, strict=False)
    return (
        f"{_SHEET} Keep all real distances to one scale. Put one small, solid dot on each of these "
        "where it really is, none touching another:"
    ) + "".join(f"\n- {colour}: {thing}" for colour, thing in pairs)


@component(version=1)
def extreme_distance(dots: Dots, distances: Distances) -> Choice:
    """The option whose two dots are nearest, or farthest apart. A tie is no answer."""
    lengths = {
        label: float(np.hypot(*(dots.pixels[one] - dots.pixels[other])))
        for label, (one, other) in distances.pairs.items()
    }
    best, second = sorted(lengths, key=lengths.__getitem__, reverse=distances.longest)[:2]
    if abs(lengths[best] - lengths[second]) < EQUAL_DISTANCES * max(lengths[best], lengths[second]):
        raise NoAnswer(f"{best} and {second} are drawn equally far")
    return Choice(label=best)


@states(extreme_distance)
def _distance_words(dots: str) -> str:
    return dots
