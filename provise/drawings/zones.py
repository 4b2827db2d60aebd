"""Zones: a dot that lies inside an outlined area, or outside it."""

from typing import Literal

import numpy as np

from provise.core.answers import Boolean
from provise.core.samples import Question
from provise.drawings.base import Canvas, component, painter
from provise.drawings.conventions import states
from provise.drawings.marks import Patch
from provise.drawings.painting import DOT, OUTLINE, sheet, stamp, trace
from provise.language.claims import Claim, claim_in
from provise.vision import drawing
from provise.vision.colour import Colour
from provise.vision.images import RGB
from provise.vision.shapes import union


def subject_words(question: Question) -> str:
    return f"the {question.hints.get('subj', 'thing whose position is in question')}"


def object_words(question: Question) -> str:
    return f"the {question.hints.get('obj', 'thing that it is compared to')}"


@component(version=1)
def worded_claim(question: Question) -> Claim:
    """The two things and the relation that the hint `caption`, or else the question, words. Any
    question that says more or less than that is unfit.
    """
    return claim_in(question)


@component(version=1)
def centre_in_zone(
    patch: Patch, zone: Patch, *, zone_from: Literal["hints", "claim"] = "hints"
) -> Boolean:
    """Whether the centre of a patch, such as a dot, lies in a drawn zone or on its outline. The
    prompt names the two by the hints `subj` and `zone`, or from the question's claim.
    """
    x, y = patch.blob.points().mean(axis=0).astype(int)
    return Boolean(value=bool(union([zone.blob], zone.marks.bits)[y, x]))


@states(centre_in_zone)
def _centre_in_zone_words(question: Question, patch: str, zone: str, zone_from: str) -> str:
    if zone_from == "claim":
        return _claim_words(patch, zone, claim_in(question))
    area = question.hints.get("zone", "area where it would have to be for the answer to be yes")
    return (
        f"Mark {subject_words(question)} with exactly one {patch} where it really is. Draw "
        f"exactly one {zone} around the {area}."
    )


def _claim_words(patch: str, zone: str, claim: Claim) -> str:
    first, relation, second = claim.subject, claim.relation, claim.object
    anywhere = f"the whole area in which a thing would be {relation} {second}"
    area, thing = {
        "contact": (anywhere, f"{first}, at its point that is nearest to {second}"),
        "part": (f"all of {second}", first),
        "whole": (f"all of {first}, with whatever it holds", second),
        "facing": (f"the whole area that {first} is {relation}", second),
    }.get(claim.sort, (anywhere, first))
    return (
        f"Draw exactly two marks:\n- one {zone} around {area}\n- one {patch} on {thing}, where it "
        "really is, whether that is inside the outline or outside"
    )


@painter(version=1)
def zone_and_dot(canvas: Canvas, answer: Boolean, *, zone: Colour, dot: Colour) -> RGB:
    """The geometry's `zone` and `point`, or an outline with a dot inside it or outside."""
    image, rng = sheet(canvas), canvas.rng
    centre = 0.5 + rng.choice([-1, 1], 2) * rng.uniform(0.12, 0.18, 2)
    angles = np.linspace(0, 2 * np.pi, 7, endpoint=False) + rng.uniform(0, 1)
    outline = centre + np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(0.18, 0.25, (7, 1))
    point = (centre if answer.value else 1 - centre) + rng.uniform(-0.03, 0.03, 2)
    trace(image, np.array(canvas.geometry.get("zone", outline), float), zone, OUTLINE, close=True)
    point = np.array(canvas.geometry.get("point", point), float)
    stamp(image, [drawing.circle(image, point, DOT)], dot)
    return image
