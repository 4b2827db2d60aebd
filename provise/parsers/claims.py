"""Read a yes or no from where things are drawn: in an area, or within a free space."""

from provise.core.answers import Boolean
from provise.core.samples import Question
from provise.language.claims import Claim, claim_in
from provise.language.forms import named
from provise.parsers.base import component
from provise.parsers.conventions import states
from provise.parsers.marks import Patch
from provise.parsers.relations import centre_in_zone, relate


@component(version=1)
def worded_claim(question: Question) -> Claim:
    """The two things and the relation that the hint `caption`, or else the question, words. Any
    question that says more or less than that is unfit.
    """
    return claim_in(question)


@component(version=1)
def claim_holds(patch: Patch, zone: Patch, claim: Claim) -> Boolean:
    """Whether the dot on one thing of a claim lies in the area that the claim puts it in."""
    return centre_in_zone(patch, zone)


@states(claim_holds)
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


@component(version=1)
def fits_within(piece: Patch, space: Patch) -> Boolean:
    """Whether the outline of a piece stays inside the outline of a free space."""
    return Boolean(value="inside" in relate(piece, space).holding)


@states(fits_within)
def _fit_words(question: Question, piece: str, space: str) -> str:
    thing = named(question, "subject", "the thing")
    return (
        f"Draw exactly two marks:\n- one {space} around the free space, in the place that the "
        f"question names\n- one {piece} that shows {thing} tried in that space, at the size that "
        "it would really have there. Never shrink it: if it does not fit, let it reach well over "
        "the edge of the space"
    )
