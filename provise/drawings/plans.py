"""Plans: a new picture of the scene from above, on which things are dots.

A plan is measured in its own pixels, and never in the source's frame.
"""

from dataclasses import dataclass, replace

import numpy as np

from provise.core.answers import Choice
from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Question
from provise.drawings.alignment import Scene, align
from provise.drawings.base import Canvas, Picture, component, painter
from provise.drawings.conventions import colour_words, states, wordless
from provise.drawings.marks import Markers, find_markers, find_marks, spotlight
from provise.drawings.painting import option_index, sheet
from provise.drawings.questions import Extreme, Options
from provise.drawings.ranking import clear_winner
from provise.language.choice_words import own_words
from provise.language.comparatives import wants_largest
from provise.language.distances import Distances, compared_distances
from provise.language.names import looked_up, with_article
from provise.vision import drawing
from provise.vision.arrays import Array, Bits, side_of, size_of
from provise.vision.colour import Colour
from provise.vision.images import RGB

PLAN_SIDE = 576  # Arrow heads need more pixels than dots do.
SAME_PLACE = 0.01  # Of the plan's side: less than a dot's radius.
EQUAL_DISTANCES = 0.02  # Of the longer: a dot's centre is placed no more finely.
PLAN_WORDS = (
    "Draw a new picture: a flat plan of the scene from straight above, on white, with its main "
    "things as thin grey outlines."
)
PLAN_DOT = 0.016  # Its radius, as a share of the side.
GREY = "#909090"
PAINTED_LEAD = 1.8  # Of the wanted distance over the next: more than a stretch can undo.
ATTEMPTS = 2000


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


@component(version=4)
@wordless
def plan_sheet(source: Picture, drawn: Picture, question: Question) -> Scene:
    """The drawing as a plan, which need not resemble the source. A blank one is no answer.

    It is laid on the source only so that a copy shows no new marks.
    """
    alone = question.model_copy(update={"images": question.images[:1]})
    scene = align(source, drawn, alone, shows="anything", side=PLAN_SIDE)
    # A plan's white margins pass for bars, which would cut off its outermost mark.
    inside = scene.pair.inside if scene.registered else np.ones_like(scene.pair.inside)
    return replace(scene, pair=replace(scene.pair, inside=inside), new_picture=True)


def centres(markers: Markers, count: int) -> Array:
    """From left to right."""
    if len(markers.circles) != count:
        raise NoAnswer(f"{markers.marks.colour} dots: {len(markers.circles)} drawn, {count} asked")
    return np.asarray(markers.circles[markers.circles[:, 0].argsort(), :2])


def dots_in(sheet: Scene, colours: list[str], count: int) -> Dots:
    if len(colours) < count:
        raise InputError(f"give a colour for each of the {count} things")
    marks = [find_marks(sheet, colour=colour) for colour in colours[:count]]
    pixels = np.vstack([centres(find_markers(each), 1) for each in marks])
    return Dots(sheet, np.any([each.bits for each in marks], axis=0), pixels)


def blank_plan(canvas: Canvas) -> RGB:
    """A white sheet, with the outlines of some things."""
    image = np.full_like(sheet(canvas), 255)
    for centre in canvas.rng.uniform(0.15, 0.85, (4, 2)):
        corners = drawing.box(centre, canvas.rng.uniform(0.04, 0.12, 2))
        drawing.stroke(image, corners, GREY, 0.004, close=True)
    return image


def plan_dot(image: RGB, place: Array, colour: str) -> None:
    drawing.fill(image, drawing.circle(image, place, PLAN_DOT), colour)


@component(version=1)
def option_distances(question: Question, *, most_things: int = 6) -> Distances:
    """The distances that are compared: from the camera or a named thing to each option, or between
    the two things of each option. A question that wants neither the nearest nor the farthest is
    unfit, as is one with over `most_things` things.
    """
    if len((found := compared_distances(question)).things) > most_things:
        raise InputError(f"it can place at most {most_things} things, not {len(found.things)}")
    return found


@component(version=4)
def place_things(sheet: Scene, distances: Distances, *, colours: list[Colour]) -> Dots:
    """One dot for each of the things, in the colours' order."""
    return dots_in(sheet, colours, len(distances.things))


