"""What a question asks, as data. It comes from the question and its choices alone."""

from typing import Literal

from pydantic import Field

from provise.core.schema import Record

Form = Literal[
    "how_many", "length", "position", "place", "claim", "heading", "side", "depth", "distance",
    "size", "height", "order", "whether_it_fits", "way_through_grid", "which_thing",
    "several_points", "other",
]  # fmt: skip
Source = Literal["user", "card", "agent", "rules"]
RoutedBy = Literal[Source, "default"]
HINT = "meaning"  # A protocol that declares this hint is told the meaning, if one is known.


class Meaning(Record):
    """Things are named as the question names them. A `viewer` of None is the camera."""

    form: Form
    subject: str | None = Field(None, description="The thing that is asked about.")
    reference: str | None = Field(None, description="What it is measured from, or turned to.")
    viewer: str | None = Field(None, description="Whose left and right hold.")
    facing: str | None = Field(None, description="What the viewer is said to face.")
    relation: str | None = Field(None, description="That a claim puts between the two things.")
    extreme: Literal["most", "least"] | None = Field(None, description="Of the compared amount.")
    front: Literal["towards", "away"] = Field(
        "towards", description="Whether a thing that faces the front is turned to the camera."
    )
    by_signs: bool = Field(False, description="Any step along an axis counts, whatever the angle.")
    template: str | None = Field(None, description="The question's words, less the things.")
    by: Source = "user"
