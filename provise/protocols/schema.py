"""A protocol as it is written in YAML."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue

from provise.core.samples import HintField
from provise.core.schema import Record
from provise.drawings.checking import Check
from provise.drawings.graph import MAX_STEPS, Graph
from provise.language.forms import known_forms
from provise.store.renamed_steps import MERGED_PAINTERS
from provise.vision.colour import Colour


class PainterUse(Record):
    use: str
    params: dict[str, JsonValue] = Field(default_factory=dict)

    def current(self) -> "PainterUse":
        """Its successor, if this painter has been merged into another."""
        if successor := MERGED_PAINTERS.get(self.use):
            return PainterUse(use=successor.use, params=successor.params_from(self.params))
        return self


UNTESTED = "generation untested"


class Frozen(Record):
    """The versions that a protocol was frozen with, and the digests that hold it fixed.

    The fields from `mode` to `tuning` are there if it was validated first.
    """

    mode: Literal["reuse", "build", "fallback"] | None = None
    rationale: str | None = None
    generation: str | None = None
    certificate: dict[str, JsonValue] | None = None
    smoke: dict[str, JsonValue] | None = None
    tuning: dict[str, JsonValue] | None = None
    components: dict[str, int]
    metrics: dict[str, int]
    check_components: dict[str, int] | None = None
    judge: str | None = None
    digest: str = Field(description="Covers all that can change a single attempt's score.")
    checksum: str = Field(description="Covers the whole file.")


class ProtocolSpec(Record):
    format: Literal["provise.protocol.v1"] = "provise.protocol.v1"
    name: str = Field(pattern=r"^\w[\w.-]*$")
    description: str = ""
    shows: Literal["state", "code"] = Field(
        "state", description="Whether the drawing shows the spatial answer, or only encodes it."
    )
    tasks: tuple[str, ...] = Field((), description="Task names for which this is the default.")
    metrics: tuple[str, ...] = Field(
        (), description="Metrics for which the router may pick this by answer kind alone."
    )
    suits: Annotated[str | tuple[str, ...], AfterValidator(known_forms)] | None = Field(
        None, description="The forms of question whose meaning it draws. None stands for any."
    )
    order: int | None = Field(None, description="Its turn among those for a task or a meaning.")
    hints: dict[str, Literal["required", "optional"] | HintField] = Field(default_factory=dict)
    marks: dict[str, Colour] = Field(default_factory=dict)
    prompt: str = Field(min_length=1)
    parser: Graph
    checks: tuple[Check, ...] | None = Field(
        None, max_length=MAX_STEPS, description="What `--rounds` asks of a readable drawing."
    )
    painter: PainterUse | None = None
    paper: dict[str, JsonValue] | None = Field(
        None, description="The task of the paper's authors that it was translated from."
    )
    frozen: Frozen | None = None