@states(place_things)
def _place_things_words(distances: Distances, colours: list[str]) -> str:
    pairs = zip(map(colour_words, colours), distances.things, strict=False)
    return (
        f"{PLAN_WORDS} Keep all real distances to one scale. Put one small, solid dot on each of "
        "these where it really is, none touching another:"
    ) + "".join(f"\n- {colour}: {thing}" for colour, thing in pairs)


@component(version=1)
@wordless
def extreme_distance(dots: Dots, distances: Distances) -> Choice:
    """The option whose two dots are nearest, or farthest apart. A tie is no answer."""
    lengths = {
        label: float(np.hypot(*(dots.pixels[one] - dots.pixels[other])))
        for label, (one, other) in distances.pairs.items()
    }
    tie, lead = "{} are drawn equally far", 1 / (1 - EQUAL_DISTANCES)
    return clear_winner(lengths, tie, times=lead, least=not distances.longest)


@painter(version=1)
def plan_of_things(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """The geometry's `plan`, or one on which the choice's distance is clearly the extreme."""
    image, asked = blank_plan(canvas), compared_distances(canvas.question)
    if known := looked_up(asked.things, canvas.geometry.get("plan", {})):
        floor = np.multiply(known, (1, -1))
        floor = (floor - (floor.min(axis=0) + floor.max(axis=0)) / 2) / np.ptp(floor, axis=0).max()
        layout = 0.5 + 0.8 * floor * size_of(image).min() / size_of(image)
    else:
        layout = _invented_plan(canvas, answer, asked, image)
    for place, colour in zip(layout, colours, strict=False):
        plan_dot(image, place, colour)
    return image


def _invented_plan(canvas: Canvas, answer: Choice, asked: Distances, image: RGB) -> Array:
    ones, others = np.transpose(list(asked.pairs.values()))
    chosen, count = option_index(canvas, answer), len(asked.things)
    places = canvas.rng.uniform(0.08, 0.92, (ATTEMPTS, count, 2)) * size_of(image) / side_of(image)
    gaps = np.linalg.norm(places[:, :, None] - places[:, None], axis=3)
    lengths = gaps[:, ones, others] ** (1 if asked.longest else -1)
    lead = lengths[:, chosen] / np.delete(lengths, chosen, axis=1).max(axis=1)
    lead *= (gaps + np.eye(count)).min(axis=(1, 2)) > 4 * PLAN_DOT
    if lead.max() <= 1:
        raise InputError(f"no plan was found on which {answer.label} is the answer.")
    layout = places[np.minimum(lead, PAINTED_LEAD).argmax()] * side_of(image) / size_of(image)
    return np.asarray(layout)


@component(version=2)
def extreme_height(
    sheet: Scene, options: Options, wanted: Extreme, *, colours: list[Colour]
) -> Choice:
    """The option whose dot is highest in a view from the side, or lowest. A tie is no answer."""
    dots = dots_in(sheet, colours, len(options.options))
    rows = {o.label: y for o, (_, y) in zip(options.options, dots.pixels, strict=True)}
    least_gap = SAME_PLACE * side_of(dots.bits)
    return clear_winner(rows, "{} are drawn equally high", by=least_gap, least=wanted.largest)


@states(extreme_height)
def _extreme_height_words(options: Options, colours: list[str]) -> str:
    pairs = zip(map(colour_words, colours), options.options, strict=False)
    return (
        "Draw a new picture: the scene as a flat, level view from the side, with no perspective, "
        "on white, with the ground as a thin grey line. Keep all real heights to one scale. Put "
        "one small, solid dot at the real height of the centre of each of these, side by side:"
    ) + "".join(f"\n- {colour}: {with_article(own_words(option))}" for colour, option in pairs)


@painter(version=1)
def dots_at_heights(canvas: Canvas, answer: Choice, *, colours: list[Colour]) -> RGB:
    """A view from the side, in which the choice's dot is clearly the highest or the lowest."""
    image, count = np.full_like(sheet(canvas), 255), len(canvas.question.options)
    drawing.stroke(image, np.array([(0.03, 0.9), (0.97, 0.9)]), GREY, 0.004)
    rows = canvas.rng.uniform(0.4, 0.6, count)
    rows[option_index(canvas, answer)] = 0.2 if wants_largest(canvas.question) else 0.8
    for x, y, colour in zip(np.linspace(0.2, 0.8, count), rows, colours, strict=False):
        plan_dot(image, np.array([x, y]), colour)
    return image
